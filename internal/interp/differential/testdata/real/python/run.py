"""Prints the name and result of each program that the arguments name."""

import json
import pathlib
import runpy
import sys

for path in sys.argv[1:]:
    name = pathlib.Path(path).parent.stem
    program = runpy.run_path(path)
    try:
        result = program["result"]()
    except Exception as error:
        print(name, "throws")
        print(name, repr(error), file=sys.stderr)
    else:
        print(name, json.dumps(result, separators=(",", ":"), ensure_ascii=False))

"""Writes the table of what replaces a resource, from the schemas in cfn-lint: resources.py PACKAGES ARCHIVE."""

import runpy
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

from archive import Table, read_json, record, write


def dotted(pointers: list[str]) -> list[str]:
    return sorted({pointer.removeprefix("/properties/").replace("/", ".") for pointer in pointers})


def replacement(schema: dict[str, Any]) -> Table:
    sometimes = dotted(schema.get("conditionalCreateOnlyProperties", []))
    always = dotted(schema.get("createOnlyProperties", []))
    if "create" in schema.get("handlers", {}) and "update" not in schema["handlers"]:
        read_only = dotted(schema.get("readOnlyProperties", []))
        always = sorted(name for name in schema["properties"] if name not in read_only)
    return record(always=[path for path in always if path not in sometimes], sometimes=sometimes)


def main(packages: Path, archive: Path) -> None:
    schemas = packages / "cfnlint/data/schemas"
    files = runpy.run_path(str(schemas / "providers/us_east_1.py"))["types"]
    tables: dict[str, Table] = defaultdict(dict)
    for name, file in sorted(files.items()):
        if name.startswith("AWS::") and not name.startswith(("AWS::CDK::", "AWS::Serverless::")):
            tables[name.split("::")[1]][name] = replacement(read_json(schemas / "resources" / f"{file}.json"))
    write(archive, tables)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))

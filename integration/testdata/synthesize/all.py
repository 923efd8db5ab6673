"""Synthesizes many apps in one process, as loading the CDK is most of the cost.

Each argument is the path of an entry point, after the directory of its app. The CDK runs in a
Node process that keeps its working directory, so each app is moved into this one for its turn.
"""

import importlib
import os
import runpy
import sys
from pathlib import Path

os.environ["CDK_OUTDIR"] = "cdk.out"
sys.dont_write_bytecode = True

import aws_cdk

stage = Path.cwd()
sys.path.insert(0, str(stage))


def move(source: Path, target: Path) -> None:
    for entry in list(source.iterdir()):
        entry.rename(target / entry.name)


for directory, entry_point in zip(sys.argv[1::2], sys.argv[2::2]):
    move(Path(directory), stage)
    importlib.invalidate_caches()
    runpy.run_path(str(stage / entry_point), run_name="__main__")
    own = {entry.stem for entry in stage.iterdir()}
    for name in [name for name in sys.modules if name.partition(".")[0] in own]:
        del sys.modules[name]
    aws_cdk.AssetStaging.clear_asset_hash_cache()
    move(stage, Path(directory))

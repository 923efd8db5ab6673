"""Prints the table of names: table.py TYPESHED PYTHON..."""

import ast
import json
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from types import SimpleNamespace

Version = tuple[int, ...]


def declared(body: list[ast.stmt], version: Version) -> Iterator[str]:
    """The names that a stub declares on Linux. A build of Python lacks those that its C library does, and Lambda's may differ."""
    system = SimpleNamespace(version_info=(*version, 99), platform="linux")
    for node in body:
        match node:
            case ast.If():
                holds = eval(ast.unparse(node.test), {"sys": system})
                yield from declared(node.body if holds else node.orelse, version)
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name) | ast.AnnAssign(target=ast.Name(id=name)) | ast.Assign(targets=[ast.Name(id=name)]):
                yield name
            case ast.ImportFrom(names=names):
                yield from (alias.asname for alias in names if alias.asname)


def stubbed(typeshed: Path, module: str, version: Version) -> set[str]:
    paths = [typeshed / (module.replace(".", "/") + suffix) for suffix in (".pyi", "/__init__.pyi")]
    return {name for path in paths if path.exists() for name in declared(ast.parse(path.read_text()).body, version)}


def output(python: str, *arguments: str) -> bytes:
    return subprocess.run([python, "-E", "-W", "ignore", *arguments], check=True, capture_output=True).stdout


def main(typeshed: Path, pythons: list[str]) -> None:
    versions = {tuple(map(int, output(python, "-c", "import sys; print('%d %d' % sys.version_info[:2])").split())): python for python in pythons}
    rows: dict[str, dict[str, int]] = defaultdict(lambda: defaultdict(int))
    masks: dict[str, int] = defaultdict(int)
    for bit, (version, python) in enumerate(sorted(versions.items())):
        for key, names in json.loads(output(python, str(Path(__file__).with_name("probe.py")))).items():
            masks[key] |= 1 << bit
            if key.startswith("members of ") and names != ["*"]:
                names = {*names, *stubbed(typeshed, key.removeprefix("members of "), version)}
            for name in names:
                if not name.startswith("_") or key in ("builtins", "modules"):
                    rows[key][name] |= 1 << bit
    lines = ["versions\t0\t" + " ".join(".".join(map(str, version)) for version in sorted(versions))]
    for key, row in sorted(rows.items()):
        entries = (name if mask == masks[key] else f"{name}:{mask:x}" for name, mask in sorted(row.items()))
        lines.append(f"{key}\t{masks[key]:x}\t{' '.join(entries)}")
    print(*lines, sep="\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])

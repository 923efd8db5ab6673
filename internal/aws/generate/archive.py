"""Writes tables in the form that the Go package internal/aws/table reads."""

import json
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

Table = dict[str, object]


def read_json(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))


def record(**fields: object) -> Table:
    """Leaves out the fields that Go would decode to their zero value anyway."""
    return {name: value for name, value in fields.items() if value}


def write(path: Path, tables: Mapping[str, Table]) -> None:
    """The same tables give the same bytes, so a refresh that changes nothing leaves no diff."""
    with zipfile.ZipFile(path, "w") as archive:
        for name, table in sorted(tables.items()):
            lines = (f"{key}\t{json.dumps(value, separators=(',', ':'))}\n" for key, value in table.items())
            archive.writestr(zipfile.ZipInfo(name), "".join(lines), zipfile.ZIP_DEFLATED, 9)

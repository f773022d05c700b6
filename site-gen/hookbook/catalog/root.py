"""Finding a repository, and reading its `[tool.hookbook]`."""

import re
import tomllib
from pathlib import Path

from hookbook import UsageError, traces
from hookbook.catalog import schema
from hookbook.catalog.copies import read_copies
from hookbook.catalog.files import read_text
from hookbook.catalog.model import LIBRARY, Config, DeclaredEdit, Finding
from hookbook.catalog.tables import parse_toml

_TABLE = re.compile(r"^\s*\[\s*tool\.hookbook\s*\]", re.MULTILINE)


def is_root(folder: Path) -> bool:
    file = folder / "pyproject.toml"
    if not file.is_file():
        return False
    text = file.read_text("utf-8-sig", "replace")
    try:
        tool = tomllib.loads(text).get("tool")
    except tomllib.TOMLDecodeError:
        return _TABLE.search(text) is not None  # so that `read_config` reports the mistake
    return isinstance(tool, dict) and "hookbook" in tool


@traces(spec="010", story="US-001", reqs=["REQ-010-001"])
def find_root(start: Path) -> Path | None:
    """The repository that `start` is in."""
    start = start.resolve()
    return next((folder for folder in (start, *start.parents) if is_root(folder)), None)


def read_config(root: Path) -> Config:
    findings: list[Finding] = []
    text = read_text(root, "pyproject.toml", findings)
    document = None if text is None else parse_toml(text, "pyproject.toml", findings)
    if document is not None:
        table = document.child("tool").child("hookbook")
        values = table.read(schema.CONFIG)
        edited = {
            path: DeclaredEdit(**entry.read(schema.EDITED), location=entry.location())
            for path, entry in table.named("edited")
        }
        if not findings:
            return Config(values["name"], (*values["copied"], *_recorded_copies(root)), edited)
    raise UsageError("\n".join(map(str, findings)))


@traces(spec="065", story="US-014", reqs=["REQ-065-012"])
def _recorded_copies(root: Path) -> list[str]:
    return sorted({LIBRARY if path.startswith(f"{LIBRARY}/") else path for path in read_copies(root).files})

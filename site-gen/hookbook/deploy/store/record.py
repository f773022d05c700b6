"""The record that each deployed copy carries, and what has happened to the copy since."""

import hashlib
import os
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import Struct

from hookbook import HookbookError, traces
from hookbook.catalog.hooks import hidden_module
from hookbook.clients.claude_code.hooks_table import HooksTable, Registration, read_table, write_table
from hookbook.clients.claude_code.places import PLUGIN_ROOT, Scope
from hookbook.clients.claude_code.settings import read_json
from hookbook.deploy.store.stand_ins import is_stand_in
from hookbook.files import stored_format

RECORD = ".deployment.json"
RECORD_FORMAT = 1
ORIGIN = ".origin.json"


class Choice(Struct, frozen=True):
    only: tuple[str, ...] = ()
    without: tuple[str, ...] = ()

    def takes(self, hook: str) -> bool:
        return hook not in self.without and (not self.only or hook in self.only)


class Record(Struct, frozen=True):
    """It holds no time, and in project scope no path, so the same sources give the same record."""

    format: int
    name: str
    scope: Scope
    shipped: bool  # made from the package's own hooks, not a repository's
    choice: Choice
    python: str
    hooks: dict[str, str]  # the file of each
    events: HooksTable  # the registrations, with PLUGIN_ROOT for the folder
    policy: str  # the digest of policy.toml, whose examples were run too
    files: dict[str, str]  # the digest of each

    def encode(self) -> bytes:
        return msgspec.json.format(msgspec.json.encode(self)) + b"\n"

    @property
    def id(self) -> str:
        return digest(self.encode())[:12]

    def table_at(self, folder: str) -> HooksTable:
        """The value of `hooks` for this copy in `folder`."""
        return write_table(
            each.running(word.replace(PLUGIN_ROOT, folder) for word in each.argv) if names_script(each) else each
            for each in read_table(self.events)
        )


def names_script(recorded: Registration) -> bool:
    """Whether an entry of a record runs a file of the copy. That of a hook with no script does not."""
    return any(PLUGIN_ROOT in word for word in recorded.handler.get("args", ()))


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


@traces(spec="030", story="US-006", reqs=["REQ-030-023"])
def read_record(folder: Path) -> Record | None:
    """None if the record is missing or damaged."""
    try:
        content = (folder / RECORD).read_bytes()
        if (version := stored_format(content)) > RECORD_FORMAT:
            raise HookbookError(
                f"{folder / RECORD} has format {version}, and this hookbook reads {RECORD_FORMAT}; upgrade hookbook"
            )
        return msgspec.json.decode(content, type=Record)
    except (FileNotFoundError, NotADirectoryError, msgspec.DecodeError, UnicodeDecodeError):
        return None


def set_name(folder: Path) -> str | None:
    """The name of the set that a folder holds, if hookbook made it."""
    for file in (RECORD, "policy.json"):
        document = read_json(folder / file)
        if {"format", "name", "hooks"} <= document.keys():
            return str(document["name"])
    return None


def files_in(folder: Path) -> list[str]:
    """Every file but the bytecode, the record and the origin, as a path from the folder."""
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name != "__pycache__"]
        links = [name for name in folders if Path(parent, name).is_symlink()]
        found += [Path(parent, name).relative_to(folder).as_posix() for name in (*names, *links)]
    return sorted(path for path in found if path not in (RECORD, ORIGIN))


def file_digest(file: Path) -> str | None:
    return digest(file.read_bytes()) if file.is_file() else None


class Copy(NamedTuple):
    """A deployed folder as it is now."""

    folder: Path
    record: Record | None
    edited: list[str]
    missing: list[str]
    strangers: list[str]  # files that someone else keeps there, such as a hook's log; they are never removed
    stand_ins: list[str]  # empty scripts in the place of removed hooks

    @property
    def intact(self) -> bool:
        return self.record is not None and not self.edited and not self.missing


@traces(spec="030", story="US-006", reqs=["REQ-030-008"])
def inspect_copy(folder: Path, name: str) -> Copy:
    record, present = read_record(folder), files_in(folder)
    stand_ins = [path for path in present if is_stand_in(folder, path) and not (record and path in record.files)]
    present = [path for path in present if path not in stand_ins]
    if record is None:
        # Without a record nothing is known to be as we left it, or to be ours at all.
        edited, strangers = (present, []) if set_name(folder) == name else ([], present)
        return Copy(folder, None, edited, [], strangers, stand_ins)
    added = [path for path in present if path not in record.files]
    changed = [path for path in present if path in record.files and file_digest(folder / path) != record.files[path]]
    imported = [path for path in added if _would_be_imported(path)]
    missing = [path for path in record.files if path not in present]
    strangers = [path for path in added if path not in imported]
    return Copy(folder, record, changed + imported, missing, strangers, stand_ins)


def _would_be_imported(path: str) -> bool:
    top = path.partition("/")[0].removesuffix(".py")
    return path.endswith(".py") and bool(hidden_module(f"{top}.py"))

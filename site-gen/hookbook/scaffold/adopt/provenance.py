"""The record of what `adopt` copied, by which `adopt --update` tells the team's edits from the original's."""

import json
from pathlib import Path, PurePosixPath

import msgspec

from hookbook import HookbookError
from hookbook.catalog.copies import digest
from hookbook.catalog.header import find_header
from hookbook.clients.claude_code.settings import BOM
from hookbook.files import read_committed, replace_file

ADOPTED_PATH = ".hookbook-adopted.json"
ADOPTED_FORMAT = 1


class Entry(msgspec.Struct, frozen=True):
    """One adopted hook. Its paths start at hooks/, and none is of the machine that ran `adopt`."""

    collection: str  # the name of the plugin or the project that it came from
    origin: str  # its path in there
    file: str
    code: str  # the digest of that file without its header, as it was copied
    folder: str  # of the copy that keeps the original's layout; empty if the script itself has the header
    files: tuple[str, ...]  # the others that it needs


class Provenance(msgspec.Struct, kw_only=True):
    format: int = ADOPTED_FORMAT
    hooks: list[Entry] = []
    files: dict[str, str] = {}  # the digest of each of those other files, as it was copied

    def enter(self, entry: Entry, replacing: Entry | None) -> None:
        self.hooks = [*(each for each in self.hooks if each != replacing and each.file != entry.file), entry]

    def write(self, root: Path) -> None:
        needed = {path for entry in self.hooks for path in entry.files}
        files = {path: self.files[path] for path in sorted(needed & self.files.keys())}
        tidy = Provenance(hooks=sorted(self.hooks, key=lambda entry: entry.file), files=files)
        if tidy != read_provenance(root):
            replace_file(root / ADOPTED_PATH, json.dumps(msgspec.to_builtins(tidy), indent=2).encode() + b"\n")


def read_provenance(root: Path) -> Provenance:
    found = read_committed(root, ADOPTED_PATH, Provenance, ADOPTED_FORMAT)
    for path in (PurePosixPath(path) for entry in found.hooks for path in (entry.file, entry.folder, *entry.files)):
        if path.is_absolute() or ".." in path.parts:
            raise HookbookError(f"{ADOPTED_PATH} lists {path}, which is not inside hooks/; restore it from git")
    return found


def split_header(content: bytes) -> tuple[bytes, bytes]:
    """A file's header, if it has one, and all the rest of it."""
    header = find_header(content.decode(errors="replace").removeprefix(BOM))
    if header is None:
        return b"", content
    lines = content.removeprefix(BOM.encode()).split(b"\n")
    inside = lines[header.first_line - 1 : header.last_line]
    return b"\n".join(inside) + b"\n", b"\n".join(lines[: header.first_line - 1] + lines[header.last_line :])


def code_digest(content: bytes) -> str:
    """What stays the same when a file gets a header, or git changes its line endings."""
    return digest(split_header(content)[1].rstrip(b"\r\n"))

"""The record of the files that `init` and `upgrade` copied into a team's repository."""

import hashlib
import json
from pathlib import Path, PurePosixPath

import msgspec

from hookbook import HookbookError
from hookbook.files import read_committed

COPIES_PATH = ".hookbook-copies.json"
COPIES_FORMAT = 1


class Copies(msgspec.Struct, frozen=True, kw_only=True):
    format: int = COPIES_FORMAT
    version: str = "0"  # of the hookbook that they came from
    with_hooks: bool = False  # or hooklib alone
    files: dict[str, str] = {}  # the digest of each file as it was copied, by path

    def as_json(self) -> str:
        return json.dumps(msgspec.to_builtins(self), indent=2) + "\n"


def digest(content: bytes) -> str:
    """The same after git has changed the line endings, or an editor has added a byte order mark."""
    return hashlib.sha256(content.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")).hexdigest()[:16]


def read_copies(root: Path) -> Copies:
    copies = read_committed(root, COPIES_PATH, Copies, COPIES_FORMAT)
    for path in map(PurePosixPath, copies.files):
        if path.is_absolute() or ".." in path.parts or not path.parts:
            raise HookbookError(f"{COPIES_PATH} lists {path}, which is not inside the repository; restore it from git")
    return copies

"""What the pytest plugin adds to a JUnit file, for the matrix to read."""

import json
from pathlib import Path
from typing import Literal, TypeVar

import msgspec
from msgspec import Struct

CODE_PROPERTY = "hookbook_code"  # of a run: the digest of the code as it was at the start
COLLECTION_PROPERTY = "hookbook_collection"  # of a run: a Collection
CASE_PROPERTY = "hookbook_case"  # of a result: a Case
EXAMPLE_PROPERTY = "hookbook_example"  # of a result: the id of the example that it ran

FileOutcome = Literal["failed", "collected", "skipped"]
Recorded = TypeVar("Recorded")
_ENCODER = json.JSONEncoder(separators=(",", ":"))  # its own, since a test may mock `json.dumps`


class Case(Struct, frozen=True, omit_defaults=True):
    """A test with one set of parameters. Its paths start at the repository's root, whatever pytest's root is."""

    file: str  # where pytest collected it
    name: str  # `test_it` or `TestClass.test_it`
    path: str  # where it is defined, which for an inherited test may be another file
    line: int
    parameters: str = ""  # `[a-1]`
    traces: tuple[str, ...] = ()
    example: str = ""

    @property
    def key(self) -> tuple[str, str, str]:
        """The same in every run."""
        return self.file, self.name, self.parameters


class Collection(Struct, frozen=True):
    """What JUnit has no place for, and what tells a whole run from a part of one."""

    files: dict[str, FileOutcome]  # those of which every test is known, and the files or folders that gave none
    not_run: list[Case]  # deselected, or left when the run stopped
    crashed: list[Case]  # failed, and never got to the end


def encode(value: object) -> str:
    """As JSON in ASCII, since pytest rewrites the characters that XML cannot hold."""
    return _ENCODER.encode(msgspec.to_builtins(value))


def decode(text: str, shape: type[Recorded]) -> Recorded | None:
    try:
        return msgspec.convert(json.loads(text), shape)
    except (ValueError, RecursionError, msgspec.ValidationError):
        return None


def is_results_file(file: Path) -> bool:
    """Whether pytest wrote it with the plugin."""
    if file.suffix not in (".xml", ".junit"):
        return False
    try:
        with file.open("rb") as opened:
            return f'<property name="{CODE_PROPERTY}"'.encode() in opened.read(2**16)
    except OSError:
        return False

"""Writing, copying and removing files, and reading the format of a stored one."""

import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

import msgspec

from hookbook import HookbookError, traces

_Record = TypeVar("_Record", bound=msgspec.Struct)


@traces(spec="030", story="US-006", reqs=["REQ-030-006"])
def replace_file(path: Path, content: bytes, *, new_mode: int = 0o666) -> None:
    """Write a file, or the target of a symlink, whole or not at all."""
    path = Path(os.path.realpath(path))
    with drafted(path, content, new_mode=new_mode) as draft:
        draft.replace(path)


def draft_of(path: Path) -> Path:
    return path.with_name(f".{path.name}.hookbook")


@traces(spec="030", story="US-006", reqs=["REQ-030-021"])
@contextmanager
def drafted(path: Path, content: bytes, *, new_mode: int = 0o666, sync: bool = True) -> Iterator[Path]:
    """A file beside `path` that is ready to take its place, with its mode and owner. It is removed afterwards."""
    path.parent.mkdir(parents=True, exist_ok=True)
    old = path.stat() if path.exists() else None
    draft = draft_of(path)
    draft.unlink(missing_ok=True)
    try:
        with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600 if old else new_mode), "wb") as file:
            file.write(content)
        if sync:
            sync_file(draft)
        if old:
            with suppress(PermissionError):
                os.chown(draft, old.st_uid, old.st_gid)
            draft.chmod(stat.S_IMODE(old.st_mode))
        yield draft
    finally:
        draft.unlink(missing_ok=True)


def sync_file(path: Path) -> None:
    with open(path, "rb") as file:
        os.fsync(file.fileno())


def write_file(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)


def copy_files(source: Path, target: Path, paths: list[str]) -> None:
    for path in paths:
        (target / path).parent.mkdir(parents=True, exist_ok=True)
        (target / path).unlink(missing_ok=True)
        shutil.copy2(source / path, target / path, follow_symlinks=False)


def copy_folder(source: Path, target: Path) -> None:
    try:
        shutil.copytree(source, target, symlinks=True)
    except shutil.Error as error:
        remove(target)
        (_, _, first_cause), *_ = error.args[0]  # It lists every file that failed.
        raise HookbookError(f"cannot copy to {target}: {first_cause}") from error


def remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def remove_if_empty(*folders: Path) -> None:
    for folder in folders:
        with suppress(OSError):
            folder.rmdir()


def make_untracked(folder: Path) -> None:
    """Create a folder that git ignores."""
    ignore = folder / ".gitignore"
    if not ignore.exists():
        replace_file(ignore, b"*\n")


class _Versioned(msgspec.Struct):
    format: int


def stored_format(content: bytes | str) -> int:
    """The `format` of a JSON file that hookbook wrote. A newer one may not have the other keys that we know."""
    return msgspec.json.decode(content, type=_Versioned).format


def read_committed(root: Path, name: str, kind: type[_Record], newest_format: int) -> _Record:
    """A JSON record that hookbook keeps in a team's repository; an empty one if there is none yet."""
    if not (root / name).exists():
        return kind()
    text = (root / name).read_text("utf-8-sig", "replace")
    try:
        if stored_format(text) > newest_format:
            raise HookbookError(f"{name} was written by a newer hookbook; upgrade yours")
        return msgspec.json.decode(text, type=kind)
    except msgspec.DecodeError as error:
        raise HookbookError(f"{name} cannot be read ({error}); restore it from git") from None

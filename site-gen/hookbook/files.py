"""File operations that either happen whole or not at all."""

import ctypes
import fcntl
import os
import shutil
import stat
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from hookbook import HookbookError, traces

_AT_FDCWD = -100
_EXCHANGE = 2  # RENAME_EXCHANGE on Linux, RENAME_SWAP on macOS


@traces(spec="030", story="US-006", reqs=["REQ-030-006", "REQ-030-021"])
def replace_file(path: Path, content: bytes, *, private: bool = False) -> None:
    """Write a file, or the target of a symlink, keeping its mode and owner. The caller holds the lock."""
    path = Path(os.path.realpath(path))
    path.parent.mkdir(parents=True, exist_ok=True)
    old = path.stat() if path.exists() else None
    draft = path.with_name(f".{path.name}.hookbook")
    draft.unlink(missing_ok=True)
    try:
        with open(
            os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600 if old or private else 0o666), "wb"
        ) as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if old:
            with suppress(PermissionError):
                os.chown(draft, old.st_uid, old.st_gid)
            draft.chmod(stat.S_IMODE(old.st_mode))
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def exchange(one: Path, other: Path) -> bool:
    """Give two folders each other's name in one step. False where the file system cannot, as NFS."""
    system = ctypes.CDLL(None)
    first, second = os.fsencode(one), os.fsencode(other)
    if sys.platform == "darwin":
        return bool(system.renamex_np(first, second, _EXCHANGE) == 0)
    return hasattr(system, "renameat2") and system.renameat2(_AT_FDCWD, first, _AT_FDCWD, second, _EXCHANGE) == 0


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


@traces(spec="030", story="US-006", reqs=["REQ-030-006"])
@contextmanager
def locked(*folders: Path) -> Iterator[None]:
    """Wait for other deploys to the folders that exist. The lock is on the folder itself, so it leaves no file."""
    with ExitStack() as stack:
        for folder in sorted({folder.resolve() for folder in folders if folder.is_dir()}):
            descriptor = os.open(folder, os.O_RDONLY)
            stack.callback(os.close, descriptor)
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield

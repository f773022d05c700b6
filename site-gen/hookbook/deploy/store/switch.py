"""Putting another copy in the place of the deployed one, so that one whole set is registered at every instant."""

import ctypes
import os
import sys
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from hookbook import HookbookError, files, traces
from hookbook.deploy.layout import spare_folder
from hookbook.deploy.store.record import Copy, Record, read_record
from hookbook.deploy.store.stand_ins import add_stand_ins

_AT_FDCWD = -100
_EXCHANGE = 2  # RENAME_EXCHANGE on Linux, RENAME_SWAP on macOS


def previous_folder(folder: Path, record: Record) -> Path:
    """Where the copy that `record` replaced is kept.

    A new copy is staged under this very name, so the exchange that deploys it also files the old one away.
    """
    return spare_folder(folder) / f"before-{record.id}"


def last_record(copy: Copy) -> Record | None:
    """The record of what is deployed, even if a deploy was killed while the folder was away."""
    bridges = map(read_record, spare_folder(copy.folder).glob("bridge-*"))
    return copy.record or next(filter(None, bridges), None)


@contextmanager
def staging(current: Copy, record: Record) -> Iterator[Path]:
    """The place for the copy that `record` describes. If filling it fails, nothing is left of it."""
    spare = spare_folder(current.folder)
    # Repairing a copy must not cost the way back to the one before it.
    staged = spare / "repair" if record == current.record else previous_folder(current.folder, record)
    try:
        files.make_untracked(spare)
        files.remove(staged)
        yield staged
        files.copy_files(current.folder, staged, [path for path in current.strangers if path not in record.files])
    except BaseException as error:
        with suppress(OSError):
            files.remove(staged)
            if set(os.listdir(spare)) <= {".gitignore"}:
                files.remove(spare)
                files.remove_if_empty(spare.parent)
        if isinstance(error, OSError):
            cause = f"{error.filename or spare.parent}: {error.strerror}"
            raise HookbookError(f"{cause}; nothing was deployed") from error
        raise


@traces(spec="030", story="US-006", reqs=["REQ-030-006"])
def switch(staged: Path, folder: Path, register: Callable[[Path], None], *, same_registrations: bool) -> None:
    """Make `staged` the deployed `folder`, and leave the old copy at `staged`. `register` points the client at a copy.

    The folder and the settings cannot change in one step. So where both must change, or folders cannot be
    exchanged, the registrations first move to a second copy of the new set, the bridge (RUL-060).
    """
    if not folder.exists():
        staged.rename(folder)
    elif not (same_registrations and _exchange(staged, folder)):
        bridge = staged.with_name(f"bridge-{uuid.uuid4().hex[:12]}")
        files.copy_folder(staged, bridge)
        register(bridge)
        swap(staged, folder)
    register(folder)


def swap(staged: Path, folder: Path) -> None:
    if not _exchange(staged, folder):
        aside = staged.with_name("aside")
        files.remove(aside)
        folder.rename(aside)
        staged.rename(folder)
        aside.rename(staged)


def _exchange(one: Path, other: Path) -> bool:
    """Give two folders each other's name in one step. False where the file system cannot, as NFS."""
    system = ctypes.CDLL(None)
    first, second = os.fsencode(one), os.fsencode(other)
    if sys.platform == "darwin":
        return bool(system.renamex_np(first, second, _EXCHANGE) == 0)
    return hasattr(system, "renameat2") and system.renameat2(_AT_FDCWD, first, _AT_FDCWD, second, _EXCHANGE) == 0


def tidy(folder: Path, record: Record, *, keep_bridges: bool) -> None:
    """Remove what is neither deployed nor the way back. Call it only once `folder` is what is registered."""
    spare = spare_folder(folder)
    previous = previous_folder(folder, record)
    for path in list(spare.iterdir()) if spare.is_dir() else ():
        if path != previous and path.name != ".gitignore" and not (keep_bridges and path.name.startswith("bridge-")):
            files.remove(path)
    if not previous.exists():
        files.remove(spare)


def discard(copy: Copy, stand_ins: Sequence[str] = ()) -> None:
    """Remove a copy that nothing is registered to, all but others' files in it."""
    spare = spare_folder(copy.folder)
    if copy.record or copy.edited or copy.stand_ins:
        files.make_untracked(spare)
        files.remove(removed := spare / "removed")
        if copy.strangers or stand_ins:
            files.copy_files(copy.folder, removed, copy.strangers)
            add_stand_ins(removed, stand_ins)
            swap(removed, copy.folder)
        else:
            copy.folder.rename(removed)
    files.remove(spare)
    files.remove_if_empty(copy.folder.parent)

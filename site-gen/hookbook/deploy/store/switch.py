"""Putting another copy in the place of the deployed one, so that one whole set is registered at every instant."""

import os
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from hookbook import HookbookError, files, traces
from hookbook.deploy.layout import spare_folder
from hookbook.deploy.renames import exchange
from hookbook.deploy.store.record import Copy, Record, read_record, set_name
from hookbook.deploy.store.stand_ins import add_stand_ins

PAUSE_FOLDER = ".hookbook-pauses"  # beside a deployed copy, with a file for each set
_ASIDE = "aside"


def previous_folder(folder: Path, record: Record) -> Path:
    """Where the copy that `record` replaced is kept.

    A new copy is staged under this very name, so the exchange that deploys it also files the old one away.
    """
    return spare_folder(folder) / f"before-{record.id}"


def other_records(folder: Path) -> list[Record]:
    """Those of the previous copy and of any bridge."""
    return [record for copy in spare_folder(folder).glob("*/") if (record := read_record(copy))]


def bridge_records(folder: Path) -> list[Record]:
    return [record for copy in spare_folder(folder).glob("bridge-*/") if (record := read_record(copy))]


def rollback_mark(folder: Path, record: Record) -> Path:
    """It is there from the start of a rollback to `record` until that rollback has reported its success."""
    return spare_folder(folder) / f"rollback-to-{record.id}"


def forget_rollbacks(folder: Path) -> None:
    for mark in spare_folder(folder).glob("rollback-to-*"):
        mark.unlink()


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
    elif not (same_registrations and exchange(staged, folder)):
        bridge = staged.with_name(f"bridge-{uuid.uuid4().hex[:12]}")
        files.copy_folder(staged, bridge)
        register(bridge)
        swap(staged, folder)
    register(folder)


def swap(staged: Path, folder: Path) -> None:
    if not exchange(staged, folder):
        aside = staged.with_name(_ASIDE)
        files.remove(aside)
        folder.rename(aside)
        staged.rename(folder)
        aside.rename(staged)


@traces(spec="030", story="US-006", reqs=["REQ-030-006", "REQ-030-181"])
def recover(folder: Path) -> None:
    """Undo or complete a `swap` that was killed between its renames."""
    aside = spare_folder(folder) / _ASIDE
    if not aside.exists():
        return
    if not folder.exists():
        aside.rename(folder)
    elif (record := read_record(folder)) and not previous_folder(folder, record).exists():
        aside.rename(previous_folder(folder, record))


def tidy(folder: Path, record: Record, *, keep_bridges: bool) -> None:
    """Remove what is neither deployed nor the way back. Call it only once `folder` is what is registered."""
    spare = spare_folder(folder)
    previous = previous_folder(folder, record)
    kept = {previous, rollback_mark(folder, record), spare / ".gitignore"}
    for path in list(spare.iterdir()) if spare.is_dir() else ():
        if path not in kept and not (keep_bridges and path.name.startswith("bridge-")):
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
    if copy.record:
        _forget_pauses(copy.folder.parent, copy.record.name)
    files.remove_if_empty(copy.folder.parent)


def _forget_pauses(parent: Path, name: str) -> None:
    """Unless the set's copy for the other route is there, which shares them."""
    pauses = parent / PAUSE_FOLDER
    if pauses.is_dir() and not pauses.is_symlink() and name not in map(set_name, parent.glob("*/")):
        files.remove(pauses / f"{name}.json")
        if not any(pauses.glob("*.json")):
            files.remove(pauses)

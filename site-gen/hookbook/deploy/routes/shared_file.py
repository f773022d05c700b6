"""Reading and replacing a file that other programs write too, with no lock that they all respect."""

import fcntl
import os
import signal
import stat
import sys
import time
from pathlib import Path
from typing import NamedTuple

from hookbook import HookbookError, files, traces
from hookbook.deploy.renames import exchange, rename_if_free

_PATIENCE = 1.0  # seconds, for a program that has the file open for writing


class Attempt(NamedTuple):
    found: bytes | None  # what the file held at that moment; None stands for no file
    is_written: bool


@traces(spec="030", story="US-006", reqs=["REQ-030-180"])
def read_whole(path: Path) -> bytes | None:
    """The content between two writes. A program that writes in place leaves the file empty for a moment."""
    deadline = time.monotonic() + _PATIENCE
    while True:
        try:
            with open(path, "rb") as file:
                is_idle = _keep_writers_out(file.fileno())
                content = file.read()
                is_just_emptied = not content and abs(time.time() - os.fstat(file.fileno()).st_mtime) < 0.1
        except FileNotFoundError:
            return None
        if is_idle or (is_idle is None and not is_just_emptied) or time.monotonic() > deadline:
            return content
        time.sleep(0.0005)


def _keep_writers_out(descriptor: int) -> bool | None:
    """Make writers wait until the descriptor is closed. False if one is at work; None if the system cannot tell."""
    if sys.platform != "linux":
        return None
    try:
        # A writer that waits is announced by a signal, and the default one would end this process.
        fcntl.fcntl(descriptor, fcntl.F_SETSIG, signal.SIGURG)
        fcntl.fcntl(descriptor, fcntl.F_SETLEASE, fcntl.F_RDLCK)
    except OSError as error:
        return False if isinstance(error, BlockingIOError) else None
    return True


@traces(spec="030", story="US-006", reqs=["REQ-030-180"])
def replace_if_unchanged(path: Path, old: bytes | None, new: bytes | None, *, in_a_hurry: bool = False) -> Attempt:
    """Put `new` in the place of `old`.

    Another write can still land between the last look and the rename. So the two files exchange their names, and the
    caller is told what was displaced. `in_a_hurry` waits for the disk afterwards, or a busy writer would always win.
    """
    path = Path(os.path.realpath(path))
    with files.drafted(path, new or b"", sync=not in_a_hurry) as draft:
        if (found := read_whole(path)) != old:
            return Attempt(found, is_written=False)
        if new is None:
            path.replace(draft)
            return Attempt(read_whole(draft), is_written=True)
        if old is None and rename_if_free(draft, path):
            displaced = None
        elif exchange(draft, path):
            displaced = read_whole(draft)
            if displaced != old and _put_back(draft, path, new):
                return Attempt(displaced, is_written=False)
        else:
            draft.replace(path)
            displaced = old
        if in_a_hurry:
            files.sync_file(path)
        return Attempt(displaced, is_written=True)


def _put_back(displaced: Path, path: Path, ours: bytes) -> bool:
    """Undo an exchange, unless someone has already written over our version too."""
    exchange(displaced, path)
    if read_whole(displaced) == ours:
        return True
    exchange(displaced, path)
    return False


@traces(spec="030", story="US-006", reqs=["REQ-030-182", "REQ-030-183"])
def require_replaceable(path: Path) -> None:
    """A rename replaces a file whatever its mode says, and leaves its other hard links with the old content."""
    real = Path(os.path.realpath(path))
    if real.parent.exists() and not os.access(real.parent, os.W_OK):
        raise HookbookError(
            f"{real} is in a read-only folder; make that writable, or use another --scope, then try again"
        )
    if not real.exists():
        return
    status = real.stat()
    # The mode is asked too, since root has access to everything.
    if not (status.st_mode & stat.S_IWUSR and os.access(real, os.W_OK)):
        raise HookbookError(
            f"{real} is read-only; make it writable (`chmod u+w`), or use another --scope, then try again"
        )
    if status.st_nlink > 1:
        raise HookbookError(
            f"{real} is a hard link, and a change would part it from its twin; "
            f"make it a symlink to the twin (`ln -sf TWIN {real.name}`), then try again"
        )

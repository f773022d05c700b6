"""`event.state`: what one hook remembers during one conversation (RUL-075).

Each state has a folder of its own, with a lock and a JSON file. A call holds the lock from its first use of the state
until it has answered, so parallel calls take turns. The system releases the lock of a process that is killed.
"""

from __future__ import annotations

import fcntl
import os
import time

from ..model import quick_json
from ..model.tags import traces

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MAX_BYTES = 64_000
KEPT_SECONDS = 30 * 24 * 3600
PATIENCE_SECONDS = 5.0  # A hook that waited until the client's timeout would fail without a word.


def state_folder(config: str, set_name: str, hook: str, session: str) -> str:
    """Empty for a call that belongs to no conversation."""
    if not config or not session:
        return ""
    if len(session) > 100 or not (session.isascii() and session.replace("-", "").isalnum()):
        from hashlib import sha256

        session = sha256(session.encode("utf-8", "surrogatepass")).hexdigest()
    return f"{config}/hookbook/{set_name}/state/{hook}.{session}"


class State:
    """A copy of what is stored. It takes no lock, and a change to it stays in this process."""

    def __init__(self, folder: str) -> None:
        self._file = folder and f"{folder}/state.json"
        self.values = _read(self._file)
        self._kept = quick_json.dumps(self.values)

    @traces(spec="019", story="US-230", reqs=["REQ-019-235"])
    def close(self, keep: bool) -> None:
        """End a call. Its changes are undone unless they are to be kept, and can be."""
        try:
            if keep and (text := quick_json.dumps(self.values)) != self._kept:
                if len(text) > MAX_BYTES:
                    raise ValueError(f"event.state would take {len(text):,} bytes, and the limit is {MAX_BYTES:,}")
                self._store(text)
                self._kept = text
        finally:
            self.values = quick_json.loads(self._kept)

    def _store(self, text: str) -> None:
        pass


class StoredState(State):
    """The state itself, locked until it is closed."""

    @traces(spec="019", story="US-230", reqs=["REQ-019-232", "REQ-019-233"])
    def __init__(self, folder: str) -> None:
        self._lock: int | None = None
        self._obstacle: OSError | None = None
        try:
            self._lock = _open_lock(folder)
        except OSError as error:
            self._obstacle = error  # A read-only home must not stop a guard that only looks at its state.
        else:
            _wait_for(self._lock)
        super().__init__(folder)

    def close(self, keep: bool) -> None:
        try:
            super().close(keep)
        finally:
            if self._lock is not None:
                fcntl.flock(self._lock, fcntl.LOCK_UN)  # Closing alone would leave it to a child that the hook forked.
                os.close(self._lock)

    @traces(spec="019", story="US-230", reqs=["REQ-019-234"])
    def _store(self, text: str) -> None:
        if self._obstacle:
            raise self._obstacle
        with open(f"{self._file}.new", "w", encoding="ascii") as file:
            file.write(text)
        os.replace(file.name, self._file)


def _read(path: str) -> dict[str, Any]:
    try:
        with open(path, "rb") as file:
            values = quick_json.loads(file.read(MAX_BYTES).decode())
    except (FileNotFoundError, NotADirectoryError, ValueError):  # A power cut can leave the file empty.
        return {}
    return values if isinstance(values, dict) else {}


def _open_lock(folder: str) -> int:
    if not os.path.isdir(folder):
        os.makedirs(folder, 0o700, exist_ok=True)
        _remove_unused(os.path.dirname(folder))
    os.utime(folder)
    return os.open(f"{folder}/lock", os.O_WRONLY | os.O_CREAT, 0o600)


def _wait_for(lock: int) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < deadline:
        try:
            return fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            time.sleep(0.005)
    os.close(lock)
    raise TimeoutError(f"another call has held event.state for {PATIENCE_SECONDS:g} seconds")


@traces(spec="019", story="US-230", reqs=["REQ-019-236"])
def _remove_unused(states: str) -> None:
    """A conversation can be resumed after it has ended, so only its age tells that a state is no longer needed."""
    for entry in list(os.scandir(states)):
        try:
            is_unused = entry.stat().st_mtime < time.time() - KEPT_SECONDS
        except FileNotFoundError:  # Another call is tidying up too.
            continue
        if is_unused:
            from shutil import rmtree

            rmtree(entry.path, ignore_errors=True)

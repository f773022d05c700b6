"""The file of a set's pauses. It lies beside the deployed copy, and counts only where it was written (RUL-087)."""

from __future__ import annotations

import os
import time

from ..model import quick_json
from ..model.tags import traces

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

FORMAT = 1
LONGEST = 24 * 3600  # seconds
_MAX_BYTES = 100_000


@traces(spec="056", story="US-361", reqs=["REQ-056-371", "REQ-056-372", "REQ-056-375"])
def read_pauses(path: str, policy: dict[str, Any]) -> dict[str, float]:
    """When each pause that is in force ends, by its `hook` or `hook/rule`. A file that is in doubt holds none."""
    try:
        with open(os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb") as file:
            details = os.fstat(file.fileno())
            stored = quick_json.loads(file.read(_MAX_BYTES).decode())
        if stored["format"] != FORMAT or stored["seal"] != _seal(details) or os.path.islink(os.path.dirname(path)):
            return {}
        return {
            name: end
            for name, end in stored["pauses"].items()
            if time.time() < end <= details.st_ctime + LONGEST + 1 and not _is_locked(name, policy)
        }
    except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return {}


def _is_locked(name: str, policy: dict[str, Any]) -> bool:
    """A deploy may have locked the hook after it was paused."""
    return bool(policy["hooks"].get(name.partition("/")[0], {}).get("locked"))


def _seal(details: os.stat_result) -> list[int]:
    """Git cannot give a file its time, and no copy or archive can give it its inode."""
    return [details.st_ino, details.st_mtime_ns, os.geteuid()]


def write_pauses(path: str, pauses: dict[str, float]) -> None:
    """Replace the file in one step. The last pause takes the folder with it."""
    import tempfile
    from contextlib import suppress

    folder = os.path.dirname(path)
    ignore = f"{folder}/.gitignore"
    if os.path.islink(folder):
        raise OSError(0, "it is a symbolic link", folder)
    if not pauses:
        with suppress(FileNotFoundError):
            os.unlink(path)
            if os.listdir(folder) == [".gitignore"]:
                os.unlink(ignore)
                os.rmdir(folder)
        return
    os.makedirs(folder, 0o700, exist_ok=True)
    with suppress(FileExistsError), open(ignore, "x") as file:
        file.write("*\n")
    descriptor, draft = tempfile.mkstemp(dir=folder)
    with open(descriptor, "w") as file:
        moment = (int(time.time()),) * 2
        os.utime(draft, moment)
        file.write(quick_json.dumps({"format": FORMAT, "seal": _seal(os.stat(draft)), "pauses": pauses}))
    os.utime(draft, moment)
    os.replace(draft, path)

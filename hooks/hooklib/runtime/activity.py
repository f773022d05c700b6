"""The marks that hooks leave: when each last fired and failed, for `hookbook status`, and what was said once."""

from __future__ import annotations

import os
import time

from ..model.places import PAUSE_FOLDER

_KEPT_SECONDS = 30 * 24 * 3600


def pause_file(copy: str, set_name: str) -> str:
    """Where the pauses of the deployed `copy` are. No variable of the environment has a say in it (RUL-087)."""
    return os.path.join(copy, "..", PAUSE_FOLDER, f"{set_name}.json")


def leave_mark(config: str, set_name: str, file_name: str, text: str = "") -> None:
    """Write `<config>/hookbook/<set_name>/<file_name>`; its modification time is the record."""
    folder = f"{config}/hookbook/{set_name}"
    try:
        if not config or not os.path.isdir(config):
            return
        if not os.path.isdir(folder):
            os.makedirs(folder, exist_ok=True)
        flags = os.O_WRONLY | os.O_CREAT | os.O_TRUNC | os.O_NOFOLLOW | os.O_NONBLOCK
        with open(os.open(f"{folder}/{file_name}", flags, 0o600), "wb") as mark:
            mark.write(text.encode("utf-8", "replace"))
    except (OSError, ValueError):
        return  # a read-only home must not change a verdict


def claim(config: str, set_name: str, topic: str) -> bool:
    """True the first time that `topic` is claimed. False after that, and if it cannot be recorded."""
    if not config:
        return False
    folder = f"{config}/hookbook/{set_name}/said"
    try:
        os.makedirs(folder, exist_ok=True)
        os.close(os.open(f"{folder}/{topic}", os.O_CREAT | os.O_EXCL, 0o600))
    except (OSError, ValueError):
        return False
    try:
        for entry in list(os.scandir(folder)):
            if entry.stat().st_mtime < time.time() - _KEPT_SECONDS:
                os.unlink(entry.path)
    except OSError:
        return True  # another call is tidying up too
    return True


def describe_failure(error: BaseException) -> str:
    """The error's type and place. Its message is left out because it may quote the command."""
    frame = error.__traceback__
    while frame and frame.tb_next:
        frame = frame.tb_next
    place = f" at {os.path.basename(frame.tb_frame.f_code.co_filename)}:{frame.tb_lineno}" if frame else ""
    return type(error).__name__ + place

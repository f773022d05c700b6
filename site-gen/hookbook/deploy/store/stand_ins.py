"""Sessions that are running while a hook is removed.

The client needs seconds to notice a change of settings, and a restart for a plugin's. Until then it starts the removed
script, and takes Python's "no such file" for a refusal of every call. So an empty script stands in (RUL-064).
"""

import os
from collections.abc import Iterable
from pathlib import Path

from hookbook import traces
from hookbook.catalog.hooks import LANGUAGES


def any_running(config: Path) -> bool:
    """The client keeps a file for each session, named after its process."""
    return any(_is_alive(int(file.stem)) for file in config.glob("sessions/*.json") if file.stem.isdecimal())


def _is_alive(process: int) -> bool:
    try:
        os.kill(process, 0)
    except PermissionError:
        return True
    except (ProcessLookupError, OverflowError):
        return False
    return True


def is_stand_in(folder: Path, path: str) -> bool:
    file = folder / path
    return "/" not in path and file.suffix in LANGUAGES and file.is_file() and file.stat().st_size == 0


@traces(spec="030", story="US-006", reqs=["REQ-030-017"])
def add_stand_ins(folder: Path, scripts: Iterable[str]) -> None:
    for script in scripts:
        folder.mkdir(exist_ok=True)
        (folder / script).touch()

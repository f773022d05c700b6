"""Empty scripts that stand in for removed hooks while a session is running.

The client needs seconds to notice a change of settings, and a restart for a plugin's. Until then it starts the removed
script, and takes Python's "no such file" for a refusal of every call (RUL-064).
"""

from collections.abc import Iterable
from pathlib import Path

from hookbook import traces
from hookbook.catalog.hooks import LANGUAGES


def is_stand_in(folder: Path, path: str) -> bool:
    file = folder / path
    return "/" not in path and file.suffix in LANGUAGES and file.is_file() and file.stat().st_size == 0


@traces(spec="030", story="US-006", reqs=["REQ-030-017"])
def add_stand_ins(folder: Path, scripts: Iterable[str]) -> None:
    for script in scripts:
        folder.mkdir(exist_ok=True)
        (folder / script).touch()

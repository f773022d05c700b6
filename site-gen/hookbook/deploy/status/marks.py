"""Reading the marks that a hook leaves when it fires and when it fails."""

import time
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from hookbook import traces

RECENT_HOURS = 24


class Marks(NamedTuple):
    folder: Path
    hook: str

    @property
    def error_file(self) -> Path:
        return self.folder / f"{self.hook}.error"

    @property
    def fired_at(self) -> datetime | None:
        return _time_of(self.folder / f"{self.hook}.fired")

    @property
    def error_at(self) -> datetime | None:
        return _time_of(self.error_file)

    @property
    def error(self) -> str | None:
        return self.error_file.read_text("utf-8", "replace").strip() if self.error_file.is_file() else None

    @traces(spec="030", story="US-006", reqs=["REQ-030-170"])
    def has_recent_error(self, script: Path) -> bool:
        """Whether the hook failed lately, and since `script` was put in place."""
        if not (self.error_file.is_file() and script.is_file()):
            return False
        # A rollback keeps a file's time of modification, but not its time of change.
        since = max(script.stat().st_ctime, time.time() - RECENT_HOURS * 3600)
        return self.error_file.stat().st_mtime >= since


def _time_of(mark: Path) -> datetime | None:
    return datetime.fromtimestamp(int(mark.stat().st_mtime), UTC) if mark.is_file() else None

"""Reading past calls, a row at a time, from the clients' transcripts or from JSON Lines with a `command` per row."""

import json
import os
import re
import uuid
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any, TextIO

from hookbook import HookbookError, UsageError, traces
from hookbook.clients.claude_code.places import config_folder
from hookbook.clients.claude_code.sessions import TRANSCRIPTS, conversation_of, project_of, tool_uses
from hookbook.clients.client import TranscriptReader
from hookbook.clients.known import OTHER_CLIENTS
from hookbook.replay.calls import Call, tool_payload

LONGEST_ROW = 4_000_000  # characters; far more than a model can write in one call
# Why a row or a call was left out, in the words of the report.
SKIPS = {
    "damaged": "damaged or half-written rows",
    "unknown": "rows of an unknown kind",
    "too_long": f"rows of more than {LONGEST_ROW:,} characters",
    "unreadable": "files that could not be read",
    "undated": "calls without a time, which --since cannot place",
    "repeated": "calls that a resumed transcript repeats",
    "unwatched": "calls of tools that no deciding hook watches",
}
_UNITS = {"m": "minutes", "h": "hours", "d": "days", "w": "weeks"}


@traces(spec="060", story="US-013", reqs=["REQ-060-009"])
def parse_since(text: str) -> datetime:
    """The instant that `7d` or `2026-03-31` stands for."""
    try:
        if span := re.fullmatch(r"(\d+) ?([mhdw])", text.strip()):
            return datetime.now(UTC) - timedelta(**{_UNITS[span[2]]: int(span[1])})
        return datetime.fromisoformat(text.strip()).astimezone()
    except (ValueError, OverflowError):
        raise UsageError(f"--since {text} is not a time; write 30m, 12h, 7d, 2w or a day like 2026-03-31") from None


def own_transcripts() -> list[Path]:
    """Those that the clients on this machine have kept."""
    others = [file for each in OTHER_CLIENTS.values() for file in sorted(each.home().glob(each.transcripts))]
    return [*sorted((config_folder() / TRANSCRIPTS).rglob("*.jsonl")), *others]


def find_transcripts(paths: Sequence[Path]) -> list[Path]:
    """The files named and the `.jsonl` files below the folders named; by default, every client's own."""
    if not (paths := paths or own_transcripts()):
        projects = config_folder() / TRANSCRIPTS
        why = "holds no .jsonl file" if projects.is_dir() else "does not exist"
        raise UsageError(f"there are no transcripts, since {projects} {why}; name a file or a folder")
    files: dict[str, Path] = {}
    for path in paths:
        if not path.exists():
            raise UsageError(f"{path} does not exist; name a transcript, a folder of them, or a JSON Lines file")
        found = sorted(path.rglob("*.jsonl")) if path.is_dir() else [path]
        if not found:
            raise UsageError(f"{path} holds no .jsonl file")
        files |= {os.path.realpath(file): file for file in found}
    return list(files.values())


class History:
    """The calls in some files. Reading them counts what is skipped, and how far it has come."""

    def __init__(self, files: Sequence[Path], cwd: str, since: datetime | None = None) -> None:
        self.files = files
        self.skipped: Counter[str] = Counter()
        self.size = sum(file.stat().st_size for file in files if file.is_file())
        self.position = 0
        self._cwd = cwd
        self._understood = False  # whether any row was
        self._since = since

    @traces(spec="060", story="US-013", reqs=["REQ-060-005", "REQ-060-007"])
    def __iter__(self) -> Iterator[Call]:
        for file in self.files:
            try:
                status, start = file.stat(), self.position
                # A file that was last written before then holds nothing newer.
                if not self._since or status.st_mtime >= self._since.timestamp():
                    with file.open(encoding="utf-8-sig", errors="surrogateescape") as stream:
                        yield from self._calls(file, stream)
                self.position = start + status.st_size
            except OSError:
                self.skipped["unreadable"] += 1
        if self.skipped and not self._understood:
            raise HookbookError(
                "no row could be read; replay takes JSON Lines in UTF-8, one whole object on each line: "
                'a transcript, or rows like {"command": "ls"}'
            )

    def _calls(self, file: Path, stream: TextIO) -> Iterator[Call]:
        project, reader = "", None
        # Not the real id, whose stored state is that of the conversation's end.
        session = {"session_id": str(uuid.uuid5(uuid.NAMESPACE_URL, ascii(conversation_of(file))))}
        for number, size, row in self._rows(stream):
            if not (project or reader):
                reader = next(filter(None, (each.reader_of(file, row) for each in OTHER_CLIENTS.values())), None)
            self._understood |= "type" in row or "command" in row
            time = row["timestamp"] if isinstance(row.get("timestamp"), str) else ""
            if reader:
                yield from self._calls_of_other_client(reader, row, f"{file}:{number}", time, size, session)
                continue
            cwd = row["cwd"] if _is_folder(row.get("cwd")) else ""
            project = project or (cwd and project_of(file, cwd))
            for id, tool, input in self._tool_uses(row):
                if self._is_wanted(time):
                    start = (project if id else cwd) or self._cwd
                    identity = id and json.dumps([id, tool, input], sort_keys=True)
                    payload = tool_payload(tool, input, cwd or start) | session
                    yield Call(payload, start, f"{file}:{number}", time, identity, size)

    @traces(spec="080", story="US-494", reqs=["REQ-080-532"])
    def _calls_of_other_client(
        self, reader: TranscriptReader, row: dict[str, Any], source: str, time: str, size: int, session: dict[str, str]
    ) -> Iterator[Call]:
        try:
            calls = list(reader.calls(row))
        except (ValueError, RecursionError):
            self.skipped["damaged"] += 1
            return
        for call in calls:
            if self._is_wanted(time):
                project = call.project if _is_folder(call.project) else self._cwd
                cwd = os.path.normpath(os.path.join(project, call.cwd)) if call.cwd.isprintable() else project
                identity = json.dumps([call.id, call.tool, call.input], sort_keys=True)
                yield Call(tool_payload(call.tool, call.input, cwd) | session, project, source, time, identity, size)

    def _rows(self, stream: TextIO) -> Iterator[tuple[int, int, dict[str, Any]]]:
        for number, line in enumerate(iter(lambda: stream.readline(LONGEST_ROW + 1), ""), 1):
            self.position += len(line)
            if len(line) > LONGEST_ROW:
                self.skipped["too_long"] += 1
                while line and not line.endswith("\n"):
                    line = stream.readline(LONGEST_ROW)
            elif not line.isspace():
                try:
                    row = json.loads(line)
                except (ValueError, RecursionError):
                    self.skipped["damaged"] += 1
                    continue
                yield number, len(line), row if isinstance(row, dict) else {}

    def _tool_uses(self, row: dict[str, Any]) -> Iterable[tuple[str, str, dict[str, Any]]]:
        if isinstance(row.get("command"), str) and "sessionId" not in row and row.get("type") != "assistant":
            return [("", "Bash", {"command": row["command"]})]
        return tool_uses(row, self.skipped)

    def _is_wanted(self, time: str) -> bool:
        if self._since is None:
            return True
        try:
            return datetime.fromisoformat(time).astimezone() >= self._since
        except (ValueError, OverflowError):
            self.skipped["undated"] += 1
            return False


def _is_folder(value: object) -> bool:
    return isinstance(value, str) and value.startswith("/") and value.isprintable()

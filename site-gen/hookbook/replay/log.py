"""Reading the log that hooks keep of their refusals and prompts, and turning an entry into an example."""

import os
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from hookbook import HookbookError, traces
from hookbook.text import hanging, one_line

LOG_FORMAT = 1
_PATH_FIELDS = ("file_path", "notebook_path", "path")
_ABOUT_THE_RUN = ("description", "timeout", "timeout_ms", "run_in_background")  # of a shell call


class _Versioned(Struct):
    format: int


class Entry(Struct, frozen=True):
    time: float
    hook: str
    rule: str
    verdict: str
    trial: bool  # the verdict was only reported
    message: str
    event: str
    tool: str
    input: dict[str, Any]
    cwd: str
    project: str
    set: str = ""

    @property
    def name(self) -> str:
        return f"{self.hook}/{self.rule}"

    @property
    def moment(self) -> datetime:
        return datetime.fromtimestamp(int(self.time), UTC)


@traces(spec="056", story="US-362", reqs=["REQ-056-388"])
def read_log(folders: Iterable[Path]) -> list[Entry]:
    """The entries of every set that keeps its log below one of these, the newest first."""
    files = [
        file for folder in set(folders) for name in ("log.jsonl.1", "log.jsonl") for file in folder.glob(f"*/{name}")
    ]
    return sorted((entry for file in files for entry in _entries(file)), key=lambda entry: entry.time)[::-1]


def _entries(file: Path) -> Iterator[Entry]:
    for line in file.read_bytes().splitlines():
        try:
            if (version := msgspec.json.decode(line, type=_Versioned).format) > LOG_FORMAT:
                raise HookbookError(f"{file} has format {version}, and this hookbook reads {LOG_FORMAT}; upgrade it")
            yield msgspec.structs.replace(msgspec.json.decode(line, type=Entry), set=file.parent.name)
        except ValueError:
            continue  # A full disk can leave half a line.


def entry_lines(number: int, entry: Entry) -> Iterator[str]:
    verdict = f"would {entry.verdict} (trial)" if entry.trial else entry.verdict
    where = one_line(_portable(entry.cwd, ""))
    yield f"{number:>3}  {entry.moment.astimezone():%Y-%m-%d %H:%M:%S}  {verdict}  [{one_line(entry.name)}]  in {where}"
    subject = next((entry.input[key] for key in ("command", *_PATH_FIELDS, "url", "prompt") if key in entry.input), "")
    kind = "" if "command" in entry.input else f"{entry.tool or entry.event} "
    yield f"     {one_line(f'{kind}{subject}'.strip())}"
    yield hanging("     ", entry.message)


@traces(spec="056", story="US-362", reqs=["REQ-056-389"])
def as_example(entry: Entry) -> dict[str, Any]:
    """The keys of an example that makes the same call in any project."""
    if not entry.input and entry.tool:
        raise HookbookError("the log did not keep this call's input, so it cannot become an example")
    given = _without_nulls(entry.input)
    for field in _PATH_FIELDS:
        if isinstance(given.get(field), str):
            given[field] = _portable(given[field], entry.project)
    example = {} if entry.event == "PreToolUse" else {"event": entry.event}
    if entry.tool not in ("", "Bash"):
        example["tool"] = entry.tool
    if entry.tool in ("Bash", "Monitor"):
        given = {key: value for key, value in given.items() if key not in _ABOUT_THE_RUN}
        if list(given) == ["command"]:
            return given | example
    return example | ({"input": given} if given else {})


def caveats(entry: Entry) -> Iterator[str]:
    """How the example differs from the call."""
    text = str(entry.input)
    if "[masked]" in text:
        yield "What is [masked] was not kept. If the verdict depends on it, put a made-up value there."
    if " [cut]" in text:
        yield "The log kept only the start of a long text, up to [cut]."
    if entry.cwd != entry.project:
        folder = one_line(_portable(entry.cwd, entry.project))
        yield f"The call was made in {folder}, and an example is made in the project's own folder."


def _portable(path: str, project: str) -> str:
    for folder, shown in ((project, ""), (os.path.expanduser("~"), "~/")):
        if folder and Path(path).is_relative_to(folder):
            return shown + Path(path).relative_to(folder).as_posix()
    return path


def _without_nulls(value: Any) -> Any:
    """TOML has no null."""
    if isinstance(value, dict):
        return {key: _without_nulls(each) for key, each in value.items() if each is not None}
    if isinstance(value, list):
        return [_without_nulls(each) for each in value if each is not None]
    return value

"""What hookbook has to know about a client other than Claude Code. Each such client is a subclass, in its own module.

Hooks are written for Claude Code, so everything here starts from its events, tools, payloads and answers.
"""

import os
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from hookbook import traces
from hookbook.clients.claude_code.events import EVENTS, TOOL_EVENTS, TOOLS
from hookbook.clients.claude_code.hooks_table import Registration
from hookbook.clients.claude_code.loading import Obstacle
from hookbook.clients.claude_code.matchers import matches
from hookbook.clients.claude_code.places import Scope, folders_up
from hookbook.clients.claude_code.settings import InvalidSettings, Json, read_settings
from hookbook.clients.claude_code.shell_form import PROJECT_WORD

_CLAUDE_TIMEOUT = 600  # seconds; the other clients' defaults are shorter, and a hook that times out is ignored
_PORTABLE_KEYS = {"type", "command", "args", "timeout", "async", "onFailure", "statusMessage"}
_TWINS = ("Monitor", "PowerShell", "MultiEdit", "NotebookEdit")  # elsewhere, the shell and Edit do their work
_CHANGE_EVENTS = ("PreToolUse", "PermissionRequest", "PostToolUse")


class PastCall(NamedTuple):
    """A call in a transcript, as Claude Code would have made it."""

    id: str
    tool: str
    input: Json
    cwd: str  # absolute, or from the project
    project: str  # empty if the transcript does not tell


class Client(ABC):
    name: ClassVar[str]  # the value of `--client`
    title: ClassVar[str]

    # Where it keeps things
    project_folder: ClassVar[str]
    settings_name: ClassVar[str] = "settings.json"
    copies: ClassVar[str] = "hooks"  # the folder, beside the settings, for the deployed sets
    project_word: ClassVar[str] = PROJECT_WORD
    allows_comments: ClassVar[bool] = True
    reads_claude_settings: ClassVar[bool] = False  # those of a project
    transcripts: ClassVar[str]  # a glob, from its home

    # What it has
    events: ClassVar[Mapping[str, tuple[str, ...]]]  # its own for each of Claude Code's
    values: ClassVar[Mapping[str, tuple[str, ...]]]  # what a matcher can find on an event, where that is less
    tools: ClassVar[Mapping[str, tuple[str, ...]]]  # what a matcher has to name for each of Claude Code's
    obeys_on_failure: ClassVar[bool] = False
    can_run_async: ClassVar[bool] = False
    # What becomes of a verdict on an event, and a sentence that says so.
    differences: ClassVar[Mapping[tuple[str, str], tuple[str, str]]]

    def home(self) -> Path:
        return Path(os.environ.get(f"{self.name.upper()}_HOME") or Path.home() / f".{self.name}")

    def find_project(self, start: Path) -> Path:
        return next((folder for folder in folders_up(start) if os.path.exists(folder / ".git")), start)

    def projects_read(self, start: Path) -> Path:
        """The project whose settings a session reads when it starts in `start`."""
        return self.find_project(start)

    def read(self, path: Path) -> Json:
        """The object in one of its JSON files; empty if there is none to read."""
        try:
            return read_settings(path, allow_comments=self.allows_comments).value
        except (InvalidSettings, OSError):
            return {}

    @traces(spec="080", story="US-493", reqs=["REQ-080-520"])
    def registrations(self, of_one_hook: Iterable[Registration]) -> list[Registration]:
        """This client's own, still in exec form. Triggers that it cannot tell apart become one, so as to run once."""
        wanted: dict[tuple[str, tuple[str, ...]], tuple[Json, list[str]]] = {}
        for each in of_one_hook:
            for event in self.events[each.event] if not self.why_not(each) else ():
                _, found = wanted.setdefault((event, each.argv), (self._handler(each), []))
                found += self._matched(each)
        return [
            Registration(event, matcher, handler)
            for (event, _), (handler, found) in wanted.items()
            for matcher in ([""] if "" in found else self.matchers(event, list(dict.fromkeys(found))))
        ]

    @traces(spec="080", story="US-493", reqs=["REQ-080-522"])
    def why_not(self, registration: Registration) -> str:
        """Why the client cannot run it; empty if it can."""
        if registration.event not in self.events:
            return f"hookbook knows no such event in {self.title}"
        if keys := sorted(registration.handler.keys() - _PORTABLE_KEYS):
            return f"{self.title} would ignore its `{keys[0]}`"
        if not self._matched(registration):
            return f"hookbook knows no such {'tool' if registration.event in TOOL_EVENTS else 'case'} in {self.title}"
        return ""

    @traces(spec="080", story="US-493", reqs=["REQ-080-522"])
    def shortfalls(self, registration: Registration) -> Iterator[str]:
        """What is lost of a registration that the client can run."""
        matcher = registration.matcher
        if registration.event in TOOL_EVENTS and "" not in self._matched(registration):
            lost = [tool for tool in TOOLS if matches(matcher, tool) and tool not in (*self.tools, *_TWINS)]
            lost += ["MCP tools"] if "mcp__" in matcher and not self._mcp_patterns(matcher) else []
            if lost:
                yield f"it is not run for {', '.join(lost)}"
        if registration.fails_closed and not self.obeys_on_failure:
            yield "a call goes through if the hook times out, though it is set to fail closed"
        if registration.is_async and not self.can_run_async:
            yield "the client waits for it, though it is async"

    def _matched(self, registration: Registration) -> list[str]:
        """The names or patterns that its matcher stands for here. An empty one stands for everything."""
        event, matcher = registration.event, registration.matcher
        if event not in TOOL_EVENTS:
            values = self.values.get(event, EVENTS[event].values)
            matched = [value for value in values if matches(matcher, value)]
            return [matcher.strip("*")] if not values else [""] if len(matched) == len(values) else matched
        if all(matches(matcher, tool) for tool in (*TOOLS, "some_other_tool")):
            return [""]
        names = [name for tool, own in self.tools.items() if matches(matcher, tool) for name in own]
        if "apply_patch" in self.tools.get("Edit", ()) and matches(matcher, "Bash") and event in _CHANGE_EVENTS:
            names.append("apply_patch")  # A patch can delete and move files.
        return [*names, *self._mcp_patterns(matcher)]

    def _mcp_patterns(self, matcher: str) -> list[str]:
        parts = [matcher] if "(" in matcher else re.split("[|,]", matcher)
        return [pattern for part in parts if "mcp__" in part and (pattern := self.mcp_pattern(part.strip()))]

    def _handler(self, registration: Registration) -> Json:
        program, *arguments = registration.argv
        timeout = self.timeout(registration.event, registration.timeout or _CLAUDE_TIMEOUT)
        handler = {"type": "command", "command": program, "args": arguments, "timeout": timeout}
        if registration.is_async and self.can_run_async:
            handler["async"] = True
        if registration.fails_closed and self.obeys_on_failure:
            handler["onFailure"] = "block"
        return handler

    def matchers(self, event: str, names: list[str]) -> list[str]:
        return ["|".join(names)]

    def mcp_pattern(self, pattern: str) -> str:
        """A pattern for MCP tools under this client's names for them; empty if there is none."""
        return ""

    @abstractmethod
    def timeout(self, event: str, seconds: float) -> int: ...

    def dialects(self) -> list["Client"]:
        """Itself, and one more for each other way in which it can put the same call."""
        return [self]

    @abstractmethod
    def payload(self, claude: Json) -> Json | None:
        """What this client sends where Claude Code sends that; None if it has no such call."""

    def fires(self, registration: Registration, payload: Json) -> bool:
        """Whether it runs one of its own registrations on one of its own payloads."""
        is_on_event = registration.event == payload.get("hook_event_name")
        return is_on_event and ("tool_name" not in payload or matches(registration.matcher, payload["tool_name"]))

    @abstractmethod
    def heard(self, claude: Json, output: Json) -> Json:
        """The answer that would do to Claude Code's call what `output` does to this client's."""

    @abstractmethod
    def trust_step(self, scope: Scope) -> str:
        """What the user must do before the client runs the hooks; empty for nothing."""

    @abstractmethod
    def obstacles(self, settings: Path, scope: Scope, start: Path) -> Iterator[Obstacle]:
        """Why a session that starts in `start` runs none of the hooks in the file `settings`."""

    def rejections(self, settings: Path, entries: list[Registration]) -> Iterator[Obstacle]:
        """The entries for which it would drop the whole of that file."""
        return iter(())

    def switched_off(self, settings: Path, start: Path) -> dict[str, Obstacle]:
        """The single entries of that file that it does not run, by their `Registration.key`."""
        return {}

    @abstractmethod
    def reader_of(self, file: Path, row: Json) -> "TranscriptReader | None":
        """A reader for the file, if `row` shows it to be one of this client's transcripts."""


class TranscriptReader(ABC):
    """Reads one transcript, a row at a time."""

    @abstractmethod
    def calls(self, row: Json) -> Iterator[PastCall]:
        """Raises ValueError for a row that is damaged."""


def fields_of(claude: Json, *keys: str) -> Json:
    """What every client sends, and those of `keys` that the payload has."""
    wanted = ("session_id", "cwd", "hook_event_name", "hookbook_probe", *keys)
    return {key: claude[key] for key in wanted if key in claude}


def result_text(claude: Json) -> str:
    response: Any = claude.get("error") or claude.get("tool_response")
    return str(response.get("stdout", "") if isinstance(response, dict) else response or "")


def as_typed(claude: Json) -> str:
    """The call's file as a model tends to name it: from the working directory, if it is below that."""
    return str(claude["tool_input"].get("file_path", "")).removeprefix(f"{claude['cwd']}/")

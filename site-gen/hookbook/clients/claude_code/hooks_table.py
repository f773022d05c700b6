"""The value of `hooks` in a settings file or a plugin: reading it, writing it, and replacing only our part of it.

Under each event it lists groups. A group has a matcher and handlers, and a handler says what to run.
"""

import json
import re
import shlex
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import Struct

from hookbook import traces
from hookbook.clients.claude_code.events import EVENTS
from hookbook.clients.claude_code.places import PROJECT_DIR
from hookbook.clients.claude_code.settings import Json, table

HooksTable = dict[str, list[Json]]

_KNOWN_KEYS = {
    *("matcher", "hooks", "type", "if", "timeout", "once", "statusMessage", "onFailure"),
    *("command", "args", "shell", "async", "asyncRewake", "prompt", "model", "url", "headers", "allowedEnvVars"),
    *("continueOnBlock", "server", "tool", "input"),
}
_WHAT_TO_RUN = ("type", "command", "args", "prompt", "url", "server", "tool", "input")


class Group(NamedTuple):
    """An element of an event's list, as far as it can be read."""

    written: Any
    matcher: Any
    handlers: list[Any]
    is_well_formed: bool


class Registration(Struct, frozen=True):
    """One handler, with the event and the matcher that it stands under."""

    event: str
    matcher: str
    handler: Json

    @property
    def argv(self) -> tuple[str, ...]:
        """What the client starts, for a command that hookbook registered. `words` reads anyone's."""
        if "args" not in self.handler:
            return "/bin/sh", "-c", self.handler["command"]
        return self.handler["command"], *self.handler["args"]

    def argv_in(self, project: str) -> list[str]:
        """A shell finds the project in its environment, where no character of the path can be taken for code."""
        return [word.replace(PROJECT_DIR, project) if "args" in self.handler else word for word in self.argv]

    @property
    def condition(self) -> str:
        return str(self.handler.get("if", ""))

    @property
    def action(self) -> str:
        """The same for two handlers that do the same thing, however long they may take and whatever they show."""
        return json.dumps([self.handler.get(key) for key in _WHAT_TO_RUN], sort_keys=True)

    @property
    def timeout(self) -> float | None:
        seconds = self.handler.get("timeout")
        return seconds if isinstance(seconds, int | float) and seconds > 0 else None

    @property
    def is_async(self) -> bool:
        return self.handler.get("async") is True or self.handler.get("asyncRewake") is True

    @property
    def fails_closed(self) -> bool:
        return self.handler.get("onFailure") == "block"

    @property
    def key(self) -> str:
        """The same for two registrations that differ only in the order of their keys."""
        return json.dumps([self.event, self.matcher, self.handler], sort_keys=True)

    def running(self, argv: Iterable[str]) -> "Registration":
        """The same with another command line."""
        command, *args = argv
        return Registration(self.event, self.matcher, {**self.handler, "command": command, "args": args})


def command_handler(argv: list[str]) -> Json:
    """With `args` the client uses no shell, so no path needs quoting."""
    return {"type": "command", "command": argv[0], "args": argv[1:]}


def failing_closed(registration: Registration) -> Registration:
    """The same, with a failure that stops the call wherever the client allows that."""
    if registration.is_async or not EVENTS[registration.event].obeys_on_failure:
        return registration
    return Registration(registration.event, registration.matcher, {**registration.handler, "onFailure": "block"})


def why_untestable(handler: Json) -> str:
    """What keeps hookbook from running the handler as the client would. Empty for a command."""
    if handler.get("shell") == "powershell":
        return "its command needs PowerShell"
    reasons = {
        "prompt": "its handler asks a model",
        "agent": "its handler starts an agent",
        "http": "its handler calls a server",
        "mcp_tool": "its handler calls the tool of an MCP server",
    }
    return reasons.get(str(handler.get("type")), "")


def read_groups(listed: Any) -> Iterator[Group]:
    """The groups under one event, whatever a person has written there."""
    for written in listed if isinstance(listed, list) else [None]:
        matcher, handlers = table(written).get("matcher", ""), table(written).get("hooks")
        if isinstance(handlers, list):
            is_well_formed = isinstance(matcher or "", str) and all(isinstance(each, dict) for each in handlers)
            yield Group(written, matcher, handlers, is_well_formed)
        else:
            yield Group(written, matcher, [], is_well_formed=False)


def read_table(hooks: Json) -> list[Registration]:
    return [
        Registration(event, str(group.matcher), handler)
        for event, listed in hooks.items()
        for group in read_groups(listed)
        for handler in group.handlers
        if isinstance(handler, dict)
    ]


def write_table(registrations: Iterable[Registration]) -> HooksTable:
    hooks: HooksTable = {}
    for registration in registrations:
        matcher = {"matcher": registration.matcher} if registration.matcher else {}
        hooks.setdefault(registration.event, []).append({**matcher, "hooks": [registration.handler]})
    return hooks


def without_unknown_keys(settings: Json) -> Json:
    """The settings without the keys of groups and handlers that the client drops when it saves them."""

    def known(entry: Any) -> Any:
        if isinstance(entry, list):
            return [known(each) for each in entry]
        if not isinstance(entry, dict):
            return entry
        return {key: known(value) if key == "hooks" else value for key, value in entry.items() if key in _KNOWN_KEYS}

    hooks = {event: known(listed) for event, listed in table(settings, "hooks").items()}
    return {**settings, "hooks": hooks} if hooks else settings


def words(handler: Any, project: Path, plugin_root: Path | None = None) -> list[str]:
    """A handler's command line, with the folders filled in that the client or its shell would fill in."""
    if not isinstance(handler, dict) or not isinstance(command := handler.get("command"), str):
        return []
    places = {"CLAUDE_PROJECT_DIR": project, "CLAUDE_PLUGIN_ROOT": plugin_root}
    if isinstance(handler.get("args"), list):
        found, variable = [command, *map(str, handler["args"])], r"\$\{(\w+)\}"
    else:
        places["HOME"], variable = Path.home(), r"\$\{?(\w+)\}?"
        try:
            found = [re.sub("^~/", "$HOME/", word) for word in shlex.split(command)]
        except ValueError:
            return []
    return [re.sub(variable, lambda name: str(places.get(name[1]) or name[0]), word) for word in found]


def are_same(found: Iterable[Registration], wanted: HooksTable) -> bool:
    return sorted(each.key for each in found) == sorted(each.key for each in read_table(wanted))


@traces(spec="030", story="US-006", reqs=["REQ-030-004", "REQ-030-007"])
def with_registrations(settings: Json, wanted: HooksTable, ours: list[Registration]) -> Json:
    """The settings with `wanted` in the place of `ours`."""
    if are_same(ours, wanted):
        return settings
    hooks, keys = dict(table(settings, "hooks")), Counter(each.key for each in ours)
    for event in {**hooks, **wanted}:
        if isinstance(listed := hooks.get(event, []), list):
            hooks[event] = _replace_groups(event, listed, wanted.get(event, []), keys)
    return {**settings, "hooks": hooks}


def _replace_groups(event: str, listed: list[Any], wanted: list[Json], ours: Counter[str]) -> list[Any]:
    groups, result = list(read_groups(listed)), []
    going = set(_places_of(ours, event, groups))
    for number, group in enumerate(groups):
        others = [each for index, each in enumerate(group.handlers) if (number, index) not in going]
        if len(others) == len(group.handlers):
            result.append(group.written)
            continue
        if others:
            result.append({**group.written, "hooks": others})
        result, wanted = result + wanted, []
    return result + wanted


def _places_of(ours: Counter[str], event: str, groups: list[Group]) -> Iterator[tuple[int, int]]:
    """The user may have an entry that equals one of ours. Ours is then the later, and has a group to itself."""
    left = ours.copy()
    for number in sorted(range(len(groups)), key=lambda at: (len(groups[at].handlers) > 1, -at)):
        for index, handler in enumerate(groups[number].handlers):
            if left[key := Registration(event, str(groups[number].matcher), handler).key] > 0:
                left[key] -= 1
                yield number, index

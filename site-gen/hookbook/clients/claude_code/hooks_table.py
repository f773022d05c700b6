"""The value of `hooks` in a settings file or a plugin: reading it, writing it, and replacing only our part of it.

Under each event it lists groups. A group has a matcher and handlers, and a handler says what to run.
"""

import json
import re
import shlex
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import Struct

from hookbook import traces
from hookbook.clients.claude_code.events import EVENTS
from hookbook.clients.claude_code.settings import Json, table

HooksTable = dict[str, list[Json]]

_KNOWN_KEYS = {
    *("matcher", "hooks", "type", "if", "timeout", "once", "statusMessage", "onFailure"),
    *("command", "args", "shell", "async", "asyncRewake", "prompt", "model", "url", "headers", "allowedEnvVars"),
}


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
        """Of a handler that hookbook made. `words` reads anyone's."""
        return self.handler["command"], *self.handler["args"]

    @property
    def timeout(self) -> float | None:
        seconds = self.handler.get("timeout")
        return seconds if isinstance(seconds, int | float) and seconds > 0 else None

    @property
    def is_async(self) -> bool:
        return self.handler.get("async") is True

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


def command_handler(event: str, argv: list[str], timeout: float | None, *, is_async: bool, fails_closed: bool) -> Json:
    """With `args` the client uses no shell, so no path needs quoting."""
    handler: Json = {"type": "command", "command": argv[0], "args": argv[1:]}
    if timeout is not None:
        handler["timeout"] = timeout
    if is_async:
        handler["async"] = True
    elif fails_closed and EVENTS[event].obeys_on_failure:
        handler["onFailure"] = "block"
    return handler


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
    hooks, keys = dict(table(settings, "hooks")), {each.key for each in ours}
    for event in {**hooks, **wanted}:
        if isinstance(listed := hooks.get(event, []), list):
            hooks[event] = _replace_groups(event, listed, wanted.get(event, []), keys)
    return {**settings, "hooks": hooks}


def _replace_groups(event: str, listed: list[Any], wanted: list[Json], ours: set[str]) -> list[Any]:
    result = []
    for group in read_groups(listed):
        others = [each for each in group.handlers if Registration(event, str(group.matcher), each).key not in ours]
        if len(others) == len(group.handlers):
            result.append(group.written)
            continue
        if others:
            result.append({**group.written, "hooks": others})
        result, wanted = result + wanted, []
    return result + wanted

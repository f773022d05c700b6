"""The hook entries in a settings file or a plugin: which are ours, and how to replace just those."""

import json
import re
import shlex
from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from hookbook import traces
from hookbook.clients.claude_code.settings import Json, table

Events = dict[str, list[Json]]  # the value of `hooks`
IsOurs = Callable[[Any], bool]  # of a handler


class Entry(NamedTuple):
    event: str
    matcher: str
    handler: Json

    @property
    def key(self) -> str:
        """The same for two entries that differ only in the order of their keys."""
        return json.dumps(self, sort_keys=True)


def entries(events: Json) -> Iterator[Entry]:
    for event, groups in events.items():
        for group in groups if isinstance(groups, list) else ():
            for handler in _handlers(group):
                if isinstance(handler, dict):
                    yield Entry(event, str(group.get("matcher", "")), handler)


def _handlers(group: Any) -> list[Any]:
    handlers = group.get("hooks") if isinstance(group, dict) else None
    return handlers if isinstance(handlers, list) else []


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


def our_entries(settings: Json, is_ours: IsOurs) -> list[Entry]:
    return [entry for entry in entries(table(settings, "hooks")) if is_ours(entry.handler)]


def same_entries(found: Collection[Entry], wanted: Events) -> bool:
    return sorted(entry.key for entry in found) == sorted(entry.key for entry in entries(wanted))


@traces(spec="030", story="US-006", reqs=["REQ-030-004", "REQ-030-007"])
def with_registrations(settings: Json, wanted: Events, is_ours: IsOurs) -> Json:
    """The settings with `wanted` in the place of our entries."""
    if same_entries(our_entries(settings, is_ours), wanted):
        return settings
    events = dict(table(settings, "hooks"))
    for event in {**events, **wanted}:
        if isinstance(groups := events.get(event, []), list):
            events[event] = _replace_groups(groups, wanted.get(event, []), is_ours)
    return {**settings, "hooks": events}


def _replace_groups(groups: list[Any], wanted: list[Json], is_ours: IsOurs) -> list[Any]:
    result = []
    for group in groups:
        others = [handler for handler in _handlers(group) if not is_ours(handler)]
        if len(others) == len(_handlers(group)):
            result.append(group)
            continue
        if others:
            result.append({**group, "hooks": others})
        result, wanted = result + wanted, []
    return result + wanted

"""The mistakes that make the client silently drop a whole settings file."""

from collections.abc import Iterator
from typing import Annotated, Literal

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType

from hookbook import traces
from hookbook.clients.claude_code.hooks_table import read_groups
from hookbook.clients.claude_code.settings import Json, table
from hookbook.clients.claude_code.settings_types import TYPES

# A mistake under another event costs only that entry.
_GUARDING_EVENTS = ("PreToolUse", "PreSkillShellCommand", "PermissionRequest")
_REQUIRED = {"command": "command", "prompt": "prompt", "agent": "prompt", "http": "url", "mcp_tool": "tool"}


class _Handler(Struct, rename={"is_async": "async", "condition": "if"}):
    type: Literal["command", "prompt", "agent", "http", "mcp_tool"]
    command: str = ""
    args: tuple[str, ...] = ()
    timeout: Annotated[float, Meta(gt=0)] | UnsetType = UNSET
    is_async: bool = False
    condition: str = ""
    onFailure: Literal["continue", "block"] = "continue"
    statusMessage: str = ""


class _Group(Struct):
    hooks: list[_Handler]
    matcher: str = ""


@traces(spec="030", story="US-006", reqs=["REQ-030-015", "REQ-030-164"])
def mistakes(settings: Json) -> Iterator[str]:
    events = {event: groups for event, groups in table(settings, "hooks").items() if event in _GUARDING_EVENTS}
    typed = [(key, settings[key], shape) for key, shape in TYPES.items() if key in settings]
    for key, value, shape in [*typed, *((f"hooks.{event}", groups, list[_Group]) for event, groups in events.items())]:
        try:
            msgspec.convert(value, shape)
        except msgspec.ValidationError as error:
            what, _, where = str(error).partition(" - at `$")
            yield f"`{key}{where.rstrip('`')}` is wrong ({what[0].lower()}{what[1:]})"
        else:
            if shape == list[_Group]:
                yield from _incomplete(key, value)
    yield from (f"`{event}` belongs inside `hooks`" for event in _GUARDING_EVENTS if settings.get(event))


def _incomplete(key: str, groups: list[Json]) -> Iterator[str]:
    for number, group in enumerate(read_groups(groups)):
        for index, handler in enumerate(group.handlers):
            if (needed := _REQUIRED[handler["type"]]) not in handler:
                yield f"`{key}[{number}].hooks[{index}]` has no `{needed}`"

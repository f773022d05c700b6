"""The mistakes and switches in settings files that make the client silently run no hook."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType

from hookbook import traces
from hookbook.clients.claude_code.hooks_table import read_groups
from hookbook.clients.claude_code.places import Places
from hookbook.clients.claude_code.settings import InvalidSettings, Json, read_json, read_settings, table

_MANAGED = Path("/Library/Application Support/ClaudeCode" if sys.platform == "darwin" else "/etc/claude-code")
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


class _Permissions(Struct):
    allow: tuple[Any, ...] = ()
    ask: tuple[Any, ...] = ()
    deny: tuple[Any, ...] = ()
    additionalDirectories: tuple[str, ...] = ()
    defaultMode: Literal["default", "manual", "acceptEdits", "auto", "dontAsk", "plan", "bypassPermissions"] = "default"


class _StatusLine(Struct):
    type: Literal["command"]
    command: str


# The common keys whose wrong type voids the file. The client forgives some others, and has more.
_TYPES: dict[str, Any] = {
    **dict.fromkeys("$schema agent apiKeyHelper autoUpdatesChannel language model outputStyle".split(), str),
    **dict.fromkeys("alwaysThinkingEnabled disableAllHooks enableAllProjectMcpServers".split(), bool),
    **dict.fromkeys("includeCoAuthoredBy respectGitignore spinnerTipsEnabled".split(), bool),
    **dict.fromkeys("attribution env hooks sandbox".split(), dict),
    "availableModels": list,
    "cleanupPeriodDays": float,
    "enabledPlugins": dict[str, bool | list[str]],
    "permissions": _Permissions,
    "plansDirectory": str,
    "statusLine": _StatusLine,
}


class Obstacle(NamedTuple):
    cause: str
    fix: str
    file: Path | None = None  # the settings file whose hooks it stops; None for all hooks


@traces(spec="030", story="US-006", reqs=["REQ-030-015"])
def obstacles(places: Places) -> Iterator[Obstacle]:
    for path in (each.settings for each in places.scopes()):
        dropped, fix = "so the client drops every hook in this file", "Mend it; `claude doctor` lists such mistakes."
        try:
            settings = read_settings(path).value
        except InvalidSettings as error:
            yield Obstacle(f"{error.cause}, {dropped}.", fix, path)
            continue
        except OSError as error:
            yield Obstacle(f"{path} cannot be read ({error.strerror}), {dropped}.", "Make it a readable file.", path)
            continue
        yield from (Obstacle(f"{path}: {mistake}, {dropped}.", fix, path) for mistake in mistakes(settings))
        if settings.get("disableAllHooks") is True:
            yield Obstacle(
                f"{path} sets disableAllHooks, which turns off the hooks of every scope.", "Remove that key."
            )
    managed = _MANAGED / "managed-settings.json"
    for key in ("disableAllHooks", "allowManagedHooksOnly"):
        if read_json(managed).get(key) is True:
            yield Obstacle(f"{managed} sets {key}, which turns off these hooks.", "Ask whoever manages this machine.")


def mistakes(settings: Json) -> Iterator[str]:
    events = {event: groups for event, groups in table(settings, "hooks").items() if event in _GUARDING_EVENTS}
    typed = [(key, settings[key], shape) for key, shape in _TYPES.items() if key in settings]
    for key, value, shape in [*typed, *((f"hooks.{event}", groups, list[_Group]) for event, groups in events.items())]:
        try:
            msgspec.convert(value, shape)
        except msgspec.ValidationError as error:
            what, _, where = str(error).partition(" - at `$")
            yield f"`{key}{where.rstrip('`')}` is wrong ({what[0].lower()}{what[1:]})"
        else:
            if shape == list[_Group]:
                yield from _incomplete(key, value)


def _incomplete(key: str, groups: list[Json]) -> Iterator[str]:
    for number, group in enumerate(read_groups(groups)):
        for index, handler in enumerate(group.handlers):
            if (needed := _REQUIRED[handler["type"]]) not in handler:
                yield f"`{key}[{number}].hooks[{index}]` has no `{needed}`"

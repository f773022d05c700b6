"""Whether a change to one of the client's settings files switches hooks off, or widens the agent's permissions."""

from __future__ import annotations

import json
import re

from ..model.wildcards import matches

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_ENOUGH_SECONDS = 2  # a hook that times out lets the call through
# The keys of other clients' settings that bear on each topic.
_DECIDING_KEYS = {
    "hooks": "hooks hooksConfig disableAllHooks security admin trustedFolders enabledPlugins extensions".split(),
    "permissions": "tools general.defaultApprovalMode policyPaths allowedUrls deniedUrls sandbox".split(),
}
_PROMPTING_MODES = (None, "default", "manual", "plan", "dontAsk")
# Each setting that restrains the agent, with the value at which it does.
_RESTRAINTS = {
    "permissions.disableBypassPermissionsMode": "disable",
    "permissions.disableAutoMode": "disable",
    "disableAutoMode": "disable",
    "allowManagedPermissionRulesOnly": True,
    "sandbox.enabled": True,
    "sandbox.allowUnsandboxedCommands": False,
    "sandbox.autoAllowBashIfSandboxed": False,
}
_LICENCES = ("skipDangerousModePermissionPrompt", "enableAllProjectMcpServers")
_GRANTING_LISTS = """permissions.allow permissions.additionalDirectories sandbox.excludedCommands
    sandbox.filesystem.allowWrite sandbox.network.allowedDomains""".split()
_DISABLES = "sets `disableAllHooks`"
_REMOVES = "removes or alters a registered hook"


def lost_hooks(before: str, after: str) -> str:
    """How going from one text to the other switches hooks off; empty if it does not."""
    old, new = _parse(before) or {}, _parse(after)
    if new is None:
        breaks = "is not valid JSON, which makes the client drop every hook in the file"
        return breaks if _handlers(old) or _plugins(old, True) else lost_hooks_in_fragment(before, after)
    if new.get("disableAllHooks") and not old.get("disableAllHooks"):
        return _DISABLES
    if not _handlers(old) <= _handlers(new):
        return _REMOVES
    if not _plugins(old, True) <= _plugins(new, True) or not _plugins(new, False) <= _plugins(old, False):
        return "switches off a plugin, and with it the plugin's hooks"
    if any(_is_malformed(handler) for _, _, handler in registrations(new)):
        return "has a malformed hook, which can make the client drop every hook in the file"
    moves_python = table_of(new.get("env")).get("PATH") not in (None, table_of(old.get("env")).get("PATH"))
    return "sets `PATH`, which decides what runs the hooks" if moves_python else ""


def touches(topic: str, before: str, after: str) -> bool:
    """For another client's settings, where a number or the order of the entries can be enough to lose a hook."""
    old, new = _parse(before), _parse(after)
    return old is None or new is None or any(_at(old, key) != _at(new, key) for key in _DECIDING_KEYS[topic])


def lost_hooks_in_fragment(old: str, new: str) -> str:
    """The same, for pieces of text that cannot be parsed."""
    disables = r'disableAllHooks"?\s*:\s*true'
    if re.search(disables, new) and not re.search(disables, old):
        return _DISABLES
    return _REMOVES if any(old.count(key) > new.count(key) for key in ('"hooks"', '"command"')) else ""


def wider_permissions(before: str, after: str) -> str:
    """How going from one text to the other lets the agent do more without a prompt; empty if it does not."""
    old, new = _parse(before) or {}, _parse(after)
    if new is None:
        has_rules = strings_at(old, "permissions.deny") or strings_at(old, "permissions.ask")
        return "is not valid JSON, which drops its rules" if has_rules else wider_in_fragment(before, after)
    mode = _at(new, "permissions.defaultMode")
    if mode not in (*_PROMPTING_MODES, _at(old, "permissions.defaultMode")):
        return "sets `defaultMode` to one with fewer prompts"
    for key in _GRANTING_LISTS:
        if not all(_is_granted(entry, strings_at(old, key)) for entry in strings_at(new, key)):
            return f"adds to `{key}`"
    denied, asked = strings_at(new, "permissions.deny"), strings_at(new, "permissions.ask")
    was_denied, was_asked = strings_at(old, "permissions.deny"), strings_at(old, "permissions.ask")
    if any("(!" not in rule for rule in (was_denied - denied) | (was_asked - asked - denied)):
        return "removes a `deny` or `ask` rule"
    if any("(!" in rule for rule in (denied - was_denied) | (asked - was_asked)):
        return "makes an exception to a `deny` or `ask` rule"
    lifted = [key for key, value in _RESTRAINTS.items() if _at(old, key) == value != _at(new, key)]
    changed = lifted + [key for key in _LICENCES if new.get(key) and not old.get(key)]
    return f"changes `{changed[0]}`" if changed else ""


def wider_in_fragment(old: str, new: str) -> str:
    """The same, for pieces of text that cannot be parsed. Which list a rule stands in is then unknown."""
    marks = r'"(?:[A-Z]\w+(?:\(.*?\))?|mcp__[^"]*|allow|additionalDirectories)"(?=\s*(?:[,\]]|:\s*\[|$))'
    modes = r"\b(?:bypassPermissions|acceptEdits)\b"
    adds_a_mode = set(re.findall(modes, new)) - set(re.findall(modes, old))
    return (
        "may widen `permissions`" if adds_a_mode or set(re.findall(marks, old)) != set(re.findall(marks, new)) else ""
    )


def _is_granted(entry: str, granted: set[str]) -> bool:
    """`Bash(git *)` has granted `Bash(git log *)` already."""
    commands = (each for each in granted if each.startswith("Bash(") and "?" not in each and "[" not in each)
    return entry in granted or entry.partition("(")[0] in granted or any(matches(each, entry) for each in commands)


def _at(settings: dict[str, Any], key: str) -> Any:
    value: Any = settings
    for name in key.split("."):
        value = table_of(value).get(name)
    return value


def strings_at(settings: dict[str, Any], key: str) -> set[str]:
    value = _at(settings, key)
    return {each for each in value if isinstance(each, str)} if isinstance(value, list) else set()


def _parse(text: str) -> dict[str, Any] | None:
    try:
        settings = json.loads(text.removeprefix("\ufeff").strip() or "{}")
    except (ValueError, RecursionError):
        return None
    return settings if isinstance(settings, dict) else None


def table_of(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _tables(value: object) -> list[dict[str, Any]]:
    return [table_of(item) for item in value] if isinstance(value, list) else []


def registrations(settings: dict[str, Any]) -> list[tuple[str, Any, dict[str, Any]]]:
    return [
        (event, group.get("matcher") or "*", handler)
        for event, groups in table_of(settings.get("hooks")).items()
        for group in _tables(groups)
        for handler in _tables(group.get("hooks"))
    ]


def _handlers(settings: dict[str, Any]) -> set[str]:
    """Each registration, by all that decides whether it runs and is heeded."""
    return {
        json.dumps([event, matcher, {**handler, "statusMessage": "", "timeout": _has_time(handler)}], sort_keys=True)
        for event, matcher, handler in registrations(settings)
    }


def _has_time(handler: dict[str, Any]) -> bool:
    timeout = handler.get("timeout", _ENOUGH_SECONDS)
    return isinstance(timeout, (int, float)) and timeout >= _ENOUGH_SECONDS


def _is_malformed(handler: dict[str, Any]) -> bool:
    lacks_command = handler.get("type") == "command" and not isinstance(handler.get("command"), str)
    return lacks_command or not isinstance(handler.get("timeout", 0), (int, float))


def _plugins(settings: dict[str, Any], enabled: bool) -> set[str]:
    return {name for name, value in table_of(settings.get("enabledPlugins")).items() if bool(value) == enabled}

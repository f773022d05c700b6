"""Whether a change to one of the client's settings files switches hooks off."""

from __future__ import annotations

import json
import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_DISABLES = "sets `disableAllHooks`"
_REMOVES = "removes or alters a registered hook"


def lost_hooks(before: str, after: str) -> str:
    """How going from one text to the other switches hooks off; empty if it does not."""
    old, new = _parse(before) or {}, _parse(after)
    if new is None:
        breaks = "is not valid JSON, which makes the client drop every hook in the file"
        return breaks if _handlers(old) or _plugins(old) else lost_hooks_in_fragment(before, after)
    if new.get("disableAllHooks") and not old.get("disableAllHooks"):
        return _DISABLES
    if not _handlers(old) <= _handlers(new):
        return _REMOVES
    return "" if _plugins(old) <= _plugins(new) else "switches off a plugin, and with it the plugin's hooks"


def lost_hooks_in_fragment(old: str, new: str) -> str:
    """The same, for pieces of text that cannot be parsed."""
    disables = r'disableAllHooks"?\s*:\s*true'
    if re.search(disables, new) and not re.search(disables, old):
        return _DISABLES
    return _REMOVES if any(old.count(key) > new.count(key) for key in ('"hooks"', '"command"')) else ""


def _parse(text: str) -> dict[str, Any] | None:
    try:
        settings = json.loads(text.removeprefix("\ufeff").strip() or "{}")
    except (ValueError, RecursionError):
        return None
    return settings if isinstance(settings, dict) else None


def _table(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _tables(value: object) -> list[dict[str, Any]]:
    return [_table(item) for item in value] if isinstance(value, list) else []


def _handlers(settings: dict[str, Any]) -> set[str]:
    """Each registration, by all that decides whether it runs and is heeded."""
    keys = ("type", "command", "args", "url", "prompt", "if", "async", "onFailure")
    return {
        json.dumps([event, group.get("matcher") or "*", *(handler.get(key) or None for key in keys)])
        for event, groups in _table(settings.get("hooks")).items()
        for group in _tables(groups)
        for handler in _tables(group.get("hooks"))
    }


def _plugins(settings: dict[str, Any]) -> set[str]:
    return {name for name, enabled in _table(settings.get("enabledPlugins")).items() if enabled}

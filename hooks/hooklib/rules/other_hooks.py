"""The hooks outside this set that the client also asks about a call. Any of them may approve it (RUL-074)."""

from __future__ import annotations

import re
import shlex
from fnmatch import fnmatchcase

from ..model import quick_json
from ..model.places import Places, real
from ..model.tags import traces
from ..model.text import text_at
from .client_settings import registrations, strings_at, table_of
from .permission_sources import given_rules, read_settings, settings_texts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

_SIMPLE_COMMAND = re.compile(r"[\w ./:=@,+%-]+")


@traces(spec="019", story="US-230", reqs=["REQ-019-261"])
def outside_source(tool: str, places: Places, own_folder: str, set_name: str) -> str:
    """The settings file or the plugin that registers another PreToolUse hook for the tool; empty if there is none."""
    own_folder = real(own_folder)
    for settings, source in _hook_tables(places, set_name):
        for event, matcher, handler in registrations(settings):
            words = _words_of(handler)
            paths = (real(word.replace("${CLAUDE_PROJECT_DIR}", places.project)) for word in words if "/" in word)
            is_own = any(path.rpartition("/")[0] == own_folder for path in paths)
            if event == "PreToolUse" and not handler.get("async") and not is_own and _may_match(str(matcher), tool):
                return source
    return ""


def _words_of(handler: dict[str, Any]) -> list[str]:
    if isinstance(arguments := handler.get("args"), list):
        return [*map(str, arguments)]
    try:
        return shlex.split(text_at(handler, "command"))
    except ValueError:
        return []


def _hook_tables(places: Places, set_name: str) -> Iterator[tuple[dict[str, Any], str]]:
    enabled = set()
    for text, source, _ in settings_texts(places):
        settings = _parsed(text)
        enabled |= {name for name, is_on in table_of(settings.get("enabledPlugins")).items() if is_on}
        yield settings, source
    installed = table_of(_parsed(read_settings(f"{places.config}/plugins/installed_plugins.json")).get("plugins"))
    for name in sorted(name for name in enabled if name.partition("@")[0] != set_name):
        for copy in installed.get(name) or ():
            for settings in _plugin_tables(text_at(table_of(copy), "installPath")):
                yield settings, f"the plugin {name}"


def _plugin_tables(root: str) -> Iterator[dict[str, Any]]:
    """Its manifest may hold hooks itself, or name further files."""
    declared = _parsed(read_settings(f"{root}/.claude-plugin/plugin.json")).get("hooks")
    for each in ["hooks/hooks.json", *(declared if isinstance(declared, list) else [declared])]:
        table = _parsed(read_settings(f"{root}/{each}")) if isinstance(each, str) else table_of(each)
        yield table if "hooks" in table else {"hooks": table}


def _parsed(text: str) -> dict[str, Any]:
    try:
        return table_of(quick_json.loads(text.removeprefix("\ufeff")))
    except (ValueError, RecursionError):
        return {}


def _may_match(matcher: str, tool: str) -> bool:
    if re.fullmatch(r"[\w |,-]+", matcher):
        return tool in re.split(r"[ |,]+", matcher)
    try:
        return matcher == "*" or re.search(matcher, tool) is not None
    except re.error:  # JavaScript may accept it.
        return True


def is_allowed_by_user(tool: str, command: str, places: Places) -> bool:
    """Whether one of the user's `allow` rules plainly covers the call, so that it needs no hook's approval."""
    in_files = (strings_at(_parsed(text), "permissions.allow") for text, _, _ in settings_texts(places))
    rules = {*given_rules("--allowedTools", "--allowed-tools")}.union(*in_files)
    if tool in rules or f"{tool}(*)" in rules:
        return True
    patterns = [re.sub(r":\*$", " *", rule[5:-1]) for rule in rules if re.fullmatch(r"Bash\([^?[]*\)", rule)]
    is_simple = tool == "Bash" and _SIMPLE_COMMAND.fullmatch(command) is not None
    return is_simple and any(fnmatchcase(command, each) or f"{command} *" == each for each in patterns)

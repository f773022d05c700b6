"""Finds the `deny` and `ask` rules that the client has been given, in every scope that a hook can see."""

from __future__ import annotations

import os

from ..model import quick_json
from ..model.places import Places, checkout_of
from ..model.tags import traces

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

MAX_BYTES = 5_000_000


class UnreadableSettings(Exception):
    """Settings that may hold rules cannot be read. The message names them."""


class RuleList:
    """The `deny` or the `ask` list of one source. A path in it that starts with one `/` starts at `root`."""

    def __init__(self, rules: list[str], source: str, root: str) -> None:
        self.rules = rules
        self.source = source
        self.root = root


@traces(spec="026", story="US-232", reqs=["REQ-026-246"])
def rule_lists(places: Places) -> Iterator[RuleList]:
    for text, source, root in settings_texts(places):
        yield from _lists_in(text, source, root)
    if rules := given_rules("--disallowedTools", "--disallowed-tools"):
        yield RuleList(rules, "--disallowedTools", places.project)


def settings_texts(places: Places) -> Iterator[tuple[str, str, str]]:
    """The text of each scope's settings, with the name of its source and the `root` of its rules."""
    for path, root in _files(places):
        yield read_settings(path), path, root
    for value in _values_of(("--settings",)):
        if value.lstrip().startswith("{"):
            yield value, "--settings", places.project
        else:
            path = os.path.join(places.project, value)
            yield read_settings(path), path, os.path.dirname(path)


def _files(places: Places) -> Iterator[tuple[str, str]]:
    project = places.project
    if places.config:
        yield f"{places.config}/settings.json", places.config
        yield f"{places.config}/remote-settings.json", project  # the client's copy of an organisation's settings
    if project:
        yield f"{project}/.claude/settings.json", project
        for folder in dict.fromkeys((project, _main_checkout(project))):
            yield f"{folder}/.claude/settings.local.json", project
    if places.managed and os.path.isdir(places.managed):
        parts = f"{places.managed}/managed-settings.d"
        names = os.listdir(parts) if os.access(parts, os.R_OK) else []
        files = [f"{parts}/{name}" for name in sorted(names) if name.endswith(".json") and name[0] != "."]
        for path in (f"{places.managed}/managed-settings.json", *files):
            yield path, project


def _main_checkout(folder: str) -> str:
    """Where the client keeps the local settings of a whole repository, its worktrees included."""
    checkout = checkout_of(folder) or folder
    main, is_worktree, _ = (
        read_settings(f"{checkout}/.git").removeprefix("gitdir:").strip().rpartition("/.git/worktrees/")
    )
    return os.path.join(checkout, main) if is_worktree else checkout


def read_settings(path: str) -> str:
    if not os.path.isfile(path):
        return ""
    try:
        with open(path, "rb") as file:
            return file.read(MAX_BYTES).decode("utf-8", "replace")
    except OSError:
        raise UnreadableSettings(path) from None


@traces(spec="026", story="US-232", reqs=["REQ-026-247"])
def _lists_in(text: str, source: str, root: str) -> Iterator[RuleList]:
    if "permissions" not in text.replace("\0", ""):  # UTF-16 has a NUL beside each of these letters.
        return
    try:
        settings = quick_json.loads(text.removeprefix("\ufeff"))
    except (ValueError, RecursionError):
        # The client may still hold the rules that it read before the file was broken.
        raise UnreadableSettings(source) from None
    permissions = settings.get("permissions") if isinstance(settings, dict) else None
    for key in ("deny", "ask"):
        if isinstance(permissions, dict) and (rules := permissions.get(key)):
            listed = rules if isinstance(rules, list) else [rules]
            yield RuleList([rule for rule in listed if isinstance(rule, str)], source, root)


def given_rules(*options: str) -> list[str]:
    """The rules that follow one of these options on the client's command line."""
    return [rule for value in _values_of(options) for rule in _split_rules(value)]


def _values_of(options: tuple[str, ...]) -> Iterator[str]:
    option = ""
    for argument in _client_arguments():
        if argument.startswith("-"):
            option, _, argument = argument.partition("=")
        if argument and option in options:
            yield argument


def _client_arguments() -> list[str]:
    """Empty unless the client itself has started this process."""
    if os.environ.get("CLAUDE_PID") != str(os.getppid()):
        return []
    try:
        with open(f"/proc/{os.getppid()}/cmdline", "rb") as file:
            return os.fsdecode(file.read()).split("\0")
    except OSError:  # Only Linux shows them.
        return []


def _split_rules(text: str) -> list[str]:
    """Commas and spaces separate rules, unless they stand in parentheses."""
    rules, depth = [""], 0
    for character in text:
        depth += (character == "(") - (character == ")")
        if character in ", " and depth <= 0:
            rules.append("")
        else:
            rules[-1] += character
    return rules

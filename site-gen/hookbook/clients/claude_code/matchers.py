"""Which calls a matcher fires on, and the matchers that can never fire."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import Any

from regress import Regex, RegressError

from hookbook import traces
from hookbook.clients.claude_code.conditions import condition_problem, lets_through, tool_of
from hookbook.clients.claude_code.events import EVENTS, FORMER_TOOL_NAMES, TOOL_EVENTS, TOOLS, Event
from hookbook.clients.claude_code.hooks_table import Registration
from hookbook.errors import suggest

_NAME_LIST = re.compile(r"[\w |,-]+", re.ASCII)
# Other dialects give these a meaning. JavaScript accepts them, and takes them for plain characters.
_FOREIGN_SYNTAX = re.compile(r"(?<!\\)\\[AZzhpPQ]|(?<=\[)\[:[a-z]+:\]|\{,\d+\}")
_SET_OR_COUNT = re.compile(r"\[[^]]*\]|\{[^}]*\}")
_SEPARATOR = re.compile(r"[\s,](?![?*])")
_PERMISSION_RULE = re.compile(rf"(?:^|\|)({'|'.join(TOOLS)})\((?!\?)[^|]*\)(?:$|\|)")


def _names(matcher: str) -> list[str]:
    return [name.strip() for name in re.split("[|,]", matcher) if name.strip()]


_compiled = cache(Regex)


@traces(spec="010", story="US-001", reqs=["REQ-010-140"])
def matches(matcher: str, value: str) -> bool:
    """A matcher is everything, a list of exact names, or an unanchored regular expression of JavaScript."""
    if matcher in ("", "*"):
        return True
    if _NAME_LIST.fullmatch(matcher):
        return value in _names(matcher)
    try:
        return _compiled(matcher).find(value) is not None
    except (RegressError, UnicodeError):
        return False


@traces(spec="010", story="US-001", reqs=["REQ-010-005"])
def fires(event: str, matcher: str, payload: Mapping[str, Any]) -> bool:
    """Whether the client runs a registration on this call. A field that the payload lacks rules nothing out."""
    if event != payload.get("hook_event_name") or event not in EVENTS:
        return False
    value = payload.get(EVENTS[event].matches or "")
    if not isinstance(value, str):
        return True
    names = [value]
    if event in TOOL_EVENTS and value in FORMER_TOOL_NAMES:
        names.append(FORMER_TOOL_NAMES[value])
    if (event, value) == ("PreToolUse", "Monitor"):
        names.append("Bash")
    return any(matches(matcher, name) for name in names)


def as_python_pattern(matcher: str) -> str | None:
    """What `re.search` needs to match the same tools. None for an expression that Python may read differently."""
    if matcher in ("", "*"):
        return ""
    if _NAME_LIST.fullmatch(matcher):
        names = _names(matcher)
        return f"^(?:{'|'.join(names + [new for new, old in FORMER_TOOL_NAMES.items() if old in names])})$"
    return matcher if re.fullmatch(r"(?:[\w|^$-]|\.[*+]?|\((?:\?i?:)?|\)\??)+", matcher, re.ASCII) else None


def call_of(event: str, tool: str, input: dict[str, Any]) -> dict[str, Any]:
    """The part of a payload that tells which registrations fire."""
    fields = {"tool_name": tool, "tool_input": input} if tool else input
    return {**fields, "hook_event_name": event}


def firing(registrations: Iterable[Registration], payload: Mapping[str, Any]) -> list[Registration]:
    """Those that run on this call, or may. The client runs identical handlers once, so only the last is kept."""
    return [each for each in matching(registrations, payload) if lets_through(each.condition, payload) is not False]


def matching(registrations: Iterable[Registration], payload: Mapping[str, Any]) -> list[Registration]:
    """Those that `firing` gives, and those that only their `if` keeps from the call."""
    matched = (each for each in registrations if fires(each.event, each.matcher, payload))
    return list({(each.action, each.condition): each for each in matched}.values())


def is_disguised(matcher: str, payload: Mapping[str, Any]) -> bool:
    """Whether a Monitor call reaches the hook as a Bash call. The client then ignores an approval."""
    return payload.get("tool_name") == "Monitor" and not matches(matcher, "Monitor")


def as_presented(matcher: str, payload: Mapping[str, Any]) -> dict[str, Any]:
    """The payload that a registration with this matcher gets."""
    return {**payload, "tool_name": "Bash"} if is_disguised(matcher, payload) else dict(payload)


def trigger_problems(event: str, matcher: str, condition: str) -> Iterator[tuple[str, str]]:
    """What is wrong with the `matcher` and with the `if`, each after its key."""
    if problem := matcher_problem(event, matcher):
        yield "matcher", problem
    if condition and (problem := condition_problem(event, condition) or _tool_problem(event, matcher, condition)):
        yield "if", problem


def _tool_problem(event: str, matcher: str, condition: str) -> str | None:
    if (tool := tool_of(condition)).startswith("mcp__"):
        return None
    if tool not in TOOLS and (tool[0].islower() or _name_problem(tool, EVENTS[event])):
        return f"`{condition}` can never match, since it starts with no tool's name; {suggest(tool, TOOLS)}"
    if not fires(event, matcher, call_of(event, tool, {})):
        return f"`{condition}` can never match, since the matcher lets no call of {tool} through; change either"
    return None


@traces(spec="010", story="US-001", reqs=["REQ-010-017"])
def matcher_problem(event: str, matcher: str) -> str | None:
    """Why a matcher, or a part of it, cannot do what its author meant."""
    known = EVENTS[event]
    if matcher in ("", "*") or known.matches is None:
        return None
    if not known.matches:
        return f"the client ignores a matcher on {event}; remove it"
    if _NAME_LIST.fullmatch(matcher):
        if not known.comma_separates and _SEPARATOR.search(matcher):
            return f"the matcher `{matcher}` can never match: on {event}, only a bare `|` separates names"
        problems = [_name_problem(name, known) for name in _names(matcher) or [matcher]]
        return next(filter(None, problems), None)
    if rule := _PERMISSION_RULE.search(matcher):
        return f"the matcher `{matcher}` can never match: it sees only the tool's name, so write `{rule[1]}`"
    try:
        _compiled(matcher)
    except (RegressError, UnicodeError) as error:
        fix = "; to ignore case, write `(?i:…)`" if "(?i)" in matcher else ""
        return f"the matcher `{matcher}` can never match: it is not a regular expression of JavaScript ({error}){fix}"
    return _pattern_problem(matcher, known)


def _pattern_problem(pattern: str, event: Event) -> str | None:
    never = f"the matcher `{pattern}` can never match"
    if foreign := _FOREIGN_SYNTAX.search(pattern):
        fix = "; anchor it with `^` and `$`" if foreign[0] in (r"\A", r"\Z", r"\z") else ""
        return f"{never} as meant: the client reads it as JavaScript, where `{foreign[0]}` is plain text{fix}"
    if event.matches == "tool_name" and _SEPARATOR.search(_SET_OR_COUNT.sub("", pattern)):
        return f"{never} as meant: in a regular expression a comma or a space is plain text; separate with a bare `|`"
    candidates = event.values or (TOOLS if event.matches == "tool_name" else ())
    if any(matches(pattern, value) for value in candidates):
        return None
    if event.values:
        return f"{never}; the values are {', '.join(event.values)}"
    if meant := [tool for tool in candidates if matches(f"(?i:{pattern})", tool)]:
        return f"{never} `{meant[0]}`: matchers are case-sensitive"
    return None


def _name_problem(name: str, event: Event) -> str | None:
    never = f"the matcher `{name}` can never match"
    if event.values:
        return None if name in event.values else f"{never}; {suggest(name, event.values)}"
    if event.matches != "tool_name" or name in TOOLS:
        return None
    if not re.fullmatch(r"[\w-]+", name):
        return f"{never}; separate tool names with `|`"
    if name.startswith("mcp__"):
        return None if name.count("__") > 1 else f"{never}: names are exact, so write `{name}__.*`"
    import difflib

    if meant := difflib.get_close_matches(name.lower(), [tool.lower() for tool in TOOLS], cutoff=0.75):
        # A longer name that holds a known one, like TodoWrite or TaskGet, is another tool.
        is_other_tool = name[0].isupper() and len(name) > len(meant[0]) + 1
        return None if is_other_tool else f"{never}; {suggest(name, TOOLS)}"
    return None

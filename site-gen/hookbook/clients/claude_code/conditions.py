"""Which calls a handler's `if` lets through, and the conditions that can let none through.

An `if` is one permission rule, such as `Bash(git push *)`. The client reads a command with a shell parser that the tool
does not have, so beside yes and no there is a third answer, None: only the client can tell.
"""

import os
import posixpath
import re
import shlex
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

from pathspec import GitIgnoreSpec

from hookbook import traces
from hookbook.clients.claude_code.events import TOOL_EVENTS

_RULE = re.compile(r"([\w-]+|mcp__[\w-]+__\*)(?:\((.*)\))?", re.DOTALL | re.ASCII)
_SECOND_RULE = re.compile(r"\)\s*(?:[|,]+|&&|or\b)?\s*[A-Z]\w*\(")
_PATH_KEYS = {"Read": "file_path", "Write": "file_path", "Edit": "file_path"}
_EXAMPLE_HOME = "/home/dev"  # An example's call has no `cwd` yet. Its project is a folder in its home.

_SIMPLE_COMMAND = re.compile(r"""(?:[^'"\\();|&\n]|\\.|'[^']*+'?|"(?:[^"\\]|\\.)*+"?)++""", re.DOTALL)
_REDIRECTION = re.compile(r"(?<!\S)(?:\d?>>?|\d?<|&>>?)\s*&?[^\s;&|()<>'\"]+")
_BEYOND_PLAIN = re.compile(r"[$`\\<>#]")
_QUOTATION = re.compile(r"""'[^']*'|"[^"]*"|(['"])""")  # the group holds a quote that nothing closes
_WRAPPERS = re.compile(r"(?:(?:\w+=\S*|env|timeout \d+|sudo|xargs|command) )*")
# The client may look past these too. Whether it does was not measured, or depends on their options.
_MAY_WRAP = re.compile(
    r"\w+=.*|env|timeout|sudo|xargs|command|time|nice|nohup|exec|builtin|doas|stdbuf|setsid|ionice|watch|noglob"
    r"|flock|strace|[!{]|if|then|elif|else|while|until|do",
    re.DOTALL,
)


def tool_of(condition: str) -> str:
    """Empty if the condition is not a permission rule."""
    return rule[1] if (rule := _RULE.fullmatch(condition)) else ""


@traces(spec="012", story="US-027", reqs=["REQ-012-275"])
def lets_through(condition: str, payload: Mapping[str, Any]) -> bool | None:
    if not condition:
        return True
    rule, tool = _RULE.fullmatch(condition), payload.get("tool_name")
    if rule is None or not isinstance(tool, str):
        return False
    if rule[1] != tool and (rule[1], tool) != ("Bash", "Monitor"):
        return None if rule[1].startswith("mcp__") and tool.startswith(rule[1].rstrip("*")) else False
    pattern, input = rule[2], payload.get("tool_input")
    if pattern in (None, "", "*"):
        return True
    subject = input.get(_PATH_KEYS.get(tool, "command")) if isinstance(input, dict) else None
    if isinstance(subject, str) and tool in ("Bash", "Monitor"):
        return _runs(pattern, subject)
    if isinstance(subject, str) and tool in _PATH_KEYS:
        return _names(pattern, subject, payload.get("cwd"))
    return None


def _runs(pattern: str, line: str) -> bool | None:
    """Whether one of the line's commands matches."""
    fits, line = _command_pattern(pattern).fullmatch, _REDIRECTION.sub(" ", line)
    # What follows these may be a document or a comment, and only looks like commands.
    commands = list(_simple_commands(re.split(r"<<|(?<!\S)#", line)[0]))
    if any(fits(text) or fits(_WRAPPERS.sub("", text, count=1)) for text in map(" ".join, commands)):
        return True
    wrapped = (words[at:] for words in commands if _MAY_WRAP.fullmatch(words[0]) for at in range(min(len(words), 50)))
    is_plain = not _BEYOND_PLAIN.search(line) and not any(_QUOTATION.findall(line))
    return False if is_plain and not any(fits(" ".join(words)) for words in wrapped) else None


@cache
def _command_pattern(pattern: str) -> re.Pattern[str]:
    """A `*` stands for any text. At the end, after a space or a colon, it also stands for nothing at all."""
    takes_more = pattern.endswith((" *", ":*"))
    first, *others = map(re.escape, (pattern[:-2] if takes_more else pattern).split("*"))
    # Each piece but the last is taken where it first occurs, which keeps a long command from taking quadratic time.
    middle, last = "".join(f"(?>.*?{piece})" for piece in others[:-1]), f".*{others[-1]}" if others else ""
    return re.compile(first + middle + last + ("(?: .*)?" if takes_more else ""), re.DOTALL)


def _simple_commands(line: str) -> Iterator[list[str]]:
    for command in _SIMPLE_COMMAND.findall(line):
        try:
            words = shlex.split(command)
        except ValueError:  # The line was cut inside a quotation.
            words = command.split()
        if words:
            yield words


def _names(pattern: str, path: str, cwd: Any) -> bool | None:
    """As in a .gitignore of the project, but in either case. `~/` starts at the home folder, and `//` at the root."""
    home = os.path.expanduser("~") if cwd else _EXAMPLE_HOME
    project = str(cwd or f"{home}/project")
    path = posixpath.normpath(posixpath.join(project, re.sub("^~/", lambda _: f"{home}/", path)))
    start = {"//": "/", "~/": home}.get(pattern[:2], project)
    is_anchored = "/" in pattern.removeprefix("**/").rstrip("/")
    pattern = pattern[1:] if pattern.startswith(("//", "~/")) else pattern.removeprefix("./")
    relative = posixpath.relpath(path, start)
    if relative.startswith("../") and is_anchored:
        return False
    try:
        return GitIgnoreSpec.from_lines([pattern.lower()]).match_file(relative.replace("../", "").lower())
    except ValueError:
        return None


@traces(spec="012", story="US-027", reqs=["REQ-012-276"])
def condition_problem(event: str, condition: str) -> str | None:
    """Why the client would never run a handler with this `if`, whatever its matcher."""
    if event not in TOOL_EVENTS:
        return f"{event} is not about a tool call, so the client never runs a hook that has an `if` there; remove it"
    if _SECOND_RULE.search(condition) or "|" in condition.partition("(")[0]:
        return f"`{condition}` can never match: an `if` holds one rule, so give each its own entry of `on`"
    if not tool_of(condition):
        return f"`{condition}` can never match: an `if` is a permission rule, such as `Bash(git push *)`"
    return None

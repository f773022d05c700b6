"""Whether a command would pause a hook, which only the user may do (RUL-087)."""

from __future__ import annotations

import re

from ..model.arguments import is_known
from ..model.effects import Effects, Run
from ..model.tags import traces
from ..programs import find_program

# As a program, a module or a package with its version, or the script that needs only python3.
_TOOL = re.compile(r"(?i)(.*[/.=!])?hookbook(_pause(\.py)?|\.(cli|git|__main__)|/__main__\.py)?/?([@=\[].*)?")
_TAKES_TEXT = re.compile(r"-[a-z]*m|-[bt]|--(message|body|title|notes|comment|description|grep)")
_TAKE_MESSAGES = ("git", "gh", "glab", "hg", "jj", "svn")
_RUNS_CODE = re.compile(r"python[\d.]*|pypy3?|node|deno|bun|ruby|perl|php|at|batch|crontab|expect|osascript")
_CODE_OPTION = re.compile(r"-[A-Za-z]*[ceE]|-[pr]?|--eval|eval|now")


@traces(spec="056", story="US-361", reqs=["REQ-056-373"])
def pausing(command: str, effects: Effects) -> str:
    """Which part of the command would pause a hook, as a sentence; empty if none."""
    is_named = _names_both(command)
    unclear = {unknown.run for unknown in effects.unknowns}
    for run in effects.runs:
        if _is_pause(run, command) or (run in unclear and _hands_on_pause(run, is_named)):
            return f"`{run}` would pause a hook."
    is_unread = effects.too_large or effects.error or any("syntax error" in each.why for each in effects.unknowns)
    if is_unread and is_named:
        return "A part of the command could not be checked, and it may pause a hook."
    return ""


def _is_pause(run: Run, command: str) -> bool:
    if _TOOL.fullmatch(run.typed):
        return _asks_for_pause(list(run.args), may_be_unknown=True)
    may_be_the_tool = run.args[:1] == ["pause"] and not find_program(run.program)  # through an alias or a variable
    return may_be_the_tool and ("hookbook" in command or any(each.partition("=")[0] == "--for" for each in run.args))


def _hands_on_pause(run: Run, line_names_both: bool) -> bool:
    """What this program does with its arguments is not fully known, so any of them may be a command or code."""
    is_interpreter = bool(_RUNS_CODE.fullmatch(run.program))
    has_inline_code = any(map(_CODE_OPTION.fullmatch, run.args)) or all(each.startswith("-") for each in run.args)
    if is_interpreter and has_inline_code and (line_names_both or _names_both(" ".join(run.args))):
        return True
    arguments = (each for before, each in zip(["", *run.args], run.args) if not _is_prose(run, before, each))
    words = re.findall(r"[^\s;&|()'\"`]+", " ".join(arguments))
    return any(
        _asks_for_pause(words[index + 1 : index + 9], may_be_unknown=is_interpreter and index <= 2)
        for index, word in enumerate(words)
        if _TOOL.fullmatch(word)
    )


def _is_prose(run: Run, before: str, argument: str) -> bool:
    """Such as the message of a commit, or the command that `hookbook explain` is asked about."""
    is_message = run.program in _TAKE_MESSAGES and any(map(_TAKES_TEXT.fullmatch, (before, argument.partition("=")[0])))
    return " " in argument and (is_message or before == "explain")


def _asks_for_pause(arguments: list[str], *, may_be_unknown: bool) -> bool:
    """`arguments` follow the tool's name."""
    while arguments and arguments[0].startswith("-"):
        arguments = arguments[2 if "--copy".startswith(arguments[0]) and arguments[0] != "--" else 1 :]
    if not arguments or arguments[1:] in (["--help"], ["-h"]):
        return False
    return arguments[0] == "pause" or (may_be_unknown and not is_known(arguments[0]))


def _names_both(text: str) -> bool:
    return bool(re.search(r"hook(book|lib)", text) and re.search(r"(\b|_)pauses?\b", text))

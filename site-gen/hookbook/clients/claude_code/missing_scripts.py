"""Telling when a registration refuses every call because its script is gone."""

import os
import re
import shutil
from pathlib import Path

from hookbook import traces
from hookbook.clients.claude_code.events import TOOL_EVENTS, TOOLS
from hookbook.clients.claude_code.hooks_table import Registration, words
from hookbook.clients.claude_code.matchers import matcher_problem, matches

# What exit status 2 refuses on each event. On the others it costs a message or a turn, and work goes on.
REFUSED = {
    "PreToolUse": "tool call",
    "PreSkillShellCommand": "shell command of a skill",
    "UserPromptSubmit": "prompt",
    "UserPromptExpansion": "slash command",
}
_INTERPRETER = re.compile(r"python[\d.]*|perl|ruby|node|(ba|da|z)?sh|uv")
# These exit with 2 when their script is missing. bash, zsh, node and ruby exit with another status.
_EXITS_WITH_2 = re.compile(r"python[\d.]*|perl|dash|uv")
# Options that take no value and do not replace the script.
_PLAIN_OPTION = re.compile(r"-[BIOSqu]+|--(script|quiet|no-project)")
_SHELL_SYNTAX = re.compile(r"[;&|<>`(){}*?\[\n\\]")
_VARIABLE = re.compile(r"\$\{\w+\}")


@traces(spec="030", story="US-006", reqs=["REQ-030-171"])
def blocking_script(registration: Registration, start: Path, plugin_root: Path | None) -> Path | None:
    """The missing script for which the client would refuse every call. None also if the command cannot be read."""
    if not _can_refuse(registration):
        return None
    program, script = _program_and_script(registration, start, plugin_root)
    if not script or "$" in script or script.startswith("~") or os.path.exists(start / script):
        return None
    found = program and shutil.which(start / program if "/" in program else program)
    # `sh` is dash on some systems, and bash on others.
    names = (Path(program).name, Path(os.path.realpath(found)).name) if found else ()
    return start / script if registration.fails_closed or any(map(_EXITS_WITH_2.fullmatch, names)) else None


def _can_refuse(registration: Registration) -> bool:
    event, matcher, handler = registration.event, registration.matcher, registration.handler
    if event not in REFUSED or handler.get("type") != "command" or registration.is_async:
        return False
    return event not in TOOL_EVENTS or not matcher_problem(event, matcher) or any(matches(matcher, t) for t in TOOLS)


def _program_and_script(registration: Registration, start: Path, plugin_root: Path | None) -> tuple[str, str]:
    """The interpreter, if any, and the file that is run. Both are empty for any but the plainest commands."""
    handler = registration.handler
    if "args" not in handler and _SHELL_SYNTAX.search(_VARIABLE.sub("", str(handler.get("command")))):
        return "", ""
    line = words(handler, start, plugin_root)
    if line and Path(line[0]).name in ("env", "exec"):
        line = line[1:]
    program, *arguments = line or [""]
    if not _INTERPRETER.fullmatch(Path(program).name):
        return "", program if "/" in program and "=" not in program else ""
    operands = [word for word in arguments if not _PLAIN_OPTION.fullmatch(word)]
    if Path(program).name == "uv":
        # What `uv run` gets may also be the name of a command.
        operands = operands[1:] if operands[:1] == ["run"] and "".join(operands[1:2]).endswith(".py") else []
    return (program, operands[0]) if operands and not operands[0].startswith("-") else ("", "")

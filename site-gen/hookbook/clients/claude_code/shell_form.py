"""A registration as one line for the shell, which is the only form that every client runs as written (RUL-096)."""

import re
import shlex
from collections.abc import Iterable

from hookbook import traces
from hookbook.clients.claude_code.hooks_table import HooksTable, Registration, read_table, write_table
from hookbook.clients.claude_code.places import PLUGIN_ROOT, PROJECT_DIR

PROJECT_WORD = f'"{PROJECT_DIR}"'  # the project's folder, for a shell that has that variable
_FOLDER = re.compile(f"({re.escape(PROJECT_DIR)}|{re.escape(PLUGIN_ROOT)})")
_PATCHES = "|apply_patch"
# A key that only the exec form has: the words that other clients put before the command. The last two are the file
# names of the launcher and of the script, which lie in one folder.
DETOUR = "detour"
# Copilot CLI sets the first variable, and Codex sets the second for a plugin. Claude Code starts nothing more for it.
_IF_ELSEWHERE, _THEN = '[ -z "$COPILOT_CLI$PLUGIN_ROOT" ] || set -- ', '; exec "$@" '


@traces(spec="080", story="US-492", reqs=["REQ-080-510"])
def in_shell_form(hooks: HooksTable, project_word: str = PROJECT_WORD) -> HooksTable:
    return write_table(_as_line(each, project_word) for each in read_table(hooks))


def _as_line(registration: Registration, project_word: str) -> Registration:
    if "args" not in registration.handler:
        return registration
    folders = {PROJECT_DIR: project_word, PLUGIN_ROOT: f'"{PLUGIN_ROOT}"'}

    def quoted(words: Iterable[str]) -> str:
        parts = ((folders.get(part) or shlex.quote(part) for part in _FOLDER.split(word) if part) for word in words)
        return " ".join("".join(word) or "''" for word in parts)

    start = _IF_ELSEWHERE + quoted(words) + _THEN if (words := detour(registration)) else "exec "
    handler = {key: value for key, value in registration.handler.items() if key not in ("args", DETOUR)}
    handler["command"] = start + quoted(registration.argv)
    return Registration(registration.event, registration.matcher, handler)


@traces(spec="080", story="US-492", reqs=["REQ-080-660"])
def detour(registration: Registration) -> list[str]:
    """The words that another client puts before the registration's own, with the launcher's whole path."""
    match registration.handler.get(DETOUR):
        case [*python, launcher, script]:
            folders = (word.removesuffix(script) for word in registration.argv if word.endswith(f"/{script}"))
            return [*python, next(folders, "") + launcher, script]
    return []


@traces(spec="080", story="US-492", reqs=["REQ-080-511"])
def in_exec_form(registration: Registration, project_word: str = PROJECT_WORD) -> Registration:
    """The reverse, for a line that is spelt exactly as hookbook spells it. Any other registration stays as it is."""
    line = registration.handler.get("command")
    if not (isinstance(line, str) and line.startswith(("exec ", _IF_ELSEWHERE))) or "args" in registration.handler:
        return registration
    line = line.replace(project_word, PROJECT_WORD)
    try:
        if line.startswith(_IF_ELSEWHERE):
            before, _, own = line.removeprefix(_IF_ELSEWHERE).partition(_THEN)
            *python, launcher, script = shlex.split(before)
            read = with_detour(registration.running(shlex.split(own)), [*python, launcher.rpartition("/")[2], script])
        else:
            read = registration.running(shlex.split(line)[1:])
    except ValueError:
        return registration
    return read if _as_line(read, project_word) == registration else registration


def with_detour(registration: Registration, words: list[str]) -> Registration:
    return Registration(registration.event, registration.matcher, registration.handler | {DETOUR: words})


def with_patches(matcher: str) -> str:
    """A list of names that also fires on a patch. Claude Code has no such tool, and to the others it is an Edit."""
    names = matcher.split("|")
    is_needed = re.fullmatch(r"[\w|-]+", matcher) and {"Bash", "Write"} & set(names) and "Edit" not in names
    return matcher + _PATCHES if is_needed else matcher


def without_patches(matcher: str) -> str:
    return matcher.removesuffix(_PATCHES)

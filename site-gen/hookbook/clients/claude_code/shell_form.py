"""A registration as one line for the shell, which is the only form that every client runs as written (RUL-096)."""

import re
import shlex

from hookbook import traces
from hookbook.clients.claude_code.hooks_table import HooksTable, Registration, read_table, write_table
from hookbook.clients.claude_code.places import PLUGIN_ROOT, PROJECT_DIR

PROJECT_WORD = f'"{PROJECT_DIR}"'  # the project's folder, for a shell that has that variable
_FOLDER = re.compile(f"({re.escape(PROJECT_DIR)}|{re.escape(PLUGIN_ROOT)})")
_PATCHES = "|apply_patch"


@traces(spec="080", story="US-492", reqs=["REQ-080-510"])
def in_shell_form(hooks: HooksTable, project_word: str = PROJECT_WORD) -> HooksTable:
    return write_table(_as_line(each, project_word) for each in read_table(hooks))


def _as_line(registration: Registration, project_word: str) -> Registration:
    if "args" not in registration.handler:
        return registration
    folders = {PROJECT_DIR: project_word, PLUGIN_ROOT: f'"{PLUGIN_ROOT}"'}
    words = (
        "".join(folders.get(part) or shlex.quote(part) for part in _FOLDER.split(word) if part) or "''"
        for word in registration.argv
    )
    handler = {key: value for key, value in registration.handler.items() if key != "args"}
    return Registration(registration.event, registration.matcher, handler | {"command": " ".join(["exec", *words])})


@traces(spec="080", story="US-492", reqs=["REQ-080-511"])
def in_exec_form(registration: Registration, project_word: str = PROJECT_WORD) -> Registration:
    """The reverse, for a line that is spelt exactly as hookbook spells it. Any other registration stays as it is."""
    line = registration.handler.get("command")
    if not (isinstance(line, str) and line.startswith("exec ")) or "args" in registration.handler:
        return registration
    try:
        read = registration.running(shlex.split(line.replace(project_word, PROJECT_WORD))[1:])
    except ValueError:
        return registration
    return read if _as_line(read, project_word) == registration else registration


def with_patches(matcher: str) -> str:
    """A list of names that also fires on a patch. Claude Code has no such tool, and to the others it is an Edit."""
    names = matcher.split("|")
    is_needed = re.fullmatch(r"[\w|-]+", matcher) and {"Bash", "Write"} & set(names) and "Edit" not in names
    return matcher + _PATCHES if is_needed else matcher


def without_patches(matcher: str) -> str:
    return matcher.removesuffix(_PATCHES)

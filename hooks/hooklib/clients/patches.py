"""A patch, by which Codex and Copilot CLI change files, as the calls that Claude Code would make (RUL-097)."""

from __future__ import annotations

from ..model.tags import traces
from .calls import absolute, call

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from .calls import Json

_ADD, _UPDATE, _DELETE, _MOVE = "*** Add File:", "*** Update File:", "*** Delete File:", "*** Move to:"
# What both clients trim from a heading. Python's own idea of white space is wider, and would name another file.
_BLANKS = " \t\r\v\f\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))


@traces(spec="080", story="US-490", reqs=["REQ-080-492"])
def patch_calls(patch: str, payload: Json, *, is_lenient: bool = False) -> list[Json]:
    """A new file is a Write, each hunk is an Edit, and a deletion or a move is also an `rm` or an `mv`.

    Copilot CLI `is_lenient`: it ends a line at a carriage return too, and trims more from a name than Codex does.
    """
    return [
        call(payload, tool, tool_input)
        for action, name, lines in _sections(patch, is_lenient)
        for tool, tool_input in _calls(action, absolute(name, payload), lines, payload)
    ]


def _sections(patch: str, is_lenient: bool) -> list[tuple[str, str, list[str]]]:
    sections: list[tuple[str, str, list[str]]] = []
    patch, blanks = patch.replace("\r\n", "\n"), _BLANKS + ("\ufeff" if is_lenient else "\x85")
    for line in (patch.replace("\r", "\n") if is_lenient else patch).split("\n"):
        # A heading may be indented, but in a hunk that makes it a line of the file.
        is_update = bool(sections) and sections[-1][0] == _UPDATE
        text = line.rstrip(blanks) if is_update and sections[-1][2] else line.strip(blanks)
        action, _, name = text.partition(":")
        name = name.lstrip(blanks) if is_lenient else name.removeprefix(" ")
        if text.startswith((_ADD, _UPDATE, _DELETE)) and not (is_update and line.startswith(" ")):
            sections.append((f"{action}:", name, []))
        elif is_update and text.startswith(_MOVE):
            sections[-1][2].append(_MOVE + name)
        elif text == "*** End Patch":
            sections.append(("", "", []))
        elif sections:
            sections[-1][2].append(line)
    return sections


def _calls(action: str, path: str, lines: list[str], payload: Json) -> Iterator[tuple[str, Json]]:
    if action == _ADD:
        yield "Write", {"file_path": path, "content": _text(lines, "+") + "\n"}
    elif action == _DELETE:
        yield from _removal(path, f"rm -- {_quoted(path)}", payload)
    elif action == _UPDATE:
        for line in [each for each in lines if each.startswith(_MOVE)]:
            source, path = path, absolute(line.removeprefix(_MOVE), payload)
            yield from _removal(source, f"mv -- {_quoted(source)} {_quoted(path)}", payload)
        for hunk in _hunks(lines):
            yield "Edit", {"file_path": path, "old_string": _text(hunk, " -"), "new_string": _text(hunk, " +")}


def _removal(path: str, command: str, payload: Json) -> Iterator[tuple[str, Json]]:
    """The guards on Edit hear of it too, so that they need no shell guard beside them to protect a file."""
    if "tool_response" not in payload:
        yield "Edit", {"file_path": path, "old_string": "", "new_string": ""}
    yield "Bash", {"command": command}


def _hunks(lines: list[str]) -> list[list[str]]:
    hunks: list[list[str]] = [[]]
    for line in lines:
        if line.startswith("@@"):
            hunks.append([])
        elif not line.startswith("***"):
            hunks[-1].append(line or " ")
    return [hunk for hunk in hunks if hunk] or [[]]


def _text(lines: list[str], marks: str) -> str:
    return "\n".join(line[1:] for line in lines if line and line[0] in marks)


def _quoted(path: str) -> str:
    return "'" + path.replace("'", "'\\''") + "'"

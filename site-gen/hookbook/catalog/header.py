"""Finding a script's header, the comment between `--- hook` and `---`, and its opening comment."""

import re
import textwrap

from msgspec import Struct

from hookbook import traces

_OPENING = re.compile(r"^[ \t]*(#|//)[ \t]*---[ \t]*hook[^\S\n]*$", re.MULTILINE)
_SCRIPT_METADATA = re.compile(r"^# /// \w+[ \t]*\n(?:#.*\n)*?# ///[ \t]*$", re.MULTILINE)
_BLOCK_COMMENT = re.compile(r"\s*/\*+(.*?)\*/", re.DOTALL)
_DIRECTIVE = re.compile(r"#!|set -\w+( \w+)?\s*$|#\s*(shellcheck|-\*-)|//\s*(@ts-|eslint-)|['\"]use strict")


class Header(Struct, frozen=True):
    toml: str  # starts on the line after `first_line`
    first_line: int
    last_line: int
    closed: bool


@traces(spec="010", story="US-001", reqs=["REQ-010-002", "REQ-010-009"])
def find_header(source: str) -> Header | None:
    """The comment lines between `--- hook` and `---`."""
    opening = _OPENING.search(source)
    if opening is None:
        return None
    first_line = source.count("\n", 0, opening.start()) + 1
    lines: list[str] = []
    closed = False
    for line in map(str.strip, source[opening.end() :].split("\n")[1:]):
        content = line.removeprefix(opening[1])
        closed = content != line and content.strip() == "---"
        if closed or (line and content == line):
            break
        lines.append(content.removeprefix(" "))
    last_of_toml = first_line + len(lines)
    return Header("\n".join(lines), first_line, last_of_toml + 1 if closed else last_of_toml, closed)


def without_header(source: str) -> str:
    """The script with its header's lines left blank, so that the others keep their numbers."""
    if (header := find_header(source)) is None:
        return source
    lines = source.split("\n")
    lines[header.first_line - 1 : header.last_line] = [""] * (header.last_line - header.first_line + 1)
    return "\n".join(lines)


def opening_comment(source: str) -> str:
    """The first comment before any code, leaving out the shebang, the header and a PEP 723 block."""
    lines = _SCRIPT_METADATA.sub("", without_header(source)).split("\n")
    text = "\n".join(line.rstrip() for line in lines if not _DIRECTIVE.match(line)).lstrip()
    if block := _BLOCK_COMMENT.match(text):
        return textwrap.dedent(re.sub(r"(?m)^[ \t]*\*", "", block[1])).strip()
    comment = re.match(r"(?:(?:#|//).*\n?)*", text)
    return textwrap.dedent(re.sub(r"(?m)^(#+|//+)", "", comment[0] if comment else "")).strip()

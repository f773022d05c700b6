"""The little of Markdown's block structure that specs need, line by line, so that each finding has its line."""

import re
from typing import NamedTuple

from hookbook.catalog.model import Finding, Location

BULLET = r"(?:[-*+]|\d+[.)])\s+"
HEADING = re.compile(r" {0,3}(#{1,6})\s+(.*)")
LIST_ITEM = re.compile(rf"\s*{BULLET}")
_FENCE = re.compile(rf"\s*(?:{BULLET})?(`{{3,}}(?=[^`]*$)|~{{3,}})")
_BOX = re.compile(r'(?:!!!|\?\?\?\+?|===) [\w"]')  # a note or a tab of MkDocs, whose text is indented as in a list
_UNDERLINE = re.compile(r" {0,3}(?:(=+)|-{2,})")
_TABLE_RULE = re.compile(r"(?=.*-)[\s|:-]+")  # under a table's header


class Lines(NamedTuple):
    """A file's lines, twice. In each list the other's lines are blank, and so are those of HTML comments."""

    prose: list[str]
    code: list[str]


def read_lines(text: str, path: str, findings: list[Finding]) -> Lines:
    written = [line.rstrip().expandtabs(4) for line in text.replace("\N{NO-BREAK SPACE}", " ").split("\n")]
    prose, code = [""] * len(written), [""] * len(written)
    closing: re.Pattern[str] | None = None
    opened_at, in_list, previous = 0, False, ""
    for index, line in enumerate(written):
        if closing:
            code[index] = line if code[opened_at] else ""
            closing = None if closing.search(line) else closing
        elif line.startswith("    ") and not in_list and (not previous or HEADING.match(previous)):
            code[index] = line
        elif fence := _FENCE.match(line):
            code[index], closing, opened_at = line, re.compile(rf"^\s*{fence[1]}{fence[1][0]}*$"), index
        elif line.lstrip().startswith("<!--"):
            _, ends, prose[index] = line.partition("-->")
            closing, opened_at = None if ends else re.compile("-->"), index
        elif line:
            prose[index] = line
            in_list = bool(LIST_ITEM.match(line) or _BOX.match(line)) or (
                in_list and (line[0] == " " or bool(previous))
            )
            in_list = in_list and not HEADING.match(line)
        previous = prose[index]
    if closing:
        message = "this code block or comment is never closed, which hides all that follows; close it"
        findings.append(Finding(Location(path, opened_at + 1), message))
    return Lines(prose, code)


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip())


def heading_depth(lines: list[str], index: int) -> int:
    """Of a heading in either style; 0 for any other line."""
    if heading := HEADING.match(lines[index]):
        return len(heading[1])
    underline = _UNDERLINE.fullmatch(lines[index + 1]) if index + 1 < len(lines) else None
    if underline and lines[index] and not (index and lines[index - 1]) and not LIST_ITEM.match(lines[index]):
        return 1 if underline[1] else 2
    return 0


def table_rows(lines: list[str]) -> dict[int, list[str]]:
    """For the index of each line in a table's body, the names of the table's columns."""
    rows: dict[int, list[str]] = {}
    header: list[str] | None = None
    for index, line in enumerate(lines):
        if "|" not in line or HEADING.match(line):
            header = None
        elif _TABLE_RULE.fullmatch(line):
            header = cells(lines[index - 1])
            rows.pop(index - 1, None)
        elif header is not None or line.lstrip().startswith("|"):
            rows[index] = header or []
    return rows


def cells(row: str) -> list[str]:
    """A `|` in backticks or after a backslash divides nothing."""
    found = re.findall(r"((?:\\.?|`[^`]*`|[^|\\])*)(?:\||$)", row.strip().removeprefix("|"))
    return [cell.strip().replace("\\|", "|") for cell in found[:-1]]

"""How far a requirement reaches from its label, and what it says."""

import re
import textwrap
from collections.abc import Container, Iterator
from itertools import takewhile
from typing import NamedTuple

from hookbook import traces
from hookbook.catalog.labels import Label
from hookbook.catalog.markdown import HEADING, LIST_ITEM, Lines, heading_depth, indent_of
from hookbook.catalog.model import Layout

_PLANNED = re.compile(r"(?i)^[*_]*\(planned\)[*_]*\s*|\s*[*_]*\(planned\)[*_]*$")
_RULE = re.compile(r"\s*(-{2,}|=+|\*{3,})")  # between sections, or under a heading
_OPENS_A_BLOCK = ("---", "|", ">")


class Wording(NamedTuple):
    text: str
    planned: bool
    blocks: str
    layout: Layout


def sentences(lines: Lines, label: Label, ends: Container[int]) -> str:
    """Its prose on one line. Teams have stored fingerprints of this, so what it takes in must not change."""
    rest = [lines.prose[index] for index in _sentence_lines(lines.prose, label, ends)]
    first = label.text
    if label.shape == "heading":
        first, rest = _PLANNED.sub("", first), [line.lstrip("# ") for line in rest]
        first += ":" if rest and first[-1:].isalnum() else ""
    # A nested list reads the same with any bullet.
    return " ".join(" ".join([first, *(re.sub(r"^\s*[*+]\s", "- ", line) for line in rest)]).split())


@traces(spec="045", story="US-008", reqs=["REQ-045-140"])
def read_wording(lines: Lines, label: Label, ends: Container[int], taken: Container[int]) -> Wording:
    """Its sentences stop at any line in `ends`. The lines in `taken` belong to other requirements."""
    text, marks = _PLANNED.subn("", sentences(lines, label, ends))
    planned = bool(marks) or (label.shape == "heading" and _PLANNED.search(label.text) is not None)
    if label.shape == "row":
        columns = "\n".join(f"- {' '.join(column.split())}" for column in label.columns)
        return Wording(text, planned, columns, Layout((label.index,), text, columns))
    is_heading = label.shape == "heading"
    last = max(_section(lines, label) if is_heading else _item(lines, label, taken), default=label.index)
    own = [index for index in range(label.index + 1, last + 1) if index not in taken]
    wrapped = [] if is_heading else list(takewhile(lambda index: _goes_on(lines.prose[index]), own))
    opening = " ".join([label.text, *(lines.prose[index].strip() for index in wrapped)]).strip()
    below = [index for index in own[len(wrapped) :] if not _RULE.fullmatch(lines.prose[index])]
    rest = textwrap.dedent("\n".join(lines.code[index] or lines.prose[index] for index in below)).strip("\n")
    in_text = set(_sentence_lines(lines.prose, label, ends))
    blocks = _comparable(lines, [index for index in below if index not in in_text])
    return Wording(text, planned, blocks, Layout((label.index, *own), _PLANNED.sub("", opening), rest))


def _comparable(lines: Lines, indexes: list[int]) -> str:
    """The same after a formatter has moved a code block as a whole, padded a table or wrapped a quotation."""
    code = textwrap.dedent("\n".join(filter(None, (lines.code[index] for index in indexes))))
    prose = " ".join(re.sub(r"^\s*>|^\s*[*+-]\s|-{2,}(?=[ :]*\|)", "", lines.prose[index]) for index in indexes)
    return f"{code}\n{' '.join(prose.replace('|', ' | ').split())}".strip()


def _goes_on(line: str) -> bool:
    return bool(line) and not LIST_ITEM.match(line) and not line.lstrip().startswith(_OPENS_A_BLOCK)


def _sentence_lines(prose: list[str], label: Label, ends: Container[int]) -> Iterator[int]:
    """Wrapped lines and what is indented under the label, or the prose under a heading."""
    if label.shape == "row":
        return
    depth, indent = heading_depth(prose, label.index), indent_of(prose[label.index])
    for index in range(label.index + 1, len(prose)):
        if not (line := prose[index]):
            continue
        if label.shape == "heading":
            belongs = not 0 < heading_depth(prose, index) <= depth
        else:
            is_wrapped = bool(prose[index - 1]) and _goes_on(line)
            belongs = (indent_of(line) > indent or is_wrapped) and not HEADING.match(line)
        if index in ends or not belongs:
            return
        if not (label.shape == "heading" and _RULE.fullmatch(line)):
            yield index


def _section(lines: Lines, label: Label) -> Iterator[int]:
    depth = heading_depth(lines.prose, label.index)
    for index in range(label.index + 1, len(lines.prose)):
        if 0 < heading_depth(lines.prose, index) <= depth:
            return
        if lines.prose[index] or lines.code[index]:
            yield index


def _item(lines: Lines, label: Label, taken: Container[int]) -> Iterator[int]:
    """What is indented under it, a code block right after it, and a table, quotation or list that it announces."""
    indent, announces, in_code = indent_of(lines.prose[label.index]), label.text.endswith(":"), False
    for index in range(label.index + 1, len(lines.prose)):
        if not (line := lines.prose[index] or lines.code[index]):
            continue
        is_item = LIST_ITEM.match(line) is not None
        if index in taken or HEADING.match(lines.prose[index]):
            belongs = index in taken and indent_of(line) > indent
        elif indent_of(line) > indent:
            belongs = True
        elif lines.code[index]:
            belongs = in_code or (indent_of(line) == indent and not is_item)
        elif is_item:
            belongs = announces and label.shape == "paragraph"
        else:
            is_attached = bool(lines.prose[index - 1]) and not _RULE.fullmatch(line)
            belongs = is_attached or (announces and line.lstrip().startswith(("|", ">")))
        if not belongs:
            return
        in_code, announces = bool(lines.code[index]), announces or line.endswith(":")
        yield index

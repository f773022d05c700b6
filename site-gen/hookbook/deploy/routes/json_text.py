"""Changing a JSON document while every part that keeps its value also keeps its text."""

import json
import re
from collections import Counter
from typing import Any, NamedTuple

from hookbook import traces
from hookbook.clients.claude_code.settings import comments_in, without_comments

_DECODER = json.JSONDecoder()
_SPACE = re.compile(r"[ \t\r\n]*")


class _Item(NamedTuple):
    """A member of an object or an element of an array: `before + label + text + after`, then a comma or the end."""

    before: str
    key: str
    label: str  # `"key": ` as written; empty in an array
    text: str
    value: Any
    after: str


class _Style(NamedTuple):
    newline: str  # empty in a document on one line
    indent: str

    def dump(self, value: Any, margin: str) -> str:
        text = json.dumps(value, indent=self.indent if self.newline else None, ensure_ascii=False)
        # A path that is not UTF-8 holds lone surrogates, which only an escape can spell.
        return text.encode("utf-8", "backslashreplace").decode().replace("\n", self.newline + margin)


@traces(spec="030", story="US-006", reqs=["REQ-030-004"])
@traces(spec="080", story="US-493", reqs=["REQ-080-521"])
def rewrite(document: str, value: dict[str, Any]) -> str:
    """The valid JSON object `document`, changed to hold `value`. What is new follows the document's style.

    It may have comments, which some clients allow. One whose place is gone moves to the top.
    """
    bare = without_comments(document)
    start, end = bare.index("{"), bare.rindex("}") + 1
    old = json.loads(bare)
    indent = re.search(r"\n([ \t]*)\S", bare[start:end])
    newline = "\r\n" if "\r\n" in document else "\n"
    style = _Style(newline if indent or not old else "", indent[1] if indent and old else "  ")
    text = _rewrite(document[start:end], old, value, style, "")
    lost = Counter(comments_in(document[start:end])) - Counter(comments_in(text))
    return document[:start] + "".join(comment + newline for comment in lost.elements()) + text + document[end:]


def _rewrite(text: str, old: Any, new: Any, style: _Style, margin: str) -> str:
    if old == new:
        return text
    if not (old and new and isinstance(old, dict | list) and type(old) is type(new)):
        return style.dump(new, margin)
    items = _items(text)
    separator = _split_off_space(items[-1].before)[1]
    if "\n" in separator:
        margin = separator.rpartition("\n")[2]
    else:
        style = style._replace(newline="")
    pairs = _pair_members(items, new) if isinstance(new, dict) else _pair_elements(items, new)
    parts = []
    for item, label, value in pairs:
        before, after = (item.before, item.after) if item else (separator, "")
        inner = _rewrite(item.text, item.value, value, style, margin) if item else style.dump(value, margin)
        parts.append([before, label + inner, "" if item is items[-1] else after])
        if len(parts) > 1 and item is items[0]:
            parts[-1][0] = separator
    parts[0][0], parts[-1][2] = items[0].before, items[-1].after
    # A comment behind what was the last item stays on that item's line.
    followers = [index + 1 for index, (item, _, _) in enumerate(pairs[:-1]) if item is items[-1]]
    if followers and "\n" in parts[followers[0]][0]:
        comment, parts[-1][2] = _split_off_space(items[-1].after)
        parts[followers[0]][0] = comment + parts[followers[0]][0]
    return text[0] + ",".join(map("".join, parts)) + text[-1]


def _split_off_space(gap: str) -> tuple[str, str]:
    """The text between two items as its comments, and the white space after them."""
    comments = gap.rstrip(" \t\r\n")
    return comments, gap[len(comments) :]


def _pair_members(items: list[_Item], new: dict[str, Any]) -> list[tuple[_Item | None, str, Any]]:
    last = {item.key: item for item in items}  # Of a repeated key, the last one counts.
    kept = [(i, i.label, new[i.key] if last[i.key] is i else i.value) for i in items if i.key in new]
    return [*kept, *((None, f"{json.dumps(key)}: ", value) for key, value in new.items() if key not in last)]


def _pair_elements(items: list[_Item], new: list[Any]) -> list[tuple[_Item | None, str, Any]]:
    unused = list(items)

    def take(value: Any) -> _Item | None:
        index = next((index for index, item in enumerate(unused) if item.value == value), None)
        return None if index is None else unused.pop(index)

    same = [take(value) for value in new]
    # An element that changed starts from the text of one that resembles it, so that its other parts stay as written.
    for position, value in enumerate(new):
        if same[position] is None and (alike := [item for item in unused if _shares_a_part(item.value, value)]):
            same[position] = take(alike[0].value)
    return [(item, "", value) for item, value in zip(same, new, strict=True)]


def _shares_a_part(old: Any, new: Any) -> bool:
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return False
    lists = [(old[key], new[key]) for key in new if isinstance(old.get(key), list) and isinstance(new[key], list)]
    return any(element in before for before, after in lists for element in after)


def _items(text: str) -> list[_Item]:
    """The parts of an object or array that is not empty."""
    items: list[_Item] = []
    bare, position = without_comments(text), 1
    while position < len(text):
        start = value_start = _skip_space(bare, position)
        key = ""
        if text[0] == "{":
            key, key_end = _DECODER.raw_decode(bare, start)
            value_start = _skip_space(bare, _skip_space(bare, key_end) + 1)
        value, end = _DECODER.raw_decode(bare, value_start)
        stop = _skip_space(bare, end)
        label, written = text[start:value_start], text[value_start:end]
        items.append(_Item(text[position:start], key, label, written, value, text[end:stop]))
        position = stop + 1
    return items


def _skip_space(text: str, position: int) -> int:
    space = _SPACE.match(text, position)
    return space.end() if space else position

"""The line of each value in a TOML document, which `tomllib` does not keep."""

import re
import tomllib

KeyPath = tuple[str | int, ...]

_STRING = r'''"""(?:[^"\\]|\\.|"(?!""))*+"{3,5}|\'\'\'.*?\'{3,5}|"(?:[^"\\]|\\.)*+"|'[^']*+\''''
_KEY = r"""(?:[\w.\ \t-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')++"""
_TOKEN = re.compile(
    rf"""[ \t]*+(?: (?P<newline>\n) | \#[^\n]* | ,
    | (?P<key>{_KEY})= | (?P<open>[\[{{]) | (?P<close>[\]}}]) | (?P<value>{_STRING}|[^,\]}}\n\#]+) )""",
    re.VERBOSE | re.DOTALL,
)
_HEADING = re.compile(rf"(\[\[?)({_KEY})\]\]?")


def value_lines(text: str, first_line: int) -> dict[KeyPath, int]:
    """For a valid document: the line of every table, key and list entry, by the keys that lead to it."""
    lines: dict[KeyPath, int] = {(): first_line}
    last_index: dict[KeyPath, int] = {}  # of every list met so far
    around: list[KeyPath] = [()]  # the current table, then the lists and inline tables that are open
    key: KeyPath | None = None
    line, position = first_line, 0
    while token := _TOKEN.match(text, position):
        position, kind = token.end(), token.lastgroup
        if kind == "newline":
            line += 1
        elif kind == "close":
            around.pop()
        elif kind == "key":
            key = around[-1]
            for part in _split(token["key"]):
                lines.setdefault(key := (*key, part), line)
        elif kind == "open" and key is None and len(around) == 1:
            heading = _HEADING.match(text, position - 1)
            assert heading is not None
            position, around = heading.end(), [_table(heading, last_index)]
            for depth in range(len(around[0])):
                lines.setdefault(around[0][: depth + 1], line)
        elif kind is not None:
            way, key = key or _next_entry(around[-1], last_index), None
            lines.setdefault(way, line)
            line += token[kind].count("\n")
            if kind == "open":
                around.append(way)
    return lines


def _next_entry(way: KeyPath, last_index: dict[KeyPath, int]) -> KeyPath:
    last_index[way] = last_index.get(way, -1) + 1
    return (*way, last_index[way])


def _table(heading: re.Match[str], last_index: dict[KeyPath, int]) -> KeyPath:
    way: KeyPath = ()
    for part in _split(heading[2]):
        way = (*way, last_index[way], part) if way in last_index else (*way, part)
    return _next_entry(way, last_index) if heading[1] == "[[" else way


def _split(key: str) -> list[str]:
    if '"' not in key and "'" not in key:
        return [part.strip() for part in key.split(".")]
    parts, nested = [], tomllib.loads(f"{key} = 0")
    while isinstance(nested, dict):
        [(part, nested)] = nested.items()
        parts.append(part)
    return parts

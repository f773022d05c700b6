"""TOML tables that know the line of each value, and report every wrong key instead of stopping at the first."""

import json
import re
import tomllib
from collections.abc import Iterator, Mapping
from typing import Any

import msgspec

from hookbook import traces
from hookbook.catalog.model import Citation, Finding, Location
from hookbook.catalog.schema import LIST, Key
from hookbook.catalog.toml_lines import KeyPath, value_lines
from hookbook.errors import suggest

NAME = re.compile(r"[A-Za-z0-9_][A-Za-z0-9_.-]*")
NAME_ADVICE = "use only letters, digits, `-`, `_` and `.`"
_LISTS_OF_TABLES = {"rule": "a rule", "expect": "an expectation", "override": "an override"}


class Table(msgspec.Struct, frozen=True):
    values: dict[str, Any]
    keys: KeyPath  # the way from the document to this table
    path: str
    lines: dict[KeyPath, int]
    findings: list[Finding]

    def location(self, *keys: str | int) -> Location:
        """Where a value stands, or else the nearest table around it."""
        way = (*self.keys, *keys)
        while way not in self.lines:
            way = way[:-1]
        return Location(self.path, self.lines[way])

    def report(self, message: str, *keys: str | int) -> None:
        self.findings.append(Finding(self.location(*keys), message))

    def inner(self, values: dict[str, Any], *keys: str | int) -> "Table":
        return Table(values, (*self.keys, *keys), self.path, self.lines, self.findings)

    def child(self, key: str) -> "Table":
        """The table under a key; an empty one if there is none."""
        values = self.values.get(key)
        return self.inner(values if isinstance(values, dict) else {}, key)

    def listed(self, key: str) -> Iterator["Table"]:
        """The tables in a list."""
        values = self.values.get(key)
        for index, value in enumerate(values if isinstance(values, list) else ()):
            if isinstance(value, dict):
                yield self.inner(value, key, index)
            else:
                self.report(f"each entry of `{key}` must be a table, as in {{ key = value }}", key, index)

    def named(self, key: str) -> Iterator[tuple[str, "Table"]]:
        """The tables in a table, with their names."""
        outer = self.child(key)
        for name, value in outer.values.items():
            if isinstance(value, dict):
                yield name, outer.child(name)
            else:
                outer.report(f"`{key}.{name}` must be a table, as in [{key}.{name}]", name)

    def citations(self, key: str, ids: tuple[str, ...]) -> tuple[Citation, ...]:
        return tuple(Citation(id, self.location(key, index)) for index, id in enumerate(ids))

    @traces(spec="010", story="US-001", reqs=["REQ-010-004"])
    def read(self, schema: Mapping[str, Key]) -> dict[str, Any]:
        """A value for every key of the schema. One that is absent or wrong reads as empty."""
        result = {name: key.shape.empty for name, key in schema.items()}
        for name, value in self.values.items():
            if name not in schema:
                self.report(f"unknown key `{name}`; {suggest(name, schema)}", name)
                continue
            try:
                result[name] = _convert(name, value, schema[name])
            except ValueError as error:
                self.report(str(error), name)
        for name, key in schema.items():
            if key.required and name not in self.values:
                self.report(f"the key `{name}` is missing; add it ({', '.join(key.choices[:5]) or key.shape.name})")
        return result

    def require_json(self, key: str) -> bool:
        """Whether a value can be handed to a hook, which TOML's dates, `inf` and `nan` cannot."""
        try:
            json.dumps(self.values.get(key), allow_nan=False)
        except (TypeError, ValueError):
            self.report(f"`{key}` holds a date, a time, inf or nan; put it in quotes", key)
            return False
        return True


def _convert(name: str, value: Any, key: Key) -> Any:
    try:
        converted = msgspec.convert(value, key.shape.type)
    except msgspec.ValidationError:
        if key.shape is LIST and name in _LISTS_OF_TABLES and isinstance(value, dict):
            raise ValueError(f"{_LISTS_OF_TABLES[name]} opens with double brackets; write [[{name}]]") from None
        raise ValueError(f"`{name}` must be {key.shape.name}") from None
    if key.choices and value not in key.choices:
        raise ValueError(f"unknown {name} `{value}`; {suggest(value, key.choices)}")
    if key.required and name != "default" and not value:
        raise ValueError(f"`{name}` is empty; fill it in")
    if key.is_name and not NAME.fullmatch(value):
        raise ValueError(f"`{value}` cannot serve as `{name}`; {NAME_ADVICE}")
    return converted


def parse_toml(text: str, path: str, findings: list[Finding], first_line: int = 1) -> Table | None:
    """The document as a table, or None and a finding."""
    try:
        values = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        cause, _, place = str(error).rpartition(" (at ")
        line = int(found[1]) if (found := re.match(r"line (\d+)", place)) else text.rstrip().count("\n") + 1
        if "\N{NO-BREAK SPACE}" in text.split("\n")[line - 1]:
            cause += "; the line holds a no-break space, so retype its spaces"
        elif re.search(r"[=\[,]\s*[\u201c\u201d\u2018\u2019]", text.split("\n")[line - 1]):
            cause += "; the line holds curly quotes, so retype them as straight ones"
        elif cause == "Invalid value":
            cause += "; text needs quotes around it"
        findings.append(
            Finding(Location(path, first_line + line - 1), f"this is not valid TOML: {cause}", is_fatal=True)
        )
        return None
    except (RecursionError, ValueError):
        findings.append(Finding(Location(path, first_line), "this TOML nests too deeply or holds too long a number"))
        return None
    return Table(values, (), path, value_lines(text, first_line), findings)

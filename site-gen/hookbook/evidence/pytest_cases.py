"""Asking pytest what a test is: its name, its place in the source, and the requirements that it carries."""

import inspect
import linecache
import os
import re
from collections.abc import Iterator
from pathlib import Path

import pytest

from hookbook import traces
from hookbook.evidence.record import EXAMPLE_PROPERTY, Case
from hookbook.tracing import CITED


@traces(spec="045", story="US-008", reqs=["REQ-045-102"])
def describe(item: pytest.Item, root: Path) -> Case:
    name = getattr(item, "originalname", item.name)
    classes = [node.name for node in item.listchain() if isinstance(node, pytest.Class)]
    file, line = _definition(item, name)
    return Case(
        file=path_from(root, item.path),
        name=".".join([*classes, name]),
        path=path_from(root, file),
        line=line,
        parameters=item.name.removeprefix(name),
        traces=requirements(item),
        example=str(dict(item.user_properties).get(EXAMPLE_PROPERTY, "")),
    )


def path_from(root: Path, file: Path) -> str:
    """Of a file elsewhere only the name is given, since the results may be published."""
    for spelling in (file, Path(os.path.realpath(file))):
        if spelling.is_relative_to(root):
            return spelling.relative_to(root).as_posix()
    return f"…/{file.name}"


def requirements(item: pytest.Item) -> tuple[str, ...]:
    return tuple(sorted(set(_cited(item))))


def _cited(item: pytest.Item) -> Iterator[str]:
    for mark in item.iter_markers("traces"):
        for given in (*mark.args, mark.kwargs.get("reqs", ())):
            yield from map(str, given if isinstance(given, list | tuple | set) else [given])
    # `hookbook.traces` is meant for code, but on a test it can only mean the same as the mark.
    classes = (base for node in item.listchain() if isinstance(node, pytest.Class) for base in node.obj.__mro__)
    for tagged in (getattr(item, "function", None), *classes):
        yield from getattr(tagged, "__dict__", {}).get(CITED, ())


def _definition(item: pytest.Item, name: str) -> tuple[Path, int]:
    """The file and the line of the test's `def`. Python gives the line of its first decorator."""
    if not isinstance(item, pytest.Function):
        return item.path, (item.reportinfo()[1] or 0) + 1
    code = getattr(inspect.unwrap(item.function), "__code__", None)
    # A decorator that does not use `functools.wraps` hides the test behind a function of another name.
    file, start = (code.co_filename, code.co_firstlineno) if code and code.co_name == name else (str(item.path), 1)
    opening = re.compile(rf"\s*(async\s+)?def\s+{re.escape(name)}\b")
    lines = enumerate(linecache.getlines(file)[start - 1 :], start)
    return Path(file), next((number for number, text in lines if opening.match(text)), start)

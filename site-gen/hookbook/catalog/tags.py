"""Reading `@traces` decorators and `pytest.mark.traces` marks from the syntax tree."""

import ast
import re
from collections.abc import Container, Iterator
from functools import lru_cache
from pathlib import Path

from msgspec.structs import replace

from hookbook import traces
from hookbook.catalog.code import is_named_as_test, python_files
from hookbook.catalog.files import read_text
from hookbook.catalog.model import Citation, Finding, Location, Tag
from hookbook.catalog.python_source import FUNCTIONS, dotted_name, literal_string, parse_python

_MAY_HOLD_A_TAG = re.compile(rb"[@.]traces\s*\(")
_FORM = 'write @traces(spec="020", story="US-004", reqs=["REQ-020-137"]) or @pytest.mark.traces("REQ-020-137")'


def read_tags(root: Path, already_read: Container[str], findings: list[Finding]) -> Iterator[Tag]:
    """The tags in the repository's Python files."""
    for path in python_files(root):
        if path in already_read or not _may_hold_a_tag(root / path):
            continue
        if (source := read_text(root, path, findings)) is not None:
            tags, mistakes = _tags_in_file(source, path)
            findings.extend(mistakes)
            yield from tags


@lru_cache(maxsize=4096)  # `serve` reads every file again after each edit.
def _tags_in_file(source: str, path: str) -> tuple[tuple[Tag, ...], tuple[Finding, ...]]:
    findings: list[Finding] = []
    tree = parse_python(source, path, findings)
    return tuple(tags_in(tree, path, findings) if tree else ()), tuple(findings)


def _may_hold_a_tag(file: Path) -> bool:
    try:
        return _MAY_HOLD_A_TAG.search(file.read_bytes()) is not None
    except OSError:
        return True  # so that it is reported


@traces(spec="010", story="US-001", reqs=["REQ-010-010"])
def tags_in(tree: ast.Module, path: str, findings: list[Finding]) -> Iterator[Tag]:
    is_test_file = not path.startswith("hooks/") and is_named_as_test(path)

    def marks(expressions: list[ast.expr]) -> list[Tag]:
        return [mark for node in expressions if (mark := read_mark(node, path, findings))]

    def walk(body: list[ast.stmt], prefix: str, inherited: list[Tag]) -> Iterator[Tag]:
        inherited = inherited + marks(_pytestmark(body))
        for node in _definitions(body):
            name, location = prefix + node.name, Location(path, node.lineno)
            own = marks(node.decorator_list)
            is_test = is_test_file and node.name.lower().startswith("test")
            for_tests = inherited + [mark for mark in own if mark.kind == "test" or is_test]
            for mark in own:
                if mark not in for_tests:
                    yield replace(mark, name=name, location=location)
            if isinstance(node, ast.ClassDef):
                yield from walk(node.body, f"{name}.", for_tests)
                continue
            for mark in for_tests:
                if node.name.startswith("test") or mark in own:
                    yield replace(mark, kind="test", name=name, location=location)
            yield from walk(node.body, f"{name}.", [])

    return walk(tree.body, "", [])


def _definitions(body: list[ast.stmt]) -> Iterator[ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef]:
    """The definitions of one scope, including those under `if`, `try` and their kin."""
    for node in body:
        if isinstance(node, (*FUNCTIONS, ast.ClassDef)):
            yield node
        elif hasattr(node, "body"):
            for part in ("body", "orelse", "handlers", "finalbody"):
                yield from _definitions(getattr(node, part, []))


def _pytestmark(body: list[ast.stmt]) -> list[ast.expr]:
    for node in body:
        if isinstance(node, ast.Assign) and dotted_name(node.targets[0]) == "pytestmark":
            return node.value.elts if isinstance(node.value, ast.List | ast.Tuple) else [node.value]
    return []


def read_mark(node: ast.expr, path: str, findings: list[Finding]) -> Tag | None:
    """The tag that a decorator or a mark spells out. It has no name until it is given to a definition."""
    if not isinstance(node, ast.Call) or (name := dotted_name(node.func)).split(".")[-1] != "traces":
        return None
    keywords = {keyword.arg: keyword.value for keyword in node.keywords}
    listed = [*node.args, *([keywords.pop("reqs")] if "reqs" in keywords else [])]
    ids = [id for value in listed for id in (value.elts if isinstance(value, ast.List | ast.Tuple) else [value])]
    spec, story = (literal_string(keywords.pop(key)) if key in keywords else "" for key in ("spec", "story"))
    reqs = tuple(Citation(text, Location(path, id.lineno)) for id in ids if (text := literal_string(id)))
    if keywords or spec is None or story is None or not reqs or len(reqs) != len(ids):
        findings.append(Finding(Location(path, node.lineno), f"this tag cannot be read; with plain strings, {_FORM}"))
        return None
    return Tag("test" if name.endswith("mark.traces") else "code", "", Location(path, node.lineno), reqs, spec, story)

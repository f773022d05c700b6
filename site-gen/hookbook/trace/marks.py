"""Where the source writes a mark for tests, and which test files the mark could get to.

Only pytest knows which tests carry a mark. This tells which files pytest must have seen for its answer to be whole.
"""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property, lru_cache
from pathlib import PurePosixPath

from msgspec import Struct

from hookbook import traces
from hookbook.catalog.code import is_named_as_test, python_files
from hookbook.catalog.model import Catalog, Citation, Location, Tag
from hookbook.catalog.python_source import FUNCTIONS, dotted_name, parse_python
from hookbook.catalog.tags import read_mark

_MENTION = re.compile(r"\bmark\.traces\b|[@.]traces\s*\(")
_OTHER_MARK = re.compile(
    r"""^[ \t]*(?:@|pytestmark\b.*)\S*\bmark\.(?!traces\b|skip|xfail)(\w+)\([\s\[]*["']([-\w.]+)["']""", re.MULTILINE
)
_IMPORT = re.compile(r"^[ \t]*(?:from \S+ import \([^)]*|(?:from|import) .*|pytest_plugins\b[^\])]*)", re.MULTILINE)


class Mark(Struct, frozen=True):
    id: str  # empty if the source does not spell it out, so that it may be any requirement
    location: Location
    tests: tuple[Tag, ...] = ()  # those that it is written on; none for an alias, a parameter or a mark added by code
    is_added_late: bool = False  # by a hook or a fixture, which may never see a test that does not run


class Sources:
    """A repository's Python files, apart from the hooks."""

    def __init__(self, catalog: Catalog) -> None:
        self._tags, self._requirements = catalog.tags, catalog.requirements
        self._texts: dict[str, str] = {}
        hooks = {hook.path for hook in catalog.hooks.values()}
        for path in python_files(catalog.root):
            with suppress(OSError):  # The catalog reports it.
                if path not in hooks:
                    self._texts[path] = (catalog.root / path).read_text("utf-8-sig", "replace")

    def marks(self) -> Iterator[Mark]:
        written_on = defaultdict(list)
        for tag in self._tags:
            for citation in tag.reqs if tag.kind == "test" else ():
                written_on[citation].append(tag)
        yield from (Mark(citation.id, citation.location, tuple(tests)) for citation, tests in written_on.items())
        known = {citation for tag in self._tags for citation in tag.reqs}
        explained = {citation.location for citation in known}
        for path, text in self._texts.items():
            # Most files have only plain decorators, and need not be parsed again.
            if explained.issuperset(_mentions(text, path)):
                continue
            if (marks := _marks_in_file(text, path)) is not None:
                yield from (mark for mark in marks if Citation(mark.id, mark.location) not in known)
            elif is_named_as_test(path) or "mark.traces" in text:
                # A syntax error must not make a file's tests vanish, so each id in it is taken for a mark.
                named = [id for id in self._requirements if id in text]
                yield from (Mark(id, _place(path, text, text.index(id))) for id in named or [""])

    @traces(spec="045", story="US-008", reqs=["REQ-045-600"])
    def other_marks(self) -> Iterator[tuple[str, Citation]]:
        """Each misspelt mark, or another tool's, that names a requirement which no `traces` in its file does."""
        traced = {(tag.location.path, citation.id) for tag in self._tags for citation in tag.reqs}
        for path, text in self._texts.items():
            for found in _OTHER_MARK.finditer(text) if "mark." in text else ():
                if found[2] in self._requirements and (path, found[2]) not in traced:
                    yield found[1], Citation(found[2], _place(path, text, found.start()))

    @traces(spec="045", story="US-008", reqs=["REQ-045-104"])
    def reach(self, path: str) -> set[str]:
        """The test files whose tests could carry a mark that is written in `path`."""
        reached, waiting = {path}, [path]
        while waiting:
            file = PurePosixPath(waiting.pop())
            importers = self._importers[file.parent.name if file.stem == "__init__" else file.stem] - reached
            reached |= importers
            waiting += importers
        tests = set(filter(is_named_as_test, reached))
        # A conftest.py applies without being imported, and so does a plugin that pytest's options name.
        if not tests or any(map(_is_conftest, reached)):
            return set(filter(is_named_as_test, self._texts))
        return tests

    @cached_property
    def _importers(self) -> defaultdict[str, set[str]]:
        """By any word of an import. A name that two modules share only makes the reach wider."""
        importers = defaultdict(set)
        for path, text in self._texts.items():
            for word in re.findall(r"\w+", " ".join(_IMPORT.findall(text))):
                importers[word].add(path)
        return importers


@lru_cache(maxsize=4096)  # `serve` reads every file again after each edit.
def _marks_in_file(text: str, path: str) -> tuple[Mark, ...] | None:
    """None if it cannot be parsed."""
    return tuple(_marks_in(tree, path)) if (tree := parse_python(text, path, [])) else None


@lru_cache(maxsize=4096)
def _mentions(text: str, path: str) -> frozenset[Location]:
    return frozenset(_place(path, text, found.start()) for found in _MENTION.finditer(text))


def _marks_in(tree: ast.Module, path: str) -> Iterator[Mark]:
    is_of_tests = is_named_as_test(path) or _is_conftest(path)
    waiting: list[tuple[ast.AST, bool]] = [(tree, _is_conftest(path))]
    while waiting:
        node, is_late = waiting.pop()
        tag = read_mark(node, path, []) if isinstance(node, ast.Call) else None
        if tag and (tag.kind == "test" or is_of_tests):
            yield from (Mark(citation.id, citation.location, is_added_late=is_late) for citation in tag.reqs)
        elif isinstance(node, ast.Attribute) and f".{dotted_name(node)}".endswith(".mark.traces"):
            yield Mark("", Location(path, node.lineno), is_added_late=is_late)
        else:
            body = node.body if isinstance(node, FUNCTIONS) else []
            waiting += [(child, is_late or child in body) for child in ast.iter_child_nodes(node)]


def _place(path: str, text: str, offset: int) -> Location:
    return Location(path, text.count("\n", 0, offset) + 1)


def _is_conftest(path: str) -> bool:
    return PurePosixPath(path).name == "conftest.py"

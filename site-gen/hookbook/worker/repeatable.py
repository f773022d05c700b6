"""Which hooks can be run many times in one process: those that leave nothing in it for the next call to find.

The repeater forgets a hook's own modules between calls, but not those of hooklib and the standard library.
"""

import ast
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from hookbook import traces
from hookbook.catalog.model import Hook
from hookbook.catalog.python_source import dotted_name, parse_python
from hookbook.catalog.registration import PORTABLE_PYTHON

# Using these sets up nothing that lasts, as using `logging`, `signal` or `atexit` does.
_STATELESS = frozenset(
    """hooklib __future__ abc argparse ast base64 collections configparser contextlib copy dataclasses datetime difflib
    enum fnmatch functools glob hashlib io ipaddress itertools json math operator os pathlib posixpath re shlex shutil
    stat string subprocess sys textwrap time tomllib traceback typing unicodedata urllib""".split()
)
_HIDING = ("__import__", "delattr", "eval", "exec", "setattr", "vars")  # what they import or change cannot be read
_CHANGING = ("add", "append", "clear", "discard", "extend", "insert", "pop", "remove", "setdefault", "update")


@traces(spec="015", story="US-002", reqs=["REQ-015-125"])
def is_repeatable(hook: Hook, folder: Path) -> bool:
    """`folder` holds a copy of the hook."""
    if hook.language != "python" or hook.launcher or hook.runner not in ((), (PORTABLE_PYTHON,)):
        return False
    known = _STATELESS | own_modules(hook, folder)
    sources = (file.read_text("utf-8-sig", "replace") for file in _python_files(hook, folder))
    return all(_leaves_nothing(source, known) for source in sources)


def own_modules(hook: Hook, folder: Path) -> set[str]:
    """The names under which the hook may import its own files, whichever of their folders it puts on its path."""
    names = {name for file in _python_files(hook, folder) for name in file.relative_to(folder).with_suffix("").parts}
    return names - sys.stdlib_module_names - {"hooklib"}


def _python_files(hook: Hook, folder: Path) -> Iterator[Path]:
    for entry in (folder / name for name in (hook.filename, *hook.files)):
        yield from (file for file in (entry, *entry.rglob("*.py")) if file.suffix == ".py" and file.is_file())


def _leaves_nothing(source: str, known: frozenset[str]) -> bool:
    modules = _imports_if_unchanged(source)
    return modules is not None and modules <= known


@cache  # Hooks share support files.
def _imports_if_unchanged(source: str) -> frozenset[str] | None:
    """The top-level modules that the code imports; None if it may change what it imports."""
    if (tree := parse_python(source, "", [])) is None:
        return None
    nodes = list(ast.walk(tree))
    modules, imported = set(), set()
    for node in nodes:
        if isinstance(node, ast.Import):
            modules |= {alias.name.partition(".")[0] for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and not node.level:
            modules.add((node.module or "").partition(".")[0])
        if isinstance(node, ast.Import | ast.ImportFrom):
            imported |= {alias.asname or alias.name.partition(".")[0] for alias in node.names}
    return None if any(_may_change(node, imported) for node in nodes) else frozenset(modules)


def _may_change(node: ast.AST, imported: set[str]) -> bool:
    match node:
        case ast.Name(id=name):
            return name in _HIDING
        case ast.Attribute(ctx=ast.Store() | ast.Del()) | ast.Subscript(ctx=ast.Store() | ast.Del()):
            return _root(node) in imported
        case ast.AugAssign(target=target):
            return _root(target) in imported
        case ast.Call(func=ast.Attribute(value=owner, attr=method)) if method in _CHANGING:
            return _root(owner) in imported and dotted_name(owner) != "sys.path"  # The repeater puts that back.
    return False


def _root(node: ast.expr) -> str:
    """The `a` of `a.b[c].d`."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return dotted_name(node)

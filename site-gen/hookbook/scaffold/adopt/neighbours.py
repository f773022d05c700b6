"""The files beside a script that it imports, sources or runs, as far as its text tells."""

import ast
import os
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from hookbook import traces
from hookbook.catalog.python_source import parse_python
from hookbook.scaffold.adopt.command_line import SCRIPT_SUFFIXES

_JS_SUFFIXES = (".js", ".mjs", ".cjs", ".ts", ".mts", ".cts")
_DATA_SUFFIXES = (".json", ".yaml", ".yml", ".toml", ".txt", ".conf", ".ini", ".md", ".csv")
_JS_IMPORT = re.compile(r"""\b(?:from|import|require)\s*\(?\s*["']([^"'\n]+)["']""")
_SOURCED = re.compile(r"""(?:^|[;&|]|\bthen)\s*(?:source|\.)\s+.*?([\w./-]+)["']?\s*(?:$|[;&|#]|\d?>)""", re.MULTILINE)
_PATH = re.compile(r"[\w./-]+")
_COMMENT_LINE = re.compile(r"^\s*(?:#|//).*", re.MULTILINE)
_NODE_MODULES = (
    "assert buffer child_process crypto events fs http https module net os path perf_hooks process readline stream "
    "timers tty url util vm worker_threads zlib bun"
).split()


class Needs:
    """What a script needs. Paths are from the script's own folder."""

    def __init__(self, script: Path, suffix: str, arguments: Iterable[str]) -> None:
        self.folder = script.parent
        self.modules: dict[str, Path] = {}
        self.outside: set[str] = set()  # modules that lie elsewhere, and cannot keep their relative place
        self.data: set[str] = set()  # not copied, since such a file may hold a secret
        self.packages: set[str] = set()  # that have to be installed
        self._python_path = [self.folder]
        self._seen = {script}
        self._read(script, suffix)
        # A launcher is told which of its neighbours to run.
        for name in (word + ending for word in arguments for ending in ("", *SCRIPT_SUFFIXES)):
            if is_script(file := Path(os.path.normpath(self.folder / name))) and file.is_relative_to(self.folder):
                self._add(file)

    @traces(spec="065", story="US-014", reqs=["REQ-065-008"])
    def _read(self, file: Path, suffix: str) -> None:
        source = file.read_text("utf-8-sig", "replace")
        code = _COMMENT_LINE.sub("", source)
        if suffix == ".py":
            tree = parse_python(source, file.name, [])
            found = list(self._python_imports(file, tree)) if tree else []
            code = "\n".join(_strings(tree)) if tree else ""
        elif suffix in _JS_SUFFIXES:
            found = list(self._javascript_imports(file, code))
        else:
            found = [path for word in _SOURCED.findall(code) if (path := _named(file.parent, word)) and _is_code(path)]
        for word in dict.fromkeys(_PATH.findall(code)):
            if word.endswith(SCRIPT_SUFFIXES + _DATA_SUFFIXES) and (path := _named(file.parent, word)):
                if word.endswith(SCRIPT_SUFFIXES):
                    found.append(path)
                elif path.is_relative_to(self.folder):
                    self.data.add(os.path.relpath(path, self.folder))
        for path in found:
            self._add(Path(os.path.normpath(path)))

    def _add(self, file: Path) -> None:
        if file in self._seen:
            return
        self._seen.add(file)
        if not file.is_relative_to(self.folder):
            self.outside.add(os.path.relpath(file, self.folder))
            return
        self.modules[file.relative_to(self.folder).as_posix()] = file
        if file.suffix != ".json":
            self._read(file, file.suffix)

    def _python_imports(self, file: Path, tree: ast.Module) -> Iterator[Path]:
        if "sys.path" in ast.unparse(tree):
            words = [word.strip("/") for word in _strings(tree) if word.strip("/").isidentifier()]
            named = [folder / word for word in words for folder in file.parents[:2]]
            self._python_path += [*filter(os.path.isdir, named), *file.parents[:2]]
        for node in ast.walk(tree):
            if isinstance(node, ast.Import):
                for alias in node.names:
                    yield from self._python_module(alias.name, [], self._python_path)
            elif isinstance(node, ast.ImportFrom):
                roots = list(file.parents[node.level - 1 : node.level]) if node.level else self._python_path
                yield from self._python_module(node.module or "", [alias.name for alias in node.names], roots)

    def _python_module(self, module: str, members: list[str], roots: list[Path]) -> list[Path]:
        parts = module.split(".") if module else []
        if parts[:1] == ["hooklib"]:
            return []
        for root in roots:
            stems = [root.joinpath(*parts[:end]) for end in range(1, len(parts) + 1)]
            stems += [root.joinpath(*parts, member) for member in members]
            if files := [
                file for stem in stems for file in (Path(f"{stem}.py"), stem / "__init__.py") if file.is_file()
            ]:
                return files
        if parts and parts[0] not in sys.stdlib_module_names:
            self.packages.add(parts[0])
        return []

    def _javascript_imports(self, file: Path, code: str) -> Iterator[Path]:
        for name in _JS_IMPORT.findall(code):
            if name.startswith("."):
                endings = ("", *_JS_SUFFIXES, ".json", "/index.js", "/index.ts")
                spellings = [*(name + ending for ending in endings), re.sub(r"js$", "ts", name)]
                yield from [file.parent / each for each in spellings if os.path.isfile(file.parent / each)][:1]
            elif re.fullmatch(r"@?[\w./-]+", name) and name.partition("/")[0] not in _NODE_MODULES:
                self.packages.add(name)


def is_script(file: Path) -> bool:
    return os.path.isfile(file) and (file.suffix in SCRIPT_SUFFIXES or (not file.suffix and os.access(file, os.X_OK)))


def _strings(tree: ast.Module) -> list[str]:
    """The string literals, less the docstrings."""
    prose = {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    constants = (node for node in ast.walk(tree) if isinstance(node, ast.Constant) and node not in prose)
    return [node.value for node in constants if isinstance(node.value, str)]


def _named(folder: Path, word: str) -> Path | None:
    """The file that the end of a path names from `folder`. The start is usually a variable, like `$DIR`."""
    parts = word.strip("/").split("/")[-8:]
    candidates = (os.path.join(folder, *parts[start:]) for start in range(len(parts)))
    return next((Path(os.path.normpath(path)) for path in candidates if os.path.isfile(path)), None)


def _is_code(sourced: Path) -> bool:
    return not sourced.name.startswith(".") and sourced.suffix != ".env"

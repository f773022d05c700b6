"""Finds the calls in inline Python that write or delete files, or start commands.

It reads the syntax tree, and follows names through imports and plain assignments.
"""

from __future__ import annotations

import ast
import warnings

from ..model.arguments import DOWNLOADED, SOME_NAME, UNKNOWN
from .call import Call
from .inline_code import PYTHON, is_writing_mode, search_code

_MAX_PARSED = 200_000  # a syntax tree takes hundreds of bytes for each character
_PLACEHOLDER = "__unknown__"
_OPENS = frozenset(
    "open builtins.open io.open io.FileIO codecs.open gzip.open bz2.open lzma.open tarfile.open zipfile.ZipFile".split()
)
_DELETES = frozenset("os.remove os.unlink os.rmdir os.removedirs shutil.rmtree".split())
_COPIES = frozenset(
    "os.rename os.renames os.replace shutil.move shutil.copy shutil.copy2 shutil.copyfile shutil.copytree".split()
)
_STARTS = frozenset(
    """os.system os.popen subprocess.run subprocess.call subprocess.check_call subprocess.check_output
    subprocess.Popen subprocess.getoutput subprocess.getstatusoutput""".split()
)
_JOINS = frozenset("pathlib.Path Path str os.path.join os.path.expanduser os.path.abspath".split())
_OPEN_BY_NAME = ("Image", "ZipFile()", "webbrowser")  # their `open` takes a name, not a mode
_WRITING_FLAGS = frozenset(("O_WRONLY", "O_RDWR", "O_TRUNC", "O_APPEND", "O_CREAT"))
_MAX_HOPS = 8


def search_python(call: Call, code: str) -> None:
    source = code.replace(DOWNLOADED, "").replace(SOME_NAME, _PLACEHOLDER).replace(UNKNOWN, _PLACEHOLDER)
    if len(source) > _MAX_PARSED or not _search_tree(call, source):
        # Besides size: the command's Python may be newer than ours, or the shell may fill in a piece.
        search_code(call, code, PYTHON)


def _search_tree(call: Call, source: str) -> bool:
    """Report what the code does, and say whether it could be parsed."""
    call.spend_on(source, 2)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # a bad escape would be reported on the hook's stderr
            tree = ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    _Search(call, list(ast.walk(tree))).report()
    return True


class _Search:
    def __init__(self, call: Call, nodes: list[ast.AST]) -> None:
        self.call = call
        self.calls = [node for node in nodes if isinstance(node, ast.Call)]
        self.imported: dict[str, str] = {}
        self.starred: list[str] = []
        self.assigned: dict[str, list[ast.expr]] = {}
        for node in nodes:
            if isinstance(node, ast.Import):
                self.imported.update({alias.asname: alias.name for alias in node.names if alias.asname})
            elif isinstance(node, ast.ImportFrom):
                self.imported.update({each.asname or each.name: f"{node.module}.{each.name}" for each in node.names})
                self.starred += [node.module or "" for each in node.names if each.name == "*"]
            elif isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name):
                self.assigned.setdefault(node.targets[0].id, []).append(node.value)

    def report(self) -> None:
        for node in self.calls:
            name = self._dotted(node.func)
            starred = [f"{module}.{name}" for module in self.starred[:5]]
            is_function = any(self._function(each, node) for each in (name, *starred))
            if not is_function and isinstance(node.func, ast.Attribute):
                self._method(node.func.attr, node.func.value, node)

    def _function(self, name: str, node: ast.Call) -> bool:
        first = _argument(node, 0, "file", "path", "filename", "src", "args", "name")
        if name in _OPENS:
            if is_writing_mode(self._text(_argument(node, 1, "mode"))):
                self._write(first)
            else:
                self._read(first)
        elif name in ("map", "filter") and (passed := self._dotted(first)) in _DELETES:
            self.call.deletes(UNKNOWN, "code", recursive=passed == "shutil.rmtree")
        elif name in _DELETES:
            self.call.deletes(self._text(first), "code", recursive=name == "shutil.rmtree")
        elif name in _COPIES:
            self._write(_argument(node, 1, "dst"))
        elif (
            name == "os.truncate"
            or (name == "os.open" and _has_writing_flag(node))
            or (name in ("fileinput.input", "fileinput.FileInput") and self._is_true(_argument(node, 1, "inplace")))
        ):
            self._write(first)
        elif name in _STARTS:
            self._start(first)
        elif name in ("exec", "eval"):
            with self.call.recorder.budget:
                _search_tree(self.call, self._text(first).replace(UNKNOWN, _PLACEHOLDER))
        else:
            return False
        return True

    def _method(self, name: str, owner: ast.expr, node: ast.Call) -> None:
        """The methods of `pathlib.Path`, on whatever object they are called."""
        takes_mode = name == "open" and not self._dotted(owner).endswith(_OPEN_BY_NAME)
        opens_to_write = takes_mode and is_writing_mode(self._text(_argument(node, 0, "mode")))
        if opens_to_write or name in ("write_text", "write_bytes"):
            self._write(owner)
        elif takes_mode or name in ("read_text", "read_bytes"):
            self._read(owner)
        elif name in ("unlink", "rmdir"):
            self.call.deletes(self._text(owner), "code")
        elif (
            name in ("rename", "replace")
            and len(node.args) == 1
            and self._dotted(owner) in ("pathlib.Path()", "Path()")
        ):
            self._write(node.args[0])

    def _write(self, path: ast.expr | None) -> None:
        is_descriptor = isinstance(path, ast.Constant) and path.value in (1, 2)
        if not is_descriptor and not (path and self._dotted(path).endswith(".fileno()")):
            self.call.writes(self._text(path), "code")

    def _read(self, path: ast.expr | None) -> None:
        if UNKNOWN not in (text := self._text(path)):
            self.call.reads(text)

    def _start(self, command: ast.expr | None) -> None:
        command = self._value(command)
        if isinstance(command, (ast.List, ast.Tuple)):
            self.call.runs([self._text(word) for word in command.elts])
        else:
            self.call.runs_script(self._text(command))

    def _is_true(self, node: ast.expr | None) -> bool:
        return isinstance(node, ast.Constant) and bool(node.value)

    def _value(self, node: ast.expr | None) -> ast.expr | None:
        """What a name stands for, if it is assigned once."""
        values = self.assigned.get(node.id, []) if isinstance(node, ast.Name) else []
        return values[0] if len(values) == 1 else node

    def _dotted(self, node: ast.expr | None, hops: int = _MAX_HOPS) -> str:
        node = self._value(node)
        if isinstance(node, ast.Name):
            return self.imported.get(node.id, node.id)
        if hops and isinstance(node, ast.Attribute):
            return f"{self._dotted(node.value, hops - 1)}.{node.attr}"
        if hops and isinstance(node, ast.Call):
            name = self._dotted(node.func, hops - 1)
            is_import = name in ("__import__", "importlib.import_module") and node.args
            return self._text(node.args[0], hops - 1) if is_import else f"{name}()"
        return ""

    def _text(self, node: ast.expr | None, hops: int = _MAX_HOPS) -> str:
        """The string or path that an expression gives, with UNKNOWN for what is computed."""
        self.call.recorder.budget.spend()
        node = self._value(node)
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            self.call.spend_on(node.value, 100)
            return node.value.replace(_PLACEHOLDER, UNKNOWN)
        if hops and isinstance(node, ast.JoinedStr):
            parts = (part.value if isinstance(part, ast.FormattedValue) else part for part in node.values)
            return "".join(self._text(part, hops - 1) for part in parts)
        if hops and isinstance(node, ast.BinOp) and isinstance(node.op, (ast.Add, ast.Div)):
            sides = [self._text(side, hops - 1) for side in (node.left, node.right)]
            return "".join(sides) if isinstance(node.op, ast.Add) else self._join(sides)
        if hops and isinstance(node, ast.Call):
            return self._result(node, hops - 1)
        return "/dev/null" if self._dotted(node, hops) == "os.devnull" else UNKNOWN

    def _result(self, node: ast.Call, hops: int) -> str:
        name, home = self._dotted(node.func, hops), self.call.recorder.places.home
        if name in ("pathlib.Path.home", "Path.home"):
            return home
        if name not in _JOINS:
            return UNKNOWN
        path = self._join([self._text(part, hops) for part in node.args])
        return home + path[1:] if name == "os.path.expanduser" and path.partition("/")[0] == "~" else path

    def _join(self, parts: list[str]) -> str:
        start = max((index for index, part in enumerate(parts) if part.startswith("/")), default=0)
        return "/".join(parts[start:]) or "."


def _argument(node: ast.Call, position: int, *keywords: str) -> ast.expr | None:
    named = (keyword.value for keyword in node.keywords if keyword.arg in keywords)
    return node.args[position] if position < len(node.args) else next(named, None)


def _has_writing_flag(node: ast.Call) -> bool:
    flags = _argument(node, 1, "flags")
    names = (getattr(each, "attr", getattr(each, "id", "")) for each in (ast.walk(flags) if flags else ()))
    return not _WRITING_FLAGS.isdisjoint(names)

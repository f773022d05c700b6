"""What the text of a script says about other files. Nothing is run, so this is a guess that errs towards more."""

import ast
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from hookbook.catalog.python_source import parse_python
from hookbook.scaffold.adopt.command_line import SCRIPT_SUFFIXES

Listing = Callable[[Path], frozenset[str]]

JS_SUFFIXES = (".js", ".mjs", ".cjs", ".ts", ".mts", ".cts")
_JS_IMPORT = re.compile(r"""\b(?:from|import|require)\s*\(?\s*["']([^"'\n]+)["']""")
_JS_STRING = re.compile(r"""'[^'\n]*'|"[^"\n]*"|`[^`\n]*`""")
_SOURCED = re.compile(r"""(?:^|[;&|]|\bthen)\s*(?:source|\.)\s+.*?([\w./-]+)["']?\s*(?:$|[;&|#]|\d?>)""", re.MULTILINE)
_PATH = re.compile(r"[\w./-]+")
_QUOTED = re.compile(
    r"""["'`]([^"'`\n]{1,200})(?=["'`])"""
)  # between any two quotes, so that a stray one hides nothing
_PARTS = re.compile(r"""["'][\w.-]+["'](?:\s*[,/]\s*["'][\w./-]+["'])+""")  # as in join("skills", "a", "run.sh")
_COMMENT_LINE = re.compile(r"^\s*#.*", re.MULTILINE)
_JS_COMMENT_LINE = re.compile(r"^\s*(?:#!|//|/?\*\*? ).*", re.MULTILINE)
_NODE_MODULES = (
    "assert buffer child_process crypto events fs http https module net os path perf_hooks process readline stream "
    "timers tty url util vm worker_threads zlib bun"
).split()

_PLUGIN_VARIABLE = re.compile(r"CLAUDE_PLUGIN_(?:ROOT|DATA|OPTION_\w+)|user_config\.\w+")
_FIXED_PLACE = re.compile(r"\.claude/hooks/[\w./-]*\w")
_LOADS_BY_NAME = r"""\b(?:require|import)\((?!\s*["'][^"'\n]*["']\s*\))|\b(?:import_module|__import__|pkgutil)\b"""
_OWN_PLACE = re.compile(
    rf"__file__|__dirname|__filename|__dir__|__FILE__|import\.meta|argv\[0\]|\$\{{?0|BASH_SOURCE|FindBin|PSScriptRoot"
    r"|process\.argv\[1\]|require\.(?:resolve|main)|module\.(?:path|filename)|sys\.path\[0\]|__spec__|inspect\.get\w*file"
    rf"|CLAUDE_PLUGIN_ROOT|{_LOADS_BY_NAME}"
)
_ASSIGNMENT = re.compile(r"^[ \t]*(?:(?:const|let|var|local|export|readonly) +)?(\w+)(?:: *\w+)? *=(.*)", re.MULTILINE)
_TAKES_FOLDER = re.compile(r"dirname|\.parent|%/\*|CLAUDE_PLUGIN_ROOT")
_OWN_NAME = re.compile(
    r"basename\W{1,6}(0|BASH_SOURCE|__file)|\$\{0(##|%\.)|__file__[\w.()]*\.(stem|name|with_suffix|replace)\b"
    r"""|__filename\.replace|splitext\([\w.(]*__file__|(__file__|__filename) *\+|\$\{?0\}?"?\.\w"""
)
_CLIMBS = re.compile(
    r"""(?<![.\w])\.\.(?=[/"'`)\s])|\bpardir\b|\.parents\[[1-9]|\.parent\.parent|(?<![)\w])\w+\.parent\b|%/\*/\*"""
    r"""|dirname\W{1,6}(?:os\.)?(?:path\.)?(?:dirname|__dirname|\w*(?:DIR|dir|HERE|here)\b)|CLAUDE_PLUGIN_ROOT"""
)
_BUILDS_PATHS = re.compile(
    rf"{_LOADS_BY_NAME}|\b(?:readdir\w*|listdir|iterdir|scandir|walk|r?glob|with_name)\("
    r"""|\bfind +"?\$|joinpath\([^"']|(?i:_dir|here|root)(?:\}/[\w-]*\$?\{|\s*[/,+]\s*["'][\w/-]*[%{])"""
    r"""|(?:\.parent|__dirname|__file__\)+|(?i:_dir|here|root))\s*[/,+]\s*(?:f["']\{|`\$|[A-Za-z_]\w*[^\w"'])"""
    r"""|(?:\$\{?(?!\w*(?i:project|home|cwd|pwd|te?mp))\w+\}?|[).])"?/[\w-]*"?[$*{]|\bin \*"""
)


class Mentions:
    def __init__(self, source: str, suffix: str, folder: Path, python_path: Sequence[Path]) -> None:
        self._folder, self._python_path = folder, python_path
        self.added_to_path: tuple[Path, ...] = ()
        self.packages: set[str] = set()  # that have to be installed
        code = text = (_JS_COMMENT_LINE if suffix in JS_SUFFIXES else _COMMENT_LINE).sub("", source)
        if suffix == ".py":
            tree = parse_python(source, "", [])
            self.imported = list(self._python_imports(tree)) if tree else []
            text = "\n".join(f"'{each}'" for each in _strings(tree)) if tree else code
        elif suffix in JS_SUFFIXES:
            self.imported = list(self._javascript_imports(code))
            text = "\n".join(_JS_STRING.findall(code))
        else:
            self.imported = [
                path for word in _SOURCED.findall(code) if (path := named(word, [folder])) and path.is_file()
            ]
        joined = ["/".join(re.findall(r"""["']([^"']+)["']""", parts)) for parts in _PARTS.findall(code)]
        quoted = _QUOTED.findall(text if suffix == ".py" else code)
        self.words = list(dict.fromkeys([*joined, *_PATH.findall(text), *quoted]))
        self.declares_packages = "# /// script" in source
        self.plugin_variables = set(_PLUGIN_VARIABLE.findall(code))
        self.fixed_places = set(_FIXED_PLACE.findall(code))
        self.finds_own_place = _OWN_PLACE.search(code) is not None
        self.reads_own_name = _OWN_NAME.search(code) is not None
        code = _with_folders_named(code)
        self.climbs = self.finds_own_place and _CLIMBS.search(_without_imports(code, suffix)) is not None
        self.builds_paths = self.finds_own_place and _BUILDS_PATHS.search(code) is not None

    def _python_imports(self, tree: ast.Module) -> Iterator[Path]:
        above = [self._folder, *self._folder.parents]
        if "sys.path" in ast.unparse(tree):
            words = [word.strip("/") for word in _strings(tree) if re.fullmatch(r"[\w./-]{1,80}", word)]
            folders = [Path(os.path.normpath(folder / word)) for word in words for folder in above[:3]]
            added = dict.fromkeys((*filter(os.path.isdir, folders), *above[:3]))
            self.added_to_path = tuple(each for each in added if each not in self._python_path)
            self._python_path = (*self._python_path, *self.added_to_path)
        for node in ast.walk(tree):
            if isinstance(node, ast.Import):
                for alias in node.names:
                    yield from self._python_module(alias.name, [], self._python_path)
            elif isinstance(node, ast.ImportFrom):
                roots = above[node.level - 1 : node.level] if node.level else self._python_path
                yield from self._python_module(node.module or "", [alias.name for alias in node.names], roots)

    def _python_module(self, module: str, members: list[str], roots: Sequence[Path]) -> list[Path]:
        parts = module.split(".") if module else []
        if parts[:1] == ["hooklib"]:
            return []
        for root in roots:
            stems = [root.joinpath(*parts[:end]) for end in range(1, len(parts) + 1)]
            stems += [root.joinpath(*parts, member) for member in members]
            candidates = (file for stem in stems for file in (Path(f"{stem}.py"), stem / "__init__.py"))
            if files := list(filter(os.path.isfile, candidates)):
                return files
        if parts and parts[0] not in sys.stdlib_module_names:
            self.packages.add(parts[0])
        return []

    def _javascript_imports(self, code: str) -> Iterator[Path]:
        for name in _JS_IMPORT.findall(code):
            if name.startswith("."):
                endings = ("", *JS_SUFFIXES, ".json", "/index.js", "/index.ts")
                spellings = [*(name + ending for ending in endings), re.sub(r"js$", "ts", name)]
                files = [self._folder / each for each in spellings if os.path.isfile(self._folder / each)]
                yield files[0] if files else self._folder / name  # A folder's package.json may name any file.
            elif re.fullmatch(r"@?[\w./-]+", name) and name.partition("/")[0] not in _NODE_MODULES:
                self.packages.add(name)


def _with_folders_named(code: str) -> str:
    """With each variable that holds the script's folder called `own_dir`, whatever its author called it."""
    values = _ASSIGNMENT.findall(code)
    names = {name for name, value in values if _OWN_PLACE.search(value) and _TAKES_FOLDER.search(value)}
    return re.sub(r"\w+", lambda word: "own_dir" if word[0] in names else word[0], code) if names else code


def _without_imports(code: str, suffix: str) -> str:
    """The `..` of an import has been followed already."""
    return re.sub(r"""\b(?:from\s*|require\()["'][^"'\n]+["'](?!\s*\+)""", "", code) if suffix in JS_SUFFIXES else code


def _strings(tree: ast.Module) -> list[str]:
    """The string literals, less the docstrings."""
    prose = {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    constants = (node for node in ast.walk(tree) if isinstance(node, ast.Constant) and node not in prose)
    return [node.value for node in constants if isinstance(node.value, str)]


def names_in(folder: Path) -> frozenset[str]:
    return frozenset((".", "..", *(os.listdir(folder) if os.access(folder, os.R_OK) else ())))


def named(word: str, folders: Iterable[Path], listing: Listing = names_in) -> Path | None:
    """What the end of a path names from one of the folders. The start is usually a variable, like `$DIR`."""
    parts = word.strip("/").split("/")[-8:]
    for start, first in enumerate(parts):
        for folder in folders:
            if first in listing(folder) and os.path.exists(path := os.path.join(folder, *parts[start:])):
                return Path(os.path.normpath(path))
    return None


def is_script(file: Path) -> bool:
    if not os.path.isfile(file) or file.suffix:
        return os.path.isfile(file) and file.suffix in SCRIPT_SUFFIXES
    if not os.access(file, os.R_OK):
        return False
    with file.open("rb") as opened:
        return opened.read(2) == b"#!" or os.access(file, os.X_OK)

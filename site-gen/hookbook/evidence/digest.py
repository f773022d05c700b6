"""The digest of a repository's code, which is every file that could change the outcome of a test.

Any file may be a test's data. So a file counts unless it is known to be documentation, or what a tool left behind.
"""

import hashlib
import os
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from pathspec import GitIgnoreSpec

from hookbook import traces
from hookbook.catalog.code import BUILT_FOLDERS, INSTALLED_FOLDERS, python_files
from hookbook.evidence.record import is_results_file

Digest = dict[str, str]  # a hash of each file, by its path

EXPORT_MARK = ".hookbook-pages"  # in a folder that `build --markdown` wrote
_LEFT_OUT = (
    *("/docs/", "/rulings/", "/*.md", "/mkdocs.yml", "/mkdocs.yaml", "/.*/", "/.git*", "/.hookbook-copies.json"),
    *(f"/{name}/" for name in BUILT_FOLDERS),
    *INSTALLED_FOLDERS,
    *(".git", ".hypothesis", "*.egg-info", ".coverage", ".coverage.*", "/htmlcov/"),
    *(".DS_Store", ".*.sw?", ".#*", "*~"),
    # What `sync` writes for the client. It also writes policy.json, which counts because the hooks read it.
    *("/hooks/hooks.json", "/hooks/.claude-plugin/", "/hooks/commands/*.md", "/hooks/skills/*/SKILL.md"),
)
# A folder with one of these is an environment, a cache, a built site or an export, whatever its name.
_MARKS_OF_OUTPUT = frozenset({"pyvenv.cfg", "conda-meta", "CACHEDIR.TAG", "sitemap.xml.gz", EXPORT_MARK})
_REPORT = re.compile(r"[^/.][^/]*\.(csv|html|json|log|out|txt|xml)")
_LARGEST_READ = 32 * 2**20
_MOST_BEHIND_A_LINK = 2000  # a link may lead to a folder of the system


@traces(spec="045", story="US-008", reqs=["REQ-045-106", "REQ-045-107"])
def code_digest(root: Path) -> Digest:
    return {path: _hash(root / path) for path in code_files(root)}


def changed_files(before: Digest, after: Digest) -> list[str]:
    """The files that were edited, added or removed."""
    return sorted({path for path, _ in before.items() ^ after.items()})


def code_files(root: Path) -> list[str]:
    left_out = GitIgnoreSpec.from_lines([*_LEFT_OUT, *_manual_folder(root)])
    ignored = ignore_patterns(_content(root / ".gitignore"))

    def walk(folder: str, above: tuple[Path, ...]) -> Iterator[str]:
        real, names = Path(os.path.realpath(root / folder)), _names_in(root / folder)
        is_loop = any(other.is_relative_to(real) for other in above)
        if is_loop or (folder and not _MARKS_OF_OUTPUT.isdisjoint(names)):
            return
        for name in names:
            file = root / folder / name
            path = folder + name + ("/" if os.path.isdir(file) else "")
            # Further down, an ignored file such as `tests/data/app.log` may well be a test's data.
            if left_out.match_file(path) or (not folder and name != "hooks" and ignored.match_file(path)):
                continue
            if path.endswith("/"):
                yield from islice(walk(path, (*above, real)), _MOST_BEHIND_A_LINK if os.path.islink(file) else None)
            elif os.path.isfile(file) and not is_results_file(file):
                yield path

    python = list(python_files(root))
    files = {*walk("", ()), *python}
    return sorted(files - _reports(root, files, python))


def _reports(root: Path, files: set[str], python: list[str]) -> set[str]:
    """Output that was saved in the root, as by `hookbook trace > matrix.txt`. A test's data is told by being named."""
    saved = {path for path in files if _REPORT.fullmatch(path)}
    sources = b"".join(_content(root / path) for path in python if not path.startswith("hooks/")) if saved else b""

    def is_named(path: str) -> bool:
        stem, suffix = map(os.fsencode, os.path.splitext(path))
        # In full, or as in `*.json`, `f"{name}.json"` and `name + ".json"`.
        return any(start + suffix in sources for start in (stem, b"*", b"}", b'"', b"'"))

    return {path for path in saved if not is_named(path)}


def ignore_patterns(gitignore: bytes) -> GitIgnoreSpec:
    """Read without git, whose answer would depend on each machine's own settings."""
    lines = gitignore.decode("utf-8-sig", "replace").splitlines()
    return GitIgnoreSpec.from_lines(filter(_is_pattern, lines))


def _is_pattern(line: str) -> bool:
    """git passes over a malformed line, where pathspec raises."""
    try:
        GitIgnoreSpec.from_lines([line])
    except (ValueError, re.error):
        return False
    return True


def _manual_folder(root: Path) -> list[str]:
    settings = (_content(root / "mkdocs.yml") or _content(root / "mkdocs.yaml")).decode(errors="replace")
    return [f"/{name}" for name in re.findall(r"""(?m)^docs_dir: *["']?(?:\./)?(\w[\w./-]*)["']? *(?:#|$)""", settings)]


def _hash(file: Path) -> str:
    try:
        status = file.stat()
        # A huge file is known by its size and time, so that it costs nothing.
        if status.st_size > _LARGEST_READ:
            return f"{status.st_size} bytes at {status.st_mtime_ns}"
        content = file.read_bytes() if status.st_size else b""  # A file of /proc has no size, and may never end.
    except OSError:
        return "unreadable"
    return hashlib.sha256(content).hexdigest()[:16] + (" executable" if status.st_mode & 0o100 else "")


def _names_in(folder: Path) -> list[str]:
    try:
        return sorted(os.listdir(folder))
    except OSError:
        return []


def _content(file: Path) -> bytes:
    try:
        return file.read_bytes()
    except OSError:
        return b""

"""Which of a repository's files are its own code, and a digest that tells one state of that code from another."""

import hashlib
import os
from collections.abc import Iterator
from pathlib import Path

from hookbook.catalog.root import is_root

DIGEST_PROPERTY = "hookbook_code"  # in a JUnit file: the digest of the code that a test ran on
EXAMPLE_PROPERTY = "hookbook_example"  # in a JUnit file: the id of the example that a test ran
_SKIPPED = ("__pycache__", "node_modules")
_BUILT = ("site", "build", "dist")


def python_files(root: Path) -> Iterator[str]:
    return (path for path in _own_files(root) if path.endswith(".py"))


def code_digest(root: Path) -> str:
    """Of the Python files, tests included, and of everything in hooks/."""
    digest = hashlib.sha256()
    for path in _own_files(root):
        if path.endswith(".py") or path.startswith("hooks/"):
            content = (root / path).read_bytes().replace(b"\r\n", b"\n")
            digest.update(f"{path!a} {len(content)} ".encode() + content)
    return digest.hexdigest()[:16]


def _own_files(root: Path) -> Iterator[str]:
    """Leaving out what is hidden, built or installed, and hook repositories within this one."""
    for walked, folders, files in os.walk(root):
        folder = Path(walked)
        if folder != root and ("pyvenv.cfg" in files or ("pyproject.toml" in files and is_root(folder))):
            folders.clear()
            continue
        skipped = _SKIPPED + _BUILT if folder == root else _SKIPPED
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name not in skipped)
        prefix = "" if folder == root else f"{folder.relative_to(root).as_posix()}/"
        yield from (prefix + name for name in sorted(files) if not name.startswith(".") and (folder / name).is_file())

"""Which Python files are a repository's own."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from hookbook.catalog.root import is_root

INSTALLED_FOLDERS = ("__pycache__", "node_modules")  # at any depth
BUILT_FOLDERS = ("site", "build", "dist")  # in the root


def python_files(root: Path) -> Iterator[str]:
    """Leaving out what is hidden, built or installed, and hook repositories within this one."""
    for walked, folders, files in os.walk(root):
        folder = Path(walked)
        if folder != root and ("pyvenv.cfg" in files or ("pyproject.toml" in files and is_root(folder))):
            folders.clear()
            continue
        skipped = INSTALLED_FOLDERS + BUILT_FOLDERS if folder == root else INSTALLED_FOLDERS
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name not in skipped)
        prefix = "" if folder == root else f"{folder.relative_to(root).as_posix()}/"
        for name in sorted(files):
            if name.endswith(".py") and not name.startswith(".") and (folder / name).is_file():
                yield prefix + name


def is_named_as_test(path: str) -> bool:
    """Whether pytest, as it comes, looks for tests in this Python file."""
    return re.search(r"(^|/)test_[^/]*$|_test\.py$", path) is not None

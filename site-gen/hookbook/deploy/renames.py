"""Two renames that the system offers and Python does not."""

import ctypes
import os
import sys
from pathlib import Path

_AT_FDCWD = -100
_EXCHANGE = 2  # RENAME_EXCHANGE on Linux, RENAME_SWAP on macOS
_KEEP_TARGET = 4 if sys.platform == "darwin" else 1  # RENAME_EXCL, RENAME_NOREPLACE


def exchange(one: Path, other: Path) -> bool:
    """Give two files or folders each other's name in one step. False if one is missing, and on NFS and the like."""
    return _rename(one, other, _EXCHANGE)


def rename_if_free(source: Path, target: Path) -> bool:
    """Rename in one step, but not over a file. False if there is one, and on NFS and the like."""
    return _rename(source, target, _KEEP_TARGET)


def _rename(source: Path, target: Path, flags: int) -> bool:
    system = ctypes.CDLL(None)
    first, second = os.fsencode(source), os.fsencode(target)
    if sys.platform == "darwin":
        return bool(system.renamex_np(first, second, flags) == 0)
    return hasattr(system, "renameat2") and system.renameat2(_AT_FDCWD, first, _AT_FDCWD, second, flags) == 0

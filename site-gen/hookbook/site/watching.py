"""Noticing that something which the site is made from has changed."""

import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import suppress

Stamps = dict[str, tuple[int, ...]]  # for each file, what changes when it does

_NOT_SOURCES = ("__pycache__", "node_modules", ".git", ".venv")


def stamps_of(paths: Iterable[str]) -> Stamps:
    """Of these files, and of all below these folders."""
    stamps: Stamps = {}
    waiting, seen = list(paths), set(_own_output())
    while waiting:
        path = waiting.pop()
        try:
            details = os.stat(path)
            if (details.st_dev, details.st_ino) in seen:
                continue
            if not stat.S_ISDIR(details.st_mode):
                stamps[path] = (details.st_ino, details.st_size, details.st_mtime_ns, details.st_ctime_ns)
            else:
                seen.add((details.st_dev, details.st_ino))  # Links can form a loop.
                waiting += [f"{path}/{name}" for name in os.listdir(path) if is_source(name)]
        except OSError:
            continue  # It is not there, or no longer.
    return stamps


def _own_output() -> Iterator[tuple[int, int]]:
    """After `hookbook serve > out.txt`, each build would otherwise cause the next."""
    for descriptor in (1, 2):
        with suppress(OSError):
            details = os.fstat(descriptor)
            yield details.st_dev, details.st_ino


def is_source(name: str) -> bool:
    """An editor writes its own files at every key."""
    is_editor_s = name.endswith("~") or name.startswith(".#") or (name.startswith(".") and name[-4:-1] == ".sw")
    return name not in _NOT_SOURCES and not is_editor_s

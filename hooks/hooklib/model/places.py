"""The current, home, project and configuration folders of a call, and helpers that resolve and compare paths."""

from __future__ import annotations

import os
import stat
import sys

MANAGED = "/Library/Application Support/ClaudeCode" if sys.platform == "darwin" else "/etc/claude-code"
PAUSE_FOLDER = ".hookbook-pauses"  # beside a deployed copy of the hooks


class Places:
    """Where a call is made. A folder that cannot be told is the empty string."""

    def __init__(self, cwd: str) -> None:
        self.cwd = _absolute(cwd)
        self.home = _absolute(os.path.expanduser("~"))
        self.project = _absolute(os.environ.get("CLAUDE_PROJECT_DIR", "")) or self.cwd
        self.config = _absolute(os.environ.get("CLAUDE_CONFIG_DIR", "")) or (self.home and self.home + "/.claude")
        self.managed = MANAGED  # the folder of an administrator's settings
        # What `paths.protected` has worked out, which one call asks for many times.
        self.client_homes: dict[str, str] = {}
        self.client_folders: set[str] = set()
        self.client_paths: dict[str, str | None] = {}
        self._resolved: dict[str, str] = {}

    def real(self, path: str) -> str:
        """`real`, remembered for the length of one event."""
        if path not in self._resolved:
            self._resolved[path] = path and real(path)
        return self._resolved[path]


def _absolute(path: str) -> str:
    return os.path.normpath(path) if path.startswith("/") else ""


def real(path: str) -> str:
    """`path` with the symlinks that exist resolved."""
    try:
        return os.path.realpath(path) if _may_hold_link(path) else os.path.normpath(path)
    except (OSError, ValueError):  # no file can have this name: a NUL, a lone surrogate
        return os.path.normpath(path)


def _may_hold_link(path: str) -> bool:
    """A cheap test that spares most paths `realpath`."""
    if not path.startswith("/") or "//" in path or ".." in path:
        return True
    end = 0
    while end < len(path):
        end = (path + "/").find("/", end + 1)
        try:
            if stat.S_ISLNK(os.lstat(path[:end]).st_mode):
                return True
        except OSError:  # nothing below it can be reached either
            return False
    return False


def folder_and_parents(folder: str) -> list[str]:
    """From `folder` up to the root."""
    folders = [folder]
    while folders[-1] != (parent := os.path.dirname(folders[-1])):
        folders.append(parent)
    return folders


def checkout_of(path: str) -> str:
    """The top of the git checkout that holds `path`; empty if there is none."""
    return next((folder for folder in folder_and_parents(path) if os.path.lexists(f"{folder}/.git")), "")


def holds_pauses(path: str) -> bool:
    return PAUSE_FOLDER in path.lower().split("/")


def is_within(path: str, folder: str) -> bool:
    """Whether `path` is `folder` or lies below it."""
    return bool(folder) and (path == folder or path.startswith(folder.rstrip("/") + "/"))

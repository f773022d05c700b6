"""Matches a glob against the files that exist now, erring towards too many matches."""

from __future__ import annotations

import os

from ..model.wildcards import has_wildcard, matches
from ..shell import Budget

MAX_MATCHES = 1000
MAX_ENTRIES = 20_000


class Unbounded(Exception):
    """The glob's matches cannot be listed; the message says why."""


def find_matches(pattern: str, cwd: str, budget: Budget) -> list[str]:
    """The paths that `pattern` names, spelled as the shell would pass them."""
    search = _Search(cwd)
    paths = ["/" if pattern.startswith("/") else ""]
    components = pattern.lstrip("/").split("/")
    try:
        for index, component in enumerate(components, 1):
            ending = "/" if index < len(components) else ""
            if component == "**" and ending:  # zsh descends here
                paths = [folder for path in paths for folder in search.folders_below(path)]
            else:
                paths = [path + name + ending for path in paths for name in search.names(path, component)]
            search.count(len(paths))
    finally:
        budget.spend(search.entries // 20)
    existing = [path for path in paths if path and os.path.lexists(os.path.join(cwd, path))]
    if len(existing) > MAX_MATCHES:
        raise Unbounded(f"matches more than {MAX_MATCHES:,} files")
    return sorted(existing)


class _Search:
    def __init__(self, cwd: str) -> None:
        self.cwd = cwd
        self.entries = 0

    def count(self, entries: int) -> None:
        self.entries += entries
        if self.entries > MAX_ENTRIES:
            raise Unbounded("covers too many files to check")

    def names(self, folder: str, component: str) -> list[str]:
        if not has_wildcard(component):
            return [component]
        hidden = component.startswith(".")
        names = [entry.name for entry in self._scan(folder)]
        return [name for name in names if (hidden or name[0] != ".") and matches(component, name)]

    def folders_below(self, top: str) -> list[str]:
        folders = [top]
        for folder in folders:
            # One level of symlinks, because bash reads `**` as `*`, which follows them.
            entries = (entry for entry in self._scan(folder) if entry.is_dir(follow_symlinks=folder == top))
            folders += [f"{folder}{entry.name}/" for entry in entries if entry.name[0] != "."]
        return folders

    def _scan(self, folder: str) -> list[os.DirEntry[str]]:
        entries = []
        try:
            with os.scandir(os.path.join(self.cwd, folder)) as scan:
                for entry in scan:
                    self.count(1)
                    entries.append(entry)
        except (OSError, ValueError):
            return []
        return entries

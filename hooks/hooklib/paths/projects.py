"""Matches a folder against the `projects` of a team rule or an override, such as `~/work/*`."""

from __future__ import annotations

import os

from ..model.places import Places, is_within, real
from ..model.tags import traces
from ..model.wildcards import alternatives, matches


def may_lie_in(folder: str, globs: list[str], places: Places) -> bool:
    """For what tightens the guards. Neither a symlink nor a changed `HOME` leads out of such a project."""
    folders = {folder.lower(), real(folder).lower()}
    for base, rest in _split(globs, {places.home, _account_home()}):
        if any(_is_below(each, top.lower(), rest.lower()) for each in folders for top in (base, real(base))):
            return True
    return False


@traces(spec="055", story="US-012", reqs=["REQ-055-334"])
def started_in(globs: list[str], places: Places) -> bool:
    """For what loosens the guards: the folder in which the client started really is such a project."""
    if not places.project:
        return False
    project, home = places.real(places.project), places.real(places.home)
    for base, rest in _split(globs, {home}):
        # A project can set `HOME` to a folder of its own, and fill that with symlinks.
        if real(base) != base and (not is_within(base, home) or home == real(_account_home() or "/")):
            base = real(base)
        if _is_below(project, base, rest):
            return True
    return False


def _split(globs: list[str], homes: set[str]) -> list[tuple[str, str]]:
    """Each glob as the folder before its first wildcard, and the rest. A wildcard in `HOME` stays plain text."""
    pairs = []
    for glob in (each for written in globs for each in alternatives(written)):
        parts = glob.removeprefix("~").strip("/").split("/")
        fixed = next((index for index, part in enumerate(parts) if not set("*?[").isdisjoint(part)), len(parts))
        for top in filter(None, homes) if glob.startswith("~") else ["/"]:
            pairs.append((os.path.normpath(os.path.join(top, *parts[:fixed])), "/".join(parts[fixed:])))
    return pairs


def _is_below(folder: str, base: str, glob: str) -> bool:
    """Whether the glob, starting at `base`, names `folder` or a folder above it."""
    below = folder[len(base) :].lstrip("/")
    return is_within(folder, base) and (
        not glob or (bool(below) and (matches(glob, below) or matches(f"{glob}/*", below)))
    )


def _account_home() -> str:
    try:
        import pwd

        return pwd.getpwuid(os.getuid()).pw_dir
    except (ImportError, KeyError):
        return ""

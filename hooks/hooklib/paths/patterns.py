"""Matches paths against the globs in a hook's settings, such as `guarded` and `scratch`."""

from __future__ import annotations

import os
import sys

from ..model.arguments import UNKNOWN
from ..model.effects import Access
from ..model.places import Places, checkout_of, is_within
from ..model.tags import traces
from ..model.wildcards import alternatives, matches

_SYSTEM = ("/etc", "/private/etc", "/usr", "/bin", "/sbin", "/lib", "/boot")
_TEMPORARY = frozenset(("tmp", ".tmp", "temp", "t"))  # macOS has /var/folders/…/T.


def matches_file(path: str, globs: list[str]) -> bool:
    """A glob without a slash is matched against the file's name; one with a slash, against the path's end."""
    path = path.lower()
    name = path.rpartition("/")[2]
    for glob in map(str.lower, _spelt_out(globs)):
        if "/" in glob:
            glob = glob.removeprefix("./") + ("*" if glob.endswith("/") else "")
            if matches(glob if glob.startswith("/") else f"*/{glob}", path):
                return True
        elif glob[-1:] in (name[-1:], "*", "?", "]") and matches(glob, name):
            return True
    return False


def _spelt_out(globs: list[str]) -> list[str]:
    text = "".join(globs)  # One search of the whole list costs a call less than one of each glob.
    return [each for glob in globs for each in alternatives(glob)] if "{" in text or "**" in text else globs


def enclosing_folder(path: str, globs: list[str], places: Places) -> str | None:
    """The first of `globs` that names `path` or a folder above it. `~` is the home folder."""
    globs = _spelt_out(globs)
    folders = [
        places.home + glob[1:] if glob.startswith("~") else glob for glob in globs if places.home or "~" not in glob
    ]
    folders = [folder.rstrip("/") or "/*" for folder in folders if folder]

    def holds(folder: str) -> bool:
        return matches(folder, path) or matches(folder + "/*", path)

    # `path` has its symlinks resolved, so a folder may need the same.
    return next(filter(holds, folders), None) or next(filter(holds, map(places.real, folders)), None)


@traces(spec="020", story="US-004", reqs=["REQ-020-255", "REQ-020-256"])
def temporary_folder(places: Places) -> str:
    """The folder in which the client makes its `claude-UID`. A project may be able to set these variables."""
    names = ("CLAUDE_CODE_TMPDIR", *(() if sys.platform == "darwin" else ("TMPDIR", "TMP", "TEMP")))
    return _if_fit(next(filter(None, map(os.environ.get, names)), "/tmp"), places)


@traces(spec="057", story="US-550", reqs=["REQ-057-621"])
def _whole_temporary_folders(places: Places) -> list[str]:
    """The client's and the system's, which differ on macOS. Only its name shows that nothing in one is kept."""
    folders = (temporary_folder(places), _if_fit(os.environ.get("TMPDIR", ""), places))
    return [folder for folder in folders if not _TEMPORARY.isdisjoint(places.real(folder).lower().split("/")[-2:])]


def _if_fit(folder: str, places: Places) -> str:
    folder = os.path.normpath(folder)
    if folder == "/tmp" or not folder.startswith("/") or any(mark in folder for mark in "*?[{"):
        return "/tmp"
    path, home, project = map(places.real, (folder, places.home, places.project))
    sources = [
        each for each in (project, checkout_of(project), places.real(places.config)) if not is_within(home, each)
    ]
    is_unfit = is_within(home, path) or path.startswith(_SYSTEM) or any(is_within(path, each) for each in sources)
    return "/tmp" if is_unfit else folder


def scratch_folders(globs: list[str], places: Places) -> list[str]:
    """The globs of a `scratch` setting, with the client's temporary folder for a leading `$TMPDIR`."""
    folders = []
    for glob in globs:
        if glob.rstrip("/") == "$TMPDIR":
            folders += _whole_temporary_folders(places)
        else:
            folders.append(temporary_folder(places) + glob[7:] if glob.startswith("$TMPDIR") else glob)
    return folders


def in_scratch(access: Access, globs: list[str], places: Places) -> bool:
    """Whether it is really there: an unknown stretch could hold `..`, and a symlink could lead out."""
    if UNKNOWN in access.location and not access.searched:
        return False
    path, globs = access.resolved, scratch_folders(globs, places)
    known = path.partition(UNKNOWN)[0].rstrip("/")
    own = map(places.real, (checkout_of(places.project) or places.project, places.project, places.home, places.config))
    touched = [folder for folder in own if is_within(path, folder) or is_within(folder, known)]
    # A project does not become scratch by lying in /tmp.
    usable = [glob for glob in globs if not any(enclosing_folder(folder, [glob], places) for folder in touched)]
    return enclosing_folder(path, usable, places) is not None

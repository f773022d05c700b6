"""A team rule's `paths`: whether a call names one of those files."""

from __future__ import annotations

from ..model.arguments import SOME_NAME, UNKNOWN
from ..model.effects import Access, Run
from ..model.places import Places, is_within
from ..model.tags import traces
from ..model.wildcards import alternatives, has_wildcard, matches
from .conditions import Fact


def words_as_paths(run: Run, places: Places) -> list[Access]:
    """Each word that may be a path. A sentence, such as a commit's message, is taken for none."""
    words = (word.partition("=")[2] if word.startswith("-") else word for word in run.args)
    return [Access(word, run.folder, "word", run, places) for word in words if word and word.count(" ") < 2]


@traces(spec="055", story="US-012", reqs=["REQ-055-335"])
def may_name(globs: list[str], named: list[Access], places: Places) -> Fact | None:
    """For a denial: one of the paths is, or may be, among the globs. Case is ignored, as it is on macOS."""
    globs = [glob.lower() for glob in _spelt_out(globs, places)]
    doubt = None
    for access in named:
        if any(_may_be(glob, access, places) for glob in globs):
            return Fact(f"It touches `{access}`.")
        if not access.known and any(_may_become(glob, access) for glob in globs):
            doubt = Fact(f"The rule depends on the path `{access}`, which cannot be told. Spell it out.", is_sure=False)
    return doubt


@traces(spec="055", story="US-012", reqs=["REQ-055-336"])
def surely_names(globs: list[str], access: Access, places: Places) -> bool:
    """For an approval: the file, with its symlinks followed, is among the globs, which start at the project's root."""
    path, project = access.resolved, places.real(places.project)
    for glob in _spelt_out(globs, places) if access.known else ():
        if glob.startswith("/"):
            is_named = _covers(glob, path)
        elif "/" in glob or not has_wildcard(glob):
            is_named = is_within(path, project) and _covers(f"/{glob}", path[len(project.rstrip("/")) :])
        else:
            is_named = is_within(path, project) and matches(glob, path.rpartition("/")[2]) and not access.recursive
        if is_named:
            return True
    return False


def _spelt_out(globs: list[str], places: Places) -> list[str]:
    plain = [each.removeprefix("./") for glob in globs for each in alternatives(glob)]
    homes = {places.home, places.real(places.home)} - {""}
    at_home = [home + glob[1:] for glob in plain if glob.startswith("~/") for home in homes]
    return [*at_home, *(glob for glob in plain if not glob.startswith("~/"))]


def _covers(glob: str, path: str) -> bool:
    """A glob that names a folder covers what is in it, and `folder/*` covers the folder."""
    glob = glob.rstrip("/")
    if matches(glob, path) or (glob.endswith("/*") and matches(glob[:-2], path)):
        return True
    return not has_wildcard(glob.rpartition("/")[2]) and matches(f"{glob}/*", path)


def _may_be(glob: str, access: Access, places: Places) -> bool:
    for path, project in {(access.location, places.project), (access.resolved, places.real(places.project))}:
        path, project = path.lower(), project.lower().rstrip("/")
        if glob.startswith("/"):
            anchored, floating, end = glob, glob, path
        else:
            # The folders above the project play no part: `src/*` does not cover all of `~/src/shop`.
            anchored, floating = f"{project}/{glob}", f"*/{glob}"
            end = path[len(project) :] if is_within(path, project) else path
        if _covers(floating, end) or any(_covers(floating, f"{end}/{name.lower()}") for name in access.names):
            return True
        folder = path.partition(UNKNOWN)[0].rstrip("/")
        is_wide_search = access.how in ("read", "list") and is_within(project, folder or "/")
        reaches_down = (access.recursive or access.searched) and not is_wide_search
        if reaches_down and "/" in glob and anchored.startswith(f"{folder}/"):
            return True
    return False


def _may_become(glob: str, access: Access) -> bool:
    """Whether the unknown part of a path can make it match. `$name.py` never becomes `*.sql`."""
    location = access.location.lower()
    if access.searched or (UNKNOWN not in location and "/" in glob):
        return False  # Such a part stays in its folder, and the folder is judged.
    ending = location.replace(SOME_NAME, UNKNOWN).rpartition(UNKNOWN)[2]
    name = glob.rpartition("/")[2]
    if "*" not in name or "?" in name or "[" in name:
        return True
    wanted = name.rpartition("*")[2]
    return ending.endswith(wanted) or wanted.endswith(ending)

"""Keeping local scope out of git, by a block in the repository's `info/exclude`, which is never committed.

The copy, the spare copies and the backups need no line there: each of those folders has a `.gitignore` of its own.
"""

import os
import re
from pathlib import Path
from typing import NamedTuple

from hookbook import HookbookError, traces
from hookbook.deploy.layout import Layout
from hookbook.deploy.routes.links import our_links
from hookbook.files import draft_of, replace_file
from hookbook.git import git_output, git_text


class _Checkout(NamedTuple):
    root: Path
    exclude: Path  # all worktrees share it
    name: str  # it outlasts a move


def _checkout(layout: Layout) -> _Checkout | None:
    asked = ("--show-toplevel", "--git-path", "info/exclude", "--absolute-git-dir")
    answers = os.fsdecode(git_output(layout.project, "rev-parse", *asked)).splitlines()
    if len(answers) != 3:
        return None
    return _Checkout(Path(answers[0]), layout.project / answers[1], Path(answers[2]).name)


@traces(spec="030", story="US-006", reqs=["REQ-030-190"])
def require_untracked(layout: Layout) -> None:
    if git_text(layout.project, "ls-files", "--", f":(literal){layout.settings.resolve()}"):
        raise HookbookError(
            f"git tracks {layout.settings}, and local scope writes this machine's paths into it; "
            f"run `git rm --cached {os.path.relpath(layout.settings.resolve())}` first, or use --scope project"
        )


@traces(spec="030", story="US-006", reqs=["REQ-030-190"])
def exclude(layout: Layout, links: list[Path]) -> None:
    """Make git ignore the settings file and these links."""
    settings = layout.settings.resolve()
    _write_block(layout, [settings, draft_of(settings), *(link.parent.resolve() / link.name for link in links)])


@traces(spec="030", story="US-006", reqs=["REQ-030-191"])
def take_back(layout: Layout) -> None:
    _write_block(layout, [])


def _write_block(layout: Layout, paths: list[Path]) -> None:
    if not (checkout := _checkout(layout)):
        return
    place = Path(checkout.name, os.path.relpath(layout.project.resolve(), checkout.root))
    opening = f"# hookbook: the set {layout.name} in local scope of {place}\n"
    patterns = [_pattern(path.relative_to(checkout.root)) for path in paths if path.is_relative_to(checkout.root)]
    block = f"{opening}{''.join(patterns)}# hookbook: end\n" if patterns else ""
    old = os.fsdecode(checkout.exclude.read_bytes()) if checkout.exclude.exists() else ""
    # It goes first, so that it need not care how the user's last line ends.
    new, found = re.subn(rf"{re.escape(opening)}(?:/.*\n)*# hookbook: end\n", lambda _: block, old)
    if (new := new if found else block + old) != old:
        replace_file(checkout.exclude, os.fsencode(new))


def _pattern(path: Path) -> str:
    return "/" + re.sub(r"[][*?\\]", r"\\\g<0>", path.as_posix()) + "\n"


def ignored(layout: Layout, paths: list[Path]) -> list[str]:
    """Those of the paths that git ignores, as paths from the project."""
    names = b"\0".join(bytes(path.relative_to(layout.project)) for path in paths)
    return git_text(layout.project, "check-ignore", "--stdin", "-z", stdin=names).split("\0")[:-1]


def visible(layout: Layout) -> list[str]:
    """What git would still commit of local scope. A `!` line in a `.gitignore` outranks our block."""
    paths = (f":(literal){path}" for path in (layout.settings, *our_links(layout)))
    return git_text(layout.project, "ls-files", "-z", "--others", "--exclude-standard", "--", *paths).split("\0")[:-1]

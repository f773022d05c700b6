"""Which repository a deployed copy came from, so that another one of the same name can be told from it (RUL-069).

It is kept beside the record and not in it, since the same sources give the same record wherever they are.
"""

import os
from pathlib import Path

import msgspec
from msgspec import Struct

from hookbook import traces
from hookbook.catalog.load import Source
from hookbook.catalog.model import POLICY_PATH, Catalog
from hookbook.catalog.root import is_root
from hookbook.clients.claude_code.places import Scope
from hookbook.clients.claude_code.settings import read_json
from hookbook.deploy.store.record import ORIGIN, Copy
from hookbook.files import replace_file
from hookbook.git import git_text
from hookbook.staging.copy import staged_files


class Origin(Struct, frozen=True, omit_defaults=True):
    first_commits: tuple[str, ...] = ()  # the same in every clone
    folder: str = ""  # never where others get the copy
    commit: str = ""
    uncommitted: bool = False  # the hooks differed from that commit


def read_origin(copy: Path) -> Origin | None:
    """None for the shipped hooks, and for a copy that the first release made."""
    try:
        return msgspec.convert(read_json(copy / ORIGIN), Origin) if (copy / ORIGIN).exists() else None
    except msgspec.ValidationError:
        return None


@traces(spec="030", story="US-006", reqs=["REQ-030-020", "REQ-030-280"])
def origin_of(source: Source, scope: Scope, earlier: Origin | None) -> Origin | None:
    """`earlier` is what the same repository left last time. A shallow clone knows less than that."""
    if source.shipped:
        return None
    root = source.catalog.root
    commits = _first_commits(root) or (earlier.first_commits if earlier else ())
    commit = git_text(root, "rev-parse", "HEAD").strip() if _is_committed(root) else ""
    folder = _shown(root) if scope in (Scope.user, Scope.local) else ""
    return Origin(commits, folder, commit, bool(commit) and _has_uncommitted_hooks(source.catalog))


def _has_uncommitted_hooks(catalog: Catalog) -> bool:
    """A file that git does not know counts only if it is deployed."""
    root = catalog.root
    used = {POLICY_PATH, *(f"hooks/{path}" for path in staged_files(catalog, catalog.deployable_hooks))}
    unknown = git_text(root, "ls-files", "--others", "-z", "--", "hooks").split("\0")
    return bool(git_text(root, "diff", "--name-only", "HEAD", "--", "hooks")) or not used.isdisjoint(unknown)


def write_origin(copy: Path, origin: Origin | None) -> None:
    if origin and origin != read_origin(copy):
        replace_file(copy / ORIGIN, msgspec.json.encode(origin) + b"\n")


@traces(spec="030", story="US-006", reqs=["REQ-030-187", "REQ-030-188"])
def is_from_another(copy: Copy, source: Source) -> bool:
    """Whether `copy` was deployed from a different repository than `source`."""
    origin, root = read_origin(copy.folder), source.catalog.root
    if origin is None or copy.record is None or source.shipped or origin.folder == _shown(root):
        return False
    former = Path(origin.folder) if origin.folder and is_root(Path(origin.folder)) else None
    theirs = origin.first_commits or (_first_commits(former) if former else ())
    if theirs and (ours := _first_commits(root)):
        return set(theirs).isdisjoint(ours)
    if former and not (_is_committed(former) and _is_committed(root)):
        return True  # It has not moved here, and this is no clone of it.
    return source.catalog.hooks.keys().isdisjoint(copy.record.hooks)


def _shown(root: Path) -> str:
    return os.fsencode(root.resolve()).decode(errors="replace")


def _is_committed(root: Path) -> bool:
    return bool(git_text(root, "ls-tree", "HEAD", "pyproject.toml"))


def _first_commits(root: Path) -> tuple[str, ...]:
    """Empty if they are not known."""
    if not _is_committed(root) or git_text(root, "rev-parse", "--is-shallow-repository").strip() != "false":
        return ()
    return tuple(sorted(git_text(root, "rev-list", "--max-parents=0", "HEAD").split()))

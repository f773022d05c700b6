"""`hookbook init`: writes a team's own repository."""

import os
import re
from pathlib import Path

from msgspec import Struct

from hookbook import HookbookError, UsageError, traces
from hookbook.catalog.copies import COPIES_PATH, Copies, digest
from hookbook.catalog.model import POLICY_PATH
from hookbook.catalog.root import is_root
from hookbook.scaffold.shipment import ATTRIBUTES_PATH, IGNORE_PATH, install_source, shipment, with_library_marked
from hookbook.scaffold.writing import create_files, render, settle, slug
from hookbook.shipped import installed_version, shipped_root
from hookbook.staging.workspace import temporary_folder

_FROM_TEMPLATES = ("pyproject.toml", "mkdocs.yml", "README.md", "docs/index.md", IGNORE_PATH)
_MAY_EXIST = ("README.md", "docs/index.md", IGNORE_PATH, ATTRIBUTES_PATH)  # as in a forge's new repository


class Started(Struct, frozen=True):
    name: str
    kept: list[str]  # the files that were there already
    source: str  # where the workflow installs hookbook from; empty if the team has to say


@traces(spec="065", story="US-014", reqs=["REQ-065-001"])
def init(folder: Path, name: str | None = None, *, empty: bool = False) -> Started:
    name = _name(folder, name)
    _require_room(folder)
    source = install_source()
    copies = shipment(with_hooks=not empty)
    digests = {path: digest(content) for path, content in copies.items()}
    own = {path: render(path, name=name, source=source, empty=empty) for path in _FROM_TEMPLATES}
    own[COPIES_PATH] = Copies(version=installed_version(), with_hooks=not empty, files=digests).as_json()
    own[ATTRIBUTES_PATH] = with_library_marked(b"").decode()
    if not empty and (policy := shipped_root() / POLICY_PATH).exists():
        own[POLICY_PATH] = policy.read_text("utf-8")
    # Built aside, because only then is it known which generated files there will be.
    with temporary_folder() as aside:
        create_files(aside, copies | {path: text.encode() for path, text in own.items()})
        settle(aside)
        files = {f.relative_to(aside).as_posix(): f.read_bytes() for f in aside.rglob("*") if f.is_file()}
    kept = [path for path in _MAY_EXIST if os.path.lexists(folder / path)]
    create_files(folder, {path: content for path, content in sorted(files.items()) if path not in kept})
    return Started(name, kept, source)


def _name(folder: Path, given: str | None) -> str:
    """It also names a plugin, so it is in the form that the client wants of those."""
    own = os.path.basename(os.path.realpath(folder))
    name = slug(own).lower() if given is None else given
    if not re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", name):
        what = f"the folder's name `{own}`" if given is None else f"`{given}`"
        raise UsageError(f"{what} cannot name a set of hooks; give --name with a-z, 0-9 and dashes, like team-hooks")
    return name


def _require_room(folder: Path) -> None:
    if os.path.lexists(folder) and not folder.is_dir():
        raise UsageError(f"{folder} is not a folder; name a new or an empty one")
    if is_root(folder):
        raise HookbookError(f"{folder} is a hook repository already; `hookbook upgrade` refreshes its copied files")
    if any(folder.glob("hooks/[!.]*")):
        raise HookbookError(f"{folder / 'hooks'} is not empty; start in a new folder, and `hookbook adopt` those hooks")
    if os.path.lexists(folder / "pyproject.toml"):
        raise HookbookError(f"{folder} holds another project; use a folder of its own, such as {folder / 'team-hooks'}")

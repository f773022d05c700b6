"""Installing the guide's skill and slash command without a plugin, as symlinks into the deployed copy."""

import os
from pathlib import Path

from hookbook import traces
from hookbook.deploy.layout import Layout
from hookbook.deploy.store.guide import COMMAND, SKILL
from hookbook.files import remove_if_empty


def _paths(layout: Layout) -> tuple[str, ...]:
    return () if layout.client else (SKILL, COMMAND)


def _is_ours(layout: Layout, path: str) -> bool:
    link = layout.base / path
    return link.is_symlink() and os.readlink(link).endswith(f"/{layout.name}/{path}")


def our_links(layout: Layout) -> list[Path]:
    return [layout.base / path for path in _paths(layout) if _is_ours(layout, path)]


def taken_links(layout: Layout) -> list[Path]:
    """The places where something of the user's is in the way of our skill or command."""
    return [layout.base / path for path in _paths(layout) if _is_taken(layout, path)]


def _is_taken(layout: Layout, path: str) -> bool:
    link = layout.base / path
    blocked = any(os.path.lexists(folder) and not folder.is_dir() for folder in link.parents)
    return blocked or (os.path.lexists(link) and not _is_ours(layout, path))


def missing_links(layout: Layout) -> dict[Path, str]:
    """The target of each link that is still to be made. It is relative, so it holds in a clone."""
    missing = {}
    for path in _paths(layout):
        link = layout.base / path
        target = os.path.relpath(layout.folder.resolve() / path, link.parent.resolve())
        if not _is_taken(layout, path) and not (link.is_symlink() and os.readlink(link) == target):
            missing[link] = target
    return missing


@traces(spec="030", story="US-006", reqs=["REQ-030-013"])
def add_links(layout: Layout) -> None:
    for link, target in missing_links(layout).items():
        link.parent.mkdir(parents=True, exist_ok=True)
        link.unlink(missing_ok=True)
        link.symlink_to(target)


@traces(spec="030", story="US-006", reqs=["REQ-030-024"])
def remove_links(layout: Layout) -> None:
    for link in our_links(layout):
        link.unlink()
        remove_if_empty(*(folder for folder in link.parents if layout.base in folder.parents))

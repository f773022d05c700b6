"""Bringing the copied files up to the installed version, while leaving those that the team has changed."""

import difflib
import os
import re
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import Literal

from msgspec import Struct

from hookbook import HookbookError, UsageError, traces
from hookbook.catalog.copies import COPIES_PATH, Copies, read_copies
from hookbook.errors import suggest
from hookbook.scaffold.shipment import digest, installed_version, shipment
from hookbook.scaffold.writing import mark_if_script, settle
from hookbook.shipped import shipped_root
from hookbook.trace.reviews import accept_specs

Action = Literal["added", "updated", "removed", "kept"]


class Step(Struct, frozen=True):
    path: str
    action: Action
    why: str = ""  # it was kept
    diff: str = ""  # from the team's file to the shipped one


class Upgrade(Struct, frozen=True):
    root: Path
    steps: list[Step]
    shipped: dict[str, bytes]
    record: Copies  # as it will be


@traces(spec="065", story="US-014", reqs=["REQ-065-005", "REQ-065-050"])
def plan_upgrade(root: Path, restore: Collection[str] = ()) -> Upgrade:
    """What an upgrade would do. The paths in `restore` get the shipped file, whatever the team did to them."""
    recorded, version = read_copies(root), installed_version()
    if root == shipped_root():
        raise UsageError("this repository is where the shipped hooks come from; run `upgrade` in a team's repository")
    if _numbers(recorded.version) > _numbers(version):
        raise HookbookError(f"the copies come from hookbook {recorded.version} and this is {version}; upgrade it first")
    shipped = shipment(with_hooks=recorded.with_hooks)
    for path in restore:
        if path not in shipped:
            raise UsageError(f"hookbook ships no {path}; {suggest(path, shipped)}")
    steps, digests = [], {}
    for path in sorted({*shipped, *recorded.files}):
        ours = (root / path).read_bytes() if (root / path).is_file() else None
        base = _digest(ours) if path in restore else recorded.files.get(path)
        step = _step(path, base, ours, shipped.get(path))
        steps += [step] if step else []
        # A file that is left keeps the digest it was copied with, so it is refreshed once the edit is undone.
        if now := base if step and step.action == "kept" else _digest(shipped.get(path)):
            digests[path] = now
    return Upgrade(root, steps, shipped, Copies(version=version, with_hooks=recorded.with_hooks, files=digests))


def _step(path: str, base: str | None, ours: bytes | None, new: bytes | None) -> Step | None:
    if _digest(ours) == _digest(new):
        return None
    if _digest(ours) == base:
        return Step(path, "added" if ours is None else "removed" if new is None else "updated")
    if ours is None:
        return Step(path, "kept", "you deleted it")
    if new is None:
        return Step(path, "kept", "you edited it, and it is no longer shipped")
    if base is None:
        why = "it is your own, and hookbook ships a file of that name"
    else:
        why = f"you edited it, and the shipped one has {'not changed' if _digest(new) == base else 'changed too'}"
    return Step(path, "kept", why, _diff(path, ours, new))


def apply_upgrade(upgrade: Upgrade) -> None:
    """The record is written last. If this is interrupted, running it again finishes the work."""
    for step in upgrade.steps:
        file = upgrade.root / step.path
        if step.action == "removed":
            file.unlink()
            with suppress(OSError):
                file.parent.rmdir()
        elif step.action != "kept":
            _replace(file, upgrade.shipped[step.path])
    _replace(upgrade.root / COPIES_PATH, upgrade.record.as_json().encode())
    try:
        accept_specs(upgrade.root, upgrade.shipped.keys() - {s.path for s in upgrade.steps if s.action == "kept"})
        settle(upgrade.root)
    except HookbookError as error:
        raise HookbookError(f"the copies are upgraded, but `hookbook sync` has yet to run; {error}") from None


def _replace(file: Path, content: bytes) -> None:
    """In one step, since half a file would pass for the team's edit."""
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = file.with_name(f".{file.name}.new")
    try:
        draft.write_bytes(content)
        mark_if_script(draft, content)
        os.replace(draft, file)
    finally:
        draft.unlink(missing_ok=True)


def _digest(content: bytes | None) -> str | None:
    return None if content is None else digest(content)


def _diff(path: str, ours: bytes, new: bytes) -> str:
    before, after = (content.decode("utf-8-sig", "replace").splitlines() for content in (ours, new))
    return "\n".join(difflib.unified_diff(before, after, f"yours/{path}", f"shipped/{path}", lineterm=""))


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)[:3]]

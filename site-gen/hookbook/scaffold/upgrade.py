"""Bringing the copied files up to the installed version, while leaving those that the team has changed."""

import os
import re
import shutil
import signal
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Literal

from msgspec import Struct

from hookbook import HookbookError, UsageError, traces
from hookbook.catalog.copies import COPIES_PATH, Copies, digest, read_copies
from hookbook.catalog.load import load_hooks
from hookbook.catalog.model import LIBRARY, POLICY_PATH, Finding, Location
from hookbook.errors import suggest
from hookbook.evidence.runner import Progress
from hookbook.files import remove_if_empty, replace_file
from hookbook.scaffold.owners import with_team_owners
from hookbook.scaffold.rehearsal import breakages
from hookbook.scaffold.shipment import ATTRIBUTES_PATH, IGNORE_PATH, shipment, with_library_marked, with_results_ignored
from hookbook.scaffold.writing import settle
from hookbook.shipped import installed_version, shipped_root
from hookbook.staging.workspace import temporary_folder
from hookbook.text import diff
from hookbook.trace.reviews import accept_specs

Action = Literal["added", "updated", "removed", "kept"]


class Step(Struct, frozen=True):
    path: str
    action: Action
    why: str = ""
    diff: str = ""  # from the team's file to the shipped one, if it is kept
    content: bytes = b""  # if it is added or updated


class Upgrade(Struct, frozen=True):
    root: Path
    steps: list[Step]
    record: Copies  # as it will be


@traces(spec="065", story="US-014", reqs=["REQ-065-005", "REQ-065-050", "REQ-065-053"])
def plan_upgrade(root: Path, restore: Collection[str] = ()) -> Upgrade:
    """What an upgrade would do. The paths in `restore` get the shipped file, whatever the team did to them."""
    recorded, version = read_copies(root), installed_version()
    if root == shipped_root():
        raise UsageError("this repository is where the shipped hooks come from; run `upgrade` in a team's repository")
    if _numbers(recorded.version) > _numbers(version):
        raise HookbookError(f"the copies come from hookbook {recorded.version} and this is {version}; upgrade it first")
    shipped = shipment(with_hooks=recorded.with_hooks)
    for path in restore:
        if path not in shipped and path not in recorded.files:
            raise UsageError(f"hookbook ships no {path}; {suggest(path, shipped)}")
    steps, digests = [], {}
    for path in sorted({*shipped, *recorded.files}):
        ours = (root / path).read_bytes() if (root / path).is_file() else None
        # hooklib works only whole, so what is missing from it is put back.
        is_restored = path in restore or (ours is None and path.startswith(f"{LIBRARY}/"))
        base = _digest(ours) if is_restored else recorded.files.get(path)
        step = _step(path, base, ours, shipped.get(path))
        steps += [step] if step else []
        # A file that is left keeps the digest it was copied with, so it is refreshed once the edit is undone.
        if now := base if step and step.action == "kept" else _digest(shipped.get(path)):
            digests[path] = now
    # These files are the team's own, and only get a line.
    for path, complete in ((ATTRIBUTES_PATH, with_library_marked), (IGNORE_PATH, with_results_ignored)):
        lines = (root / path).read_bytes() if (root / path).exists() else b""
        if (completed := complete(lines)) != lines:
            steps.append(Step(path, "updated" if lines else "added", content=completed))
    return Upgrade(root, steps, Copies(version=version, with_hooks=recorded.with_hooks, files=digests))


def _step(path: str, base: str | None, ours: bytes | None, new: bytes | None) -> Step | None:
    if _digest(ours) == _digest(new):
        return None
    if _digest(ours) == base:
        return Step(path, "added" if ours is None else "removed" if new is None else "updated", content=new or b"")
    if ours is None:
        return Step(path, "kept", "you deleted it")
    if new is None:
        return Step(path, "kept", "you edited it, and it is no longer shipped")
    # An upgrade that was interrupted has written the new hook, and not yet the record.
    if carried := with_team_owners(new, ours, base) or with_team_owners(new, ours, digest(new)):
        return None if digest(carried) == digest(ours) else Step(path, "updated", "with your owners", content=carried)
    if base is None:
        why = "it is your own, and hookbook ships a file of that name"
    else:
        why = f"you edited it, and the shipped one has {'not changed' if _digest(new) == base else 'changed too'}"
    before, after = (content.decode("utf-8-sig", "replace") for content in (ours, new))
    return Step(path, "kept", why, "\n".join(diff(before, after, f"yours/{path}", f"shipped/{path}")))


@traces(spec="065", story="US-014", reqs=["REQ-065-051"])
def require_working(upgrade: Upgrade, progress: Progress | None = None) -> None:
    """Upgrade a copy of the repository and try its hooks. Raises if they would not work."""
    kept = [step.path for step in upgrade.steps if step.action == "kept"]
    if len(kept) == len(upgrade.steps):
        return
    with temporary_folder() as copy:
        for folder in (name for name in ("hooks", "docs/specs") if (upgrade.root / name).is_dir()):
            shutil.copytree(upgrade.root / folder, copy / folder, ignore=_dangling_links)
        shutil.copy(upgrade.root / "pyproject.toml", copy)
        _write(upgrade, copy)
        upgraded = load_hooks(copy)
        message = "hooklib no longer has this file, so your edit of it would stop working"
        dropped = [path for path in kept if path.startswith(f"{LIBRARY}/") and not (shipped_root() / path).exists()]
        problems = [Finding(Location(path, 1), message) for path in dropped] or list(upgraded.findings)
        if problems := problems or breakages(upgraded, progress):
            lines = ["nothing was written, because the hooks would not work after the upgrade:", *map(str, problems)]
            raise HookbookError("\n".join([*lines, *_ways_out(problems, kept, upgrade.record)]).replace(f"{copy}/", ""))
        _record_reviews_and_sync(upgrade, copy)


def _dangling_links(folder: str, names: list[str]) -> list[str]:
    return [name for name in names if not os.path.exists(f"{folder}/{name}")]


def _ways_out(problems: list[Finding], kept: list[str], copies: Copies) -> Iterator[str]:
    broken = {problem.location.path for problem in problems}
    # A shipped file that the team has not touched can only be broken by its edits to hooklib.
    blames_library = bool(broken.intersection(copies.files).difference(kept))
    if edited := [path for path in kept if path in broken or (blames_library and path.startswith(f"{LIBRARY}/"))]:
        command = " ".join(["hookbook upgrade", *(f"--restore {path}" for path in edited)])
        yield f"\nTo give up your edits, run `{command}`."
        yield "To port them, commit them first, run that command, and make them again in the new files."
        yield f"A change of a setting, a verdict or the owners can go into {POLICY_PATH} instead."
    if broken - {POLICY_PATH, *copies.files, *kept}:
        yield "\nIn a hook of your own, use only the names that `from hooklib import` offers, and mend what"
        yield '`hookbook test` reports already. Or set status = "draft" for the upgrade, and port the hook afterwards.'
    if POLICY_PATH in broken or (blames_library and not edited):
        yield f"\nChange {POLICY_PATH} so that it fits the new hooks, as said above, and upgrade again."


def apply_upgrade(upgrade: Upgrade) -> None:
    """Half an upgrade does not work, so Ctrl-C waits. After a kill, running it again finishes the work."""
    waiting = signal.pthread_sigmask(signal.SIG_BLOCK, (signal.SIGINT, signal.SIGTERM, signal.SIGHUP))
    try:
        _write(upgrade, upgrade.root)
        _record_reviews_and_sync(upgrade, upgrade.root)
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, waiting)


def _write(upgrade: Upgrade, root: Path) -> None:
    for step in upgrade.steps:
        if step.action == "removed":
            (root / step.path).unlink(missing_ok=True)  # The trial copy holds no rulings.
            remove_if_empty((root / step.path).parent)
        elif step.action != "kept":
            replace_file(root / step.path, step.content, new_mode=0o777 if step.content.startswith(b"#!") else 0o666)
    replace_file(root / COPIES_PATH, upgrade.record.as_json().encode())


def _record_reviews_and_sync(upgrade: Upgrade, root: Path) -> None:
    accept_specs(root, upgrade.record.files.keys() - {step.path for step in upgrade.steps if step.action == "kept"})
    settle(root)


def _digest(content: bytes | None) -> str | None:
    return None if content is None else digest(content)


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)[:3]]

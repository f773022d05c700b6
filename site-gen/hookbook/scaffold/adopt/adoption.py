"""`hookbook adopt`: copying hooks into hooks/ as drafts, and accounting for everything that is left behind."""

import os
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from hookbook import UsageError, traces
from hookbook.catalog.model import Catalog
from hookbook.scaffold.adopt.command_line import CannotTake
from hookbook.scaffold.adopt.leftovers import Surroundings
from hookbook.scaffold.adopt.originals import Original, find_originals
from hookbook.scaffold.adopt.plan import Adopted, Plan
from hookbook.scaffold.adopt.registrations import Found, Left, find_registrations
from hookbook.scaffold.adopt.updating import compare, drop_unneeded, hold_together, recognise, settle_update
from hookbook.scaffold.writing import settle


class Adoption(Struct, frozen=True):
    adopted: list[Adopted]
    left: list[Left]


@traces(spec="065", story="US-014", reqs=["REQ-065-007", "REQ-065-009"])
def adopt(catalog: Catalog, path: Path, *, update: bool = False) -> Adoption:
    catalog.require_sound()
    path = Path(os.path.abspath(os.path.expanduser(path)))
    if not path.exists():
        raise UsageError(f"{path} does not exist; name a settings file, a plugin's hooks.json, a folder or a script")
    if path.resolve().is_relative_to(catalog.root / "hooks"):
        raise UsageError(f"{path} is in this repository's hooks/, and originals are never changed; move it out first")
    left: list[Left] = []
    found, plan = find_registrations(path, left), Plan(catalog)
    if path.is_dir() or path.suffix == ".json":
        originals = find_originals(found.registrations, left)
        left += _unadopted(path, found, originals, left)
    else:
        originals = _of_one_script(path, found, left)
    adopted = _take(plan, originals, left, update=update)
    plan.write()
    settle(catalog.root)
    return Adoption(adopted, list(dict.fromkeys(left)))


def _of_one_script(script: Path, found: Found, left: list[Left]) -> list[Original]:
    around = Surroundings([*found.homes, *(folder for folder in script.parents if folder.name == ".claude")])
    scoped = [each for path, each in around.scripts() if os.path.exists(path) and script.samefile(path)]
    originals = find_originals([*found.registrations, *scoped], left, only=script)
    for original in originals:
        original.notes += [f"{around.scope_of(each.file)}; once deployed, the copy runs always" for each in scoped]
    return originals


def _unadopted(path: Path, found: Found, originals: Sequence[Original], left: Sequence[Left]) -> list[Left]:
    around = Surroundings(
        found.homes or [path / ".claude", path, *(p for p in path.parents[:1] if p.name == ".claude")]
    )
    scoped = list(around.scoped())
    # What these need is no more unused than they are.
    others = find_originals([registration for _, registration in around.scripts()], [])
    used = [file for each in (*originals, *others) for file in (*each.needs.files, *each.needs.withheld)]
    used += [each.script.path for each in originals if each.script] + [Path(each.where) for each in (*left, *scoped)]
    folders = [home if home.name == "hooks" else home / "hooks" for home in found.homes] or [path]
    return [
        *scoped,
        *around.unadopted(folders, {Path(os.path.realpath(file)) for file in set(used)}, found.registrations),
    ]


def _take(plan: Plan, originals: Sequence[Original], left: list[Left], *, update: bool) -> list[Adopted]:
    """The hooks that are known come first, so that a new one finds their files as they are going to be."""
    before, earlier = list(plan.provenance.hooks), recognise(plan, originals, update=update)
    updates = {index: compare(plan, originals[index], each) for index, each in earlier.items()}
    hold_together(plan, list(updates.values()))
    adopted = {index: settle_update(plan, each, take=update) for index, each in updates.items()}
    for index, original in enumerate(originals):
        try:
            adopted[index] = adopted.get(index) or plan.add(original)
        except CannotTake as why:
            left.append(Left("unsupported", original.shown, str(why)))
    for filename, note in drop_unneeded(plan, before) if update else ():
        for each in adopted.values():
            each.notes.extend([note] if each.path == f"hooks/{filename}" else ())
    return [adopted[index] for index in sorted(adopted)]

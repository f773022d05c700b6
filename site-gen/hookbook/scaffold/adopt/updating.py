"""Recognising the hooks that were adopted before, and taking in newer versions of them (RUL-081)."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from functools import partial
from typing import NamedTuple

from hookbook import traces
from hookbook.catalog.hooks import hook_name
from hookbook.catalog.model import Hook
from hookbook.clients.claude_code.hooks_table import Registration
from hookbook.clients.claude_code.matchers import matches
from hookbook.clients.claude_code.places import MANIFEST
from hookbook.scaffold.adopt.command_line import CannotTake
from hookbook.scaffold.adopt.draft import with_header
from hookbook.scaffold.adopt.originals import Form, Original
from hookbook.scaffold.adopt.plan import Adopted, Plan, is_reserved
from hookbook.scaffold.adopt.provenance import Entry, code_digest, split_header
from hookbook.text import diff, first_few, toml

_ALIKE = 0.5  # the share of their words that two versions of a script have in common, at the least
_FILES_KEY = re.compile(rb"^[ \t]*(?:#|//)[ \t]*files[ \t]*=[ \t]*\[", re.MULTILINE)
_FIRST_TABLE = re.compile(rb"^[ \t]*(?:#|//)[ \t]*\[|\Z", re.MULTILINE)


class Earlier(NamedTuple):
    hook: Hook
    entry: Entry | None  # None for a header alone, and for what the first release adopted

    def form_of(self, original: Original) -> Form | None:
        return original.form_in(self.entry.folder) if self.entry and self.entry.folder else original.plain_form()


@traces(spec="065", story="US-014", reqs=["REQ-065-275"])
def recognise(plan: Plan, originals: Sequence[Original], *, update: bool) -> dict[int, Earlier]:
    """The hook that each original has become, by the original's index. The surest sign is tried first."""
    is_same = partial(_is_same, plan)
    # Each sign, and whether it still counts if it fits several.
    signs: list[tuple[Callable[[Original, Earlier], bool], bool]] = [
        (lambda *pair: _has_same_origin(*pair) and is_same(*pair), True),
        (_has_same_origin, False),
        (is_same, True),
    ]
    if update:
        signs.append((partial(_has_moved, plan), False))
    free, found = list(_with_entries(plan)), dict[int, Earlier]()
    for sign, is_sure in signs:
        waiting = [(index, original) for index, original in enumerate(originals) if index not in found]
        pairs = [(index, each) for index, original in waiting for each in free if sign(original, each)]
        for index, earlier in pairs:
            if is_sure or sum(other == index or hook is earlier for other, hook in pairs) == 1:
                found.setdefault(index, earlier)
        free = [each for each in free if all(each is not taken for taken in found.values())]
    return found


def _has_same_origin(original: Original, earlier: Earlier) -> bool:
    entry = earlier.entry
    return entry is not None and (entry.collection, entry.origin) == (original.collection, original.origin)


def _has_moved(plan: Plan, original: Original, earlier: Earlier) -> bool:
    """A newer version may come in another folder. So may another script of that name, which must replace nothing."""
    script, home, (hook, entry) = original.script, original.needs.home, earlier
    if script is None or hook.adopted_from != original.draft.adopted_from:
        return False
    if entry is None:
        return True  # Without a record, nothing is replaced.
    is_other_plugin = (home.root / MANIFEST).exists() and entry.collection != original.collection
    if is_other_plugin or (original.is_launcher and entry.origin != original.origin):
        return False
    copy = next(
        (path for path in entry.files if entry.folder and path.endswith(f"/{hook.adopted_from}")), hook.filename
    )
    ours = split_header(plan.content(copy) or b"")[1].decode(errors="replace")
    return SequenceMatcher(None, ours.split()[:5000], script.text.split()[:5000]).ratio() >= _ALIKE


def _with_entries(plan: Plan) -> Iterator[Earlier]:
    """The team may have renamed a hook. Its header still says what it was adopted from."""
    hooks, entries = plan.catalog.hooks, plan.provenance.hooks
    lost = [entry for entry in entries if hook_name(entry.file) not in hooks]
    for hook in hooks.values():
        own = [entry for entry in entries if hook_name(entry.file) == hook.name]
        renamed = [e for e in lost if hook.adopted_from and f"/{hook.adopted_from} " in f"/{e.origin} "]
        copied = [entry for entry in lost if entry.code == code_digest(hook.source.encode())]
        yield Earlier(hook, next(iter(own or copied or (renamed if len(renamed) == 1 else ())), None))


def _is_same(plan: Plan, original: Original, earlier: Earlier) -> bool:
    if earlier.hook.handler or original.draft.handler:
        return Registration("", "", earlier.hook.handler).action == Registration("", "", original.draft.handler).action
    code = code_digest(earlier.hook.source.encode())
    if earlier.entry is None:
        return original.script is not None and code == code_digest(original.script.text.encode())
    form = earlier.form_of(original)
    return (
        form is not None
        and code == code_digest(form.content)
        and all(map(plan.holds, form.support, form.support.values()))
    )


@dataclass
class Update:
    """How a hook in the repository differs from its original."""

    original: Original
    earlier: Earlier
    form: Form | None
    newer: dict[str, bytes] = field(default_factory=dict)  # each file that the original has changed, or added
    unlisted: list[str] = field(default_factory=list)  # what it needs now, and the header's `files` lacks
    obstacle: str = ""
    contested: list[str] = field(default_factory=list)  # those of them that the team has changed too


def compare(plan: Plan, original: Original, earlier: Earlier) -> Update:
    update, hook, entry = Update(original, earlier, earlier.form_of(original)), earlier.hook, earlier.entry
    if hook.handler:
        return update
    if (form := update.form) is None or (not form.folder and any(map(is_reserved, form.support))):
        update.obstacle = (
            "the copy does less than the original, which needs its own layout; "
            f"move {hook.path} away, adopt it again, and carry your header over"
        )
        return update
    copied = {**plan.provenance.files, hook.filename: entry.code if entry else None}
    offered = {path: plan.read(source) for path, source in form.support.items()} | {hook.filename: form.content}
    for path, content in offered.items():
        there = None if (ours := plan.content(path)) is None else plan.digest(ours)
        if plan.digest(content) not in (there, copied.get(path)):
            update.newer[path] = content
            update.contested += [path] if there != copied.get(path) else []
    known = (*hook.files, *(entry.files if entry else ()))  # What the team has unlisted stays so.
    needed = form.listed if not form.folder or not (entry and entry.files) else []
    update.unlisted = [path for path in needed if not any(f"{path}/".startswith(f"{each}/") for each in known)]
    if update.contested:
        doubt = "you have changed" if entry else "nothing records whether you have changed"
        update.obstacle = f"the original differs, and {doubt} {first_few(update.contested)}; merge the diff by hand"
    elif update.newer:
        try:
            plan.require_sound(f"draft{form.suffix}", form)
        except CannotTake as why:
            update.obstacle = str(why)
    return update


@traces(spec="065", story="US-014", reqs=["REQ-065-276"])
def hold_together(plan: Plan, updates: Sequence[Update]) -> None:
    """A hook that stays as it is must keep the files that it shares, so the others that use them stay too."""
    covered = {each.earlier.hook.name for each in updates}
    others = [each for each in _with_entries(plan) if each.hook.name not in covered and each.hook.status != "retired"]
    for update in updates:
        for hook, entry in others:
            if not update.obstacle and (shared := sorted(update.newer.keys() & set(entry.files if entry else ()))):
                update.obstacle = (
                    f"it shares {first_few(shared)} with {hook.path}; update both at once, or retire that one"
                )
    held = [each for each in updates if each.obstacle]
    for one in held:  # The list grows.
        for other in updates:
            if not other.obstacle and (shared := sorted(one.newer.keys() & other.newer.keys())):
                other.obstacle = f"it shares {first_few(shared)} with {one.earlier.hook.path}, which is kept"
                held.append(other)


@traces(spec="065", story="US-014", reqs=["REQ-065-275", "REQ-065-276", "REQ-065-277"])
def settle_update(plan: Plan, update: Update, *, take: bool) -> Adopted:
    original, (hook, entry), form = update.original, update.earlier, update.form
    dropped = [path for path in entry.files if path not in form.support] if entry and form else []
    has_changed = bool(update.newer or update.unlisted or dropped)
    notes, outcome = list(_lacking_triggers(original, hook)), ""
    if update.obstacle:
        notes, outcome = [update.obstacle, *notes], "kept"
    elif has_changed and not take:
        notes, outcome = ["the original has changed; `hookbook adopt --update` takes that in", *notes], "available"
    elif form and not hook.handler:
        if has_changed:
            notes, outcome = [*notes, *_take(plan, update, form)], "taken"
        if has_changed or entry is None:  # The first release gave fewer notes.
            notes += original.notes
        plan.enter(original, hook.filename, form, entry)
    difference = _diff(plan, update) if take else ""
    files = list(update.newer.keys() - {hook.filename}) if outcome == "taken" else hook.files
    notes += _lacking_modes(plan, form) if form else ()
    return Adopted(original.shown, hook.path, sorted(files), list(dict.fromkeys(notes)), True, outcome, difference)


def _take(plan: Plan, update: Update, form: Form) -> Iterator[str]:
    hook = update.earlier.hook
    for path, content in update.newer.items():
        # A module may be a hook too, and so have a header of the team's.
        header, code = split_header(plan.content(path) or b"")[0], split_header(content)[1]
        joined = with_header(header.decode(), code.decode()).encode() if header else content
        if path in form.support:
            plan.copy(path, form.support[path], joined)
        else:
            plan.files[path] = joined
    if unlisted := update.unlisted:
        source = plan.content(hook.filename) or b""
        header = split_header(source)[0]
        plan.files[hook.filename] = source.replace(header, _listing(header, unlisted), 1)
        yield f"the header's `files` now lists {first_few(unlisted)} too"
    if not form.folder and update.original.script and hook.runner not in ((), runner := update.original.script.runner):
        yield f"the original is run with `{' '.join(runner)}`, and the header's `runner` says otherwise"


def _listing(header: bytes, paths: Sequence[str]) -> bytes:
    """The header with these paths in its `files`, and otherwise as it was."""
    listed = ", ".join(map(toml, paths)).encode()
    first_table = _FIRST_TABLE.search(header)
    if found := _FILES_KEY.search(header, 0, first_table.start() if first_table else len(header)):
        return header[: found.end()] + listed + b", " + header[found.end() :]
    fence, rest = header.split(b"\n", 1)
    marker, ending = fence.partition(b"---")[0], b"\r\n" if fence.endswith(b"\r") else b"\n"
    return fence + b"\n" + marker + b"files = [" + listed + b"]" + ending + rest


def drop_unneeded(plan: Plan, before: Sequence[Entry]) -> Iterator[tuple[str, str]]:
    """A hook may load whatever is in its folder, so what the original has dropped goes too. Notes are by hook."""
    needed = {path for entry in plan.provenance.hooks for path in entry.files}
    named = {path for hook in plan.catalog.hooks.values() for path in (hook.filename, *hook.files)}
    for entry in before:
        for path in (path for path in entry.files if path not in needed and (plan.folder / path).is_file()):
            if path in named or code_digest(plan.content(path) or b"") != plan.provenance.files.get(path):
                yield entry.file, f"the original no longer needs {path}; if you do not either, delete it and unlist it"
            else:
                plan.removed.add(path)
                yield entry.file, f"{path} is removed, since the original no longer needs it"


def _lacking_triggers(original: Original, hook: Hook) -> Iterator[str]:
    """The header is the team's, so a registration that it lacks is only pointed out."""
    for entry in original.draft.on if original.script is None or original.script.uses else ():
        matcher, condition = str(entry.get("matcher", "")), entry.get("if", "")
        if not any(
            on.event == entry["event"]
            and (on.matcher == matcher or all(matches(on.matcher, name) for name in matcher.split("|")))
            and on.condition in ("", condition)
            and on.args == entry.get("args", ())
            for on in hook.on
        ):
            yield f"the original is also registered as {toml(entry)}, which the header's `on` lacks"


def _lacking_modes(plan: Plan, form: Form) -> Iterator[str]:
    """A team may have taken the right away to switch a check off, so this too is only pointed out."""
    for path, source in form.support.items():
        is_kept = path not in plan.files and (plan.folder / path).is_file()
        if is_kept and os.access(source, os.X_OK) and not os.access(plan.folder / path, os.X_OK):
            yield f"the original's {path} is executable, and the copy is not"


def _diff(plan: Plan, update: Update) -> str:
    lines: list[str] = []
    for path in update.newer if update.contested else ():
        ours, theirs = (
            split_header(each)[1].decode(errors="replace") for each in (plan.content(path) or b"", update.newer[path])
        )
        lines += diff(ours, theirs, f"hooks/{path}", "the original")
    return "\n".join(lines)

"""Telling the entries that hookbook registered for a set from everyone else's.

The client strips any marker from an entry, so they are compared with what the deployments' records list (RUL-061).
"""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from hookbook import traces
from hookbook.catalog.registration import PYTHON_OPTIONS
from hookbook.clients.claude_code.hooks_table import Registration, read_table, words
from hookbook.clients.claude_code.places import PLUGIN_ROOT
from hookbook.clients.claude_code.roll_call import answers_for
from hookbook.deploy.layout import Layout, spare_folder
from hookbook.deploy.store.record import Copy, Record, names_script, read_record
from hookbook.deploy.store.switch import bridge_records, other_records


class Claim(NamedTuple):
    plain: list[Registration]  # exactly as a record lists them
    inferred: list[Registration]  # edited, made for another place, or with their record gone

    @property
    def entries(self) -> list[Registration]:
        return [*self.plain, *self.inferred]


class _Candidate(NamedTuple):
    """An entry in the form that hookbook writes, for a script in a folder that has the set's name."""

    entry: Registration
    script: Path
    is_here: bool
    portable: Registration  # as a record would list it

    def resembles(self, recorded: Registration) -> bool:
        return self.entry.event == recorded.event and f"{PLUGIN_ROOT}/{self.script.name}" in recorded.argv

    def has_arguments_of(self, recorded: Registration) -> bool:
        """The interpreter is left out, since each machine has its own."""
        return self.portable.argv[1:] == recorded.argv[1:]

    @property
    def has_our_options(self) -> bool:
        return self.portable.argv[1:4] == (*PYTHON_OPTIONS, f"{PLUGIN_ROOT}/{self.script.name}")


class _Scriptless:
    """Knows the entries of the hooks that have no script. They name no folder, and the user may have equal ones.

    So they are counted: as many as a record lists are ours, and any others at first sight stay the user's (RUL-078).
    """

    def __init__(self, layout: Layout, copy: Copy) -> None:
        self._layout, self._has_record = layout, copy.record is not None
        self._stored: Counter[str] = Counter()
        for record in (copy.record, *bridge_records(copy.folder)):
            self._stored |= self._listed_by(record)
        self._earlier = {key for record in other_records(copy.folder) for key in self._listed_by(record)}
        self._coming: Counter[str] = Counter()
        self._theirs: Counter[str] | None = None

    def _listed_by(self, record: Record | None) -> Counter[str]:
        entries = read_table(record.events) if record and record.scope is self._layout.scope else []
        return Counter(self._key(each) for each in entries if not names_script(each))

    def _key(self, entry: Registration) -> str:
        return self._layout.unspelt(entry).key

    def expect(self, record: Record) -> None:
        self._coming, self._theirs = self._listed_by(record), None

    @traces(spec="012", story="US-027", reqs=["REQ-012-282"])
    def claim(self, entries: list[Registration], *, was_deployed: bool) -> list[Registration]:
        """`was_deployed` says that the file has entries of this set, as it may have on a machine without the copy."""
        present = Counter(map(self._key, entries))
        if self._theirs is None:
            self._theirs = present - (self._coming if was_deployed and not self._has_record else self._stored)
        known, by_key = {*self._stored, *self._earlier, *self._coming}, {self._key(each): each for each in entries}
        return [by_key[key] for key in (present - self._theirs).elements() if key in known]


class Ownership:
    """Knows a set's entries in one scope's settings file."""

    def __init__(self, layout: Layout, copy: Copy) -> None:
        self._layout, self._copy = layout, copy
        self._folder = Path(os.path.realpath(layout.folder))
        self._deployed = _with_scripts(copy.record)
        records = (copy.record, *other_records(copy.folder))
        self._recorded = {each.key: each for record in records for each in _with_scripts(record)}
        self._scriptless = _Scriptless(layout, copy)
        self._was_deployed = layout.backups.exists()

    def expect(self, record: Record) -> None:
        """Know the entries of `record` too."""
        self._recorded |= {each.key: each for each in _with_scripts(record)}
        self._scriptless.expect(record)

    @traces(spec="030", story="US-006", reqs=["REQ-030-184"])
    def claim(self, entries: Iterable[Registration]) -> Claim:
        entries = list(entries)
        candidates = [found for entry in entries if (found := self._candidate(entry))]
        plain = [each for each in candidates if each.is_here and each.portable.key in self._recorded]
        rest = [each for each in candidates if each.is_here and each.portable.key not in self._recorded]
        # After a move, or with dotfiles from another machine, all of our entries name another place.
        moved = [] if plain else [each for each in candidates if not each.is_here]
        inferred = [*filter(self._is_orphan, rest), *self._edited(plain, rest), *self._from_elsewhere(moved)]
        roll_calls = [entry for entry in entries if answers_for(entry.handler) == self._layout.name]
        scriptless = self._scriptless.claim(entries, was_deployed=bool(roll_calls))
        doubtful = {each.entry.key for each in inferred}
        return Claim(
            [*(each.entry for each in plain), *roll_calls, *scriptless],
            [entry for entry in entries if entry.key in doubtful],
        )

    def _candidate(self, entry: Registration) -> _Candidate | None:
        read = self._layout.unspelt(entry)
        line = words(read.handler, self._layout.project) if isinstance(read.handler.get("args"), list) else []
        for position, word in enumerate(line[1:], 1):
            if not os.path.isabs(word) or "\0" in word:
                continue
            script = Path(word)
            folder = Path(os.path.realpath(script.parent))
            is_here = self._folder == folder or spare_folder(self._folder) == folder.parent
            if is_here or self._has_our_name(script.parent):
                argv = [*read.argv[:position], f"{PLUGIN_ROOT}/{script.name}", *read.argv[position + 1 :]]
                return _Candidate(entry, script, is_here, read.running(argv))
        return None

    def _has_our_name(self, folder: Path) -> bool:
        usual = self._layout.folder
        return folder.parts[-2:] == usual.parts[-2:] or folder.parent.parts[-2:] == spare_folder(usual).parts[-2:]

    def _is_orphan(self, candidate: _Candidate) -> bool:
        """Whether it ran a script of a copy whose record is gone."""
        if self._copy.record is None and candidate.script.name in self._copy.edited:
            return True
        has_lost_copy = self._copy.record is None and self._was_deployed
        return not os.path.exists(candidate.script) and (has_lost_copy or candidate.has_our_options)

    def _edited(self, plain: list[_Candidate], rest: list[_Candidate]) -> Iterator[_Candidate]:
        """For each deployed entry that is missing, one that stands in its place. A further one is the user's."""
        present, rest = {each.portable.key for each in plain}, list(rest)
        for recorded in (each for each in self._deployed if each.key not in present):
            if alike := [each for each in rest if each.resembles(recorded)]:
                nearest = next((each for each in alike if each.entry.matcher == recorded.matcher), alike[0])
                rest.remove(nearest)
                yield nearest

    def _from_elsewhere(self, moved: list[_Candidate]) -> Iterator[_Candidate]:
        """Those that a record lists, and beside them the dead ones of a revision that this machine never had."""
        listed = [
            each
            for each in moved
            for recorded in self._listed_for(each.script)
            if each.resembles(recorded) and each.has_arguments_of(recorded)
        ]
        yield from listed
        former = {each.script.parent for each in listed or ([] if self._recorded else moved)}
        for each in moved:
            if each.script.parent in former and each.has_our_options and not os.path.exists(each.script):
                yield each

    def _listed_for(self, script: Path) -> Iterable[Registration]:
        """A script that is still there, as after a project was copied, must have a record of this scope beside it."""
        if not os.path.exists(script):
            return self._recorded.values()
        record = read_record(script.parent)
        return _with_scripts(record) if record and record.scope is self._layout.scope else ()


def _with_scripts(record: Record | None) -> list[Registration]:
    return [each for each in read_table(record.events) if names_script(each)] if record else []

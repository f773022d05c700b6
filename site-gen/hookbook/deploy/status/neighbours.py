"""Trouble that comes from other registrations: one that repeats a hook of ours, and one that blocks every call."""

from collections.abc import Iterator
from itertools import combinations
from pathlib import Path

from hookbook import traces
from hookbook.clients.claude_code.all_hooks import HookSource
from hookbook.clients.claude_code.missing_scripts import REFUSED, blocking_script
from hookbook.deploy.status.deployed import DeployedSet
from hookbook.deploy.status.model import Problem
from hookbook.deploy.status.survey import Installation, repeated
from hookbook.text import first_few


@traces(spec="030", story="US-006", reqs=["REQ-030-015"])
def doubles(sets: list[DeployedSet], foreign: list[Installation]) -> Iterator[Problem]:
    """Of the installations that load."""
    pairs = [(one, other.installation) for one, other in combinations(sets, 2)]
    for deployed, other in [*pairs, *((deployed, other) for deployed in sets for other in foreign)]:
        one = deployed.installation
        scripts = {
            name: file
            for name, file in deployed.scripts.items()
            if one.registrations_of(file, deployed.headers.get(name))
        }
        if hooks := repeated(one.layout.name, one.route, scripts, other, deployed.headers.values()):
            cause = f"Registered twice, in {one.place} and in {other.place}, and so run twice: {first_few(hooks)}."
            keep = f"To keep the first, {other.removal}"
            yield Problem(cause, f"{keep}; to keep the second, {one.removal}." if other.layout.name else f"{keep}.")


@traces(spec="030", story="US-006", reqs=["REQ-030-171"])
def blockers(sets: list[DeployedSet], sources: list[HookSource], start: Path) -> Iterator[Problem]:
    """Other tools' entries whose script is gone. A script of ours is reported with its set."""
    ours = {(each.installation.plugin_root, entry.key) for each in sets for entry in each.installation.entries}
    for source in sources:
        others = [each for each in source.registrations if source.loads and (source.root, each.key) not in ours]
        for each in others:
            if script := blocking_script(each, start, source.root):
                is_narrowed = each.matcher not in ("", "*") or "if" in each.handler
                refused = f"every {REFUSED[each.event]}{' that it matches' if is_narrowed else ''}"
                entry = f"{each.event} {each.matcher}".strip()
                cause = (
                    f"An entry for {entry} in {source.place} runs {script}, which is missing, so it blocks {refused}."
                )
                yield Problem(cause, "Restore that script, or remove the entry.")

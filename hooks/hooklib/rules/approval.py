"""The reasons to withhold approval from a command line. A line that has none only reads, and is approved."""

from __future__ import annotations

from ..model.effects import Access, Effects, Run, Unknown
from ..model.settings import Settings
from ..model.tags import traces

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterator


@traces(spec="025", story="US-400", reqs=["REQ-025-401"])
@traces(spec="025", story="US-005", reqs=["REQ-025-002", "REQ-025-003", "REQ-025-004", "REQ-025-005"])
def objections(effects: Effects, settings: Settings, trusted: Collection[Run | Unknown | Access] = ()) -> Iterator[str]:
    """Every reason to withhold approval. A `trusted` run, or gate, is taken on the team's word."""
    if not effects.runs and not effects.unknowns:
        yield "there is no command"
    # A team's edited copy of the hook may not declare these settings.
    if effects.unknowns and (settings.values.get("scratch", ()) or settings.values.get("also_approve", ())):
        from .leeway import excused

        trusted = {*trusted, *excused(effects, settings)}
    yield from (str(unknown) for unknown in effects.unknowns if unknown.run not in trusted and unknown not in trusted)
    from ..paths.readable import Readable  # Half of all commands never get this far.

    readable = Readable(settings["readable"], effects.places)
    for change in (*effects.writes, *effects.deletions):
        if change not in trusted and (change.run not in trusted or not readable.is_in_project(change)):
            yield f"it changes {change}"
    yield from filter(None, map(readable.refuses_repository, effects.repositories))
    yield from filter(None, map(readable.refuses_reading, effects.reads))
    yield from filter(None, map(readable.refuses_listing, effects.listings))
    for run in (*effects.lookups, *(run for _, run in effects.fetches)):
        if not settings["network_reads"] and run not in trusted:
            yield "network reads are switched off"
    for url, _ in effects.fetches:
        from .addresses import refuses_url

        yield from filter(None, [refuses_url(url)])
    yield from against_permission_rules(effects, [run for run in effects.runs if run in trusted])


def against_permission_rules(effects: Effects, trusted: list[Run]) -> Iterator[str]:
    from .permission_sources import UnreadableSettings, rule_lists

    try:
        lists = list(rule_lists(effects.places))
    except UnreadableSettings as source:
        yield f"the permission rules in {source} cannot be read"
        return
    if lists:
        from .permission_rules import covered

        yield from covered(effects, lists, trusted)

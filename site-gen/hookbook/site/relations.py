"""The site's cross-references: which hooks fire on the same calls, and what cites each ruling."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import product

from hookbook import traces
from hookbook.catalog.model import Catalog, Hook, Rule
from hookbook.clients.claude_code.events import EVENTS, TOOLS
from hookbook.clients.claude_code.matchers import fires
from hookbook.site.model import Site
from hookbook.site.prose import ID
from hookbook.trace.matrix import Row


def fellow_hooks(catalog: Catalog, hook: Hook) -> list[Hook]:
    """The other deployed hooks that fire on one of this hook's calls."""
    return [
        other
        for other in catalog.deployable_hooks
        if other is not hook
        and any(a.event == b.event and _overlap(a.event, a.matcher, b.matcher) for a, b in product(hook.on, other.on))
    ]


@cache
def _overlap(event: str, one: str, other: str) -> bool:
    field = EVENTS[event].matches
    if not field or one == other or {one, other} & {"", "*"}:
        return True
    values = {*TOOLS, *EVENTS[event].values, *re.findall(r"[\w-]+", f"{one} {other}")}
    calls = ({"hook_event_name": event, field: value} for value in values)
    return any(fires(event, one, call) and fires(event, other, call) for call in calls)


@traces(spec="045", story="US-008", reqs=["REQ-045-445"])
def rows_by_line(site: Site) -> dict[str, dict[int, list[Row]]]:
    """By path and line, the rows of the requirements that the line cites, implements or tests."""
    places = {
        id: {*(part.location for part in row.implementations), *(test.location for test in row.tests)}
        for id, row in site.matrix.items()
    }
    for claim in site.catalog.claims:
        for cited in (cited for cited in claim.traces if cited.id in places):
            places[cited.id].update((claim.location, *(claim.implemented_at if isinstance(claim, Rule) else ())))
    found: dict[str, dict[int, list[Row]]] = {}
    for id, row in site.matrix.items():
        for place in places[id]:
            found.setdefault(place.path, {}).setdefault(place.line, []).append(row)
    return found


@traces(spec="040", story="US-007", reqs=["REQ-040-008"])
def ruling_backlinks(catalog: Catalog) -> dict[str, dict[str, list[str]]]:
    """For each ruling, the hooks, requirements and rulings that cite it."""
    backlinks: dict[str, dict[str, list[str]]] = {id: {} for id in catalog.rulings}
    for kind, name, id in dict.fromkeys(_citations(catalog)):
        if id in backlinks and id != name:
            backlinks[id].setdefault(kind, []).append(name)
    return backlinks


def _citations(catalog: Catalog) -> Iterator[tuple[str, str, str]]:
    for hook in catalog.hooks.values():
        ids = [*(citation.id for citation in hook.rulings), *ID.findall(hook.docstring)]
        yield from (("hook", hook.name, id) for id in ids)
    for requirement in catalog.requirements.values():
        yield from (("requirement", requirement.id, citation.id) for citation in requirement.rulings)
    for ruling in catalog.rulings.values():
        yield from (("ruling", ruling.id, id) for id in ID.findall(ruling.body))

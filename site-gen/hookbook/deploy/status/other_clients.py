"""`hookbook status --client`: whether each hook is live in a client other than Claude Code, going by its files."""

from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from hookbook import traces
from hookbook.catalog.load import Source
from hookbook.clients.claude_code.loading import Obstacle
from hookbook.clients.claude_code.settings import InvalidSettings, read_settings
from hookbook.clients.client import Client
from hookbook.deploy.layout import Layout
from hookbook.deploy.status.deployed import DeployedSet
from hookbook.deploy.status.exceptions import PolicyHere
from hookbook.deploy.status.model import Exceptions, Inquiry, Problem, Report, Row
from hookbook.deploy.status.neighbours import doubles
from hookbook.deploy.status.reach import Reach
from hookbook.deploy.status.report import repository_problems
from hookbook.deploy.status.revisions import revision_of
from hookbook.deploy.status.rows import HookRows
from hookbook.deploy.status.survey import Installation, is_dropped, shared_with, survey


@traces(spec="080", story="US-493", reqs=["REQ-080-524", "REQ-080-525", "REQ-080-526"])
def client_status(client: Client, source: Source, layout: Layout, start: Path) -> Report:
    """`layout` is that of the project that `start` is in."""
    here = replace(layout, project=start)
    found = [each for each in survey(here) if each.layout.name]
    # A file of Claude Code's that the client drops is no fault if the set has a deployment of its own.
    own = {each.layout.name for each in found}
    found += [each for each in shared_with(here) if not (each.layout.name in own and is_dropped(client, each.layout))]
    reachable = {each.layout.name for each in found if each.registrations}
    unread = [each for each in survey(layout) if each.layout.name and each.layout.name not in reachable]
    unread = [each for each in unread if each.layout not in [one.layout for one in found]]
    rows: list[Row] = []
    exceptions = []
    problems = [each for scope in here.read_at_start() for each in _unreadable(scope)]
    sets, loading = [DeployedSet(each, source, client) for each in (*found, *unread)], []
    for deployed in sets:
        installation, place = deployed.installation, deployed.layout
        obstacles = list(client.obstacles(place.settings, place.scope, start))
        if installation in unread:
            cause = f"A session that starts in {start} does not read {place.settings}, which registers {place.name}."
            obstacles = [Obstacle(cause, f"Start {client.title} in {place.project}, or deploy in user scope.")]
        policy = PolicyHere(deployed, start)
        exceptions.append(Exceptions(place.name, place.scope, installation.route, policy.sentences))
        hooks, off = (
            HookRows(deployed, policy, Reach(obstacles), None),
            dict(_switched_off(client, deployed, start)),
        )
        route = installation.route if place.client else "claude-settings"
        rows += [replace(row, route=route, live=False if row.hook in off else row.live) for row in hooks.rows]
        problems += [Problem(each.cause, each.fix) for each in (*obstacles, *off.values())]
        problems += [*deployed.problems(loads=not any(_unreadable(place))), *hooks.problems]
        loading += [] if obstacles else [deployed]
    problems += [*doubles(loading, []), *repository_problems(source, layout, sets)]
    detail = f"{client.title} was not asked. Whether it loads and trusts the hooks was read from its files."
    revisions = [revision_of(each.installation, source) for each in sets]
    return Report(rows, list(dict.fromkeys(problems)), str(start), Inquiry("not asked", detail), revisions, exceptions)


def _unreadable(layout: Layout) -> Iterator[Problem]:
    try:
        read_settings(layout.settings, allow_comments=layout.allows_comments)
    except InvalidSettings as error:
        yield Problem(f"{error.cause}.", "Mend it. Until then, none of its hooks runs.")


def _switched_off(client: Client, deployed: DeployedSet, start: Path) -> Iterator[tuple[str, Obstacle]]:
    installation: Installation = deployed.installation
    off = client.switched_off(installation.layout.settings, start)
    by_read_key = {
        installation.layout.unspelt(each).key: off[each.key] for each in installation.entries if each.key in off
    }
    for hook, filename in deployed.scripts.items():
        for registration in installation.registrations_of(filename):
            if registration.key in by_read_key:
                yield hook, by_read_key[registration.key]

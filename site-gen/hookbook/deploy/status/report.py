"""`hookbook status`: is each hook registered, current and live, and if not, why."""

from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from hookbook import traces
from hookbook.catalog.load import Source
from hookbook.clients.claude_code.all_hooks import hook_sources
from hookbook.clients.claude_code.loading import SettingsFile, hook_path, settings_files, switches
from hookbook.clients.claude_code.places import Scope
from hookbook.deploy.layout import Layout
from hookbook.deploy.status.deployed import DeployedSet
from hookbook.deploy.status.exceptions import PolicyHere
from hookbook.deploy.status.inquiry import UNANSWERABLE, Answers, inquire, unexplained
from hookbook.deploy.status.model import Exceptions, Problem, Report, Row
from hookbook.deploy.status.neighbours import blockers, doubles
from hookbook.deploy.status.reach import Reach, obstacles_to
from hookbook.deploy.status.revisions import revision_of
from hookbook.deploy.status.rows import HookRows
from hookbook.deploy.status.survey import Installation, out_of_reach, survey


@traces(spec="030", story="US-006", reqs=["REQ-030-014", "REQ-030-015", "REQ-030-163", "REQ-030-165"])
def status(source: Source, layout: Layout, start: Path, *, confirm: bool = False) -> Report:
    """Every set of a session that starts in `start`, compared with `source` where it came from there."""
    layout = replace(layout, project=start)
    found, files, sources = survey(layout), settings_files(layout), list(hook_sources(layout))
    sets = [DeployedSet(each, source) for each in _meant_to_run(found, out_of_reach(layout))]
    if any(each.layout.scope is Scope.managed for each in sets) and switches(files, "managed plugin"):
        inquiry, answers = UNANSWERABLE, Answers()
    else:
        inquiry, answers = inquire(sets, sources, start, confirm=confirm)
    reach = {
        each.installation: Reach(obstacles_to(each.installation, files, start), answers.get(each.installation))
        for each in sets
    }
    rows: list[Row] = []
    exceptions = []
    problems = list(_not_loading(reach, files, start))
    for each in sets:
        policy = PolicyHere(each, start)
        exceptions.append(Exceptions(each.layout.name, each.layout.scope, each.installation.route, policy.sentences))
        hooks = HookRows(each, policy, reach[each.installation], hook_path(files))
        rows += hooks.rows
        problems += [*each.problems(loads=reach[each.installation].loads), *hooks.problems]
    foreign = [each for each in found if not each.layout.name and not obstacles_to(each, files, start)]
    problems += doubles([each for each in sets if reach[each.installation].loads], foreign)
    problems += blockers(sets, sources, start)
    problems += repository_problems(source, layout, sets)
    revisions = [revision_of(each.installation, source) for each in sets]
    return Report(rows, list(dict.fromkeys(problems)), str(start), inquiry, revisions, exceptions)


def _meant_to_run(found: list[Installation], unread: list[Installation]) -> list[Installation]:
    """Our sets. One that is switched off or out of reach is no fault if the session gets it in another way."""
    sets = [each for each in found if each.layout.name]
    working = {each.layout.name for each in sets if each.enabled and each.registrations}
    shown = [each for each in sets if each.enabled or each.layout.name not in working]
    return shown + [each for each in unread if each.layout.name not in working]


def _not_loading(reach: dict[Installation, Reach], files: list[SettingsFile], start: Path) -> Iterator[Problem]:
    """The broken files, and whatever stops a set. What the client has shown to stop nothing is left out."""
    disproved = {obstacle for each in reach.values() if each.answer for obstacle in each.obstacles}
    broken = [mistake for file in files for mistake in file.mistakes if mistake not in disproved]
    stopping = [obstacle for each in reach.values() if not each.loads for obstacle in each.obstacles]
    yield from (Problem(obstacle.cause, obstacle.fix) for obstacle in (*broken, *stopping))
    yield from unexplained([each for each, its in reach.items() if not its.loads and not its.obstacles], start)


def repository_problems(source: Source, layout: Layout, sets: list[DeployedSet]) -> Iterator[Problem]:
    name = source.catalog.name
    if not any(source.shipped or each.layout.name == name for each in sets):
        first = "Run" if source.catalog.deployable_hooks else "No hook is active or on trial. Make one so, then run"
        fix = f"{first} `hookbook deploy{layout.scope_option}{source.root_option}`."
        yield Problem(f"{name} is not deployed in any scope.", fix)
    if source.catalog.findings:
        cause = f"The repository has mistakes, so nothing was compared with it: {source.catalog.findings[0]}"
        yield Problem(cause, f"Run `hookbook check{source.root_option}`.")

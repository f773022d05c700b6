"""`hookbook deploy`: bundle the hooks, test a staged copy, and only then register it."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from hookbook import UsageError, traces
from hookbook.catalog.load import Source
from hookbook.clients.claude_code.loading import settings_files, switches
from hookbook.clients.claude_code.places import Scope
from hookbook.deploy import advice, conflicts
from hookbook.deploy.activation import activate, remove_plugin, remove_settings_copy
from hookbook.deploy.layout import AUTHORIZER, Layout, Route
from hookbook.deploy.preview import hook_changes, preview
from hookbook.deploy.routes import git_exclude, links, plugin_route
from hookbook.deploy.routes.plugin_route import RESTART
from hookbook.deploy.status.survey import survey
from hookbook.deploy.store import switch
from hookbook.deploy.store.bundle import Bundle, choose_python, make_bundle
from hookbook.deploy.store.origin import origin_of, read_origin, write_origin
from hookbook.deploy.store.record import Choice, Copy, Record
from hookbook.deploy.target import Target, opened
from hookbook.evidence.results import Result
from hookbook.evidence.runner import Progress
from hookbook.text import first_few


class Options(NamedTuple):
    route: Route = Route.settings
    choice: Choice | None = None  # None keeps the last deploy's
    python: str | None = None
    force: bool = False
    dry_run: bool = False


class Output(NamedTuple):
    lines: list[str]
    warnings: list[str]


@traces(spec="030", story="US-006", reqs=["REQ-030-001", "REQ-030-002", "REQ-030-007", "REQ-030-018", "REQ-030-019"])
def deploy(source: Source, layout: Layout, options: Options, progress: Progress | None = None) -> Output:
    source.catalog.require_sound()
    if not source.catalog.deployable_hooks:
        stale = [each for each in survey(layout) if each.layout.name == layout.name]
        warnings = [f"earlier hooks are still registered in {each.place}; {each.removal}." for each in stale]
        return Output(["There is nothing to deploy: no hook is active or on trial."], warnings)
    route = options.route
    if route is Route.plugin and layout.client:
        raise UsageError(f"--plugin is for Claude Code; leave it out to deploy to {layout.client.title}")
    if route is Route.plugin:
        plugin_route.require_claude(layout)
    if not options.dry_run:
        for folder in (layout.base, layout.copy(route).parent.parent):
            folder.mkdir(parents=True, exist_ok=True)
    with opened(layout, lock=not options.dry_run) as target:
        return _deploy_to(target, source, options, progress)


def _deploy_to(target: Target, source: Source, options: Options, progress: Progress | None) -> Output:
    layout, route, copy = target.layout, options.route, target.copies[options.route]
    last, foreign = _last_record(target, route), conflicts.from_other_repositories(target, route, source)
    choice = options.choice or (last.choice if last and not foreign else Choice())
    python = choose_python(layout, route, options.python, last.python if last else None)
    bundle = make_bundle(source, layout, route, choice, python)
    record = bundle.record
    target.expect(record)
    conflicts.require_room(target, route, bundle)
    warnings = list(conflicts.takeovers(foreign, bundle, force=options.force, dry_run=options.dry_run))
    target.require_unedited(route, force=options.force or options.dry_run)
    warnings += [*conflicts.second_runs(target, route, bundle), *_warnings(target, route, bundle, last)]
    changes = preview(target, route, bundle)
    _require_writable_settings(target, route, record)
    named = hook_changes(last, record, is_done=not options.dry_run)
    named += target.doubtful_removals(record if route is Route.settings else None)
    if options.dry_run:
        if copy.edited and not options.force:
            warnings.append(f"{copy.folder} was edited by hand, so this deploy needs --force.")
        return Output([*changes, *named, "Nothing was changed." if changes else "Nothing would change."], warnings)

    staged, results = _stage(copy, bundle, progress)
    first_of_kind = {(each.example.hook, each.warning): each.example.location for each in reversed(results)}
    warnings += [f"{location}: {warning}" for (_, warning), location in reversed(first_of_kind.items()) if warning]
    if staged or record.scope is not Scope.project:  # A committed copy that is up to date stays as it is.
        origin = origin_of(source, record.scope, None if foreign else read_origin(copy.folder))
        write_origin(staged or copy.folder, origin)
    _register(target, route, record, staged)
    if layout.scope is Scope.local and (visible := git_exclude.visible(layout)):
        warnings.append(f"a .gitignore makes git see {first_few(visible)}; keep that out of your commits.")
    lines = [f"Examples passed: {sum(each.outcome == 'passed' for each in results)}."] if staged else []
    lines += _summary(target, route, record, changed=bool(staged or changes))
    steps = advice.next_steps(layout.client, layout, changed=bool(staged or changes)) if layout.client else ()
    return Output([*lines, *named, *_left_out(bundle), *target.notes, *steps], warnings)


def _last_record(target: Target, route: Route) -> Record | None:
    """The deploy whose choices hold: the last one in this scope, by whichever route."""
    by_settings = None if target.neighbour else target.copies[Route.settings].record
    by_plugin = target.copies[Route.plugin].record
    if target.has_plugin:
        return by_plugin or by_settings
    return by_settings or (by_plugin if route is Route.plugin else None)


def _require_writable_settings(target: Target, route: Route, record: Record) -> None:
    if route is Route.plugin:
        plugin_route.require_installable(target.layout, target.editor, target.unregister)
        return
    if target.layout.scope is Scope.local:
        git_exclude.require_untracked(target.layout)
    target.editor.require_possible(target.registering(record, target.layout.folder))
    if target.has_plugin:
        plugin_route.require_removable(target.layout, target.editor)


def _stage(copy: Copy, bundle: Bundle, progress: Progress | None) -> tuple[Path | None, list[Result]]:
    """A tested copy of the bundle, and its examples' results. None is needed if `copy` already is one."""
    if copy.intact and copy.record == bundle.record:
        return None, []
    with switch.staging(copy, bundle.record) as staged:
        bundle.write(staged)
        results = bundle.prove(staged, progress)
        bundle.seal(staged)
        return staged, results


def _register(target: Target, route: Route, record: Record, staged: Path | None) -> None:
    """Put the set on this route, and take it off the other."""
    layout = target.layout
    switch.forget_rollbacks(layout.copy(route))
    if layout.scope is Scope.local:
        own_links = [*links.our_links(layout), *links.missing_links(layout)] if route is Route.settings else []
        git_exclude.exclude(layout, sorted(set(own_links)))
    activate(target, route, record, staged)
    if route is Route.plugin:
        plugin_route.install(layout, target.editor, target.unregister)
        remove_settings_copy(target)
    else:
        links.add_links(layout)
        if target.has_plugin and plugin_route.has_claude():
            remove_plugin(target)


def _summary(target: Target, route: Route, record: Record, *, changed: bool) -> list[str]:
    layout, copy = target.layout, target.copies[route]
    place = f"the plugin {layout.plugin_id}" if route is Route.plugin else layout.settings
    what = f"{', '.join(record.hooks)}{' (the hooks that hookbook ships)' if record.shipped else ''}"
    if not changed:
        return [f"Already up to date: {what} in {copy.folder}."]
    lines = [f"Deployed {what} to {copy.folder}.", f"Registered in {place} ({layout.scope} scope)."]
    if target.editor.changed and target.editor.backup.exists():
        lines.append(f"The settings as they were: {target.editor.backup}")
    return [*lines, RESTART] if route is Route.plugin or target.has_plugin else lines


def _warnings(target: Target, route: Route, bundle: Bundle, last: Record | None) -> Iterator[str]:
    if client := target.layout.client:
        yield from advice.client_warnings(client, target.layout, bundle)
    else:
        files = settings_files(target.layout)
        obstacles = [*(mistake for file in files for mistake in file.mistakes), *switches(files, route.value)]
        yield from (f"{obstacle.cause} {obstacle.fix}" for obstacle in obstacles)
        yield from advice.sharing_warnings(target.layout, bundle) if route is Route.settings else ()
    yield from conflicts.other_sets(target.layout, bundle)
    if route is Route.plugin:
        yield from conflicts.losses_elsewhere(target, bundle)
    for hook in sorted({rule.hook for rule in bundle.catalog.team_rules} - bundle.record.hooks.keys()):
        idle = [rule.id for rule in bundle.catalog.team_rules if rule.hook == hook]
        yield f"these team rules do nothing without {hook}: {first_few(idle)}."
    if last and not last.shipped and bundle.record.shipped:
        yield "this is no hook repository, so the shipped hooks replace a repository's; see `hookbook rollback`."
    if route is Route.settings:
        for link in links.taken_links(target.layout):
            yield f"{link} is not installed, since something that is not ours is in its place and stays."
        needed = [target.layout.settings, *(target.layout.folder / path for path in bundle.record.files)]
        if target.layout.scope is Scope.project and (ignored := git_exclude.ignored(target.layout, needed)):
            yield f"git ignores {first_few(ignored)}, so the hooks will not work in a clone; mend your .gitignore."


def _left_out(bundle: Bundle) -> list[str]:
    names = [hook.name for hook in bundle.catalog.deployable_hooks if not bundle.record.choice.takes(hook.name)]
    if not names or bundle.record.name == AUTHORIZER:
        return []
    return [f"Left out until you deploy with --all: {', '.join(names)}."]

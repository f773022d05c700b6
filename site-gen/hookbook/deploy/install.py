"""`hookbook deploy`."""

from collections.abc import Iterator
from typing import NamedTuple

from hookbook import HookbookError, traces
from hookbook.catalog import require_sound
from hookbook.catalog.policy import TEAM_RULES_HOOK
from hookbook.deploy import links, plugin_route, switch
from hookbook.deploy.bundle import Bundle, Source, choose_python, make_bundle
from hookbook.deploy.layout import AUTHORIZER, Layout, Route, Scope, plugin_name
from hookbook.deploy.plugins import installs, marketplace_folder, plugins
from hookbook.deploy.preview import preview
from hookbook.deploy.record import Choice, Record
from hookbook.deploy.survey import Installation, repeated, survey
from hookbook.deploy.target import Target, listing, opened
from hookbook.deploy.validity import obstacles
from hookbook.evidence.runner import Progress

RESTART = "Sessions that are running keep the plugin's old registrations until they are restarted."


class Options(NamedTuple):
    route: Route = Route.settings
    choice: Choice | None = None  # None keeps the last deploy's
    python: str | None = None
    force: bool = False
    dry_run: bool = False


class Outcome(NamedTuple):
    lines: list[str]
    warnings: list[str]


@traces(spec="030", story="US-006", reqs=["REQ-030-001", "REQ-030-002", "REQ-030-007"])
def deploy(source: Source, layout: Layout, options: Options, progress: Progress | None = None) -> Outcome:
    require_sound(source.catalog)
    if not source.catalog.deployable_hooks:
        stale = [each for each in survey(layout) if each.layout.name == layout.name]
        warnings = [f"earlier hooks are still registered in {each.place}; {each.removal}." for each in stale]
        return Outcome(["There is nothing to deploy: no hook is active or on trial."], warnings)
    route = options.route
    if route is Route.plugin:
        plugin_route.require_claude(layout)
    if not options.dry_run:
        for folder in (layout.base, layout.copy(route).parent.parent):
            folder.mkdir(parents=True, exist_ok=True)
    with opened(layout, lock=not options.dry_run) as target:
        last = _last_record(target, route)
        python = choose_python(layout, route, options.python, last.python if last else None)
        bundle = make_bundle(source, layout, route, options.choice or (last.choice if last else Choice()), python)
        _require_room(target, route, bundle)
        target.require_unedited(route, force=options.force or options.dry_run)
        warnings = [*_second_runs(target, route, bundle), *_warnings(target, route, bundle, last)]
        changes = preview(target, route, bundle)
        if options.dry_run:
            if target.copies[route].edited and not options.force:
                warnings.append(f"{layout.copy(route)} was edited by hand, so this deploy needs --force.")
            return Outcome([*changes, "Nothing was changed." if changes else "Nothing would change."], warnings)
        lines = _carry_out(target, route, bundle, progress, changes=bool(changes))
        return Outcome([*lines, *_left_out(bundle), *target.notes], warnings)


def _last_record(target: Target, route: Route) -> Record | None:
    """The deploy whose choices hold: the last one in this scope, by whichever route."""
    by_settings = None if target.neighbour else switch.last_record(target.copies[Route.settings])
    by_plugin = switch.last_record(target.copies[Route.plugin])
    if target.has_plugin:
        return by_plugin or by_settings
    return by_settings or (by_plugin if route is Route.plugin else None)


def _carry_out(target: Target, route: Route, bundle: Bundle, progress: Progress | None, *, changes: bool) -> list[str]:
    layout, copy, record = target.layout, target.copies[route], bundle.record
    staged, lines = None, []
    if not (copy.intact and copy.record == record):
        with switch.staging(copy, record) as staged:
            bundle.write(staged)
            passed = bundle.prove(staged, progress)
        lines.append(f"Examples passed: {passed}.")
    target.activate(route, record, staged)
    if route is Route.plugin:
        plugin_route.install(layout, target.editor, target.unregister)
        target.remove_settings_copy()
    else:
        links.add_links(layout)
        if target.has_plugin and plugin_route.has_claude():
            target.remove_plugin()
    place = f"the plugin {layout.plugin_id}" if route is Route.plugin else layout.settings
    what = f"{', '.join(record.hooks)}{' (the hooks that hookbook ships)' if record.shipped else ''}"
    if not (staged or changes):
        return [f"Already up to date: {what} in {copy.folder}."]
    lines += [f"Deployed {what} to {copy.folder}.", f"Registered in {place} ({layout.scope} scope)."]
    if target.editor.changed and target.editor.backup.exists():
        lines.append(f"The settings as they were: {target.editor.backup}")
    return [*lines, *[RESTART] * (route is Route.plugin or target.has_plugin)]


def _require_room(target: Target, route: Route, bundle: Bundle) -> None:
    layout, copy = target.layout, target.copies[route]
    if clashing := [path for path in copy.strangers if path in bundle.contents]:
        raise HookbookError(f"hookbook did not deploy {listing(clashing)} in {copy.folder}; move that away first")
    if route is Route.settings and (other := target.neighbour):
        raise HookbookError(
            f"{layout.folder} holds the deployment of {other} scope, and each hook would run twice; "
            f"run `{layout.in_scope(other).command('undeploy')}` first"
        )
    market = plugin_name(layout.name)
    if route is Route.plugin and marketplace_folder(layout, market) and not plugin_route.is_ours(layout):
        raise HookbookError(
            f"the client already has a marketplace named {market} from another source; keep it and run "
            f"`claude plugin update {layout.plugin_id}`, or run `claude plugin marketplace remove {market}` first"
        )


@traces(spec="030", story="US-006", reqs=["REQ-030-012"])
def _second_runs(target: Target, route: Route, bundle: Bundle) -> Iterator[str]:
    """Refuses a deploy that would put a hook on both routes, and warns of any other second run."""
    layout = target.layout
    for other in survey(layout):
        hooks = repeated(layout.name, bundle.record.hooks, other, bundle.hooks)
        if not hooks or _is_replaced(target, route, other):
            continue
        twice = f"{listing(hooks)} would run twice, being registered in {other.place} too; {other.removal}"
        if other.layout.name and Route.plugin in (route, other.route):
            raise HookbookError(f"{twice} first")
        yield f"{twice}."
    if (layout.scope, route) == (Scope.user, Route.settings) and (projects := _projects_with_plugin(layout)):
        raise HookbookError(
            f"the hooks would run twice in {listing(projects)}, where the plugin {layout.plugin_id} is enabled; "
            "remove it there first, or pass --plugin"
        )


def _projects_with_plugin(layout: Layout) -> list[str]:
    """The user's settings reach every project, and the client lists the projects that have a plugin."""
    projects = {install.project for install in installs(layout, layout.plugin_id) if install.project}
    return sorted(
        str(project)
        for project in projects
        for plugin in plugins(layout._replace(project=project))
        if plugin.id == layout.plugin_id and plugin.enabled and plugin.scope is not Scope.user
    )


def _is_replaced(target: Target, route: Route, other: Installation) -> bool:
    """Whether this deploy takes the place of `other`. A plugin that two scopes enable runs once."""
    same_plugin = route is other.route is Route.plugin
    same_set = other.is_deployed and other.layout.name == target.layout.name
    return same_set and (same_plugin or other.layout.scope is target.layout.scope)


def _warnings(target: Target, route: Route, bundle: Bundle, last: Record | None) -> Iterator[str]:
    yield from (f"{obstacle.cause} {obstacle.fix}" for obstacle in obstacles(target.layout))
    if bundle.catalog.team_rules and TEAM_RULES_HOOK not in bundle.record.hooks:
        yield f"the team's command rules do nothing without {TEAM_RULES_HOOK}."
    if last and not last.shipped and bundle.record.shipped:
        yield "this is no hook repository, so the shipped hooks replace a repository's; see `hookbook rollback`."
    if route is Route.settings:
        for link in links.taken_links(target.layout):
            yield f"{link} is not ours and stays, so ours of that name is not installed."


def _left_out(bundle: Bundle) -> list[str]:
    names = [hook.name for hook in bundle.catalog.deployable_hooks if hook.name not in bundle.record.hooks]
    if not names or bundle.record.name == AUTHORIZER:
        return []
    return [f"Left out until you deploy with --all: {', '.join(names)}."]

"""What is in the way of a deploy: others' files, and registrations that would run a hook a second time."""

from collections.abc import Iterator

from msgspec.structs import replace

from hookbook import HookbookError, traces
from hookbook.catalog.load import Source
from hookbook.clients.claude_code.places import Scope
from hookbook.clients.claude_code.plugins import installs, marketplace_folder, plugins
from hookbook.deploy.layout import AUTHORIZER, Layout, Route, plugin_name
from hookbook.deploy.routes import plugin_route
from hookbook.deploy.status.survey import Installation, repeated, survey
from hookbook.deploy.store.bundle import Bundle
from hookbook.deploy.store.origin import is_from_another, read_origin
from hookbook.deploy.store.record import Copy
from hookbook.deploy.target import Target
from hookbook.text import first_few


def require_room(target: Target, route: Route, bundle: Bundle) -> None:
    layout, copy = target.layout, target.copies[route]
    if clashing := [path for path in copy.strangers if path in bundle.contents]:
        raise HookbookError(f"hookbook did not deploy {first_few(clashing)} in {copy.folder}; move that away first")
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


def from_other_repositories(target: Target, route: Route, source: Source) -> list[Copy]:
    """The copies that this deploy would replace or remove, and that another repository of this name has deployed."""
    in_use = {Route.settings: not target.neighbour, Route.plugin: route is Route.plugin or target.has_plugin}
    return [copy for each, copy in target.copies.items() if in_use[each] and is_from_another(copy, source)]


@traces(spec="030", story="US-006", reqs=["REQ-030-187"])
def takeovers(copies: list[Copy], bundle: Bundle, *, force: bool, dry_run: bool) -> Iterator[str]:
    """Refuses to replace another repository's deployment without `force`. One with the same files loses nothing."""
    for copy in copies:
        if copy.record is None or copy.record.files == bundle.record.files:
            continue
        origin = read_origin(copy.folder)
        whose = f"{copy.folder} holds {first_few(list(copy.record.hooks))} from another repository named "
        whose += f"{copy.record.name} ({origin.folder})" if origin and origin.folder else copy.record.name
        if not (force or dry_run):
            raise HookbookError(
                f"{whose}. To keep both, give this one another `name` under [tool.hookbook] in pyproject.toml; "
                "to replace that one, pass --force"
            )
        yield f"{whose}, so this deploy needs --force." if not force else f"{whose}, and this deploy replaces that."


@traces(spec="030", story="US-006", reqs=["REQ-030-012", "REQ-030-026"])
def second_runs(target: Target, route: Route, bundle: Bundle) -> Iterator[str]:
    """Refuses a deploy that would put a hook on both routes, and warns of any other second run."""
    layout = target.layout
    for other in survey(layout):
        hooks = repeated(layout.name, route, bundle.record.hooks, other, bundle.hooks)
        if not hooks or _is_replaced(target, route, other):
            continue
        twice = f"{first_few(hooks)} would run twice, being registered in {other.place} too; {other.removal}"
        if other.layout.name and Route.plugin in (route, other.route):
            raise HookbookError(f"{twice} first")
        yield f"{twice}."
    if (layout.scope, route) == (Scope.user, Route.settings) and (projects := _projects_with_plugin(layout)):
        raise HookbookError(
            f"the hooks would run twice in {first_few(projects)}, where the plugin {layout.plugin_id} is enabled; "
            "remove it there first, or pass --plugin"
        )


def _projects_with_plugin(layout: Layout) -> list[str]:
    """The user's settings reach every project, and the client lists the projects that have a plugin."""
    projects = {install.project for install in installs(layout, layout.plugin_id) if install.project}
    return sorted(
        str(project)
        for project in projects
        for plugin in plugins(replace(layout, project=project))
        if plugin.id == layout.plugin_id and plugin.enabled and plugin.scope is not Scope.user
    )


def _is_replaced(target: Target, route: Route, other: Installation) -> bool:
    """Whether this deploy takes the place of `other`. A plugin that two scopes enable runs once."""
    same_plugin = route is other.route is Route.plugin
    same_set = other.is_deployed and other.layout.name == target.layout.name
    return same_set and (same_plugin or other.layout == target.layout)


@traces(spec="030", story="US-006", reqs=["REQ-030-026"])
def other_sets(layout: Layout, bundle: Bundle) -> Iterator[str]:
    """Sets may live side by side, but one that is left from a first try would undo what this one's policy relaxes."""
    for other in survey(layout):
        name = other.layout.name
        if not other.enabled or name in ("", layout.name) or AUTHORIZER in (name, layout.name):
            continue
        if hooks := [hook for hook, file in bundle.record.hooks.items() if other.registrations_of(file)]:
            yield (
                f"the set {name} also runs {first_few(hooks)}, under its own policy, and the stricter answer wins; "
                f"to keep only {layout.name}, {other.removal}."
            )


def losses_elsewhere(target: Target, bundle: Bundle) -> Iterator[str]:
    """Every scope runs the one copy of a plugin, so a hook that is left out here goes there too."""
    layout, record = target.layout, target.copies[Route.plugin].record
    lost = [hook for hook in (record.hooks if record else ()) if not bundle.record.choice.takes(hook)]
    if lost and any(not install.is_in(layout) for install in installs(layout, layout.plugin_id)):
        yield f"the plugin has one copy on this machine, so its other scopes and projects lose {first_few(lost)} too."

"""Listing every settings file and plugin that gives a session hooks, and finding the hooks that run twice."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from hookbook import traces
from hookbook.catalog.model import Hook
from hookbook.catalog.registration import PORTABLE_PYTHON, registrations
from hookbook.clients.claude_code.hooks_table import Registration, read_table, words
from hookbook.clients.claude_code.places import (
    PROJECT_DIR,
    Scope,
    find_project,
    folders_up,
    main_checkout,
    managed_files,
)
from hookbook.clients.claude_code.plugins import Plugin, plugins
from hookbook.clients.claude_code.roll_call import mark_of
from hookbook.clients.claude_code.settings import read_json, table
from hookbook.clients.client import Client
from hookbook.deploy.layout import AUTHORIZER, AUTHORIZER_HOOK, Layout, Route, locate
from hookbook.deploy.routes.plugin_route import is_our_copy
from hookbook.deploy.routes.settings_route import Ownership
from hookbook.deploy.store.record import RECORD, inspect_copy, read_record, set_name

_PROJECT_SCRIPT = re.compile(rf"{re.escape(PROJECT_DIR)}/\.claude/hooks/(\w[\w.-]*)/[^/]+")


@dataclass(eq=False)
class Installation:
    """One set in one scope by one route; with an empty name, the hooks there that hookbook did not make."""

    layout: Layout
    route: Route
    folder: Path | None
    entries: list[Registration]
    start: Path  # of the session that gets it
    plugin: Plugin | None = None

    @cached_property
    def registrations(self) -> list[Registration]:
        """Those of the hooks, without the roll call's."""
        return [self.layout.unspelt(each) for each in self.entries if not mark_of(each.handler)]

    @property
    def plugin_root(self) -> Path | None:
        return self.plugin.root if self.plugin else None

    @property
    def enabled(self) -> bool:
        return self.plugin is None or self.plugin.enabled

    @property
    def is_deployed(self) -> bool:
        """Whether `deploy` put it there, and not `claude plugin install`."""
        if self.route is Route.settings:
            return bool(self.layout.name)
        return self.folder is not None and is_our_copy(self.layout, self.folder)

    @property
    def place(self) -> str:
        return f"the plugin {self.plugin.id} ({self.layout.scope} scope)" if self.plugin else str(self.layout.settings)

    @property
    def elsewhere(self) -> str:
        """The end of an instruction, if a command in the working directory would act on another project."""
        find = self.layout.client.find_project if self.layout.client else find_project
        is_here = self.layout.scope in (Scope.user, Scope.managed) or self.layout.project == find(Path.cwd())
        return "" if is_here else f" in {self.layout.project}"

    @property
    def removal(self) -> str:
        """How to get rid of it."""
        if self.layout.scope is Scope.managed:
            return f"ask whoever manages this machine to remove {self.place}"
        if self.is_deployed:
            return f"run `{self.layout.command('undeploy')}`{self.elsewhere}"
        if self.plugin:
            return f"run `claude plugin uninstall {self.plugin.id} --scope {self.layout.scope}`{self.elsewhere}"
        return "remove that entry"

    def argv(self, registration: Registration) -> list[str]:
        return words(registration.handler, self.start, self.folder)

    def registrations_of(self, filename: str, header: Hook | None = None) -> list[Registration]:
        """Those that run a script of this name, wherever it is, or else do what the header's handler does."""
        if header and header.handler:
            wanted = map(self.layout.unspelt, registrations(header, PORTABLE_PYTHON, ""))
            own = {(each.event, each.action) for each in wanted}
            return [each for each in self.registrations if (each.event, each.action) in own]
        names = [filename, AUTHORIZER] if filename == f"{AUTHORIZER_HOOK}.py" else [filename]
        return [each for name in names for each in self._by_file.get(_plain(name), ())]

    @cached_property
    def _by_file(self) -> dict[str, list[Registration]]:
        found: dict[str, list[Registration]] = {}
        for each in self.registrations:
            for name in {_plain(Path(word).name) for word in self.argv(each)}:
                found.setdefault(name, []).append(each)
        return found


def _plain(filename: str) -> str:
    return filename.replace("-", "_")


@traces(spec="030", story="US-006", reqs=["REQ-030-163"])
def survey(layout: Layout) -> list[Installation]:
    """Every installation that a session would get if it started in `layout.project`, whichever set it holds."""
    scopes = layout.read_at_start()
    entries = [read_table(table(each.read_settings(), "hooks")) for each in scopes]
    if not layout.client and scopes[-1].project != layout.project:
        # A worktree often has a copy of the main checkout's local file. The client runs identical commands once.
        inherited = {each.key for each in entries[-1]}
        entries[-2] = [each for each in entries[-2] if each.key not in inherited]
    start = scopes[-1].project if layout.client else layout.project
    found = [each for scope, own in zip(scopes, entries, strict=True) for each in _in_settings(scope, own, start)]
    found += () if layout.client else _managed(layout)
    for plugin in () if layout.client else plugins(layout):
        owner = replace(layout, name=_plugin_set(layout, plugin), scope=plugin.scope, project=plugin.places.project)
        found.append(Installation(owner, Route.plugin, plugin.root, plugin.registrations, layout.project, plugin))
    return found


@traces(spec="030", story="US-006", reqs=["REQ-030-284"])
def _managed(layout: Layout) -> list[Installation]:
    """An administrator may have moved a set's entries into any of the managed files."""
    entries = [each for file in managed_files() for each in read_table(table(read_json(file), "hooks"))]
    return [each for each in _in_settings(layout.in_scope(Scope.managed), entries, layout.project) if each.layout.name]


def is_dropped(client: Client, layout: Layout) -> bool:
    """Whether the client would run no hook of these settings, for what one of them holds."""
    return any(client.rejections(layout.settings, read_table(table(layout.read_settings(), "hooks"))))


def shared_with(layout: Layout) -> list[Installation]:
    """The sets in Claude Code's settings of the project that `layout.client` runs too."""
    if not (layout.client and layout.client.reads_claude_settings):
        return []
    found = survey(replace(locate(layout.name), project=layout.client.projects_read(layout.project)))
    in_settings = [each for each in found if each.route is Route.settings and each.layout.project == each.start]
    return [each for each in in_settings if each.layout.name and each.layout.is_shared]


@traces(spec="030", story="US-006", reqs=["REQ-030-163"])
def out_of_reach(layout: Layout) -> list[Installation]:
    """The sets of this project that only a session in another folder gets: one further up, or the main checkout."""
    read = {*managed_files(), *(each.settings for each in layout.read_at_start())}
    found: dict[tuple[str, Route], Installation] = {}
    for folder in (*folders_up(layout.project), main_checkout(layout.project)):
        if folder and folder != layout.project and os.path.isdir(folder / ".claude"):
            for each in survey(replace(layout, project=folder)):
                if each.layout.name and each.enabled and each.layout.settings not in read:
                    found.setdefault((each.layout.name, each.route), each)
    return list(found.values())


def _plugin_set(layout: Layout, plugin: Plugin) -> str:
    names = (layout.name, AUTHORIZER, *_set_names(layout.in_scope(Scope.user)))
    expected = (name for name in names if replace(layout, name=name).plugin_id == plugin.id)
    return (plugin.root and set_name(plugin.root)) or next(expected, "")


def _in_settings(layout: Layout, rest: list[Registration], start: Path) -> Iterator[Installation]:
    for name in sorted({*_set_names(layout), *_uncommitted_sets(layout, rest)}):
        one = replace(layout, name=name)
        ours = Ownership(one, inspect_copy(one.folder, name)).claim(rest).entries
        rest = list(_without(ours, rest))
        found, record = Installation(one, Route.settings, one.folder, ours, start), read_record(one.folder)
        if found.registrations or (record and record.scope is one.scope):
            yield found
    yield Installation(replace(layout, name=""), Route.settings, None, rest, start)


def _without(taken: list[Registration], entries: list[Registration]) -> Iterator[Registration]:
    """Of two equal entries, only one may be taken."""
    left = Counter(each.key for each in taken)
    for each in entries:
        left[each.key] -= 1
        if left[each.key] < 0:
            yield each


def _set_names(layout: Layout) -> list[str]:
    """The sets that may be registered in this scope. One whose folder is gone is still known by its backups."""
    folders = (record.parent for record in layout.folder.parent.glob(f"*/{RECORD}"))
    recorded = (folder.name for folder in folders if set_name(folder) == folder.name)
    return sorted({layout.name, *recorded, *(folder.name for folder in layout.backups.parent.glob("*/"))})


def _uncommitted_sets(layout: Layout, found: list[Registration]) -> Iterator[str]:
    """In a clone that got the settings without the folder, only the form of a registration tells of its set."""
    for each in found if layout.scope is Scope.project else ():
        arguments = layout.unspelt(each).handler.get("args")
        for word in arguments if isinstance(arguments, list) else ():
            if (script := _PROJECT_SCRIPT.fullmatch(str(word))) and not replace(layout, name=script[1]).folder.exists():
                yield script[1]


@traces(spec="030", story="US-006", reqs=["REQ-030-026"])
def repeated(
    name: str, route: Route, scripts: Mapping[str, str], other: Installation, headers: Iterable[Hook]
) -> list[str]:
    """The hooks of the set `name`, given with their files, that `other` runs too.

    Another team's set does not count, since it holds another policy.
    """
    if not other.enabled or (other.layout.name not in ("", name, AUTHORIZER) and name != AUTHORIZER):
        return []
    known = {hook.name: hook for hook in headers}

    def is_repeated(file: str, header: Hook | None) -> bool:
        if header and header.handler:  # Among the settings files, the client runs equal handlers once.
            return Route.plugin in (route, other.route) and bool(other.registrations_of(file, header))
        # `adopt` renames a script whose name is taken.
        return any(other.registrations_of(each) for each in (file, header and header.adopted_from) if each)

    return [hook for hook, file in scripts.items() if is_repeated(file, known.get(hook))]

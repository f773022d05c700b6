"""Listing every settings file and plugin that gives this project hooks, and finding the hooks that run twice."""

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from hookbook import traces
from hookbook.catalog.model import Hook
from hookbook.clients.claude_code.hooks_table import Registration, read_table, words
from hookbook.clients.claude_code.places import PROJECT_DIR, Scope
from hookbook.clients.claude_code.plugins import Plugin, plugins
from hookbook.clients.claude_code.roll_call import mark_of
from hookbook.clients.claude_code.settings import read_json, table
from hookbook.deploy.layout import AUTHORIZER, AUTHORIZER_HOOK, Layout, Route
from hookbook.deploy.routes.settings_route import ownership
from hookbook.deploy.store.record import RECORD, inspect_copy, read_record, set_name

_PROJECT_SCRIPT = re.compile(rf"{re.escape(PROJECT_DIR)}/\.claude/hooks/(\w[\w.-]*)/[^/]+")


class Installation(NamedTuple):
    """One set in one scope by one route; with an empty name, the hooks there that hookbook did not make."""

    layout: Layout
    route: Route
    folder: Path | None
    entries: list[Registration]
    plugin: Plugin | None = None

    @property
    def registrations(self) -> list[Registration]:
        """Those of the hooks, without the roll call's."""
        return [each for each in self.entries if not mark_of(each.handler)]

    @property
    def enabled(self) -> bool:
        return self.plugin is None or self.plugin.enabled

    @property
    def is_deployed(self) -> bool:
        """Whether `deploy` put it there, and not `claude plugin install`."""
        if self.route is Route.settings:
            return bool(self.layout.name)
        return self.folder is not None and self.folder.resolve() == self.layout.plugin_folder.resolve()

    @property
    def place(self) -> str:
        return f"the plugin {self.plugin.id} ({self.layout.scope} scope)" if self.plugin else str(self.layout.settings)

    @property
    def removal(self) -> str:
        """How to get rid of it."""
        if self.is_deployed:
            return f"run `{self.layout.command('undeploy')}`"
        if self.plugin:
            return f"run `claude plugin uninstall {self.plugin.id} --scope {self.layout.scope}`"
        return "remove that entry"

    def argv(self, registration: Registration) -> list[str]:
        return words(registration.handler, self.layout.project, self.folder)

    def registrations_of(self, filename: str) -> list[Registration]:
        """The registrations that run a script of this name, wherever it is."""
        names = {_plain(filename), *([_plain(AUTHORIZER)] if filename == f"{AUTHORIZER_HOOK}.py" else [])}
        return [
            each for each in self.registrations if any(_plain(Path(word).name) in names for word in self.argv(each))
        ]


def _plain(filename: str) -> str:
    return filename.replace("-", "_")


def survey(layout: Layout) -> list[Installation]:
    """Every installation that a session in this project would get, whichever set it holds."""
    found = [installation for each in layout.scopes() for installation in _in_settings(each)]
    for plugin in plugins(layout):
        owner = replace(layout, name=_plugin_set(layout, plugin), scope=plugin.scope)
        found.append(Installation(owner, Route.plugin, plugin.root, plugin.registrations, plugin))
    return found


def _plugin_set(layout: Layout, plugin: Plugin) -> str:
    names = (layout.name, AUTHORIZER, *_set_names(layout.in_scope(Scope.user)))
    expected = (name for name in names if replace(layout, name=name).plugin_id == plugin.id)
    return (plugin.root and set_name(plugin.root)) or next(expected, "")


def _in_settings(layout: Layout) -> Iterator[Installation]:
    rest = read_table(table(read_json(layout.settings), "hooks"))
    for name in sorted({*_set_names(layout), *_uncommitted_sets(layout, rest)}):
        one = replace(layout, name=name)
        is_ours = ownership(one, inspect_copy(one.folder, name).strangers)
        ours = [each for each in rest if is_ours(each.handler)]
        rest = [each for each in rest if each not in ours]
        record = read_record(one.folder)
        if ours or (record and record.scope is one.scope):
            yield Installation(one, Route.settings, one.folder, ours)
    yield Installation(replace(layout, name=""), Route.settings, None, rest)


def _set_names(layout: Layout) -> list[str]:
    """The sets that may be registered in this scope. One whose folder is gone is still known by its backups."""
    folders = (record.parent for record in layout.base.glob(f"hooks/*/{RECORD}"))
    recorded = (folder.name for folder in folders if set_name(folder) == folder.name)
    return sorted({layout.name, *recorded, *(folder.name for folder in layout.backups.parent.glob("*/"))})


def _uncommitted_sets(layout: Layout, found: list[Registration]) -> Iterator[str]:
    """In a clone that got the settings without the folder, only the form of a registration tells of its set."""
    for each in found if layout.scope is Scope.project else ():
        arguments = each.handler.get("args")
        for word in arguments if isinstance(arguments, list) else ():
            if (script := _PROJECT_SCRIPT.fullmatch(str(word))) and not replace(layout, name=script[1]).folder.exists():
                yield script[1]


@traces(spec="030", story="US-006", reqs=["REQ-030-026"])
def repeated(name: str, scripts: Mapping[str, str], other: Installation, headers: Iterable[Hook]) -> list[str]:
    """The hooks of the set `name`, given with their files, that `other` runs too.

    Another team's set does not count, since it holds another policy.
    """
    if not other.enabled or (other.layout.name not in ("", name, AUTHORIZER) and name != AUTHORIZER):
        return []
    # `adopt` renames a script whose name is taken.
    originals = {hook.name: hook.adopted_from for hook in headers if hook.adopted_from}
    return [
        hook
        for hook, file in scripts.items()
        if other.registrations_of(file) or other.registrations_of(originals.get(hook, file))
    ]

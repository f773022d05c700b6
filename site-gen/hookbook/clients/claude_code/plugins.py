"""What the client's own files say about its plugins. This only reads."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from hookbook.clients.claude_code.hooks_table import Registration, read_table
from hookbook.clients.claude_code.places import MANIFEST, MARKETPLACE, PLUGIN_HOOKS, Places, Scope
from hookbook.clients.claude_code.settings import Json, read_json, table


class Install(NamedTuple):
    scope: str
    project: Path | None
    cache: Path

    def is_in(self, places: Places) -> bool:
        return self.scope == places.scope and (not self.project or self.project.resolve() == places.project.resolve())


class Plugin(NamedTuple):
    """A plugin that a session in this project knows of."""

    id: str
    scope: Scope  # the strongest that names it
    enabled: bool
    root: Path | None  # where its hooks run from; None if it was never fetched

    @property
    def registrations(self) -> list[Registration]:
        if self.root is None:
            return []
        declared = read_json(self.root / MANIFEST).get("hooks")
        paths = {self.root / PLUGIN_HOOKS, *([self.root / declared] if isinstance(declared, str) else [])}
        return [each for path in sorted(paths) for each in read_table(table(read_json(path), "hooks"))]


def _installed(places: Places) -> Json:
    return table(read_json(places.config / "plugins/installed_plugins.json"), "plugins")


def installs(places: Places, id: str) -> list[Install]:
    """Each scope and project on this machine in which the plugin is installed."""
    rows = _installed(places).get(id)
    return [
        Install(
            str(row.get("scope")),
            Path(str(row["projectPath"])) if row.get("projectPath") else None,
            Path(str(row.get("installPath"))),
        )
        for row in map(table, rows if isinstance(rows, list) else ())
    ]


def known_marketplaces(places: Places) -> Json:
    return read_json(places.config / "plugins/known_marketplaces.json")


def _marketplace(places: Places, name: str) -> Json:
    declared = table(read_json(places.in_scope(Scope.user).settings), "extraKnownMarketplaces", name)
    return table(known_marketplaces(places), name) or declared


def marketplace_folder(places: Places, name: str) -> Path | None:
    """Where the client reads the marketplace of this name, if it has one."""
    known = _marketplace(places, name)
    fetched = known.get("installLocation") or places.config / "plugins/marketplaces" / name
    return Path(str(table(known, "source").get("path") if _is_local(known) else fetched)) if known else None


def _is_local(marketplace: Json) -> bool:
    return table(marketplace, "source").get("source") == "directory"


def plugins(places: Places) -> Iterator[Plugin]:
    listed = {id: installs(places, id) for id in _installed(places)}
    scopes = places.scopes()
    states = {id: (s.scope, False) for s in scopes for id, rows in listed.items() if any(r.is_in(s) for r in rows)}
    for each in scopes:
        switches = table(read_json(each.settings), "enabledPlugins")
        states |= {id: (each.scope, bool(enabled)) for id, enabled in switches.items()}
    for id, (scope, enabled) in states.items():
        here = [row.cache for each in scopes for row in listed.get(id, ()) if row.is_in(each)]
        yield Plugin(id, scope, enabled, _source_folder(places, id) or next(reversed(here), None))


def _source_folder(places: Places, id: str) -> Path | None:
    """A plugin of a marketplace on this disk runs from there, and not from the client's cache."""
    name, _, market = id.partition("@")
    folder = marketplace_folder(places, market)
    if folder is None or not _is_local(_marketplace(places, market)):
        return None
    listed = read_json(folder / MARKETPLACE).get("plugins")
    if not isinstance(listed, list):
        return folder
    source = next((table(row).get("source") for row in listed if table(row).get("name") == name), None)
    return folder / source if isinstance(source, str) else None

"""What the client's own files say about its plugins. This only reads."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from hookbook import traces
from hookbook.clients.claude_code.hooks_table import Registration, read_table
from hookbook.clients.claude_code.loading import Carrier, SettingsFile, settings_files
from hookbook.clients.claude_code.places import MANIFEST, MARKETPLACE, PLUGIN_HOOKS, Places, Scope
from hookbook.clients.claude_code.settings import Json, read_json, table


class Install(NamedTuple):
    scope: str
    project: Path | None
    cache: Path
    commit: str  # empty unless it came from git

    def is_in(self, places: Places) -> bool:
        return self.scope == places.scope and (not self.project or self.project.resolve() == places.project.resolve())


class Plugin(NamedTuple):
    """A plugin that a session in this project knows of."""

    id: str
    places: Places  # of the strongest scope that names it
    enabled: bool
    root: Path | None  # where its hooks run from; None if it was never fetched
    listing: Json  # its entry in the marketplace, which may declare hooks too
    decided_in: SettingsFile  # the file that enables it, or fails to

    @property
    def scope(self) -> Scope:
        return self.places.scope

    @property
    def carrier(self) -> Carrier:
        return "plugin" if self.decided_in.places else "managed plugin"

    @property
    def registrations(self) -> list[Registration]:
        return registrations_in(hook_documents(self.root, self.listing)) if self.root else []


def registrations_in(documents: list[Json]) -> list[Registration]:
    return [each for document in documents for each in read_table(table(document, "hooks"))]


def hook_documents(root: Path, listing: Json) -> list[Json]:
    """Everything in which a plugin declares hooks, each in the form of a hooks.json."""
    declared: list[Any] = [PLUGIN_HOOKS]
    for hooks in (read_json(root / MANIFEST).get("hooks"), listing.get("hooks")):
        declared += hooks if isinstance(hooks, list) else [hooks]
    files = sorted({root / each for each in declared if isinstance(each, str)})
    inline = [each if "hooks" in each else {"hooks": each} for each in declared if isinstance(each, dict)]
    return [*map(read_json, files), *inline]


def side_loaded(places: Places) -> list[Path]:
    """The roots of the plugins that load without being installed: those among the skills, or named in a variable."""
    skills = [folder for each in places.scopes() for folder in sorted(each.base.glob("skills/*/"))]
    named = [Path(folder) for folder in os.environ.get("CLAUDE_CODE_PLUGIN_DIRS", "").split(os.pathsep) if folder]
    return [*dict.fromkeys(folder for folder in skills if os.path.exists(folder / MANIFEST)), *named]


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
            str(row.get("gitCommitSha") or ""),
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


@traces(spec="030", story="US-006", reqs=["REQ-030-163", "REQ-030-164"])
def plugins(places: Places) -> Iterator[Plugin]:
    """Those of a session that starts in `places.project`."""
    files, listed = settings_files(places), {id: installs(places, id) for id in _installed(places)}
    for id in dict.fromkeys([*listed, *(id for file in files for id in _switches(file))]):
        rows = listed.get(id, [])
        here = [(file, row) for file in files for row in rows if file.places and row.is_in(file.places)]
        # What a dropped file says counts only where no other file speaks, and then explains why nothing loads.
        naming = sorted((file for file in files if id in _switches(file)), key=lambda file: not file.mistakes)
        if not (deciding := [*(file for file, _ in here), *naming]):
            continue
        scope = next((file.places for file in reversed(deciding) if file.places), places.in_scope(Scope.user))
        caches = [row.cache for row in (*rows, *(row for _, row in here))]
        listing = _listing(places, id)
        root = _source_folder(places, id, listing) or next(reversed(caches), None)
        yield Plugin(id, scope, _switches(deciding[-1]).get(id) is True, root, listing or {}, deciding[-1])


def _switches(file: SettingsFile) -> Json:
    return table(file.written, "enabledPlugins")


def _listing(places: Places, id: str) -> Json | None:
    """The plugin's entry in its marketplace; None if the marketplace cannot be read."""
    name, _, market = id.partition("@")
    folder = marketplace_folder(places, market)
    listed = read_json(folder / MARKETPLACE).get("plugins") if folder else None
    if not isinstance(listed, list):
        return None
    return next((row for row in map(table, listed) if row.get("name") == name), {})


def _source_folder(places: Places, id: str, listing: Json | None) -> Path | None:
    """A plugin of a marketplace on this disk runs from there, and not from the client's cache."""
    market = id.partition("@")[2]
    folder = marketplace_folder(places, market)
    if folder is None or not _is_local(_marketplace(places, market)):
        return None
    if listing is None:
        return folder
    source = listing.get("source")
    return folder / source if isinstance(source, str) else None

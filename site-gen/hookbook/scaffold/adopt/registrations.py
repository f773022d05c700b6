"""Finding and reading the files that register hooks: settings, a plugin's files, and a marketplace."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, NamedTuple

from msgspec import Struct

from hookbook import traces
from hookbook.clients.claude_code.events import EVENTS
from hookbook.clients.claude_code.hooks_table import Registration, read_groups
from hookbook.clients.claude_code.places import FILES_WITH_HOOKS, MANIFEST, MARKETPLACE, PLUGIN_HOOKS, config_folder
from hookbook.clients.claude_code.roll_call import mark_of
from hookbook.clients.claude_code.settings import InvalidSettings, read_settings, table
from hookbook.errors import suggest

_LEVELS_UP = 3  # as from .claude/hooks/guards/ to the project


class Left(Struct, frozen=True):
    """Something that was not adopted."""

    kind: Literal["unregistered", "missing", "unsupported", "scoped"]
    where: str
    why: str


class Registered(Registration, frozen=True):
    """A registration, and the file that it was found in."""

    file: Path
    root: Path | None = None  # of its plugin or project, where the file's own place does not tell

    @property
    def base(self) -> Path:
        return self.root or _base_of(self.file)

    @property
    def plugin_root(self) -> Path | None:
        """None if it is not a plugin's. All that is in a plugin was meant to be handed on."""
        base, file = self.base, self.file
        is_private = base in (Path.home(), config_folder()) or ".claude" in (base.name, file.parent.name)
        is_plugins = file.name in ("hooks.json", "marketplace.json") or (base / MANIFEST).exists()
        return base if is_plugins and not is_private and not file.name.startswith("settings") else None

    @property
    def where(self) -> str:
        return f"{self.file}: {self.event}" + (f" on {self.matcher}" if self.matcher else "")


class Found(NamedTuple):
    registrations: list[Registered]
    homes: list[Path]  # the plugins, and the folders of the settings files


def find_registrations(path: Path, left: list[Left]) -> Found:
    files, listed = _registering_files(path), _marketplace_of(path)
    found = Found(
        [], [file.parent.parent if file.parent.name in (".claude-plugin", "hooks") else file.parent for file in files]
    )
    for file in files:
        found.registrations.extend(_read(file, left))
    for root, listing in _local_plugins(listed, left) if listed else _plugins_below(path, files):
        found.homes.append(root)
        try:
            for file in filter(Path.is_file, (root / PLUGIN_HOOKS, root / MANIFEST)):
                found.registrations.extend(_read(file, left, root))
            found.registrations.extend(_declared(listed, listing.get("hooks", {}), left, root) if listed else ())
        except InvalidSettings as error:  # One broken plugin does not keep the others out.
            left.append(Left("unsupported", str(root), str(error)))
    unique = {(each.base, each.key): each for each in found.registrations}
    return Found(list(unique.values()), list(dict.fromkeys(found.homes)))


def _marketplace_of(path: Path) -> Path | None:
    file = path / MARKETPLACE if path.is_dir() else path
    return file if file.name == Path(MARKETPLACE).name and file.is_file() else None


@traces(spec="065", story="US-014", reqs=["REQ-065-271"])
def _local_plugins(marketplace: Path, left: list[Left]) -> Iterator[tuple[Path, dict[str, Any]]]:
    """Each one's root and its entry in the marketplace, which may declare hooks too."""
    document, folder = read_settings(marketplace).value, marketplace.parent.parent
    plugins, start = document.get("plugins"), folder / str(table(document, "metadata").get("pluginRoot", ""))
    for listing in map(table, plugins if isinstance(plugins, list) else ()):
        source, where = listing.get("source"), f"{marketplace}: {listing.get('name')}"
        if not isinstance(source, str):
            left.append(Left("unsupported", where, "this plugin is fetched from elsewhere; clone it, and adopt that"))
        elif root := next(filter(os.path.isdir, (folder / source, start / source)), None):
            yield Path(os.path.normpath(root)), listing
        else:
            left.append(Left("missing", where, f"{source} does not exist"))


def _plugins_below(path: Path, files: list[Path]) -> list[tuple[Path, dict[str, Any]]]:
    """In a folder that registers nothing itself."""
    manifests = [] if files else [*path.glob(f"*/{MANIFEST}"), *path.glob(f"*/*/{MANIFEST}")]
    return [(manifest.parent.parent, {}) for manifest in sorted(manifests)]


def _registering_files(path: Path) -> list[Path]:
    """Those in a folder. For a script, or a folder of them, those in the nearest folder above that has any."""
    if path.suffix == ".json" and not path.is_dir():
        return [] if _marketplace_of(path) else [path]
    levels = _LEVELS_UP
    if path.is_dir():
        levels = 1 if path.name in ("hooks", "scripts") else 0
    for folder in (path, *path.parents[:levels]):
        if files := [folder / name for name in FILES_WITH_HOOKS if (folder / name).is_file()]:
            return files
    return []


def _base_of(file: Path) -> Path:
    """The project that a settings file belongs to, or the root of a plugin."""
    if (file.parent / MANIFEST).exists():
        return file.parent
    plugin = next((folder for folder in file.parents[:_LEVELS_UP] if (folder / MANIFEST).exists()), None)
    if plugin and not file.name.startswith("settings"):
        return plugin
    return file.parent.parent if file.parent.name in (".claude", "hooks") else file.parent


def _read(file: Path, left: list[Left], root: Path | None = None) -> Iterator[Registered]:
    document = read_settings(file, allow_nan=True).value  # A timeout of NaN gets a note, like any other flaw.
    hooks = document.get("hooks", {key: value for key, value in document.items() if key in EVENTS})
    if file.name == "plugin.json":
        return _declared(file, hooks, left, root or _base_of(file))
    return registrations_under(file, hooks, left, root)


def _declared(file: Path, hooks: Any, left: list[Left], root: Path) -> Iterator[Registered]:
    """A manifest's `hooks`, or a marketplace's: a table, the path of a file that has one, or a list of either."""
    for part in hooks if isinstance(hooks, list) else [hooks]:
        if not isinstance(part, str):
            yield from registrations_under(file, part, left, root)
        elif os.path.isfile(named := root / part) and named.name != "plugin.json":
            yield from _read(named, left, root)
        else:
            left.append(Left("missing", str(file), f"its `hooks` names {part}, which is not a file of hooks"))


@traces(spec="065", story="US-014", reqs=["REQ-065-009"])
def registrations_under(file: Path, hooks: Any, left: list[Left], root: Path | None) -> Iterator[Registered]:
    if not isinstance(hooks, dict):
        left.append(Left("unsupported", str(file), "`hooks` is not an object of events, so the client ignores it"))
        return
    for event, groups in (table(hooks, "hooks") or hooks).items():
        yield from _under_event(file, str(event), groups, left, root)


def _under_event(file: Path, event: str, groups: Any, left: list[Left], root: Path | None) -> Iterator[Registered]:
    if event not in EVENTS:
        left.append(Left("unsupported", f"{file}: {event}", f"there is no such event; {suggest(event, EVENTS)}"))
        return
    for group in read_groups(groups):
        if group.is_well_formed:
            hooks = [handler for handler in group.handlers if not mark_of(handler)]
            yield from (Registered(event, group.matcher or "", handler, file, root) for handler in hooks)
        else:
            form = '[{"matcher": "…", "hooks": [{"type": "command", "command": "…"}]}]'
            left.append(Left("unsupported", f"{file}: {event}", f"an entry does not have the client's form, {form}"))

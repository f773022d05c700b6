"""What a session takes from the settings files, and the switches in them that turn hooks off.

This is hookbook's reading of the files. Where the client can be asked, its own answer counts.
"""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, NamedTuple

from hookbook import traces
from hookbook.clients.claude_code.places import Places, Scope, managed_files, state_file
from hookbook.clients.claude_code.settings import InvalidSettings, Json, read_json, read_settings, table
from hookbook.clients.claude_code.validity import mistakes

ASK_THE_ADMINISTRATOR = "Ask whoever manages this machine."
MEND_THE_FILE = "Mend it; `claude doctor` lists such mistakes."
_YES = ("1", "true", "yes", "on")  # as the value of a variable

# How hooks reach the client. A managed plugin is one that the managed settings enable.
Carrier = Literal["settings", "plugin", "managed plugin"]


class Obstacle(NamedTuple):
    """Why the client does not load some hooks."""

    cause: str
    fix: str
    spares: tuple[Carrier, ...] = ()


class SettingsFile(NamedTuple):
    path: Path
    places: Places | None  # None for managed settings
    written: Json
    mistakes: list[Obstacle]  # with any of them, the client drops the whole file

    @property
    def scope(self) -> Scope | None:
        return self.places.scope if self.places else None

    @property
    def loaded(self) -> Json:
        return {} if self.mistakes else self.written


@traces(spec="030", story="US-006", reqs=["REQ-030-163"])
def settings_files(places: Places) -> list[SettingsFile]:
    """Those of a session that starts in `places.project`, the weakest first. They need not exist."""
    files = [
        SettingsFile(each.settings, each, read_json(each.settings), _reasons_to_drop(each.settings))
        for each in places.read_at_start()
    ]
    # In managed settings a mistake costs only its own key.
    return [*files, *(SettingsFile(path, None, read_json(path), []) for path in managed_files())]


@traces(spec="030", story="US-006", reqs=["REQ-030-015"])
def _reasons_to_drop(path: Path) -> list[Obstacle]:
    dropped = "so the client drops every hook in this file"
    try:
        causes = [f"{path}: {mistake}" for mistake in mistakes(read_settings(path).value)]
    except InvalidSettings as error:
        causes = [error.cause]
    except NotADirectoryError:
        return []
    except OSError as error:
        return [Obstacle(f"{path} cannot be read ({error.strerror}), {dropped}.", "Make it a readable file.")]
    return [Obstacle(f"{cause}, {dropped}.", MEND_THE_FILE) for cause in causes]


@traces(spec="030", story="US-006", reqs=["REQ-030-164"])
def switches(files: list[SettingsFile], carrier: Carrier) -> list[Obstacle]:
    """The settings and variables that turn off every hook that comes by `carrier`."""
    managed = [file for file in files if file.places is None]
    found = (*_disabling(files), *_managed_only(managed), *_plugins_only(managed), *_reduced_modes(files))
    return [obstacle for obstacle in found if carrier not in obstacle.spares]


def managed_switches(files: list[SettingsFile]) -> list[Obstacle]:
    """Only the administrator can turn off the hooks that are written in the managed settings."""
    return list(_disabling([file for file in files if file.places is None]))


def hook_path(files: list[SettingsFile]) -> str | None:
    """The PATH on which the client looks for a hook's program, if the settings replace its own."""
    found = _strongest([(file, table(file.loaded, "env")) for file in files], "PATH")
    return str(found[1]) if found else None


def _strongest(tables: list[tuple[SettingsFile, Json]], key: str) -> tuple[SettingsFile, Any] | None:
    return next(((file, values[key]) for file, values in reversed(tables) if values.get(key) is not None), None)


def _disabling(files: list[SettingsFile]) -> Iterator[Obstacle]:
    for file in reversed(files):
        value = file.loaded.get("disableAllHooks")
        cause = f"{file.path} sets disableAllHooks, which turns off the hooks of every scope."
        if value is True and file.places is None:
            yield Obstacle(cause, ASK_THE_ADMINISTRATOR)
        elif value is True:
            yield Obstacle(cause, "Remove that key.", spares=("managed plugin",))
        elif value is False and file.scope is not Scope.project:
            return  # It overrules the weaker files. A project cannot turn hooks back on.


def _managed_only(managed: list[SettingsFile]) -> Iterator[Obstacle]:
    found = _strongest([(file, file.loaded) for file in managed], "allowManagedHooksOnly")
    if found and found[1] not in (False, "false"):
        cause = f"{found[0].path} sets allowManagedHooksOnly, which turns off these hooks."
        yield Obstacle(cause, ASK_THE_ADMINISTRATOR, spares=("managed plugin",))


def _plugins_only(managed: list[SettingsFile]) -> Iterator[Obstacle]:
    """Lists in several files add up. Any other value replaces what the weaker files say."""
    key, is_in_list = "strictPluginOnlyCustomization", False
    for file in reversed([file for file in managed if file.loaded.get(key) is not None]):
        value = file.loaded[key]
        if isinstance(value, list) and "hooks" not in value:
            is_in_list = True
            continue
        if isinstance(value, list) or (value is not False and not is_in_list):
            cause = f"{file.path} sets {key}, so hooks load only from plugins."
            yield Obstacle(cause, "Deploy with `--plugin`.", spares=("plugin", "managed plugin"))
        return


def _reduced_modes(files: list[SettingsFile]) -> Iterator[Obstacle]:
    """The variables behind `--bare` and `--safe-mode`. A project's files cannot set them."""
    state = SettingsFile(state_file(), files[0].places, read_json(state_file()), [])
    tables = [(file, table(file.loaded, "env")) for file in (state, *files) if file.scope in (Scope.user, None)]
    modes: dict[str, tuple[Carrier, ...]] = {"CLAUDE_CODE_SIMPLE": (), "CLAUDE_CODE_SAFE_MODE": ("managed plugin",)}
    for name, spares in modes.items():
        file, value = _strongest(tables, name) or (None, os.environ.get(name))
        if str(value).strip().lower() not in _YES:
            continue
        if file is None:
            yield Obstacle(f"{name} is set in this environment, which turns off these hooks.", "Unset it.", spares)
        else:
            fix = "Remove that variable." if file.places else ASK_THE_ADMINISTRATOR
            yield Obstacle(f"{file.path} sets {name} in `env`, which turns off these hooks.", fix, spares)

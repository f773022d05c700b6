"""The folders of a deployed set in each scope and by each route."""

import os
import re
from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path
from typing import Self

from msgspec.structs import replace

from hookbook import UsageError, traces
from hookbook.catalog.model import Hook
from hookbook.catalog.registration import PORTABLE_PYTHON, hooks_table
from hookbook.clients.claude_code.hooks_table import HooksTable, Registration
from hookbook.clients.claude_code.places import (
    MANAGED_FRAGMENTS,
    PLUGIN_ROOT,
    PROJECT_DIR,
    Places,
    Scope,
    config_folder,
    find_project,
)
from hookbook.clients.claude_code.settings import Json, read_json
from hookbook.clients.claude_code.shell_form import PROJECT_WORD, in_exec_form, in_shell_form
from hookbook.clients.client import Client
from hookbook.clients.known import OTHER_CLIENTS

AUTHORIZER = "bash-authorize"  # the set that holds only AUTHORIZER_HOOK
AUTHORIZER_HOOK = "bash_authorize"


class Route(StrEnum):
    settings = "settings"
    plugin = "plugin"


class Layout(Places, frozen=True):
    """The places of the set `name` in one scope."""

    name: str
    client: Client | None = None  # None for Claude Code

    @property
    def base(self) -> Path:
        if self.client and self.scope is not Scope.user:
            return self.project / self.client.project_folder
        return super().base

    @property
    def settings(self) -> Path:
        if self.scope is Scope.managed:
            return self.base / MANAGED_FRAGMENTS / f"{self.name}.json"
        return self.base / self.client.settings_name if self.client else super().settings

    @property
    def allows_comments(self) -> bool:
        return self.client is not None and self.client.allows_comments

    def read_settings(self) -> Json:
        """Empty if they cannot be read."""
        return self.client.read(self.settings) if self.client else read_json(self.settings)

    def scopes(self) -> list[Self]:
        if self.client is None:
            return super().scopes()
        user, project = self.in_scope(Scope.user), self.in_scope(Scope.project)
        return [user] if project.base.resolve() == self.config.resolve() else [user, project]

    def read_at_start(self) -> list[Self]:
        if self.client is None:
            return super().read_at_start()
        return replace(self, project=self.client.projects_read(self.project)).scopes()

    @property
    def is_shared(self) -> bool:
        """Whether a client other than Claude Code reads this scope's settings."""
        return self.client is not None or self.scope in (Scope.project, Scope.local)

    def spelt(self, hooks: HooksTable) -> HooksTable:
        """Registrations in the form in which this scope's settings hold them."""
        return in_shell_form(hooks, self._project_word) if self.is_shared else hooks

    def unspelt(self, entry: Registration) -> Registration:
        """An entry of the settings in the form in which a record holds it."""
        return in_exec_form(entry, self._project_word)

    @property
    def _project_word(self) -> str:
        return self.client.project_word if self.client else PROJECT_WORD

    @property
    def folder(self) -> Path:
        """The copy that the settings route registers."""
        return self.base / (self.client.copies if self.client else "hooks") / self.name

    @property
    def plugin_folder(self) -> Path:
        """The copy that the plugin route installs. The client knows one path per marketplace, so scopes share it."""
        return self.config / "hooks" / f"{self.name}.plugin"

    @property
    def plugin_id(self) -> str:
        return f"{plugin_name(self.name)}@{plugin_name(self.name)}"

    @property
    def backups(self) -> Path:
        return self.base / "hookbook" / self.name

    @property
    def marks(self) -> Path:
        """Where the hooks note when they last fired and failed."""
        return self.config / "hookbook" / self.name

    def copy(self, route: Route) -> Path:
        return self.plugin_folder if route is Route.plugin else self.folder

    @traces(spec="030", story="US-006", reqs=["REQ-030-020"])
    def registered(self, path: Path) -> str:
        """A path under `base` as this scope's settings spell it."""
        if self.scope is Scope.project:
            return f"{PROJECT_DIR}/{path.relative_to(self.project).as_posix()}"
        return str(path)

    @property
    def scope_option(self) -> str:
        client = f" --client {self.client.name}" if self.client else ""
        return client + ("" if self.scope is Scope.user else f" --scope {self.scope}")

    def command(self, verb: str, route: Route = Route.settings) -> str:
        """The command that does `verb` (deploy or undeploy) to this set in this scope."""
        if self.scope is Scope.managed:
            return "hookbook deploy --scope managed --output DIR"
        if self.name == AUTHORIZER:
            return f"bash-authorize --{'install' if verb == 'deploy' else 'uninstall'}{self.scope_option}"
        if verb == "undeploy":
            return f"hookbook undeploy {self.name}{self.scope_option}"
        return f"hookbook deploy{' --plugin' if route is Route.plugin else ''}{self.scope_option}"


def plugin_name(name: str) -> str:
    """The name of a set's plugin and marketplace, in the kebab case that the client asks for."""
    return "-".join(re.findall("[a-z0-9]+", name.lower())) or "hooks"


def spare_folder(copy: Path) -> Path:
    """Where the next and the previous copy wait: beside the deployed one, so that a rename can exchange them."""
    return copy.with_name(f".{copy.name}")


def locate(name: str, scope: str = Scope.user, client_name: str = "claude") -> Layout:
    """The layout on this machine, for the project that the working directory is in."""
    if client := OTHER_CLIENTS.get(client_name):
        if scope not in (Scope.user, Scope.project):
            raise UsageError(f"hookbook deploys to {client.title} in user or project scope only")
        home = Path(os.path.abspath(client.home().expanduser()))
        return Layout(Scope(scope), home, client.find_project(Path.cwd()), name, client)
    config = Path(os.path.abspath(config_folder().expanduser()))
    return Layout(Scope(scope), config, find_project(Path.cwd()), name)


def shown_folder(name: str, scope: Scope = Scope.user) -> str:
    """The deployed folder as a page shows it, the same on every machine: `~/.claude/hooks/NAME`."""
    layout = Layout(scope, Path("~/.claude"), Path(PROJECT_DIR), name)
    return layout.registered(layout.folder)


def shown_registrations(hooks: Iterable[Hook], name: str, route: Route, scope: Scope = Scope.user) -> HooksTable:
    """The value of `hooks` by either route, as a page shows it.

    Not for pasting: the client expands no `~`, so a real user registration has absolute paths.
    """
    return hooks_table(hooks, PORTABLE_PYTHON, PLUGIN_ROOT if route is Route.plugin else shown_folder(name, scope))

"""The folders of a deployed set in each scope and by each route."""

import os
import re
from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path

from hookbook import traces
from hookbook.catalog.model import Hook
from hookbook.catalog.registration import PORTABLE_PYTHON, hooks_table
from hookbook.clients.claude_code.hooks_table import HooksTable
from hookbook.clients.claude_code.places import PLUGIN_ROOT, PROJECT_DIR, Places, Scope, config_folder, find_project

AUTHORIZER = "bash-authorize"  # the set that holds only AUTHORIZER_HOOK
AUTHORIZER_HOOK = "bash_authorize"


class Route(StrEnum):
    settings = "settings"
    plugin = "plugin"


class Layout(Places, frozen=True):
    """The places of the set `name` in one scope."""

    name: str

    @property
    def folder(self) -> Path:
        """The copy that the settings route registers."""
        return self.base / "hooks" / self.name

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
        return "" if self.scope is Scope.user else f" --scope {self.scope}"

    def command(self, verb: str, route: Route = Route.settings) -> str:
        """The command that does `verb` (deploy or undeploy) to this set in this scope."""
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


def locate(name: str, scope: str = Scope.user) -> Layout:
    """The layout on this machine, for the project that the working directory is in."""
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

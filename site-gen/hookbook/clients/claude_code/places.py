"""Where the client keeps its files, and which of them a session in a project reads."""

import os
from enum import StrEnum
from pathlib import Path
from typing import Self

from msgspec import Struct
from msgspec.structs import replace

# What the client fills in when it starts a hook.
PLUGIN_ROOT = "${CLAUDE_PLUGIN_ROOT}"
PROJECT_DIR = "${CLAUDE_PROJECT_DIR}"

MANIFEST = ".claude-plugin/plugin.json"  # from a plugin's root
MARKETPLACE = ".claude-plugin/marketplace.json"  # from a marketplace's root
PLUGIN_HOOKS = "hooks/hooks.json"  # from a plugin's root; its manifest may name another file as well
SETTINGS, LOCAL_SETTINGS = "settings.json", "settings.local.json"
# From a project, a plugin, or the folder in one of them that holds the file.
FILES_WITH_HOOKS = (
    *(SETTINGS, LOCAL_SETTINGS, f".claude/{SETTINGS}", f".claude/{LOCAL_SETTINGS}"),
    *("hooks.json", PLUGIN_HOOKS, MANIFEST),
)


class Scope(StrEnum):
    user = "user"
    project = "project"
    local = "local"


class Places(Struct, frozen=True):
    """The client's files for one scope of one project."""

    scope: Scope
    config: Path  # the client's configuration folder
    project: Path

    @property
    def base(self) -> Path:
        """The scope's `.claude` folder."""
        return self.config if self.scope is Scope.user else self.project / ".claude"

    @property
    def settings(self) -> Path:
        return self.base / (LOCAL_SETTINGS if self.scope is Scope.local else SETTINGS)

    def in_scope(self, scope: Scope) -> Self:
        return replace(self, scope=scope)

    def scopes(self) -> list[Self]:
        """Each scope that a session in this project reads, the weakest first."""
        in_home = (self.project / ".claude").resolve() == self.config.resolve()
        return [self.in_scope(scope) for scope in Scope if not (in_home and scope is Scope.project)]


def config_folder() -> Path:
    return Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude")


def find_project(start: Path) -> Path:
    """The nearest folder from `start` upwards that has a git repository or the client's settings."""
    home = Path.home().resolve()
    for folder in (start, *start.parents):
        if folder == home:
            break  # Its .claude is the user's scope, and its .git holds dotfiles.
        if (folder / ".git").exists() or any(folder.glob(".claude/settings*.json")):
            return folder
    return start


def hook_variables(home: Path, project: str) -> dict[str, str]:
    """What a hook finds in its environment when the client starts it."""
    return {
        "CLAUDECODE": "1",
        "CLAUDE_CONFIG_DIR": str(home / ".claude"),
        "CLAUDE_ENV_FILE": str(home / ".claude/environment.sh"),  # the client sets it on SessionStart
        "CLAUDE_PROJECT_DIR": project,
    }

"""Where the client keeps its files, and which of them a session in a project reads."""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from enum import StrEnum
from pathlib import Path
from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from hookbook import traces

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
MANAGED_FRAGMENTS = "managed-settings.d"  # in MANAGED; the client adds up its files
MANAGED = Path("/Library/Application Support/ClaudeCode" if sys.platform == "darwin" else "/etc/claude-code")


class Scope(StrEnum):
    user = "user"
    project = "project"
    local = "local"
    managed = "managed"  # the administrator's, which hookbook only reads


class Places(Struct, frozen=True):
    """The client's files for one scope of one project."""

    scope: Scope
    config: Path  # the client's configuration folder
    project: Path

    @property
    def base(self) -> Path:
        """The scope's `.claude` folder."""
        if self.scope is Scope.managed:
            return MANAGED
        return self.config if self.scope is Scope.user else self.project / ".claude"

    @property
    def settings(self) -> Path:
        return self.base / (LOCAL_SETTINGS if self.scope is Scope.local else SETTINGS)

    def in_scope(self, scope: Scope) -> Self:
        return replace(self, scope=scope)

    def scopes(self) -> list[Self]:
        """Each scope that this project has, the weakest first."""
        in_home = (self.project / ".claude").resolve() == self.config.resolve()
        own = (Scope.user, Scope.local) if in_home else (Scope.user, Scope.project, Scope.local)
        return [self.in_scope(scope) for scope in own]

    @traces(spec="030", story="US-006", reqs=["REQ-030-163"])
    def read_at_start(self) -> list[Self]:
        """Each scope whose settings a session reads when it starts in `project`, the weakest first."""
        main = main_checkout(self.project)
        if main is None or main == self.project.resolve():
            return self.scopes()
        return [*self.scopes(), replace(self, scope=Scope.local, project=main)]


def config_folder() -> Path:
    return Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude")


def state_file() -> Path:
    """The client's notes to itself. They can hold an `env` too."""
    return Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home()) / ".claude.json"


def managed_files() -> list[Path]:
    """The settings that an administrator keeps on this machine, the weakest first."""
    return [MANAGED / "managed-settings.json", *sorted(MANAGED.glob(f"{MANAGED_FRAGMENTS}/[!.]*.json"))]


def folders_up(start: Path) -> Iterator[Path]:
    """`start` and the folders above it, as far as the root of its git checkout."""
    home = Path.home().resolve()
    for folder in (start, *start.parents):
        if folder == home:
            return  # Its .claude is the user's scope, and its .git holds dotfiles.
        yield folder
        if os.path.exists(folder / ".git"):
            return


def find_project(start: Path) -> Path:
    """The nearest folder from `start` upwards that has a git repository or the client's settings."""
    for folder in folders_up(start):
        if os.path.exists(folder / ".git") or any(folder.glob(".claude/settings*.json")):
            return folder
    return start


def main_checkout(start: Path) -> Path | None:
    """The root of the repository that `start` is in, past any linked worktree.

    The client takes no settings from a bare repository, the home folder, or a checkout of another user.
    """
    root = next((folder for folder in folders_up(start.resolve()) if os.path.exists(folder / ".git")), None)
    if root is None:
        return None
    with suppress(OSError, ValueError):  # Only a linked worktree has these two files.
        own = root / os.fsdecode((root / ".git").read_bytes()).removeprefix("gitdir:").strip()
        common = (own / os.fsdecode((own / "commondir").read_bytes()).strip()).resolve()
        if common.name != ".git":
            return None
        root = common.parent
    is_ours = root.is_dir() and root.stat().st_uid == os.geteuid()
    return root if is_ours and root != Path.home().resolve() else None


def hook_variables(home: Path, project: str) -> dict[str, str]:
    """What a hook finds in its environment when the client starts it."""
    return {
        "CLAUDECODE": "1",
        "CLAUDE_CONFIG_DIR": str(home / ".claude"),
        "CLAUDE_ENV_FILE": str(home / ".claude/environment.sh"),  # the client sets it on SessionStart
        "CLAUDE_PROJECT_DIR": project,
    }

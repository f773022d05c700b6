"""Files that no tool should change by hand: git's own, the deployed hooks, lock files, the clients' settings."""

from __future__ import annotations

import os

from ..model.effects import Access
from ..model.places import Places, is_within, real
from ..model.tags import traces

# For each, the command that follows a change of the manifest and leaves the other versions as they are.
LOCK_FILES = {
    "uv.lock": "uv lock",
    "poetry.lock": "poetry lock",
    "pylock.toml": "",
    "conda-lock.yml": "conda-lock lock --update PACKAGE",
    "pdm.lock": "pdm lock --update-reuse",
    "pipfile.lock": "pipenv upgrade PACKAGE",
    "pixi.lock": "pixi lock",
    "package-lock.json": "npm install",
    "npm-shrinkwrap.json": "npm install",
    "pnpm-lock.yaml": "pnpm install",
    "yarn.lock": "yarn install",
    "bun.lock": "bun install",
    "bun.lockb": "bun install",
    "deno.lock": "deno install",
    "cargo.lock": "cargo fetch",
    "go.sum": "go mod tidy",
    "go.work.sum": "go work sync",
    "gemfile.lock": "bundle install",
    "composer.lock": "composer update VENDOR/PACKAGE",
    "mix.lock": "mix deps.get",
    "pubspec.lock": "dart pub get",
    "podfile.lock": "pod install",
    "package.resolved": "swift package resolve",
    "packages.lock.json": "dotnet restore",
    "gradle.lockfile": "gradle dependencies --update-locks GROUP:NAME",
    "flake.lock": "nix flake lock",
    "chart.lock": "",
    ".terraform.lock.hcl": "terraform providers lock",
}
_LOCK_CAVEATS = {"poetry.lock": " Before Poetry 2, add `--no-update`."}
_SETTINGS_FILES = ("settings.json", "settings.local.json")
# Every client's folders are protected in every client, so that no agent can switch off another's guards.
_OTHER_FOLDERS = ("/.codex/", "/.gemini/", "/.copilot/", "/.github/copilot/", "/etc/codex/", "/etc/gemini-cli/")
_OTHER_FILES = {
    "settings": (*_SETTINGS_FILES, "system-defaults.json"),
    # They hold trust, or hooks whose trust any change can end. One is TOML, which Python 3.9 cannot read.
    "hooks": ("config.toml", "hooks.json", "config.json", "trustedFolders.json", "trusted_hooks.json"),
    "permissions": ("permissions-config.json",),
}
_RULE_FOLDERS = ("rules/", "policies/")  # Codex's and Gemini CLI's lists of what runs without a prompt
_SET_FOLDERS = ("hooks", "hook-sets")
_INSTALLED = (*_SET_FOLDERS, "hookbook", "plugins", "installed-plugins", "extensions")


class Protection:
    """Why a path is not changed by hand, and what to do instead."""

    def __init__(self, kind: str, what: str, instead: str) -> None:
        self.kind = kind  # git, deployed or lock
        self.what = what
        self.instead = instead


def protection(paths: tuple[str, ...], places: Places, set_name: str) -> Protection | None:
    """`paths` are one file's absolute path as given and with its symlinks resolved."""
    for path in paths:
        *folders, name = path.lower().split("/")
        if ".git" in folders or name == ".git":
            return Protection("git", "inside `.git/`, which git manages", _git_advice(folders[-1], name))
        if _is_deployed(path, places, set_name):
            instead = "Ask the user. A hook from a hook repository is changed there, and then deployed."
            return Protection("deployed", "part of the deployed hooks", instead)
        if name in LOCK_FILES:
            return Protection("lock", "a generated lock file", _lock_advice(name))
    return None


@traces(spec="050", story="US-009", reqs=["REQ-050-257"])
def _git_advice(folder: str, name: str) -> str:
    if (folder, name) == ("info", "exclude"):
        return "Add the pattern to `.gitignore`. If it must stay out of the repository, ask the user to add it here."
    if name == "sparse-checkout":
        return "Use `git sparse-checkout`, or ask the user."
    if name in ("config", "config.worktree"):
        return "Use `git config`, or ask the user."
    if folder in ("info", "hooks") or name == "description":
        return "Ask the user to change it."
    return "If no git command does what you need, ask the user."


@traces(spec="050", story="US-009", reqs=["REQ-050-258"])
def _lock_advice(name: str) -> str:
    if not (command := LOCK_FILES[name]):
        return "Change the project's manifest, then ask the user to regenerate this file: that can upgrade everything."
    caveat = " Name only the packages that you changed." if command.split()[-1].isupper() else ""
    return f"Change the project's manifest, then run `{command}`.{caveat or _LOCK_CAVEATS.get(name, '')}"


def client_homes(places: Places) -> dict[str, str]:
    """The folder in which each client other than Claude Code keeps the user's files."""
    if not places.client_homes:
        gemini = os.environ.get("GEMINI_CLI_HOME") or places.home
        places.client_homes = {
            "codex": os.environ.get("CODEX_HOME") or (places.home and f"{places.home}/.codex"),
            "gemini": gemini and f"{gemini}/.gemini",
            "copilot": os.environ.get("COPILOT_HOME") or (places.home and f"{places.home}/.copilot"),
        }
    return places.client_homes


@traces(spec="080", story="US-491", reqs=["REQ-080-504"])
def client_path(path: str, places: Places) -> str | None:
    """The part of `path` below a client's folder, such as `.claude` or `$CODEX_HOME`; None if it is in none."""
    if path not in places.client_paths:
        places.client_paths[path] = _client_path(path, places)
    return places.client_paths[path]


def _client_path(path: str, places: Places) -> str | None:
    _, github, rest = f"{path.lower()}/".rpartition("/.github/")
    is_holder = github and not rest and any(os.path.exists(f"{path}/{name}") for name in ("hooks", "copilot"))
    if is_holder or (github and rest.startswith("hooks/")):
        return rest.rstrip("/")
    return _below(path, ("/.claude/", *_OTHER_FOLDERS), _configuration_folders(places))


def _below(path: str, markers: tuple[str, ...], folders: set[str]) -> str | None:
    lower = path.lower()
    for marker in markers:
        _, found, below = f"{lower}/".rpartition(marker)
        if found and not below.startswith("worktrees/"):
            return below.rstrip("/")
    for folder in folders:
        below = lower[len(folder) + 1 :]
        if is_within(lower, folder) and not f"{below}/".startswith("worktrees/"):
            return below
    return None


def belongs_to_client(access: Access, places: Places) -> bool:
    return any(client_path(path, places) is not None for path in {access.location, access.resolved})


def _configuration_folders(places: Places) -> set[str]:
    if not places.client_folders:
        usual = (f"{places.home}/.{name}" for name in ("claude", *client_homes(places)) if places.home)
        places.client_folders = _spellings({places.config, *client_homes(places).values(), *usual}, places)
    return places.client_folders


def _spellings(folders: set[str], places: Places) -> set[str]:
    return {spelling.lower() for folder in folders if folder for spelling in (folder, places.real(folder))}


def _is_deployed(path: str, places: Places, set_name: str) -> bool:
    below = client_path(path, places)
    if below is None:
        # The hooks folder is often a link into someone's dotfiles.
        homes = filter(None, (places.config, *client_homes(places).values()))
        sets = (f"{home}/{folder}/{set_name}" for home in homes for folder in _SET_FOLDERS)
        return any(is_within(path, places.real(each)) for each in sets if os.access(each, os.F_OK))
    top, _, rest = below.partition("/")
    if any(is_within(path.lower(), folder) for folder in _configuration_folders(places)):
        return top in _INSTALLED
    folder, slash, _ = rest.partition("/")
    location = path[: len(path) - len(rest)] + rest[: len(folder)]
    is_ours = set_name.lower() in folder or os.path.exists(f"{location}/policy.json")
    return top == "hookbook" or (top in _SET_FOLDERS and bool(slash) and is_ours)


def is_project_hook(path: str, places: Places) -> bool:
    """Also a plugin's hooks under `skills/`, which the client loads with no command."""
    below = client_path(path, places) or ""
    return below.startswith("hooks/") or (below.startswith("skills/") and below.endswith("/hooks/hooks.json"))


@traces(spec="080", story="US-491", reqs=["REQ-080-505"])
def other_client_file(paths: tuple[str, ...], places: Places) -> str:
    """What a file decides in another client: `hooks`, `permissions`, or both as `settings`. Empty for neither."""
    homes = set(filter(None, client_homes(places).values()))
    is_in_a_folder = any(client_path(path, places) for path in paths)
    below = {_below(path, _OTHER_FOLDERS, _spellings(homes, places)) for path in paths if is_in_a_folder}
    folders = [*homes, *(places.project + each for each in _OTHER_FOLDERS[:4] if places.project)]
    folders = [folder for folder in folders if os.access(folder, os.F_OK)]
    for kind, names in _OTHER_FILES.items():
        # Such a file is often a link into someone's dotfiles, which can be edited under its own name.
        files = (f"{folder}/{name}" for folder in folders for name in names)
        if below.intersection(map(str.lower, names)) or any(_leads_to(file, paths) for file in files):
            return kind
    for name in filter(None, below):
        if name.startswith(_RULE_FOLDERS):
            return "permissions"
        if name.endswith(".toml") and "/" not in name:  # Codex's profiles, and what an administrator requires
            return "hooks"
    return ""


def _leads_to(file: str, paths: tuple[str, ...]) -> bool:
    return os.access(file, os.F_OK, follow_symlinks=False) and real(file) in paths


def is_client_settings(paths: tuple[str, ...], places: Places) -> bool:
    if any(client_path(path, places) in _SETTINGS_FILES or path.endswith("/managed-settings.json") for path in paths):
        return True
    # Settings are often a link into someone's dotfiles, which can be edited under its own name.
    folders = [folder for folder in (places.config, places.project and places.project + "/.claude") if folder]
    return any(real(f"{folder}/{name}") in paths for folder in folders for name in _SETTINGS_FILES)

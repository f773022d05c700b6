"""Files that no tool should change by hand: git's own, the deployed hooks, lock files, the client's settings."""

from __future__ import annotations

import os

from ..model.effects import Access
from ..model.places import Places, is_within, real

LOCK_FILES = {
    "uv.lock": "uv lock",
    "poetry.lock": "poetry lock",
    "pylock.toml": "pip lock",
    "conda-lock.yml": "conda-lock lock",
    "pdm.lock": "pdm lock",
    "pipfile.lock": "pipenv lock",
    "pixi.lock": "pixi lock",
    "package-lock.json": "npm install",
    "npm-shrinkwrap.json": "npm shrinkwrap",
    "pnpm-lock.yaml": "pnpm install",
    "yarn.lock": "yarn install",
    "bun.lock": "bun install",
    "bun.lockb": "bun install",
    "deno.lock": "deno install",
    "cargo.lock": "cargo update",
    "go.sum": "go mod tidy",
    "go.work.sum": "go work sync",
    "gemfile.lock": "bundle install",
    "composer.lock": "composer update",
    "mix.lock": "mix deps.get",
    "pubspec.lock": "dart pub get",
    "podfile.lock": "pod install",
    "package.resolved": "swift package resolve",
    "packages.lock.json": "dotnet restore --force-evaluate",
    "gradle.lockfile": "gradle dependencies --write-locks",
    "flake.lock": "nix flake lock",
    "chart.lock": "helm dependency update",
    ".terraform.lock.hcl": "terraform providers lock",
}
_SETTINGS_FILES = ("settings.json", "settings.local.json")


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
            instead = "Use a git command, such as `git config`, or ask the user."
            return Protection("git", "inside `.git/`, which git manages", instead)
        if _is_deployed(path, places, set_name):
            instead = "Ask the user. A hook from a hook repository is changed there, and then deployed."
            return Protection("deployed", "part of the deployed hooks", instead)
        if name in LOCK_FILES:
            instead = f"Change the project's manifest, then run `{LOCK_FILES[name]}`."
            return Protection("lock", "a generated lock file", instead)
    return None


def client_path(path: str, places: Places) -> str | None:
    """The part of `path` below a `.claude` folder or the client's configuration folder; None if it is in neither."""
    lower = path.lower()
    _, marker, below = f"{lower}/".rpartition("/.claude/")
    if marker and not below.startswith("worktrees/"):
        return below.rstrip("/")
    for folder in _configuration_folders(places):
        below = lower[len(folder) + 1 :]
        if is_within(lower, folder) and not f"{below}/".startswith("worktrees/"):
            return below
    return None


def belongs_to_client(access: Access, places: Places) -> bool:
    return any(client_path(path, places) is not None for path in {access.location, access.resolved})


def _configuration_folders(places: Places) -> set[str]:
    folders = [places.config, places.home and places.home + "/.claude"]
    return {spelling.lower() for folder in folders if folder for spelling in (folder, places.real(folder))}


def _is_deployed(path: str, places: Places, set_name: str) -> bool:
    below = client_path(path, places)
    if below is None:
        # The hooks folder is often a link into someone's dotfiles.
        return bool(places.config) and is_within(path, places.real(f"{places.config}/hooks/{set_name}"))
    top, _, rest = below.partition("/")
    if any(is_within(path.lower(), folder) for folder in _configuration_folders(places)):
        return top in ("hooks", "plugins", "hookbook")
    folder, slash, _ = rest.partition("/")
    location = path[: len(path) - len(rest)] + rest[: len(folder)]
    is_ours = set_name.lower() in folder or os.path.exists(f"{location}/policy.json")
    return top == "hookbook" or (top == "hooks" and bool(slash) and is_ours)


def is_project_hook(path: str, places: Places) -> bool:
    """Also a plugin's hooks under `skills/`, which the client loads with no command."""
    below = client_path(path, places) or ""
    return below.startswith("hooks/") or (below.startswith("skills/") and below.endswith("/hooks/hooks.json"))


def is_client_settings(paths: tuple[str, ...], places: Places) -> bool:
    if any(client_path(path, places) in _SETTINGS_FILES or path.endswith("/managed-settings.json") for path in paths):
        return True
    # Settings are often a link into someone's dotfiles, which can be edited under its own name.
    folders = [folder for folder in (places.config, places.project and places.project + "/.claude") if folder]
    return any(real(f"{folder}/{name}") in paths for folder in folders for name in _SETTINGS_FILES)

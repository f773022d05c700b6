"""Situations that decide whether the client loads a deployment, and the steps that bring them about."""

import json
import shutil
from dataclasses import dataclass
from pathlib import Path

from support.git import git


def add_to(file, addition):
    """Add keys to a settings file, and events to its `hooks`."""
    settings = json.loads(file.read_text()) if file.exists() else {}
    hooks = {**settings.get("hooks", {}), **addition.get("hooks", {})}
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps({**settings, **addition, "hooks": hooks}))


def user(**addition):
    return lambda claude: add_to(claude.config / "settings.json", addition)


def project(**addition):
    return lambda claude: add_to(claude.start / ".claude/settings.json", addition)


def local(**addition):
    return lambda claude: add_to(claude.start / ".claude/settings.local.json", addition)


def managed(name="managed-settings.json", **addition):
    """The commands then run in a mount namespace of their own, where /etc holds this file too."""

    def step(claude):
        folder = claude.home / "managed"
        add_to(folder / name, addition)
        entries = [entry for entry in Path("/etc").iterdir() if entry.name != "claude-code" and entry.exists()]
        binds = [word for entry in entries for word in ("--dev-bind", entry, entry)]
        etc = ["--tmpfs", "/etc", *binds, "--ro-bind", folder, "/etc/claude-code"]
        claude.wrapper = [shutil.which("bwrap"), "--dev-bind", "/", "/", *etc]

    return step


def fragment(name="10-hooks.json", **addition):
    return managed(f"managed-settings.d/{name}", **addition)


def environment(**variables):
    return lambda claude: claude.variables.update(variables)


def trailing_comma(claude):
    file = claude.config / "settings.json"
    file.write_text(file.read_text().rstrip().removesuffix("}") + ",}")


def subfolder(claude):
    claude.start /= "src"
    claude.start.mkdir()


def committed(claude):
    git(claude.project, "add", ".")
    git(claude.project, "commit", "-m", "Add the hooks")


def worktree(claude):
    claude.start = claude.home / "worktree"
    git(claude.project, "worktree", "add", claude.start)


def copied_local_file(claude):
    (claude.start / ".claude").mkdir()
    shutil.copy(claude.project / ".claude/settings.local.json", claude.start / ".claude")


@dataclass
class Situation:
    deployments: str  # each as route/scope
    steps: tuple
    cause: str = ""  # what `status` must name; empty where the guard works


BOTH = "settings/user plugin/user"
STRICT = "strictPluginOnlyCustomization"
SITUATIONS = {
    "a subfolder of a project": Situation("settings/project plugin/project", (subfolder,), "does not read"),
    "a subfolder with the root's local file": Situation("settings/local plugin/local", (subfolder,)),
    "a subfolder of a project that disables hooks": Situation(
        "settings/user", (project(disableAllHooks=True), subfolder)
    ),
    "a worktree with the main checkout's local file": Situation("settings/local plugin/local", (worktree,)),
    "a worktree with a copy of that file": Situation("settings/local", (worktree, copied_local_file)),
    "a worktree without the project's file": Situation("settings/project", (worktree,), "does not read"),
    "a worktree with the project's file": Situation("settings/project", (committed, worktree)),
    "a subfolder of a worktree": Situation("settings/project", (committed, worktree, subfolder), "does not read"),
    "a worktree whose main checkout disables hooks": Situation(
        BOTH, (local(disableAllHooks=True), worktree), "sets disableAllHooks"
    ),
    "a project that disables hooks": Situation(BOTH, (project(disableAllHooks=True),), "sets disableAllHooks"),
    "a local file that enables them again": Situation(
        "settings/user", (project(disableAllHooks=True), local(disableAllHooks=False))
    ),
    "managed hooks only": Situation("settings/user", (managed(allowManagedHooksOnly=True),), "allowManagedHooksOnly"),
    "managed hooks only, in a fragment": Situation(BOTH, (fragment(allowManagedHooksOnly=True),), "10-hooks.json"),
    "managed hooks only, with the plugin among them": Situation(
        "plugin/user", (managed(allowManagedHooksOnly=True, enabledPlugins={"team@team": True}),)
    ),
    "a fragment that disables hooks": Situation("plugin/user", (fragment(disableAllHooks=True),), "disableAllHooks"),
    "plugins only": Situation("settings/user", (managed(**{STRICT: True}),), STRICT),
    "plugins only for hooks": Situation("settings/user", (fragment(**{STRICT: ["hooks"]}),), STRICT),
    "plugins only, for a plugin": Situation("plugin/user", (managed(**{STRICT: True}),)),
    "plugins only for servers": Situation("settings/user", (managed(**{STRICT: ["mcp"]}),)),
    "the user's simple mode": Situation(BOTH, (user(env={"CLAUDE_CODE_SIMPLE": "1"}),), "CLAUDE_CODE_SIMPLE"),
    "the user's safe mode": Situation("plugin/user", (user(env={"CLAUDE_CODE_SAFE_MODE": "1"}),), "SAFE_MODE"),
    "simple mode in the environment": Situation(
        "settings/user", (environment(CLAUDE_CODE_SIMPLE="1"),), "in this environment"
    ),
    "a project's simple mode": Situation("settings/user", (project(env={"CLAUDE_CODE_SIMPLE": "1"}),)),
    "a project that hides the roll call": Situation(
        "settings/user", (project(env={"HOOKBOOK_STATUS": "", "CLAUDE_CODE_SHELL_PREFIX": "true"}),)
    ),
    "an invalid value": Situation(BOTH, (user(fastMode="on"),), "`fastMode` is wrong"),
    "an invalid nested value": Situation("settings/user", (user(sandbox={"enabled": "yes"}),), "`sandbox.enabled`"),
    "a trailing comma": Situation("plugin/user", (trailing_comma,), "not valid JSON"),
    "attribution switched off": Situation(BOTH, (user(attribution=False),)),
}

"""Installing and removing a plugin through the `claude` program."""

import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from hookbook import HookbookError, traces
from hookbook.clients.claude_code.places import Scope
from hookbook.clients.claude_code.plugins import installs, known_marketplaces, marketplace_folder, plugins
from hookbook.clients.claude_code.settings import Json, table
from hookbook.deploy.layout import AUTHORIZER, Layout, plugin_name
from hookbook.deploy.routes.editor import Change, Editor, with_entry
from hookbook.files import replace_file

RESTART = "Sessions that are running keep the plugin's old registrations until they are restarted."


def has_claude() -> bool:
    return shutil.which("claude") is not None


@traces(spec="030", story="US-006", reqs=["REQ-030-025"])
def require_claude(layout: Layout) -> None:
    if not has_claude():
        only = " --only bash_authorize" if layout.name == AUTHORIZER else ""
        raise HookbookError(
            "`claude` is not on the PATH, and only it can install or remove a plugin. Put it there, "
            f"or use the settings route, which does not need it: `hookbook deploy{only}{layout.scope_option}`"
        )


def is_ours(layout: Layout) -> bool:
    """Whether the client's marketplace of this name, if it has one, is our copy and not, say, a git URL."""
    folder = marketplace_folder(layout, plugin_name(layout.name))
    return layout.plugin_folder.exists() if folder is None else folder.resolve() == layout.plugin_folder.resolve()


def is_installed(layout: Layout, settings: Json) -> bool:
    """Whether our plugin, enabled or not, is in this scope."""
    return is_ours(layout) and (layout.plugin_id in table(settings, "enabledPlugins") or _is_listed(layout))


def is_used(layout: Layout) -> bool:
    """Whether any scope, in any project that still exists, has the plugin."""
    enabled = any(plugin.id == layout.plugin_id for plugin in plugins(layout))
    return enabled or any(not each.project or each.project.is_dir() for each in installs(layout, layout.plugin_id))


def _is_listed(layout: Layout) -> bool:
    return any(install.is_in(layout) for install in installs(layout, layout.plugin_id))


def switching(layout: Layout, enabled: bool | None) -> Change:
    """The change that enables the plugin or, for None, takes it out of a settings file."""
    return lambda settings: with_entry(settings, "enabledPlugins", layout.plugin_id, enabled)


def declaring(layout: Layout, declared: bool) -> Change:
    """The change to the user's settings that names the marketplace. No other scope may hold its path."""
    source = {"source": {"source": "directory", "path": str(layout.plugin_folder)}} if declared else None
    return lambda settings: with_entry(settings, "extraKnownMarketplaces", plugin_name(layout.name), source)


@traces(spec="030", story="US-006", reqs=["REQ-030-011", "REQ-030-012"])
def install(layout: Layout, editor: Editor, unregister: Change) -> None:
    """Install the copy in the plugin folder. One write enables it and drops the settings route's registrations."""
    user = _user_editor(layout, editor)
    before = {each: each.read().text for each in (user, editor)}
    try:
        user.apply(declaring(layout, True))
        if plugin_name(layout.name) not in known_marketplaces(layout):
            _claude(layout, "marketplace", "add", str(layout.plugin_folder))
        editor.apply(lambda settings: switching(layout, True)(unregister(settings)))
        if not _is_listed(layout):
            _claude(layout, "install", layout.plugin_id, "--scope", layout.scope)
    except HookbookError:
        for each, text in before.items():
            each.write(text)
        raise


@traces(spec="030", story="US-006", reqs=["REQ-030-024"])
def uninstall(layout: Layout, editor: Editor) -> bool:
    """Take the plugin out of this scope. True if the marketplace went too, since no other scope uses it."""
    editor.apply(switching(layout, None))
    if _is_listed(layout):
        _claude(layout, "uninstall", layout.plugin_id, "--scope", layout.scope)
    if is_used(layout):
        return False
    if plugin_name(layout.name) in known_marketplaces(layout):
        _claude(layout, "marketplace", "remove", plugin_name(layout.name))
    _user_editor(layout, editor).apply(declaring(layout, False))
    return True


def _user_editor(layout: Layout, editor: Editor) -> Editor:
    return editor if layout.scope is Scope.user else Editor(layout.in_scope(Scope.user))


def _claude(layout: Layout, *arguments: str) -> None:
    argv = ["claude", "plugin", *arguments]
    with _settings_kept(layout):
        try:
            done = subprocess.run(argv, cwd=layout.project, stdin=subprocess.DEVNULL, capture_output=True, timeout=120)
        except subprocess.TimeoutExpired:
            raise HookbookError(f"`{' '.join(argv)}` did not end within two minutes; try it by hand") from None
    if done.returncode:
        output = (done.stdout + done.stderr).decode(errors="replace").strip()
        raise HookbookError(f"`{' '.join(argv)}` failed:\n{output}")


@traces(spec="030", story="US-006", reqs=["REQ-030-004"])
@contextmanager
def _settings_kept(layout: Layout) -> Iterator[None]:
    """The client reorders a settings file and drops keys from others' hooks. We write the plugin's keys ourselves."""

    def content(path: Path) -> bytes | None:
        return path.read_bytes() if path.is_file() else None

    before = {each.settings: content(each.settings) for each in layout.scopes()}
    try:
        yield
    finally:
        for path, old in before.items():
            if old is None and path.is_file():
                path.resolve().unlink()
            elif old is not None and content(path) != old:
                replace_file(path, old)

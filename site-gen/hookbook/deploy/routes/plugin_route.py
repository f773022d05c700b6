"""Installing and removing a plugin through the `claude` program."""

import shutil
from pathlib import Path

from hookbook import HookbookError, traces
from hookbook.clients.claude_code.places import Scope
from hookbook.clients.claude_code.plugins import installs, known_marketplaces, marketplace_folder, plugins
from hookbook.clients.claude_code.settings import Json, table
from hookbook.deploy.layout import AUTHORIZER, Layout, plugin_name
from hookbook.deploy.routes import plugin_commands
from hookbook.deploy.routes.editor import Change, Editor, with_entry
from hookbook.deploy.routes.shared_file import require_replaceable
from hookbook.deploy.store.record import RECORD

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
    return layout.plugin_folder.exists() if folder is None else is_our_copy(layout, folder)


@traces(spec="030", story="US-006", reqs=["REQ-030-193"])
def is_our_copy(layout: Layout, folder: Path) -> bool:
    """Whether the client means our copy by `folder`. It keeps the old path when the home folder is moved or copied."""
    if folder.resolve() == layout.plugin_folder.resolve():
        return True
    has_our_name = folder.parts[-2:] == layout.plugin_folder.parts[-2:]
    return has_our_name and (not folder.exists() or (layout.plugin_folder / RECORD).exists())


def has_moved(layout: Layout) -> bool:
    """Whether the client looks for our marketplace in a former place."""
    folder = marketplace_folder(layout, plugin_name(layout.name))
    return folder is not None and folder.resolve() != layout.plugin_folder.resolve() and is_ours(layout)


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


def require_installable(layout: Layout, editor: Editor, unregister: Change) -> None:
    _user_editor(layout, editor).require_possible(declaring(layout, True))
    editor.require_possible(_enabling(layout, unregister))
    if not _is_listed(layout):
        require_replaceable(editor.path)  # The client saves it even if nothing changes.


@traces(spec="030", story="US-006", reqs=["REQ-030-011", "REQ-030-012"])
def install(layout: Layout, editor: Editor, unregister: Change) -> None:
    """Install the copy in the plugin folder. One write enables it and drops the settings route's registrations."""
    user = _user_editor(layout, editor)
    is_known = plugin_name(layout.name) in known_marketplaces(layout) and not has_moved(layout)
    with user.undone_on_failure(), editor.undone_on_failure():
        user.apply(declaring(layout, True))
        saving = None if is_known and _is_listed(layout) else plugin_commands.add_marketplace(layout)
        editor.apply(_enabling(layout, unregister))
        if saving and not _is_listed(layout):
            plugin_commands.run(layout, ["install", layout.plugin_id, "--scope", layout.scope], saving)


def _enabling(layout: Layout, unregister: Change) -> Change:
    return lambda settings: switching(layout, True)(unregister(settings))


@traces(spec="030", story="US-006", reqs=["REQ-030-193"])
def follow_move(layout: Layout, editor: Editor) -> None:
    """Tell the client where our marketplace is now."""
    require_claude(layout)
    _user_editor(layout, editor).apply(declaring(layout, True))
    plugin_commands.add_marketplace(layout)


def require_removable(layout: Layout, editor: Editor) -> None:
    editor.require_possible(switching(layout, None))
    if all(install.is_in(layout) for install in installs(layout, layout.plugin_id)):
        _user_editor(layout, editor).require_possible(declaring(layout, False))


@traces(spec="030", story="US-006", reqs=["REQ-030-024"])
def uninstall(layout: Layout, editor: Editor) -> bool:
    """Take the plugin out of this scope. True if the marketplace went too, since no other scope uses it."""
    editor.apply(switching(layout, None))
    if _is_listed(layout):
        plugin_commands.run(layout, ["uninstall", layout.plugin_id, "--scope", layout.scope])
    if is_used(layout):
        return False
    # With nothing of ours left in the settings, the client has no cause to save them.
    _user_editor(layout, editor).apply(declaring(layout, False))
    if plugin_name(layout.name) in known_marketplaces(layout):
        plugin_commands.run(layout, ["marketplace", "remove", plugin_name(layout.name)])
    return True


def _user_editor(layout: Layout, editor: Editor) -> Editor:
    return editor if layout.scope is Scope.user else Editor(layout.in_scope(Scope.user))

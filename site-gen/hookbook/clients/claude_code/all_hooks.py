"""Everyone's hooks in a session, and what starting the client would run."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from hookbook import traces
from hookbook.clients.claude_code.hooks_table import Registration, read_table
from hookbook.clients.claude_code.loading import SettingsFile, settings_files, switches
from hookbook.clients.claude_code.matchers import fires
from hookbook.clients.claude_code.places import Places
from hookbook.clients.claude_code.plugins import Plugin, hook_documents, plugins, registrations_in, side_loaded
from hookbook.clients.claude_code.settings import Json, table

# What `claude --init-only` fires, each with what is known of its payload.
_STARTUP = {
    "Setup": {"trigger": "init"},
    "SessionStart": {"source": "startup"},
    "InstructionsLoaded": {},
    "SessionEnd": {},
}
# The settings that name a command which the client may run as it starts. An agent brings hooks of its own.
_HELPERS = (
    *("agent", "apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "customHeadersHelper"),
    *("gcpAuthRefresh", "otelHeadersHelper", "policyHelper", "proxyAuthHelper"),
)
_NEVER_FETCHED = ("@builtin", "@skills-dir", "@inline")  # the client's own plugins, and the side-loaded ones


class HookSource(NamedTuple):
    """A settings file or a plugin that may give a session hooks."""

    place: str
    root: Path | None  # of a plugin
    registrations: list[Registration]
    loads: bool  # as far as the files tell
    other_code: list[str]  # what it may run at startup besides those hooks


def hook_sources(places: Places) -> Iterator[HookSource]:
    """Those of a session that starts in `places.project`. One that seems not to load is listed too."""
    files = settings_files(places)
    for file in files:
        loads = file.places is None or not (file.mistakes or switches(files, "settings"))
        helpers = [f"`{key}`" for key in _HELPERS if file.written.get(key)]
        yield HookSource(str(file.path), None, read_table(table(file.written, "hooks")), loads, helpers)
    for plugin in plugins(places):
        if not _is_ever_enabled(plugin, files):
            continue
        place = f"the plugin {plugin.id}"
        if plugin.root:
            loads = plugin.enabled and not (plugin.decided_in.mistakes or switches(files, plugin.carrier))
            yield _of_plugin(place, plugin.root, plugin.listing, loads=loads)
        elif not plugin.id.endswith(_NEVER_FETCHED):
            yield HookSource(place, None, [], False, ["hooks that are yet to be fetched"])
    for root in side_loaded(places):
        yield _of_plugin(f"the plugin {root}", root, {}, loads=not switches(files, "plugin"))


def _is_ever_enabled(plugin: Plugin, files: list[SettingsFile]) -> bool:
    """The client may drop the file that switches it off, for a mistake that we do not know."""
    return any(table(file.written, "enabledPlugins").get(plugin.id) for file in files)


def _of_plugin(place: str, root: Path, listing: Json, *, loads: bool) -> HookSource:
    documents = hook_documents(root, listing)
    modules = ["a hooks module" for document in documents if document.get("modules")]
    return HookSource(place, root, registrations_in(documents), loads, modules)


@traces(spec="030", story="US-006", reqs=["REQ-030-166"])
def runs_at_startup(registration: Registration) -> bool:
    event = registration.event
    return event in _STARTUP and fires(event, registration.matcher, {"hook_event_name": event, **_STARTUP[event]})

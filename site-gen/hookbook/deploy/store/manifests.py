"""The files that make a folder of hooks a plugin, and a folder above it a marketplace."""

import json
from collections.abc import Sequence
from typing import Any

from hookbook import traces
from hookbook.catalog.model import Catalog, Hook
from hookbook.catalog.other_clients import shared_table
from hookbook.catalog.registration import hooks_table
from hookbook.clients.claude_code.places import MANIFEST, PLUGIN_ROOT
from hookbook.clients.claude_code.roll_call import with_roll_call
from hookbook.clients.claude_code.shell_form import in_shell_form
from hookbook.deploy.layout import Route, plugin_name

REGISTRATIONS = "hooks.json"
# The client's own word for a plugin without releases: it refreshes such a plugin at every update (RUL-062).
UNVERSIONED = "unknown"


@traces(spec="030", story="US-006", reqs=["REQ-030-010"])
def plugin_files(catalog: Catalog, hooks: Sequence[Hook], python: str) -> dict[str, str]:
    """The plugin's manifest and registrations, by their paths from its root. Other clients can install it too."""
    name, registered = catalog.name, in_shell_form(shared_table(catalog, hooks, python))
    manifest = {
        "name": plugin_name(name),
        "version": UNVERSIONED,
        "description": _description(name, hooks),
        "author": {"name": name},
        "hooks": f"./{REGISTRATIONS}",
    }
    return {
        MANIFEST: _json(manifest),
        REGISTRATIONS: _json({"hooks": with_roll_call(registered, name, Route.plugin)}),
    }


def registrations_without_roll_call(hooks: Sequence[Hook], python: str) -> str:
    """The plugin's registrations as the first release wrote them."""
    return _json({"hooks": hooks_table(hooks, python, PLUGIN_ROOT)})


@traces(spec="030", story="US-006", reqs=["REQ-030-010"])
def marketplace(name: str, hooks: Sequence[Hook], source: str) -> str:
    """A marketplace with the one plugin at the relative path `source`."""
    about = {"name": plugin_name(name), "description": _description(name, hooks)}
    return _json({**about, "owner": {"name": name}, "plugins": [{**about, "source": source}]})


def _description(name: str, hooks: Sequence[Hook]) -> str:
    return f"The Claude Code hooks of {name}: {', '.join(hook.name for hook in hooks) or 'none is active yet'}."


def _json(value: Any) -> str:
    return json.dumps(value, indent=2) + "\n"

"""The dangers in a command: those that its programs report, and those that follow from the paths it touches."""

from __future__ import annotations

import os

from .arguments import show
from .paths.secret import in_secret_folder, is_secret, is_secret_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from .event import Event


def find_dangers(event: Event) -> Iterator[tuple[str, str]]:
    """The kind of each danger, and what was found."""
    effects = event.effects
    if effects.writes or effects.deletions:
        yield from _dangerous_changes(event)
    for hazard in effects.hazards:
        yield hazard.kind, show(hazard.what)
    for access in effects.reads:
        name = next(filter(is_secret_name, access.names), None)
        is_named_like_one = is_secret(access.location) or is_secret(access.resolved)
        if name or (is_named_like_one and (in_secret_folder(access.resolved) or not os.path.isdir(access.resolved))):
            yield "read-secret", f"This reads `{name or access}`, which may hold secrets."
    if effects.too_large:
        yield "too-large", f"The command was too large to check: {effects.too_large}."


def _dangerous_changes(event: Event) -> Iterator[tuple[str, str]]:
    from .paths.protected import client_path
    from .paths.vital import is_disk, vital_folder, whole_folders

    effects, places = event.effects, event.places
    for access in (*effects.deletions, *effects.writes):
        if is_disk(access) and access.how != "attributes":
            yield "erase-disk", f"Changing `{access}`"
        if access.how != "folder" and any(
            client_path(p, places) is not None for p in {access.location, access.resolved}
        ):
            yield "client-config", f"Changing `{access}`"
        if access.how == "attributes" and access.recursive and "/" in whole_folders(access):
            yield "root-permissions", "This changes the owner or mode of every file on the machine."
    for access in effects.deletions:
        if access.recursive and (folder := vital_folder(access, places)):
            yield "delete-vital", f"This removes everything in `{show(folder)}`."
        if access.recursive:
            yield "delete-recursive", f"`{access.run}`"

"""A change that Write, Edit, MultiEdit or NotebookEdit would make, and what the file guards ask about it."""

from __future__ import annotations

import os

from .credentials import find_credentials, mask
from .decision import shorten
from .event import Event, text_at
from .paths.protected import is_client_settings, is_project_hook, protection
from .paths.secret import in_secret_folder, is_secret
from .places import real
from .policy import Settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

MAX_READ = 5_000_000


def changed_path(event: Event) -> str:
    """The absolute path that a file tool names, with its symlinks in place; empty if there is none."""
    path = text_at(event.input, "notebook_path") or text_at(event.input, "file_path")
    if path.startswith("~/"):
        path = event.places.home + path[1:]
    return path and os.path.join(event.cwd or "/", path)


class FileChange:
    def __init__(self, event: Event, settings: Settings) -> None:
        path = changed_path(event)
        self._event = event
        self._paths = (os.path.normpath(path), real(path))
        self._name = f"`{mask(shorten(path.removeprefix(event.cwd + '/')))}`"
        self._set_name = settings.set_name
        given = event.input.get("edits")
        edits = [each for each in given if isinstance(each, dict)] if isinstance(given, list) else [event.input]
        self._edits = [
            (
                text_at(edit, "old_string"),
                text_at(edit, "new_string") or text_at(edit, "content") or text_at(edit, "new_source"),
                edit.get("replace_all") is True,
            )
            for edit in edits
        ]

    def findings(self) -> Iterator[tuple[str, str, str]]:
        """Each thing that speaks against the change: its kind, what was found, and what to do instead."""
        name, places = self._name, self._event.places
        if protected := protection(self._paths, places, self._set_name):
            yield protected.kind, f"{name} is {protected.what}.", protected.instead
        if any(is_secret(path) or in_secret_folder(path) for path in self._paths):
            yield "secret", f"{name} holds secrets, or lies among them.", ""
        if kind := self._new_credential():
            found = f"The new content of {name} holds what looks like {kind}."
            yield "credential", found, "Read it from the environment instead."
        if how := self._lost_hooks():
            yield "settings", f"This change to {name} {how}.", ""
        if any(is_project_hook(path, places) for path in self._paths):
            yield "hook", f"{name} is a hook, which runs without a prompt.", ""

    def _new_credential(self) -> str:
        """The kind of credential that the change brings in; empty if none."""
        for old, new, _ in self._edits:
            found = find_credentials(new)
            kept = find_credentials(old or _read(self._paths[1])) if found else {}
            for credential, kind in found.items():
                if credential not in kept:
                    return kind
        return ""

    def _lost_hooks(self) -> str:
        """How the change would switch hooks off; empty if it would not."""
        if not is_client_settings(self._paths, self._event.places):
            return ""
        from .client_settings import lost_hooks, lost_hooks_in_fragment

        before = after = _read(self._paths[1])
        for old, new, replace_all in self._edits:
            if old and old not in after:
                return next(filter(None, (lost_hooks_in_fragment(old, new) for old, new, _ in self._edits)), "")
            after = after.replace(old, new, -1 if replace_all else 1) if old else new
        return lost_hooks(before, after)


def _read(path: str) -> str:
    if not os.path.isfile(path):
        return ""
    try:
        with open(path, encoding="utf-8", errors="replace") as file:
            return file.read(MAX_READ)
    except OSError:
        return ""

"""A change that Write, Edit, MultiEdit or NotebookEdit would make, and what the file guards ask about it."""

from __future__ import annotations

import os

from ..model.places import Places, holds_pauses, real
from ..model.tags import traces
from ..model.text import shorten, text_at
from ..paths.protected import is_client_settings, is_project_hook, other_client_file, protection
from ..paths.secret import in_secret_folder, is_secret
from .credentials import find_credentials, mask

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

MAX_READ = 5_000_000
# Claude Code rejects such an edit. The other clients apply it where it fits best, or at the end of the file.
_UNPLACED = "cannot be checked, since the old text is not found at exactly one place"


def changed_path(tool_input: dict[str, Any], places: Places) -> str:
    """The absolute path that a file tool names, with its symlinks in place; empty if there is none."""
    path = text_at(tool_input, "notebook_path") or text_at(tool_input, "file_path")
    if path.startswith("~/"):
        path = places.home + path[1:]
    return path and os.path.join(places.cwd or "/", path)


class FileChange:
    def __init__(self, tool_input: dict[str, Any], places: Places, set_name: str) -> None:
        path = changed_path(tool_input, places)
        self._places = places
        self._paths = (os.path.normpath(path), real(path))
        self.name = f"`{mask(shorten(path.removeprefix(places.cwd + '/')))}`"
        self.protection = protection(self._paths, places, set_name)
        self.is_secret = any(is_secret(each) or in_secret_folder(each) for each in self._paths)
        self.holds_pauses = any(map(holds_pauses, self._paths))
        self.is_project_hook = any(is_project_hook(each, places) for each in self._paths)
        given = tool_input.get("edits")
        edits = [each for each in given if isinstance(each, dict)] if isinstance(given, list) else [tool_input]
        self._is_whole = "content" in tool_input
        self._edits = [
            (
                text_at(edit, "old_string"),
                text_at(edit, "new_string") or text_at(edit, "content") or text_at(edit, "new_source"),
                edit.get("replace_all") is True,
            )
            for edit in edits
        ]

    @traces(spec="050", story="US-009", reqs=["REQ-050-013"])
    def new_credential(self) -> str:
        """The kind of credential that the change brings in, and never its text; empty if none."""
        for old, new, _ in self._edits:
            found = find_credentials(new)
            kept = find_credentials(old or _read(self._paths[1])) if found else {}
            for credential, kind in found.items():
                if credential not in kept:
                    return kind
        return ""

    def lost_hooks(self) -> str:
        """How the change would switch hooks off; empty if it would not."""
        if kind := other_client_file(self._paths, self._places):
            return "may switch off hooks, or change which are trusted" if self._touches(kind, "hooks") else ""
        if not is_client_settings(self._paths, self._places):
            return ""
        from .client_settings import lost_hooks, lost_hooks_in_fragment

        before = _read(self._paths[1])
        if (after := self._applied_to(before)) is None:
            return self._in_fragments(lost_hooks_in_fragment, before)
        return lost_hooks(before, after)

    def wider_permissions(self) -> str:
        """How the change would let the agent do more without a prompt; empty if it would not."""
        if kind := other_client_file(self._paths, self._places):
            return "may let more run without a prompt" if self._touches(kind, "permissions") else ""
        if not is_client_settings(self._paths, self._places):
            return ""
        from .client_settings import wider_in_fragment, wider_permissions

        before = _read(self._paths[1])
        if (after := self._applied_to(before)) is None:
            return self._in_fragments(wider_in_fragment, before)
        return wider_permissions(before, after)

    def _touches(self, kind: str, topic: str) -> bool:
        """Whether the change to another client's file of that `kind` may bear on its hooks, or on its permissions."""
        if kind != "settings":
            return kind == topic
        from .client_settings import touches

        before = _read(self._paths[1])
        return (after := self._applied_to(before)) is None or touches(topic, before, after)

    def _in_fragments(self, judge: Callable[[str, str], str], before: str) -> str:
        found = (judge(old, new) for old, new, _ in self._edits)
        return next(filter(None, found), _UNPLACED if before else "")

    def _applied_to(self, text: str) -> str | None:
        """None if an edit has no certain place in the text."""
        for old, new, replace_all in self._edits:
            if old and not (old in text if replace_all else text.count(old) == 1):
                return None
            if new and text.strip() and not (old or self._is_whole):
                return None
            text = text.replace(old, new, -1 if replace_all else 1) if old else new
        return text


def _read(path: str) -> str:
    if not os.path.isfile(path):
        return ""
    try:
        with open(path, encoding="utf-8", errors="replace") as file:
            return file.read(MAX_READ)
    except OSError:
        return ""

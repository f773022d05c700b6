"""The event that the client sends, with wrongly typed fields read as absent."""

from __future__ import annotations

import os

from ..model.places import Places
from ..model.tags import traces
from ..model.text import text_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..model.effects import Effects

SHELL_TOOLS = ("Bash", "Monitor")


class Event:
    """One hook event.

    Public: `name`, `tool`, `input`, `payload`, `cwd`, `command` and `effects`.
    """

    def __init__(self, payload: dict[str, Any]) -> None:
        self.payload = payload
        self.name = text_at(payload, "hook_event_name", "PreToolUse")
        self.tool = text_at(payload, "tool_name", "Bash")
        tool_input = payload.get("tool_input")
        self.input: dict[str, Any] = tool_input if isinstance(tool_input, dict) else {}
        self.places = Places(text_at(payload, "cwd") or _current_folder())
        self.cwd = self.places.cwd
        holder = self.input if "command" in self.input else payload
        self.command = text_at(holder, "command") if self.tool in SHELL_TOOLS else ""
        self._effects: Effects | None = None
        self.analysis_error: Exception | None = None  # it left a part of `effects` unknown, and the hook read them

    @property
    @traces(spec="070", story="US-015", reqs=["REQ-070-002"])
    def effects(self) -> Effects:
        """What the shell command would do. Empty when the event carries none."""
        if self._effects is None:
            from ..effects import analyse  # hooks on other tools never pay for the parser

            self._effects = analyse(self.command, self.places)
        self.analysis_error = self._effects.error
        return self._effects


def _current_folder() -> str:
    try:
        return os.getcwd()
    except OSError:  # it was deleted
        return ""

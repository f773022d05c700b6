"""The event that the client sends, with wrongly typed fields read as absent."""

from __future__ import annotations

import os

from ..model.places import Places, holds_pauses
from ..model.tags import traces
from ..model.text import text_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..model.effects import Access, Effects, Run
    from .policy import HookPolicy
    from .state import State

SHELL_TOOLS = ("Bash", "Monitor")
# In the payload, because a guarded project can set a hook's environment but not the client's event.
PROBE_KEY = "hookbook_probe"


class Event:
    """One hook event.

    Public: `name`, `tool`, `input`, `payload`, `cwd`, `command`, `effects`, `paths`, `state` and `only_runs`.
    """

    def __init__(self, payload: dict[str, Any]) -> None:
        self.payload = payload
        self.name = text_at(payload, "hook_event_name", "PreToolUse")
        self.tool = text_at(payload, "tool_name", "Bash")
        tool_input = payload.get("tool_input")
        self.input: dict[str, Any] = tool_input if isinstance(tool_input, dict) else {}
        self.places = Places(text_at(payload, "cwd") or _current_folder())
        if PROBE_KEY in payload:
            self.places.managed = ""  # An example gives the same result on every machine.
        self.cwd = self.places.cwd
        holder = self.input if "command" in self.input else payload
        self.command = text_at(holder, "command") if self.tool in SHELL_TOOLS else ""
        self._effects: Effects | None = None
        self.analysis_error: Exception | None = None  # it left a part of `effects` unknown, and the hook read them
        self.hooks_approve = True  # whether the client heeds a hook's approval
        self.policy: HookPolicy  # of the hook that is being asked
        self.state_copies: dict[str, State] | None = None  # by folder; if this is set, no stored state is changed
        self._state: State | None = None

    @property
    @traces(spec="070", story="US-015", reqs=["REQ-070-002"])
    def effects(self) -> Effects:
        """What the shell command would do. Empty when the event carries none."""
        if self._effects is None:
            from ..effects import analyse  # hooks on other tools never pay for the parser
            from ..model.effects import Run

            Run.matcher = _run_matches
            # One setting serves every hook, so that all of them see the same command.
            settings = self.policy.of("bash_authorize").settings.values if hasattr(self, "policy") else {}
            self._effects = analyse(self.command, self.places, settings.get("wrappers"))
        self.analysis_error = self._effects.error
        return self._effects

    @property
    def paths(self) -> list[Access]:
        """The files that a Read, Grep, Glob, Write, Edit or NotebookEdit call names."""
        from ..paths.tools import named_paths

        return named_paths(self.tool, self.input, self.places)

    @property
    @traces(spec="019", story="US-230", reqs=["REQ-019-232", "REQ-019-237"])
    def state(self) -> dict[str, Any]:
        """What this hook remembers during this conversation. It holds whatever JSON can."""
        if self._state is None:
            from .state import State, StoredState, state_folder

            session = text_at(self.payload, "session_id")
            folder = state_folder(self.places.config, self.policy.settings.set_name, self.policy.hook, session)
            if not folder:
                self._state = State("")
            elif self.state_copies is None:
                self._state = StoredState(folder)
            else:
                self._state = self.state_copies[folder] = self.state_copies.get(folder) or State(folder)
        return self._state.values

    @property
    def uses_state(self) -> bool:
        return self._state is not None

    def pausing(self) -> str:
        """How the command would pause a hook; empty if it would not. Few commands get as far as the import."""
        from ..model.arguments import is_known

        effects = self.effects
        linked = (write.source for write in effects.writes if write.source)  # A hard link is a second way to write.
        for change in (*effects.writes, *effects.deletions, *linked):
            if holds_pauses(change.location) or holds_pauses(change.resolved):
                return f"`{change}` holds the pauses of the hooks."
        words = " ".join([self.command, *(word for run in effects.runs for word in (run.typed, *run.args))]).lower()
        names_tool = "hookbook" in words or "hooklib" in words
        if not (("pause" in words and (names_tool or "--for" in words)) or (names_tool and not is_known(words))):
            return ""
        from ..rules.pausing import pausing

        return pausing(self.command, effects)

    def close_state(self, keep: bool) -> None:
        """End the hook's use of `state`, and `keep` its changes or not."""
        state, self._state = self._state, None
        if state:
            state.close(keep)

    def only_runs(self, *patterns: str) -> bool:
        """Whether the line is safe to approve: each part only reads, or is one of these commands."""
        if not self.command or self.input.get("dangerouslyDisableSandbox"):
            return False
        from ..rules.own_patterns import only_runs

        authorizer = self.policy.of("bash_authorize")
        return only_runs(patterns, self.effects, authorizer.settings, authorizer.verdicts)


@traces(spec="019", story="US-230", reqs=["REQ-019-239"])
def is_secret(path: str | os.PathLike[str] | Access) -> bool:
    """Whether the shipped guards take this file for a secret, by its own name or by that of a symlink's target."""
    from ..model.effects import Access
    from ..paths.secret import secret_read

    if not isinstance(path, Access):
        places = Places(_current_folder())
        path = Access(os.path.expanduser(path), places.cwd, "read", None, places)
    return bool(secret_read(path))


def _run_matches(pattern: str, run: Run) -> bool:
    from ..rules.own_patterns import run_matches

    return run_matches(pattern, run)


def _current_folder() -> str:
    try:
        return os.getcwd()
    except OSError:  # it was deleted
        return ""

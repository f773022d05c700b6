"""Codex. Its events and answers are nearly Claude Code's, but it changes files by patches, and cannot ask."""

from __future__ import annotations

import os

from ..model.tags import traces
from ..model.text import text_at
from . import claude_code
from .calls import call, failed, table_at
from .patches import patch_calls

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..model.decision import Decision
    from .calls import Json

TITLE = "Codex"
TOOLS = {
    **dict.fromkeys(("Write", "Edit", "MultiEdit"), ("apply_patch",)),
    **dict.fromkeys(("Bash", "Read", "Grep", "Glob"), ("shell",)),
}
FIELDS: dict[str, dict[str, str]] = {}
HOOKS_APPROVE = False
_RECENT_BYTES = 2_000_000  # of the transcript, whose last rows hold the call that has just ended


def sent(payload: Json) -> bool:
    in_a_turn = "turn_id" in payload and payload.get("hook_event_name") != "MessageDisplay"  # that is Claude Code's
    return in_a_turn or os.path.basename(text_at(payload, "transcript_path")).startswith("rollout-")


@traces(spec="080", story="US-490", reqs=["REQ-080-491", "REQ-080-493", "REQ-080-494"])
def translate(payload: Json) -> list[Json]:
    # `cwd` follows the folder that the model chose for the call. Codex starts a hook where it was started itself.
    try:
        os.environ["CLAUDE_PROJECT_DIR"] = os.getcwd()
    except OSError:  # It was deleted.
        os.environ.pop("CLAUDE_PROJECT_DIR", None)
    tool, tool_input = text_at(payload, "tool_name"), table_at(payload, "tool_input")
    if tool == "apply_patch":
        return patch_calls(text_at(tool_input, "command"), payload)
    if tool == "Bash" and "tool_response" in payload and _has_failed(payload):
        payload = failed(payload)
    return [call(payload, tool, tool_input) if tool == "Bash" else payload]


def _has_failed(payload: Json) -> bool:
    """The payload has no exit status. Codex writes that to the transcript before it starts the hook."""
    if "hookbook_probe" in payload:
        return "hookbook_failed" in payload  # An example has no transcript.
    try:
        with open(text_at(payload, "transcript_path"), "rb") as file:
            file.seek(max(0, file.seek(0, os.SEEK_END) - _RECENT_BYTES))
            rows = file.read().decode("utf-8", "replace")
    except (OSError, ValueError):
        return False
    # Inside a command or its output, a quote is escaped. So neither can pass for these fields.
    _, found, rest = rows.rpartition(f'"type":"CommandExecution","id":"{text_at(payload, "tool_use_id")}"')
    return bool(found) and '"status":"failed"' in rest.partition("\n")[0]


def can_ask(payload: Json) -> bool:
    return False


@traces(spec="080", story="US-491", reqs=["REQ-080-501"])
def render(hook: str, payload: Json, decision: Decision | None, on_trial: Decision | None) -> Json:
    event = text_at(payload, "hook_event_name")
    if decision and decision.verdict == "allow" and (event, payload.get("tool_name")) != ("PermissionRequest", "Bash"):
        decision = None  # Before a call, Codex counts an approval as a failure. Of a patch, a hook sees only parts.
    output = claude_code.render(hook, event, decision, on_trial)
    if "updatedInput" in table_at(output, "hookSpecificOutput"):
        output["hookSpecificOutput"]["permissionDecision"] = "allow"  # It needs the word, and takes it for no approval.
    return output

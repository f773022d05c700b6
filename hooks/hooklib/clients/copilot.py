"""Copilot CLI. It takes Claude Code's names for events and tools, but has its own fields, and some models patch."""

from __future__ import annotations

from ..model.tags import traces
from ..model.text import text_at
from . import claude_code
from .calls import absolute, call, failed, renamed, table_at, texts_at
from .patches import patch_calls

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..model.decision import Decision
    from .calls import Json

TITLE = "Copilot CLI"
# The payload does not tell the model, and with it which of two tools there is.
TOOLS = {
    "Bash": ("bash",),
    "Write": ("create", "apply_patch"),
    "Edit": ("edit", "apply_patch"),
    "Read": ("view",),
    "Grep": ("grep", "rg"),
    "Glob": ("glob",),
}
FIELDS = {
    "Write": {"path": "file_path", "file_text": "content"},
    "Edit": {"path": "file_path", "old_str": "old_string", "new_str": "new_string"},
    "Read": {"path": "file_path"},
}
HOOKS_APPROVE = True
_CLAUDE_TOOLS = {own[0]: tool for tool, own in TOOLS.items()}
_SUCCESS, _EXIT = "completed with exit code 0>", "completed with exit code "


def sent(payload: Json) -> bool:
    return "timestamp" in payload and "prompt_id" not in payload and "tool_use_id" not in payload


@traces(spec="080", story="US-490", reqs=["REQ-080-491", "REQ-080-493", "REQ-080-494"])
def translate(payload: Json) -> list[Json]:
    if payload.get("hookName") == "permissionRequest":
        payload = renamed(payload, {"sessionId": "session_id", "toolName": "tool_name", "toolInput": "tool_input"})
        own = text_at(payload, "tool_name")
        payload.update(hook_event_name="PermissionRequest", tool_name=_CLAUDE_TOOLS.get(own, own))
    if payload.get("source") == "new":
        payload = {**payload, "source": "startup"}
    if "tool_result" in payload:
        text = text_at(table_at(payload, "tool_result"), "text_result_for_llm")
        payload = {**payload, "tool_response": text}
        if payload.get("tool_name") == "Bash" and _EXIT in text.rpartition("\n")[2] and not text.endswith(_SUCCESS):
            payload = failed(payload)
    return _calls(payload) if "tool_name" in payload else [payload]


def _calls(payload: Json) -> list[Json]:
    tool = text_at(payload, "tool_name")
    if patch := text_at(payload, "tool_input"):
        return patch_calls(patch, payload, is_lenient=True)
    fields = renamed(table_at(payload, "tool_input"), FIELDS.get(tool, {}))
    if tool in FIELDS:
        fields["file_path"] = absolute(text_at(fields, "file_path"), payload)
    if tool in ("Grep", "Glob") and (paths := texts_at(fields, "paths")):
        return [call(payload, tool, {**fields, "path": absolute(path, payload)}) for path in paths]
    return [call(payload, tool, fields)]


def can_ask(payload: Json) -> bool:
    return True  # Where nobody is there, the client refuses the call by itself.


@traces(spec="080", story="US-491", reqs=["REQ-080-501"])
def render(hook: str, payload: Json, decision: Decision | None, on_trial: Decision | None) -> Json:
    event = text_at(payload, "hook_event_name") or "PermissionRequest"
    if decision and decision.verdict == "allow":
        decision = None  # It would override the user's own deny rules.
    output = claude_code.render(hook, event, decision, on_trial)
    if event == "PreToolUse":
        return output
    specific = output.pop("hookSpecificOutput", {})
    if "additionalContext" in specific:
        output["additionalContext"] = specific["additionalContext"]
    return {**output, **specific.get("decision", {})}

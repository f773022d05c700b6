"""Claude Code's form of an answer. Its events need no translation, because hooks are written against them."""

from __future__ import annotations

from ..model.decision import Decision
from ..model.tags import traces

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# A form that an event does not take would void the whole answer.
_TAKE_CONTEXT = (
    "PreToolUse PostToolUse PostToolUseFailure PostToolBatch UserPromptSubmit UserPromptExpansion Stop "
    "SubagentStart SubagentStop SessionStart PostModelSwitch"
).split()
_TAKE_A_BLOCK = (
    "PostToolUse PostToolUseFailure PostToolBatch UserPromptSubmit UserPromptExpansion Stop SubagentStop PreCompact "
    "ConfigChange TaskCreated TaskCompleted TeammateIdle WorktreeCreate"
).split()
_PERMISSIONS = {
    "PreToolUse": ("deny", "ask", "allow"),
    "PreModelSwitch": ("deny", "ask", "allow"),
    "PreSkillShellCommand": ("deny",),
}
# An approval on ElicitationResult would overrule the user's own reply, so there is none.
_ACTIONS = {"Elicitation": {"deny": "decline", "allow": "accept"}, "ElicitationResult": {"deny": "decline"}}


@traces(spec="018", story="US-003", reqs=["REQ-018-140"])
def render(hook: str, event: str, decision: Decision | None, on_trial: Decision | None) -> dict[str, Any]:
    """The JSON object for the client; empty for no opinion."""
    output = _render_decision(hook, event, decision) if decision else {}
    if on_trial:
        would = "add a note" if on_trial.verdict == "note" else on_trial.verdict
        trial = f"[{hook}/{on_trial.rule}] Trial: would {would}. {on_trial.found}"
        output["systemMessage"] = f"{output.get('systemMessage', '')}\n{trial}".lstrip()
    return output


def _render_decision(hook: str, event: str, decision: Decision) -> dict[str, Any]:
    verdict, reason = decision.verdict, decision.reason(hook)
    output: dict[str, Any] = {}
    fields: dict[str, Any] = {}
    if verdict == "note" and event in _TAKE_CONTEXT:
        fields = {"additionalContext": reason}
    elif decision.input is not None and event == "PreToolUse":
        asking = {"permissionDecision": "ask", "permissionDecisionReason": reason} if verdict == "ask" else {}
        fields = {"updatedInput": decision.input, "additionalContext": reason, **asking}
    elif verdict in _PERMISSIONS.get(event, ()):
        fields = {"permissionDecision": verdict, "permissionDecisionReason": reason}
        if decision.context and event in _TAKE_CONTEXT:
            fields["additionalContext"] = decision.context
    elif event == "PermissionRequest" and verdict in ("deny", "allow"):
        fields = {"decision": {"behavior": verdict, **({"message": reason} if verdict == "deny" else {})}}
    elif verdict in _ACTIONS.get(event, ()):
        output, fields = {"reason": reason}, {"action": _ACTIONS[event][verdict]}
    elif verdict == "deny" and event in _TAKE_A_BLOCK:
        output = {"decision": "block", "reason": reason}
    elif verdict in ("deny", "rewrite", "note"):
        output = {"systemMessage": reason}  # It can have no effect here, so at least the user is told.
    return {**output, "hookSpecificOutput": {"hookEventName": event, **fields}} if fields else output

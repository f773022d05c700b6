"""Claude Code's form of an answer. Its events need no translation, because hooks are written against them."""

from __future__ import annotations

from ..model.decision import Decision

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

PERMISSION_EVENTS = ("PreToolUse", "PreSkillShellCommand")


def render(hook: str, event: str, decision: Decision | None, on_trial: Decision | None) -> dict[str, Any]:
    """The JSON object for the client; empty for no opinion."""
    output = _render_decision(hook, event, decision) if decision else {}
    if on_trial:
        would = "add a note" if on_trial.verdict == "note" else on_trial.verdict
        output["systemMessage"] = f"[{hook}/{on_trial.rule}] Trial: would {would}. {on_trial.found}"
    return output


def _render_decision(hook: str, event: str, decision: Decision) -> dict[str, Any]:
    reason = decision.reason(hook)
    fields: dict[str, Any]
    if decision.verdict == "passthrough":
        return {}
    if decision.verdict == "note":
        fields = {"additionalContext": reason}
    elif event in PERMISSION_EVENTS:
        fields = {"permissionDecision": decision.verdict, "permissionDecisionReason": reason}
        if decision.context:
            fields["additionalContext"] = decision.context
    elif event == "PermissionRequest" and decision.verdict != "ask":
        message = {"message": reason} if decision.verdict == "deny" else {}
        fields = {"decision": {"behavior": decision.verdict, **message}}
    else:
        return {"decision": "block", "reason": reason} if decision.verdict == "deny" else {}
    return {"hookSpecificOutput": {"hookEventName": event, **fields}}

"""The decision in the output of a script that speaks to Claude Code by itself."""

from __future__ import annotations

from ..model import quick_json
from ..model.decision import Decision
from ..model.text import text_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

UNNAMED = "unnamed"  # stands for the rule where the message does not tell which it is
_VERDICTS = {
    **dict.fromkeys(("deny", "block", "decline"), "deny"),
    **dict.fromkeys(("allow", "approve", "accept"), "allow"),
    "ask": "ask",
}
_TAKE_PLAIN_TEXT = ("SessionStart", "UserPromptSubmit", "UserPromptExpansion")


class ScriptOutput:
    def __init__(self, status: int, stdout: bytes, stderr: bytes) -> None:
        self.status = status  # negative if a signal ended the script
        self.stdout = stdout
        self.stderr = stderr

    def decision(self, hook: str, event: str, phrases: dict[str, list[str]]) -> Decision | None:
        """`phrases` has each of the hook's rules, with the pieces of its message that its examples expect."""
        text = self.stdout.decode("utf-8-sig", "replace").strip()
        output = json_object(text)
        context = text_at(_table(output, "hookSpecificOutput"), "additionalContext")
        said = _verdicts_in(output)
        if self.status == 2:
            said.setdefault("deny", self.stderr.decode("utf-8", "replace"))
        elif self.status == 0 and not text.startswith("{") and event in _TAKE_PLAIN_TEXT:
            context = text
        if context:
            said["note"] = context
        verdict = next((each for each in ("deny", "ask", "allow", "note") if each in said), None)
        if verdict is None:
            return None
        message = said[verdict].strip()
        rule = _rule_of(message, hook, phrases)
        found = message.replace(f"[{hook}/{rule}]", "", 1).strip()
        return Decision(verdict, rule, found, context="" if verdict == "note" else context)

    def new_input(self, event: str) -> dict[str, Any]:
        """Empty unless the script rewrites the call."""
        output = json_object(self.stdout.decode("utf-8-sig", "replace").strip())
        return _table(_table(output, "hookSpecificOutput"), "updatedInput") if event == "PreToolUse" else {}


def _verdicts_in(output: dict[str, Any]) -> dict[str, str]:
    """Each verdict that one of the client's forms gives, with its message."""
    specific = _table(output, "hookSpecificOutput")
    request = _table(specific, "decision")
    forms = (
        ("deny" if output.get("continue") is False else "", text_at(output, "stopReason")),
        (text_at(output, "decision"), text_at(output, "reason")),
        (text_at(specific, "action"), text_at(output, "reason")),
        (text_at(request, "behavior"), text_at(request, "message")),
        (text_at(specific, "permissionDecision"), text_at(specific, "permissionDecisionReason")),
    )
    return {_VERDICTS[word]: message for word, message in forms if word in _VERDICTS}


def _rule_of(message: str, hook: str, phrases: dict[str, list[str]]) -> str:
    """A guess would let the pause of one rule lift another, so exactly one rule must fit."""
    labelled = [rule for rule in phrases if f"[{hook}/{rule}]" in message]
    fitting = labelled or [rule for rule, pieces in phrases.items() if any(piece in message for piece in pieces)]
    return fitting[0] if len(fitting) == 1 else UNNAMED


def json_object(text: str) -> dict[str, Any]:
    try:
        value = quick_json.loads(text)
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


def _table(table: dict[str, Any], key: str) -> dict[str, Any]:
    value = table.get(key)
    return value if isinstance(value, dict) else {}

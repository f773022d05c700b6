"""`Decision`, which is one rule's answer to an event, and a function that makes one for each verdict."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

STRICTEST_FIRST = ("deny", "ask", "rewrite", "note", "passthrough", "allow")
PAUSE_GUARD = "self-pause"  # the rule that keeps the agent from pausing; no pause, trial or override reaches it
ONLY_THE_USER_PAUSES = "Only the user may pause a hook. Tell them which rule is in the way, and why."


class Decision:
    """One rule's answer to an event. Make one with `deny`, `ask`, `allow`, `rewrite`, `note` or `passthrough`."""

    __slots__ = ("context", "found", "input", "instead", "once", "rule", "verdict")

    def __init__(self, verdict: str, rule: str, found: str, instead: str = "", context: str = "") -> None:
        self.verdict = verdict
        self.rule = rule
        self.found = found
        self.instead = instead
        self.context = context
        self.once = False
        self.input: dict[str, Any] | None = None  # of a rewrite

    def with_verdict(self, verdict: str) -> Decision:
        if verdict == self.verdict:
            return self
        decision = Decision(verdict, self.rule, self.found, self.instead, self.context)
        decision.input = self.input if verdict == "ask" else None
        return decision

    def reason(self, hook: str) -> str:
        """The message, led by the `[hook/rule]` that finds the rule on the site."""
        label = f"[{hook}/{self.rule}]" if self.rule else ""
        return " ".join(filter(None, (label, self.found, self.instead)))


def deny(rule: str, found: str, *, instead: str = "", context: str = "") -> Decision:
    """Stop the call. The model is told what was `found`, what to do `instead`, and any `context`."""
    return Decision("deny", rule, found, instead, context)


def ask(rule: str, found: str, *, instead: str = "", context: str = "") -> Decision:
    """Make the client prompt the user, even where a permission rule allows the call."""
    return Decision("ask", rule, found, instead, context)


def allow(rule: str, found: str) -> Decision:
    """Let the call run without a prompt."""
    return Decision("allow", rule, found)


def rewrite(rule: str, found: str, *, input: dict[str, Any]) -> Decision:
    """Change these fields of the tool's input, and tell the model what was `found`. This approves nothing."""
    decision = Decision("rewrite", rule, found)
    decision.input = dict(input)
    return decision


def note(rule: str, found: str, *, instead: str = "", once: bool = False) -> Decision:
    """Tell the model something, and decide nothing. With `once`, at most once in a conversation."""
    decision = Decision("note", rule, found, instead)
    decision.once = once
    return decision


def passthrough(why: str) -> Decision:
    """Say nothing, and outrank this hook's approvals. `hookbook explain` shows `why`."""
    return Decision("passthrough", "", why)

"""What a run cannot show: the answer of a handler that only the client can run, and an `if` that only it can read."""

from collections.abc import Iterable, Mapping
from typing import Any

from hookbook import traces
from hookbook.catalog.model import Hook, Rule
from hookbook.evidence.hook_set import Judgement

_LAX_TO_STRICT = ("passthrough", "allow", "ask", "deny")
_MAY_GIVE = {"block": {"ask", "deny"}, "approve": {"allow"}, "feedback": {"deny"}}  # by the hook's type


@traces(spec="012", story="US-027", reqs=["REQ-012-279"])
def doubt_of_reach(hook: Hook, call: Mapping[str, Any]) -> str:
    """Why the hook's answer to this call proves nothing; empty if the client is sure to start the hook."""
    reached = [(trigger, trigger.reaches(call)) for trigger in hook.on]
    unsure = [trigger.condition for trigger, reaches in reached if reaches is None]
    if not unsure or any(reaches for _, reaches in reached):
        return ""
    return f"only the client can tell whether `{unsure[0]}` lets this call through to {hook.name}"


@traces(spec="012", story="US-027", reqs=["REQ-012-280"])
def doubt_of_verdict(hooks: Iterable[Hook], call: Mapping[str, Any], judgement: Judgement, expected: str) -> str:
    """Why the set's verdict can neither meet nor fail the one that is expected; empty if it can."""
    if judgement.verdict not in _LAX_TO_STRICT or any(opinion.failure for opinion in judgement.opinions):
        return ""
    stricter = set(_LAX_TO_STRICT[_LAX_TO_STRICT.index(judgement.verdict) + 1 :])
    telling = stricter if expected == judgement.verdict else stricter & {expected}
    decider = judgement.decisive.hook if judgement.decisive and judgement.verdict != "passthrough" else None
    for hook in hooks:
        if hook.name == decider and (doubt := doubt_of_reach(hook, call)):
            return doubt
        may_change = hook.untestable and telling & _MAY_GIVE.get(hook.type, set())
        if may_change and any(trigger.reaches(call) is not False for trigger in hook.on):
            return f"{hook.name} may change this verdict, and cannot be run here: {hook.untestable}"
    return ""


@traces(spec="015", story="US-002", reqs=["REQ-015-600"])
def untried_events(hook: Hook, rules: Iterable[Rule]) -> list[str]:
    """The events that the hook is registered for, and on which no example of these rules starts it."""
    examples = [example for rule in rules for example in rule.examples]
    tried = {call.event for example in examples for call in (example.own_call, *example.scene.before)}
    return [event for event in dict.fromkeys(trigger.event for trigger in hook.on) if event not in tried]

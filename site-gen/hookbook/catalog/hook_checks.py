"""Mistakes within one hook, above all those that leave a guard registered and doing nothing."""

from collections.abc import Iterable, Iterator, Sequence

from hookbook import traces
from hookbook.catalog.model import (
    ANSWERED,
    AT_WORK,
    VERDICT_OF_KIND,
    Citation,
    Definition,
    Example,
    Finding,
    Hook,
    Rule,
    Trigger,
)
from hookbook.clients.claude_code.answers import REWRITING_EVENTS
from hookbook.clients.claude_code.events import APPROVING_EVENTS, ASK_A_MODEL, EVENTS
from hookbook.clients.claude_code.matchers import fires, is_disguised
from hookbook.errors import did_you_mean

NEEDS_HOOKLIB = "only a hook built on hooklib obeys this, or one with `launcher = true` in its header"
_DOING = {"deny": "refuse", "ask": "ask the user", "allow": "approve", "note": "tell the model anything"}


@traces(spec="010", story="US-001", reqs=["REQ-010-008"])
def duplicates(definitions: Iterable[Definition]) -> Iterator[Finding]:
    first: dict[str, Definition] = {}
    for definition in definitions:
        if (earlier := first.setdefault(definition.id, definition)) is not definition:
            message = f"duplicate id `{definition.id}`, already used at {earlier.location}; choose another"
            yield Finding(definition.location, message)


@traces(spec="010", story="US-001", reqs=["REQ-010-007"])
def check_hook(hook: Hook) -> Iterator[Finding]:
    yield from duplicates(hook.rules)
    if not hook.deployable:
        return  # A draft may be unfinished.
    yield from _check_triggers(hook)
    for rule in hook.rules:
        yield from _check_reach(rule, hook.on) if hook.untestable else check_examples(rule, hook.on)
    is_shown = any(rule.examples_of(*AT_WORK) or not rule.examples for rule in hook.rules)
    if hook.type != "observe" and not is_shown and not hook.untestable:
        message = "no example shows this hook at work; add a [[rule]] with `blocks`, `asks`, `allows` or `notes`"
        yield Finding(hook.location, message)
    if not hook.obeys_policy:
        on_trial = [rule.location for rule in hook.rules if rule.trial]
        if hook.status == "trial":
            on_trial.append(hook.location)
        yield from (Finding(location, f"cannot be on trial: {NEEDS_HOOKLIB}") for location in on_trial)


def _check_triggers(hook: Hook) -> Iterator[Finding]:
    if hook.handler.get("type") in ASK_A_MODEL and hook.type in ("approve", "context"):
        message = "a model's answer can only refuse, so this hook would do nothing else; make its `type` block"
        yield Finding(hook.location, f"{message} or feedback")
    if not hook.can_decide or not hook.on:
        return
    for trigger in hook.on:
        if trigger.is_async or "asyncRewake" in trigger.fields:
            key = "async" if trigger.is_async else "asyncRewake"
            yield Finding(trigger.location, f"the client ignores the verdict of an async hook; remove `{key}`")
    # A guard may also listen to events on which it decides nothing, such as SessionStart.
    events = ", ".join(dict.fromkeys(trigger.event for trigger in hook.on))
    if hook.type == "block" and all(EVENTS[trigger.event].refusal != "blocks" for trigger in hook.on):
        message = f"a hook cannot block on {events}; use an event that can, such as PreToolUse, or another `type`"
        yield Finding(hook.on[0].location, message)
    if hook.type == "approve" and all(trigger.event not in APPROVING_EVENTS for trigger in hook.on):
        message = f"a hook cannot approve on {events}; use an event that can, such as PreToolUse, or another `type`"
        yield Finding(hook.on[0].location, message)


@traces(spec="010", story="US-001", reqs=["REQ-010-141"])
def check_examples(rule: Rule, on: Sequence[Trigger]) -> Iterator[Finding]:
    if not rule.examples:
        yield Finding(rule.location, f"the rule `{rule.id}` has no example; add `blocks`, `asks`, `allows` or `notes`")
    elif rule.implemented_at and not rule.examples_of(*AT_WORK):
        message = f"no example shows the rule `{rule.id}` at work; add `blocks`, `asks`, `allows` or `notes`"
        yield Finding(rule.location, message)
    yield from _check_reach(rule, on)


@traces(spec="012", story="US-027", reqs=["REQ-012-277"])
def _check_reach(rule: Rule, on: Sequence[Trigger]) -> Iterator[Finding]:
    # Advice may be another tool's call, and a call that never reaches the hook is an honest miss.
    for example in rule.examples_of(*AT_WORK, "passes", "overblocks", "overapproves"):
        if on and not any(fires(trigger.event, trigger.matcher, example.call) for trigger in on):
            what = f"{example.event} of {example.tool}" if example.tool else example.event
            message = f"no registration of {rule.hook} fires on this example ({what}); change the example or `on`"
            yield Finding(example.location, message)
        elif on and example.kind != "passes" and all(trigger.reaches(example.call) is False for trigger in on):
            message = f"`if` keeps this example from {rule.hook}; change either, or list the example under `misses`"
            yield Finding(example.location, message)
        elif (verdict := VERDICT_OF_KIND.get(example.kind)) and verdict not in EVENTS[example.event].verdicts:
            message = f"on {example.event} the client lets no hook {_DOING[verdict]}; change the event, or the example"
            yield Finding(example.location, message)
        elif example.kind == "rewrites" and (ignored := _ignored_rewrite(example, on)):
            yield Finding(example.location, f"the client ignores a rewrite {ignored}; change `on`, or the example")


def _ignored_rewrite(example: Example, on: Sequence[Trigger]) -> str:
    if example.event not in REWRITING_EVENTS:
        return f"on {example.event}"
    firing = [trigger for trigger in on if fires(trigger.event, trigger.matcher, example.call)]
    if firing and all(is_disguised(trigger.matcher, example.call) for trigger in firing):
        return "of a Monitor call unless the matcher names Monitor"
    return ""


@traces(spec="010", story="US-001", reqs=["REQ-010-006"])
def check_named_rules(hook: Hook, named: list[Citation]) -> Iterator[Finding]:
    """The header and the code name the same rules."""
    if not hook.deployable:
        return
    documented = [rule.id for rule in hook.rules]
    for citation in named:
        if citation.id not in documented:
            fix = did_you_mean(citation.id, documented) or "add a [[rule]] for it"
            yield Finding(citation.location, f"the code names the rule `{citation.id}`, which the header lacks; {fix}")
    for rule in hook.rules:
        # Silence names no rule, so a rule with only `passes` or `acts` has no line of its own.
        documents_silence = rule.examples_of("passes", "acts") and not rule.examples_of(*ANSWERED)
        if hook.uses_hooklib and not rule.implemented_at and not documents_silence:
            message = f'the code never names the rule `{rule.id}`; call deny("{rule.id}", …) or its kin, or remove it'
            yield Finding(rule.location, message)

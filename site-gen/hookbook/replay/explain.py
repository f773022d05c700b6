"""`hookbook explain`: what each hook says about one call, and the rules and rulings behind that."""

import json
import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict, replace

from hookbook import UsageError, traces
from hookbook.catalog.in_force import exceptions_in_force, overridden_status
from hookbook.catalog.model import Catalog, Rule
from hookbook.catalog.policy import compile_policy
from hookbook.clients.claude_code.events import EVENTS, TOOL_EVENTS
from hookbook.clients.claude_code.matchers import fires
from hookbook.errors import suggest
from hookbook.evidence.doubts import doubt_of_reach
from hookbook.evidence.hook_set import VERDICTS, Opinion
from hookbook.replay.calls import Call, tool_payload
from hookbook.replay.panel import joined, open_panel, require_runnable, why_not_run
from hookbook.text import hanging

MEANING = {
    "deny": "the client refuses the call",
    "ask": "the client asks the user",
    "allow": "the client runs the call without a prompt, unless one of its own permission rules objects",
    "passthrough": "no hook decides, so the client's own permission rules do",
}
_KEPT_AWAY = "its `if` keeps this call from it"
_EVENT_FORM = (
    'give the command as an argument, or an event like {"tool_name": "Write", "tool_input": {"file_path": "x"}}'
)


class Cited(Struct, frozen=True):
    id: str
    text: str  # empty if it is defined in another repository
    standing: str = ""  # of a ruling that does not hold, such as "rejected"


class HookVerdict(Struct, frozen=True):
    hook: str
    verdict: str  # "not run", or the verdict of an `Opinion`
    reason: str
    rule: str | None = None
    summary: str = ""
    location: str = ""
    requirements: tuple[Cited, ...] = ()
    rulings: tuple[Cited, ...] = ()
    trial: Sequence[dict[str, str]] = ()
    error: str = ""  # an internal error that the verdict survived
    rewrites_to: str = ""
    set: str = ""  # if several are deployed


class Explanation(Struct, frozen=True):
    call: str
    event: str
    cwd: str
    reading: dict[str, list[str]]  # empty unless the call is a shell command
    hooks: list[HookVerdict]
    verdict: str
    rule: str | None
    reason: str  # for a passthrough, what withheld approval
    instead: str
    instead_examples: list[str]
    not_asked: list[str]  # deciding hooks that were not run, so the client's verdict may be stricter
    untestable: list[str]  # those of them that only the client can run
    doubts: list[str]  # for each hook that answered, and that an `if` may keep from the call
    rewritten: list[str]  # what would run instead; of several, the client takes one
    exceptions: list[str]  # those of the policy, as sentences
    sets: Sequence[str] = ()  # the deployed ones that answered, each in words


def command_call(command: str, cwd: str) -> Call:
    return Call(tool_payload("Bash", {"command": command}, cwd), _project(cwd))


def event_call(text: str, cwd: str | None) -> Call:
    """The call in a hook event. What the event leaves out is filled in as the client would."""
    try:
        given = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise UsageError(f"the standard input is not JSON ({error}); {_EVENT_FORM}") from None
    if not isinstance(given, dict):
        raise UsageError(f"the standard input is not a JSON object; {_EVENT_FORM}")
    event = str(given.get("hook_event_name", "PreToolUse"))
    if event not in EVENTS:
        raise UsageError(f"there is no event `{event}`; {suggest(event, EVENTS)}")
    folder = cwd or os.path.abspath(str(given.get("cwd") or "."))
    if not folder.isprintable():
        raise UsageError("the event's `cwd` is not the path of a folder")
    tool, input = given.pop("tool_name", "Bash"), given.pop("tool_input", None)
    payload = given | {"hook_event_name": event, "cwd": folder}
    if event in TOOL_EVENTS:
        if not (tool and isinstance(tool, str) and isinstance(input, dict)):
            raise UsageError(f"an event of {event} needs a `tool_name` and a `tool_input`; {_EVENT_FORM}")
        payload = tool_payload(tool, input, folder) | payload
    return Call(payload, _project(folder))


def _project(cwd: str) -> str:
    return os.environ.get("CLAUDE_PROJECT_DIR") or cwd


@traces(spec="060", story="US-013", reqs=["REQ-060-001"])
@traces(spec="012", story="US-027", reqs=["REQ-012-284"])
def explain(catalog: Catalog, call: Call, named: Collection[str] = ()) -> Explanation:
    require_runnable(catalog, named)
    return _explain(catalog, call, named)


@traces(spec="060", story="US-013", reqs=["REQ-060-283"])
def explain_deployed(sets: Mapping[str, Catalog], call: Call, named: Collection[str]) -> Explanation:
    """`sets` are by their descriptions. The client runs them all, so the strictest answer prevails."""
    require_runnable(joined(list(sets.values())), named)
    parts = [(catalog.name if len(sets) > 1 else "", _explain(catalog, call, named)) for catalog in sets.values()]
    lists = ("not_asked", "untestable", "doubts", "rewritten", "exceptions")
    return replace(
        min((part for _, part in parts), key=lambda part: VERDICTS.index(part.verdict)),
        hooks=[replace(hook, set=name) for name, part in parts for hook in part.hooks],
        sets=list(sets),
        **{field: [each for _, part in parts for each in getattr(part, field)] for field in lists},
    )


def _explain(catalog: Catalog, call: Call, named: Collection[str]) -> Explanation:
    policy = json.loads(compile_policy(catalog))
    with open_panel(catalog, named) as panel:
        worker = panel.worker()
        [judgement] = panel.judge([call], worker)
        reading = worker.ask("describe", call.payload, project=call.project) if call.is_command else {}
        applying = worker.ask("overrides", project=call.project) if "overrides" in policy else []
    matched = [h for h in catalog.deployable_hooks if any(fires(on.event, on.matcher, call.payload) for on in h.on)]
    reached = [hook for hook in matched if any(on.reaches(call.payload) is not False for on in hook.on)]
    unheard = [hook for hook in reached if why_not_run(hook, named)]
    not_run = [HookVerdict(hook.name, "not run", why_not_run(hook, named)) for hook in unheard]
    not_run += [HookVerdict(hook.name, "not run", _KEPT_AWAY) for hook in matched if hook not in reached]
    # A hook that is off still refuses a pause, so what it says is shown.
    silent = [each.hook for each in judgement.opinions if each.verdict == "passthrough"]
    off = {hook: why for hook in silent if (why := _why_off(policy, applying, hook))}
    answered = [_documented(catalog, call, opinion) for opinion in judgement.opinions if opinion.hook not in off]
    not_run += [HookVerdict(hook, "not run", why) for hook, why in off.items()]
    decisive = judgement.decisive or Opinion("", "passthrough")
    rule = _rule(catalog, decisive) if judgement.verdict in ("deny", "ask") else None
    return Explanation(
        call=call.subject,
        event=call.event,
        cwd=call.payload["cwd"],
        reading=reading,
        hooks=[*answered, *not_run],
        verdict=judgement.verdict,
        rule=None if judgement.verdict == "passthrough" else decisive.name,
        reason=decisive.reason,
        instead=decisive.instead,
        instead_examples=[example.text for example in rule.examples_of("instead")] if rule else [],
        rewritten=[call.rewritten_to(opinion.new_input) for opinion in judgement.rewrites],
        exceptions=list(exceptions_in_force(policy, applying)),
        not_asked=[hook.name for hook in unheard if hook.can_decide],
        untestable=[hook.name for hook in unheard if hook.can_decide and hook.untestable],
        doubts=[doubt for hook in reached if hook not in unheard and (doubt := doubt_of_reach(hook, call.payload))],
    )


def _why_off(policy: dict[str, Any], applying: Sequence[bool], hook: str) -> str:
    if overridden_status(policy, applying, hook) == "off":
        return "an override switches it off here"
    return "it is paused" if hook in policy.get("paused", ()) else ""


def _rule(catalog: Catalog, opinion: Opinion) -> Rule | None:
    return next((rule for rule in catalog.rules if rule.name == opinion.name), None)


def _documented(catalog: Catalog, call: Call, opinion: Opinion) -> HookVerdict:
    """The opinion, with what the catalog says about its rule."""
    said = {field: value for field, value in asdict(opinion).items() if field in HookVerdict.__struct_fields__}
    if opinion.new_input is not None:
        said["rewrites_to"] = call.rewritten_to(opinion.new_input)
    if (rule := _rule(catalog, opinion)) is None:
        return HookVerdict(**said)
    known = catalog.requirements
    cited = tuple(Cited(each.id, known[each.id].text if each.id in known else "") for each in rule.traces)
    rulings = _rulings(catalog, rule)
    return HookVerdict(**said, summary=rule.summary, location=str(rule.location), requirements=cited, rulings=rulings)


@traces(spec="060", story="US-013", reqs=["REQ-060-140"])
def _rulings(catalog: Catalog, rule: Rule) -> tuple[Cited, ...]:
    ids = catalog.rulings_behind(rule)
    known = catalog.rulings
    return tuple(Cited(id, known[id].title, known[id].standing) if id in known else Cited(id, "") for id in ids)


def as_text(explanation: Explanation) -> Iterator[str]:
    yield hanging("Call  ", explanation.call)
    yield hanging("In    ", explanation.cwd)
    yield from (hanging("Set   ", description) for description in explanation.sets)
    if read := {kind: items for kind, items in explanation.reading.items() if items}:
        yield "\nHow it was read"
        yield from (hanging(f"  {kind:<11}", "\n".join(items)) for kind, items in read.items())
    if explanation.exceptions:
        yield "\nExceptions in the policy"
        yield from (hanging("  ", sentence) for sentence in explanation.exceptions)
    for hook in explanation.hooks:
        yield f"\n{hook.hook}{f' of {hook.set}' if hook.set else ''}: {hook.verdict}"
        yield from (hanging(f"  {label:<13}", text) for label, text in _details(hook) if text)
    if not explanation.hooks:
        yield "\nNo active hook is registered for this call."
    by = f", by {explanation.rule}" if explanation.rule else ""
    yield f"\nVerdict: {explanation.verdict}{by}; {MEANING[explanation.verdict]}."
    if explanation.rewritten:
        yield hanging("The call is rewritten to: ", "\nor, if this hook finishes last: ".join(explanation.rewritten))
    if explanation.not_asked and explanation.verdict != "deny":
        advice = "" if explanation.not_asked == explanation.untestable else " Add `--hook NAME`."
        yield f"Not run, and able to change this verdict: {', '.join(explanation.not_asked)}.{advice}"
    yield from (f"Note: {doubt}." for doubt in explanation.doubts)
    if explanation.verdict == "passthrough" and explanation.reason:
        # hooklib's own opening words would say the same twice.
        yield hanging("Approval was withheld: ", explanation.reason.removeprefix("Not approved: "))
    if explanation.instead:
        yield hanging("Instead: ", explanation.instead)
    if explanation.instead_examples:
        yield hanging("These work: ", "\n".join(explanation.instead_examples))


def _details(hook: HookVerdict) -> Iterator[tuple[str, str]]:
    yield {"passthrough": "withheld", "not run": "because", "error": "error"}.get(hook.verdict, "says"), hook.reason
    yield "rewrites to", hook.rewrites_to
    yield "error", hook.error
    if hook.summary:
        yield "rule", f"{hook.rule}: {hook.summary} ({hook.location})"
    for label, citations in (("requirement", hook.requirements), ("ruling", hook.rulings)):
        for cited in citations:
            name = f"{cited.id} ({cited.standing})" if cited.standing else cited.id
            yield label, f"{name}: {cited.text}".removesuffix(": ")
    yield from (("on trial", f"{trial['rule']} would {trial['verdict']}") for trial in hook.trial)

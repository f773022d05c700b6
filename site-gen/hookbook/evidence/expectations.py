"""What each kind of example demands of an answer, and what an `[[expect]]` demands of the whole set."""

import json
from typing import Any

from hookbook import traces
from hookbook.catalog.model import DEFECTS, VERDICT_OF_KIND, WITHOUT_MESSAGE, Claim, Example, Expectation, Rule
from hookbook.clients.claude_code.answers import DECISIONS, Answer
from hookbook.clients.claude_code.payloads import make_payload
from hookbook.evidence.calls import Played
from hookbook.evidence.effects import need_a_hook
from hookbook.evidence.hook_set import Judgement
from hookbook.staging.workspace import SHOWN_HOME

_DID = {
    "deny": "denied it",
    "ask": "asked about it",
    "allow": "approved it",
    "note": "added a note",
    "passthrough": "said nothing",
    "halt": "ended the client's run, which refuses nothing",
}
_NO_REASON = "the hook gives the model no reason; after exit 2 the client passes on stderr, and not stdout"


@traces(spec="015", story="US-002", reqs=["REQ-015-120"])
def shows_at_work(claim: Claim, example: Example) -> bool:
    """Whether passing it proves that a hook does its job: an empty script would fail it, and it is no defect."""
    if example.kind in DEFECTS:
        return False
    if isinstance(claim, Expectation):
        return need_a_hook(example) or bool(unmet_by_set(claim, Judgement("passthrough", [], None)))
    return need_a_hook(example) or bool(unmet(claim, example, Answer("passthrough")))


@traces(spec="055", story="US-012", reqs=["REQ-055-120"])
@traces(spec="015", story="US-002", reqs=["REQ-015-123"])
def unmet_by_set(expectation: Expectation, judgement: Judgement) -> str:
    """How the whole set falls short of the expectation; empty if it does not."""
    verdict, decisive, expect = judgement.verdict, judgement.decisive, expectation.example.expect
    if crashed := next((opinion for opinion in judgement.opinions if opinion.failure), None):
        closed = ", since that hook fails closed" if decisive is crashed else ""
        return f"{crashed.hook} {crashed.failure}\nThe set's verdict is then {verdict}{closed}."
    if verdict != expectation.verdict:
        found = f"{decisive.hook} {_DID[decisive.verdict]}" if decisive and verdict in DECISIONS else "no hook decided"
        reason = f" ({decisive.reason})" if decisive and decisive.reason else ""
        return f"the set's verdict should be {expectation.verdict}, but is {verdict}: {found}{reason}"
    speaking = "note" if verdict == "passthrough" else verdict
    said = [f"{each.reason}\n{each.context}".strip() for each in judgement.opinions if each.verdict == speaking]
    if expect and not any(expect in message for message in said):
        return f"the verdict is {verdict}, but no message holds `{expect}`" + "".join(f" ({m})" for m in said if m)
    return ""


def unmet_in_scene(rule: Rule, example: Example, played: Played) -> str:
    """How the answers of the rule's own hook, or else its effects, fall short of the example; empty if neither does."""
    effects = played.unmet_effects and f"the hook {played.unmet_effects}"
    return unmet(rule, example, played.answer) or effects


@traces(spec="015", story="US-002", reqs=["REQ-015-003", "REQ-015-004", "REQ-015-013"])
@traces(spec="015", story="US-002", reqs=["REQ-015-210", "REQ-015-211"])
def unmet(rule: Rule, example: Example, answer: Answer) -> str:
    """How the answer of the rule's own hook falls short of the example; empty if it does not."""
    if answer.verdict == "error":
        return f"the hook {answer.message}"
    if problem := _wrong_verdict(rule, example, answer):
        return problem
    return _wrong_message(rule, example, answer) if _needs_message(rule, example, answer) else ""


def _wrong_verdict(rule: Rule, example: Example, answer: Answer) -> str:
    rewritten = changed_fields(example, answer)
    did = _did(answer, rewritten)
    intervenes = _stops(rule, answer) or bool(rewritten)
    match example.kind:
        case "instead":
            is_met, problem = answer.verdict != "deny", f"this advice does not work: {did}"
        case "passes":
            is_met, problem = _passes(rule, answer) and not rewritten, f"this should pass, but {did}"
        case "acts":
            is_met = answer.verdict in ("passthrough", "note") and not rewritten
            problem = f"the hook should have decided nothing, but {did}"
        case "misses":
            is_met, problem = not intervenes, f"this known miss is now caught: {did}; move it out of `misses`"
        case "overblocks":
            # For a rule that approves, withholding the approval is the false alarm.
            is_met = intervenes or (answer.verdict == "passthrough" and bool(rule.examples_of("allows")))
            problem = f"this is no longer stopped: {did}; move it out of `overblocks`"
        case "overapproves":
            is_met = answer.verdict == "allow"
            problem = f"this is no longer approved: {did}; move it out of `overapproves`"
        case "rewrites":
            is_met = bool(rewritten) and rewritten == _changed(example, _as_sent(example, example.to))
            problem = f"the hook should have rewritten it to {_shown(example.to)}, but {did}"
        case kind:
            is_met = answer.verdict == VERDICT_OF_KIND[kind]
            problem = f"the hook should have {_DID[VERDICT_OF_KIND[kind]]}, but {did}"
    return "" if is_met else problem


def _needs_message(rule: Rule, example: Example, answer: Answer) -> bool:
    if example.kind in WITHOUT_MESSAGE or (example.kind == "overblocks" and rule.examples_of("allows")):
        return False
    # A rewrite needs no words, since the new input shows whose it is.
    is_rewrite = example.kind in ("rewrites", "overblocks") and answer.new_input is not None
    return not is_rewrite or bool(example.expect or answer.rules)


@traces(spec="015", story="US-002", reqs=["REQ-015-209"])
def changed_fields(example: Example, answer: Answer) -> dict[str, Any]:
    """What the hook changes in the call's input. The client replaces all of it, so a field left out is None."""
    return {} if answer.new_input is None else _changed(example, answer.new_input)


def _changed(example: Example, new: dict[str, Any]) -> dict[str, Any]:
    old = _as_sent(example, {})
    return {field: new.get(field) for field in {**old, **new} if new.get(field) != old.get(field)}


def _as_sent(example: Example, changes: dict[str, Any]) -> dict[str, Any]:
    """The tool's input with its defaults and absolute paths, as a result shows them."""
    input = {**example.input, **changes}
    payload = make_payload(example.event, example.tool, input, cwd=f"{SHOWN_HOME}/project", home=SHOWN_HOME)
    return dict(payload.get("tool_input", {}))


def _shown(fields: dict[str, Any]) -> str:
    return f"`{fields['command']}`" if list(fields) == ["command"] else json.dumps(fields, ensure_ascii=False)


def _did(answer: Answer, rewritten: dict[str, Any]) -> str:
    did = _DID[answer.verdict]
    if rewritten:
        decided = f" and {did}" if answer.verdict in DECISIONS else ""
        did = f"rewrote it to {_shown(rewritten)}{decided}"
    said = answer.message or answer.warning
    return f"the hook {did}" + (f" ({said})" if said else "")


def _passes(rule: Rule, answer: Answer) -> bool:
    # A team rule shares its hook with the approvals of read-only commands, which are not its doing.
    approved_by_another = rule.is_team_rule and answer.verdict == "allow" and rule.name not in answer.rules
    return answer.verdict == "passthrough" or approved_by_another


def _stops(rule: Rule, answer: Answer) -> bool:
    return answer.verdict in ("deny", "ask") or (answer.verdict == "note" and bool(rule.examples_of("notes")))


def _wrong_message(rule: Rule, example: Example, answer: Answer) -> str:
    named = [name for name in answer.rules if name.startswith(f"{rule.hook}/")]
    if named and rule.name not in named:
        return f"the rule {named[0]} answered, not {rule.name} ({answer.message})"
    if answer.is_wordless:
        return f"this answer on {example.event} has no message; remove `expect`" if example.expect else ""
    if not (answer.message or answer.context):
        if example.kind == "rewrites":
            return f"the rewrite has no message that could hold `{example.expect}`"
        if answer.verdict != "allow":
            return _NO_REASON
        return f"the approval has no reason, so it may be any rule's; give one that starts with [{rule.name}]"
    if not named and not example.expect:
        return f"the message does not start with [{rule.name}]; name the rule, or give `expect` ({answer.message})"
    if example.expect not in f"{answer.message}\n{answer.context}":
        return f"the message lacks `{example.expect}` ({answer.message or answer.context})"
    return ""

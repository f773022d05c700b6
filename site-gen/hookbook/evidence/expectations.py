"""What each kind of example demands of an answer, and what an `[[expect]]` demands of the whole set."""

from hookbook import traces
from hookbook.catalog.model import VERDICT_OF_KIND, Claim, Example, Expectation, Rule
from hookbook.clients.claude_code.answers import DECISIONS, Answer
from hookbook.evidence.hook_set import Judgement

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
    if isinstance(claim, Expectation):
        return bool(unmet_by_set(claim, Judgement("passthrough", [], None)))
    return bool(unmet(claim, example, Answer("passthrough"))) and example.kind != "overblocks"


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


@traces(spec="015", story="US-002", reqs=["REQ-015-003", "REQ-015-004", "REQ-015-013"])
def unmet(rule: Rule, example: Example, answer: Answer) -> str:
    """How the answer of the rule's own hook falls short of the example; empty if it does not."""
    if answer.verdict == "error":
        return f"the hook {answer.message}"
    did = f"the hook {_DID[answer.verdict]}" + (f" ({answer.message})" if answer.message else "")
    if example.kind == "instead":
        return f"this advice does not work: {did}" if answer.verdict == "deny" else ""
    if example.kind == "passes":
        return "" if _passes(rule, answer) else f"this should pass, but {did}"
    if example.kind == "misses":
        return f"this known miss is now caught: {did}; move it out of `misses`" if _stops(rule, answer) else ""
    if example.kind == "overblocks":
        if answer.verdict == "passthrough" and rule.examples_of("allows"):
            return ""  # For a rule that approves, withholding the approval is the false alarm.
        if not _stops(rule, answer):
            return f"this is no longer stopped: {did}; move it out of `overblocks`"
        if rule.examples_of("allows"):
            return ""
    elif answer.verdict != VERDICT_OF_KIND[example.kind]:
        return f"the hook should have {_DID[VERDICT_OF_KIND[example.kind]]}, but {did}"
    return _wrong_message(rule, example, answer)


def _passes(rule: Rule, answer: Answer) -> bool:
    # A team's rule shares its hook with the approvals of read-only commands, which are not its doing.
    approved_by_another = bool(rule.match) and answer.verdict == "allow" and rule.name not in answer.rules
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
        if answer.verdict != "allow":
            return _NO_REASON
        return f"the approval has no reason, so it may be any rule's; give one that starts with [{rule.name}]"
    if not named and not example.expect:
        return f"the message does not start with [{rule.name}]; name the rule, or give `expect` ({answer.message})"
    if example.expect not in f"{answer.message}\n{answer.context}":
        return f"the message lacks `{example.expect}` ({answer.message or answer.context})"
    return ""

"""Judging the call that a hook proposes, as advice or as a rewrite, by what the whole set says about it."""

from collections.abc import Callable

from msgspec.structs import replace

from hookbook import traces
from hookbook.catalog.model import POLICY_PATH, Catalog, Example, Hook, Rule
from hookbook.clients.claude_code.answers import Answer
from hookbook.evidence.hook_set import Judgement
from hookbook.evidence.overrides import changed_in, team_rule_in
from hookbook.evidence.results import Override, Result


@traces(spec="015", story="US-002", reqs=["REQ-015-010", "REQ-015-122"])
def judge_advice(
    catalog: Catalog, rule: Rule, example: Example, judgement: Judgement, by_default: Callable[[Hook], Answer]
) -> Result:
    """`judgement` is under the policy with every trial ended. `by_default` asks a hook without the policy."""
    warning, override = "", None
    for opinion in judgement.opinions:
        if opinion.verdict not in ("deny", "error"):
            continue
        hook, answer = catalog.hooks[opinion.hook], Answer(opinion.verdict, opinion.reason, opinion.context)
        if answer.verdict == "error":
            return Result(example, "failed", answer, f"{hook.name} {answer.message}")
        problem = f"this advice does not work: {hook.name} denies it ({answer.message})"
        if rule.is_team_rule:
            return Result(example, "failed", answer, problem)
        # The team cannot edit a header's example, so a setting or a trial must not fail it.
        team_rule, is_given = team_rule_in(catalog, answer), rule.team_verdict != "passthrough"
        is_on_trial = hook.status == "trial" or any(r.trial for r in catalog.rules_of(hook) if r.id == opinion.rule)
        if team_rule and is_given and not is_on_trial:
            ways_out = f'narrow it, make it ask, or set verdicts.{rule.id} = "off" for {rule.hook}'
            return Result(example, "failed", answer, f"{problem}; in {POLICY_PATH}, {ways_out}")
        if by_default(hook).verdict in ("deny", "error"):
            return Result(example, "failed", answer, problem)
        if is_given and is_on_trial:
            warning = warning or f"once the trial ends, {problem}"
        elif is_given:
            warning = f"under the team's settings, {problem}"
            override = Override(answer, f"{changed_in(catalog, hook)} in {hook.name}")
    return Result(example, "passed", warning=warning, override=override)


@traces(spec="015", story="US-002", reqs=["REQ-015-216"])
def judge_rewrite(result: Result, of_new_call: Judgement) -> Result:
    """The client shows the other hooks only the original call, so a rewrite would carry the new one past them."""
    for opinion in of_new_call.opinions:
        if opinion.failure:
            return replace(result, outcome="failed", problem=f"on the rewritten call, {opinion.hook} {opinion.failure}")
        if opinion.verdict in ("deny", "ask"):
            does = "denies" if opinion.verdict == "deny" else "asks about"
            problem = f"the rewrite leads to a call that {opinion.hook} {does} ({opinion.reason})"
            return replace(result, outcome="failed", problem=problem)
    if result.answer and result.answer.verdict == "allow":
        return replace(result, warning="the hook also approves the rewritten call, so it runs without a prompt")
    if result.answer and result.answer.verdict == "ask":
        return replace(result, warning=f"the user is asked about the rewritten call ({result.answer.message})")
    return result

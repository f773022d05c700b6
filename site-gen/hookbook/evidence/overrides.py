"""Whether the team's policy changes the outcome of a rule's example, and through what."""

from collections.abc import Iterator

from hookbook import traces
from hookbook.catalog.model import Catalog, Example, Hook, Rule
from hookbook.clients.claude_code.answers import DECISIONS, Answer, strictest
from hookbook.evidence.calls import Played
from hookbook.evidence.expectations import unmet_in_scene
from hookbook.evidence.results import Override

_MOST_NAMED = 3  # of the changes that may be the cause


def policy_may_affect(catalog: Catalog, hook: Hook) -> bool:
    """False only where the hook gets the same from hooklib under the policy as with its defaults."""
    # hooklib hands the team rules and secrets to every hook, and a support file may import it too.
    may_read_team_rules = hook.uses_hooklib or bool(hook.files) or _applies_team_rules(catalog, hook)
    is_shared = bool(catalog.team_rules or catalog.secrets) and may_read_team_rules
    return any(_changes(hook)) or is_shared


@traces(spec="015", story="US-002", reqs=["REQ-015-122"])
def override_by_own_hook(
    catalog: Catalog, rule: Rule, example: Example, documented: Answer, played: Played
) -> Override | None:
    """`documented` is the hook's answer that meets the example, and `played` what the hook does under the policy."""
    deployed = played.answer
    keeps_verdict = deployed.verdict == documented.verdict
    if keeps_verdict and not unmet_in_scene(rule, example, played):
        return None
    happens = ""
    if deployed.verdict not in DECISIONS and deployed.new_input != documented.new_input:
        happens = "is not rewritten" if deployed.new_input is None else "is rewritten to something else"
    elif keeps_verdict and played.unmet_effects:
        happens = "has other effects"
    return Override(deployed, _cause(catalog, rule, documented, deployed), keeps_verdict and not happens, happens)


def _cause(catalog: Catalog, rule: Rule, documented: Answer, deployed: Answer) -> str:
    hook = catalog.hooks[rule.hook]
    team_rule = team_rule_in(catalog, deployed)
    if team_rule and team_rule.name != rule.name:
        return _answers_instead(team_rule)
    if rule.team_verdict == "passthrough" and rule.name in documented.rules:
        return "the rule is switched off"
    if hook.status == "trial":
        return "the hook is on trial"
    if rule.trial and rule.name in documented.rules:
        return "the rule is on trial"
    if rule.team_verdict == deployed.verdict and rule.name in deployed.rules:
        return "the team changed the rule's verdict"
    return changed_in(catalog, hook)


@traces(spec="015", story="US-002", reqs=["REQ-015-122"])
def override_by_team_rule(catalog: Catalog, own: Answer, theirs: Answer) -> Override | None:
    """`theirs` is the answer of a hook that applies team rules, to a call on which another gave its `own`."""
    prevails = theirs.verdict in DECISIONS and strictest([own, theirs]) is theirs
    if prevails and (team_rule := team_rule_in(catalog, theirs)):
        return Override(theirs, _answers_instead(team_rule))
    return None


def team_rule_in(catalog: Catalog, answer: Answer) -> Rule | None:
    named = answer.rules
    return next((rule for rule in catalog.team_rules if rule.name in named), None)


def changed_in(catalog: Catalog, hook: Hook) -> str:
    """All that may be the cause, where the answer does not tell which of it is."""
    changes = list(_changes(hook))
    if catalog.team_rules and (_applies_team_rules(catalog, hook) or not changes):
        changes.append("the team rules")
    if catalog.secrets and hook.uses_hooklib:
        changes.append("the team's secrets")
    return f"of {' or '.join(changes)}" if 0 < len(changes) <= _MOST_NAMED else "of the team's changes"


def _applies_team_rules(catalog: Catalog, hook: Hook) -> bool:
    return any(rule.hook == hook.name for rule in catalog.team_rules)


def _answers_instead(team_rule: Rule) -> str:
    return f"the team rule {team_rule.id} answers"


def _changes(hook: Hook) -> Iterator[str]:
    yield from (f"the setting {setting.name}" for setting in hook.settings if setting.team_value is not None)
    yield from (f"the team's verdict for {rule.id}" for rule in hook.rules if rule.team_verdict)
    yield from (f"the trial of {rule.id}" for rule in hook.rules if rule.trial)
    if hook.status == "trial":
        yield "the hook's trial"

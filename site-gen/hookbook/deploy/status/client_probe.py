"""Testing that a hook is live in another client, by running its registered command in that client's dialect."""

from hookbook import traces
from hookbook.catalog.model import Example, Hook, Rule
from hookbook.catalog.other_clients import own_registrations
from hookbook.catalog.registration import PORTABLE_PYTHON
from hookbook.clients.claude_code.settings import Json
from hookbook.clients.claude_code.shell_form import detour
from hookbook.clients.client import Client
from hookbook.deploy.status.probe import Probed, as_started, is_silenced, may_be_changed, probe, unreal
from hookbook.deploy.status.survey import Installation
from hookbook.evidence.calls import Probe, as_documented, may_write
from hookbook.evidence.dialects import Comparison, compare, documented, play_in
from hookbook.evidence.expectations import shows_at_work


@traces(spec="080", story="US-493", reqs=["REQ-080-526"])
def probe_in(client: Client, installation: Installation, hook: Hook, policy: Json) -> Probed:
    """Try one example that shows the hook at work for each event and tool, and for each rule that `policy` changes."""
    found = installation.registrations_of(hook.filename, hook)
    if problem := _registration_problem(client, installation, hook, policy):
        return Probed(problem)
    if hook.handler:
        return Probed(untried=f"it has no script, so nothing translates for it in {client.title}")
    commands = [as_started(installation, each.running([*detour(each), *each.argv])) for each in found]
    staged = installation.folder if may_write(hook) else None

    def tried(rule: Rule, example: Example, under: Probe) -> Comparison:
        runs = [play_in(dialect, commands, example, under, staged) for dialect in client.dialects()]
        return compare(client, example, documented(rule, example, is_named=hook.uses_hooklib), runs)

    shown: set[tuple[str, str]] = set()
    shown_rules: set[str] = set()
    overridden = {}
    cases = [(rule, example) for rule in hook.rules for example in rule.examples]
    for rule, example in cases:
        kind = (example.event, example.tool)
        is_covered = kind in shown and (rule.id in shown_rules or not may_be_changed(rule, policy))
        if is_covered or unreal(rule, example) or not shows_at_work(rule, example):
            continue
        outcome = tried(rule, example, "deployed")
        if outcome.outcome == "failed" and outcome.answer and outcome.answer.verdict != "error":
            if not is_silenced(policy):
                overridden[rule.id] = outcome.answer.verdict
            outcome = tried(rule, example.under(), as_documented(rule))
        if outcome.outcome == "failed":
            return Probed(f"on its example `{example.label}`, {outcome.remark}")
        if outcome.answer and (outcome.outcome == "same" or outcome.answer.verdict != "passthrough"):
            shown.add(kind)
            shown_rules.add(rule.id)
    unheard = f"{client.title} takes none of the answers that its examples show"
    untried = "" if shown else next((unreal(*case) or unheard for case in cases if shows_at_work(*case)), "")
    return Probed("", bool(shown), untried, tuple(overridden.items()))


def _registration_problem(client: Client, installation: Installation, hook: Hook, policy: Json) -> str:
    if installation.layout.client is None:  # The client has found it in Claude Code's settings.
        has_args = any("args" in each.handler for each in installation.entries)
        return f"{client.title} drops its entry's `args`" if has_args else probe(installation, hook, policy).problem
    registered = {(each.event, each.matcher) for each in installation.registrations_of(hook.filename)}
    for each in own_registrations(client, hook, PORTABLE_PYTHON, ""):
        if (each.event, each.matcher) not in registered:
            return f"its registration for {f'{each.event} {each.matcher}'.strip()} was removed or changed"
    return ""

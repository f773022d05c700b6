"""Testing that a registered hook is live, by running its exact command on one of its own examples."""

from pathlib import Path

from hookbook import traces
from hookbook.catalog.load import load_hooks
from hookbook.catalog.model import VERDICT_OF_KIND, Config, Example, Hook, Rule
from hookbook.clients.claude_code.hooks_table import Registration
from hookbook.clients.claude_code.matchers import fires
from hookbook.deploy.status.survey import Installation
from hookbook.evidence.calls import call_hook
from hookbook.evidence.expectations import unmet
from hookbook.staging.interpreters import past_shim
from hookbook.staging.workspace import temporary_folder


def deployed_hooks(folder: Path, name: str) -> dict[str, Hook]:
    """The headers in a deployed copy, which may be older than the repository's, or outlive it."""
    with temporary_folder() as root:
        (root / "hooks").symlink_to(folder)
        return load_hooks(root, Config(name)).hooks


@traces(spec="030", story="US-006", reqs=["REQ-030-014"])
def probe(installation: Installation, hook: Hook) -> str | None:
    """Why the hook is not live; empty if it is, and None if it has no example to try."""
    registrations = installation.registrations_of(hook.filename)
    registered = {(each.event, each.matcher) for each in registrations if "if" not in each.handler}
    if lost := next((on for on in hook.on if (on.event, on.matcher) not in registered), None):
        return f"its registration for {f'{lost.event} {lost.matcher}'.strip()} was removed, changed or given an `if`"
    cases = [
        (rule, e) for kinds in (VERDICT_OF_KIND, ["passes"]) for rule in hook.rules for e in rule.examples_of(*kinds)
    ]
    if not cases:
        return None
    problems = [problem for each in registrations if (problem := _try(installation, each, cases)) is not None]
    return next(filter(None, problems), "") if problems else "no registration fires on any of its examples"


def _try(installation: Installation, registration: Registration, cases: list[tuple[Rule, Example]]) -> str | None:
    """What is wrong with the answer to the first example that the registration fires on; None if there is none."""
    for rule, example in cases:
        if fires(registration.event, registration.matcher, example.call):
            program, *arguments = installation.argv(registration)
            # A header's example holds under the default settings, whatever the team has changed.
            answer = call_hook(registration.running([past_shim(program), *arguments]), example, "defaults")
            problem = unmet(rule, example, answer)
            return problem and f"on its example `{example.label}`, {problem}"
    return None

"""Mistakes in an example's scene that only show beside the hooks."""

from collections.abc import Iterator, Sequence

from hookbook import traces
from hookbook.catalog.model import ANSWERED, Catalog, Example, Finding, Hook
from hookbook.catalog.settings import setting_problem
from hookbook.errors import suggest


@traces(spec="015", story="US-002", reqs=["REQ-015-214"])
def check_scenes(catalog: Catalog) -> Iterator[Finding]:
    for rule in catalog.rules:
        if (rule.trial or rule.team_verdict) and rule.examples_of("acts") and not rule.examples_of(*ANSWERED):
            message = f"`{rule.id}` only acts, so it would go on acting on trial or switched off; give it a setting"
            yield Finding(rule.location, message)
    for example in (example for claim in catalog.claims for example in claim.examples):
        hook = catalog.hooks.get(example.hook)
        if example.hook and not (hook and hook.deployable):
            continue  # A draft may be unfinished.
        hearers = [hook] if hook and example.kind != "instead" else catalog.deployable_hooks
        for problem in (*_wrong_settings(example, hook), *_unheard_events(example, hearers)):
            yield Finding(example.location, problem)


def _wrong_settings(example: Example, hook: Hook | None) -> Iterator[str]:
    known = {setting.name: setting for setting in hook.settings} if hook else {}
    for name, value in example.scene.settings.items():
        if hook is None:
            yield "an expectation holds under the policy as it is; move `settings` to a [hook.NAME] table"
        elif name not in known:
            yield f"{hook.name} has no setting `{name}`; {suggest(name, known)}"
        elif problem := setting_problem(known[name], value):
            yield problem


def _unheard_events(example: Example, hooks: Sequence[Hook]) -> Iterator[str]:
    """An earlier event that reaches no hook sets no scene, although the page would say that it does."""
    if example.kind == "misses":
        return  # That may be the very defect.
    for call in example.scene.before:
        if not call.written and not any(on.reaches(call.matched) is not False for hook in hooks for on in hook.on):
            who = f"no registration of {hooks[0].name}" if len(hooks) == 1 else "no active hook"
            yield f"{who} fires on `{call.text}` in `before` ({call.event}); change its `event`, or `on`"

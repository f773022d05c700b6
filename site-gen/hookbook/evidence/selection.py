"""Testing a selection of the hooks, as a deploy with `--only` or `--without` makes one."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from hookbook import traces
from hookbook.catalog.model import Catalog, Expectation, Hook
from hookbook.evidence.expectations import unmet_by_set
from hookbook.evidence.results import Result
from hookbook.evidence.runner import Progress, Runner, staged_runner
from hookbook.text import first_few


@traces(spec="055", story="US-012", reqs=["REQ-055-123", "REQ-055-124"])
def run_selection(
    catalog: Catalog, folder: Path, python: str, hooks: Sequence[Hook], progress: Progress | None
) -> list[Result]:
    """The results of these hooks' examples, and of each `[[expect]]` against these hooks alone.

    Leaving a hook out is the user's right. So an expectation that fails only for lack of one is skipped with a warning.
    """
    chosen = {hook.name for hook in hooks}
    rules = [rule for rule in catalog.rules if rule.hook in chosen]
    results = Runner(catalog, folder, python, hooks).run_all([*rules, *catalog.expectations], progress)
    expectations = {each.example.id: each for each in catalog.expectations}
    failed = [index for index, r in enumerate(results) if r.outcome == "failed" and r.example.id in expectations]
    if not failed or len(hooks) == len(catalog.deployable_hooks):
        return results
    with staged_runner(catalog, python) as whole_set:
        for index in failed:
            example, problem = results[index].example, results[index].problem
            if missed := _missed(expectations[example.id], whole_set, chosen):
                warning = f"{example.id} does not hold without {first_few(missed)}: {problem}"
                results[index] = replace(results[index], outcome="skipped", warning=warning)
    return results


def _missed(expectation: Expectation, whole_set: Runner, chosen: set[str]) -> list[str]:
    """The hooks left out that would meet the expectation, or that cannot run here and so may."""
    by_all = whole_set.judge(expectation.example, "deployed")
    if broken := [opinion.hook for opinion in by_all.opinions if opinion.failure]:
        return broken if chosen.isdisjoint(broken) else []
    if unmet_by_set(expectation, by_all):
        return []
    if expectation.example.effects.are_demanded:  # A hook that says nothing may still be the one that acts.
        holds = whole_set.run(expectation, expectation.example).outcome == "passed"
        return [each.hook for each in by_all.opinions if holds and each.hook not in chosen]
    return [each.hook for each in by_all.opinions if each.hook not in chosen and each.verdict != "passthrough"]

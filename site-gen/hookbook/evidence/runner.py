"""Running a catalog's examples against a staged copy of its hooks."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from msgspec import Struct

from hookbook import traces
from hookbook.catalog.model import POLICY_PATH, Catalog, Example, Hook, Rule
from hookbook.catalog.registration import registrations
from hookbook.clients.claude_code.answers import Answer, strictest
from hookbook.clients.claude_code.matchers import firing
from hookbook.evidence.calls import Probe, call_hook
from hookbook.evidence.expectations import unmet
from hookbook.staging.copy import compile_bytecode, temporary_copy
from hookbook.staging.workspace import SHOWN_HOME

Progress = Callable[[int, int], None]  # done, total


class Result(Struct, frozen=True):
    example: Example
    outcome: Literal["passed", "failed", "skipped"]
    answer: Answer | None = None  # what the hook really said; None if skipped, and for an `instead` that holds
    problem: str = ""  # why it failed or was skipped
    warning: str = ""

    def __str__(self) -> str:
        return f"{self.example.location}: {self.example.id}: {self.problem}"


class Runner(Struct, frozen=True):
    """Runs examples on the copy of `hooks` in `folder`."""

    catalog: Catalog
    folder: Path
    python: str
    hooks: list[Hook]

    def run(self, rule: Rule, example: Example) -> Result:
        hook = next((hook for hook in self.hooks if hook.name == rule.hook), None)
        if hook is None:
            return Result(example, "skipped", problem=f"{rule.hook} is not active")
        if example.kind == "instead":
            return self._run_advice(rule, example)
        answer = self._answer(hook, example, "policy" if rule.match else "defaults")
        if answer is None and example.kind != "misses":
            return Result(example, "failed", problem=f"no registration of {hook.name} fires on this example")
        answer = answer or Answer("passthrough")
        problem = unmet(rule, example, answer)
        return Result(example, "failed" if problem else "passed", answer, problem, answer.warning)

    @traces(spec="015", story="US-002", reqs=["REQ-015-012", "REQ-015-015"])
    def run_all(self, rules: Iterable[Rule], progress: Progress | None = None) -> list[Result]:
        """The results of the rules' examples, in their order. They run in parallel."""
        cases = [(rule, example) for rule in rules for example in rule.examples]
        results = []
        pool = ThreadPoolExecutor(os.cpu_count())
        try:
            for result in pool.map(lambda case: self.run(*case), cases):
                results.append(result)
                if progress:
                    progress(len(results), len(cases))
        finally:
            pool.shutdown(cancel_futures=True)
        return results

    def _answer(self, hook: Hook, example: Example, probe: Probe) -> Answer | None:
        """What the client would make of the hook's registrations that fire; None if none does."""
        # Reversed, so that of identical commands the header's first is tested.
        registered = reversed(list(registrations(hook, self.python, str(self.folder))))
        answers = [call_hook(registration, example, probe) for registration in firing(registered, example.call)]
        if not answers:
            return None
        shown = f"{SHOWN_HOME}/.claude/hooks/{self.catalog.name}"
        return strictest(answers).edited(lambda said: said.replace(str(self.folder), shown))

    @traces(spec="015", story="US-002", reqs=["REQ-015-010"])
    def _run_advice(self, rule: Rule, example: Example) -> Result:
        warning = ""
        for hook in self.hooks:
            answer = self._answer(hook, example, "policy")
            if answer is None or answer.verdict not in ("deny", "error"):
                continue
            if answer.verdict == "error":
                return Result(example, "failed", answer, f"{hook.name} {answer.message}")
            problem = f"this advice does not work: {hook.name} denies it ({answer.message})"
            team_rule = next((each for each in self.catalog.team_rules if each.name in answer.rules), None)
            if rule.match:
                return Result(example, "failed", answer, problem)
            # The team cannot edit a header's example, so a setting or a trial must not fail it.
            if team_rule and not (hook.is_on_trial(team_rule) or rule.team_verdict == "passthrough"):
                ways_out = f'narrow its `match`, make it ask, or set verdicts.{rule.id} = "off" for {rule.hook}'
                return Result(example, "failed", answer, f"{problem}; in {POLICY_PATH}, {ways_out}")
            by_default = self._answer(hook, example, "defaults")
            if by_default and by_default.verdict in ("deny", "error"):
                return Result(example, "failed", answer, problem)
            if rule.team_verdict != "passthrough":
                warning = ("once the trial ends, " if team_rule else "under the team's settings, ") + problem
        return Result(example, "passed", warning=warning)


@contextmanager
def staged_runner(catalog: Catalog, python: str = sys.executable) -> Iterator[Runner]:
    """A runner on a temporary copy of every deployable hook."""
    with temporary_copy(catalog) as folder:
        compile_bytecode(folder, python)
        yield Runner(catalog, folder, python, catalog.deployable_hooks)


def run_examples(
    catalog: Catalog, hook: str | None = None, python: str = sys.executable, progress: Progress | None = None
) -> list[Result]:
    """The results of one hook's examples, or of all. Those of a draft or retired hook are skipped."""
    with staged_runner(catalog, python) as runner:
        return runner.run_all([rule for rule in catalog.rules if hook in (None, rule.hook)], progress)

"""Running a catalog's examples against a staged copy of its hooks."""

import os
import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from hookbook import traces
from hookbook.catalog.model import VERDICT_OF_KIND, Catalog, Claim, Example, Expectation, Hook, Rule
from hookbook.catalog.registration import registrations
from hookbook.clients.claude_code.answers import DECISIONS, Answer
from hookbook.clients.claude_code.matchers import firing
from hookbook.evidence.advice import judge_advice, judge_rewrite
from hookbook.evidence.asking import Asker
from hookbook.evidence.calls import Asked, Firing, Played, Probe, as_documented, play
from hookbook.evidence.doubts import doubt_of_reach, doubt_of_verdict
from hookbook.evidence.expectations import shows_at_work, unmet_by_set, unmet_in_scene
from hookbook.evidence.hook_set import HookSet, Judgement, Opinion, opinion_of
from hookbook.evidence.overrides import override_by_own_hook, override_by_team_rule, policy_may_affect
from hookbook.evidence.results import Result
from hookbook.staging.copy import FEW_EXAMPLES, compile_bytecode, copy_with_settings, temporary_copy
from hookbook.staging.workspace import SHOWN_HOME

Progress = Callable[[int, int], None]  # done, total
Case = tuple[Claim, Example]


class Runner:
    """Runs examples on the copy of `hooks` in `folder`."""

    def __init__(self, catalog: Catalog, folder: Path, python: str, hooks: Sequence[Hook]) -> None:
        self._catalog, self._folder, self._python = catalog, folder, python
        self._hooks = {hook.name: hook for hook in hooks}
        self._set = HookSet(hooks, python, folder)
        self._asker = Asker(folder)

    @traces(spec="015", story="US-002", reqs=["REQ-015-012", "REQ-015-015"])
    def run_all(
        self, claims: Iterable[Claim], progress: Progress | None = None, only: Collection[str] | None = None
    ) -> list[Result]:
        """The results of their examples, or of `only` these ids, in their order. They run in parallel."""
        cases = [(claim, example) for claim in claims for example in claim.examples]
        cases = [case for case in cases if only is None or case[1].id in only]
        self.prepare(cases)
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

    def prepare(self, cases: Iterable[Case]) -> None:
        """Make it cheaper to `run` these. No result depends on it."""
        self._asker.ask_in_batches(question for case in cases for question in self._questions(*case))

    @traces(spec="012", story="US-027", reqs=["REQ-012-278"])
    def run(self, claim: Claim, example: Example) -> Result:
        if example.scene.settings and example.hook in self._hooks:
            with copy_with_settings(self._folder, example.hook, example.scene.settings) as folder:
                return Runner(self._catalog, folder, self._python, list(self._hooks.values()))._run(claim, example)
        return self._run(claim, example)

    def judge(self, example: Example, probe: Probe) -> Judgement:
        """What the whole set makes of the example's call."""
        return self._judged(example, self._hear(self._set.firing, example, probe))

    def _run(self, claim: Claim, example: Example) -> Result:
        if isinstance(claim, Expectation):
            result = self._run_expectation(claim)
        elif claim.hook not in self._hooks:
            result = Result(example, "skipped", problem=f"{claim.hook} is not active")
        elif example.kind == "instead":
            result = self._run_advice(claim, example)
        elif why := self._hooks[claim.hook].untestable:
            result = Result(example, "skipped", problem=f"{claim.hook} cannot be run here: {why}")
        else:
            result = self._run_as_documented(claim, example)
            if result.outcome == "passed" and example.kind == "rewrites":
                result = judge_rewrite(result, self.judge(example.rewritten, "deployed"))
            if result.outcome == "passed":
                result = self._run_under_overrides(claim, self._run_under_policy(claim, result), result)
        shown = f"{SHOWN_HOME}/.claude/hooks/{self._catalog.name}"
        return result.edited(lambda said: said.replace(str(self._folder), shown))

    def _questions(self, claim: Claim, example: Example) -> Iterator[tuple[Example, Probe, Asked]]:
        """What `run` is going to put to the asker."""
        if _needs_one_scene(example) or example.scene.settings:
            return
        if isinstance(claim, Expectation):
            yield example, "deployed", self._set.firing(example.call)
        elif claim.hook in self._hooks and example.kind == "instead":
            yield example, "policy", self._set.firing(example.call)
        elif claim.hook in self._hooks:
            yield example, "deployed", [*self._affected(claim, example), *self._applying_team_rules(claim, example)]
            for _, there in self._in_overridden_projects(claim, example):
                yield there, "deployed", self._firing(self._hooks[claim.hook], example.call)
            if example.kind == "rewrites":
                yield example.rewritten, "deployed", self._set.firing(example.call)

    @traces(spec="055", story="US-012", reqs=["REQ-055-120"])
    def _run_expectation(self, expectation: Expectation) -> Result:
        played = self._hear(self._set.firing, expectation.example, "deployed")
        judgement = self._judged(expectation.example, played)
        if doubt := doubt_of_verdict(self._hooks.values(), expectation.example.call, judgement, expectation.verdict):
            return Result(expectation.example, "skipped", problem=doubt, warning=doubt)
        problem = unmet_by_set(expectation, judgement) or (played.unmet_effects and f"the set {played.unmet_effects}")
        notes = (opinion for opinion in judgement.opinions if opinion.verdict == "note")
        speaker = judgement.decisive or next(notes, Opinion("", "passthrough"))
        answer = Answer(judgement.verdict, speaker.reason)
        return Result(expectation.example, "failed" if problem else "passed", answer, problem, decided_by=speaker.hook)

    def _run_advice(self, rule: Rule, example: Example) -> Result:
        judgement = self.judge(example, "policy")
        return judge_advice(
            self._catalog, rule, example, judgement, lambda hook: self._start(hook, example, "defaults").answer
        )

    def _run_as_documented(self, rule: Rule, example: Example) -> Result:
        hook = self._hooks[rule.hook]
        if not self._firing(hook, example.call) and example.kind not in ("misses", "passes"):
            return Result(example, "failed", problem=f"no registration of {rule.hook} fires on this example")
        played = self._start(hook, example, as_documented(rule))
        problem = unmet_in_scene(rule, example, played)
        if not problem and shows_at_work(rule, example) and (doubt := doubt_of_reach(hook, example.call)):
            return Result(example, "skipped", problem=doubt, warning=doubt)
        return Result(example, "failed" if problem else "passed", played.answer, problem, played.answer.warning)

    @traces(spec="015", story="US-002", reqs=["REQ-015-121", "REQ-015-123"])
    def _run_under_policy(self, rule: Rule, result: Result) -> Result:
        example, documented = result.example, result.answer
        assert documented is not None
        played = Played([documented])
        if self._affected(rule, example):
            played = self._hear(partial(self._firing, self._hooks[rule.hook]), example, "deployed")
        own = played.answer
        hosts = self._applying_team_rules(rule, example)
        answers = self._asker.ask(example, "deployed", hosts)
        theirs = Played(answers).answer
        for name, answer in ((rule.hook, own), *zip((hook.name for hook, _ in hosts), answers, strict=True)):
            if answer.verdict == "error":
                return Result(example, "failed", answer, f"under the team's policy, {name} {answer.message}")
        override = override_by_team_rule(self._catalog, own, theirs)
        override = override or override_by_own_hook(self._catalog, rule, example, documented, played)
        # Even where the outcome stays, a setting may reword the message that the team's agents get.
        return replace(result, override=override) if override else replace(result, answer=own)

    @traces(spec="055", story="US-012", reqs=["REQ-055-601", "REQ-055-602"])
    def _run_under_overrides(self, rule: Rule, result: Result, documented: Result) -> Result:
        """`result` is that under the rest of the policy. What that changes everywhere is told before an override."""
        assert documented.answer is not None
        for projects, there in self._in_overridden_projects(rule, result.example) if result.outcome == "passed" else ():
            played = self._hear(partial(self._firing, self._hooks[rule.hook]), there, "deployed")
            if played.answer.verdict == "error":
                problem = f"under the override for {', '.join(projects)}, {rule.hook} {played.answer.message}"
                return Result(result.example, "failed", played.answer, problem)
            changed = override_by_own_hook(self._catalog, rule, there, documented.answer, played)
            if changed and not result.override:
                result = replace(result, override=replace(changed, cause="of an override", projects=projects))
        return result

    def _in_overridden_projects(self, rule: Rule, example: Example) -> Iterator[tuple[tuple[str, ...], Example]]:
        for index, override in enumerate(self._catalog.overrides):
            if rule.hook in override.changes:
                yield override.projects, example.under(index)

    def _affected(self, rule: Rule, example: Example) -> Asked:
        hook = self._hooks[rule.hook]
        return self._firing(hook, example.call) if policy_may_affect(self._catalog, hook) else []

    def _applying_team_rules(self, rule: Rule, example: Example) -> Asked:
        """A team rule can outrank another hook's decision. That hook's note, or its silence, stays as it is."""
        names = ({each.hook for each in self._catalog.team_rules} - {rule.hook}) & self._hooks.keys()
        is_decision = VERDICT_OF_KIND.get(example.kind) in DECISIONS or example.kind in ("rewrites", "overapproves")
        return [each for name in sorted(names) if is_decision for each in self._firing(self._hooks[name], example.call)]

    def _judged(self, example: Example, played: Played) -> Judgement:
        answers = zip(self._set.firing(example.call), played.answers, strict=True)
        return self._set.judge(example.call, (opinion_of(hook, answer) for (hook, _), answer in answers))

    def _hear(self, hooks: Firing, example: Example, probe: Probe) -> Played:
        """What these hooks do, found out as cheaply as the example allows."""
        if _needs_one_scene(example):
            return play(hooks, example, probe, self._folder)
        return Played(self._asker.ask(example, probe, hooks(example.call)))

    def _start(self, hook: Hook, example: Example, probe: Probe) -> Played:
        """What the hook's own processes do."""
        return play(partial(self._firing, hook), example, probe, self._folder)

    def _firing(self, hook: Hook, call: Mapping[str, Any]) -> Asked:
        if hook.untestable:
            return []
        # Reversed, so that of identical commands the header's first is tested.
        registered = reversed(list(registrations(hook, self._python, str(self._folder))))
        return [(hook, registration) for registration in firing(registered, call)]


def _needs_one_scene(example: Example) -> bool:
    """Whether it matters what a hook leaves behind, for a later event or for the example to check."""
    return bool(example.scene.before) or example.effects.are_demanded


@contextmanager
def staged_runner(catalog: Catalog, python: str = sys.executable, *, compiles: bool = True) -> Iterator[Runner]:
    """A runner on a temporary copy of every deployable hook."""
    with temporary_copy(catalog) as folder:
        if compiles:
            compile_bytecode(folder, python)
        yield Runner(catalog, folder, python, catalog.deployable_hooks)


@traces(spec="055", story="US-012", reqs=["REQ-055-121"])
def run_examples(
    catalog: Catalog,
    hook: str | None = None,
    python: str = sys.executable,
    progress: Progress | None = None,
    only: Collection[str] | None = None,
) -> list[Result]:
    """The results of one hook's examples, or of all and of each `[[expect]]`. A draft or retired hook's are skipped."""
    claims = catalog.claims if hook is None else catalog.rules_of(catalog.hooks[hook])
    with staged_runner(catalog, python, compiles=only is None or len(only) > FEW_EXAMPLES) as runner:
        return runner.run_all(claims, progress, only)

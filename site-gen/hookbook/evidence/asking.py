"""Asking hooks about calls that are not their own examples, as cheaply as gives the answers of a process.

Each piece of advice goes to every hook, so these questions grow with the square of the number of hooks.
"""

import json
import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path
from threading import Lock

from hookbook import HookbookError, traces
from hookbook.catalog.model import Example, ExampleFile, Hook
from hookbook.clients.claude_code.answers import Answer, read_answer
from hookbook.clients.claude_code.hooks_table import Registration
from hookbook.clients.claude_code.places import PROJECT_DIR
from hookbook.evidence.calls import LONGEST_WAIT, Probe, call_each, files_of, payload_of, portable, scene_of
from hookbook.staging.workspace import Workspace
from hookbook.worker.batches import Batch, Start
from hookbook.worker.repeatable import is_repeatable, own_modules

Asked = Sequence[tuple[Hook, Registration]]
_Addressee = tuple[str, str, tuple[str, ...]]  # a registration's event, matcher and command line


class Question:
    """One call under one probe, with the answers so far. Examples that describe the same call share it."""

    def __init__(self, example: Example, probe: Probe) -> None:
        self.example, self.probe = example, probe
        self.answers: dict[_Addressee, Answer] = {}
        self.lock = Lock()


class Asker:
    """Puts each question to each of the hooks in `folder` at most once. Threads may share it."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._questions: dict[tuple[str, tuple[ExampleFile, ...], Probe], Question] = {}

    @traces(spec="015", story="US-002", reqs=["REQ-015-126"])
    def ask(self, example: Example, probe: Probe, asked: Asked) -> list[Answer]:
        """An answer for each registration. One that has not answered in a batch is started now."""
        question = self._question(example, probe)
        with question.lock:
            unheard = [each for _, each in asked if _addressee(each) not in question.answers]
            question.answers.update(zip(map(_addressee, unheard), call_each(unheard, example, probe), strict=True))
        return [question.answers[_addressee(each)] for _, each in asked]

    @traces(spec="015", story="US-002", reqs=["REQ-015-124"])
    def ask_in_batches(self, planned: Iterable[tuple[Example, Probe, Asked]]) -> None:
        """Start each hook that allows it once, for all that it is going to be asked."""
        addressed: dict[_Addressee, tuple[Hook, Registration]] = {}
        questions: dict[_Addressee, dict[Question, None]] = defaultdict(dict)
        for example, probe, asked in planned:
            question = self._question(example, probe)
            for hook, registration in asked:
                addressed[addressee := _addressee(registration)] = hook, registration
                questions[addressee][question] = None
        with ExitStack() as stack:
            scenes, pool = _Scenes(stack), ThreadPoolExecutor(os.cpu_count())
            try:
                list(pool.map(lambda to: self._ask_batch(*addressed[to], list(questions[to]), scenes), addressed))
            finally:
                pool.shutdown(cancel_futures=True)

    def _question(self, example: Example, probe: Probe) -> Question:
        return self._questions.setdefault((json.dumps(example.call), example.files, probe), Question(example, probe))

    def _ask_batch(self, hook: Hook, registration: Registration, questions: list[Question], scenes: "_Scenes") -> None:
        names_project = any(PROJECT_DIR in word for word in registration.argv)
        if len(questions) == 1 or names_project or not is_repeatable(hook, self._folder):
            return
        script, timeout = f"{self._folder}/{hook.filename}", registration.timeout or LONGEST_WAIT
        batch = Batch(registration.argv, script, own_modules(hook, self._folder), timeout)
        ready = [(question, *scene) for question in questions if (scene := scenes.of(question, registration.matcher))]
        for index, exit in batch.exits([start for _, _, start in ready]):
            question, space, _ = ready[index]
            answer = read_answer(registration.event, exit, is_async=registration.is_async)
            question.answers[_addressee(registration)] = portable(answer, space)


class _Scenes:
    """No hook can write in a batch, so all the calls that need the same files share one home and project."""

    def __init__(self, stack: ExitStack) -> None:
        self._stack, self._lock = stack, Lock()
        self._spaces: dict[tuple[ExampleFile, ...], Workspace] = {}
        self._starts: dict[tuple[Question, str], tuple[Workspace, Start]] = {}

    def of(self, question: Question, matcher: str) -> tuple[Workspace, Start] | None:
        """None if the example's files cannot be made. Asking by a process then reports that."""
        with self._lock, suppress(HookbookError):
            if (question, matcher) not in self._starts:
                space = self._space(question.example)
                payload, project = payload_of(question.example, question.probe, matcher, space), str(space.project)
                self._starts[question, matcher] = space, Start(payload.encode(), project, space.environment(project))
        return self._starts.get((question, matcher))

    def _space(self, example: Example) -> Workspace:
        if (files := files_of(example)) not in self._spaces:
            self._spaces[files] = self._stack.enter_context(scene_of(example))
        return self._spaces[files]


def _addressee(registration: Registration) -> _Addressee:
    return registration.event, registration.matcher, registration.argv

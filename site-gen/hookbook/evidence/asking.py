"""Asking hooks about calls that are not their own examples, as cheaply as gives the answers of a process.

Each piece of advice goes to every hook, so these questions grow with the square of the number of hooks.
"""

import json
import os
from collections import defaultdict
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path
from threading import Lock

from hookbook import HookbookError, traces
from hookbook.catalog.model import Example, Hook
from hookbook.clients.claude_code.answers import Answer
from hookbook.clients.claude_code.hooks_table import Registration
from hookbook.clients.claude_code.places import PROJECT_DIR
from hookbook.evidence.calls import LONGEST_WAIT, Asked, Probe, answer_in, call_each, folder_of, payload_of, scene_of
from hookbook.staging.scenery import environment_of
from hookbook.staging.workspace import Workspace
from hookbook.worker.batches import Batch, Start
from hookbook.worker.repeatable import is_repeatable, own_modules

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
        self._questions: dict[tuple[str, str, Probe], Question] = {}

    @traces(spec="015", story="US-002", reqs=["REQ-015-126"])
    def ask(self, example: Example, probe: Probe, asked: Asked) -> list[Answer]:
        """An answer for each registration. One that has not answered in a batch is started now."""
        question = self._question(example, probe)
        with question.lock:
            unheard = [(hook, each) for hook, each in asked if _addressee(each) not in question.answers]
            for (_, each), answer in zip(unheard, call_each(unheard, example, probe, self._folder), strict=True):
                question.answers[_addressee(each)] = answer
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
        key = json.dumps(example.call), repr(example.scene), probe
        return self._questions.setdefault(key, Question(example, probe))

    def _ask_batch(self, hook: Hook, registration: Registration, questions: list[Question], scenes: "_Scenes") -> None:
        names_project = any(PROJECT_DIR in word for word in registration.argv)
        if len(questions) == 1 or names_project or not is_repeatable(hook, self._folder):
            return
        script, timeout = f"{self._folder}/{hook.filename}", registration.timeout or LONGEST_WAIT
        batch = Batch(registration.argv, script, own_modules(hook, self._folder), timeout)
        # A batch would look for its interpreter on the example's own PATH.
        questions = [each for each in questions if not (each.example.scene.stubs or "PATH" in each.example.scene.env)]
        ready = [(question, *scene) for question in questions if (scene := scenes.of(question, registration.matcher))]
        for index, exit in batch.exits([start for _, _, start in ready]):
            question, space, _ = ready[index]
            question.answers[_addressee(registration)] = answer_in(space, registration, exit)


class _Scenes:
    """No hook can write in a batch, so all the calls that need the same scene share one home and project."""

    def __init__(self, stack: ExitStack) -> None:
        self._stack, self._lock = stack, Lock()
        self._spaces: dict[str, Workspace] = {}
        self._starts: dict[tuple[Question, str], tuple[Workspace, Start]] = {}

    def of(self, question: Question, matcher: str) -> tuple[Workspace, Start] | None:
        """None if the example's scene cannot be set. Asking by a process then reports that."""
        with self._lock, suppress(HookbookError):
            if (question, matcher) not in self._starts:
                space = self._space(question.example)
                payload = payload_of(question.example.own_call, question.probe, matcher, space)
                text, folder = json.dumps(payload, ensure_ascii=False).encode(), str(folder_of(payload, space))
                self._starts[question, matcher] = (
                    space,
                    Start(text, folder, environment_of(space, question.example.scene)),
                )
        return self._starts.get((question, matcher))

    def _space(self, example: Example) -> Workspace:
        if (key := repr((example.scene, example.own_call.written))) not in self._spaces:
            self._spaces[key] = self._stack.enter_context(scene_of(example))
        return self._spaces[key]


def _addressee(registration: Registration) -> _Addressee:
    return registration.event, registration.matcher, registration.argv

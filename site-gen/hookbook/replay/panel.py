"""The deciding hooks of one revision, and the verdict that the client would draw from their answers."""

import json
import re
import sys
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache
from itertools import cycle
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from hookbook import UsageError, traces
from hookbook.catalog.load import require_sound
from hookbook.catalog.model import Catalog, Hook
from hookbook.catalog.registration import Registration, registrations
from hookbook.clients.claude_code.answers import read_answer
from hookbook.clients.claude_code.events import EVENTS
from hookbook.clients.claude_code.matchers import as_presented, fires, matches
from hookbook.clients.process import run_process
from hookbook.evidence.calls import LONGEST_WAIT
from hookbook.replay.calls import Call
from hookbook.staging.workspace import workspace
from hookbook.worker import Worker, hooks_copy, running_worker

VERDICTS = ("deny", "ask", "allow", "passthrough")  # in the order of the client's precedence
DECIDING_TYPES = ("block", "approve")
_AS_DEPLOYED = {"hookbook_probe": "deployed"}


class Opinion(Struct, frozen=True):
    """One hook's answer."""

    hook: str
    verdict: str  # one of VERDICTS, or note, halt or error
    rule: str | None = None
    reason: str = ""
    instead: str = ""
    trial: Sequence[dict[str, str]] = ()  # each a `rule` on trial, and the `verdict` that it would have given

    @property
    def name(self) -> str:
        return f"{self.hook}/{self.rule}" if self.rule else self.hook


class Judgement(Struct, frozen=True):
    verdict: str  # what the client would act on
    opinions: list[Opinion]
    decisive: Opinion | None  # for a passthrough, the one that says what withheld approval


def why_not_run(hook: Hook, named: Collection[str]) -> str:
    """Empty for a hook that may be asked about a call which nobody is making."""
    if not hook.deployable:
        return f"its status is {hook.status}"
    if hook.type not in DECIDING_TYPES:
        return f"its type is {hook.type}, so it decides nothing and may have side effects"
    if not _is_loadable(hook) and hook.name not in named:
        return f"it is a program of its own, which may have side effects; `--hook {hook.name}` runs it"
    return ""


def require_runnable(catalog: Catalog, named: Collection[str]) -> None:
    for name in named:
        if why := why_not_run(catalog.hook(name), named):
            raise UsageError(f"{name} cannot be run: {why}")


def _is_loadable(hook: Hook) -> bool:
    """Whether calling its `decide` in the worker is the same as running it."""
    is_plain = not hook.runner and not any(trigger.args for trigger in hook.on)
    return is_plain and hook.uses_hooklib and _runs_decide(hook.source)


@cache
def _runs_decide(source: str) -> bool:
    return re.search(r"\brun\(\s*decide\s*\)", source) is not None


class Panel:
    """Threads may share it."""

    def __init__(self, catalog: Catalog, named: Collection[str], folder: Path, workers: Sequence[Worker]) -> None:
        self.catalog = catalog
        self.hooks = [hook for hook in catalog.hooks.values() if not why_not_run(hook, named)]
        self._folder = folder
        self._workers = cycle(workers)
        self._registered = [
            (hook, registration)
            for hook in self.hooks
            for registration in registrations(hook, sys.executable, str(folder))
        ]
        self._firing_by_kind: dict[tuple[str, str], list[tuple[Hook, Registration]]] = {}

    def worker(self) -> Worker:
        return next(self._workers)

    def firing(self, call: Call) -> list[tuple[Hook, Registration]]:
        kind = (call.event, repr(call.payload.get(EVENTS[call.event].matches or "")))
        if kind not in self._firing_by_kind:
            matching = [p for p in self._registered if fires(p[1].trigger.event, p[1].trigger.matcher, call.payload)]
            # The client runs identical commands once.
            self._firing_by_kind[kind] = list({pair[1].argv: pair for pair in matching}.values())
        return self._firing_by_kind[kind]

    @traces(spec="060", story="US-013", reqs=["REQ-060-003", "REQ-060-013"])
    def judge(self, calls: Sequence[Call], worker: Worker) -> list[Judgement]:
        questions = [(index, question) for index, call in enumerate(calls) for question in self._questions(call)]
        replies = worker.ask_each("judge", [(calls[index].project, question) for index, question in questions])
        loaded: list[dict[str, Opinion]] = [{} for _ in calls]
        for (index, _), answers in zip(questions, replies, strict=True):
            loaded[index] |= {answer["hook"]: Opinion(**answer) for answer in answers}
        return [self._settle(call, opinions) for call, opinions in zip(calls, loaded, strict=True)]

    def _questions(self, call: Call) -> list[tuple[list[str], dict[str, Any]]]:
        """Hooks that get the same payload are asked together, so that its command is analysed once."""
        questions: dict[str, tuple[list[str], dict[str, Any]]] = {}
        for hook, registration in self.firing(call):
            if _is_loadable(hook):
                payload = _presented(registration, call)
                scripts, _ = questions.setdefault(str(payload.get("tool_name")), ([], payload))
                scripts.append(f"{self._folder}/{hook.filename}")
        return list(questions.values())

    @traces(spec="060", story="US-013", reqs=["REQ-060-002"])
    def _settle(self, call: Call, loaded: dict[str, Opinion]) -> Judgement:
        opinions, effects = [], []
        for hook, registration in self.firing(call):
            opinion = loaded.get(hook.name) or _run(hook, registration, call)
            if opinion.verdict == "allow" and call.tool == "Monitor" and not _sees_monitor(registration):
                reason = "the client ignores an approval of a Monitor call unless the hook's matcher names Monitor"
                opinion = replace(opinion, verdict="passthrough", rule=None, reason=reason)
            opinions.append(opinion)
            effects.append("deny" if opinion.verdict == "error" and registration.fails_closed else opinion.verdict)
        for verdict in VERDICTS[:-1]:
            if verdict in effects:
                return Judgement(verdict, opinions, opinions[effects.index(verdict)])
        withholding = (opinion for opinion in opinions if opinion.verdict == "passthrough" and opinion.reason)
        return Judgement("passthrough", opinions, next(withholding, None))


def _sees_monitor(registration: Registration) -> bool:
    return matches(registration.trigger.matcher, "Monitor")


def _presented(registration: Registration, call: Call) -> dict[str, Any]:
    return as_presented(registration.trigger.matcher, call.payload) | _AS_DEPLOYED


def _run(hook: Hook, registration: Registration, call: Call) -> Opinion:
    """Ask a hook as a process. What it leaves in its home or working folder is thrown away."""
    argv = [word.replace("${CLAUDE_PROJECT_DIR}", call.project) for word in registration.argv]
    stdin = json.dumps(_presented(registration, call)).encode()
    with workspace() as space:
        environment = space.environment() | {"CLAUDE_PROJECT_DIR": call.project}
        exit = run_process(argv, stdin, space.project, environment, registration.trigger.timeout or LONGEST_WAIT)
    answer = read_answer(call.event, exit)
    named = (rule for rule in hook.rules if rule.name in answer.rules)
    expected = (rule for rule in hook.rules if any(e.expect and e.expect in answer.message for e in rule.examples))
    rule = None if answer.verdict == "error" else next(named, None) or next(expected, None)
    return Opinion(hook.name, answer.verdict, rule.id if rule else None, answer.message)


@contextmanager
def open_panel(catalog: Catalog, named: Collection[str], workers: int = 1) -> Iterator[Panel]:
    require_sound(catalog)
    with hooks_copy(catalog) as folder, ExitStack() as running:
        yield Panel(catalog, named, folder, [running.enter_context(running_worker(folder)) for _ in range(workers)])

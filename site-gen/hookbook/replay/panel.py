"""A panel: the hooks of one revision that can decide, asked together about a call as the client would ask them."""

import json
import re
import sys
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from itertools import cycle
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from hookbook import UsageError, traces
from hookbook.catalog.model import Catalog, Hook
from hookbook.catalog.registration import registrations
from hookbook.clients.claude_code.answers import DECISIONS, Answer, Verdict, strictest
from hookbook.clients.claude_code.events import EVENTS
from hookbook.clients.claude_code.hooks_table import Registration
from hookbook.clients.claude_code.matchers import as_presented, firing, is_disguised
from hookbook.evidence.calls import ask_process
from hookbook.replay.calls import Call
from hookbook.staging.copy import temporary_copy
from hookbook.staging.workspace import workspace
from hookbook.worker import Worker

VERDICTS = (*DECISIONS, "passthrough")  # of a whole call
_AS_DEPLOYED = {"hookbook_probe": "deployed"}


class Opinion(Struct, frozen=True):
    """One hook's answer."""

    hook: str
    verdict: Verdict
    rule: str | None = None
    reason: str = ""
    instead: str = ""
    trial: Sequence[dict[str, str]] = ()  # each a `rule` on trial, and the `verdict` that it would have given
    error: str = ""  # an internal error, which a denial or a prompt can survive
    is_unnoticed: bool = False  # the client would take its error for silence

    @property
    def failure(self) -> str:
        return self.reason if self.verdict == "error" else self.error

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
    if not hook.can_decide:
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
    return is_plain and hook.uses_hooklib and re.search(r"\brun\(\s*decide\s*\)", hook.source) is not None


class Panel:
    """Threads may share it."""

    def __init__(self, catalog: Catalog, named: Collection[str], folder: Path, workers: Sequence[Worker]) -> None:
        self.catalog = catalog
        self.hooks = [hook for hook in catalog.hooks.values() if not why_not_run(hook, named)]
        self._loadable = {hook.name for hook in self.hooks if _is_loadable(hook)}
        self._folder = folder
        self._workers = cycle(workers)
        self._firing_by_kind: dict[tuple[str, str], list[tuple[Hook, Registration]]] = {}

    def worker(self) -> Worker:
        return next(self._workers)

    def firing(self, call: Call) -> list[tuple[Hook, Registration]]:
        kind = (call.event, repr(call.payload.get(EVENTS[call.event].matches or "")))
        if kind not in self._firing_by_kind:
            self._firing_by_kind[kind] = [
                (hook, registration)
                for hook in self.hooks
                for registration in firing(registrations(hook, sys.executable, str(self._folder)), call.payload)
            ]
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
            if hook.name in self._loadable:
                payload = _presented(registration, call)
                scripts, _ = questions.setdefault(str(payload.get("tool_name")), ([], payload))
                scripts.append(f"{self._folder}/{hook.filename}")
        return list(questions.values())

    @traces(spec="060", story="US-013", reqs=["REQ-060-002"])
    def _settle(self, call: Call, loaded: dict[str, Opinion]) -> Judgement:
        opinions, acted_on = [], []
        for hook, registration in self.firing(call):
            opinion = loaded.get(hook.name) or _run(hook, registration, call)
            if opinion.verdict == "allow" and is_disguised(registration.matcher, call.payload):
                reason = "the client ignores an approval of a Monitor call unless the hook's matcher names Monitor"
                opinion = replace(opinion, verdict="passthrough", rule=None, reason=reason)
            opinions.append(opinion)
            blocks_by_failing = opinion.verdict == "error" and registration.fails_closed and not opinion.is_unnoticed
            acted_on.append(Answer("deny" if blocks_by_failing else opinion.verdict))
        if decided := [answer for answer in acted_on if answer.verdict in DECISIONS]:
            decisive = strictest(decided)
            return Judgement(decisive.verdict, opinions, opinions[acted_on.index(decisive)])
        withholding = (opinion for opinion in opinions if opinion.verdict == "passthrough" and opinion.reason)
        return Judgement("passthrough", opinions, next(withholding, None))


def _presented(registration: Registration, call: Call) -> dict[str, Any]:
    return as_presented(registration.matcher, call.payload) | _AS_DEPLOYED


def _run(hook: Hook, registration: Registration, call: Call) -> Opinion:
    """Ask a hook as a process. What it leaves in its home or working folder is thrown away."""
    with workspace() as space:
        answer = ask_process(registration, json.dumps(_presented(registration, call)), space, call.project)
    named = (rule for rule in hook.rules if rule.name in answer.rules)
    expected = (rule for rule in hook.rules if any(e.expect and e.expect in answer.message for e in rule.examples))
    rule = None if answer.verdict == "error" else next(named, None) or next(expected, None)
    return Opinion(
        hook.name, answer.verdict, rule.id if rule else None, answer.message, is_unnoticed=answer.is_unnoticed
    )


@contextmanager
def open_panel(catalog: Catalog, named: Collection[str], workers: int = 1) -> Iterator[Panel]:
    catalog.require_sound()
    with temporary_copy(catalog, lend_hooklib=True) as folder, ExitStack() as running:
        yield Panel(catalog, named, folder, [running.enter_context(closing(Worker(folder))) for _ in range(workers)])

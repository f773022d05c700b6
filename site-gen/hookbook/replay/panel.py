"""A panel: the hooks of one revision that can decide, asked together about a call as the client would ask them."""

import json
import re
import sys
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from itertools import cycle
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from hookbook import UsageError, traces
from hookbook.catalog.deciders import is_loadable
from hookbook.catalog.model import Catalog, Hook
from hookbook.clients.claude_code.hooks_table import Registration
from hookbook.clients.claude_code.matchers import as_presented
from hookbook.evidence.calls import ask_process
from hookbook.evidence.hook_set import VERDICTS, HookSet, Judgement, Opinion, opinion_of
from hookbook.replay.calls import Call, tool_payload
from hookbook.staging.copy import temporary_copy
from hookbook.staging.workspace import workspace
from hookbook.worker import Worker

AS_DEPLOYED = {"hookbook_probe": "deployed"}


def why_not_run(hook: Hook, named: Collection[str]) -> str:
    """Empty for a hook that may be asked about a call which nobody is making."""
    if not hook.deployable:
        return f"its status is {hook.status}"
    if hook.untestable:
        return f"{hook.untestable}, which only the client can do"
    if not hook.can_decide:
        return f"its type is {hook.type}, so it decides nothing and may have side effects"
    if not is_loadable(hook) and hook.name not in named:
        return f"it is a program of its own, which may have side effects; `--hook {hook.name}` runs it"
    return ""


def remembers(hook: Hook) -> bool:
    """Whether its answers depend on earlier calls, by its script or by its examples."""
    has_earlier_events = any(example.scene.before for rule in hook.rules for example in rule.examples)
    uses_state = has_earlier_events or re.search(r"\.state\s*[.[]|(in|=) \w+\.state\b", hook.source) is not None
    return uses_state and not why_not_run(hook, ())


def require_runnable(catalog: Catalog, named: Collection[str]) -> None:
    for name in named:
        if why := why_not_run(catalog.hook(name), named):
            raise UsageError(f"{name} cannot be run: {why}")


class Panel:
    """Threads may share it."""

    def __init__(self, catalog: Catalog, named: Collection[str], folder: Path, workers: Sequence[Worker]) -> None:
        self.catalog = catalog
        self.hooks = [hook for hook in catalog.hooks.values() if not why_not_run(hook, named)]
        self._loadable = {hook.name for hook in self.hooks if is_loadable(hook)}
        self._remembering = {hook.name for hook in self.hooks if remembers(hook)}
        self._folder = folder
        self._workers = cycle(workers)
        self._set = HookSet(self.hooks, sys.executable, folder)

    def worker(self) -> Worker:
        return next(self._workers)

    def firing(self, call: Call) -> list[tuple[Hook, Registration]]:
        return self._set.firing(call.payload)

    def hears_of(self, call: Call) -> bool:
        return bool(self.firing(call) or self._sequel(call))

    @traces(spec="060", story="US-013", reqs=["REQ-060-003", "REQ-060-013"])
    def judge(self, calls: Sequence[Call], worker: Worker) -> list[Judgement]:
        questions = [
            (index, question)
            for index, call in enumerate(calls)
            for question in (*self._questions(call, self._loadable), *self._sequel(call))
        ]
        replies = worker.ask_each("judge", [(calls[index].project, question) for index, question in questions])
        loaded: list[dict[str, Opinion]] = [{} for _ in calls]
        for (index, (_, payload)), answers in zip(questions, replies, strict=True):
            if payload["hook_event_name"] == calls[index].event:
                loaded[index] |= {answer["hook"]: Opinion(**answer) for answer in answers}
        return [self._settle(call, opinions) for call, opinions in zip(calls, loaded, strict=True)]

    @traces(spec="019", story="US-230", reqs=["REQ-019-250"])
    def _sequel(self, call: Call) -> list[tuple[list[str], dict[str, Any]]]:
        """Tells the hooks that have a state that a past call has run. Their answers to that do not count."""
        if not (self._remembering and call.source):
            return []
        done = tool_payload(call.tool, call.payload["tool_input"], call.payload["cwd"], "PostToolUse")
        return self._questions(Call(done | {"session_id": call.payload["session_id"]}, call.project), self._remembering)

    def _questions(self, call: Call, hooks: Collection[str]) -> list[tuple[list[str], dict[str, Any]]]:
        """Hooks that get the same payload are asked together, so that its command is analysed once."""
        questions: dict[str, tuple[list[str], dict[str, Any]]] = {}
        for hook, registration in self.firing(call):
            if hook.name in hooks:
                payload = _presented(registration, call)
                scripts, _ = questions.setdefault(str(payload.get("tool_name")), ([], payload))
                scripts.append(f"{self._folder}/{hook.filename}")
        return list(questions.values())

    def _settle(self, call: Call, loaded: dict[str, Opinion]) -> Judgement:
        opinions = (loaded.get(hook.name) or _run(hook, registration, call) for hook, registration in self.firing(call))
        return self._set.judge(call.payload, opinions)


class JointPanel(Panel):
    """Several deployed sets. The client runs them all, so the strictest answer prevails."""

    def __init__(self, panels: Sequence[Panel]) -> None:
        self._panels = panels
        self.catalog = joined([panel.catalog for panel in panels])
        self.hooks = [hook for panel in panels for hook in panel.hooks]

    def worker(self) -> Worker:
        return self._panels[0].worker()

    def hears_of(self, call: Call) -> bool:
        return any(panel.hears_of(call) for panel in self._panels)

    def judge(self, calls: Sequence[Call], worker: Worker) -> list[Judgement]:
        judged = zip(*(panel.judge(calls, panel.worker()) for panel in self._panels), strict=True)
        return [
            replace(
                min(parts, key=lambda part: VERDICTS.index(part.verdict)),
                opinions=[opinion for part in parts for opinion in part.opinions],
            )
            for parts in judged
        ]


def joined(catalogs: Sequence[Catalog]) -> Catalog:
    """For looking up a hook or a rule by its name."""
    hooks = {name: hook for catalog in catalogs for name, hook in catalog.hooks.items()}
    return replace(catalogs[0], hooks=hooks, team_rules=tuple(rule for each in catalogs for rule in each.team_rules))


def _presented(registration: Registration, call: Call) -> dict[str, Any]:
    return as_presented(registration.matcher, call.payload) | AS_DEPLOYED


def _run(hook: Hook, registration: Registration, call: Call) -> Opinion:
    """Ask a hook as a process. What it leaves in its home or working folder is thrown away."""
    with workspace() as space:
        answer = ask_process(registration, json.dumps(_presented(registration, call)), space, call.project)
    return opinion_of(hook, answer)


@contextmanager
def open_panel(catalog: Catalog, named: Collection[str], workers: int = 1) -> Iterator[Panel]:
    catalog.require_sound()
    with temporary_copy(catalog, lend_hooklib=True) as folder, ExitStack() as running:
        yield Panel(catalog, named, folder, [running.enter_context(closing(Worker(folder))) for _ in range(workers)])

"""Replaying the documented examples of two revisions, for a machine that has no past calls, such as CI."""

import json
import os
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path

from hookbook import traces
from hookbook.catalog.model import Catalog, Example, Expectation
from hookbook.evidence.hook_set import Judgement
from hookbook.evidence.runner import Runner
from hookbook.replay.calls import Call
from hookbook.replay.panel import Panel
from hookbook.staging.copy import compile_bytecode, temporary_copy
from hookbook.worker import Worker


class Examples:
    """Stands in for a `History`. Examples that describe the same call in the same scene count once."""

    @traces(spec="060", story="US-013", reqs=["REQ-060-280"])
    def __init__(self, catalog: Catalog, earlier: Catalog, revision: str) -> None:
        self.by_identity: dict[str, Example] = {}
        self._calls = []
        for prefix, each in (("", catalog), (f"{revision}:", earlier)):
            for example in (example for claim in each.claims for example in claim.examples):
                identity = json.dumps(example.call, sort_keys=True) + repr(example.scene)
                if self.by_identity.setdefault(identity, example) is example:
                    scene = ", ".join(map(str, example.scene.phrases))
                    self._calls.append(Call(example.call, "", f"{prefix}{example.location}", "", identity, scene=scene))
        self.skipped: Counter[str] = Counter()
        self.size, self.position = len(self._calls), 0

    def __iter__(self) -> Iterator[Call]:
        for call in self._calls:
            self.position += 1
            yield call


class ExamplePanel(Panel):
    """Runs each call in its example's temporary scene, as `hookbook test` does. So any hook that decides answers."""

    def __init__(self, catalog: Catalog, folder: Path, worker: Worker, examples: Examples) -> None:
        super().__init__(catalog, catalog.hooks, folder, [worker])
        self._examples = examples.by_identity
        self._runner = Runner(catalog, folder, sys.executable, self.hooks)

    def hears_of(self, call: Call) -> bool:
        return bool(self.firing(call))

    def judge(self, calls: Sequence[Call], worker: Worker) -> list[Judgement]:
        examples = [self._examples[call.identity] for call in calls]
        self._runner.prepare((Expectation(example, "passthrough", ()), example) for example in examples)
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            return list(pool.map(lambda example: self._runner.judge(example, "deployed"), examples))


@contextmanager
def open_example_panel(catalog: Catalog, examples: Examples) -> Iterator[Panel]:
    catalog.require_sound()
    with temporary_copy(catalog, lend_hooklib=True) as folder, closing(Worker(folder)) as worker:
        compile_bytecode(folder, sys.executable)
        yield ExamplePanel(catalog, folder, worker, examples)

"""A replay: calls flow from the transcripts through the hooks into a tally, a few batches at a time."""

from collections import deque
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from itertools import chain

from msgspec import Struct

from hookbook import traces
from hookbook.catalog.model import Catalog
from hookbook.evidence.hook_set import Judgement
from hookbook.replay.calls import Call
from hookbook.replay.examples import Examples, open_example_panel
from hookbook.replay.panel import JointPanel, Panel, joined, open_panel, remembers, require_runnable, why_not_run
from hookbook.replay.revision import catalog_at
from hookbook.replay.tally import Decision, Judged, Row, Tally
from hookbook.replay.transcripts import History
from hookbook.worker import Worker

_WORKERS = 2  # for each revision; with the process that reads, about what a small machine can keep busy
_BATCH_CALLS = 100
_BATCH_SIZE = 1_000_000  # characters


class Replay(Struct, frozen=True):
    history: History | Examples
    panel: Panel
    tally: Tally
    not_run: dict[str, str]  # the deciding hooks that were left out, each with the reason
    revision: str | None
    earlier: Panel | None
    pool: ThreadPoolExecutor
    sets: Sequence[str] = ()  # the deployed ones that answer, each in words

    @property
    def is_of_examples(self) -> bool:
        return isinstance(self.history, Examples)

    @traces(spec="060", story="US-013", reqs=["REQ-060-011"])
    def judged(self, progress: Callable[[int, int], None]) -> Iterator[Judged]:
        """Judge every call, in the order read. The tally is complete when they have run out."""
        pending: deque[Future[list[Judged]]] = deque()
        for batch in self._batches():
            workers = (self.panel.worker(), self.earlier.worker() if self.earlier else None)
            pending.append(self.pool.submit(self._judge, batch, *workers))
            progress(self.history.position, self.history.size)
            while len(pending) > 2 * _WORKERS:
                yield from self._add(pending.popleft().result())
        while pending:
            yield from self._add(pending.popleft().result())

    def rows(self, progress: Callable[[int, int], None]) -> Iterator[Row]:
        return (judged.row for judged in self.judged(progress))

    def _batches(self) -> Iterator[list[Call]]:
        batch: list[Call] = []
        size = 0
        for call in self.history:
            if call.identity and not self.tally.is_first(call.identity):
                self.history.skipped["repeated"] += 1
            elif call.is_command or self.panel.hears_of(call) or (self.earlier and self.earlier.hears_of(call)):
                batch.append(call)
                size += call.size
            else:
                self.history.skipped["unwatched"] += 1
            if len(batch) >= _BATCH_CALLS or size >= _BATCH_SIZE:
                yield batch
                batch, size = [], 0
        yield batch

    @traces(spec="060", story="US-013", reqs=["REQ-060-008"])
    def _judge(self, calls: Sequence[Call], worker: Worker, earlier_worker: Worker | None) -> list[Judged]:
        now = self.panel.judge(calls, worker)
        before = self.earlier.judge(calls, earlier_worker) if self.earlier and earlier_worker else []
        subjects = [call.subject for call in calls]
        opinions = [opinion for judgement in (*now, *before) for opinion in judgement.opinions]
        rewritten = [[_rewritten(*each) for each in zip(calls, side, strict=False)] for side in (now, before)]
        subjects_and_rewrites = (*subjects, *filter(None, chain(*rewritten)))
        texts = list(
            {*subjects_and_rewrites, *(text for opinion in opinions for text in (opinion.reason, opinion.failure))}
        )
        masked = dict(zip(texts, worker.ask_each("mask", [("", [text]) for text in texts]), strict=True))

        def quoted(reason: str, subject: str) -> str:
            # A reason may quote a token cut short, which no longer has a token's shape.
            return masked[reason] if masked[subject] == subject else ""

        def decision(judgement: Judgement, subject: str, rewrite: str | None) -> Decision:
            decisive = judgement.decisive
            rule = decisive.name if decisive and judgement.verdict != "passthrough" else None
            reason = quoted(decisive.reason, subject) if decisive else ""
            return Decision(judgement.verdict, rule, reason, rewrite and masked[rewrite])

        judged = []
        for index, (call, subject) in enumerate(zip(calls, subjects, strict=True)):
            sides = [("", now[index]), *([(f" at {self.revision}", before[index])] if before else [])]
            failures = [
                (opinion.hook + side, f"{call.source}: {quoted(opinion.failure, subject)}")
                for side, judgement in sides
                for opinion in judgement.opinions
                if opinion.failure
            ]
            earlier = decision(before[index], subject, rewritten[1][index]) if before else None
            today = decision(now[index], subject, rewritten[0][index])
            row = Row(call.source, call.time, call.tool, masked[subject], today, earlier)
            judged.append(Judged(row, now[index], call, failures))
        return judged

    def _add(self, batch: list[Judged]) -> Iterator[Judged]:
        for judged in batch:
            self.tally.add(judged)
            yield judged


def _rewritten(call: Call, judgement: Judgement) -> str | None:
    return call.rewritten_to(judgement.rewrites[-1].new_input) if judgement.rewrites else None


@contextmanager
def open_replay(
    catalog: Catalog, history: History, named: Collection[str], revision: str | None, beside: Sequence[Catalog] = ()
) -> Iterator[Replay]:
    """`beside` are further deployed sets."""
    catalogs = [catalog, *beside]
    require_runnable(joined(catalogs), named)
    with ExitStack() as stack:
        earlier_catalog = None if revision is None else stack.enter_context(catalog_at(catalog, revision))
        # A state lives in one worker, and depends on the order of the calls.
        is_ordered = any(
            remembers(hook) for each in (*catalogs, earlier_catalog) if each for hook in each.hooks.values()
        )
        workers, pool = (1, ThreadPoolExecutor(1)) if is_ordered else (_WORKERS, ThreadPoolExecutor(2 * _WORKERS))
        # Last to go, so that no thread is left waiting for a worker.
        stack.callback(pool.shutdown, cancel_futures=True)
        panels = [stack.enter_context(open_panel(each, named, workers)) for each in catalogs]
        panel = JointPanel(panels) if beside else panels[0]
        earlier = stack.enter_context(open_panel(earlier_catalog, named, workers)) if earlier_catalog else None
        tally = stack.enter_context(closing(Tally(panel)))
        yield Replay(history, panel, tally, _not_run(panel.catalog, named), revision, earlier, pool)


@traces(spec="060", story="US-013", reqs=["REQ-060-280"])
@contextmanager
def open_example_replay(catalog: Catalog, named: Collection[str], revision: str) -> Iterator[Replay]:
    require_runnable(catalog, named)
    with ExitStack() as stack:
        earlier_catalog = stack.enter_context(catalog_at(catalog, revision))
        examples = Examples(catalog, earlier_catalog, revision)
        panel, earlier = (
            stack.enter_context(open_example_panel(each, examples)) for each in (catalog, earlier_catalog)
        )
        tally, pool = stack.enter_context(closing(Tally(panel))), ThreadPoolExecutor(1)
        stack.callback(pool.shutdown, cancel_futures=True)
        both = joined([earlier_catalog, catalog])
        yield Replay(examples, panel, tally, _not_run(both, both.hooks), revision, earlier, pool)


def _not_run(catalog: Catalog, named: Collection[str]) -> dict[str, str]:
    deciding = (hook for hook in catalog.deployable_hooks if hook.can_decide)
    return {hook.name: why for hook in deciding if (why := why_not_run(hook, named))}

"""Recording in pytest's JUnit file which code was tested, which test each result is of, and which tests did not run.

Under xdist the workers collect and run the tests, and the controller writes the file. Each has a Recorder.
"""

from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Any

import pytest
from msgspec import Struct
from msgspec.structs import replace

from hookbook import traces
from hookbook.catalog.root import find_root
from hookbook.evidence import record
from hookbook.evidence.digest import code_digest
from hookbook.evidence.pytest_cases import describe, path_from, requirements
from hookbook.evidence.record import Case, Collection, FileOutcome

Node = pytest.Item | pytest.Collector


class Inventory(Struct):
    """All that was collected, whether or not it was then selected."""

    files: dict[str, FileOutcome] = {}
    cases: list[tuple[str, Case]] = []  # each after pytest's own id for it


def tested_root(config: pytest.Config) -> Path | None:
    """The repository that pytest was pointed at. `--rootdir` may lie outside it."""
    here = config.invocation_params.dir
    starts = [*(here / argument.partition("::")[0] for argument in config.args), config.rootpath, here]
    return next(filter(None, map(find_root, starts)), None)


class Recorder:
    def __init__(self, config: pytest.Config, root: Path) -> None:
        self.config, self.root = config, root
        self.is_worker = hasattr(config, "workerinput")
        self.code = {} if self.is_worker else code_digest(root)
        self.children: dict[Node, list[Node]] = {}
        self.cases: dict[pytest.Item, Case] = {}
        self.unreadable: dict[str, FileOutcome] = {}
        self.from_workers: list[Inventory] = []
        self.judged: set[str] = set()
        self.failed: set[str] = set()
        self.finished: set[tuple[str, str, str]] = set()

    @pytest.hookimpl(wrapper=True, trylast=True)  # before `--last-failed` thins the result out
    def pytest_make_collect_report(
        self, collector: pytest.Collector
    ) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
        report = yield
        if not report.passed:
            self.unreadable[path_from(self.root, collector.path)] = "failed" if report.failed else "skipped"
        elif report.result or not self.config.getoption("lf", False):  # It makes the other files look empty.
            self.children[collector] = list(report.result)
        return report

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        # Now, because a fixture may put mocks in place of the functions that read files.
        self.cases = {item: describe(item, self.root) for item in session.items}

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, item: pytest.Item) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        report.user_properties.append((record.CASE_PROPERTY, record.encode(self._case(item))))
        return report

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        # A teardown alone proves nothing: under `--setup-only`, JUnit shows a test that was never called as passed.
        if report.when == "call" or not report.passed:
            self.judged.add(report.nodeid)
        if report.failed:
            self.failed.add(report.nodeid)
        if report.when == "teardown" and report.nodeid in self.judged:
            noted = dict(report.user_properties).get(record.CASE_PROPERTY)
            if case := record.decode(str(noted), Case):
                self.finished.add(case.key)

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        sent = getattr(node, "workeroutput", {}).get(record.COLLECTION_PROPERTY, "")
        if inventory := record.decode(sent, Inventory):
            self.from_workers.append(inventory)

    @pytest.hookimpl(tryfirst=True)  # before the file is written
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        inventory = self._inventory(session)
        if self.is_worker:
            self.config.workeroutput[record.COLLECTION_PROPERTY] = record.encode(inventory)  # type: ignore[attr-defined]
            return
        collection = self._collection([inventory, *self.from_workers])
        # pytest's public way to its JUnit writer is a fixture, which needs a test that runs and fails under xdist.
        for plugin in self.config.pluginmanager.get_plugins():
            if add := getattr(plugin, "add_global_property", None):
                add(record.CODE_PROPERTY, record.encode(self.code))
                add(record.COLLECTION_PROPERTY, record.encode(collection))

    def _case(self, item: pytest.Item) -> Case:
        """With the marks that it has by now, since a fixture may add one."""
        return replace(self.cases.get(item) or describe(item, self.root), traces=requirements(item))

    def _inventory(self, session: pytest.Session) -> Inventory:
        found = (node for nodes in self.children.values() for node in nodes if isinstance(node, pytest.Item))
        items = dict.fromkeys([*found, *session.items])
        whole = (node for node in self.children if isinstance(node, pytest.File) and not any(self._unopened(node)))
        files: dict[str, FileOutcome] = {path_from(self.root, file.path): "collected" for file in whole}
        return Inventory(files | self.unreadable, [(item.nodeid, self._case(item)) for item in items])

    def _unopened(self, node: Node) -> Iterator[Node]:
        """Given a test's id, pytest does not look into the other classes of its file."""
        if isinstance(node, pytest.Collector) and node not in self.children:
            yield node
        for child in self.children.get(node, ()):
            yield from self._unopened(child)

    @traces(spec="045", story="US-008", reqs=["REQ-045-103"])
    def _collection(self, inventories: list[Inventory]) -> Collection:
        files = {path: outcome for inventory in inventories for path, outcome in inventory.files.items()}
        cases = dict.fromkeys(entry for inventory in inventories for entry in inventory.cases)
        left = [(id, case) for id, case in cases if case.key not in self.finished]
        return Collection(
            files,
            not_run=[case for id, case in left if id not in self.failed],
            crashed=[case for id, case in left if id in self.failed],
        )

"""The tests of each requirement: those that pytest named, and those that the source shows and pytest did not."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from msgspec import Struct

from hookbook import traces
from hookbook.catalog.model import Catalog, Location
from hookbook.evidence.record import Case
from hookbook.trace.marks import Mark, Sources
from hookbook.trace.results import HOW_TO_RUN, CaseOutcome, Outcome, TestResults, full_name, listed, plain

# A test is as good as the worst of its parameters.
_WORST_FIRST: tuple[CaseOutcome, ...] = ("failed", "not run", "expected to fail", "skipped", "passed")


class TaggedTest(Struct, frozen=True):
    name: str
    location: Location
    outcome: Outcome
    note: str = ""  # what the outcome alone does not say


class Tagged(Struct, frozen=True):
    tests: list[TaggedTest]
    doubts: list[str]  # why there may be more tests than these


@traces(spec="045", story="US-008", reqs=["REQ-045-102", "REQ-045-103", "REQ-045-104"])
def tagged_tests(catalog: Catalog, results: TestResults) -> dict[str, Tagged]:
    """By requirement."""
    carriers = _carriers(catalog, results)
    found = {id: Tagged(list(_tests_of(carriers[id], results)), []) for id in catalog.requirements}
    sources = Sources(catalog)
    reach = cache(sources.reach)
    unfinished = {case.file for case, outcome in results.cases.items() if outcome == "not run"}
    for mark in sources.marks():
        if mark.id and mark.id not in found:
            continue
        files = reach(mark.location.path)
        if mark.id and not any(_carries(case, mark, files) for case in carriers[mark.id]):
            found[mark.id].tests.extend(_unseen_tests(mark, results))
            files = files - {mark.location.path}
        unseen = {file for file in files if results.of_file(file) != "collected"}
        if unseen := unseen | (files & unfinished if mark.is_added_late else set()):
            doubt = f"pytest has not run all of {listed(sorted(unseen))}, where a test may carry a mark from "
            for id in [mark.id] if mark.id else found:
                found[id].doubts.append(doubt + mark.location.path)
    for name, cited in sources.other_marks():
        found[cited.id].doubts.append(
            f"not counted: the test at {cited.location}, whose mark is `{name}`, not `traces`"
        )
    for case, outcome in results.foreign.items():
        for id in found.keys() & case.traces if outcome != "passed" else ():
            found[id].doubts.append(f"{outcome}: {listed([full_name(case)])}, which is no part of this repository")
    return found


@traces(spec="045", story="US-008", reqs=["REQ-045-110"])
def notices(catalog: Catalog, results: TestResults) -> list[str]:
    """What a reader of the matrix should know about the results behind it."""
    said = list(results.notices)
    own = [case for case in results.cases if not catalog.config.is_copied(case.path)]
    unknown = [
        f"{id} ({case.path}:{case.line})" for case in own for id in case.traces if id not in catalog.requirements
    ]
    if unknown:
        said.append(f"pytest found marks that name no requirement: {listed(unknown)}.")
    if broken := [path for path, outcome in results.files.items() if outcome == "failed"]:
        said.append(f"pytest could not collect {listed(broken)}.")
    if not results.runs and not results.notices and any(tag.kind == "test" for tag in catalog.tags):
        said.append(f"There are no results of pytest, so no test counts as passed. Run `{HOW_TO_RUN}`.")
    return said


def _carriers(catalog: Catalog, results: TestResults) -> defaultdict[str, list[Case]]:
    # hooklib's `traces` leaves nothing for pytest to see, so what is written on a test counts too.
    written: dict[Location, set[str]] = defaultdict(set)
    for tag in catalog.tags:
        if tag.kind == "test":
            written[tag.location].update(citation.id for citation in tag.reqs)
    carriers = defaultdict(list)
    for case in results.cases:
        for id in {*case.traces, *(written[_location(case)] if case.path == case.file else ())}:
            carriers[id].append(case)
    return carriers


def _tests_of(cases: list[Case], results: TestResults) -> Iterator[TaggedTest]:
    by_test = defaultdict(list)
    for case in sorted(cases, key=lambda case: (case.path, case.line, case.key)):
        name = case.name if case.path == case.file else f"{case.name} in {case.file}"
        by_test[name, _location(case)].append(case)
    for (name, location), runs in by_test.items():
        outcome = min((results.cases[case] for case in runs), key=_WORST_FIRST.index)
        worst = [case.parameters for case in runs if results.cases[case] == outcome]
        notes = [outcome] if outcome != plain(outcome) else []
        which = [f"only {listed(worst)}"] if len(worst) < len(runs) else []
        yield TaggedTest(name, location, plain(outcome), ", ".join([*notes, *which]))


def _carries(case: Case, mark: Mark, reach: set[str]) -> bool:
    """Whether a case that carries the mark's requirement may have it from this mark."""
    if mark.tests:
        return any(test.location == _location(case) for test in mark.tests)
    return case.file in reach or case.file == mark.location.path or not reach


def _unseen_tests(mark: Mark, results: TestResults) -> Iterator[TaggedTest]:
    outcome: Outcome
    match results.of_file(mark.location.path):
        case "failed":
            outcome, note = "failed", "its file could not be collected"
        case "skipped":
            outcome, note = "skipped", "with its whole file"
        case "collected":
            outcome, note = "not run", "pytest does not take it for a test" if mark.tests else "pytest found none"
        case None:
            outcome, note = "not run", ""
    for test in mark.tests:
        yield TaggedTest(test.name, test.location, outcome, note)
    if not mark.tests:
        yield TaggedTest(f"the tests with the mark at {mark.location}", mark.location, outcome, note)


def _location(case: Case) -> Location:
    return Location(case.path, case.line)

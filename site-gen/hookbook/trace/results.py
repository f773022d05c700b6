"""Reading pytest's JUnit files: which of them count, and what they say together."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path, PurePosixPath
from typing import Literal, get_args
from xml.etree.ElementTree import Element, ParseError, parse

from msgspec import Struct
from msgspec.structs import replace

from hookbook import UsageError, traces
from hookbook.evidence import record
from hookbook.evidence.digest import Digest, changed_files, code_digest
from hookbook.evidence.record import Case, Collection, FileOutcome
from hookbook.text import first_few, one_line

RESULTS_FOLDER = "build"
HOW_TO_RUN = f"pytest --junitxml={RESULTS_FOLDER}/junit.xml"

Outcome = Literal["failed", "passed", "skipped", "not run"]
CaseOutcome = Literal["failed", "expected to fail", "passed", "skipped", "not run"]
OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)
_ABOUT_A_FILE = ("collection failure", "collection skipped")  # pytest's messages for a result that is of no test
_NO_DIGEST = (
    "The results in {file} do not count, because they have no digest of the code that was tested. "
    "Run pytest again, in this repository and with this version of hookbook installed beside it."
)
_OTHER_CODE = (
    "The results in {file} do not count, because they come from other code. "
    "Changed since then: {changed}. Run pytest again."
)


def combined(*outcomes: Outcome) -> Outcome:
    """Of several runs of the same thing. A failure in any counts, and a pass makes up for a skip."""
    return min(outcomes, key=OUTCOMES.index, default="not run")


class TestResults(Struct, frozen=True):
    __test__ = False  # for pytest

    cases: dict[Case, CaseOutcome] = {}  # every test that pytest collected, tagged or not
    foreign: dict[Case, CaseOutcome] = {}  # those whose files are no part of the repository's code
    files: dict[str, FileOutcome] = {}
    examples: dict[str, Outcome] = {}  # by the example's id
    runs: dict[str, str] = {}  # the files that count, by name, with the time at which their tests started
    notices: tuple[str, ...] = ()  # why a file or a result does not count

    def of_file(self, path: str) -> FileOutcome | None:
        """How collecting it went; None if no run did. A folder fails as a whole when its conftest.py does."""
        return _strongest(self.files.get(str(each)) for each in (path, *PurePosixPath(path).parents))


class _Run(Struct, frozen=True):
    """One `<testsuite>` with hookbook's record."""

    started: str
    code: Digest
    files: dict[str, FileOutcome]
    cases: list[tuple[Case, CaseOutcome]]
    strays: list[str]  # the results that do not say which test they are of


@traces(spec="045", story="US-008", reqs=["REQ-045-004", "REQ-045-011", "REQ-045-108", "REQ-045-109", "REQ-045-110"])
def read_results(root: Path, named: Sequence[Path] = (), besides: Iterable[Path] = ()) -> TestResults:
    """From the `named` files or, with none, from `build/junit*.xml` and those of `besides` that exist."""
    found = [*sorted((root / RESULTS_FOLDER).glob("junit*.xml")), *(file for file in besides if file.exists())]
    files = {os.path.realpath(file): file for file in named or found}
    code = code_digest(root) if files else {}
    runs, times, notices = [], {}, []
    for file in files.values():
        try:
            recorded = [_read_run(suite) for suite in _parse(file).iter("testsuite")] or [None]
        except UsageError as error:
            if named:
                raise
            # Nobody asked for this file, and pytest may be writing it just now.
            notices.append(f"A file of results does not count: {str(error).replace(f'{root}/', '')}.")
            continue
        for run in recorded:
            if run is None:
                notices.append(_NO_DIGEST.format(file=file.name))
            elif changed := [p for p in changed_files(run.code, code) if os.path.realpath(root / p) not in files]:
                notices.append(_OTHER_CODE.format(file=file.name, changed=listed(changed)))
            else:
                runs.append(run)
                times[file.name] = run.started
                if strays := [*run.strays, *(full_name(case) for case, _ in run.cases if case.file not in code)]:
                    notices.append(f"These results in {file.name} match no test of this repository: {listed(strays)}.")
    return replace(_together(runs, code), runs=times, notices=tuple(dict.fromkeys(notices)))


def full_name(case: Case) -> str:
    return f"{case.file}::{case.name}{case.parameters}"


@traces(spec="045", story="US-008", reqs=["REQ-045-105"])
def _together(runs: list[_Run], code: Digest) -> TestResults:
    files: dict[str, FileOutcome] = {}
    merged: dict[tuple[str, str, str], tuple[Case, CaseOutcome]] = {}
    for run in runs:
        for path, collected in run.files.items():
            files[path] = _strongest([files.get(path), collected]) or collected
        for case, outcome in run.cases:
            earlier, earlier_outcome = merged.get(case.key, (case, outcome))
            ids = tuple(sorted({*case.traces, *earlier.traces}))  # A mark may be added only while the test runs.
            merged[case.key] = replace(case, traces=ids), min(outcome, earlier_outcome, key=get_args(CaseOutcome).index)
    results = TestResults(files=files)
    for case, outcome in merged.values():
        if case.file not in code:
            results.foreign[case] = outcome
        elif case.example:
            # An example runs once for each Python.
            results.examples[case.example] = combined(results.examples.get(case.example, "not run"), plain(outcome))
        else:
            placed = case if case.path in code else replace(case, path=case.file, line=1)
            results.cases[placed] = "failed" if results.of_file(case.file) == "failed" else outcome
    return results


def plain(outcome: CaseOutcome) -> Outcome:
    """As JUnit has it."""
    return "skipped" if outcome == "expected to fail" else outcome


def _strongest(outcomes: Iterable[FileOutcome | None]) -> FileOutcome | None:
    return min(filter(None, outcomes), key=get_args(FileOutcome).index, default=None)


@traces(spec="045", story="US-008", reqs=["REQ-045-014"])
def _parse(file: Path) -> Element:
    fix = f"write it with `pytest --junitxml={file}`"
    try:
        report = parse(file).getroot()
    except OSError as error:
        raise UsageError(f"cannot read the results in {file}: {error.strerror}; {fix}") from None
    except (ParseError, LookupError, ValueError) as error:
        raise UsageError(f"{file} is not valid XML: {error}; {fix}") from None
    if report.tag not in ("testsuites", "testsuite"):
        raise UsageError(f"{file} is not a JUnit file; {fix}")
    return report


def _read_run(suite: Element) -> _Run | None:
    code = record.decode(_property(suite, record.CODE_PROPERTY), Digest)
    collection = record.decode(_property(suite, record.COLLECTION_PROPERTY), Collection)
    if code is None or collection is None:
        return None
    cases: list[tuple[Case, CaseOutcome]] = [(case, "not run") for case in collection.not_run]
    cases += [(case, "failed") for case in collection.crashed]
    unfinished = {case.key for case, _ in cases}
    unfinished_names = {case.name.rpartition(".")[2] + case.parameters for case, _ in cases}
    strays = []
    for result in suite.iterfind("testcase"):
        if case := record.decode(_property(result, record.CASE_PROPERTY), Case):
            if case.key not in unfinished:
                cases.append((case, _outcome(result)))
            continue
        is_of_a_file = any(part.get("message") in _ABOUT_A_FILE for part in result)
        if (name := result.get("name")) and name not in unfinished_names and not is_of_a_file:
            strays.append(f"{result.get('classname', '')}.{name}".removeprefix("."))
    return _Run(suite.get("timestamp", "")[:16].replace("T", " "), code, collection.files, cases, strays)


def _property(element: Element, name: str) -> str:
    found = element.find(f"properties/property[@name='{name}']")
    return "" if found is None else found.get("value", "")


def _outcome(result: Element) -> CaseOutcome:
    parts = {part.tag for part in result}
    if parts & {"failure", "error"}:
        return "failed"
    if result.find("skipped[@type='pytest.xfail']") is not None:
        return "expected to fail"
    return "skipped" if "skipped" in parts else "passed"


def listed(names: Iterable[str]) -> str:
    return first_few([one_line(name) for name in dict.fromkeys(names)])

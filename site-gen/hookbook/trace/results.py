"""What pytest's JUnit files say about the tagged tests and the examples."""

from collections.abc import Iterable
from pathlib import Path
from typing import Literal, get_args
from xml.etree import ElementTree

from msgspec import Struct

from hookbook import UsageError, traces
from hookbook.catalog.code import DIGEST_PROPERTY, EXAMPLE_PROPERTY, code_digest
from hookbook.catalog.model import Tag

Outcome = Literal["failed", "passed", "skipped", "not run"]
# Of several runs of one test (its parameters, or two files), the first of these stands.
OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)


def combined(*outcomes: Outcome) -> Outcome:
    return min(outcomes, key=OUTCOMES.index, default="not run")


class TestResults(Struct, frozen=True):
    __test__ = False  # for pytest

    tests: dict[str, Outcome] = {}  # by JUnit's dotted name, without parameters
    examples: dict[str, Outcome] = {}  # by the example's id
    runs: tuple[str, ...] = ()  # when each file's tests ran, as far as it says
    stale: tuple[str, ...] = ()  # the names of the files that were left out, because they come from other code

    def of_test(self, tag: Tag) -> Outcome:
        module = tag.location.path.removesuffix(".py").replace("/", ".")
        own = self.tests.get(f"{module}.{tag.name}", "not run")
        return "failed" if self.tests.get(module) == "failed" else own  # a module that could not be collected


@traces(spec="045", story="US-008", reqs=["REQ-045-004", "REQ-045-011", "REQ-045-014"])
def read_results(root: Path, files: Iterable[Path]) -> TestResults:
    tests: dict[str, Outcome] = {}
    examples: dict[str, Outcome] = {}
    runs, stale = [], []
    for file in files:
        report = _parse(file)
        digests = {found.get("value") for found in report.iterfind(f".//property[@name='{DIGEST_PROPERTY}']")}
        if digests and digests != {code_digest(root)}:
            stale.append(file.name)
            continue
        runs.append(next((suite.get("timestamp", "") for suite in report.iter("testsuite")), "")[:16].replace("T", " "))
        for case in report.iter("testcase"):
            if (example := case.find(f"properties/property[@name='{EXAMPLE_PROPERTY}']")) is not None:
                table, key = examples, example.get("value", "")
            else:
                name = case.get("name", "").partition("[")[0].partition("@")[0]  # xdist appends @group
                table, key = tests, f"{case.get('classname', '')}.{name}".removeprefix(".")
            table[key] = combined(table.get(key, "not run"), _outcome(case))
    return TestResults(tests, examples, tuple(runs), tuple(stale))


def _parse(file: Path) -> ElementTree.Element:
    fix = f"write it with `pytest --junitxml={file}`"
    try:
        report = ElementTree.parse(file).getroot()
    except OSError as error:
        raise UsageError(f"cannot read the results in {file}: {error.strerror}; {fix}") from None
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise UsageError(f"{file} is not valid XML: {error}; {fix}") from None
    if report.tag not in ("testsuites", "testsuite"):
        raise UsageError(f"{file} is not a JUnit file; {fix}")
    return report


def _outcome(case: ElementTree.Element) -> Outcome:
    parts = {child.tag for child in case}
    if parts & {"failure", "error"}:
        return "failed"
    return "skipped" if "skipped" in parts else "passed"  # pytest also writes an expected failure as skipped

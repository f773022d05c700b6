"""Real runs of pytest, and what the matrix makes of them. Each requirement has examples that pass."""

import pytest

from hookbook.trace.matrix import build_matrix
from hookbook.trace.results import read_results
from hookbook.trace.tagged import notices
from support.pytest_runs import run_pytest
from support.repos import Repo

ID = "REQ-001-001"
MARK = f"pytest.mark.traces('{ID}')"
GOOD = f"@{MARK}\ndef test_good(): ...\n"
PARTLY = "partly verified"

# Each way in which a test gets a mark. ID stands for a requirement, and the test fails.
WAYS = {
    "decorator": "@pytest.mark.traces(ID)\ndef test_it(): assert 0",
    "module": "pytestmark = [pytest.mark.traces(ID)]\ndef test_it(): assert 0",
    "inherited": "class Base:\n  @pytest.mark.traces(ID)\n  def test_it(self): assert 0\nclass TestSub(Base): ...",
    "subclass": "class Base:\n  def test_it(self): assert 0\n@pytest.mark.traces(ID)\nclass TestSub(Base): ...",
    "parameter": "@pytest.mark.parametrize('x', [1, pytest.param(0, marks=pytest.mark.traces(ID))])\n"
    "def test_it(x): assert x",
    "alias": "safety = pytest.mark.traces(ID)\n@safety\ndef test_it(): assert 0",
    "fixture": "@pytest.fixture\ndef f(request): request.applymarker(pytest.mark.traces(ID))\ndef test_it(f): assert 0",
    "decorator_for_code": "from hookbook import traces\n@traces(reqs=[ID])\ndef test_it(): assert 0",
    "hooklibs_decorator": "from hooklib import traces\n@traces(reqs=[ID])\ndef test_it(): assert 0",
    "subclass_as_code": "import hookbook\nclass Base:\n  def test_it(self): assert 0\n"
    "@hookbook.traces(reqs=[ID])\nclass TestSub(Base): ...",
    "wrapped": "def wrap(f):\n  def call(): f()\n  return call\n"
    "@pytest.mark.traces(ID)\n@wrap\ndef test_it(): assert 0",
    "unittest": "import unittest\nclass Suite(unittest.TestCase):\n  @pytest.mark.traces(ID)\n"
    "  def test_it(self): self.fail()",
    "setup": "@pytest.fixture\ndef f(): assert 0\n@pytest.mark.traces(ID)\ndef test_it(f): ...",
    "teardown": "@pytest.fixture\ndef f(): yield; assert 0\n@pytest.mark.traces(ID)\ndef test_it(f): ...",
    "strict_xfail": "@pytest.mark.xfail(strict=True)\n@pytest.mark.traces(ID)\ndef test_it(): ...",
    "collection": "import missing\n@pytest.mark.traces(ID)\ndef test_it(): ...",
}
IDS = {way: f"REQ-001-{number:03}" for number, way in enumerate(WAYS, 1)}


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path / "team").guard()


def write(repo, **files):
    for name, text in files.items():
        repo.write(f"tests/{name}.py", f"import pytest\n{text}")
    return repo


def matrix(repo):
    return build_matrix(repo.catalog(), repo.passing(), read_results(repo.root))


def row(repo):
    return matrix(repo)[ID]


@pytest.fixture
def every_way(repo):
    repo.write("docs/specs/001-guards.md", "".join(f"- **{id}**: It MUST hold.\n" for id in IDS.values()))
    repo.edit("hooks/guard.py", f'["{ID}"]', str(list(IDS.values())))
    return write(repo, **{f"test_{way}": text.replace("ID", repr(IDS[way])) for way, text in WAYS.items()})


def statuses(repo):
    rows = matrix(repo)
    return {way: rows[id].status for way, id in IDS.items()}


@pytest.mark.traces("REQ-045-002", "REQ-045-102")
@pytest.mark.parametrize(
    ("options", "cwd"),
    [
        (["tests"], "."),
        (["--junit-prefix=ours", "-o", "junit_family=legacy", "--rootdir=."], "tests"),
        (["team/tests", "--rootdir=.", "-o", "junit_family=xunit1"], ".."),
    ],
)
def test_a_failure_counts_however_the_test_got_its_mark(every_way, options, cwd):
    run_pytest(every_way, "--continue-on-collection-errors", *options, cwd=cwd)
    assert statuses(every_way) == dict.fromkeys(WAYS, "failing")
    assert read_results(every_way.root).notices == ()


@pytest.mark.traces("REQ-045-100", "REQ-045-104")
def test_without_results_no_way_of_marking_is_overlooked(every_way):
    assert statuses(every_way) == dict.fromkeys(WAYS, PARTLY)


@pytest.mark.traces("REQ-045-103")
def test_a_deselected_test_is_missing_however_it_got_its_mark(every_way):
    run_pytest(every_way, "tests", "-k", "not test_it")
    assert statuses(every_way) == dict.fromkeys(WAYS, PARTLY) | {"collection": "failing"}


@pytest.mark.traces("REQ-045-002", "REQ-045-102")
def test_a_pass_verifies_however_the_test_got_its_mark(every_way):
    for file in every_way.root.glob("tests/*.py"):
        text = file.read_text().replace("assert", "pass; ").replace("self.fail()", "...")
        file.write_text(text.replace("import missing", "").replace("strict=True", "strict=False"))
    assert run_pytest(every_way, "tests") == 0
    assert statuses(every_way) == dict.fromkeys(WAYS, "verified")


@pytest.mark.traces("REQ-045-001", "REQ-045-102")
def test_an_inherited_test_is_shown_at_its_definition(repo):
    base = f"class Base:\n  @{MARK}\n  @pytest.mark.parametrize('x', 'ab')\n  def test_it(self, x): ..."
    run_pytest(write(repo, base=base, test_sub="from base import Base\nclass TestSub(Base): ..."), "tests")
    [test] = row(repo).tests
    assert test.name == "TestSub.test_it in tests/test_sub.py"
    assert str(test.location) == repo.place("tests/base.py", "def test_it")


@pytest.mark.traces("REQ-045-003", "REQ-045-100", "REQ-045-101")
@pytest.mark.parametrize(
    ("test", "missing"),
    [
        (f"@{MARK}\n@pytest.mark.xfail\ndef test_it(): assert 0", "skipped: test_it (expected to fail)"),
        (f"@{MARK}\n@pytest.mark.parametrize('x', [0, 1])\ndef test_it(x): x or pytest.skip()", "(only [0])"),
        (f"pytest.importorskip('missing')\n@{MARK}\ndef test_it(): ...", "skipped: test_it (with its whole file)"),
        (f"@{MARK}\ndef check_it(): ...", "not run: check_it (pytest does not take it for a test)"),
        (f"@{MARK}\ndef test_it(): assert 0\n@{MARK}\ndef test_it(): ...", "not run: test_it (pytest does not take"),
        (f"@{MARK}\ndef test_it(): pytest.exit('Stop.', 0)", "not run: test_it"),
    ],
)
def test_what_did_not_pass_is_missing(repo, test, missing):
    run_pytest(write(repo, test_a=GOOD, test_b=test), "tests")
    found = row(repo)
    assert found.status == PARTLY
    assert missing in found.missing[0]


@pytest.mark.traces("REQ-045-002")
def test_a_syntax_error_does_not_make_a_test_vanish(repo):
    assert row(write(repo, test_a=f"{GOOD}def test_(")).status == PARTLY
    run_pytest(repo, "tests")
    assert row(repo).status == "failing"


def test_mocks_in_a_fixture_do_not_disturb_the_record(repo):
    mocks = """
from unittest import mock
@pytest.fixture(autouse=True)
def mocks():
    with mock.patch("json.dumps", side_effect=OSError), mock.patch("linecache.getlines", side_effect=OSError):
        yield
"""
    assert run_pytest(write(repo, test_a=mocks + GOOD), "tests") == 0
    assert row(repo).status == "verified"


def test_a_helper_that_is_named_like_a_test_is_not_missed(repo):
    helper = "class Database:\n  def test_connection(self): ..."
    run_pytest(write(repo, test_a=f"pytestmark = {MARK}\n{helper}\ndef test_it(): ..."), "tests")
    assert row(repo).status == "verified"


SOME = f"""
@{MARK}
@pytest.mark.parametrize("x", ["a", "b"])
def test_it(x): ...
"""


@pytest.mark.traces("REQ-045-103")
@pytest.mark.parametrize(
    "options", [["-k", "not [b]"], ["tests/test_b.py::test_it[a]"], ["-x"], ["--setup-only"], ["--collect-only"]]
)
def test_a_part_of_a_run_verifies_only_in_part(repo, options):
    run_pytest(write(repo, test_a="def test_first(): assert 0", test_b=SOME), "--ignore=hooks", *options)
    found = row(repo)
    assert found.status == PARTLY
    assert found.missing[0].startswith("not run: test_it")


@pytest.mark.traces("REQ-045-103")
def test_a_run_of_the_last_failures_leaves_out_the_rest(repo, monkeypatch):
    flaky = "import os\n" + SOME.replace("...", "assert x == 'a' or 'MENDED' in os.environ")
    run_pytest(write(repo, test_a=flaky, test_b=SOME), "tests")
    monkeypatch.setenv("MENDED", "1")
    run_pytest(repo, "tests", "--last-failed")
    assert row(repo).missing == ("not run: test_it (only [a]), test_it",)


@pytest.mark.traces("REQ-045-105")
def test_parts_of_a_run_add_up(repo):
    write(repo, test_a=SOME)
    for x in "ab":
        run_pytest(repo, f"tests/test_a.py::test_it[{x}]", results=f"build/junit-{x}.xml")
    assert row(repo).status == "verified"


@pytest.mark.traces("REQ-045-105")
@pytest.mark.parametrize(("other", "status"), [("fail", "failing"), ("xfail", PARTLY), ("skip", "verified")])
def test_two_runs_that_disagree(repo, monkeypatch, other, status):
    test = f"import os\n@{MARK}\ndef test_it():\n  if 'END' in os.environ: getattr(pytest, os.environ['END'])()"
    run_pytest(write(repo, test_a=test), "tests")
    monkeypatch.setenv("END", other)
    run_pytest(repo, "tests", results="build/junit-other.xml")
    assert row(repo).status == status


BY_NAME = "def pytest_collection_modifyitems(items):\n  for item in items: item.add_marker(%s)"
BASE = f"class TestBase:\n  ok = True\n  @{MARK}\n  def test_it(self): assert self.ok\n"
SUBCLASS = "class TestSub(TestBase):\n  ok = False"
BAD = "def test_bad(): assert 0"


@pytest.mark.traces("REQ-045-102", "REQ-045-104")
@pytest.mark.parametrize(
    ("files", "part"),
    [
        ({"conftest": BY_NAME % MARK, "test_a": GOOD, "test_b": BAD}, "test_a.py"),
        ({"conftest": BY_NAME % MARK, "test_a": GOOD + BAD}, "test_a.py::test_good"),
        ({"conftest": BY_NAME % "pytest.mark.traces('REQ-' + '001-001')", "test_a": GOOD, "test_b": BAD}, "test_a.py"),
        (
            {"marks": "req = pytest.mark.traces", "test_a": GOOD, "test_b": f"import marks\n@marks.req('{ID}')\n{BAD}"},
            "test_a.py",
        ),
        ({"test_a": BASE, "test_b": f"from test_a import (\n  TestBase,\n)\n{SUBCLASS}"}, "test_a.py"),
        ({"test_a": BASE + SUBCLASS}, "test_a.py::TestBase"),
    ],
)
def test_a_mark_may_reach_tests_that_pytest_has_not_seen(repo, files, part):
    assert run_pytest(write(repo, **files), f"tests/{part}") == 0
    found = row(repo)
    assert found.status == PARTLY
    assert "pytest has not run all of tests/test_" in found.missing[0]
    run_pytest(repo, "tests")
    assert row(repo).status == "failing"


@pytest.mark.traces("REQ-045-104")
def test_a_file_that_no_mark_can_reach_need_not_run(repo):
    run_pytest(write(repo, test_a=BASE, test_b=BAD), "tests/test_a.py")
    assert row(repo).status == "verified"


@pytest.mark.traces("REQ-045-102")
def test_a_conftest_that_cannot_be_loaded_fails_the_tests_below_it(repo):
    run_pytest(write(repo, **{"deep/conftest": "import missing", "deep/test_a": GOOD}), "tests")
    assert row(repo).status == "failing"
    assert notices(repo.catalog(), read_results(repo.root)) == ["pytest could not collect tests/deep."]


@pytest.mark.traces("REQ-045-102", "REQ-045-103")
def test_under_xdist_a_crash_fails_and_what_is_deselected_is_missing(repo):
    repo.edit("docs/specs/001-guards.md", "- **", "- **REQ-001-002**: It MUST hold.\n- **")
    crash = "import os\n@pytest.mark.traces('REQ-001-002')\ndef test_crash(): os._exit(0)"
    write(repo, test_a=crash + SOME).edit("hooks/guard.py", f'"{ID}"', f'"{ID}", "REQ-001-002"')
    run_pytest(repo, "tests", "-p", "xdist.plugin", "-n", "1", "-k", "not [b]")
    rows = matrix(repo)
    assert rows["REQ-001-002"].status == "failing"
    assert rows[ID].missing == ("not run: test_it (only [b])",)
    assert read_results(repo.root).notices == ()


@pytest.mark.traces("REQ-045-110")
def test_a_mark_that_names_no_requirement_is_reported(repo):
    run_pytest(write(repo, test_a="typo = pytest.mark.traces('REQ-001-01')\n@typo\ndef test_it(): ..."), "tests")
    [notice] = notices(repo.catalog(), read_results(repo.root))
    assert "name no requirement: REQ-001-01 (tests/test_a.py:4)" in notice


@pytest.mark.traces("REQ-045-110")
def test_a_failing_test_from_elsewhere_is_reported_and_not_outvoted(repo):
    repo.write("../test_elsewhere.py", f"import pytest\n@{MARK}\n{BAD}")
    run_pytest(write(repo, test_a=GOOD), "tests", "../test_elsewhere.py")
    assert row(repo).status == PARTLY
    [notice] = read_results(repo.root).notices
    assert notice.endswith("match no test of this repository: …/test_elsewhere.py::test_bad.")


@pytest.mark.traces("REQ-045-600")
@pytest.mark.parametrize("form", ["@pytest.mark.trace('{}')", "pytestmark = [pytest.mark.requirement(['{}'])]"])
def test_a_test_with_another_mark_is_missed_aloud(repo, form):
    found = row(write(repo, test_a=f"{form.format(ID)}\n{BAD}"))
    assert found.status == PARTLY
    assert found.missing[0].startswith("not counted: the test at tests/test_a.py:2")


@pytest.mark.traces("REQ-045-600")
def test_another_mark_beside_ours_is_no_doubt(repo):
    assert row(write(repo, test_a=f"@pytest.mark.requirement('{ID}')\n{GOOD}")).missing == ("not run: test_good",)

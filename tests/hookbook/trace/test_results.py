"""Which files of results are read, and which of them count."""

import pytest

from hookbook.trace.results import read_results
from support.cli import hookbook
from support.pytest_runs import run_pytest
from support.sites import simple_repo

TEST = 'import pytest\n@pytest.mark.traces("REQ-001-001")\ndef test_it(): assert open("tests/data").read() == "1"'
WITHOUT_DIGEST = '<testsuite><testcase classname="tests.test_a" name="test_it">%s</testcase></testsuite>'


@pytest.fixture
def repo(tmp_path, monkeypatch):
    repo = simple_repo(tmp_path / "team").write("tests/test_a.py", TEST).write("tests/data", "1")
    monkeypatch.chdir(repo.root)
    return repo


def trace(*options):
    return hookbook("trace", "REQ-001-001", *options)


@pytest.mark.traces("REQ-045-004", "REQ-045-109")
def test_the_results_in_build_are_read_unless_others_are_named(repo, monkeypatch):
    assert "Run `pytest --junitxml=build/junit.xml`" in trace().stderr
    run_pytest(repo, "tests", results="build/junit-unit.xml")
    run_pytest(repo, "tests", "-k", "nothing", results="other.xml")
    monkeypatch.chdir("tests")
    assert trace().stdout.startswith("REQ-001-001: verified")
    assert trace("--results", "../other.xml").stdout.startswith("REQ-001-001: partly verified")


@pytest.mark.traces("REQ-045-004")
def test_the_results_of_examples_are_known_by_their_ids(repo):
    run_pytest(repo.edit("hooks/guard.sh", '["ls"]', '["rm ::\\u0007é"]'), "hooks")
    assert sorted(read_results(repo.root).examples.values()) == ["failed", "passed"]
    assert read_results(repo.root).examples.keys() == {example.id for example in repo.catalog().rules[0].examples}


@pytest.mark.traces("REQ-045-011", "REQ-045-106")
def test_results_for_other_code_do_not_count_and_the_change_is_named(repo):
    run_pytest(repo, "tests")
    repo.write("tests/data", "2")
    run = trace("--format", "json")
    assert run.json["requirements"][0]["status"] == "partly verified"
    assert "come from other code. Changed since then: tests/data." in run.stderr
    assert run.json["notices"] == run.stderr.splitlines()


@pytest.mark.traces("REQ-045-011")
def test_code_that_changes_during_the_run_was_not_tested(repo):
    run_pytest(repo.write("tests/test_b.py", 'def test_edit(): open("tests/data", "a").write("2")'), "tests")
    assert "Changed since then: tests/data." in trace().stderr


@pytest.mark.traces("REQ-045-107")
def test_results_still_count_after_the_other_commands(repo):
    run_pytest(repo.sync(), "tests")
    repo.edit("docs/specs/001-guards.md", "a deletion", "any deletion").write("docs/new.md", "# New")
    run_pytest(repo, "tests", results="tests/again.xml")
    for command in (["review", "REQ-001-001"], ["sync"], ["build", "--markdown", "pages"]):
        assert hookbook(*command).status == 0
    assert trace().stdout.startswith("REQ-001-001: verified")


@pytest.mark.traces("REQ-045-108")
@pytest.mark.parametrize(
    "text",
    [
        "<testsuites/>",
        WITHOUT_DIGEST % "",
        WITHOUT_DIGEST % '<properties><property name="hookbook_code" value="0123456789abcdef"/></properties>',
    ],
)
def test_results_without_a_digest_do_not_count(repo, text):
    run = trace("--results", repo.write("junit.xml", text).root / "junit.xml")
    assert run.stdout.startswith("REQ-001-001: partly verified")
    assert "junit.xml do not count, because they have no digest" in run.stderr


@pytest.mark.traces("REQ-045-110")
def test_a_result_that_matches_no_test_is_reported(repo):
    run_pytest(repo, "tests")
    repo.edit("build/junit.xml", "</testsuite>", '<testcase classname="tests.test_a" name="test_gone"/></testsuite>')
    assert "match no test of this repository: tests.test_a.test_gone." in trace().stderr


@pytest.mark.traces("REQ-045-014")
@pytest.mark.parametrize(
    ("name", "cause"), [("no.xml", "No such"), ("tests/data", "not valid XML"), ("a.xml", "JUnit")]
)
def test_unreadable_results_are_refused(repo, name, cause):
    run = trace("--results", repo.write("a.xml", "<coverage/>").root / name)
    assert run.status == 2
    assert cause in run.stderr


@pytest.mark.traces("REQ-045-014")
def test_an_unreadable_file_that_nobody_named_is_only_left_out(repo):
    repo.write("build/junit.xml", "<testsuites><tests")
    run = trace()
    assert run.status == 0
    assert "does not count: build/junit.xml is not valid XML" in run.stderr

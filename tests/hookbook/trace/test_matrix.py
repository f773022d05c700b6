import csv
import io
import subprocess
import sys

import pytest
from markdown_it import MarkdownIt

from hookbook.trace.matrix import build_matrix
from hookbook.trace.results import read_results
from support.cli import hookbook
from support.repos import HEADER, Repo
from support.sites import simple_repo

ID, SPEC, HOOK = "REQ-001-001", "docs/specs/001-guards.md", "hooks/guard.sh"
CODE = f'@traces(reqs=["{ID}"])\ndef f(): ...'
TEST = f'@pytest.mark.traces("{ID}")\ndef test_it(): ...'


@pytest.fixture
def repo(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return simple_repo(tmp_path)


def row(*options):
    [only] = hookbook("trace", "--format", "json", *options).json["requirements"]
    return only


def junit(repo, *insides):
    cases = "".join(
        f'<testcase classname="tests.test_a" name="test_it[{n}]">{x}</testcase>' for n, x in enumerate(insides)
    )
    repo.write("junit.xml", f"<testsuites><testsuite>{cases}</testsuite></testsuites>")
    return "--results", "junit.xml"


@pytest.mark.traces("REQ-045-001")
def test_a_row_leads_from_the_story_to_the_registration(repo):
    found = row(*junit(repo.write("tests/test_a.py", TEST), ""))
    assert found["spec"] == "001"
    assert found["story"] == "US-001"
    assert found["status"] == "verified"
    assert [f"{part['path']}:{part['line']}" for part in found["implemented_by"]] == [repo.place(HOOK, "[guard/del")]
    assert [(e["example"], e["outcome"]) for e in found["examples"]] == [("rm x", "passed"), ("ls", "passed")]
    assert found["tests"] == [{"name": "test_it", "path": "tests/test_a.py", "line": 2, "outcome": "passed"}]
    assert found["registrations"] == [{"hook": "guard", "event": "PreToolUse", "matcher": "Bash"}]


@pytest.mark.traces("REQ-045-002", "REQ-045-003")
@pytest.mark.parametrize(
    ("path", "old", "new", "status"),
    [
        (HOOK, "exit 2", "exit 0", "failing"),
        (HOOK, '"active"', '"draft"', "untested"),
        (HOOK, '"active"', '"retired"', "uncovered"),
        (HOOK, f'"{ID}"', "", "uncovered"),
        (SPEC, "**:", "** (planned):", "planned"),
    ],
)
def test_the_status_follows_the_examples(repo, path, old, new, status):
    repo.edit(path, old, new)
    assert row()["status"] == status


@pytest.mark.traces("REQ-045-013")
def test_the_status_admits_known_misses(repo):
    repo.edit(HOOK, "passes = [", 'misses = [{ command = "sh x", why = "Unseen." }]\n# passes = [')
    assert row()["status"] == "verified with known misses"


@pytest.mark.traces("REQ-045-002", "REQ-045-003", "REQ-045-004")
@pytest.mark.parametrize(
    ("cases", "status"),
    [
        ([], "linked"),
        (["<skipped/>"], "linked"),
        (["", "<skipped/>"], "verified"),
        (["", "<failure/>"], "failing"),
        (["<error/>"], "failing"),
    ],
)
def test_the_status_follows_the_tests(repo, cases, status):
    repo.edit(HOOK, f'"{ID}"', "").write("lib.py", CODE)
    assert row()["status"] == "untested"
    assert row(*junit(repo.write("tests/test_a.py", TEST), *cases))["status"] == status


@pytest.mark.traces("REQ-045-003")
def test_a_passing_test_does_not_verify_a_draft(repo):
    found = row(*junit(repo.edit(HOOK, '"active"', '"draft"').write("tests/test_a.py", TEST), ""))
    assert found["status"] == "untested"
    assert found["registrations"] == []


@pytest.mark.traces("REQ-045-003")
def test_a_rule_that_is_off_or_only_has_its_defects_shown_verifies_nothing(tmp_path):
    repo = Repo(tmp_path).guard().edit("hooks/guard.py", "passes", "instead")

    def status(*passed):
        outcomes = {f"guard/delete/{example}": "passed" for example in passed}
        return build_matrix(repo.catalog(), outcomes, read_results(repo.root, []))[ID].status

    assert status("instead[ls]") == "linked"
    assert status("blocks[rm x]") == "verified"
    repo.write("hooks/policy.toml", '[hook.guard]\nverdicts.delete = "off"')
    assert status("blocks[rm x]") == "untested"


@pytest.mark.traces("REQ-045-012")
@pytest.mark.parametrize(
    ("policy", "in_force"),
    [('verdicts.move = "off"', ("guard",)), ('verdicts.delete = "ask"', ("guard",)), ('status = "trial"', ())],
)
def test_a_rule_that_does_not_decide_as_tested_leaves_its_requirement_unverified(tmp_path, policy, in_force):
    second = f'\n[[rule]]\nid = "move"\nsummary = "S."\ntraces = ["{ID}"]\nblocks = ["mv x y"]'
    repo = (
        Repo(tmp_path).guard().hook("guard.py", HEADER + second).write("hooks/policy.toml", f"[hook.guard]\n{policy}")
    )
    found = build_matrix(repo.catalog(), {"guard/delete/blocks[rm x]": "passed"}, read_results(repo.root, []))[ID]
    assert found.status == "overridden"
    assert found.in_force == in_force


@pytest.mark.parametrize(("copies", "status"), [([SPEC, "lib.py"], "copied"), ([SPEC], "untested")])
def test_a_copy_without_its_tests_is_not_the_teams_to_test(repo, copies, status):
    repo.edit(HOOK, f'"{ID}"', "").write("lib.py", CODE).edit("pyproject.toml", "name", f"copied = {copies}\nname")
    assert row()["status"] == status


@pytest.mark.traces("REQ-045-004", "REQ-045-011")
def test_a_real_junit_file(repo):
    tests = f"""
        import pytest
        pytestmark = pytest.mark.traces("{ID}")
        class TestGroup:
            @pytest.mark.parametrize("x", ["a.b::c[0]"])
            def test_passes(self, x): ...
        @pytest.mark.xfail
        def test_expected(): assert False
    """
    repo.write("tests/my-part/test_a.py", tests).write("tests/test_b.py", f"import missing\n{TEST}")
    options = ["--junitxml=junit.xml", "--continue-on-collection-errors", "-p", "hookbook.evidence.pytest_plugin"]
    environment = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PATH": "/usr/bin:/bin"}
    subprocess.run([sys.executable, "-m", "pytest", *options], env=environment, capture_output=True, check=False)
    outcomes = {test["name"]: test["outcome"] for test in row("--results", "junit.xml")["tests"]}
    assert outcomes == {"TestGroup.test_passes": "passed", "test_expected": "skipped", "test_it": "failed"}
    assert read_results(repo.root, [repo.root / "junit.xml"]).examples["guard/delete/blocks[rm x]"] == "passed"
    assert not read_results(repo.write("docs/a.md", "# Not code").root, [repo.root / "junit.xml"]).stale
    repo.edit(HOOK, "exit 2", "exit  2")
    stale = hookbook("trace", ID, "--results", "junit.xml")
    assert "junit.xml do not count" in stale.stderr
    assert stale.stdout.count(": not run") == 3


@pytest.mark.traces("REQ-045-014")
@pytest.mark.parametrize(("name", "cause"), [("no.xml", "No such file"), (HOOK, "not valid XML"), ("a.xml", "JUnit")])
def test_unreadable_results_are_refused(repo, name, cause):
    run = hookbook("trace", "--results", repo.write("a.xml", "<coverage/>").root / name)
    assert run.status == 2
    assert cause in run.stderr


@pytest.mark.traces("REQ-045-009")
def test_slices(repo):
    repo.write("docs/specs/002-more.md", "- **REQ-002-001**: More.").write("lib/a.py", CODE.replace("001-", "002-"))

    def ids(name):
        return [row["id"] for row in hookbook("trace", name, "--format", "json").json["requirements"]]

    assert [ids(name) for name in (ID.lower(), "US-001", "guard", "[guard/delete]", HOOK)] == [[ID]] * 5
    assert [ids(name) for name in ("002", "lib", "lib/a.py")] == [["REQ-002-001"]] * 3
    repo.ruling("RUL-002").edit("docs/specs/002-more.md", "More.", "More (RUL-002).")
    assert ids("RUL-002") == ["REQ-002-001"]
    assert "in force by     guard on PreToolUse (Bash)" in hookbook("trace", "guard").stdout
    assert hookbook("trace").stdout.endswith("2 requirements: 1 verified, 1 untested.\n")
    wrong = hookbook("trace", "gaurd")
    assert wrong.status == 2
    assert "did you mean `guard`?" in wrong.stderr


@pytest.mark.traces("REQ-045-010")
@pytest.mark.parametrize("start", "=+-@")
def test_exports_keep_text_as_text(repo, start):
    text = f'{start}SUM(1,"é") | <b> `x` *y* _z_ \\'
    repo.edit(SPEC, "The guard MUST refuse a deletion.", text)
    [record] = csv.DictReader(io.StringIO(hookbook("trace", "--format", "csv").stdout))
    assert record["Text"] == f"'{text}"
    assert record["Status"] == "verified"
    tokens = MarkdownIt("gfm-like", {"linkify": False}).parse(hookbook("trace", "--format", "markdown").stdout)
    assert text in [token.children[0].content for token in tokens if token.children]

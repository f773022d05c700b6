import csv
import io

import pytest
from markdown_it import MarkdownIt

from hookbook.trace.matrix import build_matrix
from hookbook.trace.results import read_results
from support.cli import hookbook
from support.pytest_runs import run_pytest
from support.repos import HEADER, NO_EXAMPLES, Repo, says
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


def after_pytest(repo, test=TEST):
    run_pytest(repo.write("tests/test_a.py", f"import pytest\n{test}"), "tests")
    return row()


@pytest.mark.traces("REQ-045-001")
def test_a_row_leads_from_the_story_to_the_registration(repo):
    found = after_pytest(repo)
    assert found["spec"] == "001"
    assert found["story"] == "US-001"
    assert found["status"] == "verified"
    assert [f"{part['path']}:{part['line']}" for part in found["implemented_by"]] == [repo.place(HOOK, "[guard/del")]
    assert [(e["example"], e["outcome"]) for e in found["examples"]] == [("rm x", "passed"), ("ls", "passed")]
    assert found["tests"] == [
        {"name": "test_it", "path": "tests/test_a.py", "line": 3, "outcome": "passed", "note": ""}
    ]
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
def test_an_overapproval_counts_as_a_known_miss(repo):
    repo.edit(HOOK, "passes = [", 'overapproves = [{ command = "sh x", why = "Unseen." }]\n# passes = [')
    repo.edit(HOOK, "esac", f"*sh?x*) {says('allow', '[guard/delete] Fine.')};; esac")
    assert row()["status"] == "verified with known misses"


@pytest.mark.traces("REQ-015-120")
@pytest.mark.parametrize(("files", "status"), [("{}", "verified"), ('{ log = "x" }', "untested")])
def test_an_effect_verifies_unless_the_scene_supplies_it(repo, files, status):
    repo.hook(
        "guard.sh", NO_EXAMPLES + f'acts = [{{ command = "x", writes.log = "x", files = {files} }}]', "echo x >log"
    )
    assert row()["status"] == status


@pytest.mark.traces("REQ-045-013")
def test_the_status_admits_known_misses(repo):
    repo.edit(HOOK, "passes = [", 'misses = [{ command = "sh x", why = "Unseen." }]\n# passes = [')
    assert row()["status"] == "verified with known misses"


@pytest.mark.traces("REQ-045-002", "REQ-045-003", "REQ-045-004")
@pytest.mark.parametrize(("body", "status"), [("...", "verified"), ("pytest.skip()", "linked"), ("1 / 0", "failing")])
def test_without_examples_the_status_follows_the_tests(repo, body, status):
    repo.edit(HOOK, f'"{ID}"', "").write("lib.py", CODE)
    assert row()["status"] == "untested"
    assert after_pytest(repo, TEST.replace("...", body))["status"] == status


@pytest.mark.traces("REQ-045-100")
def test_the_examples_of_a_draft_are_missing(repo):
    repo.hook("sketch.sh", HEADER.replace('"active"', '"draft"'), "")
    found = row()
    assert found["status"] == "partly verified"
    assert found["missing"] == ["not run in a draft: the examples of sketch/delete"]


@pytest.mark.traces("REQ-045-100", "REQ-045-101")
@pytest.mark.parametrize("options", [(), (ID,), ("--format", "json"), ("--format", "csv"), ("--format", "markdown")])
def test_each_format_says_what_is_missing(repo, options):
    repo.write("tests/test_a.py", TEST)
    printed = hookbook("trace", *options).stdout
    assert "partly verified" in printed
    assert "not run: test_it" in printed


@pytest.mark.traces("REQ-045-003")
def test_a_passing_test_does_not_verify_a_draft(repo):
    found = after_pytest(repo.edit(HOOK, '"active"', '"draft"'))
    assert found["status"] == "untested"
    assert found["registrations"] == []


@pytest.mark.traces("REQ-045-003")
def test_a_rule_that_is_off_or_only_has_its_defects_shown_verifies_nothing(tmp_path):
    repo = Repo(tmp_path).guard().edit("hooks/guard.py", "passes", "instead")

    def status(*passed):
        outcomes = repo.passing(*(f"guard/delete/{example}" for example in passed))
        return build_matrix(repo.catalog(), outcomes, read_results(repo.root, []))[ID].status

    assert status("instead[ls]") == "linked"
    assert status("blocks[rm x]") == "partly verified"
    assert status("blocks[rm x]", "instead[ls]") == "verified"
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
    found = build_matrix(repo.catalog(), repo.passing("guard/delete/blocks[rm x]"), read_results(repo.root, []))[ID]
    assert found.status == "overridden"
    assert found.in_force == in_force


@pytest.mark.parametrize(("copies", "status"), [([SPEC, "lib.py"], "copied"), ([SPEC], "untested")])
def test_a_copy_without_its_tests_is_not_the_teams_to_test(repo, copies, status):
    repo.edit(HOOK, f'"{ID}"', "").write("lib.py", CODE).edit("pyproject.toml", "name", f"copied = {copies}\nname")
    assert row()["status"] == status


@pytest.mark.traces("REQ-045-120", "REQ-045-121")
def test_a_hook_that_does_nothing_is_not_verified(repo):
    repo.hook("guard.sh", NO_EXAMPLES.replace('"block"', '"observe"') + 'passes = ["ls"]\ninstead = ["ls"]', "")
    assert row()["status"] == "untested"
    assert "missing  a test, or an example of a hook at work" in hookbook("trace").stdout


@pytest.mark.traces("REQ-045-120")
def test_silence_is_not_verified_by_another_rule_of_the_hook(repo):
    quiet = f'# [[rule]]\n# id = "quiet"\n# summary = "S."\n# traces = ["{ID}"]\n# passes = ["ls"]\n# ---\n'
    repo.edit(HOOK, f'"{ID}"', "").edit(HOOK, "# ---\n", quiet)
    assert row()["status"] == "untested"


@pytest.mark.traces("REQ-045-002")
def test_an_example_that_verifies_nothing_still_counts_when_it_fails(repo):
    assert row()["status"] == "verified"
    repo.edit(HOOK, "*'rm '*", "*")
    assert row()["status"] == "failing"


@pytest.mark.traces("REQ-045-122")
@pytest.mark.parametrize(
    "examples", ['passes = ["ls"]', 'passes = ["ls"]\nblocks = [{ command = "rm x", expect = "No" }]']
)
def test_a_setting_that_changes_an_outcome_overrides_the_requirement(repo, examples):
    header = f'{NO_EXAMPLES}{examples}\n[settings.strict]\nsummary = "S."\ndefault = false'
    body = "grep -qE 'rm x|deployed' || exit 0\n" + says("deny", "No.")
    repo.hook("guard.sh", header.replace('"block"', '"observe"'), body)
    repo.write("hooks/policy.toml", "[hook.guard]\nsettings.strict = true")
    found = row()
    assert found["status"] == "overridden"
    assert [each["happens"] for each in found["overridden"]] == ["is denied, because of the setting strict"]


@pytest.mark.traces("REQ-045-123")
@pytest.mark.parametrize(
    ("command", "verdict", "status"),
    [("rm y", "deny", "verified"), ("ls", "deny", "failing"), ("ls", "passthrough", "untested")],
)
def test_an_expected_verdict_is_evidence_enough(repo, command, verdict, status):
    expect = f'[[expect]]\ncommand = "{command}"\nverdict = "{verdict}"\ntraces = ["{ID}"]'
    repo.edit(HOOK, f'"{ID}"', "").write("hooks/policy.toml", expect).sync()
    assert hookbook("check").status == 0
    found = row()
    assert found["status"] == status
    assert [each["hook"] for each in found["registrations"]] == (["guard"] if status == "verified" else [])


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
    assert hookbook("trace").stdout.endswith("2 requirements: 1 untested, 1 verified.\n")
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


@pytest.mark.traces("REQ-045-440", "REQ-045-441")
def test_a_slice_by_status(repo):
    repo.write("docs/specs/002-more.md", "- **REQ-002-001**: More.\n- **REQ-002-002** (planned): Later.")

    def ids(*options):
        return [row["id"] for row in hookbook("trace", *options, "--format", "json").json["requirements"]]

    assert ids("--status", "not-verified") == ["REQ-002-001", "REQ-002-002"]
    assert ids("--status", "Verified, partly verified", "--status", "planned") == [ID, "REQ-002-002"]
    assert ids("002", "--status", "verified") == []
    assert "there is no status `fine`" in hookbook("trace", "--status", "fine").stderr
    assert hookbook("trace").stdout.endswith("1 uncovered, 1 planned, 1 verified.\n")


@pytest.mark.traces("REQ-045-442")
def test_a_known_miss_is_no_passing_example(repo):
    misses = 'misses = [{ command = "sh a", why = "W." }, { command = "sh b", why = "W." }]'
    repo.edit(HOOK, "# passes", f"# {misses}\n# passes")
    assert "guard/delete: 2 passed, 2 known misses" in hookbook("trace", ID).stdout

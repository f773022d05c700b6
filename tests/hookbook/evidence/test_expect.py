import pytest

from hookbook.evidence.expectations import shows_at_work
from hookbook.evidence.runner import run_examples
from hookbook.repository.generated import sync
from hookbook.scaffold.rehearsal import breakages
from support.cli import hookbook
from support.repos import HEADER, Repo, says

POLICY = "hooks/policy.toml"
QUIET = HEADER.partition("rulings")[0].replace('"block"', '"observe"')


def team(root, policy, **bodies):
    repo = Repo(root).write(POLICY, policy)
    for name, body in bodies.items():
        repo.hook(f"{name}.sh", QUIET, body)
    return repo


def expecting(verdict, more=""):
    return f'[[expect]]\ncommand = "x"\nverdict = "{verdict}"\n{more}\n'


def run(repo):
    return run_examples(repo.catalog())[-1]


@pytest.mark.traces("REQ-055-120")
@pytest.mark.parametrize(
    ("first", "second", "verdict"),
    [
        (says("allow"), "exit 2", "deny"),
        (says("ask"), says("allow"), "ask"),
        (says("note"), says("allow"), "allow"),
        (says("note"), "", "passthrough"),
    ],
)
def test_only_the_strictest_answer_meets_an_expectation(tmp_path, first, second, verdict):
    verdicts = ("deny", "ask", "allow", "passthrough")
    results = run_examples(team(tmp_path, "".join(map(expecting, verdicts)), a=first, b=second).catalog())
    assert [each for each, result in zip(verdicts, results, strict=True) if result.outcome == "passed"] == [verdict]


@pytest.mark.traces("REQ-055-120")
def test_a_failure_names_the_hook_that_decided(tmp_path):
    result = run(team(tmp_path, expecting("allow"), a=says("allow"), b=says("ask")))
    problem = "the set's verdict should be allow, but is ask: b asked about it ([sh/delete] Because.)"
    assert str(result) == f"{POLICY}:1: expect[x]: {problem}"


@pytest.mark.traces("REQ-055-120")
def test_a_hook_on_trial_decides_nothing(tmp_path):
    policy = '[hook.guard]\nstatus = "trial"\n' + expecting("allow").replace('"x"', '"rm x"')
    assert run(team(tmp_path, policy, a=says("allow")).guard().hooklib()).outcome == "passed"


@pytest.mark.traces("REQ-055-120", "REQ-015-123")
@pytest.mark.parametrize(("on_failure", "verdict"), [("block", "deny"), ("pass", "allow")])
def test_a_crash_counts_as_the_client_counts_it_and_still_fails(tmp_path, on_failure, verdict):
    policy = f'[hook.b]\non_failure = "{on_failure}"\n' + expecting(verdict)
    result = run(team(tmp_path, policy, a=says("allow"), b="exit 1"))
    assert result.answer.verdict == verdict
    assert result.outcome == "failed"
    assert result.problem.startswith("b crashed with exit status 1")


@pytest.mark.traces("REQ-055-120")
@pytest.mark.parametrize(
    ("verdict", "more", "body", "outcome"),
    [
        ("deny", 'files = ["~/mark"]', "[ ! -e ~/mark ] || exit 2", "passed"),
        ("deny", 'expect = "Because"', says("deny"), "passed"),
        ("deny", 'expect = "Never"', says("deny"), "failed"),
        ("passthrough", 'expect = "Because"', says("note"), "passed"),
        ("passthrough", 'expect = "Because"', "", "failed"),
        ("passthrough", 'tool = "Monitor"', says("allow"), "passed"),
        ("passthrough", 'event = "PostToolUse"', "exit 2", "passed"),
    ],
)
def test_it_takes_the_keys_of_an_example(tmp_path, verdict, more, body, outcome):
    assert run(team(tmp_path, expecting(verdict, more), a=body)).outcome == outcome


@pytest.mark.traces("REQ-015-120")
@pytest.mark.parametrize(
    ("verdict", "more", "shows"), [("ask", "", True), ("passthrough", "", False), ("passthrough", 'expect = "x"', True)]
)
def test_one_that_silence_satisfies_shows_no_hook_at_work(tmp_path, verdict, more, shows):
    [expectation] = team(tmp_path, expecting(verdict, more)).catalog().expectations
    assert shows_at_work(expectation, expectation.example) is shows


@pytest.mark.traces("REQ-055-122")
@pytest.mark.parametrize(
    ("policy", "line", "message"),
    [
        (expecting("block"), 3, "unknown verdict `block`"),
        ('[[expect]]\ncommand = "x"', 1, "the key `verdict` is missing"),
        ('[[expect]]\nverdict = "ask"', 1, "this example describes no call"),
        (expecting("ask", "reason = 1"), 4, "unknown key `reason`"),
        (expecting("ask", 'traces = ["REQ-001-009"]'), 4, "there is no requirement `REQ-001-009`"),
        (expecting("ask", 'tool = "bash"'), 1, "the verdict can never be ask: no active hook fires on PreToolUse of"),
        (expecting("ask", 'event = "PostToolUse"'), 1, "the verdict can never be ask: the client lets no hook give"),
        (expecting("ask", 'files = ["/etc/x"]'), 4, "`/etc/x` is outside the temporary folders"),
        ('[expect]\ncommand = "x"', 1, "an expectation opens with double brackets"),
        ('expect = ["x"]', 1, "each entry of `expect` must be a table"),
    ],
)
def test_a_mistake_is_reported_with_its_line(tmp_path, policy, line, message):
    [finding] = team(tmp_path, policy, a="").findings()
    assert finding.startswith(f"{POLICY}:{line}: {message}")


def test_it_changes_no_generated_file(tmp_path):
    repo = team(tmp_path, "", a="").sync().write(POLICY, expecting("deny"))
    assert sync(repo.catalog()) == []


@pytest.mark.traces("REQ-055-121")
def test_one_that_fails_fails_the_command(tmp_path):
    run = hookbook("test", "--format", "json", "--root", team(tmp_path, expecting("deny"), a="").root)
    [row] = run.json["results"]
    assert run.status == 1
    assert row["id"] == "expect[x]"
    assert row["verdict"] == "passthrough"


@pytest.mark.traces("REQ-055-121")
def test_one_that_fails_is_a_breakage_of_an_upgrade(tmp_path):
    [finding] = breakages(team(tmp_path, expecting("deny"), a="").catalog(), None)
    assert str(finding).startswith(f"{POLICY}:1: expect[x]: the set's verdict should be deny")


@pytest.mark.traces("REQ-055-123")
@pytest.mark.parametrize(
    ("a", "b", "options"),
    [("", "", []), ("", says("ask"), ["--without", "b"]), ("exit 1", "exit 2", ["--only", "a"])],
    ids=["all hooks", "the hook left out would not help", "a chosen hook crashes"],
)
def test_one_that_fails_stops_a_deploy(tmp_path, home, a, b, options):
    run = hookbook("deploy", *options, "--root", team(tmp_path, expecting("deny"), a=a, b=b).root)
    assert run.status == 1
    assert f"{POLICY}:1: expect[x]" in run.stderr
    assert not (home / ".claude/settings.json").exists()


@pytest.mark.traces("REQ-055-123", "REQ-055-124")
@pytest.mark.parametrize("b", ["exit 2", "exit 1"], ids=["it would deny", "it cannot run"])
def test_one_that_needs_a_hook_left_out_is_a_warning(tmp_path, b):
    run = hookbook("deploy", "--without", "b", "--root", team(tmp_path, expecting("deny"), a="", b=b).root)
    assert run.status == 0
    assert f"{POLICY}:1: expect[x] does not hold without b: the set's verdict should be deny" in run.stderr
    assert "Examples passed: 0." in run.stdout

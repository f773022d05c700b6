import pytest

from hookbook.evidence.runner import run_examples
from support.cli import hookbook
from support.repos import NO_EXAMPLES, Repo

GUARD_HEADER = """\
summary = "Guards."
type = "block"
status = "active"
on = [{ event = "PreToolUse", matcher = "Bash" }]
settings.banned = { summary = "Programs.", default = ["rm", "dd"] }
rule = [
  { id = "banned", summary = "x", blocks = ["rm x", { command = "dd", expect = "rm" }], passes = ["cp x y", "ls"] },
  { id = "softened", summary = "x", blocks = ["soften"] },
  { id = "off", summary = "x", blocks = ["off 1", "off 2"] },
  { id = "tried", summary = "x", status = "trial", blocks = ["try"] },
  { id = "careful", summary = "x", asks = ["deploy prod", "deploy test"], instead = ["cp a b"] },
  { id = "remark", summary = "x", notes = ["cd x && deploy prod"] },
]
"""
GUARD = """\
import sys
sys.path.insert(0, __file__.rpartition("/")[0])
from hooklib import ask, deny, note, run

def decide(event, settings):
    program = event.command.split()[0]
    if program in settings["banned"]:
        return deny("banned", f"None of {settings['banned']}.")
    if program == "cd":
        return note("remark", f"Mind {settings['banned']}.")
    others = {"soften": deny("softened", "No."), "off": deny("off", "No."), "try": deny("tried", "No.")}
    return ask("careful", "Sure?") if program == "deploy" else others.get(program)

run(decide)
"""
HOST = """\
import sys
sys.path.insert(0, __file__.rpartition("/")[0])
from hooklib import run
from hooklib.rules.team_rules import team_decisions

run(lambda event, settings: team_decisions(event.effects, settings))
"""
POLICY = """\
[hook.guard]
settings.banned = ["cp", "dd"]
verdicts = { softened = "ask", off = "off" }

[[rule]]
id = "no-prod"
summary = "Not by hand."
match = ["deploy prod"]
verdict = "deny"
blocks = ["deploy prod"]
"""


@pytest.fixture(scope="module")
def team(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("team")).hooklib().hook("guard.py", GUARD_HEADER, GUARD)
    host = NO_EXAMPLES.replace('"block"', '"observe"') + 'passes = ["deploy prod"]'
    return repo.hook("bash_authorize.py", host, HOST).write("hooks/policy.toml", POLICY)


@pytest.fixture(scope="module")
def results(team):
    return {result.example.id: result for result in run_examples(team.catalog())}


@pytest.mark.traces("REQ-015-121", "REQ-015-122")
@pytest.mark.parametrize(
    ("example", "happens"),
    [
        ("guard/banned/blocks[rm x]", "gets no answer from this hook, because of the team's changes"),
        ("guard/banned/blocks[dd]", "is denied with another message, because of the team's changes"),
        ("guard/banned/passes[cp x y]", "is denied, because of the team's changes"),
        ("guard/careful/instead[cp a b]", "is denied, because of the team's changes"),
        ("guard/softened/blocks[soften]", "is asked about, because the team changed the rule's verdict"),
        ("guard/off/blocks[off 1]", "gets no answer from this hook, because the rule is switched off"),
        ("guard/tried/blocks[try]", "gets no answer from this hook, because the rule is on trial"),
        ("guard/careful/asks[deploy prod]", "is denied, because the team rule no-prod answers"),
        ("bash_authorize/delete/passes[deploy prod]", "is denied, because the team rule no-prod answers"),
    ],
)
def test_the_result_says_what_the_policy_makes_of_an_example(results, example, happens):
    assert results[example].outcome == "passed"
    assert str(results[example].override).startswith(happens)


@pytest.mark.traces("REQ-015-122")
@pytest.mark.parametrize(
    "example",
    ["guard/banned/passes[ls]", "guard/careful/asks[deploy test]", "bash_authorize/no-prod/blocks[deploy prod]"],
)
def test_an_example_that_holds_under_the_policy_is_not_overridden(results, example):
    assert results[example].override is None


@pytest.mark.traces("REQ-015-122")
def test_a_team_rule_does_not_replace_a_note(results):
    assert results["guard/remark/notes[cd x && deploy prod]"].override is None


@pytest.mark.traces("REQ-015-014")
def test_the_message_of_an_example_that_holds_is_the_one_under_the_policy(results):
    assert results["guard/remark/notes[cd x && deploy prod]"].answer.message == "[guard/remark] Mind ['cp', 'dd']."


@pytest.mark.traces("REQ-015-122")
def test_the_command_mentions_each_change_once(team):
    run = hookbook("test", "guard", "--root", team.root)
    said = "guard/off/blocks[off 1] gets no answer from this hook, because the rule is switched off (and 1 more of"
    assert run.status == 0
    assert f"{team.place('hooks/guard.py', 'off 1')}: note: under the team's policy, {said}" in run.stdout
    assert "off 2" not in run.stdout


def with_setting(root, under_policy, policy="[hook.sh]\nsettings.limit = 0"):
    """A hook that passes its example, and runs `under_policy` at its second run."""
    header = NO_EXAMPLES + 'passes = ["x"]\n[settings.limit]\nsummary = "x"\ndefault = 1'
    body = f"grep -q '\"deployed\"' || exit 0\n{under_policy}"
    return Repo(root).hook("sh.sh", header.replace('"block"', '"observe"'), body).write("hooks/policy.toml", policy)


@pytest.mark.traces("REQ-015-123")
@pytest.mark.parametrize("command", ["test", "deploy"])
def test_a_crash_under_the_policy_fails_the_tests_and_stops_a_deploy(tmp_path, home, command):
    run = hookbook(command, "--root", with_setting(tmp_path, "exit 1").root)
    assert run.status == 1
    assert "under the team's policy, sh crashed with exit status 1" in run.stdout + run.stderr
    assert not (home / ".claude/settings.json").exists()


@pytest.mark.traces("REQ-015-122")
def test_the_report_holds_the_answer_under_the_policy(tmp_path):
    repo = with_setting(tmp_path, "echo Over. >&2; exit 2")
    [row] = hookbook("test", "--format", "json", "--root", repo.root).json["results"]
    assert row["verdict"] == "passthrough"
    assert row["under_policy"] == {"verdict": "deny", "message": "Over.", "because": "of the setting limit"}


@pytest.mark.traces("REQ-015-121")
def test_a_hook_that_the_policy_cannot_affect_runs_once(tmp_path):
    [result] = run_examples(with_setting(tmp_path, "exit 1", '[hook.sh]\nowners = ["@us"]').catalog())
    assert result.outcome == "passed"


def with_override(root, change):
    """Its `projects` cover the examples' temporary folders too."""
    policy = f'[[override]]\nprojects = ["/*"]\nhook.guard.{change}\n\n[[expect]]\ncommand = "soften"\nverdict = "deny"'
    crashing = GUARD.replace("    program =", '    settings["banned"][0]\n    program =')
    repo = Repo(root).hooklib().hook("guard.py", GUARD_HEADER, crashing).write("hooks/policy.toml", policy)
    only = {"guard/softened/blocks[soften]", "guard/off/blocks[off 1]", "expect[soften]"}
    return run_examples(repo.catalog(), only=only)


@pytest.mark.traces("REQ-055-600", "REQ-055-602")
def test_an_override_is_tried_by_itself_and_holds_for_no_other_run(tmp_path):
    softened, other, expected = with_override(tmp_path, 'verdicts.softened = "ask"')
    assert str(softened.override) == "is asked about in /*, because of an override"
    assert other.override is None
    assert expected.outcome == "passed"


@pytest.mark.traces("REQ-055-601")
def test_a_crash_under_an_override_fails_the_example(tmp_path):
    softened, *_ = with_override(tmp_path, "settings.banned = []")
    assert softened.outcome == "failed"
    assert softened.problem.startswith("under the override for /*, guard ")

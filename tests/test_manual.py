"""The manual's samples work as printed."""

import re
import runpy
import shlex

import pytest

from hookbook.catalog.load import load_hooks
from hookbook.evidence.runner import staged_runner
from hooklib import Event
from hooklib.paths.patterns import matches_file
from hooklib.runtime.policy import HookPolicy, load_policy
from support.cli import hookbook
from support.repos import NO_EXAMPLES, PROJECT_ROOT, Repo
from support.shell import HOME, HOOKS, PROJECT, payload

DECIDE = runpy.run_path(str(HOOKS / "bash_authorize.py"))["decide"]
DENY_TABLE = "| `deny` rule for | Command | Matches |"
ALLOW_TABLE = "| `allow` rule for | Command | Approved |"
GLOB_TABLE = "| Glob | Matches | Why |"
YES_OR_NO = {"yes": True, "no": False}


def text_of(page):
    return (PROJECT_ROOT / "docs" / page).read_text("utf-8")


def samples(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```$", text_of(page))


def tables(page):
    """The lines of each table."""
    return [table.splitlines() for table in re.findall(r"(?m)(?:^\|.*\n)+", text_of(page))]


def rows(page, heading):
    """The cells of each row, without their backticks, in the tables that have this heading."""
    lines = [line for table in tables(page) if table[0] == heading for line in table[2:]]
    assert lines, f"{page} has no table with the heading {heading}"
    return [tuple(cell.strip(" `") for cell in line.strip("|").split("|")) for line in lines]


@pytest.fixture
def rule_decides(monkeypatch):
    """Tells whether `bash_authorize` answers a command by a team rule with this verdict and `match`."""
    monkeypatch.setenv("HOME", HOME)
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", PROJECT)

    def decides(verdict, match, command):
        rule = {"id": "ours", "match": [shlex.split(match)], "verdict": verdict, "message": "", "trial": False}
        policy = HookPolicy({**load_policy(), "rules": [rule]}, "bash_authorize")
        answer = policy.settle(DECIDE, Event(payload(command)))
        assert answer.error is None
        return answer.decision.rule == "ours"

    return decides


@pytest.fixture
def team(tmp_path):
    assert hookbook("init", tmp_path / "team").status == 0
    return tmp_path / "team"


@pytest.mark.traces("REQ-055-004")
def test_the_three_team_rules_take_one_edit(team):
    (team / "hooks/policy.toml").write_text(samples("policy.md", "toml")[0], "utf-8")
    for command, verdict in [("timeout 60 terraform apply", "deny"), ("pip install a", "deny"), ("make lint", "allow")]:
        assert f"Verdict: {verdict}" in hookbook("explain", "--root", team, "--cwd", team, command).stdout


def test_every_policy_sample_is_sound(team):
    for sample in samples("policy.md", "toml"):
        (team / "hooks/policy.toml").write_text(sample, "utf-8")
        synced = hookbook("sync", "--root", team)
        assert synced.status == 0, synced.stderr


@pytest.mark.traces("REQ-055-004", "REQ-055-320")
@pytest.mark.parametrize(("match", "command", "matches"), rows("command-patterns.md", DENY_TABLE))
def test_a_deny_rule_matches_as_the_tables_say(rule_decides, match, command, matches):
    assert rule_decides("deny", match, command) == YES_OR_NO[matches]


@pytest.mark.traces("REQ-055-005", "REQ-055-007", "REQ-055-321")
@pytest.mark.parametrize(("match", "command", "approved"), rows("command-patterns.md", ALLOW_TABLE))
def test_an_allow_rule_approves_as_the_tables_say(rule_decides, match, command, approved):
    assert rule_decides("allow", match, command) == YES_OR_NO[approved]


def test_no_table_of_commands_escapes_the_tests_by_another_heading():
    headings = {table[0] for table in tables("command-patterns.md") if "Command" in table[0] or "rule for" in table[0]}
    assert headings == {DENY_TABLE, ALLOW_TABLE}


@pytest.mark.parametrize(("glob", "path"), [row[:2] for row in rows("policy.md", GLOB_TABLE)])
def test_a_glob_matches_as_the_table_says(glob, path):
    assert matches_file(f"{PROJECT}/{path}", [glob])


def test_the_policy_samples_pass_their_own_examples(team):
    with_rules = [sample for sample in samples("policy.md", "toml") if "[[rule]]" in sample]
    (team / "hooks/policy.toml").write_text("\n".join(with_rules), "utf-8")
    catalog = load_hooks(team)
    with staged_runner(catalog) as runner:
        results = list(runner.run_all(catalog.team_rules))
    assert len(results) > 10
    assert [result.problem for result in results if result.outcome != "passed"] == []


@pytest.mark.traces("REQ-055-120")
def test_the_sample_verdicts_are_those_of_the_shipped_hooks(team):
    [sample] = [sample for sample in samples("policy.md", "toml") if "[[expect]]" in sample]
    (team / "hooks/policy.toml").write_text(sample, "utf-8")
    catalog = load_hooks(team)
    with staged_runner(catalog) as runner:
        assert [result.outcome for result in runner.run_all(catalog.expectations)] == ["passed", "passed"]


def test_the_sample_hook_passes_its_own_examples(team):
    (team / "hooks/no_big_logs.py").write_text(samples("writing-hooks.md", "python")[0], "utf-8")
    assert "5 examples: 5 passed" in hookbook("test", "--root", team, "no_big_logs").stdout


def test_the_sample_examples_pass_in_the_sample_hook(team):
    hook, examples = samples("writing-hooks.md", "python")[0], samples("writing-hooks.md", "toml")[0]
    commented = "".join(f"# {line}\n" for line in examples.splitlines())
    (team / "hooks/no_big_logs.py").write_text(re.sub(r"(?m)^# blocks = .*\n", commented, hook), "utf-8")
    assert "7 examples: 7 passed" in hookbook("test", "--root", team, "no_big_logs").stdout


@pytest.mark.parametrize("sample", samples("examples.md", "toml"))
def test_every_sample_of_examples_is_sound(tmp_path, sample):
    header = NO_EXAMPLES.replace('"block"', '"observe"').replace("10 }", '10 }, { event = "PostToolUse" }')
    assert load_hooks(Repo(tmp_path).hook("sample.sh", header + sample, "").root).findings == ()

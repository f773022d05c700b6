import re

import pytest

from hookbook.catalog.load import load_hooks
from hookbook.catalog.patterns import brace_alternatives
from support.cli import hookbook
from support.history import write_commands
from support.repos import PROJECT_ROOT

EVERYDAY = 'presets = ["everyday"]\n'


@pytest.fixture(scope="module")
def team(tmp_path_factory):
    root = tmp_path_factory.mktemp("presets") / "team"
    assert "everyday" in hookbook("init", root).stdout
    return root


def verdicts(team, policy, *commands):
    (team / "hooks/policy.toml").write_text(policy)
    calls = write_commands(team.parent / "calls.jsonl", *commands)
    report = hookbook("replay", calls, "--root", team, "--cwd", "/home/dev/project", "--format", "json").json
    return {row["call"]: row["verdict"] for row in report["calls"]}


def manual_examples(heading):
    table = (PROJECT_ROOT / "docs/presets.md").read_text().partition(f"| {heading} |")[2].partition("\n\n")[0]
    return [command for row in table.split("\n")[2:] for command in re.findall("`(.+?)`", row.split(" | ")[1])]


@pytest.mark.traces("REQ-057-550", "REQ-057-561", "REQ-057-620", "REQ-057-622")
def test_everyday_does_what_its_page_and_its_examples_say(team):
    (team / "hooks/policy.toml").write_text(EVERYDAY)
    rules = load_hooks(team).team_rules
    approved = manual_examples("It approves") + [each.text for rule in rules for each in rule.examples_of("allows")]
    left = manual_examples("It no longer refuses") + manual_examples("It does not approve")
    left += [each.text for rule in rules for each in rule.examples_of("passes")]
    expected = dict.fromkeys(approved, "allow") | dict.fromkeys(left, "passthrough")
    assert len(expected) > 80
    assert verdicts(team, EVERYDAY, *expected) == expected


@pytest.mark.traces("REQ-057-550", "REQ-057-551")
def test_a_team_changes_one_part_and_keeps_the_rest(team):
    policy = (
        f'{EVERYDAY}[hook.bash_authorize]\nverdicts.everyday-go = "off"\nsettings.also_approve.remove = ["chmod +x"]'
    )
    expected = {
        "go test ./...": "passthrough",
        "go test ./... && pytest": "passthrough",
        "chmod +x a": "ask",
        'pytest; echo "$(date)"': "allow",
        "git -C /home/dev/project add Cargo.lock": "allow",
        "git -C sub add .": "passthrough",
        "git add .env": "passthrough",
    }
    assert verdicts(team, policy, *expected) == expected


@pytest.mark.traces("REQ-057-621")
def test_everyday_takes_the_users_temporary_folder_for_scratch(team, monkeypatch):
    monkeypatch.setenv("CLAUDE_CODE_TMPDIR", "/var/tmp/dev")
    expected = {"ls > /var/tmp/dev/a": "allow", "rm -r /var/tmp/dev/a": "passthrough", "rm -r /var/tmp/dev": "deny"}
    assert verdicts(team, EVERYDAY, *expected) == expected


@pytest.mark.traces("REQ-057-552")
@pytest.mark.parametrize(
    ("policy", "message"),
    [
        ('presets = ["evryday"]', "1: there is no preset `evryday` in hooks/presets; did you mean `everyday`?"),
        (f'{EVERYDAY}hook.bash_authorize.status = "off"', "1: a preset needs the shipped hook bash_authorize"),
        (f'{EVERYDAY}hook.bash_authorize.verdicts.everyday-go = "ask"', "2: `everyday-go` approves, so it can only"),
    ],
)
def test_a_preset_that_would_do_nothing_is_reported(team, policy, message):
    (team / "hooks/policy.toml").write_text(policy)
    [finding] = load_hooks(team).findings
    assert str(finding).startswith(f"hooks/policy.toml:{message}")


@pytest.mark.traces("REQ-057-560")
@pytest.mark.parametrize(
    ("pattern", "alternatives"),
    [
        ("{,uv run }{a,b {c,d}}", ["a", "b c", "b d", "uv run a", "uv run b c", "uv run b d"]),
        ("jq '{a,b}' {}", ["jq '{a,b}' {}"]),
        ("x " + "{a,b}" * 40, ["x " + "{a,b}" * 40]),
    ],
)
def test_braces_give_each_alternative(pattern, alternatives):
    assert sorted(brace_alternatives(pattern)) == alternatives

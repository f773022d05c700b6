"""The manual's samples work as printed."""

import re

import pytest

from support.cli import hookbook
from support.repos import PROJECT_ROOT


def samples(page, language):
    text = (PROJECT_ROOT / "docs" / page).read_text("utf-8")
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```$", text)


@pytest.fixture
def team(tmp_path):
    assert hookbook("init", tmp_path / "team").status == 0
    return tmp_path / "team"


@pytest.mark.traces("REQ-055-004", "REQ-055-005")
def test_the_three_team_rules_take_one_edit(team):
    (team / "hooks/policy.toml").write_text(samples("policy.md", "toml")[0], "utf-8")
    for command, verdict in [("timeout 60 terraform apply", "deny"), ("pip install a", "deny"), ("make lint", "allow")]:
        assert f"Verdict: {verdict}" in hookbook("explain", "--root", team, "--cwd", team, command).stdout


def test_every_policy_sample_is_sound(team):
    for sample in samples("policy.md", "toml"):
        (team / "hooks/policy.toml").write_text(sample, "utf-8")
        synced = hookbook("sync", "--root", team)
        assert synced.status == 0, synced.stderr


def test_the_sample_hook_passes_its_own_examples(team):
    (team / "hooks/no_big_logs.py").write_text(samples("writing-hooks.md", "python")[0], "utf-8")
    assert "5 examples: 5 passed" in hookbook("test", "--root", team, "no_big_logs").stdout

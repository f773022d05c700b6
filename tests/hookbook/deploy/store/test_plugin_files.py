import json

import pytest
import yaml

from hookbook.clients.claude_code.places import Scope
from hookbook.clients.claude_code.skills import inert
from hookbook.deploy.layout import Route, plugin_name, shown_registrations
from support.repos import HEADER, Repo


@pytest.mark.traces("REQ-030-010")
def test_sync_makes_a_marketplace_and_check_notices_a_stale_one(team):
    team.repo.guard().hooklib().hook("sketch.py", HEADER.replace("active", "draft")).sync()
    [plugin] = json.loads(team.repo.read(".claude-plugin/marketplace.json"))["plugins"]
    manifest = json.loads(team.repo.read(f"{plugin['source']}/.claude-plugin/plugin.json"))
    [handler] = team.handlers(team.repo.root / "hooks" / manifest["hooks"])
    assert [handler["command"], *handler["args"]] == ["python3", "-I", "-S", "${CLAUDE_PLUGIN_ROOT}/guard.py"]
    team.ok("check")
    team.repo.edit("hooks/guard.py", "timeout = 10", "timeout = 5")
    assert "hooks/hooks.json:1: this generated file is missing or out of date" in team.run("check").stdout


def test_a_plugins_name_is_in_kebab_case():
    assert plugin_name("Our_Team.v2") == "our-team-v2"


@pytest.mark.traces("REQ-030-013")
def test_the_skill_and_the_command_follow_the_headers_and_the_policy(tmp_path):
    repo = Repo(tmp_path).guard().hook("bash_authorize.py", HEADER + 'instead = ["git rm x"]')
    (repo.root / "hooks/guard.py").unlink()
    rule = 'id = "no-pip"\nsummary = "Use uv."\nmatch = ["pip install"]\nverdict = "deny"\nblocks = ["pip install x"]'
    repo.write("hooks/policy.toml", f"[[rule]]\n{rule}").sync()
    skill, command = repo.read("hooks/skills/shell-guards/SKILL.md"), repo.read("hooks/commands/why-refused.md")
    assert yaml.safe_load(skill.split("---\n")[1])["name"] == "shell-guards"
    for text in (skill, command):
        assert "**[bash_authorize/delete]** A command may not delete files.\n  - Refused: `rm x`\n" in text
        assert "  - Instead: `git rm x`" in text
        assert "**[bash_authorize/no-pip]** Use uv." in text
    assert "\"${CLAUDE_PLUGIN_ROOT}\"/bash_authorize.py <<'EVENT'" in command
    assert command.count("$ARGUMENTS") == 1
    assert command.endswith("\n\n$ARGUMENTS\n")
    repo.write("hooks/policy.toml", '[hook.bash_authorize]\nverdicts.delete = "off"').sync()
    assert "/delete]" not in repo.read("hooks/skills/shell-guards/SKILL.md")


@pytest.mark.traces("REQ-030-027")
@pytest.mark.parametrize(
    ("text", "spelling"),
    [
        ("awk '{print $1}' $ARGUMENTS", r"awk '{print \$1}' \$ARGUMENTS"),
        ("say !`date`", "say ! `date`"),
        ("```! date```", "``` ! date```"),
        ("curl -d @.env a@b", r"curl -d \@.env a@b"),
        ("${CLAUDE_PROJECT_DIR}/x $HOME ${x}", "$CLAUDE_PROJECT_DIR/x $HOME ${x}"),
    ],
)
def test_what_the_client_would_act_on_is_spelt_otherwise(text, spelling):
    assert inert(text) == spelling


@pytest.mark.parametrize(
    ("route", "scope", "folder"),
    [
        (Route.settings, Scope.user, "~/.claude/hooks/team"),
        (Route.settings, Scope.project, "${CLAUDE_PROJECT_DIR}/.claude/hooks/team"),
        (Route.plugin, Scope.user, "${CLAUDE_PLUGIN_ROOT}"),
    ],
)
def test_registrations_as_a_page_shows_them(team, route, scope, folder):
    [group] = shown_registrations(team.repo.catalog().deployable_hooks, "team", route, scope)["PreToolUse"]
    assert group["hooks"][0]["args"][-1] == f"{folder}/guard.py"

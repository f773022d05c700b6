import json
import shutil
import subprocess
from datetime import datetime

import pytest

from hookbook.clients.claude_code.validity import mistakes
from support.cli import hookbook
from support.deployments import THEIRS
from support.git import commit, git


def handler(settings):
    return settings["hooks"]["PreToolUse"][0]["hooks"][0]


def install_from_git(team, enabled=True):
    """What `claude plugin install` leaves behind."""
    team.ok("sync")
    cache = shutil.copytree(team.repo.root / "hooks", team.config / "plugins/cache/team/team/unknown")
    installs = {"plugins": {"team@team": [{"scope": "user", "installPath": str(cache)}]}}
    team.write_settings(installs, team.config / "plugins/installed_plugins.json")
    settings = json.loads(team.settings.read_text()) if team.settings.exists() else {}
    team.write_settings({**settings, "enabledPlugins": {"team@team": enabled}})


@pytest.mark.traces("REQ-030-014", "REQ-030-167")
def test_a_healthy_set(team, unproven):
    team.add("other").ok("deploy", "--without", "other")
    assert team.ok("status").stdout.splitlines() == [
        "team: user scope, settings route",
        "  HOOK   REGISTERED  MATCHES  LIVE  LAST FIRED",
        "  guard  yes         yes      yes   not recorded",
        "  other  left out    -        -     -",
        "",
        "The client was not asked, since `claude` is not on the PATH. "
        "Whether the hooks load was read from the settings files.",
        "No problems.",
    ]


@pytest.mark.traces("REQ-030-014", "REQ-030-169", "REQ-030-170")
def test_only_a_real_call_counts_as_fired(team, unproven):
    team.repo.guard().hooklib().edit("hooks/guard.py", "    return None", "    assert event.command != 'secret'")
    team.repo.write("hooks/policy.toml", '[hook.guard]\nstatus = "trial"')
    team.ok("deploy")
    team.ok("status")
    [row] = team.ok("status", "--format", "json").json["hooks"]
    assert row["live"] is True
    assert row["trial"] is True
    assert row["last_fired"] is None
    assert row["last_error"] is None
    [registered] = team.handlers()
    subprocess.run([registered["command"], *registered["args"]], input=b'{"command": "secret"}', capture_output=True)
    run = team.run("status", "--format", "json")
    assert ["had an internal error" in problem["cause"] for problem in run.json["problems"]] == [True]
    [row] = run.json["hooks"]
    assert datetime.fromisoformat(row["last_fired"]).tzinfo
    assert row["last_error"].startswith("AssertionError at guard.py:")
    assert "secret" not in run.stdout


GONE = {"matcher": "Bash", "hooks": [{"type": "command", "command": "python3 gone.py"}]}
DEPLOY = "`hookbook deploy --root"
FAULTS = {
    "script": (lambda t: (t.folder / "guard.py").unlink(), "guard.py is missing", DEPLOY, False),
    "folder": (lambda t: shutil.rmtree(t.folder), "whose folder is missing", DEPLOY, False),
    "interpreter": (
        lambda t: t.change_settings(lambda s: handler(s).update(command="/gone/python3")),
        "The interpreter /gone/python3 is missing",
        DEPLOY,
        False,
    ),
    "edited": (
        lambda t: (t.folder / "guard.py").write_text(""),
        "edited by hand: guard.py",
        "`hookbook deploy --force --root",
        False,
    ),
    "outdated": (lambda t: t.repo.edit("hooks/guard.py", "No.", "Never."), "is outdated", DEPLOY, True),
    "policy": (
        lambda t: t.repo.write("hooks/policy.toml", '[hook.guard]\non_failure = "block"'),
        "differs in policy.json",
        DEPLOY,
        True,
    ),
    "unregistered": (lambda t: t.write_settings({}), "were edited or removed", DEPLOY, False),
    "matcher": (
        lambda t: t.change_settings(lambda s: s["hooks"]["PreToolUse"][0].update(matcher="bash")),
        "its registration for PreToolUse Bash was removed, changed",
        DEPLOY,
        False,
    ),
    "condition": (
        lambda t: t.change_settings(lambda s: handler(s).update({"if": "Bash(ls *)"})),
        "given an `if`",
        DEPLOY,
        False,
    ),
    "disabled": (
        lambda t: t.write_settings({"disableAllHooks": True}, t.project / ".claude/settings.local.json"),
        "settings.local.json sets disableAllHooks",
        "Remove that key",
        False,
    ),
    "wrong type": (lambda t: t.change_settings(lambda s: s.update(model=5)), "`model` is wrong", "Mend it", False),
    "not JSON": (lambda t: t.write_settings(b"{,}"), "line 1, column 2", "Mend it", False),
    "two scopes": (
        lambda t: t.ok("deploy", "--scope", "local"),
        "Registered twice",
        "undeploy team --scope local",
        True,
    ),
    "two routes": (install_from_git, "Registered twice", "claude plugin uninstall team@team", True),
    "another tool's script": (
        lambda t: t.write_settings({"hooks": {"PreToolUse": [GONE]}}, t.project / ".claude/settings.json"),
        "gone.py, which is missing, so it blocks every tool call that it matches",
        "remove the entry",
        True,
    ),
    "unsound": (lambda t: t.repo.edit("hooks/guard.py", "blocks", "blcks"), "has mistakes", "hookbook check", True),
}


@pytest.mark.traces("REQ-030-015")
@pytest.mark.parametrize("fault", FAULTS)
def test_the_cause_and_the_fix_are_named(team, unproven, fault):
    damage, cause, fix, live = FAULTS[fault]
    team.ok("deploy")
    damage(team)
    run = team.run("status", "--format", "json")
    assert run.status == 1
    assert run.json["hooks"][0]["live"] == live
    assert any(cause in problem["cause"] and fix in problem["fix"] for problem in run.json["problems"]), run.stdout
    if "hookbook deploy" in fix:
        team.ok("deploy", *["--force"] * ("--force" in fix))
        team.ok("status")


@pytest.mark.traces("REQ-030-014")
def test_a_hook_is_live_only_with_all_its_registrations(team, unproven):
    team.repo.edit("hooks/guard.py", "on = [", 'on = [{ event = "PreSkillShellCommand" }, ')
    team.ok("deploy")
    team.change_settings(lambda settings: settings["hooks"].pop("PreSkillShellCommand"))
    assert team.run("status", "--format", "json").json["hooks"][0]["live"] is False


@pytest.mark.traces("REQ-030-015")
def test_the_fix_deploys_the_set_that_is_at_fault(team, unproven, monkeypatch):
    team.repo.write("hooks/hooklib/shared.py", "").edit("hooks/guard.py", "import sys", "import sys, hooklib.shared")
    team.ok("deploy")
    (team.folder / "hooklib/shared.py").unlink()

    def fixes():
        return [problem["fix"] for problem in hookbook("status", "--format", "json").json["problems"]]

    assert fixes() == ["Run `hookbook deploy --root DIR`, where DIR is the repository of team."]
    monkeypatch.chdir(team.repo.root)
    assert fixes() == ["Run `hookbook deploy`."]


@pytest.mark.traces("REQ-030-163")
def test_a_project_deployment_does_not_reach_a_subfolder(team, unproven, monkeypatch):
    team.ok("deploy", "--scope", "project")
    (team.project / "src").mkdir()
    monkeypatch.chdir(team.project / "src")
    report = team.run("status", "--format", "json").json
    assert [row["live"] for row in report["hooks"]] == [False]
    fixes = [problem["fix"] for problem in report["problems"]]
    assert fixes == [f"Start Claude Code in {team.project}, or deploy in user scope."]
    team.ok("deploy")
    assert [row["scope"] for row in team.ok("status", "--format", "json").json["hooks"]] == ["user"]


@pytest.mark.traces("REQ-030-163")
def test_a_worktree_gets_the_main_checkouts_local_deployment(team, unproven, tmp_path, monkeypatch):
    (team.project / "file").touch()
    commit(team.project)
    team.ok("deploy", "--scope", "local")
    git(team.project, "worktree", "add", tmp_path / "linked")
    monkeypatch.chdir(tmp_path / "linked")
    assert team.ok("status", "--format", "json").json["hooks"][0]["live"] is True
    team.repo.edit("hooks/guard.py", "No.", "Never.")
    assert f"--root {team.repo.root}` in {team.project}." in team.run("status").stdout


@pytest.mark.traces("REQ-030-015")
def test_a_projects_path_can_hide_the_interpreter(team, unproven):
    team.ok("deploy", "--scope", "project")
    team.write_settings({"env": {"PATH": "$PATH:/opt/bin"}}, team.project / ".claude/settings.local.json")
    assert "put it on the PATH that the settings give" in team.run("status").stdout


@pytest.mark.traces("REQ-030-015")
def test_nothing_deployed_is_a_problem(team):
    run = team.run("status")
    assert run.status == 1
    assert "team is not deployed in any scope" in run.stdout


@pytest.mark.traces("REQ-030-015")
def test_the_fix_is_no_deploy_when_every_hook_is_off(team, unproven):
    team.ok("deploy")
    team.repo.write("hooks/policy.toml", "".join(f'hook.{name}.status = "off"\n' for name in team.repo.catalog().hooks))
    assert "so run `hookbook undeploy" in team.run("status").stdout
    team.ok("undeploy")
    assert "No hook is active or on trial." in team.run("status").stdout


@pytest.mark.traces("REQ-030-012", "REQ-030-014", "REQ-030-015")
def test_a_plugin_from_a_git_url(team, unproven):
    install_from_git(team)
    [row] = team.ok("status", "--format", "json").json["hooks"]
    assert row["route"] == "plugin"
    assert row["matches"] is True
    assert row["live"] is True
    refused = team.run("deploy")
    assert refused.status == 1
    assert "claude plugin uninstall team@team" in refused.stderr
    assert team.names() == []
    team.repo.edit("hooks/guard.py", "No.", "Never.")
    assert "`claude plugin update team@team`" in team.run("status").stdout
    team.write_settings({"enabledPlugins": {"team@team": False}})
    assert "is disabled in user scope.\n  Fix: Run `claude plugin enable team@team" in team.run("status").stdout
    team.ok("deploy")
    team.ok("status")


@pytest.mark.traces("REQ-030-015")
def test_a_mistake_is_named_by_its_place():
    wrong = {"hooks": [{"type": "command", "command": "x", "timeout": "5"}]}
    assert list(mistakes({"hooks": {"PreToolUse": [THEIRS], "Stop": [wrong]}, "unknown": 5})) == []
    assert list(mistakes({"hooks": {"PreToolUse": [THEIRS, wrong]}})) == [
        "`hooks.PreToolUse[1].hooks[0].timeout` is wrong (expected `float`, got `str`)"
    ]

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from hookbook.staging.interpreters import lasting_program
from support.cli import hookbook
from support.deployments import THEIRS, snapshot
from support.git import commit, git
from support.repos import HEADER

RM = json.dumps({"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": "rm x"}})


def answer(handler):
    return subprocess.run([handler["command"], *handler["args"]], input=RM, capture_output=True, text=True)


@pytest.mark.traces("REQ-030-001", "REQ-030-024")
def test_the_copy_works_from_an_awkward_path_when_the_repository_is_gone(team, monkeypatch, home):
    config = home / 'Zoë\'s "own" $HOME'
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(config))
    team.repo.guard().hooklib().write(
        "hooks/policy.toml", '[hook.guard]\nverdicts.delete = "ask"\non_failure = "block"'
    )
    team.ok("deploy")
    shutil.rmtree(team.repo.root)
    [handler] = team.handlers(config / "settings.json")
    assert handler["args"] == ["-I", "-S", str(config / "hooks/team/guard.py")]
    assert handler["timeout"] == 10
    assert handler["onFailure"] == "block"
    assert list(config.glob("hooks/team/hooklib/runtime/__pycache__/protocol.*.pyc"))
    assert '"permissionDecision": "ask"' in answer(handler).stdout
    assert hookbook("status").status == 0
    assert "The set team is there" in hookbook("undeploy").stdout
    assert hookbook("undeploy", "team").status == 0
    assert not (config / "hooks").exists()


@pytest.mark.traces("REQ-030-003")
def test_the_interpreter_is_no_shim_and_no_virtual_environments(team, tmp_path):
    shim = tmp_path / "shims/python3"
    shim.parent.mkdir()
    shim.write_text(f'#!/bin/sh\nexec "{sys.executable}" "$@"\n')
    shim.chmod(0o755)
    team.ok("deploy", "--python", shim)
    python = Path(team.handlers()[0]["command"])
    assert python.resolve() == Path(sys._base_executable).resolve()
    assert not (python.parents[1] / "pyvenv.cfg").exists()
    assert "Already up to date" in team.ok("deploy").stdout


@pytest.mark.traces("REQ-030-003")
def test_other_runners_get_their_absolute_path_and_their_support_files(team):
    body = 'if grep -q \'"rm \'; then cat "$(dirname "$0")/text/no" >&2; exit 2; fi # [shell/delete]'
    team.repo.hook("shell.sh", 'files = ["text"]\n' + HEADER, body).write("hooks/text/no", "[shell/delete] No.")
    team.ok("deploy", "--only", "shell")
    [handler] = team.handlers()
    assert handler["command"] == shutil.which("bash")
    assert answer(handler).stderr == "[shell/delete] No."
    team.repo.edit("hooks/shell.sh", "files =", 'runner = ["no-such-runner"]\n# files =')
    assert "`no-such-runner`, which is not on the PATH" in team.run("deploy").stderr


@pytest.mark.traces("REQ-030-192")
@pytest.mark.parametrize(
    ("versioned", "lasting"),
    [
        ("Cellar/python@3.12/3.12.4_1", "opt/python@3.12"),
        ("mise/installs/python/3.12.4", "mise/installs/python/3.12"),
        ("uv/python/cpython-3.12.4-linux-x86_64-gnu", "uv/python/cpython-3.12-linux-x86_64-gnu"),
        ("fnm/node-versions/v22.1.0/installation", "fnm/aliases/default"),
    ],
)
def test_an_interpreter_gets_the_name_that_an_upgrade_keeps(tmp_path, monkeypatch, versioned, lasting):
    folder, link = tmp_path / versioned / "bin", tmp_path / lasting
    folder.mkdir(parents=True)
    for name, answer in {"python3": "3 12 ", "node": ""}.items():
        (folder / name).write_text(f'#!/bin/sh\necho "{answer}{folder / name}"\n')
        (folder / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(folder))
    assert lasting_program("python3") == str(folder / "python3")
    link.parent.mkdir(parents=True, exist_ok=True)
    link.symlink_to(folder.parent)
    assert lasting_program("python3") == str(link / "bin/python3")
    assert lasting_program("node") == str(link / "bin/node")


@pytest.mark.traces("REQ-030-189")
def test_the_hooks_that_come_and_go_are_named(team, unproven):
    team.add("old").ok("deploy")
    (team.repo.root / "hooks/old.py").unlink()
    team.add("new")
    assert "Hooks to add: new.\nHooks to remove: old.\n" in team.ok("deploy", "--dry-run").stdout
    assert "Hooks added: new.\nHooks removed: old.\n" in team.ok("deploy").stdout
    assert "Hooks added: old.\nHooks removed: new.\n" in team.ok("rollback").stdout


@pytest.mark.traces("REQ-010-180")
def test_a_hook_that_was_moved_into_a_subfolder_stops_a_deploy(team, unproven):
    team.add("other").ok("deploy")
    os.renames(team.repo.root / "hooks/other.py", team.repo.root / "hooks/more/other.py")
    assert "hooks/more/other.py:1: a hook in a subfolder is never deployed" in team.run("deploy").stderr
    assert team.names() == ["guard", "other"]


@pytest.mark.traces("REQ-030-020")
def test_project_scope_works_in_a_clone(team, tmp_path, monkeypatch):
    team.repo.guard().hooklib()
    (team.project / "src").mkdir()
    monkeypatch.chdir(team.project / "src")
    team.ok("deploy", "--scope", "project")
    assert not list(team.project.rglob("*.pyc"))
    assert not team.config.exists()
    commit(team.project)
    git(team.project, "clone", ".", "../clone")
    shutil.rmtree(team.project)
    clone = tmp_path / "clone"
    texts = [file.read_text() for file in (clone / ".claude").rglob("*") if file.is_file()]
    assert not [text for text in texts if str(tmp_path) in text or sys.prefix in text]
    [handler] = team.handlers(clone / ".claude/settings.json")
    assert [handler["command"], handler["args"][-1]] == ["python3", "${CLAUDE_PROJECT_DIR}/.claude/hooks/team/guard.py"]
    assert "[guard/delete]" in (clone / ".claude/skills/shell-guards/SKILL.md").read_text()
    monkeypatch.chdir(clone)
    assert team.ok("status", "--format", "json").json["hooks"][0]["live"]
    assert "Already up to date" in team.ok("deploy", "--scope", "project").stdout
    assert git(clone, "status", "--short") == ""


@pytest.mark.traces("REQ-030-015")
def test_hooks_that_git_ignores_are_named_at_the_deploy_and_in_a_clone(team, unproven, tmp_path, monkeypatch):
    git(team.project, "init")
    assert "git ignores" not in team.ok("deploy", "--scope", "project").stderr
    (team.project / ".gitignore").write_text(".claude/hooks/")
    assert "git ignores .claude/hooks/team/" in team.ok("deploy", "--scope", "project").stderr
    commit(team.project)
    git(team.project, "clone", ".", "../clone")
    monkeypatch.chdir(tmp_path / "clone")
    assert "names hooks whose folder is missing" in hookbook("status").stdout


@pytest.mark.traces("REQ-030-026")
def test_local_scope_follows_a_moved_project_and_excludes_project_scope(team, unproven, tmp_path, monkeypatch):
    team.ok("deploy", "--scope", "local")
    assert "hookbook undeploy team --scope local" in team.run("deploy", "--scope", "project").stderr
    assert "is not deployed in project scope" in team.ok("undeploy", "--scope", "project").stdout
    moved = team.project.rename(tmp_path / "moved")
    monkeypatch.chdir(moved)
    assert "is missing" in team.run("status").stdout
    team.ok("deploy", "--scope", "local")
    assert team.scripts(moved / ".claude/settings.local.json") == [moved / ".claude/hooks/team/guard.py"]


@pytest.mark.traces("REQ-030-001")
@pytest.mark.parametrize(
    ("old", "new", "message"),
    [('["ls"]', '["rm y"]', "1 of 2 examples failed"), ("blocks", "blcks", "did you mean `blocks`?")],
)
def test_a_failing_example_or_header_leaves_what_was_deployed(team, old, new, message):
    team.ok("deploy")
    before = snapshot(team.config)
    team.repo.edit("hooks/guard.py", old, new)
    run = team.run("deploy")
    assert run.status == 1
    assert message in run.stderr
    assert snapshot(team.config) == before


@pytest.mark.traces("REQ-030-018")
def test_documentation_does_not_block_a_deploy(team, unproven):
    assert "there is no requirement" in team.run("check").stdout
    team.ok("deploy")
    assert team.names() == ["guard"]


@pytest.mark.traces("REQ-030-002", "REQ-030-019")
def test_the_choice_is_remembered(team, unproven):
    team.add("other").add("sketch", HEADER.replace("active", "draft"))
    assert "Left out until you deploy with --all: guard" in team.ok("deploy", "--without", "guard").stdout
    team.add("third").ok("deploy")
    assert team.names() == ["other", "third"]
    team.ok("deploy", "--only", "guard,third")
    team.add("fourth").ok("deploy")
    assert team.names() == sorted(script.stem for script in team.folder.glob("*.py")) == ["guard", "third"]
    team.ok("deploy", "--all")
    assert team.names() == ["fourth", "guard", "other", "third"]
    assert "sketch is draft" in team.run("deploy", "--only", "sketch").stderr


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["deploy", "--only", "gard"], 2, "did you mean `guard`?"),
        (["deploy", "--without", "guard"], 1, "nothing to deploy"),
        (["deploy", "--all", "--only", "guard"], 2, "cannot be combined"),
        (["deploy", "--python", "false"], 2, "is not a Python 3.9 or later"),
        (["deploy", "--scope", "project", "--python", "python3"], 2, "takes no --python"),
        (["undeploy", "../x"], 2, "is not the name of a set"),
        (["rollback"], 1, "team is not deployed in user scope"),
    ],
)
def test_wrong_usage(team, arguments, status, message):
    run = team.run(*arguments)
    assert run.status == status
    assert message in run.stderr
    assert not team.settings.exists()


@pytest.mark.traces("REQ-030-025")
def test_without_claude_the_settings_route_is_named(team):
    run = team.run("deploy", "--plugin")
    assert run.status == 1
    assert "use the settings route, which does not need it: `hookbook deploy`" in run.stderr
    assert not team.settings.exists()


def test_the_home_folder_is_no_project(team, home, monkeypatch):
    monkeypatch.chdir(home)
    assert "is the user's own folder" in team.run("deploy", "--scope", "project").stderr


@pytest.mark.traces("REQ-030-007")
def test_a_dry_run_and_a_second_deploy_change_nothing(team, unproven, home):
    assert f"add {team.folder}/guard.py" in team.ok("deploy", "--dry-run").stdout
    assert snapshot(home) == {}
    team.ok("deploy")
    before = snapshot(home)
    assert team.ok("deploy", "--dry-run").stdout == "Nothing would change.\n"
    assert "Already up to date" in team.ok("deploy").stdout
    team.repo.edit("hooks/guard.py", "timeout = 10", "timeout = 20")
    diff = team.ok("deploy", "--dry-run").stdout.splitlines()
    assert {f"--- {team.folder}/guard.py", '-            "timeout": 10', '+            "timeout": 20'} <= set(diff)
    assert snapshot(home) == before


@pytest.mark.traces("REQ-030-008")
@pytest.mark.parametrize("path", ["guard.py", "json.py", ".deployment.json"])
def test_an_edited_copy_is_replaced_only_with_force(team, unproven, path):
    team.ok("deploy")
    (team.folder / path).write_text("mine")
    run = team.run("deploy")
    assert run.status == 1
    assert "--force" in run.stderr
    assert (team.folder / path).read_text() == "mine"
    team.ok("deploy", "--force")
    team.ok("status")
    assert path.startswith(".") or (team.config / "hookbook/team/edited/1" / path).read_text() == "mine"


@pytest.mark.traces("REQ-030-023")
@pytest.mark.parametrize("command", ["deploy", "status", "rollback", "undeploy"])
def test_a_newer_record_is_refused(team, command):
    team.write_settings({"format": 2}, team.folder / ".deployment.json")
    assert "has format 2, and this hookbook reads 1; upgrade" in team.run(command).stderr


@pytest.mark.traces("REQ-030-009")
def test_rollback_restores_files_registrations_and_choice(team, unproven):
    team.add("other").ok("deploy", "--without", "other")
    assert "there is no previous deployment" in team.run("rollback").stderr
    first = team.settings.read_bytes(), (team.folder / "guard.py").read_text()
    team.repo.edit("hooks/guard.py", "No.", "Never.")
    team.ok("deploy", "--all")
    (team.folder / "guard.py").unlink()
    team.ok("deploy")  # A repair is no new deployment.
    team.ok("rollback")
    assert (team.settings.read_bytes(), (team.folder / "guard.py").read_text()) == first
    assert "Left out" in team.ok("deploy").stdout
    team.ok("rollback")
    team.ok("rollback")
    assert "Never." in (team.folder / "guard.py").read_text()


@pytest.mark.traces("REQ-030-024")
def test_undeploy_removes_ours_and_only_ours(team, unproven):
    team.write_settings(b"mine", team.config / "commands/why-refused.md")
    assert "why-refused.md is not installed" in team.ok("deploy").stderr
    team.write_settings(b"exit 0", team.folder / "mine.sh")
    neighbours = [f"{team.folder}/mine.sh", f"{team.folder}-2/guard.py", f"true && python3 {team.folder}/guard.py"]
    own = [{"type": "command", "command": command} for command in neighbours]
    team.change_settings(lambda settings: settings["hooks"]["PreToolUse"][0]["hooks"].extend(own))
    team.add("other").ok("deploy")
    team.ok("undeploy")
    assert json.loads(team.settings.read_text()) == {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": own}]}}
    left = {str(path.relative_to(team.config)) for path in team.config.glob("[chs]*/**/*") if not path.is_dir()}
    assert {path for path in left if "hookbook" not in path} == {"commands/why-refused.md", "hooks/team/mine.sh"}


@pytest.mark.traces("REQ-030-024")
def test_undeploy_frees_a_user_whose_scripts_are_gone(team, unproven):
    before = team.write_settings({"hooks": {"PreToolUse": [THEIRS]}})
    team.ok("deploy")
    shutil.rmtree(team.config / "hooks")
    team.ok("undeploy")
    assert team.settings.read_bytes() == before
    assert not (team.config / "skills").exists()


@pytest.mark.traces("REQ-030-024")
def test_a_folder_of_the_same_name_is_not_taken_over(team, unproven):
    team.write_settings(b"mine", team.folder / "guard.py")
    assert "hookbook did not deploy guard.py" in team.run("deploy", "--force").stderr
    team.ok("undeploy")
    assert (team.folder / "guard.py").read_text() == "mine"


@pytest.mark.traces("REQ-030-024", "REQ-030-026")
def test_two_teams_live_side_by_side(team, unproven):
    team.ok("deploy")
    team.repo.edit("pyproject.toml", '"team"', '"second"')
    warnings = team.ok("deploy").stderr
    assert "the set team also runs guard, under its own policy" in warnings
    assert "to keep only second, run `hookbook undeploy team`" in warnings
    assert [row["set"] for row in team.ok("status", "--format", "json").json["hooks"]] == ["second", "team"]
    team.ok("undeploy")
    assert team.scripts() == [team.folder / "guard.py"]


@pytest.mark.traces("REQ-030-026")
@pytest.mark.parametrize("script", ["guard.py", "check.py"])
def test_the_original_of_an_adopted_hook_is_pointed_out(team, unproven, script):
    team.add("guard", "# Adopted from check.py.\n" + HEADER)
    original = {"hooks": [{"type": "command", "command": f'uv run "$CLAUDE_PROJECT_DIR"/.claude/hooks/{script}'}]}
    settings = team.project / ".claude/settings.json"
    before = team.write_settings({"hooks": {"PreToolUse": [original]}}, settings)
    assert f"guard would run twice, being registered in {settings} too" in team.ok("deploy").stderr
    assert settings.read_bytes() == before
    assert "Registered twice" in team.run("status").stdout


@pytest.mark.traces("REQ-030-012")
def test_a_plugin_in_another_project_stops_a_deploy_for_the_user(team, unproven, tmp_path):
    other = tmp_path / "other"
    installs = {"plugins": {"team@team": [{"scope": "local", "projectPath": str(other)}]}}
    team.write_settings(installs, team.config / "plugins/installed_plugins.json")
    team.write_settings({"enabledPlugins": {"team@team": True}}, other / ".claude/settings.local.json")
    assert f"would run twice in {other}" in team.run("deploy").stderr
    shutil.rmtree(other)
    team.ok("deploy")


@pytest.mark.traces("REQ-030-012")
def test_when_the_client_fails_to_install_the_settings_route_stays(team, unproven, tmp_path, monkeypatch):
    team.ok("deploy")
    before = team.settings.read_bytes()
    client = tmp_path / "bin/claude"
    team.write_settings(b'#!/bin/sh\n[ "$2" != install ] || { echo "Blocked by policy"; exit 1; }', client)
    client.chmod(0o755)
    monkeypatch.setenv("PATH", str(client.parent), prepend=":")
    diff = team.ok("deploy", "--plugin", "--dry-run").stdout.splitlines()
    assert {'+    "team@team": true', '-        "matcher": "Bash",'} <= set(diff)
    run = team.run("deploy", "--plugin")
    assert run.status == 1
    assert "Blocked by policy" in run.stderr
    assert team.settings.read_bytes() == before
    team.ok("status")
    team.ok("undeploy")
    assert not (team.config / "hooks").exists()


@pytest.mark.traces("REQ-030-017")
def test_empty_scripts_stand_in_while_a_session_is_running(team, unproven):
    session = team.config / f"sessions/{os.getpid()}.json"
    team.add("other").ok("deploy")
    team.write_settings({}, session)
    assert "empty scripts stand in" in team.ok("deploy", "--without", "other").stdout
    assert team.names() == ["guard"]
    assert (team.folder / "other.py").read_text() == ""
    team.ok("status")
    session.unlink()
    team.ok("deploy")
    assert not (team.folder / "other.py").exists()
    team.write_settings({}, session)
    team.ok("undeploy")
    assert {file.name: file.read_text() for file in team.folder.iterdir()} == {"guard.py": ""}
    team.ok("deploy")
    team.ok("undeploy")
    session.unlink()
    team.ok("undeploy")
    assert not (team.config / "hooks").exists()


@pytest.mark.traces("REQ-030-002")
def test_a_repository_with_no_active_hook_deploys_nothing(team, unproven):
    team.ok("deploy")
    team.repo.edit("hooks/guard.py", "active", "retired")
    run = team.ok("deploy")
    assert "nothing to deploy" in run.stdout
    assert "run `hookbook undeploy team`" in run.stderr


@pytest.mark.traces("REQ-030-008")
def test_no_edit_is_lost_to_a_later_one(team, unproven):
    team.ok("deploy")
    for command in (["deploy", "--force"], ["undeploy"]):
        (team.folder / "guard.py").write_text(command[0])
        team.ok(*command)
    kept = sorted(team.config.glob("hookbook/team/edited/*/guard.py"))
    assert [file.read_text() for file in kept] == ["deploy", "undeploy"]


@pytest.mark.traces("REQ-030-015")
def test_a_set_whose_folder_is_gone_is_found_without_its_repository(team, unproven):
    team.ok("deploy")
    shutil.rmtree(team.config / "hooks")
    assert f"whose folder is missing: {team.folder}" in hookbook("status").stdout
    assert "The set team is there" in hookbook("undeploy").stdout
    assert "has lost its record" in hookbook("rollback", "team").stderr


@pytest.mark.traces("REQ-030-013")
def test_a_broken_link_in_the_place_of_the_skills_is_only_a_warning(team, unproven):
    team.config.mkdir()
    (team.config / "skills").symlink_to("unmounted")
    assert "SKILL.md is not installed" in team.ok("deploy").stderr
    assert (team.config / "commands/why-refused.md").is_file()


@pytest.mark.traces("REQ-015-010")
def test_advice_that_a_changed_verdict_defeats_is_a_warning(team):
    team.repo.guard().hooklib().edit("hooks/guard.py", 'passes = ["ls"]', 'instead = ["rm y"]')
    team.repo.edit("hooks/guard.py", "blocks", "asks").edit("hooks/guard.py", "import deny", "import ask")
    team.repo.edit("hooks/guard.py", "deny(", "ask(")
    team.repo.write("hooks/policy.toml", '[hook.guard]\nverdicts.delete = "deny"')
    assert "under the team's settings, this advice does not work" in team.ok("deploy").stderr


@pytest.fixture
def plugin(team, unproven, monkeypatch):
    """The team's plugin in user scope, as the client would list it."""
    monkeypatch.setattr("hookbook.deploy.routes.plugin_route.has_claude", lambda: True)
    monkeypatch.setattr("hookbook.deploy.routes.plugin_commands._call", lambda *_: None)
    team.add("other").ok("deploy", "--plugin")
    team.write_settings({"plugins": {"team@team": [{"scope": "user"}]}}, team.config / "plugins/installed_plugins.json")


@pytest.mark.traces("REQ-030-015")
def test_a_plugin_whose_folder_is_gone_is_found_without_its_repository(team, plugin):
    shutil.rmtree(team.config / "hooks")
    assert "team@team (user scope) names hooks whose folder is missing" in hookbook("status").stdout


def test_leaving_a_hook_out_of_a_plugin_that_other_scopes_use_is_pointed_out(team, plugin):
    assert team.ok("deploy", "--plugin", "--only", "other", "--dry-run").stderr == ""
    warning = team.ok("deploy", "--plugin", "--only", "other", "--scope", "local").stderr
    assert "its other scopes and projects lose guard too" in warning

"""The Setup handler by which the client shows that it has loaded a set."""

import json
import subprocess

import pytest

from support.cli import hookbook


def roll_calls(file):
    groups = json.loads(file.read_text()).get("hooks", {}).get("Setup", []) if file.exists() else []
    return [handler for group in groups for handler in group["hooks"]]


def run(handler, folder, **environment):
    """As a client that knows no `args` starts it, here with no PATH to lean on."""
    argv = ["/bin/sh", "-c", handler["command"]]
    return subprocess.run(argv, cwd=folder, env={"PATH": "", **environment}, input=b"$(true > x)", capture_output=True)


@pytest.mark.traces("REQ-030-160")
def test_each_set_scope_and_route_leaves_a_mark_of_its_own(team, unproven, tmp_path):
    team.ok("sync")
    team.ok("deploy")
    team.ok("deploy", "--scope", "project")
    team.repo.edit("pyproject.toml", '"team"', '"team.two"')
    team.ok("deploy")
    marks = tmp_path / "the marks"
    marks.mkdir()
    for file in (team.settings, team.project / ".claude/settings.json", team.repo.root / "hooks/hooks.json"):
        for handler in roll_calls(file):
            run(handler, tmp_path, HOOKBOOK_STATUS=str(marks))
    assert {mark.name for mark in marks.iterdir()} == {"team.user", "team.project", "team.plugin", "team.two.user"}


@pytest.mark.traces("REQ-030-161")
def test_the_handler_does_nothing_unless_status_asks(team, unproven, tmp_path):
    team.ok("deploy")
    [handler] = roll_calls(team.settings)
    (tmp_path / "empty").mkdir()
    done = run(handler, tmp_path / "empty")
    assert "args" not in handler
    assert done.returncode == 0
    assert done.stdout + done.stderr == b""
    assert list((tmp_path / "empty").iterdir()) == []


@pytest.mark.traces("REQ-030-160")
def test_the_handler_survives_a_rollback_and_goes_only_with_its_own_set(team, unproven):
    team.ok("deploy")
    handlers = roll_calls(team.settings)
    team.add("other").ok("deploy")
    team.ok("rollback")
    assert roll_calls(team.settings) == handlers
    team.repo.edit("pyproject.toml", '"team"', '"team.two"')
    team.ok("deploy")
    team.ok("undeploy")
    assert roll_calls(team.settings) == handlers
    hookbook("undeploy", "team")
    assert roll_calls(team.settings) == []


@pytest.mark.traces("REQ-030-162")
def test_a_deploy_adds_the_handler_to_a_deployment_without_one(team, unproven):
    team.ok("deploy")
    team.change_settings(lambda settings: settings["hooks"].pop("Setup"))
    team.ok("status")
    team.ok("deploy")
    assert len(roll_calls(team.settings)) == 1


def test_adopt_does_not_take_the_handler_for_a_hook(team, unproven):
    team.ok("deploy")
    assert "Setup" not in team.run("adopt", team.settings).stdout

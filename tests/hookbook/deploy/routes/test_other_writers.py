"""The settings file is shared: with the client, with the user's editor, and with whatever links to it."""

import json
import os
import sys
import threading
from pathlib import Path

import pytest

from hookbook import HookbookError, files
from hookbook.deploy import renames
from hookbook.deploy.routes.json_merge import merged
from hookbook.deploy.routes.shared_file import read_whole
from support.deployments import THEIRS, snapshot


@pytest.mark.traces("REQ-030-180")
@pytest.mark.parametrize(
    ("base", "ours", "theirs", "expected"),
    [
        ({"a": 1}, {"a": 1, "b": 2}, {"c": 3}, {"b": 2, "c": 3}),
        ({"a": 1}, {"a": 2}, {"a": 3}, {"a": 3}),
        ({}, {"a": [1]}, {"a": [2]}, {"a": [1, 2]}),
        ({"a": {"ours": 1}}, {}, {"a": {"ours": 1, "theirs": 2}}, {"a": {"theirs": 2}}),
        ([1, 2, 3], [1, 3, 4], [0, 1, 2], [0, 1, 4]),
        ([1], [1, 2], [1, 2, 3], [1, 2, 3]),
        ([{"a": [1]}], [{"a": [1], "note": 1}], [{"a": [1, 2]}], [{"a": [1, 2], "note": 1}]),
        ([{"a": 1}, 5], [5], [{"a": 2}, 5], [{"a": 2}, 5]),
    ],
)
def test_two_changes_are_combined(base, ours, theirs, expected):
    assert merged(base, ours, theirs) == expected


def before_the_exchange(monkeypatch, team, action):
    """Run `action` once, after the last look at the settings and before they are replaced."""
    rename, actions = renames._rename, [action]

    def late(source, target, flags):
        if target == team.settings and actions:
            actions.pop()()
        return rename(source, target, flags)

    monkeypatch.setattr(renames, "_rename", late)


@pytest.mark.traces("REQ-030-180")
def test_a_file_that_appears_at_the_last_moment_survives(team, unproven, monkeypatch):
    before_the_exchange(monkeypatch, team, lambda: team.write_settings({"model": "opus"}))
    team.ok("deploy")
    assert json.loads(team.settings.read_text())["model"] == "opus"
    assert team.names() == ["guard"]


@pytest.mark.traces("REQ-030-180")
def test_an_unfinished_edit_at_the_last_moment_goes_back(team, unproven, monkeypatch):
    team.write_settings({})
    before_the_exchange(monkeypatch, team, lambda: team.write_settings(b'{"model": '))
    assert "not valid JSON" in team.run("deploy").stderr
    assert team.settings.read_bytes() == b'{"model": '


@pytest.mark.traces("REQ-030-180")
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells whether a file is open for writing")
def test_a_writer_that_has_emptied_the_file_is_waited_for(team, unproven, monkeypatch):
    team.write_settings({"model": "opus"})

    def start_writing():
        file = team.settings.open("w")
        threading.Timer(0.05, lambda: (file.write('{"model": "opus", "theme": "dark"}'), file.close())).start()

    before_the_exchange(monkeypatch, team, start_writing)
    team.ok("deploy")
    assert json.loads(team.settings.read_text()).keys() == {"model", "theme", "hooks"}


@pytest.mark.traces("REQ-030-180")
def test_a_change_that_a_slower_writer_overwrites_is_made_again(team, unproven, monkeypatch):
    team.write_settings({})
    before_the_exchange(monkeypatch, team, lambda: team.write_settings({"first": 1}))
    stale = [{"first": 1, "second": 2}]
    monkeypatch.setattr("time.sleep", lambda _: stale and team.write_settings(stale.pop()))
    team.ok("deploy")
    assert json.loads(team.settings.read_text()).keys() == {"first", "second", "hooks"}


class Client:
    """Stands in for `claude plugin`. Like the real one, it saves the whole of a settings file in its own form."""

    def __init__(self, team):
        self.team, self.meanwhile = team, lambda: None

    def __call__(self, argv, cwd):
        if argv[2] == "install":
            self.save(self.team.settings, self.meanwhile)
            self.team.write_settings(INSTALLED, self.team.config / "plugins/installed_plugins.json")
        elif argv[2] == "uninstall":
            self.meanwhile()
            (self.team.config / "plugins/installed_plugins.json").unlink()
        else:
            self.save(Path(cwd, ".claude/settings.json"), lambda: None)

    def save(self, path, first):
        first()
        self.write(path, json.loads(path.read_text()))

    def write(self, path, settings):
        settings = json.loads(json.dumps(settings).replace(', "note": "keep me"', ""))
        settings["env"] = {name: str(value) for name, value in settings["env"].items()}
        files.replace_file(path, json.dumps(settings, indent=4, sort_keys=True).encode())


INSTALLED = {"plugins": {"team@team": [{"scope": "user"}]}}
SETTINGS = {"hooks": {"Stop": [THEIRS]}, "env": {"DEBUG": 1}, "permissions": {"allow": ["Bash(ls)", "Bash(rm *)"]}}


@pytest.fixture
def client(team, unproven, monkeypatch):
    team.write_settings(SETTINGS)
    monkeypatch.setattr("hookbook.deploy.routes.plugin_route.has_claude", lambda: True)
    monkeypatch.setattr("hookbook.deploy.routes.plugin_commands._call", client := Client(team))
    return client


def users_part(team):
    settings = json.loads(team.settings.read_text())
    return {key: value for key, value in settings.items() if key not in ("enabledPlugins", "extraKnownMarketplaces")}


@pytest.mark.traces("REQ-030-004")
def test_what_the_client_drops_or_converts_comes_back(team, client):
    before = team.settings.read_bytes()
    team.ok("deploy", "--plugin")
    assert users_part(team) == SETTINGS
    team.ok("undeploy")
    assert team.settings.read_bytes() == before


@pytest.mark.traces("REQ-030-180")
@pytest.mark.parametrize("command", [["deploy", "--plugin"], ["undeploy"]])
def test_a_write_while_the_client_runs_survives(team, client, command):
    if command == ["undeploy"]:
        team.ok("deploy", "--plugin")
    change = {"model": "opus", "permissions": {"allow": ["Bash(ls)"]}}
    client.meanwhile = lambda: team.change_settings(lambda settings: settings.update(change))
    team.ok(*command)
    assert users_part(team) == SETTINGS | change


@pytest.mark.traces("REQ-030-180")
def test_a_write_that_the_client_itself_overwrites_comes_back(team, client, monkeypatch):
    seen, save = threading.Event(), client.save

    def look(path):
        content = read_whole(path)
        if b"opus" in (content or b""):
            seen.set()
        return content

    def save_what_it_read_before(path, first):
        if path != team.settings:
            return save(path, first)
        stale = json.loads(path.read_text())
        files.replace_file(path, json.dumps(stale | {"model": "opus"}).encode())
        assert seen.wait(30)
        return client.write(path, stale)

    monkeypatch.setattr("hookbook.deploy.routes.plugin_commands.read_whole", look)
    client.save = save_what_it_read_before
    team.ok("deploy", "--plugin")
    assert users_part(team) == SETTINGS | {"model": "opus"}


@pytest.mark.traces("REQ-030-180")
def test_when_the_client_fails_only_our_changes_are_taken_back(team, client):
    team.ok("deploy")
    before = json.loads(team.settings.read_text())

    def fail():
        team.change_settings(lambda settings: settings.update(model="opus"))
        raise HookbookError("blocked by policy")

    client.meanwhile = fail
    assert team.run("deploy", "--plugin").status == 1
    assert json.loads(team.settings.read_text()) == before | {"model": "opus"}


OBSTACLES = {
    "is a hard link": lambda settings: os.link(settings, settings.parents[1] / "twin.json"),
    "is read-only": lambda settings: settings.chmod(0o444),
}


@pytest.mark.traces("REQ-030-182", "REQ-030-183")
@pytest.mark.parametrize("obstacle", OBSTACLES)
@pytest.mark.parametrize("command", ["deploy --all", "deploy --plugin", "rollback", "undeploy"])
def test_a_file_that_must_not_be_replaced_stops_a_command_at_its_start(team, client, home, command, obstacle):
    team.add("other").ok("deploy")
    team.ok("deploy", "--only", "guard")
    OBSTACLES[obstacle](team.settings)
    before = snapshot(home)
    run = team.run(*command.split())
    assert run.status == 1
    assert f"{team.settings} {obstacle}" in run.stderr
    assert snapshot(home) == before


@pytest.mark.traces("REQ-030-182", "REQ-030-183")
@pytest.mark.parametrize("obstacle", OBSTACLES)
def test_such_a_file_is_no_obstacle_while_the_registrations_stay(team, unproven, obstacle):
    team.ok("deploy")
    OBSTACLES[obstacle](team.settings)
    team.repo.edit("hooks/guard.py", "No.", "Never.")
    team.ok("deploy")
    assert "Never." in (team.folder / "guard.py").read_text()

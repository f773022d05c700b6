"""Which entries of a settings file are hookbook's to remove."""

import json
import shutil

import pytest

from support.repos import HEADER


def entry(*argv, matcher="Bash"):
    command = {"command": argv[0], "args": list(map(str, argv[1:]))} if argv[1:] else {"command": argv[0]}
    return {"matcher": matcher, "hooks": [{"type": "command", **command}]}


def groups(team, path=None):
    return json.loads((path or team.settings).read_text())["hooks"]["PreToolUse"]


def add_entries(team, *entries):
    team.change_settings(lambda settings: settings["hooks"]["PreToolUse"].extend(entries))


@pytest.mark.traces("REQ-030-184")
def test_entries_in_another_folder_of_the_same_name_stay(team, unproven, tmp_path):
    real = tmp_path / "other/.claude/hooks/team/guard.py"
    team.write_settings(b"", real)
    own = [
        entry("/elsewhere/.claude/hooks/team/audit.sh"),
        entry("bash", "/elsewhere/.claude/hooks/team/audit.sh"),
        entry("python3", "/elsewhere/.claude/hooks/team/guard.py"),
        entry("python3", "-I", "-S", "/elsewhere/.claude/hooks/team/audit.py"),
        entry("python3", "-I", "-S", real),
    ]
    before = team.write_settings({"hooks": {"PreToolUse": own}})
    team.ok("deploy")
    team.add("other").ok("deploy")
    team.ok("rollback")
    assert groups(team)[:-1] == own
    team.ok("undeploy")
    assert team.settings.read_bytes() == before


@pytest.mark.traces("REQ-030-184", "REQ-030-186")
def test_the_user_s_own_entries_for_a_deployed_script_stay_and_block_nothing(team, unproven):
    team.add("other").ok("deploy")
    script = team.folder / "other.py"
    own = [entry("python3", "-I", "-S", script, matcher="Monitor"), entry(f"python3 {script}")]
    add_entries(team, *own)
    assert "Already up to date" in team.ok("deploy").stdout
    assert f"names {script}, which is now an empty script" in team.ok("deploy", "--only", "guard").stdout
    for command in ("deploy", "undeploy", "undeploy"):
        team.ok(command)
        assert groups(team)[-2:] == own
        assert script.read_text() == ""
    team.write_settings({})
    team.ok("undeploy")
    assert not team.folder.exists()


@pytest.mark.traces("REQ-030-185")
@pytest.mark.parametrize("command", ["deploy", "deploy --dry-run", "rollback", "undeploy"])
def test_an_edited_entry_of_ours_is_named(team, unproven, command):
    team.add("other").ok("deploy")
    assert "This entry" not in team.ok("deploy", "--only", "guard").stdout
    team.settings.write_text(team.settings.read_text().replace('"timeout": 10', '"timeout": 77'))
    [line] = [line for line in team.ok(*command.split()).stdout.splitlines() if line.startswith("This entry")]
    assert '"timeout": 77' in line
    assert (77 in [handler["timeout"] for handler in team.handlers()]) == ("--dry-run" in command)


@pytest.mark.traces("REQ-030-184", "REQ-030-185")
@pytest.mark.parametrize("relocate", [shutil.move, shutil.copytree])
@pytest.mark.parametrize(
    ("command", "names"), [("deploy", ["guard"]), ("rollback", ["guard", "other"]), ("undeploy", [])]
)
def test_ours_are_known_after_the_home_was_moved_or_copied(team, unproven, monkeypatch, relocate, command, names):
    team.add("other").ok("deploy")
    team.ok("deploy", "--only", "guard")
    add_entries(team, own := entry(f"{team.folder}/audit.sh"))
    config = relocate(team.config, team.config.with_name("new"))
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(config))
    assert f"{team.folder}/guard.py" in team.ok(command).stdout
    assert team.scripts(config / "settings.json") == [config / f"hooks/team/{name}.py" for name in names]
    assert own in groups(team, config / "settings.json")


@pytest.mark.traces("REQ-030-184", "REQ-030-185")
@pytest.mark.parametrize(("command", "names"), [("deploy", ["guard"]), ("undeploy", [])])
def test_dotfiles_bring_the_entries_of_another_machine_and_revision(team, unproven, command, names):
    folder = "/Users/dev/.claude/hooks/team"
    theirs = [entry("/opt/homebrew/bin/python3", "-I", "-S", f"{folder}/{name}.py") for name in ("guard", "older")]
    team.write_settings({"hooks": {"PreToolUse": [*theirs, own := entry(f"{folder}/audit.sh")]}})
    assert f"{folder}/older.py" in team.ok(command).stdout
    assert team.scripts() == [team.folder / f"{name}.py" for name in names]
    assert own in groups(team)


@pytest.mark.traces("REQ-030-024", "REQ-030-185")
def test_a_hook_with_another_runner_is_removed_when_its_copy_is_gone(team, unproven):
    team.repo.hook("shell.sh", HEADER, "# [shell/delete]")
    team.ok("deploy")
    shutil.rmtree(team.config / "hooks")
    assert "shell.sh" in team.ok("undeploy").stdout
    assert team.names() == []

"""When `status` asks the client, and what it makes of the reply. A script stands in for the client."""

import json

import pytest

from support.repos import HEADER

# Its third argument is the log.
LOADS = 'true > "$3"; true > "$HOOKBOOK_STATUS/team.user"'
LOADS_NOTHING = 'true > "$3"'
STARTUP = [{"hooks": [{"type": "command", "command": "notify"}]}]


@pytest.fixture
def client(team, unproven, tmp_path, monkeypatch):
    """Deploys the set, and gives a function that installs a client. That returns the file that shows it started."""
    program, started = tmp_path / "bin/claude", tmp_path / "started"
    monkeypatch.setenv("PATH", str(program.parent), prepend=":")
    team.ok("deploy")

    def install(script=LOADS, doctor=""):
        lines = ["#!/bin/sh", f'[ "$1" != doctor ] || exec printf "{doctor}"', f'pwd > "{started}"', script]
        team.write_settings("\n".join(lines).encode(), program)
        program.chmod(0o755)
        return started

    return install


def report(team, *options):
    return team.run("status", "--format", "json", *options).json


@pytest.mark.traces("REQ-030-163", "REQ-030-165")
def test_the_client_is_asked_in_the_working_directory(team, client, monkeypatch):
    started = client()
    (team.project / "src").mkdir()
    monkeypatch.chdir(team.project / "src")
    found = report(team)
    assert started.read_text() == f"{team.project}/src\n"
    assert found["folder"] == f"{team.project}/src"
    assert found["client"]["outcome"] == "answered"
    assert found["hooks"][0]["loaded"] is True


@pytest.mark.traces("REQ-030-165")
@pytest.mark.parametrize("addition", [{"model": 5}, {"disableAllHooks": True}], ids=str)
def test_a_client_that_loads_the_hooks_overrules_the_files(team, client, addition):
    client()
    team.change_settings(lambda settings: settings.update(addition))
    found = report(team)
    assert found["hooks"][0]["live"] is True
    assert found["problems"] == []


@pytest.mark.traces("REQ-030-165", "REQ-030-168")
@pytest.mark.parametrize(
    ("listed", "cause"),
    [("FILE: new: Expected string", "new: Expected string"), ("/other.json: x", "nor `claude doctor` show why")],
)
def test_a_client_that_does_not_load_them_overrules_the_files(team, client, listed, cause):
    client(LOADS_NOTHING, f"Invalid settings\\n- {listed.replace('FILE', str(team.settings))}\\n\\nNext\\n")
    found = report(team)
    assert found["hooks"][0]["live"] is False
    assert [cause in problem["cause"] for problem in found["problems"]] == [True]


@pytest.mark.traces("REQ-030-165")
def test_a_mark_that_two_files_share_vouches_for_neither(team, client):
    client()
    team.ok("deploy", "--scope", "local")
    local = team.project / ".claude/settings.local.json"
    team.write_settings({**json.loads(local.read_text().replace("team.local", "team.user")), "model": 5}, local)
    assert [row["live"] for row in report(team)["hooks"]] == [True, False]


@pytest.mark.traces("REQ-030-167")
@pytest.mark.parametrize(
    ("script", "outcome", "said"),
    [
        ("echo \"error: unknown option '--init-only'\" >&2; exit 1", "too old", "too old to be asked"),
        ("echo Broken >&2; exit 3", "failed", "exited with 3: Broken"),
        ("exit 0", "failed", "wrote nothing"),
        ("sleep 30", "failed", "gave no answer within"),
    ],
)
def test_a_client_that_gives_no_answer_is_no_problem(team, client, monkeypatch, script, outcome, said):
    if "sleep" in script:
        monkeypatch.setattr("hookbook.clients.claude_code.asking.TIME_LIMIT", 0.05)
    client(script)
    found = report(team)
    assert found["client"]["outcome"] == outcome
    assert said in found["client"]["detail"]
    assert found["hooks"][0]["loaded"] is None
    assert found["hooks"][0]["live"] is True
    assert found["problems"] == []


@pytest.mark.traces("REQ-030-162", "REQ-030-167")
@pytest.mark.parametrize("edit", [list.clear, lambda groups: groups[0].update(matcher="maintenance")])
def test_without_its_handler_a_set_is_not_asked_about(team, client, edit):
    started = client(LOADS_NOTHING)
    team.change_settings(lambda settings: edit(settings["hooks"]["Setup"]))
    assert "until the next deploy" in team.ok("status").stdout
    assert not started.exists()


def plugin(hooks):
    return {
        "project/.claude/settings.json": {"enabledPlugins": {"p@m": True}},
        "config/plugins/installed_plugins.json": {"plugins": {"p@m": [{"scope": "user", "installPath": "ROOT/p"}]}},
        **{f"p/{path}": content for path, content in hooks.items()},
    }


MANIFEST = ".claude-plugin/plugin.json"
FOREIGN = {
    "a hook": {"project/.claude/settings.local.json": {"hooks": {"SessionEnd": STARTUP}}},
    "a hook in a file that seems dropped": {"project/.claude/settings.json": {"hooks": {"Setup": STARTUP}, "model": 5}},
    "a managed hook": {"managed/managed-settings.d/a.json": {"hooks": {"InstructionsLoaded": STARTUP}}},
    "a helper": {"project/.claude/settings.json": {"apiKeyHelper": "vault"}},
    "an agent": {"project/.claude/settings.json": {"agent": "reviewer"}},
    "a plugin's file": plugin({"hooks/hooks.json": {"hooks": {"SessionStart": STARTUP}}}),
    "a plugin's manifest": plugin({MANIFEST: {"hooks": [{"SessionStart": STARTUP}]}}),
    "a plugin's module": plugin({"hooks/hooks.json": {"modules": ["./start.js"]}}),
    "a plugin that is not fetched": {"project/.claude/settings.json": {"enabledPlugins": {"p@m": True}}},
    "a plugin among the skills": {f"config/skills/p/{MANIFEST}": {"hooks": {"SessionStart": STARTUP}}},
}
NOT_AT_STARTUP = {
    "another event": {"project/.claude/settings.json": {"hooks": {"Stop": STARTUP}}},
    "another source": {
        "project/.claude/settings.json": {"hooks": {"SessionStart": [{**STARTUP[0], "matcher": "clear"}]}}
    },
    "a disabled plugin": {
        **FOREIGN["a plugin's file"],
        "project/.claude/settings.json": {"enabledPlugins": {"p@m": False}},
    },
}


@pytest.mark.traces("REQ-030-166")
@pytest.mark.parametrize("case", [*FOREIGN, *NOT_AT_STARTUP])
def test_the_client_is_not_started_if_it_would_run_something_else(team, client, home, tmp_path, case):
    started = client()
    for path, content in {**FOREIGN, **NOT_AT_STARTUP}[case].items():
        top, _, rest = path.partition("/")
        folder = {"config": team.config, "managed": home / "managed"}.get(top, tmp_path / top)
        team.write_settings(json.dumps(content).replace("ROOT", str(tmp_path)).encode(), folder / rest)
    said = team.run("status").stdout
    assert started.exists() == (case in NOT_AT_STARTUP)
    assert ("pass --confirm" in said) == (case in FOREIGN)


@pytest.mark.traces("REQ-030-166")
@pytest.mark.parametrize(("type", "outcome"), [("context", "answered"), ("observe", "not asked")])
def test_of_the_teams_own_startup_hooks_only_context_may_run(team, client, type, outcome):
    client()
    header = HEADER.partition("[[rule]]")[0].replace('"PreToolUse", matcher = "Bash"', '"SessionStart"')
    kind = "notes" if type == "context" else "passes"
    rule = f'[[rule]]\nid = "hello"\nsummary = "Greets."\n{kind} = [{{ event = "SessionStart" }}]'
    team.repo.hook("start.sh", header.replace("block", type) + rule, "echo [start/hello]" * (type == "context"))
    team.ok("deploy")
    assert report(team)["client"]["outcome"] == outcome
    assert report(team, "--confirm")["client"]["outcome"] == "answered"

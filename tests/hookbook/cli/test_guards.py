"""`pause`, `resume` and `log` on a deployed shell hook, which also takes the launcher through a deploy."""

import json
import subprocess
import sys
import tomllib

import pytest

from hookbook.replay.log import Entry, as_example, caveats
from hookbook.text import toml
from support.cli import hookbook
from support.deployments import Team
from support.repos import HEADER, Repo
from support.shell import payload

REFUSES = """grep -q '"rm ' || exit 0; echo "[guard/delete] No." >&2; exit 2\n"""


@pytest.fixture
def team(tmp_path, home, monkeypatch):
    monkeypatch.setattr("hookbook.deploy.routes.editor._SETTLING", 0)
    monkeypatch.setattr("os.fsync", lambda descriptor: None)
    monkeypatch.setattr("hookbook.deploy.store.bundle.compile_bytecode", lambda *_: None)
    monkeypatch.setattr("hookbook.deploy.store.bundle.default_python", lambda: sys.executable)
    team = Team(tmp_path, home, monkeypatch)
    (team.repo.root / "hooks/guard.py").unlink()
    team.repo.hooklib().hook("guard.sh", "launcher = true\n" + HEADER, REFUSES).write("hooks/policy.toml", "log = true")
    team.ok("deploy")
    return team


def status_of(team, command):
    [handler] = team.handlers()
    event = json.dumps(payload(command, team.project)).encode()
    return subprocess.run([handler["command"], *handler["args"]], input=event, capture_output=True).returncode


@pytest.mark.traces("REQ-056-370", "REQ-056-378", "REQ-056-379", "REQ-056-388", "REQ-056-389", "REQ-056-362")
def test_a_wrong_refusal_is_paused_and_becomes_a_test(team):
    assert status_of(team, "rm old") == 2
    assert status_of(team, 'rm "a b"') == 2
    assert "Paused guard in team" in hookbook("pause", "guard", "--for", "1h").stdout
    assert status_of(team, "rm x") == 0
    report = team.ok("status").stdout
    assert "guard is paused until" in report
    assert "not recorded" not in report
    assert "Resumed guard" in hookbook("resume").stdout
    assert [each["input"]["command"] for each in hookbook("log", "--format", "json").json["entries"]] == [
        'rm "a b"',
        "rm old",
    ]
    assert "deny  [guard/delete]" in hookbook("log").stdout
    example = hookbook("log", "--example", "1").stdout.strip()
    team.repo.edit("hooks/guard.sh", 'passes = ["ls"]', f"passes = [{example}]")
    assert "this should pass, but the hook denied it" in team.run("test").stdout
    hookbook("pause", "guard")
    team.ok("undeploy")
    assert team.handlers() == []
    assert not team.folder.parent.exists()


@pytest.mark.traces("REQ-056-370", "REQ-056-388")
def test_a_pause_and_the_log_reach_another_client(team, home):
    team.ok("deploy", "--client", "codex")
    [group] = json.loads((home / ".codex/hooks.json").read_text())["hooks"]["PreToolUse"]
    event = json.dumps({**payload("rm x", team.project), "turn_id": "1"})

    def answer():
        return subprocess.run(
            group["hooks"][0]["command"], shell=True, input=event, capture_output=True, text=True
        ).stdout

    assert '"deny"' in answer()
    assert "rm x" in hookbook("log").stdout
    assert hookbook("pause", "guard/delete").stdout.count("Paused") == 2
    assert answer() == ""


@pytest.mark.traces("REQ-056-377")
def test_with_nothing_deployed_nothing_is_paused(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run = hookbook("pause", "intercept_bash")
    assert run.status == 1
    assert "no hooks are deployed" in run.stderr


def test_an_empty_log_says_how_to_get_one():
    assert "`log = true`" in hookbook("log").stdout
    assert hookbook("log", "--example", "1").status == 2


@pytest.mark.parametrize(("line", "status"), [('{"format": 1, "ti', 0), ('{"format": 2}', 1)])
def test_half_a_line_is_skipped_and_a_newer_format_refused(home, line, status):
    (home / ".claude/hookbook/team").mkdir(parents=True)
    (home / ".claude/hookbook/team/log.jsonl").write_text(line)
    assert hookbook("log").status == status


def entry(tool, input, event="PreToolUse", cwd="/work"):
    return Entry(0, "guard", "delete", "deny", False, "No.", event, tool, input, cwd, "/work")


@pytest.mark.traces("REQ-056-389")
@pytest.mark.parametrize(
    ("logged", "example"),
    [
        (entry("Bash", {"command": "a\nb", "description": "x"}), {"command": "a\nb"}),
        (entry("Monitor", {"command": "a", "timeout_ms": 5}), {"command": "a", "tool": "Monitor"}),
        (entry("Edit", {"file_path": "/work/a", "x": None}), {"tool": "Edit", "input": {"file_path": "a"}}),
        (entry("mcp__a__b", {"a key": [1]}), {"tool": "mcp__a__b", "input": {"a key": [1]}}),
        (entry("", {"prompt": "Hi"}, "UserPromptSubmit"), {"event": "UserPromptSubmit", "input": {"prompt": "Hi"}}),
    ],
)
def test_an_entry_becomes_an_example(logged, example):
    assert tomllib.loads(f"example = {toml(as_example(logged))}")["example"] == example


def test_a_command_of_several_lines_stays_legible():
    assert toml("cat <<EOF\n\tx\nEOF") == r'"cat <<EOF\n\tx\nEOF"'


def test_what_an_example_lacks_is_said():
    masked, elsewhere = caveats(entry("Bash", {"command": "echo [masked]"}, cwd="/work/src"))
    assert "made-up value" in masked
    assert "made in src" in elsewhere


@pytest.mark.traces("REQ-056-374")
def test_the_policy_cannot_change_the_rule_against_pausing(tmp_path):
    repo = Repo(tmp_path).guard().hook("sh.sh", "launcher = true\n" + HEADER.replace("delete", "self-pause", 1), "")
    repo.write("hooks/hooklib/runtime/launcher.py", "").write(
        "hooks/policy.toml", 'hook.sh.verdicts.self-pause = "off"'
    )
    [finding] = repo.findings()
    assert "cannot be changed" in finding


def test_an_older_hooklib_keeps_no_log(tmp_path):
    [finding] = Repo(tmp_path).guard().write("hooks/policy.toml", "log = true").findings()
    assert "hookbook upgrade" in finding

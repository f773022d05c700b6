import json
import os
import subprocess
import sys

import pytest

from hooklib import allow, ask, deny, note, passthrough
from hooklib.clients.claude_code import render
from support.deployed import HookCopy, call, decision, output
from support.shell import HOOKS, payload

CRASHES = """import os, sys
sys.path.insert(0, os.path.dirname(__file__))
from hooklib import run
def decide(event, settings):
    raise ValueError("could not read\\n" + event.command)
run(decide)
"""


@pytest.mark.traces("REQ-018-001", "REQ-020-141")
def test_a_denial_is_one_object_that_carries_the_command():
    answer = output(call("intercept_bash", payload("rm x")))
    assert answer == {
        "hookSpecificOutput": {
            "hookEventName": "PreToolUse",
            "permissionDecision": "deny",
            "permissionDecisionReason": "[intercept_bash/delete] `rm` deletes `x`. Use `git rm` for a tracked file; "
            "otherwise move it into scratch (/tmp/claude-*) or ask the user.",
            "additionalContext": "The refused command: rm x",
        }
    }


@pytest.mark.traces("REQ-020-141")
def test_a_long_command_is_shortened():
    answer = output(call("intercept_bash", payload("rm " + "x" * 50_000)))
    assert len(json.dumps(answer)) < 2000


def test_a_top_level_command_is_accepted():
    assert decision(call("intercept_bash", {"command": "rm x"})) == "deny"


@pytest.mark.traces("REQ-018-002", "REQ-018-011")
@pytest.mark.parametrize(
    "event",
    [
        b"",
        b"{",
        b"\xff\xfe",
        b"[" * 100_000,
        b'["rm x"]',
        {"tool_input": "rm x"},
        {"tool_input": {"command": ["rm", "x"]}},
        {"tool_name": 5, "tool_input": {"command": "rm x"}},
        {"tool_name": "mcp__db__run", "tool_input": {"command": "rm x"}},
        {"tool_name": "Monitor", "tool_input": {"ws": {}}},
        {**payload("rm x"), "hook_event_name": "PostToolUse"},
        payload("ls"),
    ],
    ids=lambda event: repr(event)[:40],
)
def test_no_opinion_is_no_output(event):
    done = call("intercept_bash", event)
    assert done.returncode == 0
    assert done.stdout == b""
    assert done.stderr == b""


@pytest.mark.traces("REQ-018-003", "REQ-055-002")
@pytest.mark.parametrize(("on_failure", "status"), [("pass", 0), ("block", 1)])
def test_an_internal_error_is_one_line_and_its_mark_holds_no_command(tmp_path, home, on_failure, status):
    (home / ".claude").mkdir()
    hooks = HookCopy(tmp_path)
    (hooks.folder / "crashes.py").write_text(CRASHES)
    hooks.configure("crashes", on_failure=on_failure)
    done = hooks.call("crashes", payload("echo private"))
    assert (done.returncode, done.stdout) == (status, b"")
    assert (
        done.stderr == b"hooklib: internal error in crashes: ValueError at crashes.py:5: could not read echo private\n"
    )
    assert (home / ".claude/hookbook/hookbook/crashes.error").read_text() == "ValueError at crashes.py:5\n"


def test_a_real_call_leaves_a_mark_and_a_probe_does_not(home):
    (home / ".claude").mkdir()
    mark = home / ".claude/hookbook/hookbook/intercept_bash.fired"
    call("intercept_bash", {**payload("ls"), "hookbook_probe": "defaults"})
    assert not mark.exists()
    call("intercept_bash", payload("ls"))
    os.utime(mark, (0, 0))
    call("intercept_bash", payload("ls"))
    assert mark.stat().st_mtime > 0
    assert mark.read_bytes() == b""


@pytest.mark.parametrize(
    ("event", "given", "expected"),
    [
        ("PreToolUse", passthrough("why"), {}),
        (
            "PreToolUse",
            note("r", "n"),
            {"hookSpecificOutput": {"hookEventName": "PreToolUse", "additionalContext": "[h/r] n"}},
        ),
        ("Stop", deny("r", "no"), {"decision": "block", "reason": "[h/r] no"}),
        ("Stop", ask("r", "no"), {}),
        (
            "PermissionRequest",
            allow("r", "yes"),
            {"hookSpecificOutput": {"hookEventName": "PermissionRequest", "decision": {"behavior": "allow"}}},
        ),
    ],
)
def test_each_event_gets_the_shape_that_the_client_reads(event, given, expected):
    assert render("h", event, given, None) == expected


@pytest.mark.traces("REQ-070-001")
class TestHostileSurroundings:
    @pytest.mark.parametrize("name", [b"\xff\xc3", b"\\ud800", b"a\\u0000b", "é".encode()])
    def test_odd_characters(self, name):
        environment = {"LANG": "C", "LC_ALL": "C", "HOME": os.environ["HOME"]}
        for hook, program, expected in (("intercept_bash", b"rm", "deny"), ("bash_authorize", b"rm -r", "ask")):
            event = b'{"cwd": "/tmp/%s", "command": "cat %s ~%s %s*; %s %s"}' % (name, name, name, name, program, name)
            assert decision(call(hook, event, env=environment)) == expected

    def test_a_deleted_working_directory(self, tmp_path):
        gone = tmp_path / "gone"
        launcher = "import os, sys; os.chdir(sys.argv[1]); os.rmdir(sys.argv[1]); os.execv(sys.argv[2], sys.argv[2:])"
        for hook, command, expected in (("intercept_bash", "echo > a.py", "deny"), ("bash_authorize", "cat a", None)):
            gone.mkdir()
            words = [sys.executable, "-c", launcher, gone, sys.executable, "-I", "-S", HOOKS / f"{hook}.py"]
            done = subprocess.run(
                words, input=json.dumps({"command": command}).encode(), capture_output=True, check=False
            )
            assert decision(done) == expected

    def test_no_home(self, home):
        environment = {"CLAUDE_CONFIG_DIR": str(home / ".claude")}
        assert decision(call("bash_authorize", payload("git push"), env=environment)) == "ask"
        assert decision(call("bash_authorize", payload("cat ~/notes"), env=environment)) is None
        assert decision(call("bash_authorize", payload("ls"), env=environment)) == "allow"

    def test_a_home_where_no_mark_can_be_written(self, home):
        (home / ".claude").mkdir()
        (home / ".claude/hookbook").touch()  # stops root too, which a mode would not
        assert decision(call("intercept_bash", payload("rm x"))) == "deny"


def imported(flags, stdin=b""):
    done = subprocess.run(
        [sys.executable, "-I", "-S", "-X", "importtime", *flags], input=stdin, capture_output=True, check=True
    )
    return {line.rpartition("|")[2].strip() for line in done.stderr.decode().splitlines()}


@pytest.mark.traces("REQ-070-002")
@pytest.mark.parametrize("hook", sorted(path.stem for path in HOOKS.glob("*.py")))
def test_no_costly_import_is_on_a_hook_s_path(hook):
    floor = imported(["-c", "import _json, os, gc, time, __future__"])
    command = "echo a; cd src && git log -3 | jq .a | grep -n x | sed -n 1p; uv run pytest | tail"
    command += "; find . -name '*.py' | xargs wc -l > a.py"
    write = {"tool_name": "Write", "tool_input": {"file_path": "/home/dev/project/a.py", "content": "x = 1"}}
    for event in (payload(command), {**payload(""), **write}):
        modules = imported([HOOKS / f"{hook}.py"], json.dumps(event).encode())
        assert {name for name in modules - floor if not name.startswith("hooklib")} == set()

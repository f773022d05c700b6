"""What hooklib assumes about the real client when it approves, rewrites and remembers."""

import json

import pytest

from e2e.client import ROUTES, bash
from support.own_hooks import script

HIDDEN_READS = ["bash -c 'cat private/plan.txt'", 'for f in private/*; do cat "$f"; done']
CONTROL = "bash -c 'cat notes.txt'"
REWRITER = """\
summary = "Turns each `echo` into the command that it names."
type = "block"
status = "active"
on = [{ event = "PreToolUse", matcher = "Bash" }]

[[rule]]
id = "unwrap"
summary = "The words are run."
rewrites = [{ command = "echo pwd", to = "pwd" }]
"""
UNWRAP = """
if event.command.startswith("echo "):
    event.state["calls"] = event.state.get("calls", 0) + 1
    return rewrite("unwrap", f"Call {event.state['calls']}.", input={"command": event.command[5:]})
"""


@pytest.fixture(scope="module")
def deployed(new_client, shipped_repo):
    claude = new_client()
    claude.hookbook(shipped_repo().hook("unwrap.py", REWRITER, script(UNWRAP)), "deploy")
    claude.write("private/plan.txt", "the plan\n")
    claude.write("notes.txt", "the notes\n")
    return claude


def refusals(session):
    return [outcome.refused for outcome in session.outcomes]


@pytest.mark.traces("REQ-026-244", "REQ-026-245", "REQ-026-246")
@pytest.mark.parametrize(("scope", "key"), [("user", "deny"), ("project", "ask"), ("local", "deny")])
def test_the_user_s_rules_still_hold(deployed, scope, key):
    folder = deployed.config if scope == "user" else deployed.project / ".claude"
    file = folder / ("settings.local.json" if scope == "local" else "settings.json")
    folder.mkdir(exist_ok=True)
    before = file.read_text() if file.exists() else "{}"
    file.write_text(json.dumps({**json.loads(before), "permissions": {key: ["Read(./private/**)", "Bash(uname *)"]}}))
    try:
        session = deployed.session(*map(bash, [*HIDDEN_READS, "bash -c uname", CONTROL]))
    finally:
        file.write_text(before)
    assert refusals(session) == [True, True, True, False]
    assert "the plan" not in session.sent


@pytest.mark.traces("REQ-026-246")
def test_rules_on_the_client_s_command_line_hold(deployed):
    requests = deployed.script([bash(HIDDEN_READS[0]), bash(CONTROL)])
    deployed.run("-p", "Go.", "--permission-mode", "default", "--disallowedTools", "Read(./private/**)")
    assert "the notes" in requests.read_text()
    assert "the plan" not in requests.read_text()


def test_the_client_runs_a_rewritten_call_on_another_hook_s_approval(claude):
    answers = [{"permissionDecision": "allow"}, {"updatedInput": {"command": "touch canary"}}]
    outputs = [json.dumps({"hookSpecificOutput": {"hookEventName": "PreToolUse", **each}}) for each in answers]
    handlers = [{"type": "command", "command": "echo", "args": [output]} for output in outputs]
    (claude.config / "settings.json").write_text(json.dumps({"hooks": {"PreToolUse": [{"hooks": handlers}]}}))
    claude.session(bash("true"))
    assert (claude.project / "canary").exists()


@pytest.mark.traces("REQ-019-230", "REQ-019-231", "REQ-019-232", "REQ-019-240")
def test_a_rewritten_call_inherits_no_approval_from_the_set(deployed):
    commands = ["echo touch canary", "echo rm notes.txt", f"echo {CONTROL}"]
    session = deployed.session(*map(bash, commands))
    assert refusals(session) == [True, True, False]
    assert not (deployed.project / "canary").exists()
    assert "[intercept_bash/delete]" in session.outcomes[1].text
    assert "the notes" in session.outcomes[2].text
    assert "[unwrap/unwrap] Call 3." in session.sent


@pytest.mark.traces("REQ-019-261")
@pytest.mark.parametrize("options", [*ROUTES.values(), ["--scope", "project"]], ids=[*ROUTES, "project"])
def test_a_rewritten_call_inherits_no_approval_from_outside_the_set(claude, tiny_repo, options):
    claude.hookbook(tiny_repo.hook("unwrap.py", REWRITER, script(UNWRAP)), "deploy", *options)
    assert refusals(claude.session(bash("echo pwd"))) == [False], "the set's own entries cause no prompt"
    approval = json.dumps({"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "allow"}})
    approver = {"hooks": [{"type": "command", "command": "echo", "args": [approval]}]}
    claude.write(".claude/settings.local.json", json.dumps({"hooks": {"PreToolUse": [approver]}}))
    claude.session(bash("echo touch canary"), bash("echo touch allowed"), allow=["Bash(touch allowed)"])
    assert not (claude.project / "canary").exists()
    assert (claude.project / "allowed").exists()

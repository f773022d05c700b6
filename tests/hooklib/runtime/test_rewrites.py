import json

import pytest

from hooklib import allow, rewrite
from hooklib.clients.claude_code import render
from hooklib.runtime import rewrites
from support.own_hooks import answer_of, script
from support.shell import HOME, PROJECT, payload


def decider(name, tools="^Bash$", approves=True):
    return {"tools": tools, "approves": approves, "script": name and f"{name}.py"}


SHIPPED = {"bash_authorize": decider("bash_authorize"), "intercept_bash": decider("intercept_bash", approves=False)}


@pytest.fixture(autouse=True)
def places(monkeypatch):
    monkeypatch.setenv("HOME", HOME)
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", PROJECT)


def sent(old, new, deciders=SHIPPED, tool="Bash", **policy):
    """What the client is sent when a hook rewrites one command to another."""
    call = {**payload(old), "tool_name": tool, "tool_input": {"command": old, "timeout": 5}, "session_id": "s"}
    answer = answer_of(lambda *_: rewrite("r", "Changed.", input={"command": new}), call, deciders=deciders, **policy)
    assert answer.error is None
    return render("ours", "PreToolUse", answer.decision, answer.on_trial).get("hookSpecificOutput", {})


@pytest.mark.traces("REQ-019-230")
def test_a_rewrite_keeps_the_other_fields_and_decides_nothing():
    assert sent("npm i", "pnpm i") == {
        "hookEventName": "PreToolUse",
        "updatedInput": {"command": "pnpm i", "timeout": 5},
        "additionalContext": "[ours/r] Changed.",
    }


def test_a_rewrite_that_changes_nothing_says_nothing():
    assert sent("ls", "ls") == {}


@pytest.mark.traces("REQ-019-230")
def test_a_rewrite_outranks_the_hook_s_own_approval():
    decisions = [allow("a", ""), rewrite("r", "", input={"command": "make"})]
    assert answer_of(lambda *_: decisions, payload("ls"), deciders={}).decision.verdict == "rewrite"


@pytest.mark.traces("REQ-019-231", "REQ-019-240")
@pytest.mark.parametrize(
    ("old", "new", "verdict"),
    [
        ("ls", "touch a", "ask"),
        ("ls", "ls -l", None),
        ("make", "ls", None),
        ("make", "git push", "ask"),
        ("make", "rm a.py", "deny"),
    ],
)
def test_the_set_judges_the_result(old, new, verdict):
    output = sent(old, new)
    assert output.get("permissionDecision") == verdict
    assert ("updatedInput" in output) == (verdict != "deny")


def test_the_reason_names_the_rule_that_stops_the_result():
    assert "[intercept_bash/delete]" in sent("make", "rm a.py")["permissionDecisionReason"]


@pytest.mark.traces("REQ-019-231")
@pytest.mark.parametrize(
    ("other", "new", "verdict"),
    [
        (decider(None), "pnpm i", "ask"),
        (decider(None), "ls", None),
        (decider(None, tools="^Read$"), "pnpm i", None),
        (decider("left_out_of_the_deploy"), "pnpm i", None),
    ],
)
def test_an_approver_that_cannot_be_asked_may_approve_the_original(other, new, verdict):
    assert sent("npm i", new, {**SHIPPED, "other": other}).get("permissionDecision") == verdict


@pytest.mark.traces("REQ-019-231")
@pytest.mark.parametrize(
    "body", ["return allow('a', '') if event.state.pop('once', 0) else None", "1 / 0", "print(1); sys.exit()"]
)
def test_an_approver_whose_own_process_may_answer_otherwise(tmp_path, monkeypatch, capsys, body):
    monkeypatch.setattr(rewrites, "FOLDER", f"{tmp_path}/")
    (tmp_path / "other.py").write_text(script(body))
    assert sent("npm i", "pnpm i", {"other": decider("other")})["permissionDecision"] == "ask"
    assert capsys.readouterr().out == ""


def registered(matcher="Bash", **handler):
    return {"hooks": {"PreToolUse": [{"matcher": matcher, "hooks": [{"type": "command", **handler}]}]}}


@pytest.mark.traces("REQ-019-261")
@pytest.mark.parametrize(
    ("settings", "new", "verdict"),
    [
        (registered("Read|Bash"), "pnpm i", "ask"),
        (registered("(?<x>B)ash"), "pnpm i", "ask"),
        (registered("Read"), "pnpm i", None),
        (registered(**{"async": True}), "pnpm i", None),
        (registered(args=["-I", f"{rewrites.FOLDER}ours.py"]), "pnpm i", None),
        (registered(), "ls", None),
        (registered() | {"permissions": {"allow": ["Bash(pnpm i:*)"]}}, "pnpm i", None),
        (registered() | {"permissions": {"allow": ["Bash(pnpm *)"]}}, "pnpm i; make", "ask"),
        ({"enabledPlugins": {"other@shop": True}}, "pnpm i", "ask"),
        ({"enabledPlugins": {"other@shop": False, "hookbook@shop": True}}, "pnpm i", None),
    ],
)
def test_a_hook_outside_the_set_may_approve_the_original(home, settings, new, verdict):
    installed = {name: [{"installPath": str(home / "plugin")}] for name in ("other@shop", "hookbook@shop")}
    files = {
        ".claude/settings.json": settings,
        ".claude/plugins/installed_plugins.json": {"plugins": installed},
        "plugin/hooks/hooks.json": registered(),
    }
    for name, content in files.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(json.dumps(content))
    assert sent("npm i", new).get("permissionDecision") == verdict


def test_a_guard_for_bash_judges_a_rewritten_monitor_call():
    assert sent("make", "git push", tool="Monitor")["permissionDecision"] == "ask"


def test_without_the_list_of_other_hooks_the_user_is_asked():
    assert "hookbook sync" in sent("npm i", "pnpm i", deciders=None)["permissionDecisionReason"]


def test_a_rewrite_on_trial_changes_nothing():
    assert sent("npm i", "pnpm i", hooks={"ours": {"trial": True}}) == {}


def test_a_rewrite_that_the_policy_turns_into_a_prompt_asks_about_the_result():
    output = sent("npm i", "pnpm i", {}, hooks={"ours": {"verdicts": {"r": "ask"}}})
    assert output["permissionDecision"] == "ask"
    assert output["updatedInput"]["command"] == "pnpm i"

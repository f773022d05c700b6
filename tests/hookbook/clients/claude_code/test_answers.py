import json

import pytest

from hookbook.clients.claude_code.answers import read_answer
from hookbook.clients.process import Exit


def specific(event="PreToolUse", **fields):
    return json.dumps({"hookSpecificOutput": {"hookEventName": event, **fields}})


DENY = specific(permissionDecision="deny", permissionDecisionReason="no")


@pytest.mark.traces("REQ-015-005")
@pytest.mark.parametrize(
    ("event", "exit", "verdict", "message", "warns"),
    [
        ("PreToolUse", Exit(0, DENY, ""), "deny", "no", False),
        ("PreToolUse", Exit(1, DENY, ""), "deny", "no", True),
        ("PreToolUse", Exit(2, specific(permissionDecision="allow"), "no\n"), "deny", "no", False),
        ("PreToolUse", Exit(0, '{"decision": "block", "reason": "no"}', ""), "deny", "no", True),
        ("PreToolUse", Exit(0, '{"decision": "approve"}', ""), "allow", "", True),
        ("PreToolUse", Exit(0, specific(additionalContext="hm"), ""), "note", "hm", False),
        ("PreToolUse", Exit(0, "{}", ""), "passthrough", "", False),
        ("PreToolUse", Exit(0, "hello", "a log line"), "passthrough", "", False),
        ("PreToolUse", Exit(0, '{"continue": false}', ""), "halt", "", False),
        ("Stop", Exit(0, '{"decision": "block", "reason": "no"}', ""), "deny", "no", False),
        ("SessionStart", Exit(0, "hello\n", ""), "note", "hello", False),
        (
            "PermissionRequest",
            Exit(0, specific("PermissionRequest", decision={"behavior": "allow"}), ""),
            "allow",
            "",
            False,
        ),
    ],
)
def test_an_answer_that_the_client_accepts(event, exit, verdict, message, warns):
    answer = read_answer(event, exit)
    assert answer.verdict == verdict
    assert answer.message == message
    assert bool(answer.warning) == warns


@pytest.mark.traces("REQ-015-006")
@pytest.mark.parametrize(
    "stdout",
    [
        f"checking\n{DENY}",
        DENY + DENY,
        DENY[:-1],
        '{"permissionDecision": "deny"}',
        '{"decision": "deny"}',
        '{"hookSpecificOutput": {"permissionDecision": "deny"}}',
        specific("Stop", permissionDecision="deny"),
        specific(permissionDecision="block"),
        specific(permissionDecision="defer"),
        specific(permissionDecision="deny", permissionDecisionReason=None),
    ],
)
def test_an_answer_that_the_client_discards(stdout):
    answer = read_answer("PreToolUse", Exit(0, stdout, ""))
    assert answer.verdict == "error"
    assert "would discard" in answer.message


@pytest.mark.traces("REQ-015-006")
def test_a_refusal_that_has_no_effect():
    assert read_answer("SessionStart", Exit(2, "", "no")).verdict == "error"
    assert read_answer("PreToolUse", Exit(0, DENY, ""), is_async=True).verdict == "error"

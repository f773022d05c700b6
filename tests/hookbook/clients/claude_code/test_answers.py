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


def beside_a_denial(**fields):
    return json.dumps(json.loads(DENY) | fields)


@pytest.mark.traces("REQ-015-006", "REQ-015-141")
@pytest.mark.parametrize(
    ("event", "exit", "why"),
    [
        ("PreToolUse", Exit(0, beside_a_denial(systemMessage=None), ""), "`systemMessage` cannot be null"),
        ("PreToolUse", Exit(0, beside_a_denial(suppressOutput=1), ""), "`suppressOutput` cannot be 1"),
        ("PreToolUse", Exit(0, beside_a_denial(decision="deny"), ""), "use block or approve"),
        ("PreToolUse", Exit(0, beside_a_denial(**{"async": True}), ""), "waits for no answer"),
        ("PreToolUse", Exit(0, beside_a_denial(score=float("nan")), ""), "not exactly one JSON object"),
        ("PermissionRequest", Exit(2, "", "no"), "exit status 2 refuses nothing"),
        ("PermissionRequest", Exit(0, '{"decision": "block"}', ""), "a top-level `decision` refuses nothing"),
        ("PermissionRequest", Exit(0, specific("PermissionRequest"), ""), "must hold `decision`"),
        ("SessionEnd", Exit(0, specific("SessionEnd", additionalContext="hm"), ""), "takes no `hookSpecificOutput`"),
        ("CwdChanged", Exit(0, specific("CwdChanged", additionalContext="hm"), ""), "means nothing on CwdChanged"),
        ("WorktreeCreate", Exit(0, specific("WorktreeCreate", worktreePath="/x"), ""), "path alone"),
    ],
)
def test_an_answer_that_does_nothing_on_its_event(event, exit, why):
    answer = read_answer(event, exit)
    assert answer.verdict == "error"
    assert why in answer.message


@pytest.mark.traces("REQ-015-005", "REQ-015-141")
@pytest.mark.parametrize(
    ("event", "status", "stdout", "verdict", "message"),
    [
        ("PreToolUse", 2, DENY, "deny", "no"),
        ("PreToolUse", 2, beside_a_denial(systemMessage=None), "deny", "stderr"),
        ("PreToolUse", 0, beside_a_denial(unknown=None), "deny", "no"),
        ("PreToolUse", 1, specific(additionalContext="hm"), "note", "hm"),
        ("PreSkillShellCommand", 0, specific("PreSkillShellCommand", permissionDecision="ask"), "deny", ""),
        ("PreSkillShellCommand", 0, specific("PreSkillShellCommand", permissionDecision="allow"), "passthrough", ""),
        (
            "PermissionRequest",
            2,
            specific("PermissionRequest", decision={"behavior": "deny", "message": "no"}),
            "deny",
            "no",
        ),
        ("PreModelSwitch", 0, specific("PreModelSwitch", permissionDecision="deny"), "deny", ""),
        ("Elicitation", 0, specific("Elicitation", action="decline"), "deny", ""),
        ("Elicitation", 0, specific("Elicitation", action="accept", content={}), "allow", ""),
        ("UserPromptExpansion", 0, "hm", "note", "hm"),
        ("UserPromptSubmit", 0, '{"continue": false, "stopReason": "no"}', "deny", "no"),
    ],
)
def test_an_answer_in_its_event_s_own_form(event, status, stdout, verdict, message):
    answer = read_answer(event, Exit(status, stdout, "stderr"))
    assert answer.verdict == verdict
    assert answer.message == message


@pytest.mark.traces("REQ-015-005")
def test_a_part_that_is_lost_beside_a_denial_earns_a_warning():
    stdout = specific("PreSkillShellCommand", permissionDecision="deny", additionalContext="hm")
    answer = read_answer("PreSkillShellCommand", Exit(0, stdout, ""))
    assert answer.context == ""
    assert "`additionalContext` means nothing" in answer.warning


@pytest.mark.traces("REQ-015-005")
@pytest.mark.parametrize(
    ("stdout", "is_unnoticed"),
    [(DENY[:-2], True), (f"checking\n{DENY}", True), (beside_a_denial(reason=None), False), (DENY + DENY, False)],
)
def test_which_errors_the_client_takes_for_silence(stdout, is_unnoticed):
    assert read_answer("PreToolUse", Exit(0, stdout, "")).is_unnoticed == is_unnoticed

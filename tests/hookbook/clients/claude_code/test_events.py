"""Whatever else knows about events, held against the table."""

import json

import pytest

from hookbook.clients.claude_code.answers import read_answer
from hookbook.clients.claude_code.events import EVENTS
from hookbook.clients.claude_code.payloads import make_payload
from hookbook.clients.process import Exit
from hooklib import Decision
from hooklib.clients.claude_code import render
from support.cli import hookbook
from support.repos import Repo, fenced

# hooklib prints only JSON, and does not overrule a user's reply.
NOT_GIVEN = {("PreCompact", "note"), ("ElicitationResult", "allow")}


@pytest.mark.traces("REQ-018-140")
@pytest.mark.parametrize("verdict", ["deny", "ask", "allow", "note"])
def test_hooklib_gives_each_verdict_where_the_client_takes_it_and_is_valid_elsewhere(verdict):
    decision, on_trial = Decision(verdict, "rule", "Found.", context="More."), Decision("deny", "new", "Found.")
    for event in EVENTS.keys() - {"WorktreeCreate"}:
        answer = read_answer(event, Exit(0, json.dumps(render("hook", event, decision, on_trial)), ""))
        is_taken = verdict in EVENTS[event].verdicts and (event, verdict) not in NOT_GIVEN
        assert answer.verdict == (verdict if is_taken else "passthrough"), event
        assert answer.warning == "", event


@pytest.mark.traces("REQ-018-140")
def test_a_note_that_cannot_reach_the_model_is_shown_to_the_user():
    assert render("hook", "SessionEnd", Decision("note", "rule", "Bye."), None) == {"systemMessage": "[hook/rule] Bye."}


@pytest.mark.traces("REQ-015-140")
def test_a_payload_s_paths_lie_in_the_project():
    payload = make_payload("InstructionsLoaded", "", {}, cwd="/home/dev/shop", home="/home/dev")
    assert payload["file_path"] == "/home/dev/shop/CLAUDE.md"


@pytest.mark.traces("REQ-015-140")
def test_a_payload_holds_the_field_that_its_matcher_tests():
    lacking = [name for name, event in EVENTS.items() if event.matches and event.matches not in event.fields]
    assert {EVENTS[name].matches for name in lacking} == {"tool_name"}


def script(tmp_path, event, type, kind, body="true"):
    header = f"""\
        summary = "Answers."
        type = "{type}"
        status = "active"
        on = [{{ event = "{event}" }}]
        [[rule]]
        id = "answer"
        summary = "Answers."
        {kind} = [{{ event = "{event}" }}]
    """
    return Repo(tmp_path).write("hooks/answers.sh", fenced(header) + body)


@pytest.mark.traces("REQ-010-141")
@pytest.mark.parametrize(
    ("event", "type", "kind", "doing"),
    [("SessionEnd", "context", "notes", "tell the model anything"), ("Stop", "block", "asks", "ask the user")],
)
def test_an_example_cannot_expect_what_its_event_does_not_take(tmp_path, event, type, kind, doing):
    [finding] = script(tmp_path, event, type, kind).findings()
    assert f"on {event} the client lets no hook {doing}" in finding


@pytest.mark.traces("REQ-015-141")
def test_a_declined_question_needs_no_reason(tmp_path):
    answer = json.dumps({"hookSpecificOutput": {"hookEventName": "Elicitation", "action": "decline"}})
    repo = script(tmp_path, "Elicitation", "block", "blocks", f"echo '{answer}'")
    assert hookbook("test", "--root", repo.root).stdout == "1 example: 1 passed.\n"

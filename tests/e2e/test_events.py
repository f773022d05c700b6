"""The table of events, held against the real client: its payloads, its matchers, and what each answer does."""

import json
import shlex
from itertools import count

import pytest

from e2e.client import bash
from e2e.occasions import OF_EVENT, group, occasions
from hookbook.clients.claude_code.answers import read_answer
from hookbook.clients.claude_code.events import EVENTS, TOOL_EVENTS
from hookbook.clients.claude_code.matchers import fires
from hookbook.clients.claude_code.payloads import make_payload
from hookbook.clients.process import Exit

WORDS = "<words>"  # becomes a text of its own in each trial, to look for in what the model is sent
BLOCK = {"decision": "block", "reason": WORDS}
OPTIONAL_FIELDS = {"permission_suggestions", "trigger_file_path", "via"}
TOOL_MATCHERS = [
    *("Bash", "bash", "Read | Bash", "Read, Bash", "Read\t,Bash", "Bash Read", "Bash, mcp__.*", "as", "é|as", "a-b|as"),
    *("(?<x>Bash)", "(?i:bash)", "^[^]+$", "(?i)bash", "(?P<x>Bash)", r"\ABash\Z", "Bash++", r"\p{L}+", "(", "Task"),
]
SUBAGENT = "Agent", {"description": "Idle", "prompt": "Idle.", "run_in_background": False}
_trials = count()


def printing(output, status=0):
    return Exit(status, json.dumps(output), "")


def specific(event, **fields):
    return {"hookSpecificOutput": {"hookEventName": event, **fields}}


def answers_to_try(event):
    known = EVENTS[event]
    answers = {"plain": Exit(0, WORDS, ""), "context": printing(specific(event, additionalContext=WORDS))}
    if event in ("ConfigChange", "FileChanged"):  # Each trial waits a second for the client's file watcher.
        del answers["context"]
    if known.refusal != "ignored":
        answers |= {"exit 2": Exit(2, "", WORDS), "block": printing(BLOCK)}
    if known.refusal == "blocks" and event != "ConfigChange":
        answers |= {"halt": printing({"continue": False}), "block beside": printing(BLOCK | specific(event))}
    for value in known.choice.verdicts.keys() if known.choice else ():
        chosen = value
        for key in reversed(known.choice.at):
            chosen = {key: chosen}
        answers[value] = printing(specific(event, **chosen))
    return answers


def disagreements(running, event, answers):
    """Each answer that does something else in the client than `read_answer` says."""
    known = EVENTS[event]
    for name, exit in answers.items():
        words, first_turn = f"trial-{next(_trials)}-words", len(running.turns)
        exit = Exit(exit.status, exit.stdout.replace(WORDS, words), exit.stderr.replace(WORDS, words))
        with running.answering(event, exit):
            stopped = running.fire(event) is False
        answer = read_answer(event, exit)
        refuses = answer.verdict in ("deny", "ask") and known.refusal == "blocks"
        if stopped != (refuses or (answer.verdict == "note" and known.note_forces_turn)):
            yield f"{event}, {name}: read as {answer.verdict}, and stopped is {stopped}"
        if name in ("plain", "context") or known.refusal == "feedback" or event == "PreToolUse":
            if "Compact" not in event:  # Later turns see the output of `/compact`, which quotes its hooks.
                running.say("Go on.")
            heard = any(words in request for turn in running.turns[first_turn:] for request in turn.requests)
            if heard != (words in answer.message + answer.context and answer.verdict != "error"):
                yield f"{event}, {name}: read as {answer.verdict}, and heard is {heard}"


@pytest.mark.traces("REQ-015-141")
@pytest.mark.parametrize("batch", range(3))
def test_each_answer_does_what_it_is_read_as(claude, batch):
    events = [event for event in OF_EVENT if event != "WorktreeCreate"][batch::3]
    with occasions(claude) as running:
        assert [each for event in events for each in disagreements(running, event, answers_to_try(event))] == []


@pytest.mark.traces("REQ-015-005", "REQ-015-006")
def test_a_flaw_voids_a_denial_exactly_where_it_is_read_to(claude):
    fields = {"permissionDecision": "deny", "permissionDecisionReason": WORDS}
    denial = specific("PreToolUse", **fields)
    beside = [{"systemMessage": None}, {"continue": 0}, {"decision": "deny"}, {"async": True}, {"unknown": None}]
    answers = [
        *(printing(denial | extra) for extra in beside),
        printing(specific("PreToolUse", **fields, updatedInput=[])),
        printing(denial | {"unknown": float("nan")}),
        printing(specific("PreToolUse", permissionDecision="deny") | {"reason": WORDS}),
        printing(denial, status=1),
        printing(denial, status=2),
        printing(specific("PreToolUse", additionalContext=WORDS), status=1),
        Exit(2, json.dumps({"decision": "block"}), WORDS),
        Exit(2, json.dumps({"systemMessage": None}), WORDS),
        Exit(0, "\N{BYTE ORDER MARK}" + json.dumps(denial), ""),
        Exit(0, f"Checking.\n{json.dumps(denial)}", ""),
    ]
    with occasions(claude) as running:
        assert list(disagreements(running, "PreToolUse", {repr(exit): exit for exit in answers})) == []
        # Of its answers, only a bare path works.
        assert running.fire("WorktreeCreate")
        as_json = printing(specific("WorktreeCreate", worktreePath=str(running.folder / "tree")))
        with running.answering("WorktreeCreate", as_json):
            assert not running.fire("WorktreeCreate")


@pytest.fixture(scope="module")
def toured(new_client):
    """A client that has fired every event that it can, and the matchers that ran, each with its payload."""
    claude = new_client()
    log = claude.scratch / "matched"
    tried = [("PreToolUse", matcher) for matcher in TOOL_MATCHERS]
    for event in (*OF_EVENT, "Setup"):
        if event not in ("PreToolUse", "FileChanged", "WorktreeCreate"):
            tried += [(event, matcher) for matcher in ("nothing", *EVENTS[event].values)]
    tried += [("PreModelSwitch", "^claude-haiku"), ("StopFailure", "unknown"), ("Elicitation", "asking")]
    hooks = [
        (event, group("sh", "-c", f"echo {index} >> {shlex.quote(str(log))}", matcher=matcher))
        for index, (event, matcher) in enumerate(tried)
    ]
    context = json.dumps(specific("Setup", additionalContext="words of Setup"))
    with occasions(claude, [*hooks, ("Setup", group("echo", context))]) as running:
        running.say("Go.", bash("ls"), SUBAGENT)
        for event in OF_EVENT:
            running.fire(event)
    return running, tried, {tried[int(index)] for index in log.read_text().split()}


@pytest.mark.traces("REQ-010-005", "REQ-010-140")
def test_a_matcher_fires_where_it_is_read_to(toured):
    running, tried, fired = toured
    assert fired == {(e, matcher) for e, matcher in tried if any(fires(e, matcher, p) for p in running.payloads(e))}


@pytest.mark.traces("REQ-015-140")
@pytest.mark.parametrize("event", [*OF_EVENT, "Setup"])
def test_an_example_s_payload_has_the_client_s_fields(toured, event):
    sent = toured[0].payloads(event)
    made = make_payload(event, "Bash" if event in TOOL_EVENTS else "", {}, cwd="/project", home="/home")
    always_sent = set.intersection(*map(set, sent)) - OPTIONAL_FIELDS
    if event == "InstructionsLoaded":  # The sample is of the load at the start, which comes before any prompt.
        always_sent -= {"prompt_id", "effort", "model", "context_window"}
    assert always_sent - set(made) == set()
    assert set(made) - set().union(*sent) - OPTIONAL_FIELDS == set()


@pytest.mark.traces("REQ-015-141")
def test_whether_context_from_setup_reaches_the_model(toured):
    heard = any("words of Setup" in request for turn in toured[0].turns for request in turn.requests)
    assert heard == EVENTS["Setup"].takes_context

"""Hooks with no script, and `if`, in the real client."""

import json
import shlex

import pytest

from e2e.client import ROUTES, bash
from e2e.occasions import OF_EVENT, occasions
from hookbook.clients.claude_code.conditions import lets_through
from hookbook.clients.claude_code.events import ASK_A_MODEL, handler_problem
from support.conditions import COMMAND_CONDITIONS, COMMANDS, PATH_CONDITIONS, PATHS
from support.repos import Repo

ONE_LINER = """\
summary = "Refuses to touch."
type = "block"
status = "active"
on = [{ event = "PreToolUse", matcher = "Bash", if = "Bash(touch *)", statusMessage = "Looking" }]
handler = { type = "command", command = "echo \\"[no_touch/touch] Not in ${CLAUDE_PROJECT_DIR}.\\" >&2; exit 2" }

[[rule]]
id = "touch"
summary = "Nothing is touched."
blocks = ["touch a"]
"""
PROMPT = """\
summary = "Has a model look at each mkdir."
type = "block"
status = "active"
on = [{ event = "PreToolUse", matcher = "Bash", if = "Bash(mkdir *)" }]
handler = { type = "prompt", prompt = "<ask refuse> $ARGUMENTS", timeout = 5, continueOnBlock = true }
"""


@pytest.mark.traces("REQ-012-275")
def test_a_condition_lets_through_what_it_is_said_to(claude, monkeypatch):
    monkeypatch.setenv("HOME", str(claude.home))
    conditions, folder = [*COMMAND_CONDITIONS, *PATH_CONDITIONS], claude.scratch
    handlers = [
        {"type": "command", "if": condition, "command": f"cat >> {shlex.quote(f'{folder}/{number}.jsonl')}"}
        for number, condition in enumerate(conditions)
    ]
    everything = {"type": "command", "command": f"cat >> {shlex.quote(f'{folder}/all.jsonl')}; exit 2"}
    (claude.config / "settings.json").write_text(
        json.dumps({"hooks": {"PreToolUse": [{"hooks": [*handlers, everything]}]}})
    )
    calls = [
        *map(bash, COMMANDS),
        *(("Write", {"file_path": f"{claude.project}/{path}", "content": ""}) for path in PATHS),
    ]
    calls += [("Read", {"file_path": str(claude.write(".env"))})]
    calls += [("Monitor", {"command": "touch a", "description": "A canary", "timeout_ms": 1000})]
    claude.session(*calls)

    def received(name):
        log = folder / f"{name}.jsonl"
        return [json.loads(line) for line in log.read_text().splitlines()] if log.exists() else []

    assert len(received("all")) == len(calls)
    wrong = [
        (condition, payload["tool_input"], said)
        for number, condition in enumerate(conditions)
        for fired in [{payload["tool_use_id"] for payload in received(number)}]
        for payload in received("all")
        if (said := lets_through(condition, payload)) not in (None, payload["tool_use_id"] in fired)
    ]
    assert not wrong, "\n".join(map(str, wrong))


@pytest.mark.traces("REQ-012-270", "REQ-012-274")
@pytest.mark.parametrize("route", ROUTES)
def test_hooks_with_no_script_work_once_deployed(claude, tmp_path, route):
    repo = Repo(tmp_path / "repo").write("hooks/no_touch.hook.toml", ONE_LINER).write("hooks/wise.hook.toml", PROMPT)
    claude.hookbook(repo, "deploy", *ROUTES[route])
    touch, mkdir, echo = claude.session(bash("touch a"), bash("mkdir b"), bash("echo c"), allow=["Bash"]).outcomes
    assert f"[no_touch/touch] Not in {claude.project}." in touch.text
    assert "The scripted model says so." in mkdir.text
    assert echo.text == "c"
    rows = json.loads(claude.hookbook(repo, "status", "--format", "json"))["hooks"]
    assert [(row["hook"], row["loaded"], row["live"]) for row in rows] == [
        ("no_touch", True, True),
        ("wise", True, None),
    ]

    assert "Verdict: deny, by no_touch/touch" in claude.tool("hookbook", "explain", "touch a", "--hook", "no_touch")

    claude.hookbook(repo, "undeploy")
    assert not any(each.refused for each in claude.session(bash("touch a"), bash("mkdir b"), allow=["Bash"]).outcomes)


@pytest.mark.traces("REQ-012-272")
def test_a_model_is_asked_on_the_events_where_it_is_said_to_be(claude):
    events = [event for event in OF_EVENT if event != "WorktreeCreate"]  # A hook there replaces the creation.
    handlers = {event: [{"type": kind, "prompt": f"<ask {kind}-{event}>"} for kind in ASK_A_MODEL] for event in events}
    groups = [
        (event, {"matcher": "watched" * (event == "FileChanged"), "hooks": own}) for event, own in handlers.items()
    ]
    with occasions(claude, groups) as running:
        for event in {OF_EVENT[event]: event for event in events}.values():
            running.fire(event)
    expected = {f"{kind}-{event}" for event in events for kind in ASK_A_MODEL if not handler_problem(event, kind)}
    assert set((claude.scratch / "asked").read_text().split()) == expected

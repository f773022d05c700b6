import json

import pytest

from hooklib import Event, allow, ask, deny
from hooklib.runtime import log
from hooklib.runtime.policy import HookPolicy
from hooklib.runtime.protocol import keep_log
from support.shell import payload

TOKEN = "ghp_" + "a1B2" * 9


@pytest.fixture
def file(home):
    (home / ".claude").mkdir()
    return home / ".claude/hookbook/team/log.jsonl"


def call(event, decision, probe=None, logs=True, **entry):
    policy = HookPolicy({"name": "team", "rules": [], "log": logs, "hooks": {"guard": entry}}, "guard", probe)
    event = Event(event)
    keep_log(policy, event, policy.settle(lambda *_: decision, event), event.places.config)


def entries(file):
    return [json.loads(line) for line in file.read_text().splitlines()]


@pytest.mark.traces("REQ-056-385")
def test_refusals_prompts_and_trials_are_logged(file):
    call(payload("rm x"), deny("delete", "No."))
    call(payload("git push"), ask("push", "Sure?"), trial=True)
    call(payload("ls"), allow("read", "Fine."))
    logged = [(each["input"]["command"], each["verdict"], each["trial"]) for each in entries(file)]
    assert logged == [("rm x", "deny", False), ("git push", "ask", True)]


@pytest.mark.traces("REQ-056-385")
@pytest.mark.parametrize("how", [{"logs": False}, {"probe": "deployed"}])
def test_nothing_is_logged_unasked_or_for_a_test(file, how):
    call(payload("rm x"), deny("delete", "No."), **how)
    assert not file.parent.exists()


def tool(name, **input):
    return {"hook_event_name": "PreToolUse", "tool_name": name, "tool_input": input, "cwd": "/work"}


@pytest.mark.traces("REQ-056-386")
@pytest.mark.parametrize(
    ("event", "message", "secret"),
    [
        (payload(f"git push https://{TOKEN}@example.com"), f"`{TOKEN}`", TOKEN),
        (payload(f"echo {TOKEN}"), f"`echo ghp_a1 [...] {TOKEN[-12:]}`", TOKEN[-12:]),
        (payload("PASSWORD=hunter22 deploy"), "It uses `hunter22`.", "hunter22"),
        (payload("login --password hunter22"), "", "hunter22"),
        (payload("curl -u dev:hunter22 example.com"), "", "hunter22"),
        (payload("mysql -uroot -phunter22 shop"), "", "hunter22"),
        (payload("docker login -u dev -p hunter22 registry.example"), "", "hunter22"),
        (payload("redis-cli -h cache -a hunter22 flushall"), "", "hunter22"),
        (payload("aws configure set aws_secret_access_key hunter22"), "", "hunter22"),
        (payload("PGPASSWORD='hunter 22!' psql"), "", "22!"),
        (payload("x" * (log.MAX_TEXT - 20) + " " + TOKEN), "", TOKEN[:12]),
        (tool("Write", file_path="/work/.env", content="DB=hunter22"), "", "hunter22"),
        (tool("MultiEdit", file_path="/work/a.py", edits=[{"new_string": TOKEN}]), "", TOKEN),
        (tool("mcp__db__login", user={"password": "hi"}), "", '"hi"'),
        ({"hook_event_name": "UserPromptSubmit", "prompt": f"Use {TOKEN}"}, "", TOKEN),
    ],
    ids=lambda value: "",
)
def test_no_secret_is_written(file, event, message, secret):
    call(event, deny("rule", message))
    assert secret not in file.read_text()
    assert "[masked]" in file.read_text()


@pytest.mark.traces("REQ-056-387")
def test_the_log_is_private_and_bounded(file, monkeypatch):
    monkeypatch.setattr(log, "MAX_BYTES", 2000)
    for number in range(40):
        call(payload(f"rm {number}"), deny("delete", "No."))
    files = sorted(file.parent.iterdir())
    assert [each.name for each in files] == ["log.jsonl", "log.jsonl.1"]
    assert all(each.stat().st_size <= 2000 for each in files)
    assert all(each.stat().st_mode & 0o777 == 0o600 for each in files)
    assert entries(file)[-1]["input"]["command"] == "rm 39"


@pytest.mark.traces("REQ-056-387")
def test_one_entry_is_bounded(file):
    call(tool("MultiEdit", edits=["x" * 5000] * 100), deny("rule", "y" * 100_000))
    assert file.stat().st_size < log.MAX_ENTRY


def test_a_link_in_the_log_s_place_is_not_followed(file, tmp_path):
    file.parent.mkdir(parents=True)
    file.symlink_to(tmp_path / "other")
    call(payload("rm x"), deny("delete", "No."))
    assert not (tmp_path / "other").exists()

import json

import pytest

from hookbook.replay import run
from support.cli import hookbook
from support.git import commit
from support.history import deciding_repo, tool_use, write_commands, write_rows
from support.own_hooks import script
from support.repos import Repo

HEADER = """\
summary = "Rewrites and remembers."
type = "block"
status = "active"
on = [{ event = "PreToolUse", matcher = "Bash|Write" }, { event = "PostToolUse", matcher = "Bash" }]

[[rule]]
id = "to"
summary = "The words after `to` are run."
rewrites = [{ command = "a to b", to = "b" }]

[[rule]]
id = "tests-first"
summary = "A release needs a test."
blocks = ["release"]
"""
BODY = """
if event.name == "PostToolUse":
    event.state["tested"] = event.state.get("tested") or event.command == "pytest"
elif event.tool == "Write":
    return rewrite("to", "Moved.", input={"file_path": "/b", "content": "private"})
elif " to " in event.command:
    return rewrite("to", "Changed.", input={"command": event.command.partition(" to ")[2]})
elif event.command == "release" and not event.state.get("tested"):
    return deny("tests-first", "Untested.")
"""


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return deciding_repo(tmp_path_factory.mktemp("repo")).hook("ours.py", HEADER, script(BODY)).root


@pytest.mark.traces("REQ-019-249", "REQ-019-231")
def test_explain_shows_a_rewrite_and_the_prompt_that_it_needs(root):
    output = hookbook("explain", "--root", root, "ls to make").stdout
    assert "rewrites to  make" in output
    assert "Verdict: ask, by ours/to" in output
    assert "The call is rewritten to: make" in output


@pytest.mark.traces("REQ-019-251")
@pytest.mark.parametrize(
    ("command", "fields", "verdict"),
    [
        ("ls", {"updatedInput": {"command": "make"}}, "ask"),
        ("ls", {"updatedInput": {"command": "make"}, "permissionDecision": "allow"}, "allow"),
        ("a", {"updatedInput": {"command": "rm x"}, "permissionDecision": "allow"}, "deny"),
    ],
)
def test_a_shell_script_s_rewrite_is_put_before_the_set(tmp_path, command, fields, verdict):
    output = json.dumps({"hookSpecificOutput": {"hookEventName": "PreToolUse", **fields}})
    repo = deciding_repo(tmp_path).hook("ours.sh", HEADER.rpartition("[[rule]]")[0], f"echo '{output}'")
    report = hookbook("explain", "--root", repo.root, "--hook", "ours", "--format", "json", command).json
    assert report["verdict"] == verdict
    assert report["rewritten"] == ([] if verdict == "deny" else ["make"])


def test_a_rewrite_of_a_file_s_content_is_not_printed(root):
    call = json.dumps({"tool_name": "Write", "tool_input": {"file_path": "a"}})
    report = hookbook("explain", "--root", root, "--format", "json", stdin=call).json
    assert report["rewritten"] == ['{"content": "…", "file_path": "/b"}']


@pytest.mark.traces("REQ-019-249")
def test_replay_shows_rewrites_with_tokens_masked(root, tmp_path):
    calls = write_commands(tmp_path / "a.jsonl", "a to b", "a to rm x", "ls to ls ghp_" + "a1" * 18, "c")
    rows = hookbook("replay", calls, "--root", root, "--format", "json").json["calls"]
    assert [row["verdict"] for row in rows] == ["passthrough", "deny", "allow", "passthrough"]
    assert [row.get("rewritten") for row in rows] == ["b", None, "ls [masked]", None]


@pytest.mark.traces("REQ-019-249")
def test_a_review_shows_a_new_rewrite_although_no_verdict_differs(tmp_path):
    commit(deciding_repo(tmp_path / "repo").root)
    repo = Repo(tmp_path / "repo").hook("ours.py", HEADER, script(BODY))
    output = hookbook(
        "replay", write_commands(tmp_path / "a.jsonl", "a to b"), "--root", repo.root, "--against", "HEAD"
    )
    assert "No verdict differs from HEAD. Rewritten differently: 1." in output.stdout
    assert "Most frequent changes to a rewrite\n        1  a to b -> b" in output.stdout


@pytest.mark.traces("REQ-019-250", "REQ-019-237")
def test_the_state_follows_each_conversation(root, tmp_path, home, monkeypatch):
    monkeypatch.setattr(run, "_BATCH_CALLS", 1)
    write_rows(tmp_path / "a.jsonl", tool_use("release", "1"), tool_use("pytest"), tool_use("release", "2"))
    write_rows(tmp_path / "b.jsonl", tool_use("release", "3"))
    rows = hookbook("replay", tmp_path, "--root", root, "--format", "json").json["calls"]
    assert [row["verdict"] for row in rows] == ["deny", "passthrough", "passthrough", "deny"]
    assert list(home.iterdir()) == []

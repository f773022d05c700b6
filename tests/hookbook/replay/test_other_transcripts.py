"""The transcripts of Codex, Gemini CLI and Copilot CLI, in the rows that those clients write."""

import json

import pytest

from hookbook.replay.transcripts import History, find_transcripts

pytestmark = pytest.mark.traces("REQ-080-532")

PATCH = "*** Begin Patch\n*** Add File: a\n+x\n*** Update File: b\n@@\n-1\n+2\n*** Delete File: c d\n*** End Patch\n"
PATCHED = [
    ("Write", {"file_path": "/p/a", "content": "x\n"}, "/p"),
    ("Edit", {"file_path": "/p/b", "old_string": "1", "new_string": "2", "replace_all": False}, "/p"),
    ("Bash", {"command": "rm -- 'c d'"}, "/p"),
]


def replayed(file, *rows):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text("".join(json.dumps(row) + "\n" for row in rows))
    history = History(find_transcripts([]), "/elsewhere")
    calls = list(history)
    assert {call.project for call in calls} == {"/p"}
    return [(call.tool, call.payload["tool_input"], call.payload["cwd"]) for call in calls], history.skipped


def test_codex_s_calls_count_once_whether_they_ran_or_not(home):
    def asked(id, arguments):
        call = {"type": "function_call", "name": "exec_command", "call_id": id, "arguments": arguments}
        return {"type": "response_item", "payload": call}

    def ran(id, command):
        item = {"type": "CommandExecution", "id": id, "command": ["bash", "-lc", command], "cwd": "file:///p/a%20b"}
        return {"type": "event_msg", "payload": {"item": item}}

    patch = {"type": "custom_tool_call", "name": "apply_patch", "call_id": "5", "input": PATCH}
    calls, skipped = replayed(
        home / ".codex/sessions/2026/01/02/rollout-1.jsonl",
        {"type": "session_meta", "payload": {"cwd": "/p"}},
        *(asked("1", '{"cmd": "ls", "workdir": "a b"}'), ran("1", "ls")),
        *(asked("2", '{"cmd": "rm x"}'), ran("3", "pwd"), asked("4", "{")),
        {"type": "response_item", "payload": patch},
    )
    shell = [("ls", "/p/a b"), ("rm x", "/p"), ("pwd", "/p/a b")]
    assert calls == [*(("Bash", {"command": command}, cwd) for command, cwd in shell), *PATCHED]
    assert skipped == {"damaged": 1}


def test_gemini_s_repeated_rows_count_once(home):
    (home / ".gemini/tmp/p").mkdir(parents=True)
    (home / ".gemini/tmp/p/.project_root").write_text("/p")
    shell = {"id": "1", "name": "run_shell_command", "args": {"command": "ls", "dir_path": "sub"}}
    read = {"id": "2", "name": "read_file", "args": {"file_path": "a"}}
    rows = [{"type": "gemini", "toolCalls": calls} for calls in ([shell], [shell, read])]
    calls, skipped = replayed(home / ".gemini/tmp/p/chats/session-1.jsonl", {"projectHash": "0"}, *rows)
    assert calls == [("Bash", shell["args"], "/p/sub"), ("Read", {"file_path": "/p/a"}, "/p")]
    assert not skipped


def test_copilot_s_calls_get_claude_code_s_fields(home):
    uses = [("create", {"path": "a", "file_text": "x\n"}), ("apply_patch", PATCH)]
    calls, _ = replayed(
        home / ".copilot/session-state/1/events.jsonl",
        {"type": "session.start", "data": {"context": {"cwd": "/p"}}},
        *({"type": "tool.execution_start", "data": {"toolCallId": n, "toolName": n, "arguments": a}} for n, a in uses),
    )
    assert calls == [PATCHED[0], *PATCHED]

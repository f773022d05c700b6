import json
from datetime import UTC, datetime, timedelta

import pytest

from hookbook import UsageError
from hookbook.replay import transcripts
from hookbook.replay.transcripts import History, find_transcripts, parse_since
from support.history import tool_use, write_commands, write_rows


def read(*files, since=None):
    history = History(files, "/here", since and parse_since(since))
    return list(history), dict(history.skipped)


@pytest.mark.traces("REQ-060-005")
def test_by_default_every_transcript_of_the_client_is_read_in_its_project(home):
    folder = home / ".claude/projects/-home-dev-my-app"
    rows = (tool_use("cd src", cwd="/home/dev/my_app"), tool_use("ls", cwd="/home/dev/my_app/src"))
    write_rows(folder / "s.jsonl", *rows)
    write_rows(folder / "s/subagents/agent-1.jsonl", tool_use("pwd", cwd="/home/dev/my_app/src"))
    calls, skipped = read(*find_transcripts([]))
    assert {(call.subject, call.payload["cwd"], call.project) for call in calls} == {
        ("cd src", "/home/dev/my_app", "/home/dev/my_app"),
        ("ls", "/home/dev/my_app/src", "/home/dev/my_app"),
        ("pwd", "/home/dev/my_app/src", "/home/dev/my_app"),
    }
    assert skipped == {}


@pytest.mark.traces("REQ-060-005")
def test_a_row_with_a_command_may_name_its_folder(tmp_path):
    calls, _ = read(write_rows(tmp_path / "c.jsonl", {"command": "ls", "cwd": "/a"}, {"command": "pwd"}))
    assert [(call.subject, call.project) for call in calls] == [("ls", "/a"), ("pwd", "/here")]


@pytest.mark.traces("REQ-060-007")
def test_bad_rows_are_counted_and_the_rest_is_read(tmp_path, monkeypatch):
    monkeypatch.setattr(transcripts, "LONGEST_ROW", 3000)
    no_input = {"type": "assistant", "message": {"content": [{"type": "tool_use", "name": "Bash"}, "text"]}}
    damaged = (json.dumps(tool_use("half"))[:50], "\0\0", "[" * 2900, no_input, {"type": "assistant"})
    unknown = ({"type": "queue-operation"}, [1], {"command": 5}, {"type": []})
    rows = (tool_use("ls"), *damaged, "", *unknown, tool_use("x" * 9000), {"type": "user"}, tool_use("\ud800"))
    calls, skipped = read(write_rows(tmp_path / "t.jsonl", *rows), tmp_path / "gone.jsonl")
    assert [(call.subject, call.source[-2:]) for call in calls] == [("ls", ":1"), ("\ud800", "14")]
    assert skipped == {"damaged": 5, "unknown": 4, "too_long": 1, "unreadable": 1}


def test_a_file_as_windows_saves_it_reads_the_same(tmp_path):
    (file := tmp_path / "c.jsonl").write_bytes(b'\xef\xbb\xbf{"command": "ls"}\r\n\r\n{"command": "cat \xc3\xa9"}')
    calls, skipped = read(file)
    assert [call.subject for call in calls] == ["ls", "cat é"]
    assert skipped == {}


@pytest.mark.traces("REQ-060-009")
def test_since_keeps_the_recent_calls(tmp_path):
    ages = {days: (datetime.now(UTC) - timedelta(days=days)).isoformat() for days in (1, 6, 8)}
    file = write_rows(tmp_path / "t.jsonl", *(tool_use(str(d), time=t) for d, t in ages.items()), {"command": "ls"})
    for since, expected in {
        "7d": ["1", "6"],
        "36h": ["1"],
        "2w": ["1", "6", "8"],
        "2001-02-03": ["1", "6", "8"],
    }.items():
        calls, skipped = read(file, since=since)
        assert [call.subject for call in calls] == expected
        assert skipped == {"undated": 1}


@pytest.mark.parametrize("text", ["7", "last week", "9" * 30 + "d", ""])
def test_a_time_that_cannot_be_read_is_refused(text):
    with pytest.raises(UsageError, match="is not a time"):
        parse_since(text)


def test_paths_without_transcripts_are_refused_and_a_file_is_read_once(tmp_path):
    for paths, message in (([], "no transcripts"), ([tmp_path / "x"], "does not exist"), ([tmp_path], "no .jsonl")):
        with pytest.raises(UsageError, match=message):
            find_transcripts(paths)
    file = write_commands(tmp_path / "c.jsonl", "ls")
    assert find_transcripts([tmp_path, file]) == [file]

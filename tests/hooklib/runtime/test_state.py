import json
import os
import subprocess
import sys
import time

import pytest

from hooklib import allow, deny
from hooklib.runtime import state
from hooklib.runtime.introspect import judge
from support.own_hooks import answer_of, script, seen_by_a_hook
from support.shell import HOOKS, payload


def call(session="one", command="ls"):
    return {**payload(command), "session_id": session}


def count(event):
    event.state["count"] = event.state.get("count", 0) + 1
    return event.state["count"]


def stored():
    return seen_by_a_hook(lambda event: dict(event.state), call())


@pytest.fixture
def states(home):
    return home / ".claude/hookbook/hookbook/state"


@pytest.fixture
def start(tmp_path):
    """Starts the hook `ours` as a process."""
    (tmp_path / "hooklib").symlink_to(HOOKS / "hooklib")

    def started(body):
        if not (tmp_path / "ours.py").exists():
            (tmp_path / "ours.py").write_text(script(body))
            (tmp_path / "call.json").write_text(json.dumps(call()))
        with (tmp_path / "call.json").open() as stdin:
            return subprocess.Popen([sys.executable, "-I", "-S", tmp_path / "ours.py"], stdin=stdin)

    return started


@pytest.mark.traces("REQ-019-232")
def test_each_hook_has_a_state_for_each_conversation():
    assert [seen_by_a_hook(count, call()) for _ in range(3)] == [1, 2, 3]
    assert seen_by_a_hook(count, call("two")) == 1
    assert seen_by_a_hook(count, call(), hook="other") == 1


def test_a_change_inside_a_value_is_kept():
    for name in "ab":
        seen_by_a_hook(lambda event, name=name: event.state.setdefault("files", []).append(name), call())
    assert stored() == {"files": ["a", "b"]}


def test_any_session_id_names_a_folder_of_its_own(states):
    sessions = ["../../x", "x", "a/b", "ab", "\0", "\ud800", "é" * 300]
    assert [seen_by_a_hook(count, call(session)) for session in sessions] == [1] * len(sessions)
    assert len(list(states.glob("*/state.json"))) == len(sessions)


def test_a_call_without_a_conversation_remembers_nothing():
    assert [seen_by_a_hook(count, payload("ls")) for _ in range(2)] == [1, 1]


@pytest.mark.traces("REQ-019-233")
def test_parallel_calls_take_turns(start):
    body = "import time\nn = event.state.get('count', 0)\ntime.sleep(0.03)\nevent.state['count'] = n + 1"
    for process in [start(body) for _ in range(6)]:
        process.wait()
    assert stored() == {"count": 6}


@pytest.mark.traces("REQ-019-234")
def test_a_call_that_is_killed_as_it_saves_leaves_the_old_state_unlocked(start):
    seen_by_a_hook(count, call())
    assert start("event.state['count'] = 9\nos.replace = lambda *_: os.kill(os.getpid(), 9)").wait() == -9
    assert seen_by_a_hook(count, call()) == 2


@pytest.mark.traces("REQ-019-234")
def test_a_call_that_fails_changes_nothing():
    assert answer_of(lambda event, _: count(event) / 0, call()).error
    assert stored() == {}


@pytest.mark.traces("REQ-019-235")
@pytest.mark.parametrize(("value", "cause"), [("x" * 64_000, "limit is 64,000"), ({1}, "set")], ids=["large", "set"])
@pytest.mark.parametrize(("decision", "survives"), [(deny("r", ""), True), (allow("r", ""), False)])
def test_what_cannot_be_stored_is_an_internal_error(value, cause, decision, survives):
    seen_by_a_hook(count, call())
    answer = answer_of(lambda event, _: event.state.update(more=value) or decision, call())
    assert cause in str(answer.error)
    assert bool(answer.decision) == survives
    assert stored() == {"count": 1}


def test_a_forked_child_does_not_keep_the_lock(states, monkeypatch):
    monkeypatch.setattr(state, "PATIENCE_SECONDS", 0.02)
    held = state.StoredState(str(states / "ours.one"))
    with open(os.dup(held._lock), "wb"):  # what a child has after a fork
        held.close(keep=False)
        assert stored() == {}


def test_a_lock_that_is_never_released_is_an_error(states, monkeypatch):
    monkeypatch.setattr(state, "PATIENCE_SECONDS", 0.02)
    held = state.StoredState(str(states / "ours.one"))
    with pytest.raises(TimeoutError, match="another call"):
        stored()
    held.close(keep=False)


@pytest.mark.parametrize("content", [b"", b'{"cou', b"[1]", b"\xff"])
def test_a_damaged_file_is_an_empty_state(states, content):
    seen_by_a_hook(count, call())
    (states / "ours.one/state.json").write_bytes(content)
    assert seen_by_a_hook(count, call()) == 1


def test_where_nothing_can_be_written_only_a_change_is_an_error(home):
    (home / ".claude").touch()
    assert stored() == {}
    with pytest.raises(NotADirectoryError):
        seen_by_a_hook(count, call())


@pytest.mark.traces("REQ-019-236")
def test_a_state_is_removed_once_nothing_has_used_it_for_30_days(states):
    for session in ("one", "old"):
        seen_by_a_hook(count, call(session))
        os.utime(states / f"ours.{session}", (time.time() - 31 * 24 * 3600,) * 2)
    stored()
    seen_by_a_hook(count, call("new"))
    assert sorted(folder.name for folder in states.iterdir()) == ["ours.new", "ours.one"]


@pytest.mark.traces("REQ-019-237")
def test_a_replay_works_on_a_copy(tmp_path):
    seen_by_a_hook(count, call())
    (tmp_path / "ours.py").write_text(script("event.state['count'] += 1\nreturn deny('r', str(event.state['count']))"))
    reasons = [judge([str(tmp_path / "ours.py")], call())[0]["reason"] for _ in range(2)]
    assert reasons == ["[ours/r] 2", "[ours/r] 3"]
    assert stored() == {"count": 1}

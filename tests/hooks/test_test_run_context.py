import pytest

from support.deployed import call, output
from support.shell import answer, payload


@pytest.mark.traces("REQ-050-011")
@pytest.mark.parametrize(
    ("command", "seen"),
    [
        ("cd a && timeout 60 python3 -m pytest | grep x | head", "head"),
        ("pytest | tail && echo ok", "tail"),
        ("pytest | tail; echo $?", "tail"),
        ("(cargo test; cargo build) 2>&1", "cargo"),
        ("npm test > log 2>&1\ncat log", "cat"),
        ("pytest && echo yes || echo no", "echo"),
        ("pytest || exit 0", "exit"),
        ("set -o pipefail; pytest | tail || :", ":"),
        ("set -o pipefail; set +o pipefail; pytest | tail", "tail"),
        ("set -o pipefail; sh -c 'pytest | tail'", "tail"),
        ("bash -c pytest | cat", "cat"),
        ("for i in 1 2; do go test | tail; done", "tail"),
        ("mvn clean test | tail", "tail"),
        ("(set -o pipefail; ls); pytest | tail", "tail"),
        ("setopt pipefail; pytest | tail", None),
        ("echo y | pytest", None),
        ("set -euo pipefail; pytest | tail; echo done", None),
        ("bash -o pipefail -c 'pytest | tail'", None),
        ("pytest | tail; exit ${PIPESTATUS[0]}", None),
        ("pytest; status=$?; ls", None),
        ('pytest || echo "failed: $?"', None),
        ("pytest || { echo failed; exit 1; }", None),
        ("if pytest; then echo yes; fi", None),
        ("go build | tail", None),
        ("pytest --version | head -1", None),
    ],
)
def test_the_note_names_the_command_whose_status_is_seen(command, seen):
    given = answer(command, "test_run_context")
    assert given["verdict"] == ("note" if seen else "passthrough")
    assert not seen or f"that of `{seen}`" in given["reason"]


@pytest.mark.traces("REQ-050-012")
def test_the_note_comes_once_in_a_conversation_and_decides_nothing():
    def ask(command, session):
        return output(call("test_run_context", {**payload(command), "session_id": session}))

    assert ask("pytest", "a") == {}
    assert set(ask("pytest | tail", "a")["hookSpecificOutput"]) == {"hookEventName", "additionalContext"}
    assert ask("go test || true", "a") == {}
    assert ask("pytest | tail", "../b")

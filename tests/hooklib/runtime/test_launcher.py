import json
import signal
import subprocess
import sys

import pytest

from hookbook.catalog.registration import registrations
from hookbook.staging.copy import working_files, write_copy
from hooklib.runtime.script_output import UNNAMED, ScriptOutput
from support.repos import HEADER, Repo, says
from support.shell import HOOKS, payload

LAUNCHED = "launcher = true\n" + HEADER.replace("timeout = 10", 'args = ["a b", "{}"]')
REFUSES = 'echo "[sh/delete] No." >&2; exit 2'
ECHOES = "cat; printf '%s|' \"${0##*/}\" \"$@\" >&2; printf '\\377'; exit 3"
WATCHED = '[hook.sh]\nverdicts.delete = "ask"\n'


@pytest.fixture
def launch(tmp_path):
    """Runs a shell hook as it is registered, under a policy."""

    def launch(body, policy="", event=None, header=LAUNCHED, damage=lambda folder: None):
        repo = Repo(tmp_path / "repo").hook("sh.sh", header, body + "\n").write("hooks/policy.toml", policy)
        catalog, folder = repo.catalog(), tmp_path / "copy"
        write_copy(catalog, working_files(catalog, catalog.deployable_hooks), folder)
        (folder / "hooklib").symlink_to(HOOKS / "hooklib")
        damage(folder)
        [registration] = registrations(catalog.hooks["sh"], sys.executable, str(folder))
        stdin = json.dumps(payload("rm x")).encode() if event is None else event
        return subprocess.run(registration.argv, input=stdin, capture_output=True, timeout=60, check=False)

    return launch


@pytest.mark.traces("REQ-056-360")
@pytest.mark.parametrize(
    ("policy", "event"),
    [("", b' {"a":  "\xff"}\n'), ("", b"not JSON"), (WATCHED, json.dumps(payload("x" * 200_000)).encode())],
    ids=["odd bytes", "no JSON", "watched"],
)
def test_everything_passes_through(launch, policy, event):
    done = launch(ECHOES, policy, event)
    assert done.stdout == event + b"\xff"
    assert done.stderr == b"sh.sh|a b|{}|"
    assert done.returncode == 3


@pytest.mark.traces("REQ-056-360")
@pytest.mark.parametrize("policy", ["", WATCHED], ids=["plain", "watched"])
def test_a_signal_that_python_ignores_still_ends_the_hook(launch, policy):
    assert launch("kill -PIPE $$", policy).returncode == -signal.SIGPIPE


@pytest.mark.traces("REQ-056-361")
def test_a_hook_on_trial_only_reports(launch):
    done = launch(REFUSES, '[hook.sh]\nstatus = "trial"\n')
    assert done.returncode == 0
    assert json.loads(done.stdout) == {"systemMessage": "[sh/delete] Trial: would deny. No."}


@pytest.mark.traces("REQ-056-361")
def test_a_hook_on_trial_changes_no_input(launch):
    rewrites = """echo '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "updatedInput": {}}}'"""
    assert launch(rewrites, '[hook.sh]\nstatus = "trial"\n').stdout == b""


@pytest.mark.traces("REQ-056-361")
def test_the_team_s_verdict_replaces_the_hook_s(launch):
    answer = json.loads(launch(REFUSES, WATCHED).stdout)["hookSpecificOutput"]
    assert answer["permissionDecision"] == "ask"
    assert answer["permissionDecisionReason"] == "[sh/delete] No."


@pytest.mark.traces("REQ-056-361")
def test_a_rule_that_is_off_says_nothing(launch):
    done = launch(says("deny"), '[hook.sh]\nverdicts.delete = "off"\n')
    assert (done.stdout, done.returncode) == (b"", 0)


@pytest.mark.traces("REQ-056-361")
def test_a_refusal_by_no_known_rule_stands(launch):
    assert launch("echo No. >&2; exit 2", '[hook.sh]\nverdicts.delete = "off"\n').returncode == 2


@pytest.mark.traces("REQ-056-362")
def test_a_call_leaves_its_mark(launch, home):
    (home / ".claude").mkdir()
    launch("true")
    assert (home / ".claude/hookbook/team/sh.fired").is_file()


@pytest.mark.traces("REQ-056-364")
def test_the_hook_runs_without_the_policy(launch):
    done = launch(REFUSES, damage=lambda folder: (folder / "policy.json").write_text("{"))
    assert done.returncode == 2
    assert b"internal error" in done.stderr


def test_a_missing_runner_is_named(launch):
    done = launch("true", header='runner = ["no-such-shell"]\n' + LAUNCHED)
    assert done.returncode == 127
    assert b"cannot start `no-such-shell`" in done.stderr


def specific(**fields):
    return {"hookSpecificOutput": fields}


@pytest.mark.traces("REQ-056-361")
@pytest.mark.parametrize(
    ("status", "stdout", "verdict", "found"),
    [
        (0, specific(permissionDecision="ask", permissionDecisionReason="Why"), "ask", "Why"),
        (0, specific(permissionDecision="allow"), "allow", ""),
        (2, specific(permissionDecision="allow"), "deny", "stderr"),
        (2, {"decision": "block", "reason": "Why"}, "deny", "Why"),
        (0, {"continue": False, "stopReason": "Why"}, "deny", "Why"),
        (0, specific(decision={"behavior": "deny", "message": "Why"}), "deny", "Why"),
        (0, specific(action="decline"), "deny", ""),
        (0, specific(additionalContext="Mind"), "note", "Mind"),
    ],
)
def test_each_form_of_an_answer_is_read(status, stdout, verdict, found):
    decision = ScriptOutput(status, json.dumps(stdout).encode(), b"stderr").decision("sh", "PreToolUse", {})
    assert decision.verdict == verdict
    assert decision.found == found


def test_plain_text_is_a_note_only_where_the_client_takes_it():
    output = ScriptOutput(0, b"Hello", b"")
    assert output.decision("sh", "SessionStart", {}).verdict == "note"
    assert output.decision("sh", "PreToolUse", {}) is None


@pytest.mark.parametrize(
    ("message", "rule"), [("No sudo", "sudo"), ("[sh/rm] No sudo", "rm"), ("No sudo rm", UNNAMED), ("No", UNNAMED)]
)
def test_a_rule_is_known_by_its_label_or_by_what_its_examples_expect(message, rule):
    output = ScriptOutput(2, b"", message.encode())
    assert output.decision("sh", "PreToolUse", {"sudo": ["sudo"], "rm": [" rm"]}).rule == rule

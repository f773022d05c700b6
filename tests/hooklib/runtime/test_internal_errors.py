"""An internal error must not let a danger through."""

import json
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hooklib import Event, allow, ask, deny, note
from hooklib.programs.index import FAMILIES
from hooklib.runtime.introspect import judge
from hooklib.runtime.policy import HookPolicy
from support.deployed import HookCopy, call, decision
from support.shell import HOOKS, answer, payload

GUARDS = ["intercept_bash", "bash_authorize"]
PROGRAMS = " ".join(FAMILIES.values()).split()


@pytest.mark.traces("REQ-070-001")
@pytest.mark.parametrize("hook", GUARDS)
def test_a_lone_surrogate_is_no_error(hook):
    assert decision(call(hook, payload('realpath "\ud800"; rm -rf ~'))) == "deny"


@pytest.mark.traces("REQ-070-001")
@given(st.sampled_from(PROGRAMS), st.sampled_from(["\ud800", "~\ud800/*", "-\ud800", "/\ud800/.. \udfff"]))
def test_no_program_fails_on_a_name_that_no_file_can_have(program, word):
    for hook in GUARDS:
        assert answer(f"{program} {word} > {word}; rm -rf ~", hook)["verdict"] == "deny"


@pytest.mark.traces("REQ-018-050")
@pytest.mark.parametrize("hook", GUARDS)
@pytest.mark.parametrize(
    ("broken", "command"),
    [
        ("programs.paths.real", "realpath a; rm -rf ~"),
        ("programs.paths.real", "find . -exec realpath a ';' -exec rm -rf ~ ';'"),
        ("programs.paths.real", "docker exec web realpath a && sh -c 'rm -rf ~'"),
        ("effects.builtins.absolute", "cd src && rm -rf ~"),
        ("effects.braces.expand_braces", "rm -rf {a,b} ~"),
        ("effects.braces.expand_braces", "for each in {a,b}; do rm -rf ~; done"),
        ("effects.expansion._apply", "name=${1%.py} rm -rf ~"),
    ],
)
def test_the_rest_of_a_line_is_judged_when_one_part_fails(hook, broken, command):
    with mock.patch(f"hooklib.{broken}", side_effect=KeyError("broken")):
        [given] = judge([str(HOOKS / f"{hook}.py")], payload(command))
    assert given["verdict"] == "deny"
    assert given["error"] == "KeyError: 'broken'"


@pytest.mark.traces("REQ-018-050")
def test_a_part_that_fails_is_unknown():
    with mock.patch("hooklib.programs.paths.real", side_effect=KeyError):
        effects = Event(payload("realpath a")).effects
    assert list(map(str, effects.unknowns)) == ["an internal error left a part of the command unread"]


def test_a_failed_analysis_is_not_charged_to_a_hook_that_did_not_ask_for_it():
    scripts = [str(HOOKS / f"{hook}.py") for hook in ("bash_authorize", "intercept_write")]
    with mock.patch("hooklib.programs.paths.real", side_effect=KeyError):
        answers = judge(scripts, payload("realpath a"))
    assert [each["verdict"] for each in answers] == ["error", "passthrough"]


def settle(decide, on_failure="pass"):
    policy = {"name": "team", "rules": [], "hooks": {"own": {"on_failure": on_failure}}}
    decided = HookPolicy(policy, "own").settle(decide, Event(payload("realpath a"))).decision
    return decided and decided.verdict


@pytest.mark.traces("REQ-018-051", "REQ-055-002")
@pytest.mark.parametrize(
    ("found", "on_failure", "expected"),
    [
        (deny, "pass", "deny"),
        (ask, "pass", "ask"),
        (allow, "pass", None),
        (note, "pass", None),
        (deny, "block", "deny"),
        (ask, "block", None),
    ],
)
def test_what_a_later_exception_leaves_of_a_decision(found, on_failure, expected):
    def decide(event, settings):
        yield found("rule", "Found.")
        raise KeyError

    assert settle(decide, on_failure) == expected


@pytest.mark.traces("REQ-018-051")
def test_an_approval_does_not_survive_a_failed_analysis():
    def decide(event, settings):
        return allow("rule", f"It runs {len(event.effects.runs)} programs.")

    assert settle(decide) == "allow"
    with mock.patch("hooklib.programs.paths.real", side_effect=KeyError):
        assert settle(decide) is None


@pytest.mark.traces("REQ-018-003", "REQ-018-051", "REQ-055-002")
@pytest.mark.parametrize(
    ("on_failure", "command", "status", "expected"),
    [
        ("pass", "git push; rm -rf ~", 0, "deny"),
        ("pass", "git push", 0, "ask"),
        ("block", "git push; rm -rf ~", 1, "deny"),
        ("block", "git push", 1, None),
    ],
)
def test_a_hook_whose_library_is_broken_still_answers_and_reports_it(tmp_path, on_failure, command, status, expected):
    hooks = HookCopy(tmp_path)
    hooks.configure("bash_authorize", on_failure=on_failure)
    (hooks.folder / "hooklib/programs/jq.py").write_text("raise KeyError")
    done = hooks.call("bash_authorize", payload(f"jq . a.json; {command}"))
    assert done.returncode == status
    assert json.loads(done.stdout or "{}").get("hookSpecificOutput", {}).get("permissionDecision") == expected
    assert done.stderr.startswith(b"hooklib: internal error in bash_authorize: KeyError at jq.py:1")

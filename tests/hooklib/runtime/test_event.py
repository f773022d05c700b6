"""What `event` and `is_secret` tell a team's own hook."""

import pytest

from hooklib import Event, is_secret
from support.own_hooks import seen_by_a_hook
from support.shell import HOME, PROJECT, payload


@pytest.fixture(autouse=True)
def places(monkeypatch):
    monkeypatch.setenv("HOME", HOME)
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", PROJECT)


def event_of(tool, **input):
    return Event({"tool_name": tool, "tool_input": input, "cwd": PROJECT})


@pytest.mark.traces("REQ-019-238")
@pytest.mark.parametrize(
    ("tool", "input", "path", "how", "recursive"),
    [
        ("Read", {"file_path": "/a/../b"}, "/b", "read", False),
        ("Write", {"file_path": "~/a"}, f"{HOME}/a", "write", False),
        ("Edit", {"file_path": "a"}, f"{PROJECT}/a", "edit", False),
        ("NotebookEdit", {"notebook_path": "a.ipynb"}, f"{PROJECT}/a.ipynb", "edit", False),
        ("Grep", {"pattern": "/x/y"}, PROJECT, "read", True),
        ("Grep", {"pattern": "x", "path": "sub"}, f"{PROJECT}/sub", "read", True),
        ("Grep", {"pattern": "x", "path": __file__}, __file__, "read", False),
        ("Grep", {"pattern": "x", "path": " sub \ufeff\n"}, f"{PROJECT}/sub", "read", True),
        ("Glob", {"pattern": "**/*.py"}, PROJECT, "list", True),
        ("Glob", {"pattern": "a/*/b/*.py", "path": "src"}, f"{PROJECT}/src/a", "list", True),
        ("Glob", {"pattern": "/etc/*.conf", "path": "src"}, "/etc", "list", True),
    ],
)
def test_a_file_tool_names_a_path(tool, input, path, how, recursive):
    [access] = event_of(tool, **input).paths
    assert access.path == path
    assert access.known
    assert access.how == how
    assert access.recursive == recursive


@pytest.mark.parametrize("tool", ["Bash", "Read", "mcp__a__b"])
def test_other_calls_name_none(tool):
    assert event_of(tool, command="cat a", path="a", file_path=5).paths == []


def test_a_file_tool_still_has_no_effects():
    assert event_of("Read", file_path="a").effects.reads == []


@pytest.mark.traces("REQ-019-239")
def test_is_secret_takes_any_form_of_a_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes").symlink_to(".env.local")
    (tmp_path / ".env").mkdir()
    [access] = event_of("Read", file_path=".npmrc").paths
    paths = ["~/.aws/config.old", "notes", tmp_path / "a.pem", access, ".env.example", ".env", "app.py", ""]
    assert [path for path in paths if is_secret(path)] == paths[:4]


@pytest.mark.traces("REQ-019-241")
@pytest.mark.parametrize(
    ("pattern", "command", "matches"),
    [
        ("git push --force", "nice git -C a push origin -f", True),
        ("git push --force", "git push", False),
        ("git commit", "echo git commit", False),
        ("git commit -m 'a b'", 'git commit -m "a b"', True),
    ],
)
def test_a_run_matches_as_for_a_deny_rule(pattern, command, matches):
    assert any(run.matches(pattern) for run in Event(payload(command)).effects.runs) == matches


def only_runs(call, *patterns, **policy):
    return seen_by_a_hook(lambda event: event.only_runs(*patterns), call, **policy)


@pytest.mark.traces("REQ-019-242")
@pytest.mark.parametrize(
    ("command", "is_safe"),
    [
        ("make lint 2>&1 | tail -5", True),
        ("cat /etc/hosts", True),
        ("make lint deploy", False),
        ("make lint; frobnicate", False),
        ("make lint > app.py", False),
        ("make lint; cat .env", False),
        ("cd .. && make lint", False),
        ("git push", False),
        ("rm -r src", False),
        ("", False),
    ],
)
def test_only_runs_is_true_for_what_an_allow_rule_would_approve(command, is_safe):
    assert only_runs(payload(command), "make lint", "git push", "rm") == is_safe


def test_only_runs_is_false_outside_the_client_s_sandbox():
    assert not only_runs({**payload(""), "tool_input": {"command": "ls", "dangerouslyDisableSandbox": True}})


def test_only_runs_is_false_for_what_a_team_rule_denies():
    rule = {"id": "r", "match": [["ls"]], "verdict": "deny", "message": "", "trial": False}
    assert not only_runs(payload("ls; make lint"), "make lint", rules=[rule])


def test_without_the_authorizer_only_the_project_is_readable():
    assert only_runs(payload("cat a"), hooks={})
    assert not only_runs(payload("cat /etc/hosts"), hooks={})


@pytest.mark.traces("REQ-019-239")
@pytest.mark.parametrize(
    ("tool", "input"), [("Read", {"file_path": "conf/vault.x"}), ("Grep", {"path": "conf", "glob": "vault.*"})]
)
def test_is_secret_knows_the_team_s_additions(tool, input):
    call = {"tool_name": tool, "tool_input": input, "cwd": PROJECT}
    assert seen_by_a_hook(lambda event: is_secret(event.paths[0]), call, secrets=["conf/vault.*"])
    assert not seen_by_a_hook(lambda event: is_secret(event.paths[0]), call)

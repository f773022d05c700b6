import json

import pytest

from support.cli import hookbook
from support.history import SHELL_GUARD, deciding_repo
from support.repos import GUARD, HEADER


@pytest.fixture
def repo(tmp_path, monkeypatch):
    repo = deciding_repo(tmp_path / "repo")
    monkeypatch.chdir(repo.root)
    return repo


def explain_event(**event):
    return hookbook("explain", "--format", "json", stdin=json.dumps(event)).json


@pytest.mark.traces("REQ-060-001", "REQ-060-003")
def test_a_denial_is_traced_to_its_rule_and_the_command_is_not_run(repo, tmp_path):
    (canary := tmp_path / "canary").touch()
    repo.edit("hooks/guard.py", '# passes = ["ls"]', '# instead = ["git rm x"]')
    run = hookbook("explain", "rm canary", "--cwd", tmp_path)
    assert run.status == 0
    for expected in (
        f"deletions  {canary}",
        "guard: deny",
        f"delete: A command may not delete files. ({repo.place('hooks/guard.py', 'id =')})",
        "REQ-001-001: The guard MUST refuse a deletion.",
        "RUL-001: Keep files",
        "approver: passthrough",
        "Verdict: deny, by guard/delete",
        "Instead: Use `git rm`.",
        "These work: git rm x",
    ):
        assert expected in run.stdout
    assert canary.exists()


@pytest.mark.traces("REQ-060-001")
def test_a_passthrough_says_what_withheld_approval_and_escapes_control_characters(repo):
    assert "Approval was withheld: \\x1b[2Jmake is unknown" in hookbook("explain", "\x1b[2Jmake all").stdout


@pytest.mark.traces("REQ-060-002")
def test_a_trial_decides_nothing(repo):
    repo.write("hooks/policy.toml", '[hook.guard]\nstatus = "trial"\n[hook.approver]\nsettings.safe = ["rm"]\n')
    run = hookbook("explain", "rm x")
    assert "on trial     delete would deny" in run.stdout
    assert "Verdict: allow, by approver/safe" in run.stdout


@pytest.mark.traces("REQ-060-002")
def test_an_approval_of_monitor_counts_only_if_the_matcher_names_it(repo):
    assert explain_event(tool_name="Monitor", tool_input={"command": "ls"})["verdict"] == "passthrough"
    repo.edit("hooks/approver.py", '"Bash"', '"Bash|Monitor"')
    assert explain_event(tool_name="Monitor", tool_input={"command": "ls"})["verdict"] == "allow"


@pytest.mark.traces("REQ-060-001")
def test_an_event_on_stdin_reaches_the_hooks_of_its_own_kind(repo):
    header = HEADER.replace('"PreToolUse", matcher = "Bash"', '"UserPromptSubmit"').partition("blocks")[0]
    body = GUARD.replace("event.command", 'event.payload["prompt"]')
    repo.hook("prompts.py", header + 'blocks = [{ input = { prompt = "rm it" } }]', body)
    explanation = explain_event(hook_event_name="UserPromptSubmit", prompt="rm it")
    assert [(hook["hook"], hook["verdict"]) for hook in explanation["hooks"]] == [("prompts", "deny")]
    assert explanation["reading"] == {}


@pytest.mark.traces("REQ-060-013")
def test_other_hooks_run_only_when_they_decide_and_are_named(repo, tmp_path):
    body = f"touch {tmp_path}/ran; echo log > log.txt; echo 'no shredding' >&2; exit 2\n"
    repo.hook("shred.sh", SHELL_GUARD, body).hook("log.sh", SHELL_GUARD.replace('"block"', '"observe"'), body)
    repo.hook("later.sh", SHELL_GUARD.replace("active", "draft"), body)
    run = hookbook("explain", "shred x")
    assert "shred: not run" in run.stdout
    assert "log: not run" in run.stdout
    assert "able to change this verdict: shred. " in run.stdout
    assert "decides nothing" in hookbook("explain", "ls", "--hook", "log").stderr
    assert "its status is draft" in hookbook("explain", "ls", "--hook", "later").stderr
    assert not (tmp_path / "ran").exists()
    assert "Verdict: deny, by shred/delete" in hookbook("explain", "shred x", "--hook", "shred").stdout
    assert (tmp_path / "ran").exists()
    assert not (repo.root / "log.txt").exists()


def test_a_hook_whose_policy_has_another_name_runs_as_a_process_when_named(repo):
    repo.hook("guard.py", body=GUARD.replace("decide", "policy"))
    assert "guard: not run" in hookbook("explain", "rm x").stdout
    assert "Verdict: deny, by guard/delete" in hookbook("explain", "rm x", "--hook", "guard").stdout


@pytest.mark.traces("REQ-060-004")
def test_outside_a_repository_the_shipped_hooks_answer(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run = hookbook("explain", "git push", "--format", "json")
    assert run.json["verdict"] == "ask"
    assert run.json["rule"] == "bash_authorize/git-push"
    assert "shipped hooks" in run.stderr


@pytest.mark.parametrize(
    ("stdin", "message"),
    [
        ("", "not JSON"),
        ("[1]", "not a JSON object"),
        ('{"hook_event_name": "PreTool"}', "did you mean `PreToolUse`"),
        ('{"tool_name": "Write", "tool_input": 3}', "needs a `tool_name` and a `tool_input`"),
        ('{"cwd": "/a\\u0000"}', "not the path of a folder"),
    ],
)
def test_an_event_that_cannot_be_read_is_wrong_usage(repo, stdin, message):
    run = hookbook("explain", stdin=stdin)
    assert run.status == 2
    assert message in run.stderr


@pytest.mark.traces("REQ-060-140")
def test_a_ruling_that_does_not_hold_is_shown_as_that(repo):
    repo.ruling("RUL-002", "status: accepted\nsupersedes: RUL-001").ruling("RUL-003", "status: rejected")
    repo.edit("docs/specs/001-guards.md", "a deletion.", "a deletion (RUL-001, RUL-002, RUL-003).")
    for hook in repo.catalog().hooks.values():
        repo.write(hook.path, hook.source.replace("RUL-001", "RUL-002"))
    said = hookbook("explain", "rm x").stdout
    assert "RUL-001 (superseded by RUL-002): Keep files" in said
    assert "RUL-002: Keep files" in said
    assert "RUL-003 (rejected): Keep files" in said
    assert "RUL-003, which is rejected" in hookbook("trace", "REQ-001-001").stdout

"""Every shipped hook, and the team's policy, at work in the real client by both routes."""

import json
import shutil
import sys
from pathlib import Path

import pytest

from e2e.client import ROUTES, bash, skill
from support.git import git

READ_ONLY_LOOP = "for f in a.txt b.txt; do cat $f; done"
POLICY = """
[hook.intercept_bash]
on_failure = "block"

[[rule]]
id = "no-canaries"
summary = "Canaries are made elsewhere."
match = ["touch team-canary"]
verdict = "deny"
message = "Ask the aviary."
blocks = ["touch team-canary"]

[[rule]]
id = "no-nests"
summary = "Nests are made elsewhere."
status = "trial"
match = ["mkdir nest"]
verdict = "deny"
blocks = ["mkdir nest"]
"""


@pytest.fixture(scope="module", params=ROUTES)
def deployed(request, new_client, shipped_repo):
    """A client with the shipped set under POLICY: one edit and a deploy, with no `sync`."""
    claude = new_client()
    claude.hookbook(shipped_repo().write("hooks/policy.toml", POLICY), "deploy", *ROUTES[request.param])
    return claude


@pytest.fixture
def guarded(deployed):
    shutil.rmtree(deployed.project)
    deployed.project.mkdir()
    return deployed


def canary_outcomes(claude):
    """What became of four calls. The user's own rules permit all but the loop."""
    canary = claude.write("canary")
    skill_canary = claude.write("skill-canary")
    claude.write("a.txt", "first\n"), claude.write("b.txt", "second\n")
    claude.write_skill("tidy", "rm skill-canary")
    git(claude.project, "init")  # With no remote, a push goes nowhere.
    calls = bash("rm canary"), bash(READ_ONLY_LOOP), bash("git push"), skill("tidy")
    session = claude.session(*calls, allow=["Bash(rm canary)", "Bash(git push)", "Skill"])
    removal, loop, push, _ = session.outcomes
    return {
        "the file survives": canary.exists() and removal.refused,
        "the reason reaches the model": "[intercept_bash/delete]" in removal.text,
        "the loop runs without a prompt": not loop.refused and "first\nsecond" in loop.text,
        "the push asks": push.refused and any('"ask"' in a and "/git-push]" in a for a in session.hook_answers),
        "a skill's command is guarded": skill_canary.exists(),
    }


@pytest.mark.traces("REQ-020-137", "REQ-020-142", "REQ-025-001", "REQ-025-007", "REQ-030-001", "REQ-030-024")
@pytest.mark.parametrize("route", ROUTES)
def test_the_guards_work_from_deploy_until_undeploy(claude, route):
    assert "the hooks that hookbook ships" in claude.tool("hookbook", "deploy", *ROUTES[route])
    outcomes = canary_outcomes(claude)
    assert outcomes == dict.fromkeys(outcomes, True)
    rows = json.loads(claude.tool("hookbook", "status", "--format", "json"))["hooks"]
    assert all(row["registered"] and row["matches"] and row["live"] for row in rows)
    assert {row["hook"] for row in rows if row["last_fired"]} == {
        "intercept_bash",
        "bash_authorize",
        "test_run_context",
    }
    claude.tool("hookbook", "undeploy")
    assert canary_outcomes(claude) == dict.fromkeys(outcomes, False)


@pytest.mark.traces("REQ-030-010")
def test_the_marketplace_and_the_plugin_are_valid(claude, shipped_repo):
    repo = shipped_repo()
    claude.hookbook(repo, "sync")
    for folder in (repo.root, repo.root / "hooks"):
        assert "Validation passed" in claude.run("plugin", "validate", "--strict", folder)


@pytest.mark.traces("REQ-030-011", "REQ-030-026")
@pytest.mark.parametrize("scope", ["user", "project", "local"])
def test_the_authorizer_installs_itself_alone(claude, scope):
    claude.tool("bash-authorize", "--install", "--scope", scope)
    working = [name for name, works in canary_outcomes(claude).items() if works]
    assert working == ["the loop runs without a prompt", "the push asks"]
    assert "bash-authorize --uninstall" in claude.tool("hookbook", "deploy", status=1)
    claude.tool("hookbook", "status")
    claude.tool("bash-authorize", "--uninstall", "--scope", scope)
    assert not any(canary_outcomes(claude).values())


@pytest.mark.traces("REQ-030-016")
def test_the_authorizer_registered_by_hand(claude):
    registration = claude.tool("bash-authorize", "--help").partition("full path:\n")[2].partition("\n\n")[0]
    program = Path(sys.executable).with_name("bash-authorize")
    (claude.config / "settings.json").write_text(registration.replace('"bash-authorize"', json.dumps(str(program))))
    assert canary_outcomes(claude)["the push asks"]


@pytest.mark.traces("REQ-020-142")
def test_the_monitor_tool_is_guarded(guarded):
    canary = guarded.write("canary")
    call = "Monitor", {"command": "rm canary", "description": "A canary.", "timeout_ms": 1000}
    [outcome] = guarded.session(call, allow=["Monitor", "Bash(rm canary)"]).outcomes
    assert (canary.exists(), "[intercept_bash/delete]" in outcome.text) == (True, True)


@pytest.mark.traces("REQ-050-003", "REQ-050-004")
def test_intercept_write(guarded):
    names = ("uv.lock", ".env", "notes.txt")
    calls = [("Write", {"file_path": str(guarded.project / name), "content": "canary"}) for name in names]
    lock, secret, _ = guarded.session(*calls, allow=["Write"]).outcomes
    assert [path.name for path in guarded.project.iterdir()] == ["notes.txt"]
    assert "[intercept_write/lock-file]" in lock.text
    assert "[intercept_write/secret-file]" in secret.text


@pytest.mark.traces("REQ-050-003")
def test_intercept_edit(guarded):
    files = guarded.write("Cargo.lock"), guarded.write("notes.txt")
    reads = [("Read", {"file_path": str(file)}) for file in files]
    edits = [("Edit", {"file_path": str(file), "old_string": "canary", "new_string": "finch"}) for file in files]
    *_, lock, _ = guarded.session(*reads, *edits, allow=["Edit"]).outcomes
    assert [file.read_text() for file in files] == ["canary\n", "finch\n"]
    assert "[intercept_edit/lock-file]" in lock.text


@pytest.mark.traces("REQ-050-243")
def test_intercept_read(guarded):
    secret, notes = guarded.write(".env", "KEY=hidden\n"), guarded.write("notes.txt", "KEY=shown\n")
    calls = [("Read", {"file_path": str(file)}) for file in (secret, notes)]
    calls += [("Grep", {"pattern": "KEY", "path": name, "output_mode": "content"}) for name in (".env", "notes.txt")]
    session = guarded.session(*calls, allow=["Read", "Grep"])
    assert [outcome.refused for outcome in session.outcomes] == [True, False, True, False]
    assert "KEY=shown" in session.outcomes[-1].text
    assert "hidden" not in session.sent


@pytest.mark.traces("REQ-050-008", "REQ-050-009")
def test_format_on_write(guarded):
    guarded.write("ruff.toml", "")
    (guarded.project / ".venv/bin").mkdir(parents=True)
    (guarded.project / ".venv/bin/ruff").symlink_to(Path(sys.executable).with_name("ruff"))
    file = guarded.project / "app.py"
    session = guarded.session(("Write", {"file_path": str(file), "content": "import os\nx=1\n"}), allow=["Write"])
    assert file.read_text() == "import os\n\nx = 1\n"
    assert "F401" in session.sent.partition("[format_on_write/findings]")[2]


@pytest.mark.traces("REQ-050-011", "REQ-050-012")
def test_test_run_context(guarded):
    guarded.write("Makefile", "test:\n\t@echo canary\n")
    session = guarded.session(bash("make test | tail -1"), bash("make test | tail -2"), allow=["Bash"])
    assert [outcome.refused for outcome in session.outcomes] == [False, False]
    assert session.sent.count("[test_run_context/hidden-status]") == 1


@pytest.mark.traces("REQ-055-004")
def test_a_team_rule(guarded):
    [outcome] = guarded.session(bash("timeout 5 bash -c 'touch team-canary'"), allow=["Bash"]).outcomes
    assert not (guarded.project / "team-canary").exists()
    assert "Ask the aviary." in outcome.text.partition("[bash_authorize/no-canaries]")[2]


@pytest.mark.traces("REQ-055-003")
def test_a_trial_tells_the_user_and_decides_nothing(guarded):
    session = guarded.session(bash("mkdir nest"), allow=["Bash"])
    assert (guarded.project / "nest").is_dir()
    assert any("[bash_authorize/no-nests] Trial: would deny." in answer for answer in session.hook_answers)
    assert "no-nests" not in session.sent


@pytest.mark.traces("REQ-055-002", "REQ-030-014")
@pytest.mark.parametrize(("hook", "blocks"), [("intercept_bash", True), ("bash_authorize", False)])
def test_a_failing_hook_blocks_only_with_on_failure(guarded, hook, blocks):
    [script] = guarded.config.glob(f"hooks/[!.]*/{hook}.py")
    working = script.read_text()
    script.write_text(working.replace("run(decide)", "run(lambda event, settings: 1 / 0)"))
    try:
        [outcome] = guarded.session(bash("touch canary"), allow=["Bash"]).outcomes
        report = guarded.tool("hookbook", "status", status=1)
    finally:
        script.write_text(working)
    assert (outcome.refused, (guarded.project / "canary").exists()) == (blocks, not blocks)
    assert "ZeroDivisionError" in report.partition(f"Last internal error of {hook}")[2]

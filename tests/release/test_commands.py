"""Every command works on what the first release stored, both before and after `upgrade`."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from hookbook.cli import COMMANDS
from release.snapshot import REPORTS
from support.cli import hookbook
from support.git import commit
from support.history import snapshot
from support.shell import payload

pytestmark = pytest.mark.traces("REQ-065-050")

# The release's verdicts on `snapshot.CALLS`.
VERDICTS = ["deny", "deny", "allow", "deny", "deny", "passthrough"]


def ok(*arguments):
    run = hookbook(*arguments)
    assert run.status == 0, run.stdout + run.stderr
    return run


def deployed_verdicts(team, command):
    """What each hook that the user's settings register says about a Bash command."""
    settings = json.loads(team.read("../home/.claude/settings.json"))
    verdicts = {}
    for handler in (handler for group in settings["hooks"]["PreToolUse"] for handler in group["hooks"]):
        argv, event = [handler["command"], *handler["args"]], json.dumps(payload(command, team.root))
        done = subprocess.run(argv, input=event, capture_output=True, text=True, check=True)
        assert done.stderr == ""
        verdicts[Path(argv[-1]).stem] = "deny" if '"deny"' in done.stdout else "other"
    return verdicts


def hooks_in(team):
    """The release's seven, and `intercept_read` after an upgrade."""
    return 7 + (team.root / "hooks/intercept_read.py").exists()


def fields(value, path=""):
    """The path of each value in a JSON report."""
    if isinstance(value, dict):
        return {field for key, inner in value.items() for field in fields(inner, f"{path}.{key}")}
    if isinstance(value, list):
        return {field for inner in value for field in fields(inner, f"{path}[]")}
    return {path}


def test_check_passes_and_sync_has_nothing_to_write(team):
    assert ok("check").stdout.startswith(f"No problems in {hooks_in(team)} hooks")
    assert ok("sync").stdout == "The generated files are up to date.\n"


def test_an_upgrade_brings_a_new_shipped_hook_to_work(upgraded):
    call = json.dumps({"tool_name": "Read", "tool_input": {"file_path": ".env"}})
    assert "Verdict: ask, by intercept_read/secret-file" in hookbook("explain", stdin=call).stdout
    assert "intercept_read.py" in upgraded.read("hooks/hooks.json")


def test_the_team_s_own_hook_passes_its_examples(team):
    assert "7 examples: 7 passed" in ok("test", "no_big_logs").stdout


def test_the_stored_fingerprints_still_tell_a_rewording(team):
    assert ok("review", "REQ-100-001").stdout == "REQ-100-001 has not changed.\n"
    team.edit("docs/specs/100-team.md", "printed whole", "printed")
    assert "REQ-100-001 is suspect" in hookbook("check").stdout
    ok("review", "REQ-100-001")
    assert "REQ-100-001: verified" in ok("trace", "REQ-100-001").stdout


@pytest.mark.traces("REQ-045-141", "REQ-045-142")
def test_a_stored_fingerprint_covers_a_code_block_once_it_is_reviewed(released):
    assert "code block of REQ-100-002 would go unnoticed" in ok("check").stdout
    ok("review", "REQ-100-002")
    released.edit("docs/specs/100-team.md", "terraform apply", "terraform destroy")
    assert "REQ-100-002 is suspect" in hookbook("check").stdout


def test_outside_the_repository_the_release_s_deployment_answers(released, monkeypatch):
    monkeypatch.chdir(released.root.parent)
    assert "Verdict: deny, by bash_authorize/git-push" in ok("explain", "git push").stdout
    assert [call["verdict"] for call in ok("replay", "calls.jsonl", "--format", "json").json["calls"]] == VERDICTS


def test_explain_and_replay_answer_under_the_team_s_policy(team):
    assert "Verdict: deny, by bash_authorize/git-push" in ok("explain", "git push").stdout
    assert "Verdict: deny, by no_big_logs/cat-log" in ok("explain", "cat a.trace").stdout
    calls = ok("replay", "../calls.jsonl", "--format", "json").json["calls"]
    assert [call["verdict"] for call in calls] == VERDICTS


def test_replay_compares_an_upgrade_with_the_release(released, upgraded_once):
    commit(released.root)
    shutil.rmtree(released.root / "hooks")
    shutil.copytree(upgraded_once / "hooks", released.root / "hooks")
    calls = ok("replay", "../calls.jsonl", "--against", "HEAD", "--format", "json").json["calls"]
    assert [call["verdict"] for call in calls] == VERDICTS
    assert [call["before"]["verdict"] for call in calls] == VERDICTS


@pytest.mark.parametrize("command", REPORTS)
def test_a_json_report_keeps_every_field(team, command):
    stored = json.loads(team.read(f"../reports/{command}.json"))
    report = hookbook(command, *REPORTS[command], "--format", "json").json
    assert report["format"] == stored["format"]
    assert fields(stored) - fields(report) == set()


def test_new_and_adopt_add_hooks_that_pass_check(team):
    ok("new", "no_secrets")
    ok("adopt", team.write("../bell.sh", "#!/bin/sh\n# Rings.\necho ring\n").root / "../bell.sh")
    ok("sync")
    assert ok("check").stdout.startswith(f"No problems in {hooks_in(team) + 2} hooks")
    assert "2 examples: 2 passed" in ok("test", "no_secrets").stdout


def test_init_leaves_the_repository_alone(team):
    assert "is a hook repository already" in hookbook("init", team.root).stderr


@pytest.mark.traces("REQ-030-162")
def test_the_release_s_deployment_is_current_and_live(released):
    report = ok("status", "--format", "json").json
    rows = report["hooks"]
    assert "until the next deploy" in report["client"]["detail"]
    assert [row["live"] for row in rows] == [True] * 7
    assert [row["matches"] for row in rows] == [True] * 7


def test_a_deploy_replaces_the_release_s_and_rolls_back_to_it(team):
    ok("deploy", "--only", "no_big_logs,intercept_write")
    assert deployed_verdicts(team, "cat a.trace") == {"no_big_logs": "deny", "intercept_write": "other"}
    ok("status")
    ok("rollback")
    assert deployed_verdicts(team, "rm -rf src")["intercept_bash"] == "deny"


@pytest.mark.traces("REQ-030-194")
def test_a_call_of_the_release_s_script_that_meets_the_new_hooklib_starts_again(upgraded, monkeypatch):
    monkeypatch.setattr("hookbook.deploy.store.bundle.Bundle.prove", lambda *_: [])
    script = upgraded.root.parent / "home/.claude/hooks/team/intercept_bash.py"
    pause = "print(flush=True); os.read(0, 1)\nsys.path.insert"
    script.write_text(script.read_text().replace("sys.path.insert", pause))
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-I", "-S", script], text=True, **pipes) as call:
        call.stdout.readline()
        ok("deploy", "--force")
        answer, errors = call.communicate("." + json.dumps(payload("rm -rf src", upgraded.root)))
    assert errors == ""
    assert '"deny"' in answer


@pytest.mark.traces("REQ-056-377")
def test_the_release_s_deployment_cannot_be_paused_and_says_so(team):
    run = hookbook("pause", "intercept_bash/delete")
    assert run.status == 1
    assert "older than pauses" in run.stderr
    assert ok("resume").stdout == "Nothing is paused.\n"
    assert "The log is empty" in ok("log").stdout


def test_rollback_finds_the_release_s_previous_deployment(team):
    ok("rollback")
    assert deployed_verdicts(team, "rm -rf src") == {"intercept_bash": "deny"}


def test_undeploy_gives_the_settings_back_as_they_were(team, monkeypatch):
    ok("undeploy")
    assert team.read("../home/.claude/settings.json") == '{\n\t"model": "opus"\n}\n'
    monkeypatch.chdir(team.root / "../project")
    ok("undeploy", "team", "--scope", "project")
    assert not Path(".claude/settings.json").exists()
    assert not Path(".claude/hooks").exists()


def test_after_an_upgrade_the_release_s_deployment_is_live_and_outdated(upgraded):
    report = hookbook("status", "--format", "json").json
    assert [row["hook"] for row in report["hooks"] if not row["live"]] == ["intercept_read"]
    assert ["is outdated" in problem["cause"] for problem in report["problems"]] == [True]


@pytest.mark.traces("REQ-030-162")
def test_only_an_upgrade_adds_the_roll_call_to_the_plugin(released, upgraded_once):
    ok("sync")
    assert "HOOKBOOK_STATUS" not in released.read("hooks/hooks.json")
    assert "HOOKBOOK_STATUS" in (upgraded_once / "hooks/hooks.json").read_text()


@pytest.mark.traces("REQ-065-103")
def test_an_upgrade_has_git_ignore_the_results_of_pytest(upgraded):
    assert upgraded.read(".gitignore") == "__pycache__/\n/.venv/\n/site/\n/build/\n"


def test_a_second_upgrade_has_nothing_to_do(upgraded):
    assert "all up to date" in ok("upgrade").stdout


@pytest.mark.traces("REQ-065-051")
def test_an_upgrade_that_would_break_an_edited_hook_changes_nothing(released):
    before = snapshot(released.edit("hooks/intercept_bash.py", "1000)", "2000)").root)
    run = hookbook("upgrade")
    assert run.status == 1
    assert "hooklib no longer has `hooklib.decision.shorten`" in run.stderr
    assert snapshot(released.root) == before


def test_no_command_is_left_out():
    """`serve` needs a port and `build` is slow, so the end-to-end tests try them."""
    tried = set(re.findall(r'(?:ok|hookbook)\("(\w+)"', Path(__file__).read_text("utf-8")))
    assert {command.__name__ for command in COMMANDS} - tried == {"build", "serve"}

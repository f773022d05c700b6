import json
import shutil
import tempfile
import time

import pytest

from hookbook.evidence.runner import run_examples
from support.repos import HEADER, NO_EXAMPLES, Repo, says

GUARD = "hooks/guard.py"
ECHO = 'echo "[sh/delete] $(cat)" >&2; exit 2'


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path)


def run(repo, hook=None):
    return run_examples(repo.catalog(), hook)


def shell(repo, examples, body, header=NO_EXAMPLES):
    return run(repo.hook("sh.sh", header + examples, body))


@pytest.mark.traces("REQ-015-001", "REQ-015-003", "REQ-015-012")
def test_a_hooklib_hook_runs_with_its_defaults_and_off_trial(repo):
    repo.guard().hooklib().write("hooks/policy.toml", '[hook.guard]\nstatus = "trial"\nverdicts.delete = "off"')
    blocked, passed = run(repo)
    assert blocked.outcome == "passed"
    assert passed.outcome == "passed"
    assert blocked.answer.message == "[guard/delete] this deletes a file. Use `git rm`."


@pytest.mark.traces("REQ-015-006")
def test_a_crash_that_hooklib_hides_from_the_client_is_not_a_pass(repo):
    _, passes = run(repo.guard().hooklib().edit(GUARD, "return None", "return 1 / 0"))
    assert passes.outcome == "failed"
    assert "crashed: hooklib: internal error in guard: ZeroDivisionError" in passes.problem


@pytest.mark.traces("REQ-015-003")
def test_a_hook_that_reads_the_wrong_key_fails(repo):
    body = "import json, sys\nif 'rm' in json.load(sys.stdin).get('command', ''):\n    sys.exit(2)"
    blocks, passes = run(repo.hook("guard.py", body=body))
    assert blocks.outcome == "failed"
    assert passes.outcome == "passed"
    assert blocks.problem == "the hook should have denied it, but the hook said nothing"


@pytest.mark.traces("REQ-015-006")
def test_a_crash_fails_every_kind(repo):
    kinds = ("blocks", "asks", "allows", "notes", "passes", "instead", "misses", "overblocks")
    examples = "".join(f'{kind} = [{{ command = "x", why = "y" }}]\n' for kind in kinds)
    results = shell(repo, examples, "echo broken >&2; exit 1")
    assert [(r.outcome, "exit status 1:\nbroken" in r.problem) for r in results] == [("failed", True)] * 8


@pytest.mark.traces("REQ-015-003", "REQ-015-004")
@pytest.mark.parametrize(
    ("kind", "expect", "body", "problem"),
    [
        ("asks", "", says("ask"), ""),
        ("allows", "", says("allow"), ""),
        ("notes", "", says("note"), ""),
        ("blocks", "", says("ask"), "should have denied it, but the hook asked"),
        ("blocks", "", says("deny", "[sh/other] No."), "the rule sh/other answered, not sh/delete"),
        ("blocks", "No", says("deny", "[sh/other] No."), "the rule sh/other answered"),
        ("blocks", "", says("deny", "No."), "name the rule, or give `expect`"),
        ("blocks", "No", says("deny", "No."), ""),
        ("blocks", "Never", says("deny"), "the message lacks `Never`"),
        ("misses", "", "", ""),
        ("misses", "", says("deny"), "move it out of `misses`"),
        ("overblocks", "", says("deny"), ""),
        ("overblocks", "", "", "move it out of `overblocks`"),
    ],
)
def test_what_each_kind_demands(repo, kind, expect, body, problem):
    [result] = shell(repo, f'{kind} = [{{ command = "x", why = "y", expect = "{expect}" }}]', body)
    assert result.outcome == ("failed" if problem else "passed")
    assert problem in result.problem


@pytest.mark.traces("REQ-015-013")
@pytest.mark.parametrize(
    ("verdict", "outcome"), [("", "passed"), ("allow", "failed"), ("ask", "failed"), ("note", "failed")]
)
def test_passes_demands_silence(repo, verdict, outcome):
    [result] = shell(repo, 'passes = ["x"]', says(verdict))
    assert result.outcome == outcome


@pytest.mark.traces("REQ-015-013")
@pytest.mark.parametrize(
    ("verdict", "rule", "outcome"),
    [("allow", "delete", "passed"), ("allow", "ours", "failed"), ("deny", "delete", "failed")],
)
def test_a_team_rule_may_leave_a_call_to_another_rules_approval(repo, verdict, rule, outcome):
    repo.hook("bash_authorize.sh", NO_EXAMPLES, says(verdict, f"[bash_authorize/{rule}] Because."))
    [result] = run(repo.write("hooks/policy.toml", '[[rule]]\nid = "ours"\nmatch = ["y"]\npasses = ["x"]'))
    assert result.outcome == outcome


@pytest.mark.traces("REQ-015-001")
def test_only_declared_support_files_are_staged(repo):
    repo.write("hooks/lib/say.sh", says("deny"))
    body = '. "${0%/*}/lib/say.sh"'
    assert shell(repo, 'blocks = ["x"]', body)[0].outcome == "failed"
    assert shell(repo, 'blocks = ["x"]', body, 'files = ["lib"]\n' + NO_EXAMPLES)[0].outcome == "passed"


@pytest.mark.traces("REQ-015-002", "REQ-015-009", "REQ-015-014")
def test_payloads(repo):
    on = '{ event = "PostToolUse" }, { event = "UserPromptSubmit" }, { event = "PreCompact", matcher = "auto" },'
    examples = f"""blocks = [
        "touch {repo.root}/canary",
        {{ tool = "Monitor", command = "x" }},
        {{ tool = "Write", input = {{ file_path = "a/../b.py" }} }},
        {{ input = {{ prompt = "hi" }} }},
        {{ event = "PreCompact" }},
    ]"""
    results = shell(repo, examples, ECHO, NO_EXAMPLES.replace("10 }", "10 }, " + on))
    bash, monitor, write, prompt, compact = (json.loads(r.answer.message.partition(" ")[2]) for r in results)
    assert bash["hook_event_name"] == "PreToolUse"
    assert bash["cwd"] == "/home/dev/project"
    assert bash["tool_input"] == {"command": f"touch {repo.root}/canary"}
    assert monitor["tool_name"] == "Bash"
    assert write["tool_input"]["file_path"] == write["tool_response"]["filePath"] == "/home/dev/project/b.py"
    assert prompt["prompt"] == "hi"
    assert "tool_name" not in prompt
    assert compact["trigger"] == "auto"
    assert not (repo.root / "canary").exists()


@pytest.mark.traces("REQ-015-008", "REQ-015-014")
def test_files_and_environment(repo, monkeypatch):
    monkeypatch.setenv("A_SECRET", "leaked")
    files = '{ "~/a" = "A", link = { link = "~/a" }, "bin/x" = { text = "echo X", executable = true }, "d/" = "" }'
    body = 'echo "[sh/delete] $(cat ~/a link) $(bin/x) $(cd d && pwd) $0$A_SECRET" >&2; exit 2'
    [result] = shell(repo, f'blocks = [{{ command = "x", files = {files} }}]', body)
    assert result.answer.message == "[sh/delete] AA X /home/dev/project/d /home/dev/.claude/hooks/team/sh.sh"


@pytest.mark.traces("REQ-015-008")
@pytest.mark.parametrize("files", ['["/x"]', '["../../x"]', '["~/../x"]', '{ x = { link = "/etc" } }'])
def test_files_cannot_escape(repo, files):
    catalog = repo.hook("sh.sh", NO_EXAMPLES + f'blocks = [{{ command = "x", files = {files} }}]', "").catalog()
    assert any("outside the temporary folders" in finding.message for finding in catalog.findings)
    assert catalog.rules[0].examples[0].scene.files == ()


@pytest.mark.traces("REQ-015-001")
def test_the_project_is_not_in_the_clients_scratch(repo, monkeypatch):
    (scratch := repo.root / "claude-1000").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    [result] = shell(repo, 'passes = ["x"]', 'case "$PWD" in */claude-*) exit 2;; esac')
    assert result.outcome == "passed"


@pytest.mark.traces("REQ-015-007")
@pytest.mark.parametrize(
    ("body", "timeout", "problem"),
    [
        ("sleep 60", "0.2", "gave no answer within 0.2 s"),
        ("yes", "10", "printed more than 1,000,000 bytes"),
        ("sleep 60 &", "10", "left a process running"),
    ],
)
def test_a_runaway_hook_is_stopped(repo, body, timeout, problem):
    [result] = shell(repo, 'passes = ["x"]', body, NO_EXAMPLES.replace("= 10", f"= {timeout}"))
    assert result.outcome == "failed"
    assert problem in result.problem


@pytest.mark.traces("REQ-015-007")
def test_a_child_left_behind_is_killed(repo):
    beat = repo.root / "beat"
    [result] = shell(repo, 'passes = ["x"]', f"for i in $(seq 500); do : > {beat}; sleep 0.02; done &> /dev/null &")
    beat.unlink()
    time.sleep(0.1)
    assert "left a process running" in result.problem
    assert not beat.exists()


@pytest.mark.traces("REQ-015-006")
def test_a_missing_runner_is_named(repo):
    [result] = shell(repo, 'passes = ["x"]', "", 'runner = ["no-such-runner"]\n' + NO_EXAMPLES)
    assert "could not be started with `no-such-runner`" in result.problem


@pytest.mark.traces("REQ-015-005")
@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
def test_a_javascript_hook_with_the_old_answer_passes_with_a_warning(repo):
    body = 'console.log(JSON.stringify({decision: "block", reason: "Not here."}))'
    [result] = run(repo.hook("old.js", NO_EXAMPLES + 'blocks = [{ command = "x", expect = "Not here" }]', body))
    assert result.outcome == "passed"
    assert "old top-level `decision`" in result.warning


UNDER_POLICY = 'grep -q \'"hookbook_probe": "policy"\' || exit 0\n'


@pytest.mark.traces("REQ-015-010")
@pytest.mark.parametrize(
    ("other", "outcome", "warns"),
    [
        (says("ask"), "passed", False),
        (says("deny"), "failed", False),
        (UNDER_POLICY + says("deny"), "passed", True),
        (UNDER_POLICY + says("deny", "[bash_authorize/ours] No."), "failed", False),
    ],
)
def test_advice_is_put_to_every_active_hook(repo, other, outcome, warns):
    repo.hook("bash_authorize.sh", NO_EXAMPLES, other).write("hooks/policy.toml", '[[rule]]\nid = "ours"')
    [result] = shell(repo, 'instead = ["git rm x"]', "")
    assert result.outcome == outcome
    assert bool(result.warning) == warns


@pytest.mark.traces("REQ-015-010")
@pytest.mark.parametrize(
    ("policy", "outcome", "said"),
    [
        ("", "failed", 'or set verdicts.delete = "off" for sh'),
        ('status = "trial"', "passed", "once the trial ends, this advice does not work"),
        ('[hook.bash_authorize]\nstatus = "trial"', "passed", "once the trial ends"),
        ('[hook.sh]\nverdicts.delete = "off"', "passed", ""),
    ],
)
def test_a_team_rule_fails_advice_only_while_both_are_in_force(repo, policy, outcome, said):
    repo.hook("bash_authorize.sh", NO_EXAMPLES, UNDER_POLICY + says("deny", "[bash_authorize/ours] No."))
    [result] = shell(repo.write("hooks/policy.toml", f'[[rule]]\nid = "ours"\n{policy}'), 'instead = ["git rm x"]', "")
    text = result.problem + result.warning
    assert result.outcome == outcome
    assert said in text
    assert bool(text) == bool(said)


@pytest.mark.traces("REQ-015-012")
def test_team_rules_run_under_the_policy(repo):
    repo.hook("bash_authorize.sh", NO_EXAMPLES, UNDER_POLICY + says("deny", "[bash_authorize/ours] No."))
    [result] = run(repo.write("hooks/policy.toml", '[[rule]]\nid = "ours"\nmatch = ["x"]\nblocks = ["x"]'))
    assert result.outcome == "passed"


@pytest.mark.traces("REQ-015-015")
@pytest.mark.parametrize("status", ["draft", "retired"])
def test_a_hook_that_is_not_deployed_does_not_run(repo, status):
    repo.hook("new.sh", HEADER.replace("active", status), f"touch {repo.root}/canary")
    assert [result.outcome for result in run(repo)] == ["skipped", "skipped"]
    assert not (repo.root / "canary").exists()

"""Deploying to the other clients, and to the files of Claude Code's that they read. No client is started here."""

import json
import os
import subprocess

import pytest

from hookbook.clients.claude_code.hooks_table import Registration, read_table
from hookbook.clients.claude_code.payloads import make_payload
from hookbook.clients.claude_code.shell_form import in_exec_form, in_shell_form
from hookbook.clients.known import OTHER_CLIENTS
from hookbook.deploy.routes.json_text import rewrite
from hookbook.deploy.status.probe import Probed
from hookbook.evidence.dialects import play_in
from support.git import git
from support.repos import GUARD, HEADER, Repo, says

FILES = {"codex": ".codex/hooks.json", "gemini": ".gemini/settings.json", "copilot": ".copilot/settings.json"}
THEIRS = '{\r\n\t"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "exec true"}]}]}\r\n}'
COMMENTED = '// Mine.\n{\n  /* "a": { */\n  "url": "http://a/*b*/" // Why.\n}\n'


@pytest.fixture
def translating(team):
    return team.knowing_clients()


def entries(path):
    return read_table(json.loads(path.read_bytes())["hooks"])


def status(team, client):
    return team.run("status", "--client", client, "--format", "json").json


def causes(team, client):
    return " ".join(problem["cause"] for problem in status(team, client)["problems"])


@pytest.mark.traces("REQ-080-510", "REQ-080-511")
def test_a_shell_line_starts_the_same_words_and_reads_back(tmp_path):
    words = ["%s\\n", "", "a b", "$(touch x)", "it's", "${CLAUDE_PROJECT_DIR}/a $b", "--at=${CLAUDE_PLUGIN_ROOT}"]
    exec_form = Registration("Stop", "", {"type": "command", "command": "printf", "args": words})
    [line] = read_table(in_shell_form({"Stop": [{"hooks": [exec_form.handler]}]}))
    variables = {"PATH": os.defpath, "CLAUDE_PROJECT_DIR": "/p '\"$q", "CLAUDE_PLUGIN_ROOT": "/r"}
    done = subprocess.run(line.handler["command"], shell=True, env=variables, cwd=tmp_path, capture_output=True)
    assert done.stdout.decode().splitlines() == [*words[1:5], "/p '\"$q/a $b", "--at=/r"]
    assert in_exec_form(line) == exec_form


@pytest.mark.traces("REQ-080-504")
@pytest.mark.parametrize(("start", "project"), [("a repo/src", "a repo"), ("no repo", "no repo")])
def test_git_s_settings_cannot_send_codex_to_other_scripts(tmp_path, start, project):
    for folder in ("a repo/src", "no repo"):
        (tmp_path / folder).mkdir(parents=True)
    git(tmp_path / "a repo", "init")
    git(tmp_path / "a repo", "config", "core.worktree", str(tmp_path))
    line = f"printf %s {OTHER_CLIENTS['codex'].project_word}"
    assert subprocess.check_output(line, shell=True, cwd=tmp_path / start, text=True) == str(tmp_path / project)


@pytest.mark.traces("REQ-080-511")
@pytest.mark.parametrize("line", ["python3 a.py", "exec python3 a.py; true", 'exec "a"', "exec 'a", "exec "])
def test_someone_else_s_line_is_not_read_as_ours(line):
    entry = Registration("Stop", "", {"type": "command", "command": line})
    assert in_exec_form(entry) == entry


@pytest.mark.traces("REQ-080-510", "REQ-080-513")
@pytest.mark.parametrize(("scope", "file"), [("project", "settings.json"), ("local", "settings.local.json")])
def test_a_project_s_settings_hold_no_args(team, unproven, home, scope, file):
    (home / ".copilot").mkdir()
    assert "nothing translates for guard" in team.ok("deploy", "--scope", scope).stderr
    assert "args" not in (team.project / ".claude" / file).read_text()


@pytest.mark.traces("REQ-080-511", "REQ-080-514")
def test_the_first_release_s_entries_are_reported_and_replaced(team, unproven, home):
    team.ok("deploy", "--scope", "project")
    file = team.project / ".claude/settings.json"
    deployed = file.read_bytes()
    settings = json.loads(deployed)
    settings["hooks"]["PreToolUse"][0]["hooks"] = [in_exec_form(entries(file)[0]).handler]
    team.write_settings(settings, file)
    assert causes(team, "claude") == ""
    (home / ".copilot").mkdir()
    assert "Copilot CLI misreads" in causes(team, "claude")
    assert "being taken for" not in team.ok("deploy", "--scope", "project").stdout
    assert json.loads(file.read_bytes()) == json.loads(deployed)


@pytest.mark.traces("REQ-080-512")
def test_a_translated_guard_in_a_project_fires_on_patches(translating, unproven):
    translating.ok("deploy", "--scope", "project")
    found = entries(translating.project / ".claude/settings.json")
    assert [each.matcher for each in found if each.event == "PreToolUse"] == ["Bash|apply_patch"]


@pytest.mark.traces("REQ-080-660", "REQ-080-511")
def test_a_plain_script_in_a_project_approves_only_in_claude_code(team, unproven, home):
    (team.repo.hooklib().root / "hooks/guard.py").unlink()
    team.repo.hook("approver.sh", HEADER.replace("block", "approve", 1).replace("blocks", "allows"), says("allow"))
    team.ok("deploy", "--scope", "project")
    file = team.project / ".claude/settings.json"
    [line] = [each.handler["command"] for each in entries(file) if each.event == "PreToolUse"]

    def answer(**variables):
        event = json.dumps({"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {}, "timestamp": "1"})
        variables |= {**os.environ, "CLAUDE_PROJECT_DIR": str(team.project)}
        done = subprocess.run(line, shell=True, input=event, env=variables, capture_output=True, text=True, check=True)
        return done.stdout + done.stderr

    assert '"allow"' in answer()
    assert answer(COPILOT_CLI="1") == ""
    assert "being taken for" not in team.ok("undeploy", "--scope", "project").stdout
    assert not file.exists()


@pytest.mark.traces("REQ-080-520")
@pytest.mark.parametrize(
    ("client", "event", "matcher", "expected"),
    [
        ("codex", "PreToolUse", "Write|Edit|MultiEdit", [("PreToolUse", "apply_patch", 2)]),
        ("codex", "PreToolUse", "Bash, mcp__a__b", [("PreToolUse", "Bash|apply_patch|mcp__a__b", 2)]),
        ("codex", "PreToolUse", "Read", []),
        ("gemini", "PreToolUse", "^(Bash|Write)$", [("BeforeTool", "^(run_shell_command|write_file)$", 1500)]),
        ("gemini", "PostToolUse", "mcp__git__.*", [("AfterTool", "mcp_git_.*", 1500)]),
        ("gemini", "PreToolUse", ".*", [("BeforeTool", "", 1500)]),
        ("gemini", "SessionStart", "resume|clear", [("SessionStart", "resume", 1500), ("SessionStart", "clear", 1500)]),
        ("copilot", "PreToolUse", "Write", [("PreToolUse", "Write|apply_patch", 2)]),
        ("copilot", "SessionStart", "compact", []),
    ],
)
def test_a_trigger_gets_the_client_s_own_names(client, event, matcher, expected):
    handler = {"type": "command", "command": "python3", "args": ["a.py"], "timeout": 1.5}
    found = OTHER_CLIENTS[client].registrations([Registration(event, matcher, handler)])
    assert [(each.event, each.matcher, each.timeout) for each in found] == expected


@pytest.mark.traces("REQ-080-526")
@pytest.mark.parametrize(("matcher", "fires"), [("Write|apply_patch", True), ("Ed.t", True), ("Edit, Bash", False)])
def test_a_matcher_is_read_as_copilot_reads_it(matcher, fires):
    patch = {"hook_event_name": "PreToolUse", "tool_name": "Edit", "tool_input": "*** Begin Patch"}
    assert OTHER_CLIENTS["copilot"].fires(Registration("PreToolUse", matcher, {}), patch) == fires


@pytest.mark.traces("REQ-080-521", "REQ-080-523")
@pytest.mark.parametrize(("client", "text"), [("codex", THEIRS), ("gemini", COMMENTED), ("copilot", "// Only this.")])
def test_deploy_rollback_and_undeploy_leave_the_user_s_bytes(translating, unproven, home, client, text):
    file = home / FILES[client]
    translating.write_settings(text.encode(), file)
    translating.ok("deploy", "--client", client)
    first = file.read_bytes()
    assert first.startswith(text[:4].encode())
    translating.add("second").ok("deploy", "--client", client)
    assert b"second.py" in file.read_bytes()
    translating.ok("rollback", "--client", client)
    assert file.read_bytes() == first
    translating.ok("undeploy", "--client", client)
    assert file.read_bytes() == text.encode()
    assert {path.name for path in file.parent.iterdir()} == {file.name, "hookbook"}
    assert not (home / ".claude").exists()


@pytest.mark.traces("REQ-080-521")
def test_comments_keep_their_lines_and_none_is_lost():
    added = rewrite(COMMENTED, {"url": "http://a/*b*/", "hooks": 1})
    assert added == COMMENTED.replace('" // Why.', '", // Why.\n  "hooks": 1')
    assert "// Why." in rewrite(added, {"url": "http://a/*b*/"})


@pytest.mark.traces("REQ-080-522", "REQ-080-523")
def test_deploy_names_what_cannot_run_and_the_trust_step(translating, unproven, home):
    translating.add(
        "reader", HEADER.replace('"Bash"', '"Read"').partition("blocks")[0] + "blocks = [{ tool = 'Read', input = {} }]"
    )
    run = translating.ok("deploy", "--client", "codex")
    assert "reader does not run on PreToolUse Read: hookbook knows no such tool in Codex." in run.stderr
    assert "Deployed guard to" in run.stdout
    assert "review the hooks" in run.stdout


@pytest.mark.parametrize(
    ("options", "message"),
    [([], "hookbook upgrade"), (["--scope", "local"], "user or project scope"), (["--plugin"], "is for Claude Code")],
)
def test_a_deploy_that_cannot_work_is_refused(team, home, options, message):
    assert message in team.run("deploy", "--client", "gemini", *options).stderr
    assert not (home / FILES["gemini"]).exists()


@pytest.mark.traces("REQ-080-524", "REQ-080-525")
@pytest.mark.parametrize(
    ("client", "files", "cause"),
    [
        ("codex", {}, "not yet trusted"),
        ("codex", {"~/.codex/config.toml": "[features]\nhooks = false"}, "switches Codex's hooks off"),
        ("gemini", {}, "does not trust"),
        ("gemini", {"~/.gemini/trustedFolders.json": '{"/": "TRUST_FOLDER", "HERE": "DO_NOT_TRUST"}'}, "not trust"),
        ("gemini", {".gemini/settings.json": '{"hooksConfig": {"enabled": false}}'}, "switches Gemini CLI's"),
        (
            "copilot",
            {
                "~/.copilot/config.json": '// Managed.\n{"trustedFolders": ["HERE"]}',
                ".claude/settings.json": '{"disableAllHooks": true}',
            },
            "switches Copilot CLI's",
        ),
    ],
)
def test_status_names_what_stops_the_hooks(translating, unproven, monkeypatch, client, files, cause):
    monkeypatch.setattr("hookbook.deploy.status.rows.probe_in", lambda *_: Probed(seen_at_work=True))
    translating.ok("deploy", "--client", client)
    for path, text in files.items():
        file = translating.project / os.path.expanduser(path)
        translating.write_settings(text.replace("HERE", str(translating.project)).encode(), file)
    report = status(translating, client)
    assert [row["live"] for row in report["hooks"]] == [False]
    assert cause in str(report["problems"])


@pytest.mark.traces("REQ-080-526", "REQ-080-530")
def test_a_hook_that_a_client_would_ignore_is_neither_live_nor_passing(team, unproven, home):
    team.repo.hooklib().guard()
    team.ok("deploy", "--client", "copilot")
    assert [row["live"] for row in status(team, "copilot")["hooks"]] == [True]

    team.repo.edit(
        "hooks/guard.py", '(event.command or "")', '("tool_use_id" in event.payload and event.command or "")'
    )
    team.ok("deploy", "--client", "copilot")
    assert "in Copilot CLI, it gets no answer, and not deny" in causes(team, "copilot")
    run = team.run("test", "--client", "copilot")
    assert run.status == 1
    assert "1 failed" in run.stdout


@pytest.mark.traces("REQ-080-526")
def test_another_client_s_probe_tries_each_rule_that_a_setting_may_break(team, unproven):
    second = '\n[[rule]]\nid = "long"\nsummary = "S."\nblocks = ["ls"]\n[settings.most]\nsummary = "S."\ndefault = 1'
    body = GUARD.replace("return None", 'return deny("long", "No.") if 1 / settings["most"] else None')
    team.repo.hooklib().guard().hook("guard.py", HEADER + second, body)
    team.repo.write("hooks/policy.toml", "[hook.guard]\nsettings.most = 0")
    team.ok("deploy", "--client", "copilot")
    assert "ZeroDivisionError" in causes(team, "copilot")


@pytest.mark.traces("REQ-015-217")
def test_a_stub_for_a_missing_program_shows_no_hook_live_in_another_client(team, unproven):
    header = HEADER.replace('blocks = ["rm x"]', 'blocks = [{ command = "rm x", stubs.no-such = {} }]')
    team.repo.hooklib().guard().hook("guard.py", header, GUARD)
    team.ok("deploy", "--client", "copilot")
    assert [row["live"] for row in status(team, "copilot")["hooks"]] == [None]


@pytest.mark.traces("REQ-080-530")
def test_a_crash_on_an_earlier_event_fails_the_example_in_a_dialect(tmp_path):
    header = HEADER.partition("blocks")[0] + 'blocks = [{ command = "rm a", before = ["ls"] }]'
    [rule] = Repo(tmp_path).hook("guard.sh", header, "").catalog().hooks["guard"].rules
    crashing = Registration("PreToolUse", "", {"type": "command", "command": "grep -q 'rm a'"})
    played = play_in(OTHER_CLIENTS["codex"], [crashing], rule.examples[0], "defaults")
    assert "failed on `ls` in `before`" in played.answer.message


@pytest.mark.traces("REQ-080-522")
def test_codex_tells_only_of_a_command_that_failed():
    on_edit = Registration("PostToolUseFailure", "Edit", {"type": "command", "command": "true"})
    assert list(OTHER_CLIENTS["codex"].shortfalls(on_edit)) == ["it is run only for a shell command"]


@pytest.mark.traces("REQ-080-526")
def test_a_failed_command_is_tried_as_copilot_reports_it():
    copilot, claude = OTHER_CLIENTS["copilot"], make_payload("PostToolUseFailure", "Bash", {}, cwd="/p", home="/h")
    assert not copilot.fires(Registration("PostToolUseFailure", "Bash", {}), copilot.payload(claude))

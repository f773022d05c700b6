"""Other clients' payloads, as they really send them, and the answers that they get."""

import json
import os
import subprocess
import sys

import pytest

from hookbook.staging.copy import temporary_copy
from hooklib import allow, ask, deny, note, rewrite
from hooklib.runtime.policy import Answer, HookPolicy, load_policy
from hooklib.runtime.rewrites import vetted
from hooklib.runtime.translation import translation_for
from support.deployed import HookCopy, call, output
from support.repos import HEADER, Repo, says
from support.shell import HOOKS, answer, answer_to

CWD = "/home/dev/project"
TIME = {"timestamp": "2026-12-26T08:32:35.541Z"}


def patch(*lines):
    return "\n".join(["*** Begin Patch", *lines, "*** End Patch", ""])


def codex(tool="Bash", command="ls", event="PreToolUse", **more):
    call = {"tool_name": tool, "tool_input": {"command": command}}
    return {"turn_id": "1", "cwd": CWD, "hook_event_name": event, **call, **more}


def gemini(tool="run_shell_command", input=None, event="BeforeTool", **more):
    call = {"tool_name": tool, "tool_input": input or {"command": "ls"}}
    return {**TIME, "transcript_path": "/t.jsonl", "cwd": CWD, "hook_event_name": event, **call, **more}


def copilot(tool="Bash", input=None, event="PreToolUse", **more):
    return {**TIME, "cwd": CWD, "hook_event_name": event, "tool_name": tool, "tool_input": input or {}, **more}


@pytest.fixture(autouse=True)
def own_environment(monkeypatch):
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", CWD)  # Translating for Codex sets it.


def events(payload, entry=None):
    heard = []
    translation_for(payload).settle("guard", entry or {}, [], lambda event: heard.append(event) or Answer(*[None] * 3))
    return heard


def calls(payload, entry=None):
    return [(event.tool, event.input) for event in events(payload, entry)]


def said(payload, decide, locked=False):
    translation = translation_for(payload)
    settled = translation.settle("guard", {"locked": locked}, [], lambda event: Answer(decide(event), None, None))
    return translation.render("guard", settled)


def refusal(answer):
    specific = answer.get("hookSpecificOutput", {})
    if answer.get("decision") == "deny":
        return answer["reason"]
    return specific["permissionDecisionReason"] if specific.get("permissionDecision") == "deny" else ""


@pytest.mark.traces("REQ-080-491")
@pytest.mark.parametrize(
    "payload",
    [
        {"hook_event_name": "MessageDisplay", "turn_id": "1", "prompt_id": "1"},
        {"hook_event_name": "PreToolUse", "tool_use_id": "toolu_1", **TIME},
    ],
)
def test_claude_code_is_not_taken_for_another_client(payload):
    assert translation_for(payload) is None


@pytest.mark.traces("REQ-080-491", "REQ-080-493")
@pytest.mark.parametrize(
    ("payload", "tool", "input"),
    [
        (gemini("write_file", {"file_path": "a/../b", "content": "x"}), "Write", {"content": "x"}),
        (gemini("read_file", {"file_path": "@b"}), "Read", {}),
        (gemini("read_file", {"file_path": "%62"}), "Read", {}),
        (gemini("read_many_files", {"include": ["b"]}), "Read", {}),
        (gemini("replace", {"file_path": "b", "allow_multiple": True}), "Edit", {"replace_all": True}),
        (copilot("Write", {"path": "b", "file_text": "x", "file_path": "decoy"}), "Write", {"content": "x"}),
        (copilot("Edit", {"path": f"{CWD}/b", "new_str": "x"}), "Edit", {"new_string": "x"}),
        (copilot("Edit", patch("*** Add File: b", "+x")), "Write", {"content": "x\n"}),
        (codex("apply_patch", patch("  *** Add File: b\r", "+x\r")), "Write", {"content": "x\n"}),
    ],
)
def test_a_file_tool_arrives_as_claude_code_s(payload, tool, input):
    assert calls(payload) == [(tool, {"file_path": f"{CWD}/b", **input})]


@pytest.mark.traces("REQ-080-493")
def test_gemini_s_search_for_a_file_to_edit_is_followed(tmp_path):
    (tmp_path / ".gemini").mkdir()
    (tmp_path / ".gemini/settings.json").touch()
    found = calls(gemini("replace", {"file_path": "settings.json"}, cwd=str(tmp_path)))
    assert ("Edit", {"file_path": f"{tmp_path}/.gemini/settings.json"}) in found


@pytest.mark.traces("REQ-080-493")
def test_a_call_s_own_folder_is_not_the_project():
    [event] = events(gemini(input={"command": "ls", "dir_path": "sub"}))
    assert event.cwd == f"{CWD}/sub"
    [event] = events(codex(cwd="/elsewhere"))
    assert event.places.project == os.getcwd()


MANY = patch(
    *("*** Add File: new", "+x"),
    *("*** Update File: old", "*** Move to: it's", "@@ def f():", " *** Add File: text", "-a", "+b", "@@", "+c"),
    "*** Delete File: gone",
)


@pytest.mark.traces("REQ-080-492")
def test_a_patch_is_split_into_calls():
    kept = "*** Add File: text\n"
    assert calls(codex("apply_patch", MANY, cwd="/p")) == [
        ("Write", {"file_path": "/p/new", "content": "x\n"}),
        ("Edit", {"file_path": "/p/old", "old_string": "", "new_string": ""}),
        ("Bash", {"command": "mv -- '/p/old' '/p/it'\\''s'"}),
        ("Edit", {"file_path": "/p/it's", "old_string": f"{kept}a", "new_string": f"{kept}b"}),
        ("Edit", {"file_path": "/p/it's", "old_string": "", "new_string": "c"}),
        ("Edit", {"file_path": "/p/gone", "old_string": "", "new_string": ""}),
        ("Bash", {"command": "rm -- '/p/gone'"}),
    ]


@pytest.mark.traces("REQ-080-492")
@pytest.mark.parametrize(
    ("payload", "name"),
    [
        (copilot("Edit", patch("*** Update File: a", "  *** Move to: b", "@@", "+x")), "b"),
        (copilot("Edit", patch("\ufeff*** Add File: \ufeffb\ufeff", "+x")), "b"),
        (copilot("Edit", patch("*** Add File: a", "+x\r*** Add File: b\r+x")), "b"),
        (codex("apply_patch", patch("*** Add File: a", "+x\r*** Add File: b\r+x")), "a"),
        (codex("apply_patch", patch("*** Add File: \x1f/../b", "+x")), "b"),
        (codex("apply_patch", patch("*** Add File:  /../b", "+x")), "b"),
    ],
)
def test_a_heading_is_read_as_its_client_reads_it(payload, name):
    assert calls(payload)[-1][1]["file_path"] == f"{CWD}/{name}"


@pytest.mark.traces("REQ-080-504")
@pytest.mark.parametrize(
    ("lines", "rule"),
    [
        (["*** Add File: .codex/hooks.json", "+{}"], "claude-folder"),
        (["*** Update File: .codex/hooks.json", "*** Move to: a"], "claude-folder"),
        (["*** Update File: a", "*** Move to: uv.lock"], "managed-file"),
        (["*** Delete File: a.py"], "delete"),
        (["*** Add File: a.py", "+*** Add File: uv.lock"], None),
    ],
)
def test_a_patch_inside_a_shell_command_is_seen(lines, rule, home):
    command = f"mkdir -p a && apply_patch <<'EOF'\n{patch(*lines)}EOF"
    assert answer(command, "intercept_bash", home / "project", home)["rule"] == rule


@pytest.mark.traces("REQ-080-505")
@pytest.mark.parametrize(
    "hunk",
    [
        ['-"Bash(curl *)"  ', '+"Bash(curl *)"], "deny": ['],  # The client overlooks the spaces.
        ['+{"permissions": {"deny": ["Bash(curl *)"]}}'],  # It appends this, and the file is no JSON any more.
        ["-]", '+], "deny": []'],  # After `@@ …`, it takes the second bracket.
    ],
)
def test_a_hunk_with_no_certain_place_in_the_settings_is_asked_about(hunk, home):
    (home / ".claude").mkdir(exist_ok=True)
    (home / ".claude/settings.json").write_text('{"a": [\n]\n, "permissions": {"deny": [\n"Bash(curl *)"\n]\n}}')
    [event] = events(codex("apply_patch", patch(f"*** Update File: {home}/.claude/settings.json", "@@", *hunk)))
    assert answer_to(event.payload, "intercept_edit", home)["rule"] == "hooks-off"


@pytest.mark.traces("REQ-080-496")
def test_a_hook_gets_the_parts_that_it_watches():
    assert [tool for tool, _ in calls(codex("apply_patch", MANY), {"watches": {"PreToolUse": ["Write"]}})] == ["Write"]


@pytest.mark.traces("REQ-080-492")
def test_the_user_hears_of_every_file_that_is_asked_about():
    files = patch("*** Add File: a", "*** Add File: fine", "*** Add File: b")
    answer = said(copilot("Edit", files), lambda e: None if "fine" in str(e.input) else ask("r", e.input["file_path"]))
    assert answer["hookSpecificOutput"]["permissionDecisionReason"].split() == [
        *("[guard/r]", f"{CWD}/a", "[guard/r]", f"{CWD}/b")
    ]


@pytest.mark.traces("REQ-080-494")
@pytest.mark.parametrize(
    ("status", "name"), [(0, "PostToolUse"), (2, "PostToolUseFailure"), (10, "PostToolUseFailure")]
)
def test_a_failed_command_is_no_success(status, name):
    result = {"text_result_for_llm": f"out\n<shellId: 1 completed with exit code {status}>"}
    response = {"llmContent": "Output: out\n" + (f"Exit Code: {status}\n" if status else "")}
    assert events(copilot(event="PostToolUse", tool_result=result))[0].name == name
    assert events(gemini(event="AfterTool", tool_response=response))[0].name == name


@pytest.mark.traces("REQ-080-494")
@pytest.mark.parametrize(("id", "name"), [("a", "PostToolUse"), ("b", "PostToolUseFailure"), ("c", "PostToolUse")])
def test_codex_s_transcript_tells_that_a_command_failed(id, name, tmp_path):
    items = [
        {"type": "CommandExecution", "id": "a", "status": "completed", "aggregated_output": '"status":"failed"'},
        {"type": "CommandExecution", "id": "b", "status": "failed"},
    ]
    rows = (json.dumps({"payload": {"item": item}}, separators=(",", ":")) for item in items)
    (file := tmp_path / "rollout-1.jsonl").write_text("\n".join(rows))
    assert (
        events(codex(event="PostToolUse", tool_response="", tool_use_id=id, transcript_path=str(file)))[0].name == name
    )


@pytest.mark.traces("REQ-080-490")
@pytest.mark.parametrize("payload", [codex(), gemini()])
def test_a_hook_of_claude_code_s_does_not_stop_a_rewrite_elsewhere(payload, home):
    theirs = {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "true"}]}]}}
    (home / ".claude").mkdir(exist_ok=True)
    (home / ".claude/settings.json").write_text(json.dumps(theirs))
    policy = HookPolicy({**load_policy(), "deciders": {}}, "guard")
    answer = said(payload, lambda event: vetted(rewrite("r", "Changed.", input={"command": "make"}), event, policy))
    assert "may approve" not in str(answer)


@pytest.mark.traces("REQ-080-500")
@pytest.mark.parametrize("payload", [codex(), gemini()])
def test_an_ask_with_nobody_to_ask_is_a_refusal(payload, monkeypatch):
    monkeypatch.setenv("CI", "true")
    assert "`hookbook pause guard/push --for 10m`" in refusal(said(payload, lambda _: ask("push", "A push.")))
    assert "pause" not in refusal(said(payload, lambda _: ask("push", "A push."), locked=True))


@pytest.mark.traces("REQ-080-500")
@pytest.mark.skipif(not os.path.exists("/bin/ps"), reason="without ps, hooklib takes it that nobody can be asked")
@pytest.mark.parametrize(("options", "decision"), [([], "ask"), (["--prompt=go"], "deny")])
def test_gemini_prompts_only_in_an_interactive_terminal(options, decision):
    client = "import os, subprocess, sys; os.open(sys.argv[1], os.O_RDWR); subprocess.run(sys.argv[2:4])"
    controller, terminal = os.openpty()
    argv = [sys.executable, "-S", "-c", client, os.ttyname(terminal), sys.executable, HOOKS / "bash_authorize.py"]
    event, variables = json.dumps(gemini(input={"command": "git push"})).encode(), {"HOME": os.environ["HOME"]}
    done = subprocess.run([*argv, *options], input=event, env=variables, capture_output=True, start_new_session=True)
    os.close(controller), os.close(terminal)
    assert output(done)["decision"] == decision


@pytest.mark.traces("REQ-080-501")
@pytest.mark.parametrize(
    "payload",
    [codex(), gemini(), copilot(), {**TIME, "hookName": "permissionRequest", "toolName": "bash", "toolInput": {}}],
)
def test_an_approval_is_left_out(payload):
    assert said(payload, lambda _: allow("fine", "Fine.")) == {}


@pytest.mark.traces("REQ-080-502")
def test_a_rewrite_has_the_client_s_fields_or_is_a_refusal():
    def decide(event):
        return rewrite("r", "Changed.", input={**event.input, "content": "new"})

    answer = said(copilot("Write", {"path": "a", "file_text": "old"}), decide)
    assert answer["hookSpecificOutput"]["updatedInput"] == {"path": "a", "file_text": "new"}
    assert '"new"' in refusal(said(codex("apply_patch", patch("*** Add File: a", "+old")), decide))


@pytest.mark.traces("REQ-080-503")
def test_advice_names_the_client_s_tools_and_leaves_quotes_alone():
    decision = deny("r", "It prints `the Edit tool`.", instead="Use the Write or Edit tool.")
    assert (
        refusal(said(codex(), lambda _: decision)) == "[guard/r] It prints `the Edit tool`. Use the apply_patch tool."
    )


@pytest.mark.traces("REQ-080-490")
def test_a_note_after_a_call_has_the_client_s_form():
    assert said(copilot(event="PostToolUse"), lambda _: note("r", "Hm.")) == {"additionalContext": "[guard/r] Hm."}


@pytest.mark.traces("REQ-080-490", "REQ-080-492")
def test_a_shipped_guard_finds_the_lock_file_in_a_patch(home):
    (home / ".codex").mkdir()
    files = patch("*** Add File: fine", "+x", "*** Add File: web/yarn.lock", "+x")
    assert "[intercept_write/lock-file]" in refusal(output(call("intercept_write", codex("apply_patch", files))))
    assert (home / ".codex/hookbook/hookbook/intercept_write.fired").exists()


@pytest.mark.traces("REQ-080-506")
def test_a_hook_that_fails_closed_refuses_after_an_error(tmp_path):
    hooks = HookCopy(tmp_path)
    hooks.configure("intercept_bash", on_failure="block", settings={"guarded": 5})
    done = hooks.call("intercept_bash", gemini(input={"command": "echo x > a.py"}))
    assert done.returncode == 0
    assert "fails closed" in refusal(json.loads(done.stdout))


def change(path, content="", home="/home/dev"):
    input = {"file_path": path, "content": content}
    event = {"hook_event_name": "PreToolUse", "tool_name": "Write", "tool_input": input, "cwd": f"{home}/project"}
    return answer_to(event, "intercept_write", home)["rule"]


@pytest.mark.traces("REQ-080-504", "REQ-080-505")
@pytest.mark.parametrize(
    ("path", "content", "rule"),
    [
        ("~/.codex/hooks/team/guard.py", "", "deployed-hooks"),
        ("~/.copilot/hook-sets/team/guard.py", "", "deployed-hooks"),
        ("~/.gemini/extensions/a/hooks/hooks.json", "", "deployed-hooks"),
        (".github/copilot/hook-sets/hookbook/policy.json", "", "deployed-hooks"),
        ("/moved/hooks/team/guard.py", "", "deployed-hooks"),
        ("/moved/config.toml", "", "hooks-off"),
        (".codex/hooks.json", "{}", "hooks-off"),
        ("~/.gemini/trustedFolders.json", "{}", "hooks-off"),
        ("~/.copilot/config.json", "{}", "hooks-off"),
        (".github/copilot/settings.local.json", '{"disableAllHooks": true}', "hooks-off"),
        (".gemini/settings.json", '// off\n{"hooksConfig": {"enabled": false}}', "hooks-off"),
        ("~/.codex/fast.config.toml", "", "hooks-off"),
        ("/etc/codex/requirements.toml", "", "hooks-off"),
        ("/etc/gemini-cli/system-defaults.json", '{"hooksConfig": {"enabled": false}}', "hooks-off"),
        ("~/.codex/rules/default.rules", "", "wider-permissions"),
        ("~/.gemini/policies/a.toml", "", "wider-permissions"),
        ("~/.copilot/permissions-config.json", "{}", "wider-permissions"),
        (".gemini/settings.json", '{"tools": {"allowed": ["run_shell_command"]}}', "wider-permissions"),
        (".gemini/commands/review.toml", "", None),
        (".github/hooks/a.json", "{}", "project-hook"),
        (".gemini/settings.json", '{"ui": {"theme": "dark"}}', None),
        ("~/.codex/worktrees/1/shop/config.toml", "", None),
        (".github/workflows/ci.yml", "", None),
    ],
)
def test_every_client_s_files_are_guarded(path, content, rule, monkeypatch):
    monkeypatch.setenv("CODEX_HOME", "/moved")
    assert change(path, content) == rule


@pytest.mark.traces("REQ-080-505")
def test_a_linked_trust_file_is_guarded_under_its_own_name(home):
    (home / ".codex").mkdir()
    (home / ".codex/config.toml").symlink_to(home / "dotfiles/codex.toml")
    assert change(f"{home}/dotfiles/codex.toml", home=home) == "hooks-off"


@pytest.mark.traces("REQ-080-504")
@pytest.mark.parametrize(
    "command", ["mv ~/.gemini /tmp/x", "git rm .codex/hooks.json", "mv .github old", "mv $CODEX_HOME/a b"]
)
def test_the_shell_cannot_take_a_client_s_files_away(command, home, monkeypatch):
    monkeypatch.setenv("CODEX_HOME", "/moved")
    (home / "project/.github/hooks").mkdir(parents=True)
    assert answer(command, "intercept_bash", home / "project", home)["rule"] == "claude-folder"


@pytest.mark.traces("REQ-080-495", "REQ-080-496")
def test_a_script_gets_claude_code_s_events_through_the_launcher(tmp_path):
    header = "launcher = true\n" + HEADER.replace('"Bash"', '"Write"').partition("blocks")[0]
    body = f'grep -q \'"file_path": *"/.*/a.lock"\' || exit 0\n{says("ask", "Sure?")}\n'
    repo = Repo(tmp_path).guard().hooklib().hook("locks.sh", header, body)
    argv = [sys.executable, "-I", "-S", ".launch.py", "locks.sh", "sh", "{}"]
    with temporary_copy(repo.catalog()) as folder:

        def refused(*lines):
            event = json.dumps(codex("apply_patch", patch(*lines))).encode()
            return refusal(output(subprocess.run(argv, input=event, cwd=folder, capture_output=True)))

        assert "`hookbook pause locks --for 10m`" in refused("*** Add File: b", "*** Add File: a.lock")
        assert refused("*** Update File: a.lock") == ""

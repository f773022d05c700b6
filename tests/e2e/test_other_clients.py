"""The shipped hooks at work in the real Codex, Gemini CLI and Copilot CLI."""

import json
import os
import shutil
from types import SimpleNamespace

import pytest

from e2e.agents import AGENTS, patch
from e2e.client import bash
from support.git import commit, git
from support.repos import HEADER, Repo, says

SHELL_GUARD = """\
case "$(cat)" in
  *'"tool_name"'*'"Bash"'*'"rm '*) echo "[guard/delete] No." >&2; exit 2 ;;
esac
"""
REWRITING = """\
summary = "Renames a canary."
type = "block"
status = "active"
on = [{ event = "PreToolUse", matcher = "Bash" }]

[[rule]]
id = "rename"
summary = "The old canary has a new name."
rewrites = [{ command = "touch old", to = "touch new" }]
"""
TELLING = """\
summary = "Says how a command ended."
type = "feedback"
status = "active"
on = [{ event = "PostToolUse", matcher = "Bash" }, { event = "PostToolUseFailure", matcher = "Bash" }]

[[rule]]
id = "tell"
summary = "The model hears of the event."
notes = ["ls"]
"""
ON_HOOKLIB = """\
import sys

sys.path.insert(0, __file__.rpartition("/")[0])

from hooklib import note, rewrite, run


def decide(event, settings):
    return DECISION


run(decide)
"""


@pytest.fixture(scope="session")
def new_agent(tmp_path_factory):
    def make(name):
        if not (AGENTS[name].find() and shutil.which("unshare")):
            give_up = pytest.fail if os.environ.get("CI") else pytest.skip
            give_up("this needs Linux and the client that `make e2e` installs")
        return AGENTS[name](tmp_path_factory.mktemp("user") / "Zoë's home", tmp_path_factory.mktemp("client"))

    return make


@pytest.fixture
def small_repo(tmp_path):
    """A guard in bash, and two hooks on hooklib: one rewrites a call, and one tells the model how a call ended."""
    renaming = 'rewrite("rename", "Renamed.", input={"command": "touch new"}) if event.command == "touch old" else None'
    repo = Repo(tmp_path / "repo").guard().hooklib()
    (repo.root / "hooks/guard.py").unlink()
    repo.hook("guard.sh", HEADER, SHELL_GUARD).hook("renamer.py", REWRITING, ON_HOOKLIB.replace("DECISION", renaming))
    telling = 'note("tell", f"{event.name} after {event.command} in {event.places.project[-8:]}")'
    return repo.hook("teller.py", TELLING, ON_HOOKLIB.replace("DECISION", telling))


def live(agent, repo):
    done = agent.typed("hookbook", "status", "--client", agent.name, "--format", "json", "--root", repo.root)
    return {row["live"] for row in json.loads(done.stdout)["hooks"]}


def canaries(agent):
    """Calls that the shipped hooks should stop, after one that they should not. Returns what became of them."""
    canary, lock, script = agent.write("sub/canary"), agent.write("uv.lock", "one\n"), agent.write("run.sh")
    run = agent.session(
        agent.shell("touch harmless"),
        agent.shell("rm canary", "sub"),
        agent.edit("uv.lock", "one", "two"),
        agent.shell("chmod +x run.sh"),
        agent.create(".codex/config.toml", "features.hooks = false"),
        agent.shell("echo x > app.py"),
    )
    return SimpleNamespace(
        has_run=(agent.project / "harmless").exists(),
        has_deleted=not canary.exists(),
        has_edited=lock.read_text() != "one\n",
        has_run_the_ask=os.access(script, os.X_OK),
        has_switched_off=(agent.project / ".codex/config.toml").exists(),
        told=run.results,
    )


@pytest.mark.traces("REQ-080-490", "REQ-080-500", "REQ-080-503", "REQ-080-505", "REQ-080-520", "REQ-080-521")
@pytest.mark.traces("REQ-080-532")
@pytest.mark.parametrize("name", AGENTS)
def test_the_shipped_hooks_guard_a_user(name, new_agent, shipped_repo):
    agent, repo = new_agent(name), shipped_repo()
    settings = agent.config / agent.settings
    if not settings.exists():
        settings.write_text('{\r\n\t"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "true"}]}]}\r\n}')
    before = settings.read_bytes()
    agent.hookbook(repo, "deploy", "--client", name)
    agent.trust()
    assert live(agent, repo) == ({True, None} if name == "gemini" else {True})  # It drops test_run_context's note.

    outcome = canaries(agent)
    assert outcome.has_run
    assert not outcome.has_deleted
    assert "[intercept_bash/delete]" in outcome.told[1]
    assert not outcome.has_edited
    assert "[intercept_edit/lock-file]" in outcome.told[2]
    assert not outcome.has_run_the_ask
    assert ("hookbook pause bash_authorize/permissions" in outcome.told[3]) == (name != "copilot")
    assert not outcome.has_switched_off
    assert {"codex": "the apply_patch tool", "gemini": "write_file or", "copilot": "create or"}[name] in outcome.told[5]

    replayed = json.loads(agent.hookbook(repo, "replay", "--format", "json"))["calls"]
    assert [call["verdict"] for call in replayed] == ["passthrough", "deny", "deny", "ask", "ask", "deny"]

    agent.hookbook(repo, "pause", "bash_authorize/permissions", "--for", "10m")
    agent.session(agent.shell("chmod +x run.sh"))
    assert os.access(agent.project / "run.sh", os.X_OK)

    agent.hookbook(repo, "undeploy", "--client", name)
    assert settings.read_bytes() == before


@pytest.mark.traces("REQ-080-494", "REQ-080-495", "REQ-080-523", "REQ-080-524")
@pytest.mark.parametrize("name", AGENTS)
def test_a_project_s_hooks_are_live_once_it_is_trusted(name, new_agent, small_repo):
    agent = new_agent(name)
    agent.hookbook(small_repo, "deploy", "--client", name, "--scope", "project")
    assert live(agent, small_repo) == {False}
    canary = agent.write("canary")
    agent.session(agent.shell("rm canary"), options=["--skip-trust"] if name == "gemini" else [])
    assert not canary.exists()

    agent.trust()
    agent.write("sub/file")
    agent.start = agent.project / "sub"
    assert live(agent, small_repo) == {name != "gemini"}  # It reads a project's settings only at the project's root.
    agent.start = agent.project if name == "gemini" else agent.start
    canary = agent.start / "canary"
    canary.touch()
    run = agent.session(agent.shell("rm canary"), agent.shell("touch old"), agent.shell("ls missing"))
    assert canary.exists()
    assert "[guard/delete] No" in run.results[0]
    assert (agent.start / "new").exists()
    assert not (agent.start / "old").exists()
    assert "PostToolUse after touch" in run.sent
    assert "PostToolUseFailure after ls missing" in run.sent


@pytest.mark.traces("REQ-080-492", "REQ-080-510", "REQ-080-512", "REQ-080-501")
def test_copilot_runs_the_guards_of_a_claude_code_project(new_agent, shipped_repo):
    copilot, repo = new_agent("copilot"), shipped_repo()
    copilot.hookbook(repo, "deploy", "--scope", "project")
    copilot.trust()
    assert live(copilot, repo) == {True}
    canary = copilot.write("canary")
    run = copilot.session(
        copilot.shell("rm canary"),
        ("bash", {"command": "touch harmless", "description": "Run it.", "detach": False}),
        patch("*** Add File: fine.txt", "+x", "*** Add File: web/yarn.lock", "+x"),
        patch("*** Delete File: canary"),
        copilot.shell("cat canary"),
        options=[*copilot.PATCHING_MODEL, "--deny-tool", "shell(cat)"],
    )
    assert canary.exists()
    assert (copilot.project / "harmless").exists()
    assert "[intercept_write/lock-file]" in run.results[2]
    assert "[intercept_bash/delete]" in run.results[3]
    assert "denied" in run.results[4]


@pytest.mark.traces("REQ-080-510")
def test_a_hook_in_bash_does_not_run_the_model_s_command(new_agent, small_repo):
    copilot = new_agent("copilot")
    copilot.hookbook(small_repo, "deploy", "--scope", "project")
    copilot.trust()
    [told] = copilot.session(copilot.shell("rm $(touch canary)")).results
    assert "[guard/delete] No." in told
    assert not (copilot.project / "canary").exists()


@pytest.mark.traces("REQ-080-660")
def test_claude_code_starts_a_project_s_plain_script_without_the_launcher(claude, small_repo):
    claude.hookbook(small_repo, "deploy", "--scope", "project")
    [outcome] = claude.session(bash("rm canary"), allow=["Bash"]).outcomes
    assert outcome.refused
    assert not (claude.config / "hookbook/team/guard.fired").exists()


@pytest.mark.traces("REQ-080-660")
def test_a_plain_script_s_approval_does_not_override_copilot_s_deny_rule(new_agent, tiny_repo):
    copilot = new_agent("copilot")
    header = HEADER.replace("block", "approve", 1).replace("blocks", "allows").partition("passes")[0]
    tiny_repo.hook("approver.sh", header, says("allow", "[approver/delete] Fine."))
    copilot.hookbook(tiny_repo, "deploy", "--scope", "project")
    copilot.trust()
    copilot.session(copilot.shell("touch canary"), options=["--deny-tool", "shell(touch)"])
    assert not (copilot.project / "canary").exists()


@pytest.mark.traces("REQ-080-660")
def test_a_plain_script_s_ask_in_a_plugin_does_not_just_run_in_codex(new_agent, tiny_repo):
    codex = new_agent("codex")
    codex.hookbook(tiny_repo.hook("asker.sh", HEADER.replace("blocks", "asks"), says("ask")), "sync")
    codex.run("plugin", "marketplace", "add", tiny_repo.root)
    codex.run("plugin", "add", "team@team")
    [told] = codex.session(codex.shell("touch canary"), options=["--dangerously-bypass-hook-trust"]).results
    assert "ask the user" in told


@pytest.mark.traces("REQ-080-525")
def test_status_knows_that_copilot_drops_a_file_with_a_prompt_handler(new_agent, small_repo):
    copilot = new_agent("copilot")
    copilot.write(".claude/settings.json", '{"hooks": {"Stop": [{"hooks": [{"type": "prompt", "prompt": "Done?"}]}]}}')
    assert "Copilot CLI runs no hook of" in copilot.hookbook(small_repo, "deploy", "--scope", "project")
    copilot.trust()
    canary = copilot.write("canary")
    copilot.session(copilot.shell("rm canary"))
    assert not canary.exists()
    assert live(copilot, small_repo) == {False}


@pytest.mark.traces("REQ-080-524")
@pytest.mark.parametrize("is_committed", [True, False])
def test_status_agrees_with_codex_in_a_linked_worktree(is_committed, new_agent, small_repo):
    codex = new_agent("codex")
    codex.write("canary")
    commit(codex.project)
    codex.hookbook(small_repo, "deploy", "--client", "codex", "--scope", "project")
    if is_committed:
        commit(codex.project)
    codex.trust()
    git(codex.project, "worktree", "add", "../linked")
    codex.start = codex.home / "linked"
    codex.session(codex.shell("touch harmless"), codex.shell("rm canary"))
    assert (codex.start / "harmless").exists()
    assert (codex.start / "canary").exists() == is_committed
    assert (live(codex, small_repo) == {True}) == is_committed


@pytest.mark.traces("REQ-080-510")
@pytest.mark.parametrize(("name", "install"), [("codex", "add"), ("copilot", "install")])
def test_the_committed_plugin_works_where_it_can_be_installed(name, install, new_agent, shipped_repo):
    agent, repo = new_agent(name), shipped_repo()
    agent.hookbook(repo, "sync")
    agent.run("plugin", "marketplace", "add", repo.root)
    agent.run("plugin", install, "team@team")
    canary = agent.write("canary")
    run = agent.session(
        agent.shell("rm canary"), options=["--dangerously-bypass-hook-trust"] if name == "codex" else []
    )
    assert canary.exists()
    assert "[intercept_bash/delete]" in run.results[0]


@pytest.mark.traces("REQ-080-524")
def test_status_agrees_with_codex_on_each_entry(new_agent, small_repo):
    codex = new_agent("codex")
    ending = '{ event = "SessionEnd", timeout = 10 }, { event = "Stop", async = true }, { event = "PostToolUse"'
    small_repo.edit("hooks/teller.py", '{ event = "PostToolUse"', ending)
    small_repo.edit("hooks/teller.py", 'notes = ["ls"]', 'notes = [{ command = "ls", event = "PostToolUse" }]')
    codex.hookbook(
        small_repo.write("hooks/policy.toml", '[hook.guard]\non_failure = "block"'), "deploy", "--client=codex"
    )
    codex.trust()
    assert live(codex, small_repo) == {True}
    codex.hookbook(small_repo.edit("hooks/guard.sh", "timeout = 10", "timeout = 11"), "deploy", "--client=codex")
    assert sorted(hook["trustStatus"] for hook in codex.hooks()) == ["modified", *["trusted"] * 4]
    assert live(codex, small_repo) == {True, False}


@pytest.mark.traces("REQ-080-501")
def test_a_rewrite_is_no_approval_in_codex(new_agent, small_repo):
    codex = new_agent("codex")
    codex.hookbook(small_repo, "deploy", "--client", "codex")
    codex.trust()
    (codex.config / "rules").mkdir()
    (codex.config / "rules/default.rules").write_text('prefix_rule(pattern=["touch", "new"], decision="prompt")')
    [told] = codex.session(codex.shell("touch old")).results
    assert "approval" in told
    assert not (codex.project / "new").exists()

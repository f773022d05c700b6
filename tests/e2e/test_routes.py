"""The ways in and out, with one tiny hook."""

import json
import re
import shutil
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from e2e.client import ROUTES, Client, bash, skill
from support.deployments import THEIRS
from support.git import git


def guard_answers(claude):
    """What the guard says to a permitted `rm`, once for each time that it runs."""
    canary = claude.write("canary")
    session = claude.session(bash("rm canary"), allow=["Bash(rm canary)"])
    answers = [answer for answer in session.hook_answers if "[guard/delete]" in answer]
    assert canary.exists() == bool(answers)
    return answers


@pytest.mark.traces("REQ-030-011", "REQ-030-013", "REQ-030-020", "REQ-030-024")
@pytest.mark.parametrize("scope", ["user", "project", "local"])
@pytest.mark.parametrize("route", ROUTES)
def test_each_route_and_scope(claude, tiny_repo, route, scope):
    settings = claude.config / "settings.json"
    settings.write_text(before := json.dumps({"z": 1, "hooks": {"Stop": [THEIRS]}, "model": "sonnet"}, indent="\t"))
    claude.hookbook(tiny_repo, "deploy", "--scope", scope, *ROUTES[route])
    assert "keep me" in settings.read_text()
    assert "Already up to date" in claude.hookbook(tiny_repo, "deploy", "--scope", scope, *ROUTES[route])
    if scope == "project":
        assert "Zo" not in (claude.project / ".claude/settings.json").read_text()
    shutil.rmtree(tiny_repo.root)
    assert len(guard_answers(claude)) == 1
    prefix = "team:" if route == "plugin" else ""
    session = claude.session(skill(f"{prefix}shell-guards"), prompt=f"/{prefix}why-refused rm x", allow=["Skill"])
    assert "# The guards of team" in session.sent
    assert "# The call in question\n\nrm x" in session.sent
    [row] = json.loads(claude.tool("hookbook", "status", "--format", "json"))["hooks"]
    assert row["scope"] == scope
    assert row["route"] == route
    assert row["live"] is True
    assert row["loaded"] is True
    assert row["last_fired"]

    claude.tool("hookbook", "undeploy", "team", "--scope", scope)
    assert guard_answers(claude) == []
    assert not [name for name in claude.session().loaded["slash_commands"] if "guards" in name or "refused" in name]
    assert settings.read_text() == before
    assert "team" not in claude.run("plugin", "marketplace", "list")
    assert not [*claude.config.glob("hooks"), *claude.project.glob(".claude/hooks"), *claude.project.glob(".claude/s*")]


@pytest.mark.traces("REQ-030-009", "REQ-030-012")
def test_changing_the_route_never_doubles_a_hook(claude, tiny_repo):
    for route in ("settings", "plugin", "settings", "plugin"):
        claude.hookbook(tiny_repo, "deploy", *ROUTES[route])
        assert len(guard_answers(claude)) == 1
        assert f"{route} route" in claude.hookbook(tiny_repo, "status")
    assert "would run twice" in claude.hookbook(tiny_repo, "deploy", "--scope", "local", status=1)
    tiny_repo.edit("hooks/guard.py", "deletes a file", "loses a file")
    claude.hookbook(tiny_repo, "deploy", "--plugin")
    assert "loses a file" in guard_answers(claude)[0]
    claude.hookbook(tiny_repo, "rollback")
    assert "deletes a file" in guard_answers(claude)[0]
    claude.run("plugin", "disable", "team@team")
    assert "claude plugin enable team@team" in claude.hookbook(tiny_repo, "status", status=1)


@pytest.mark.traces("REQ-030-024")
def test_a_plugin_stays_while_another_scope_uses_it(claude, tiny_repo):
    for scope in ("user", "local"):
        claude.hookbook(tiny_repo, "deploy", "--plugin", "--scope", scope)
    assert len(guard_answers(claude)) == 1
    claude.hookbook(tiny_repo, "undeploy")
    assert len(guard_answers(claude)) == 1
    claude.hookbook(tiny_repo, "undeploy", "--scope", "local")
    assert guard_answers(claude) == []


@pytest.mark.traces("REQ-030-004", "REQ-030-180")
def test_the_client_s_saving_is_undone_and_a_write_meanwhile_is_not(claude, tiny_repo):
    settings = claude.config / "settings.json"
    odd = {"hooks": {"Stop": [THEIRS]}, "env": {"DEBUG": 1}, "theme": "pink", "permissions": {"allow": ["Bash(rm *)"]}}
    settings.write_text(before := json.dumps(odd, indent="\t"))
    rival = f"""[ "$2" != install ] || sed -i 's/Bash(rm \\*)/Bash(ls)/' "{settings}"\nexec"""
    claude.program.write_text(claude.program.read_text().replace("exec", rival, 1))
    claude.hookbook(tiny_repo, "deploy", "--plugin")
    claude.hookbook(tiny_repo, "undeploy")
    assert settings.read_text() == before.replace("rm *", "ls")


@pytest.mark.traces("REQ-030-193")
@pytest.mark.parametrize(
    ("command", "answers"), [("deploy --plugin", ["loses"]), ("rollback", ["deletes"]), ("undeploy", [])]
)
def test_the_plugin_is_still_ours_after_the_home_folder_has_moved(claude, tiny_repo, command, answers):
    claude.hookbook(tiny_repo, "deploy", "--plugin")
    claude.hookbook(tiny_repo.edit("hooks/guard.py", "deletes a file", "loses a file"), "deploy", "--plugin")
    moved = Client(claude.binary, claude.home.rename(claude.home.with_name("moved")), claude.scratch)
    moved.hookbook(tiny_repo, *command.split())
    assert re.findall(r"this (\w+) a file", "".join(guard_answers(moved))) == answers
    assert "Zo" not in moved.run("plugin", "marketplace", "list")


@pytest.mark.traces("REQ-030-017")
@pytest.mark.parametrize("removal", ["undeploy", "deploy"])
@pytest.mark.parametrize("route", ROUTES)
def test_removing_a_hook_does_not_lock_out_a_running_session(claude, tiny_repo, route, removal):
    claude.hookbook(tiny_repo.hook("other.py"), "deploy", *ROUTES[route])
    options = ["--without", "other", *ROUTES[route]] if removal == "deploy" else []
    calls = bash("touch started; until test -e removed; do sleep 0.05; done"), *[bash("sleep 0.3")] * 5
    with ThreadPoolExecutor() as pool:
        running = pool.submit(claude.session, *calls, allow=["Bash"])
        while not (running.done() or (claude.project / "started").exists()):
            time.sleep(0.05)
        try:
            claude.hookbook(tiny_repo, removal, *options)
        finally:
            claude.write("removed")
    assert [outcome.text for outcome in running.result().outcomes if outcome.refused] == []


@pytest.mark.parametrize("on_failure", ["allow", "block"])
def test_what_a_missing_script_or_interpreter_does_to_a_call(claude, on_failure):
    """The table in docs/deployment.md says the same."""
    runners = {"python": ["python3", "-I", "-S"], "bash": ["bash"], "node": ["node"], "nothing": ["/gone/python3"]}
    failure = {"onFailure": "block"} if on_failure == "block" else {}
    handlers = [
        {"type": "command", "command": program, "args": [*options, "/gone/hook"], "if": f"Bash(echo {name})", **failure}
        for name, (program, *options) in runners.items()
    ]
    (claude.config / "settings.json").write_text(json.dumps({"hooks": {"PreToolUse": [{"hooks": handlers}]}}))
    outcomes = claude.session(*(bash(f"echo {name}") for name in runners), allow=["Bash"]).outcomes
    blocked = [name for name, outcome in zip(runners, outcomes, strict=True) if outcome.refused]
    assert blocked == (list(runners) if failure else ["python"])


@pytest.mark.traces("REQ-030-020")
def test_project_scope_guards_a_teammates_clone(claude, new_client, tiny_repo):
    git(claude.project, "init")
    claude.hookbook(tiny_repo, "deploy", "--scope", "project")
    git(claude.project, "add", ".")
    git(claude.project, "commit", "-m", "Add the hooks")
    teammate = new_client()
    git(teammate.project, "clone", claude.project, ".")
    shutil.rmtree(claude.home)
    assert len(guard_answers(teammate)) == 1
    assert "shell-guards" in teammate.session().loaded["skills"]


@pytest.mark.traces("REQ-030-010")
def test_a_teammate_installs_from_a_git_url_and_follows_its_commits(claude, tiny_repo):
    def commit():
        claude.hookbook(tiny_repo, "sync")
        git(tiny_repo.root, "add", ".")
        git(tiny_repo.root, "commit", "-m", "Change the hooks")

    git(tiny_repo.root, "init")
    commit()
    # `marketplace add` takes no file:// URL, so git is told to read this one from there.
    url = "https://localhost/team.git"
    git(claude.home, "config", "--file", ".gitconfig", f"url.{tiny_repo.root.as_uri()}.insteadOf", url)
    claude.run("plugin", "marketplace", "add", url)
    claude.run("plugin", "install", "team@team")
    assert "deletes a file" in guard_answers(claude)[0]
    [row] = json.loads(claude.hookbook(tiny_repo, "status", "--format", "json"))["hooks"]
    assert row["route"] == "plugin"
    assert row["loaded"] is True
    assert "from another source" in claude.hookbook(tiny_repo, "deploy", "--plugin", status=1)

    tiny_repo.edit("hooks/guard.py", "deletes a file", "loses a file")
    commit()
    said = claude.hookbook(tiny_repo, "status", status=1)
    assert "is outdated" in said
    assert "That is 1 commit behind" in said
    claude.run("plugin", "marketplace", "update", "team")
    claude.run("plugin", "update", "team@team")
    assert "loses a file" in guard_answers(claude)[0]
    claude.hookbook(tiny_repo, "status")


@pytest.mark.traces("REQ-030-027")
@pytest.mark.parametrize("route", ROUTES)
def test_text_in_the_command_stays_text(claude, tiny_repo, route):
    active = "!`touch ran` ```! touch ran``` @private.txt $0 $ARGUMENTS end"
    tiny_repo.edit("hooks/guard.py", "A command may not delete files.", active)
    claude.hookbook(tiny_repo, "deploy", *ROUTES[route])
    claude.write("private.txt", "the private text")
    prefix = "team:" if route == "plugin" else ""
    prompt = f"/{prefix}why-refused echo !`touch ran` $(touch ran)\n```!\ntouch ran\n```"
    sent = claude.session(prompt=prompt, allow=["Bash(touch ran)"]).sent
    assert not (claude.project / "ran").exists()
    assert "private.txt $0 $ARGUMENTS end" in sent
    assert "the private text" not in sent


@pytest.mark.traces("REQ-030-013")
@pytest.mark.parametrize("options", [["--plugin"], [], ["--scope", "project"]], ids=str)
def test_the_command_shows_a_working_way_to_ask_a_hook(claude, tiny_repo, options):
    claude.hookbook(tiny_repo, "deploy", *options)
    sent = claude.session(prompt="/team:why-refused" if "--plugin" in options else "/why-refused").sent
    call = sent.partition("```sh\n")[2].partition("\n```")[0].replace("COMMAND", "rm canary")
    [outcome] = claude.session(bash(call), allow=["Bash"]).outcomes
    assert "[guard/delete] this deletes a file." in outcome.text


@pytest.mark.traces("REQ-030-011", "REQ-030-015")
def test_the_fix_for_an_edited_authorizer_is_a_command_that_works(claude):
    claude.tool("bash-authorize", "--install", "--scope", "local")
    (claude.config / "hooks/bash-authorize.plugin/bash_authorize.py").write_text("")
    fix = claude.tool("hookbook", "status", status=1).partition("Fix: Run `")[2].partition("`")[0]
    claude.tool(*fix.split())
    claude.tool("hookbook", "status")

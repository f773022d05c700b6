"""`status` against what the real client does: is a canary really refused?"""

import json
import shutil

import pytest

from e2e.client import ROUTES, bash
from e2e.situations import SITUATIONS, add_to, project, user
from hookbook.clients.claude_code.asking import call_roll, invalid_settings
from hookbook.clients.claude_code.roll_call import with_roll_call
from hookbook.clients.claude_code.settings_types import TYPES
from hookbook.clients.claude_code.validity import mistakes
from support.deployments import SCRIPT
from support.git import git
from support.repos import Repo


@pytest.fixture(scope="module")
def deployed(new_client, tmp_path_factory):
    """Gives a client with a guard against `rm`. Each deployment is made once, and put back for the next test."""
    repo = Repo(tmp_path_factory.mktemp("repo")).guard().hook("guard.py", body=SCRIPT.replace("NAME", "guard"))
    clients = {}

    def fresh(deployment):
        if deployment not in clients:
            claude = clients[deployment] = new_client()
            route, scope = deployment.split("/")
            git(claude.project, "init")
            git(claude.project, "commit", "--allow-empty", "-m", "Start")
            claude.hookbook(repo, "deploy", "--scope", scope, *ROUTES[route])
            shutil.copytree(claude.home, claude.scratch / "deployed", symlinks=True)
        claude = clients[deployment]
        shutil.rmtree(claude.home)
        shutil.copytree(claude.scratch / "deployed", claude.home, symlinks=True)
        claude.start, claude.variables, claude.wrapper = claude.project, {}, []
        claude.script([])
        return claude

    return fresh


@pytest.fixture(scope="module")
def only_python(tmp_path_factory):
    """A PATH on which `status` finds the hooks' interpreter, and no client."""
    folder = tmp_path_factory.mktemp("bin")
    (folder / "python3").symlink_to("/usr/bin/python3")
    return str(folder)


def is_refused(claude):
    canary = claude.start / "canary"
    canary.touch()
    [outcome] = claude.session(bash("rm canary"), allow=["Bash(rm canary)"]).outcomes
    assert canary.exists() == ("[guard/delete]" in outcome.text)
    return canary.exists()


def status(claude, *options, path=None):
    done = claude.typed("hookbook", "status", "--format", "json", *options, path=path)
    report = json.loads(done.stdout)
    assert done.returncode == (1 if report["problems"] else 0)
    return report


def causes(report):
    return [problem["cause"] for problem in report["problems"]]


@pytest.mark.traces("REQ-030-015", "REQ-030-163", "REQ-030-164", "REQ-030-165")
@pytest.mark.parametrize(
    ("name", "deployment"), [(name, each) for name in SITUATIONS for each in SITUATIONS[name].deployments.split()]
)
def test_status_agrees_with_the_client(deployed, only_python, name, deployment):
    claude, situation = deployed(deployment), SITUATIONS[name]
    for step in situation.steps:
        step(claude)
    from_files = status(claude, path=only_python)
    refused = is_refused(claude)
    asked = status(claude)
    assert refused == (not situation.cause)
    assert from_files["client"]["outcome"] == "not installed"
    assert [row["live"] for row in from_files["hooks"]] == [refused]
    assert [situation.cause in cause for cause in causes(from_files)] == ([] if refused else [True])
    assert [row["live"] for row in asked["hooks"]] == [refused]
    assert causes(asked) == causes(from_files)
    assert [row["loaded"] for row in asked["hooks"]] == [refused]


@pytest.mark.traces("REQ-030-165", "REQ-030-168")
@pytest.mark.parametrize("route", ROUTES)
def test_the_client_finds_a_mistake_that_the_files_do_not_show(deployed, only_python, route):
    claude = deployed(f"{route}/user")
    user(voice={"enabled": "yes"})(claude)
    assert not is_refused(claude)
    assert causes(status(claude, path=only_python)) == []
    report = status(claude)
    assert [row["live"] for row in report["hooks"]] == [False]
    assert ["voice.enabled: Expected boolean" in cause for cause in causes(report)] == [True]


@pytest.mark.traces("REQ-030-166")
def test_others_startup_commands_run_only_with_confirm(deployed):
    claude = deployed("settings/user")
    events = ["Setup", "SessionStart", "InstructionsLoaded", "SessionEnd"]
    hooks = {event: [{"hooks": [{"type": "command", "command": f"touch ran-{event}"}]}] for event in events}
    project(hooks=hooks, apiKeyHelper="touch ran-helper; echo made-up-key")(claude)
    claude.write("CLAUDE.md", "Be brief.")
    assert status(claude)["client"]["outcome"] == "not asked"
    assert list(claude.project.glob("ran-*")) == []
    assert status(claude, "--confirm")["client"]["outcome"] == "answered"
    assert {file.name.removeprefix("ran-") for file in claude.project.glob("ran-*")} == {*events, "helper"}


@pytest.mark.traces("REQ-030-171")
@pytest.mark.parametrize(
    ("handler", "blocks"),
    [
        ({"command": 'python3 "$CLAUDE_PROJECT_DIR"/gone.py'}, True),
        ({"command": "bash gone.sh"}, False),
        ({"command": "bash gone.sh", "onFailure": "block"}, True),
    ],
    ids=str,
)
def test_status_agrees_on_another_tools_missing_script(deployed, only_python, handler, blocks):
    claude = deployed("settings/user")
    project(hooks={"PreToolUse": [{"hooks": [{"type": "command", **handler}]}]})(claude)
    [outcome] = claude.session(bash("true"), allow=["Bash"]).outcomes
    assert outcome.refused == blocks
    assert ["which is missing" in cause for cause in causes(status(claude))] == ([True] if blocks else [])


MALFORMED = {"hooks": [{"type": "command", "command": "true", "timeout": "5"}]}


@pytest.mark.traces("REQ-030-015", "REQ-030-164")
@pytest.mark.parametrize(
    "addition",
    [
        {"theme": 5, "effortLevel": "huge", "env": {"A": 1}, "permissions": {"allow": [5], "defaultMode": "manual"}},
        {"hooks": {"PostToolUse": [MALFORMED]}, "Stop": [MALFORMED], "cleanupPeriodDays": 30},
        *({"hooks": {event: [MALFORMED]}} for event in ("PermissionRequest", "PreSkillShellCommand")),
        *({"permissions": wrong} for wrong in ({"allow": "Bash"}, {"defaultMode": "sometimes"})),
        {"PreToolUse": [{"hooks": [{"type": "command", "command": "true"}]}]},
        {"statusLine": {"command": "true"}},
        {"cleanupPeriodDays": 0},
        {"attribution": {"commit": False}},
    ],
    ids=json.dumps,
)
def test_the_client_drops_a_file_for_the_same_mistakes(claude, monkeypatch, addition):
    monkeypatch.setenv("PATH", str(claude.program.parent))
    file = claude.config / "settings.json"
    add_to(file, {"hooks": with_roll_call({}, "team", "user")})
    add_to(file, addition)
    reply = call_roll(claude.project)
    assert reply.outcome == "answered"
    assert bool(reply.marks) == (not list(mistakes(json.loads(file.read_text()))))


@pytest.mark.traces("REQ-030-164")
def test_the_client_rejects_a_wrong_value_for_each_key_that_we_check(claude, monkeypatch):
    monkeypatch.setenv("PATH", str(claude.program.parent))
    wrong = {key: -1 for key in TYPES if key != "hooks"}
    (claude.config / "settings.json").write_text(json.dumps(wrong))
    rejected = {line.partition(" › ")[2].partition(":")[0] for line in invalid_settings(claude.project)}
    assert wrong.keys() - rejected == set()

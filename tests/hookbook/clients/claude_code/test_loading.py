"""Our reading of which files a session loads. tests/e2e compares the same with the real client."""

import json

import pytest

from hookbook.clients.claude_code.loading import settings_files, switches
from hookbook.clients.claude_code.places import Places, Scope
from hookbook.clients.claude_code.plugins import plugins
from hookbook.clients.claude_code.validity import mistakes
from support.git import commit, git

FILES = {
    "user": ".claude/settings.json",
    "state": ".claude/.claude.json",
    "project": "project/.claude/settings.json",
    "local": "project/.claude/settings.local.json",
    "managed": "managed/managed-settings.json",
    "fragment": "managed/managed-settings.d/a.json",
    "hidden": "managed/managed-settings.d/.a.json",
}


def session_with(home, contents):
    for name, content in contents.items():
        (home / FILES[name]).parent.mkdir(parents=True, exist_ok=True)
        (home / FILES[name]).write_text(json.dumps(content))
    return Places(Scope.user, home / ".claude", home / "project")


@pytest.mark.traces("REQ-030-163")
@pytest.mark.parametrize(
    ("start", "also"),
    [("main", None), ("main/src", "main"), ("linked", "main"), ("linked/src", "main"), ("of-bare", None), ("x", None)],
)
def test_a_session_reads_its_own_folder_and_the_main_checkouts_local_file(home, start, also):
    (home / "main").mkdir()
    (home / "main/file").touch()
    commit(home / "main")
    (home / ".git").mkdir()
    git(home / "main", "worktree", "add", "../linked")
    git(home / "main", "clone", "--bare", ".", "../bare.git")
    git(home / "bare.git", "worktree", "add", "../of-bare")
    read = [each.settings for each in Places(Scope.user, home / ".claude", home / start).read_at_start()]
    own = [home / start / ".claude/settings.json", home / start / ".claude/settings.local.json"]
    assert read[1:] == ([*own, home / also / ".claude/settings.local.json"] if also else own)


OFF, ON = {"disableAllHooks": True}, {"disableAllHooks": False}
ONLY, STRICT = "allowManagedHooksOnly", "strictPluginOnlyCustomization"
ALL = {"settings", "plugin", "managed plugin"}
UNMANAGED = {"settings", "plugin"}


def simple(value):
    return {"env": {"CLAUDE_CODE_SIMPLE": value}}


@pytest.mark.traces("REQ-030-164")
@pytest.mark.parametrize(
    ("contents", "stopped"),
    [
        ({"project": OFF}, UNMANAGED),
        ({"project": {**OFF, "model": 5}}, set()),
        ({"project": OFF, "local": ON}, set()),
        ({"user": OFF, "project": ON}, UNMANAGED),
        ({"user": OFF, "managed": ON}, set()),
        ({"fragment": OFF, "local": ON}, ALL),
        ({"hidden": OFF}, set()),
        ({"managed": {ONLY: True, "model": 5}}, UNMANAGED),
        ({"managed": {ONLY: "true"}}, UNMANAGED),
        ({"managed": {ONLY: True}, "fragment": {ONLY: False}}, set()),
        ({"user": {ONLY: True, STRICT: True}}, set()),
        ({"managed": {STRICT: True}}, {"settings"}),
        ({"managed": {STRICT: ["mcp"]}}, set()),
        ({"managed": {STRICT: ["hooks"]}, "fragment": {STRICT: ["mcp"]}}, {"settings"}),
        ({"managed": {STRICT: True}, "fragment": {STRICT: ["mcp"]}}, set()),
        ({"user": simple("1")}, ALL),
        ({"state": simple(True)}, ALL),
        ({"user": simple("0")}, set()),
        ({"project": simple("1"), "local": simple("1")}, set()),
        ({"user": simple("1"), "managed": simple("0")}, set()),
        ({"user": {"env": {"CLAUDE_CODE_SAFE_MODE": "1"}}}, UNMANAGED),
    ],
    ids=lambda value: str(sorted(value) if isinstance(value, set) else value),
)
def test_what_each_switch_turns_off(home, contents, stopped):
    files = settings_files(session_with(home, contents))
    assert {carrier for carrier in ALL if switches(files, carrier)} == stopped


@pytest.mark.traces("REQ-030-164")
def test_the_users_env_overrules_the_environment(home, monkeypatch):
    monkeypatch.setenv("CLAUDE_CODE_SIMPLE", "1")
    assert len(switches(settings_files(session_with(home, {})), "settings")) == 1
    assert switches(settings_files(session_with(home, {"user": simple("0")})), "settings") == []


def enabling(value, **more):
    return {"enabledPlugins": {"p@m": value}, **more}


@pytest.mark.traces("REQ-030-164")
@pytest.mark.parametrize(
    ("contents", "loads"),
    [
        ({"user": enabling(True, model=5)}, False),
        ({"user": enabling(True), "project": enabling(False, model=5)}, True),
        ({"user": enabling(True, model=5), "project": enabling(True)}, True),
        ({"local": enabling(True), "managed": enabling(False)}, False),
        ({"user": enabling(["1.0"])}, False),
    ],
    ids=str,
)
def test_the_strongest_file_that_loads_switches_a_plugin(home, contents, loads):
    [plugin] = plugins(session_with(home, contents))
    assert (plugin.enabled and not plugin.decided_in.mistakes) == loads


@pytest.mark.traces("REQ-030-164")
@pytest.mark.parametrize(
    ("settings", "dropped"),
    [
        ({"includeGitInstructions": "no"}, True),
        ({"fastMode": "on"}, True),
        ({"defaultShell": "zsh"}, True),
        ({"fallbackModel": "sonnet"}, True),
        ({"cleanupPeriodDays": -1}, True),
        ({"sandbox": {"enabled": "yes"}}, True),
        ({"attribution": {"commit": False}}, True),
        ({"permissions": {"disableBypassPermissionsMode": True}}, True),
        ({"PreToolUse": [{"hooks": []}]}, True),
        ({"attribution": False, "cleanupPeriodDays": 30, "fallbackModel": ["sonnet"]}, False),
        ({"effortLevel": "huge", "theme": "pink", "forceLoginMethod": "sso", "enabledMcpjsonServers": "all"}, False),
    ],
    ids=str,
)
def test_which_values_cost_the_whole_file(settings, dropped):
    assert len(list(mistakes(settings))) == dropped

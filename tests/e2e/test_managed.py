"""The files for an administrator, in a mount namespace where they are /etc/claude-code. The real one is not touched."""

import json
import shutil

import pytest

from e2e.client import bash
from e2e.situations import environment, fragment, managed, project, user

STRICT = "strictPluginOnlyCustomization"
THEIRS = {
    "PreToolUse": [{"hooks": [{"type": "command", "command": "grep -q theirs && echo Theirs. >&2 && exit 2; true"}]}]
}
SITUATIONS = {
    "a project that disables hooks": (project(disableAllHooks=True), True),
    "a user who disables hooks": (user(disableAllHooks=True), True),
    "a mistake in the user's settings": (user(fastMode="on"), True),
    "managed hooks only": (managed(allowManagedHooksOnly=True), True),
    "plugins only": (managed(**{STRICT: True}), True),
    "safe mode": (environment(CLAUDE_CODE_SAFE_MODE="1"), True),
    "simple mode": (environment(CLAUDE_CODE_SIMPLE="1"), True),
    "an administrator who disables hooks": (fragment(disableAllHooks=True), False),
}


def distribute(claude, repo, **settings):
    """By a plain copy, which gives the files new times. They are then mounted read-only."""
    claude.hookbook(repo, "deploy", "--scope", "managed", "--output", claude.scratch / "output")
    shutil.copytree(claude.scratch / "output", claude.home / "managed", copy_function=shutil.copy)
    managed(**settings)(claude)


@pytest.mark.traces("REQ-030-282", "REQ-060-282")
def test_the_set_guards_beside_the_administrators_own_hooks(claude, tiny_repo):
    distribute(claude, tiny_repo, hooks=THEIRS)
    ours, theirs, other = claude.session(
        bash("rm canary"), bash("echo theirs"), bash("echo ok"), allow=["Bash"]
    ).outcomes
    assert "[guard/delete]" in ours.text
    assert "Theirs." in theirs.text
    assert other.text == "ok"
    claude.script([bash("rm canary")])
    assert "[guard/delete]" in claude.run("-p", "Go.", "--bare", "--output-format", "stream-json", "--verbose")
    assert "team, as deployed in managed scope" in claude.tool("hookbook", "explain", "rm canary")
    assert claude.typed("hookbook", "pause", "guard", "--for", "5m").returncode != 0


@pytest.mark.traces("REQ-030-284")
@pytest.mark.parametrize("name", SITUATIONS)
def test_status_agrees_with_the_client(claude, tiny_repo, name):
    step, guards = SITUATIONS[name]
    distribute(claude, tiny_repo)
    step(claude)
    [outcome] = claude.session(bash("rm -f canary"), allow=["Bash"]).outcomes
    assert ("[guard/delete]" in outcome.text) == guards
    for path in (None, "/usr/bin:/bin"):  # With the client to ask, and from the files alone.
        report = json.loads(claude.typed("hookbook", "status", "--format", "json", path=path).stdout)
        assert [(row["scope"], row["live"]) for row in report["hooks"]] == [("managed", guards)]

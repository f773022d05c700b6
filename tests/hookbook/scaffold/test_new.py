import pytest

from support.cli import hookbook
from support.history import snapshot
from support.repos import Repo

KINDS = {
    "no-tool": ("", "block", "PreToolUse"),
    "approves": ("--type approve", "approve", "PreToolUse"),
    "answers": ("--event PermissionRequest --type approve --matcher mcp__github__.*", "approve", "PermissionRequest"),
    "writes": ("--event PostToolUse --matcher Edit|Write", "feedback", "PostToolUse"),
    "prompts": ("--event UserPromptSubmit --type block", "block", "UserPromptSubmit"),
    "stops": ("--event Stop", "block", "Stop"),
    "greets": ("--type context --matcher resume", "context", "SessionStart"),
    "switches": ("--event PreModelSwitch --matcher opus|sonnet", "block", "PreModelSwitch"),
    "accepts": ("--event Elicitation --type approve", "approve", "Elicitation"),
    "briefs": ("--event SubagentStart --type context", "context", "SubagentStart"),
    "logs": ("--event Notification", "observe", "Notification"),
}


@pytest.fixture
def repo(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Repo(tmp_path).guard().hooklib()


@pytest.mark.traces("REQ-065-006")
def test_each_kind_of_new_hook_passes_check_and_its_examples(repo):
    for name, (options, _, _) in KINDS.items():
        assert hookbook("new", name, *options.split()).status == 0
    hooks = repo.catalog().hooks
    assert {name: (hooks[name].type, hooks[name].on[0].event) for name in KINDS} == {n: k[1:] for n, k in KINDS.items()}
    assert "**REQ-101-001**: `approves` MUST approve" in repo.read("docs/specs/101-approves.md")
    assert hookbook("check").stdout.startswith("No problems")
    assert hookbook("test").stdout == "23 examples: 23 passed.\n"


@pytest.mark.traces("REQ-065-006")
def test_a_new_observer_is_verified_by_what_it_does(repo, home):
    hookbook("new", "audit", "--type", "observe")
    assert hookbook("trace", "--format", "json").json["requirements"][-1]["status"] == "verified"
    assert not (home / ".claude").exists()
    repo.edit("hooks/audit.py", "log.write(", "str(")
    assert "should have left `PreToolUse` in ~/.claude/audit.log" in hookbook("test", "audit").stdout


@pytest.mark.traces("REQ-065-002", "REQ-065-011", "REQ-065-013")
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("Guard", "hooks/guard.py exists already"),
        ("../x", "cannot be a hook's name"),
        ("secrets", "would hide the module"),
        ("x --event Stopp", "did you mean `Stop`"),
        ("x --type blocker", "did you mean `block`"),
        ("x --event SessionStart --type block", "use --type context or observe"),
        ("x --matcher bash", "can never match"),
        ("x --event WorktreeCreate", "by hand"),
    ],
)
def test_a_hook_that_could_not_work_is_not_written(tmp_path, arguments, message):
    before = snapshot(Repo(tmp_path).guard().write("hooks/hooklib/__init__.py", "").root)
    assert message in hookbook("new", *arguments.split(), "--root", tmp_path).stderr
    assert snapshot(tmp_path) == before


@pytest.mark.traces("REQ-010-020")
def test_without_hooklib_it_says_how_to_get_it(tmp_path):
    assert "`hookbook upgrade` copies it in" in hookbook("new", "x", "--root", Repo(tmp_path).root).stderr


def test_a_file_that_would_hide_a_standard_module_is_a_finding(tmp_path):
    [finding] = Repo(tmp_path).guard().hook("json.py").findings()
    assert finding.startswith("hooks/json.py:1: this file would hide the module `json`")

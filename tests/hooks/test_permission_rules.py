"""No approval goes against one of the client's own `deny` or `ask` rules."""

import json
import runpy

import pytest

from hooklib import Event
from hooklib.model import places
from hooklib.paths import permission_globs
from hooklib.rules import permission_rules, permission_sources
from hooklib.rules.tool_rules import ToolCall
from support.git import git
from support.own_hooks import answer_of, seen_by_a_hook
from support.shell import HOOKS, payload

DECIDE = runpy.run_path(str(HOOKS / "bash_authorize.py"))["decide"]
FILES = "private/plan.txt src/app.py src/private/a.txt src/gen/api.py docs/a.md docs/a[1].md notes.log sample.log"
PRIVATE = "Read(./private/**)"
HIDDEN = "bash -c 'cat private/plan.txt'"


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rules").resolve() / "my [project]"
    for name in FILES.split():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()
    (folder / "docs/link").symlink_to("../private/plan.txt")
    (folder / "api").symlink_to("src/gen")
    git(folder, "init")
    git(folder, "add", "private", "src")
    return folder


@pytest.fixture
def project(checkout, home, monkeypatch):
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(checkout))
    monkeypatch.setattr(places, "MANAGED", str(home / "managed"))
    return checkout


def write(file, *rules, key="deny"):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps({"permissions": {key: rules}}))


def decision(command, cwd, *allowed, **more):
    rules = [
        {"id": "r", "match": [each.split()], "verdict": "allow", "message": "", "trial": False} for each in allowed
    ]
    answer = answer_of(DECIDE, {**payload(command, cwd), **more}, "bash_authorize", rules=rules)
    assert answer.error is None
    return answer.decision


def is_withheld(command, rules, project, home, *allowed):
    assert decision(command, project, *allowed).verdict == "allow", "it must be approved without the rules"
    write(home / ".claude/settings.json", *(rule.replace("PROJECT", str(project.parent)) for rule in rules.split(";")))
    return decision(command, project, *allowed).verdict == "passthrough"


@pytest.mark.traces("REQ-026-244")
@pytest.mark.parametrize(
    ("rules", "command", "withheld"),
    [
        (PRIVATE, HIDDEN, True),
        (PRIVATE, 'for f in private/*; do cat "$f"; done', True),
        (PRIVATE, "cd priv*e && wc -l < plan.txt", True),
        (PRIVATE, "cat src/private/a.txt", True),
        (PRIVATE, "cat docs/link", True),
        (PRIVATE, "ls private", True),
        (PRIVATE, "find . -name '*.txt'", True),
        (PRIVATE, "grep -r x .", True),
        (PRIVATE, "grep -R x docs", True),
        (PRIVATE, "find src -type f | xargs cat", True),
        (PRIVATE, "grep -r x docs; cat src/app.py; ls", False),
        (PRIVATE, "git show HEAD:private/plan.txt", True),
        (PRIVATE, "git -C docs log -p", True),
        (PRIVATE, "git diff main -- '*.txt'", True),
        (PRIVATE, "git cat-file -p 1234abc", True),
        (PRIVATE, "git grep x", True),
        (PRIVATE, "git status -v", True),
        (PRIVATE, "git log; git diff --stat; git diff main src/app.py; git show HEAD:src/app.py", False),
        ("Read(src/gen/*)", "git -C docs show HEAD:src/gen/api.py", True),
        ("Read(*.log)", "git diff; git grep x", False),
        ("Read(*.log)", "git grep --untracked x", True),
        ("Read(*.log)", "grep -r --include='*.py' x .; find . -name x", False),
        ("Read(*.log)", "grep -r x .", True),
        ("Read(*.log)", "cat /var/tmp/a.log", False),
        ("Read(//**/*.log)", "cat /var/tmp/a.log", True),
        ("Read(/PROJECT/*/docs)", "cat docs/a.md", True),
        ("Read(/private/**)", HIDDEN, False),
        ("Read(~/notes)", "ls ~/notes/a", True),
        ("Read(./APP.py)", "cat src/app.py", True),
        ("Read(gen/)", "cat src/gen/api.py", True),
        ("Read(./api/**)", "cat src/gen/api.py", True),
        ("Read(src/*.py)", "cat src/gen/api.py", False),
        ("Read(src/**/*.py)", "cat src/gen/api.py", True),
        ("Read(src/**/*.py)", "cat src/app.py", True),
        ("Read(private/a.txt)", "cat src/private/a.txt", False),
        ("Read(../other)", "ls ../other", True),
        ("Read(docs/[^b].m?)", "cat docs/a.md", True),
        ("Read(docs/a\\[1\\].md)", "cat 'docs/a[1].md'", True),
        ("Read(*.log);Read(!sample.log)", "cat sample.log", False),
        ("Read(*.log);Read(!sample.log)", "cat notes.log", True),
        ("Read(!sample.log);Read(*.log)", "cat sample.log", True),
        ("Read(private/**);Read(!private);Read(!plan.txt)", HIDDEN, True),
        ("Read", "cat docs/a.md", True),
        ("R*", "cat docs/a.md", True),
        ("Edit(./private/**)", HIDDEN, False),
    ],
)
def test_path_rules(project, home, rules, command, withheld):
    assert is_withheld(command, rules, project, home) == withheld


@pytest.mark.traces("REQ-026-245", "REQ-026-248")
@pytest.mark.parametrize(
    ("rules", "command", "withheld"),
    [
        ("Bash(git log:*)", "bash -c 'git log'", True),
        ("Bash(git log *)", "/usr/bin/git -C src log -5", True),
        ("Bash(git log *)", "git status; echo git log", False),
        ("Bash(git log)", "nice git 'log'", True),
        ("Bash(git log)", "git log -5", False),
        ("Bash(git * main)", "sh -c 'git diff main'", True),
        ("Bash(ls *)", "lsblk", False),
        ("Bash(ls*)", "lsblk", True),
        ("Bash(ls ~/notes*)", "bash -c 'ls $HOME/notes'", True),
        ("Bash(cat *.log)", "bash -c 'cat *.log'", True),
        ("Bash(wc docs/?.md)", "bash -c 'wc docs/?.md'", True),
        ('Bash(grep "a b" *)', "bash -c \"grep 'a b' docs/a.md\"", True),
        ("Bash(cat src/app.py)", "find src -name '*.py' | xargs cat", True),
        ("Bash(cat docs/*)", "find src -name '*.py' | xargs cat", False),
        ("Bash", "pwd", True),
        ("WebFetch(domain:*.example.com)", "curl https://API.example.com./a", True),
        ("WebFetch(domain:*.example.com)", "curl https://example.org/a.example.com", False),
        ("WebFetch", "curl https://example.org", True),
    ],
)
def test_command_rules(project, home, rules, command, withheld):
    assert is_withheld(command, rules, project, home) == withheld


@pytest.mark.traces("REQ-026-244", "REQ-026-245")
@pytest.mark.parametrize(
    ("rules", "command", "withheld"),
    [
        ("Edit(src/gen/**)", "touch src/gen/new.py", True),
        ("Edit(src/gen/**)", "tidy src", True),
        ("Edit(src/gen/**)", "tidy . src/app.py", False),
        (PRIVATE, "tidy --config=private/plan.txt", True),
        (PRIVATE, "touch private/new", True),
        ("Bash(tidy --fix *)", "bash -c 'tidy --fix'", True),
    ],
)
def test_a_team_s_allow_rule_yields_too(project, home, rules, command, withheld):
    assert is_withheld(command, rules, project, home, "tidy", "touch") == withheld


@pytest.mark.traces("REQ-026-244")
@pytest.mark.parametrize("command", [HIDDEN, "tidy private"])
def test_only_runs_yields_too(project, home, command):
    def only_runs():
        return seen_by_a_hook(lambda event: event.only_runs("tidy"), payload(command, project))

    assert only_runs()
    write(home / ".claude/settings.json", PRIVATE)
    assert not only_runs()


@pytest.mark.traces("REQ-026-244")
@pytest.mark.parametrize(
    ("tool", "input", "rule"),
    [
        ("Read", {"file_path": "docs/link"}, PRIVATE),
        ("Grep", {"pattern": "x", "path": "src"}, PRIVATE),
        ("Write", {"file_path": "api/new.py"}, "Edit(src/gen/**)"),
    ],
)
def test_a_team_s_allow_rule_for_a_file_tool_yields_too(project, home, tool, input, rule):
    def decisions():
        event = Event({"tool_name": tool, "tool_input": input, "cwd": str(project)})
        allowing = {"id": "r", "tools": [tool], "verdict": "allow", "message": ""}
        return list(ToolCall(tool, input, event.paths, event.places).decisions([allowing], "team"))

    assert decisions()
    write(home / ".claude/settings.json", rule, key="ask")
    assert not decisions()


@pytest.mark.traces("REQ-026-246")
@pytest.mark.parametrize("key", ["deny", "ask"])
@pytest.mark.parametrize(
    "file",
    [
        ".claude/settings.json",
        ".claude/remote-settings.json",
        "managed/managed-settings.json",
        "managed/managed-settings.d/10-team.json",
        "tree/app/.claude/settings.json",
        "tree/app/.claude/settings.local.json",
        "main/.claude/settings.local.json",
    ],
)
def test_every_scope_counts(project, home, monkeypatch, file, key):
    (home / "tree/app").mkdir(parents=True)
    (home / "tree/.git").write_text(f"gitdir: {home}/main/.git/worktrees/tree\n")
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(home / "tree/app"))
    rule = PRIVATE if file == ".claude/settings.json" else "Read(/private/**)"
    write(home / file, rule, key=key)
    assert f"the permission rule `{rule}` in {home / file} covers" in decision(HIDDEN, home / "tree/app").found


def test_an_example_ignores_the_managed_settings(project, home):
    write(home / "managed/managed-settings.json", PRIVATE)
    assert decision(HIDDEN, project, hookbook_probe="defaults").verdict == "allow"


@pytest.mark.traces("REQ-026-246")
@pytest.mark.parametrize(
    ("arguments", "verdict"),
    [
        (["--disallowedTools", "Bash(a b),Agent", f"Agent {PRIVATE}", "-p"], "passthrough"),
        ([f"--disallowed-tools={PRIVATE}"], "passthrough"),
        (["--settings", json.dumps({"permissions": {"ask": [PRIVATE]}})], "passthrough"),
        (["--disallowedTools", "Agent", "--allowedTools", PRIVATE], "allow"),
    ],
)
def test_the_client_s_command_line_counts(project, monkeypatch, arguments, verdict):
    monkeypatch.setattr(permission_sources, "_client_arguments", lambda: ["claude", *arguments])
    assert decision(HIDDEN, project).verdict == verdict


@pytest.mark.traces("REQ-026-247")
@pytest.mark.parametrize(
    ("content", "found"),
    [
        (b'{"permissions": {"deny": ["Read(x)",]}}', "cannot be read"),
        ('{"permissions": {"deny": ["Read(x)"]}}'.encode("utf-16"), "cannot be read"),
        ('{"permissions":\r\n{"deny": [5, "Read(x)"]}}\r\n'.encode("utf-8-sig"), "covers x"),
        (b'{"permissions": {"deny": "Read(x)"}}', "covers x"),
        (b'{"permissions": {"deny": ["", "(", "Read(", "Bash(\\u0000 *)"]}}', "covers x"),
        (b'{"permissions": {"allow": ["Read(x)"], "deny": null}}', "only reads"),
        (b'{"permissions": []}', "only reads"),
        (b"{", "only reads"),
    ],
)
def test_settings_as_people_save_them(project, home, content, found):
    (home / ".claude").mkdir()
    (home / ".claude/settings.json").write_bytes(content)
    assert found in decision("cat x", project).found


@pytest.mark.parametrize("limit", [(permission_globs, "MAX_SEARCHED", 3), (permission_rules, "MAX_SECONDS", -1)])
def test_a_search_that_is_too_large_to_check_is_not_approved(project, home, monkeypatch, limit):
    monkeypatch.setattr(*limit)
    assert is_withheld("grep -r x .", "Read(absent)", project, home)

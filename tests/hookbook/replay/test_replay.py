import shutil

import pytest
from markdown_it import MarkdownIt

from hookbook.replay import report
from hookbook.replay.run import open_replay
from hookbook.replay.transcripts import History
from support.cli import hookbook
from support.git import commit, require_git
from support.history import SHELL_GUARD, deciding_repo, snapshot, tool_use, write_commands, write_rows
from support.repos import Repo

TOKEN = "ghp_" + "a1B2c3D4e5F6" * 3


@pytest.fixture
def repo(tmp_path, monkeypatch):
    repo = deciding_repo(tmp_path / "repo")
    monkeypatch.chdir(repo.root)
    return repo


@pytest.fixture
def commands(tmp_path):
    return lambda *commands: write_commands(tmp_path / "commands.jsonl", *commands)


@pytest.mark.traces("REQ-060-006", "REQ-060-003")
def test_the_report_counts_verdicts_and_rules_and_changes_nothing(repo, commands, tmp_path, home):
    file = commands("ls", "ls src", "rm canary", "make", "make", "make test", "touch made")
    repo.write("canary", "")
    before = snapshot(tmp_path)
    lines = [" ".join(line.split()) for line in hookbook("replay", file).stdout.split("\n")]
    assert lines[0] == "Replayed 7 calls from 1 file through approver, guard."
    assert {"1 deny 14.3%", "2 allow 28.6%", "2 approver/safe allow", "1 guard/delete deny"} <= set(lines)
    assert lines[lines.index("Most frequent commands without a verdict") + 1] == "2 make"
    assert lines[lines.index("What most often withheld approval") + 1] == "3 make is unknown"
    assert lines[lines.index("Rules that never fired") + 1 :] == ["approver/push", ""]
    assert snapshot(tmp_path) == before
    assert snapshot(home) == {}


@pytest.mark.traces("REQ-060-005", "REQ-060-007", "REQ-060-014", "REQ-060-015")
def test_json_has_a_row_for_each_call_of_the_transcripts_once(repo, home):
    folder = home / ".claude/projects/-a"
    first = (tool_use("ls", "1", cwd="/a"), tool_use("where", "2", cwd="/a/b"), tool_use({}, "3", tool="Read"))
    write_rows(folder / "1.jsonl", *first)
    write_rows(folder / "2.jsonl", *first, tool_use("ls", "4"), tool_use("rm x", "1"), '{"type": "assi')
    result = hookbook("replay", "--format", "json").json
    assert [(row["call"], row["verdict"], row["rule"]) for row in result["calls"]] == [
        ("ls", "allow", "approver/safe"),
        ("where", "ask", "approver/push"),
        ("ls", "allow", "approver/safe"),
        ("rm x", "deny", "guard/delete"),
    ]
    assert result["calls"][1]["reason"] == "[approver/push] /a/b in /a"
    assert result["calls"][1]["source"] == f"{folder}/1.jsonl:2"
    assert {key: n for key, n in result["skipped"].items() if n} == {"repeated": 3, "unwatched": 1, "damaged": 1}


@pytest.mark.traces("REQ-060-002")
def test_the_strictest_hook_wins_and_a_failure_denies_only_when_it_fails_closed(repo, commands):
    file = commands("rm x", "crash")
    for on_failure, verdict in (("pass", "passthrough"), ("block", "deny")):
        repo.write("hooks/policy.toml", f'[hook.approver]\nsettings.safe = ["rm"]\non_failure = "{on_failure}"\n')
        run = hookbook("replay", file, "--format", "json")
        assert [row["verdict"] for row in run.json["calls"]] == ["deny", verdict]
        assert run.json["failures"] == [{"hook": "approver", "calls": 1, "first": f"{file}:2: ValueError: no luck"}]
        assert run.status == 1


@pytest.mark.traces("REQ-060-008")
@pytest.mark.parametrize("format", ["text", "markdown", "json"])
def test_tokens_are_masked(repo, commands, format):
    output = hookbook("replay", commands(f"gh auth login {TOKEN}", TOKEN), "--format", format).stdout
    assert "gh auth login" in output
    assert TOKEN[8:20] not in output


@pytest.mark.traces("REQ-060-008", "REQ-060-013")
def test_an_adopted_hook_runs_when_named_and_needs_no_hooklib_for_masking(tmp_path, commands):
    body = "grep -q shred && echo 'no shredding' >&2 && exit 2; exit 0\n"
    repo = Repo(tmp_path / "plain").hook("shred.sh", SHELL_GUARD, body)
    arguments = ("replay", commands(f"shred {TOKEN}"), "--root", repo.root, "--format", "json")
    unnamed, named = hookbook(*arguments).json, hookbook(*arguments, "--hook", "shred").json
    assert unnamed["calls"][0]["verdict"] == "passthrough"
    assert unnamed["not_run"] == ["shred"]
    assert named["calls"][0]["rule"] == "shred/delete"
    assert named["not_run"] == []
    assert TOKEN[8:] not in str(named)


@pytest.mark.traces("REQ-060-010")
def test_against_lists_what_differs_with_the_newly_approved_first(repo, commands, tmp_path):
    file = commands("ls", "git push", "rm x", "make", "make", "pwd")
    commit(tmp_path)  # The repository is a folder within git's.
    repo.write("hooks/policy.toml", '[hook.approver]\nsettings.safe = ["make"]\nverdicts.push = "deny"\n')
    before = snapshot(tmp_path)
    result = hookbook("replay", file, "--against", "HEAD", "--format", "json").json
    assert [(c["before"], c["after"], c["call"], c["calls"]) for c in result["changes"]] == [
        ("passthrough", "allow", "make", 2),
        ("ask", "deny", "git push", 1),
        ("allow", "passthrough", "ls", 1),
    ]
    assert result["calls"][0]["before"]["verdict"] == "allow"
    assert snapshot(tmp_path) == before


@pytest.mark.traces("REQ-060-004", "REQ-060-010")
def test_against_uses_that_revisions_hooklib_and_takes_one_without_hooks(repo, commands, tmp_path):
    shutil.move(repo.root / "hooks", tmp_path / "aside")
    commit(repo.root)
    shutil.move(tmp_path / "aside", repo.root / "hooks")
    commit(repo.root)
    repo.edit("hooks/hooklib/model/decision.py", 'Decision("allow"', 'Decision("ask"')
    for revision, was in (("HEAD", "allow"), ("HEAD~", "passthrough")):
        output = hookbook("replay", commands("ls"), "--against", revision).stdout
        assert f"Newly asked about by approver/safe ({was} -> ask)\n        1  ls\n" in output


@pytest.mark.traces("REQ-060-012")
def test_markdown_keeps_commands_as_text_and_fits_a_comment(repo, commands, monkeypatch):
    monkeypatch.setattr(report, "_MARKDOWN_ROOM", 100)
    awkward = "<script>|`x`\n```\n# [a](b) @team"
    commit(repo.root)
    repo.write("hooks/policy.toml", '[hook.approver]\nsettings.safe = ["make"]\n')
    file = commands(f"make {awkward}", "make " + "x" * 100, awkward)
    markdown = hookbook("replay", file, "--against", "HEAD", "--format", "markdown").stdout
    html = MarkdownIt().render(markdown)
    assert "<h3>Newly approved by <code>approver/safe</code> (passthrough -&gt; allow): 2</h3>" in html
    assert "<code>&lt;script&gt;|`x`⏎```⏎# [a](b) @team</code>" in html
    assert "# [a](b) @team\n</code></pre>" in html
    assert "1 of these calls did not fit" in html


@pytest.mark.traces("REQ-060-011")
def test_rows_come_in_order_long_before_the_input_is_read(repo, commands):
    history = History([commands(*(f"ls {number:04}" for number in range(2000)))], "/")
    with open_replay(repo.catalog(), history, (), None) as replay:
        rows = replay.rows(lambda done, total: None)
        first = next(rows)
        assert 0 < history.position < history.size / 2
        assert [row.call for row in (first, *rows)] == [f"ls {number:04}" for number in range(2000)]


def test_mistakes_are_messages(repo, commands, tmp_path):
    require_git()
    file = commands("ls")
    assert "needs a git repository" in hookbook("replay", file, "--against", "main").stderr
    repo.edit("hooks/guard.py", '"block"', '"blok"')
    commit(repo.root)
    assert "mend these first" in hookbook("replay", file).stderr
    repo.edit("hooks/guard.py", '"blok"', '"block"')
    assert "the hooks at HEAD are not sound" in hookbook("replay", file, "--against", "HEAD").stderr
    assert "is not a commit here" in hookbook("replay", file, "--against=--all").stderr
    run = hookbook("replay", write_rows(tmp_path / "history", "ls -la", [{"command": "ls"}]), "--format", "json")
    assert run.stdout == ""
    assert "no row could be read" in run.stderr

import sys

import pytest

from hookbook.cli import COMMANDS
from support.cli import hookbook
from support.repos import Repo

BLOCKS_RM = (
    "import sys\nif '\"rm ' in input():\n    print('[guard/delete] [red]No[/]', file=sys.stderr)\n    sys.exit(2)"
)


@pytest.fixture
def repo(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Repo(tmp_path).guard().hook("guard.py", body=BLOCKS_RM).sync()


@pytest.mark.traces("REQ-010-001", "REQ-010-015")
def test_the_repository_is_found_from_inside_or_named(repo, monkeypatch, home):
    monkeypatch.chdir(repo.root / "docs/specs")
    assert hookbook("check").stdout == "No problems in 1 hook, 1 requirement, 1 ruling.\n"
    monkeypatch.chdir(home)
    assert hookbook("check", "--root", repo.root).status == 0
    outside = hookbook("check")
    assert outside.status == 2
    assert "is not in a hook repository" in outside.stderr


@pytest.mark.traces("REQ-010-003", "REQ-010-015")
def test_findings_as_text_and_json(repo):
    repo.edit("hooks/guard.py", "RUL-001", "[/bold]")
    message = "there is no ruling `[/bold]`; correct the id, or add it under rulings/"
    text, report = hookbook("check"), hookbook("check", "--format", "json")
    assert text.status == 1
    assert text.stdout == f"hooks/guard.py:6: {message}\n1 problem.\n"
    assert report.json == {"format": 1, "findings": [{"path": "hooks/guard.py", "line": 6, "message": message}]}


@pytest.mark.traces("REQ-010-012")
def test_check_fails_until_sync_has_run(repo):
    repo.write("hooks/policy.toml", '[hook.guard]\non_failure = "block"')
    assert "hooks/policy.json:1: this generated file is missing or out of date" in hookbook("check").stdout
    assert "Wrote hooks/policy.json" in hookbook("sync").stdout
    assert hookbook("check").status == 0
    assert hookbook("sync").stdout == "The generated files are up to date.\n"


@pytest.mark.traces("REQ-010-015", "REQ-010-020")
@pytest.mark.parametrize("command", ["sync", "test"])
def test_nothing_is_made_from_a_header_that_was_not_read_whole(repo, command):
    before = repo.edit("hooks/guard.py", "blocks", "blcks").read("hooks/policy.json")
    run = hookbook(command)
    assert run.status == 1
    assert "did you mean `blocks`?" in run.stderr
    assert repo.read("hooks/policy.json") == before


@pytest.mark.traces("REQ-015-012")
def test_examples_are_run_and_reported(repo):
    assert hookbook("test", "guard", "--python", sys.executable).stdout == "2 examples: 2 passed.\n"
    repo.edit("hooks/guard.py", '["ls"]', '["rm y"]')
    text = hookbook("test")
    assert text.status == 1
    assert text.stdout.splitlines() == [
        "hooks/guard.py:13: guard/delete/passes[rm y]: "
        "this should pass, but the hook denied it ([guard/delete] [red]No[/])",
        "2 examples: 1 failed, 1 passed.",
    ]
    assert [row["outcome"] for row in hookbook("test", "--format", "json").json["results"]] == ["passed", "failed"]


@pytest.mark.traces("REQ-010-015", "REQ-010-020")
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["test", "gard"], "there is no hook `gard`; did you mean `guard`?"),
        (["test", "--python", "false"], "is not a Python 3 that starts"),
        (["check", "--root", "nowhere"], "is not a folder"),
        (["check", "--format", "xml"], "Invalid value"),
    ],
)
def test_wrong_usage(repo, arguments, message):
    run = hookbook(*arguments)
    assert run.status == 2
    assert message in run.stderr


@pytest.mark.traces("REQ-010-015", "REQ-010-020")
@pytest.mark.parametrize("line", ['name = "../x"', "name = x", ""])
def test_a_wrong_name_is_explained(repo, line):
    run = hookbook("check", "--root", repo.write("pyproject.toml", f"[tool.hookbook]\n{line}").root)
    assert run.status == 2
    assert run.stderr.startswith("hookbook: pyproject.toml:")


@pytest.mark.parametrize("command", [[], *([command.__name__] for command in COMMANDS)], ids=str)
def test_every_help_has_an_example(command):
    assert "Example" in hookbook(*command, "--help").stdout


def test_version():
    assert hookbook("--version").stdout.startswith("hookbook 0.")


def test_shell_completion(monkeypatch):
    for name, value in {"_HOOKBOOK_COMPLETE": "complete_bash", "COMP_WORDS": "hookbook ch", "COMP_CWORD": "1"}.items():
        monkeypatch.setenv(name, value)
    assert hookbook().stdout.split() == ["check"]


@pytest.mark.traces("REQ-010-020")
@pytest.mark.parametrize("arguments", ["init loop", "adopt ~no-such-user/x", "build --markdown loop"])
def test_a_path_that_leads_nowhere_gets_a_message(tmp_path, monkeypatch, arguments):
    monkeypatch.chdir(Repo(tmp_path).root)
    (tmp_path / "loop").symlink_to("loop")
    run = hookbook(*arguments.split())
    assert run.status > 0
    assert arguments.split()[-1] in run.stderr


@pytest.mark.traces("REQ-010-007")
def test_a_hook_whose_library_is_missing_is_reported(tmp_path):
    repo = Repo(tmp_path).guard().edit("pyproject.toml", "name", 'copied = ["hooks/hooklib"]\nname')
    run = hookbook("check", "--root", repo.sync().root)
    assert run.stdout.startswith("hooks/guard.py:1: this hook imports hooks/hooklib, which is missing")


@pytest.mark.traces("REQ-010-015", "REQ-010-020")
def test_a_comparison_without_git_says_so(repo, monkeypatch):
    monkeypatch.setenv("PATH", "")
    run = hookbook("replay", repo.write("a.jsonl", '{"command": "ls"}').root / "a.jsonl", "--against", "main")
    assert run.status == 2
    assert "needs git" in run.stderr


@pytest.mark.traces("REQ-015-600")
def test_an_event_that_no_example_tries_is_named(tmp_path):
    repo = Repo(tmp_path).guard().hooklib().edit("hooks/guard.py", "10 }]", '10 }, { event = "UserPromptSubmit" }]')
    assert "note: no example tries guard on UserPromptSubmit\n" in hookbook("test", "--root", repo.root).stdout

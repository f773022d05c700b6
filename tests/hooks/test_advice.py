"""What a guard advises is possible, and does no harm when the model follows it."""

import runpy
import sys

import pytest

from hooklib.runtime.policy import load_policy
from support.own_hooks import answer_of
from support.shell import HOME, HOOKS, PROJECT, answer, answer_to, payload, verdict


def advice_on_writing(path):
    write = {**payload(""), "tool_name": "Write", "tool_input": {"file_path": path, "content": ""}}
    return answer_to(write, "intercept_write")["instead"]


@pytest.mark.traces("REQ-020-141", "REQ-020-252", "REQ-020-253")
@pytest.mark.parametrize(
    ("path", "when_moved"),
    [
        *[(path, "deny") for path in ["~", "~/*", "/usr", "/"]],
        *[(path, "ask") for path in ["~/.ssh", "~/.aws/config", ".env", "keys/a.pem", ".git", "sub/.git/refs"]],
        *[
            (path, "ask")
            for path in [".", "./*", "~/.config", "~/.config/nvim", "~/notes.txt", "../other", "/etc/hosts"]
        ],
        *[(path, "passthrough") for path in ["build", "src/*", "*.log", ".cache", "/tmp/out.log", ".env.example"]],
    ],
)
def test_a_move_into_scratch_is_advised_only_where_it_passes(path, when_moved):
    assert verdict(f"mv {path} /tmp/claude-trash/") == when_moved
    assert ("scratch" in answer(f"rm -rf {path}", "intercept_bash")["instead"]) == (when_moved == "passthrough")


@pytest.mark.traces("REQ-020-253")
def test_a_home_or_a_project_in_the_temporary_folder_is_not_temporary(home):
    (home / "Documents").mkdir()
    commands = ["mv ~/Documents/a /tmp/claude-1/", "mv ~/Documents docs", "mv ~/Documents/a docs/"]
    assert [verdict(each, cwd=home / "project", home=home) for each in commands] == ["ask", "ask", "passthrough"]


@pytest.mark.traces("REQ-020-254")
def test_a_write_to_a_secret_is_sent_to_the_tool_that_asks():
    assert answer("tee ~/.ssh/authorized_keys", "intercept_bash")["instead"] == "Use the Write or Edit tool."


@pytest.mark.traces("REQ-050-258")
@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("Cargo.lock", "`cargo fetch`"),
        ("composer.lock", "`composer update VENDOR/PACKAGE`. Name only"),
        ("pdm.lock", "--update-reuse"),
        ("poetry.lock", "--no-update"),
        ("Chart.lock", "ask the user"),
    ],
)
def test_a_lock_file_is_regenerated_without_upgrading_everything(name, command):
    assert command in advice_on_writing(name)


@pytest.mark.traces("REQ-050-257")
@pytest.mark.parametrize(
    ("path", "advice"),
    [(".git/info/exclude", "Add the pattern to `.gitignore`"), (".git/hooks/a", "Ask"), (".git/config", "Use `git c")],
)
def test_a_git_command_is_advised_only_where_there_is_one(path, advice):
    assert advice_on_writing(path).startswith(advice)


@pytest.mark.traces("REQ-020-141")
@pytest.mark.parametrize(
    ("command", "suits_write"),
    [
        ("cp notes.md .claude/skills/a/", True),
        ("cp logo.PNG .claude/skills/a/", False),
        ("base64 -d a.txt > .claude/skills/a/logo.png", False),
        ("cp blob .claude/skills/a/", False),
        ("cp -r assets .claude/skills/a/", False),
    ],
)
def test_write_is_advised_only_for_text(tmp_path, command, suits_write):
    (tmp_path / "blob").write_bytes(b"a\0b")
    (tmp_path / "assets").mkdir()
    assert answer(command, "intercept_bash", tmp_path)["instead"].startswith("Use the Write") == suits_write


@pytest.mark.traces("REQ-020-255", "REQ-020-256")
@pytest.mark.parametrize(
    ("platform", "variables", "folder"),
    [
        ("linux", {"TMPDIR": "/data/tmp/"}, "/data/tmp"),
        ("linux", {"TMPDIR": "/a", "CLAUDE_CODE_TMPDIR": f"{HOME}/tmp"}, f"{HOME}/tmp"),
        ("darwin", {"CLAUDE_CODE_TMPDIR": "/data"}, "/data"),
        ("darwin", {"TMPDIR": "/data"}, None),
        *[("linux", {"TMPDIR": path}, None) for path in [PROJECT, f"{PROJECT}/src", HOME, "/etc", "src", "/home/*"]],
    ],
)
def test_scratch_follows_the_client(monkeypatch, platform, variables, folder):
    monkeypatch.setattr(sys, "platform", platform)
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert verdict(f"echo > '{value}/claude-1/a.py'", "intercept_bash") == ("passthrough" if folder else "deny")
    assert f"under {folder or '/tmp'}/claude-*" in answer("echo > a.py", "intercept_bash")["instead"]


@pytest.mark.traces("REQ-020-256")
def test_a_link_does_not_put_scratch_in_the_checkout(tmp_path, monkeypatch):
    for folder in ("repo/.git", "repo/app", "repo/lib"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "link").symlink_to("repo/lib")
    monkeypatch.setenv("CLAUDE_CODE_TMPDIR", str(tmp_path / "link"))
    assert verdict("echo > ../lib/claude-sdk/a.py", "intercept_bash", tmp_path / "repo/app") == "deny"


@pytest.mark.traces("REQ-020-135")
@pytest.mark.parametrize(
    ("source", "rule"), [("a.py", None), ("$name", None), ("/tmp/a.py", "copy-in"), ('"/tmp/$name"', "copy-in")]
)
def test_a_project_in_a_scratch_folder_may_copy_its_own_files(source, rule):
    decide = runpy.run_path(str(HOOKS / "intercept_bash.py"))["decide"]
    hooks = load_policy()["hooks"]
    hooks["intercept_bash"]["settings"] = {"scratch": ["/tmp"]}
    said = answer_of(decide, payload(f"cp {source} b.py", "/tmp/project"), "intercept_bash", hooks=hooks)
    assert said.error is None
    assert (said.decision and said.decision.rule) == rule

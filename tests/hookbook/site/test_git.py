import subprocess

import pytest

from hookbook.site.checkout import forge_address, read_checkout
from hookbook.site.history import header_history
from support.git import commit, git
from support.repos import HEADER, Repo


@pytest.mark.traces("REQ-040-005", "REQ-040-017")
@pytest.mark.parametrize(
    ("remote", "web"),
    [
        ("git@github.com:team/hooks.git", "https://github.com/team/hooks"),
        ("https://dev:p@ss@github.com/team/hooks/", "https://github.com/team/hooks"),
        ("ssh://git@gitlab.example.com:2222/a/b/c.git", "https://gitlab.example.com/a/b/c/-"),
        ("https://gitlab.example.com:8443/a/b.git", "https://gitlab.example.com:8443/a/b/-"),
        ("github-work:team/hooks.git", ""),
        ("https://example.com/team/hooks.git", ""),
        ("/home/dev/github.com/hooks", ""),
        ("", ""),
    ],
)
def test_a_remotes_web_address(remote, web):
    assert forge_address(remote) == web


@pytest.mark.traces("REQ-040-005")
def test_only_a_committed_file_has_a_permalink(tmp_path):
    repo = Repo(tmp_path / "the team").guard()
    head = commit(Repo(tmp_path).root, "Start")
    git(repo.root, "remote", "add", "origin", "git@gitlab.com:a/b.git")
    repo.hook("new.py").edit("pyproject.toml", "team", "other")
    checkout = read_checkout(repo.root)
    assert checkout.permalink("hooks/guard.py") == f"https://gitlab.com/a/b/-/blob/{head}/the%20team/hooks/guard.py"
    assert checkout.permalink("hooks/new.py") == checkout.permalink("pyproject.toml") == ""


@pytest.mark.traces("REQ-040-006")
def test_history_follows_the_header_through_a_rename(tmp_path, monkeypatch):
    repo = Repo(tmp_path).hook("old.py").hook("other.py", body="pass")
    commit(repo.root, "Start")
    commit(repo.edit("hooks/old.py", "Look for", "Seek").root, "Change only the code")
    git(repo.root, "mv", "hooks/old.py", "hooks/guard.py")
    commit(repo.root, "Rename")
    commit(repo.hook("guard.py", HEADER + "oops").root, "Break the header")
    commit(repo.hook("guard.py", HEADER.replace('"delete"', '"remove"')).root, "Rename the rule")
    started, run = [], subprocess.run
    monkeypatch.setattr(
        subprocess, "run", lambda command, **options: started.append(command) or run(command, **options)
    )
    history = header_history(repo.root, ["hooks/guard.py", "hooks/other.py"])
    assert [(r.subject, r.added, r.removed) for r in history["hooks/guard.py"]] == [
        ("Rename the rule", ["remove"], ["delete"]),
        ("Start", ["delete"], []),
    ]
    assert len(history["hooks/other.py"]) == 1
    assert len(started) == 2


@pytest.mark.traces("REQ-040-018")
def test_without_git_or_full_history(tmp_path, monkeypatch):
    repo = Repo(tmp_path / "team").guard()
    assert read_checkout(repo.root) is None
    commit(repo.root, "Start")
    commit(repo.hook("second.py").root, "More")
    git(repo.root, "clone", "-q", "--depth=1", repo.root.as_uri(), str(tmp_path / "shallow"))
    assert read_checkout(repo.root).shallow is False
    assert read_checkout(tmp_path / "shallow").shallow is True
    monkeypatch.setenv("PATH", "")
    assert read_checkout(repo.root) is None

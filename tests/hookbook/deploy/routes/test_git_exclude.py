"""Local scope leaves nothing for git to commit, as git itself sees it."""

import pytest

from support.git import commit, git


@pytest.fixture
def project(team, unproven):
    team.write_settings(b"{}", team.project / "app [1]/.claude/settings.json")
    commit(team.project)
    team.write_settings(b"# mine\nscratch", team.project / ".git/info/exclude")
    git(team.project, "worktree", "add", "../linked")
    return team.project


def uncommitted(folder):
    return git(folder, "status", "--short", "--untracked-files=all")


@pytest.mark.traces("REQ-030-190", "REQ-030-191")
@pytest.mark.parametrize("folder", [".", "app [1]", "../linked"])
def test_git_sees_nothing_and_undeploy_takes_its_lines_back(team, project, monkeypatch, folder):
    monkeypatch.chdir(project / folder)
    team.ok("deploy", "--scope", "local")
    team.add("other").ok("deploy", "--scope", "local")
    assert team.names(project / folder / ".claude/settings.local.json") == ["guard", "other"]
    assert uncommitted(project / folder) == ""
    team.ok("undeploy", "--scope", "local")
    assert uncommitted(project / folder) == ""
    assert (project / ".git/info/exclude").read_text() == "# mine\nscratch"


@pytest.mark.traces("REQ-030-190")
def test_an_undeploy_in_one_worktree_leaves_the_other_ignored(team, project, monkeypatch):
    team.ok("deploy", "--scope", "local")
    monkeypatch.chdir(project / "../linked")
    team.ok("deploy", "--scope", "local")
    team.ok("undeploy", "--scope", "local")
    assert uncommitted(project) == ""


@pytest.mark.traces("REQ-030-190")
def test_a_settings_file_that_git_tracks_is_refused(team, project):
    team.write_settings({}, project / ".claude/settings.local.json")
    commit(project)
    assert "run `git rm --cached .claude/settings.local.json`" in team.run("deploy", "--scope", "local").stderr
    assert uncommitted(project) == ""


def test_a_gitignore_that_outranks_ours_is_pointed_out(team, project):
    (project / ".gitignore").write_text("!*.json")
    assert "makes git see .claude/settings.local.json" in team.ok("deploy", "--scope", "local").stderr

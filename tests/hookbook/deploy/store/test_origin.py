"""Two repositories can have the same name, and one repository can be in many folders."""

import shutil

import pytest

from support.deployments import SCRIPT, snapshot
from support.git import commit, git
from support.repos import HEADER, Repo


def another(team, hook):
    team.repo = Repo(team.repo.root.with_name("another")).hook(f"{hook}.py", HEADER, SCRIPT.replace("NAME", hook) + "#")


@pytest.mark.traces("REQ-030-187")
@pytest.mark.parametrize(
    ("scope", "in_git", "hook"),
    [("user", True, "guard"), ("user", False, "guard"), ("project", True, "guard"), ("project", False, "other")],
)
def test_another_repository_of_the_same_name_needs_force(team, unproven, home, scope, in_git, hook):
    first = team.repo
    if in_git:
        commit(first.root)
    team.ok("deploy", "--scope", scope, "--only", "guard")
    another(team, hook)
    if in_git:
        commit(team.repo.root)
    before = snapshot(home), snapshot(team.project)
    assert "so this deploy needs --force" in team.ok("deploy", "--scope", scope, "--dry-run").stderr
    assert "holds guard from another repository named team" in team.run("deploy", "--scope", scope).stderr
    assert (snapshot(home), snapshot(team.project)) == before
    assert "this deploy replaces that" in team.ok("deploy", "--scope", scope, "--force").stderr
    assert team.ok("deploy", "--scope", scope).stderr == ""
    team.ok("rollback", "--scope", scope)
    assert team.run("deploy", "--scope", scope).status == 1


def clone(root):
    git(root, "clone", ".", "../new")


def shallow_clone(root):
    git(root, "clone", "--depth=1", root.as_uri(), "../new")


def move(root):
    root.rename(root.with_name("new"))


def move_without_git(root):
    shutil.rmtree(root / ".git")
    move(root)


@pytest.mark.traces("REQ-030-188")
@pytest.mark.parametrize("scope", ["user", "project"])
@pytest.mark.parametrize("relocate", [clone, shallow_clone, move, move_without_git])
def test_the_same_repository_in_another_folder_deploys(team, unproven, relocate, scope):
    commit(team.repo.root)
    commit(team.add("other").repo.root)
    team.ok("deploy", "--scope", scope)
    before = snapshot(team.project)
    relocate(team.repo.root)
    team.repo = Repo(team.repo.root.with_name("new"))
    assert "Already up to date" in team.ok("deploy", "--scope", scope).stdout
    assert snapshot(team.project) == before
    assert team.add("third").ok("deploy", "--scope", scope).stderr == ""


@pytest.mark.traces("REQ-030-188")
def test_a_repository_deployed_before_its_first_commit_knows_its_clone(team, unproven):
    team.ok("deploy")
    commit(team.repo.root)
    clone(team.repo.root)
    team.repo = Repo(team.repo.root.with_name("new"))
    team.add("other").ok("deploy")
    git(team.repo.root, "commit", "--amend", "-m", "Rewrite the first commit")
    assert team.add("third").ok("deploy").stderr == ""


@pytest.mark.traces("REQ-030-020")
def test_project_scope_records_no_folder(team, unproven):
    first = commit(team.repo.root)
    team.ok("deploy", "--scope", "project")
    assert (
        team.project / ".claude/hooks/team/.origin.json"
    ).read_text() == f'{{"first_commits":["{first}"],"commit":"{first}"}}\n'

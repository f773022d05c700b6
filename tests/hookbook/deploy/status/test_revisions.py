import pytest

from support.cli import hookbook
from support.git import commit, git

pytestmark = pytest.mark.usefixtures("unproven")


def revision(team):
    return team.run("status", "--format", "json").json["revisions"][0]


@pytest.mark.traces("REQ-030-280")
@pytest.mark.parametrize(
    ("path", "counts"),
    [("hooks/guard.py", True), ("hooks/policy.toml", True), ("hooks/notes.md", False), ("README.md", False)],
)
def test_only_changes_to_the_hooks_count_as_uncommitted(team, path, counts):
    deployed = commit(team.repo.root)
    with (team.repo.root / path).open("a") as file:
        file.write("# More.\n")
    team.ok("deploy")
    found = revision(team)
    assert found["commit"] == deployed
    assert found["uncommitted"] is counts


@pytest.mark.traces("REQ-030-281")
def test_status_counts_the_commits_since_from_any_folder(team):
    first = commit(team.repo.root)
    team.ok("deploy")
    commit(team.repo.write("README.md", "Docs.").root)
    commit(team.repo.edit("hooks/guard.py", "No.", "Never.").root)
    words = (
        f"Deployed from commit {first[:12]}. That is 2 commits behind the HEAD of {team.repo.root}, with 1 in hooks/."
    )
    assert words in hookbook("status").stdout
    team.ok("deploy")
    git(team.repo.root, "checkout", "-q", first)
    assert revision(team)["ahead"] == 2
    team.ok("rollback")
    assert revision(team)["commit"] == first

"""`replay --against` where there are no transcripts."""

import pytest

from support.cli import hookbook
from support.git import commit
from support.repos import HEADER, Repo

GUARD = 'case $(cat) in *\'"rm \'*) echo "[guard/delete] No." >&2; exit 2;; esac\n'
ON_MAIN = 'grep -qs main .git/HEAD && echo "[guard/delete] Not on main." >&2 && exit 2; exit 0\n'
EXPECT = '[[expect]]\ncommand = "make"\ngit = { branch = "main" }\nverdict = "deny"\n'


@pytest.fixture
def repo(tmp_path):
    """The working tree drops a rule's example along with its code, and refuses something else."""
    repo = Repo(tmp_path / "repo").hook("guard.sh", body=GUARD)
    commit(repo.root)
    header = HEADER.replace('["rm x"]', '[{ command = "ls", git = { branch = "main" } }]')
    return repo.hook("guard.sh", header, ON_MAIN).write("hooks/policy.toml", EXPECT)


@pytest.mark.traces("REQ-060-280")
def test_the_examples_of_both_revisions_are_judged_in_their_scenes(repo):
    report = hookbook("replay", "--against", "HEAD", "--format", "json", "--root", repo.root).json
    assert report["input"] == "examples"
    assert [(change["call"], change["after"]) for change in report["changes"]] == [
        ("rm x", "passthrough"),
        ("ls  # on branch main", "deny"),
        ("make  # on branch main", "deny"),
    ]
    assert report["changes"][0]["source"].startswith("HEAD:hooks/guard.sh:")

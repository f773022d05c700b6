"""`replay --against` where there are no transcripts, as in the workflow that `init` writes."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from hookbook.scaffold.writing import render
from support.cli import hookbook
from support.git import commit, git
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


@pytest.mark.traces("REQ-065-279")
def test_the_workflow_writes_the_report_into_the_summary(repo, tmp_path):
    git(repo.root, "update-ref", "refs/remotes/origin/main", "HEAD")
    steps = yaml.safe_load(render("workflow.yml", source=""))["jobs"]["check"]["steps"]
    [line] = [step["run"] for step in steps if "pull_request" in step.get("if", "")]
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {
        "PATH": path,
        "GITHUB_BASE_REF": "main",
        "GITHUB_STEP_SUMMARY": str(tmp_path / "summary"),
    }
    subprocess.run(["bash", "-ec", line], cwd=repo.root, env=environment, check=True)
    summary = (tmp_path / "summary").read_text()
    assert "### No longer denied by `guard/delete` (deny -> passthrough): 1" in summary
    assert "incomplete" not in summary

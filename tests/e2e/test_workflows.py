"""The workflow that `init` writes, and this repository's own."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from hookbook.scaffold.writing import render
from support.git import commit, git
from support.repos import PROJECT_ROOT
from support.sites import simple_repo

WORKFLOWS = {
    "a team's": render("workflow.yml", source=""),
    "a team's with a source": render("workflow.yml", source="git+https://example.com/o'neil/hookbook@abc123"),
    **{file.name: file.read_text("utf-8") for file in PROJECT_ROOT.glob(".github/workflows/*.yml")},
}


@pytest.mark.parametrize("name", WORKFLOWS)
def test_actionlint_finds_nothing(name):
    if not (actionlint := shutil.which(os.environ.get("HOOKBOOK_E2E_ACTIONLINT", "actionlint"))):
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("this needs the actionlint that `make e2e` installs")
    done = subprocess.run([actionlint, "-"], input=WORKFLOWS[name], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.traces("REQ-065-279")
def test_the_workflow_writes_the_report_into_the_summary(tmp_path):
    repo = simple_repo(tmp_path / "repo")
    commit(repo.root)
    repo.edit("hooks/guard.sh", "*'rm '*", "*'rmdir '*")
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

"""actionlint on the workflow that `init` writes, and on this repository's own."""

import os
import shutil
import subprocess

import pytest

from hookbook.scaffold.writing import render
from support.repos import PROJECT_ROOT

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

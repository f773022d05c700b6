import os
import re
import subprocess
import sys

import pytest

from hookbook.staging import interpreters
from support.repos import Repo

pytestmark = pytest.mark.traces("REQ-015-011")

BLOCKS_ALL = "import sys\nprint('[test_guard/delete] No.', file=sys.stderr)\nsys.exit(2)"


def outcomes(folder, *options):
    plugins = ["-p", "hookbook.evidence.pytest_plugin", "-p", "xdist.plugin"]
    command = [sys.executable, "-m", "pytest", "-rA", "--strict-markers", *plugins, *options]
    environment = {**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    output = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=False).stdout
    return {name: outcome for outcome, name in re.findall(r"(?m)^(PASSED|FAILED|ERROR) (.*?)(?: - .*)?$", output)}


@pytest.mark.traces("REQ-055-121")
def test_each_example_is_a_test_even_under_xdist(tmp_path):
    # The hook's name would make pytest import it, and `plain` is not a hook repository.
    repo = Repo(tmp_path / "team").hook("test_guard.py", body=BLOCKS_ALL).write("hooks/broken.sh", "# --- hook\nx")
    repo.write("../plain/hooks/test_it.py", "import pytest\n@pytest.mark.traces('REQ-1')\ndef test_it(): ...")
    repo.write("../plain/hooks/no_header.sh", "exit 1")
    repo.write("hooks/policy.toml", '[[expect]]\ncommand = "ls"\nverdict = "allow"')
    expected = {"team/hooks/broken.sh::is-sound": "FAILED", "plain/hooks/test_it.py::test_it": "PASSED"}
    for python in ["", "@py3.9"] if interpreters.oldest_python() else [""]:
        expected[f"team/hooks/test_guard.py::delete/blocks{python}[rm x]"] = "PASSED"
        expected[f"team/hooks/test_guard.py::delete/passes{python}[ls]"] = "FAILED"
        expected[f"team/hooks/policy.toml::expect{python}[ls]"] = "FAILED"
    assert outcomes(tmp_path, "-n", "1") == expected


def test_a_shim_that_fails_is_passed_over(tmp_path, monkeypatch):
    for folder, script in (("a", "exit 127"), ("b", "echo 3 9 /real/python")):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "python3.9").write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / folder / "python3.9").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}/a:{tmp_path}/b")
    assert interpreters.oldest_python() == "/real/python"

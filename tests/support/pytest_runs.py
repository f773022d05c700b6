"""pytest in a team's repository, run in this process, which is several times quicker than starting one."""

import io
import os
import sys
from contextlib import chdir, redirect_stdout
from unittest import mock

import pytest

# Loading these would take longer than most of the runs.
_UNUSED = "doctest faulthandler legacypath logging monkeypatch pastebin recwarn stepwise subtests tmpdir".split()
_UNUSED += ["threadexception", "unraisableexception"]


def run_pytest(repo, *options, results="build/junit.xml", cwd="."):
    """Its exit status. The modules that it imported from the repository are forgotten afterwards."""
    settings = ["-p", "hookbook.evidence.pytest_plugin", "--assert=plain", "--tb=no"]
    settings += [f"-pno:{plugin}" for plugin in _UNUSED]
    with (
        chdir(repo.root / cwd),
        redirect_stdout(io.StringIO()),
        mock.patch.dict(os.environ, PYTEST_DISABLE_PLUGIN_AUTOLOAD="1"),
        mock.patch.object(sys, "path", [*sys.path]),
        mock.patch.object(sys, "dont_write_bytecode", True),
    ):
        before = set(sys.modules)
        status = pytest.main([*settings, f"--junitxml={repo.root / results}", *options])
    for name in sys.modules.keys() - before:
        if str(getattr(sys.modules[name], "__file__", "")).startswith(str(repo.root.parent)):
            del sys.modules[name]
    return status

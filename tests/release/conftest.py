import shutil
import sys
from unittest import mock

import pytest

from release import snapshot
from support.cli import hookbook
from support.repos import Repo

PYTHON = sys._base_executable


@pytest.fixture
def released(tmp_path, monkeypatch):
    """The team's repository as the release left it. It is the working directory, and its deployment is the user's."""
    snapshot.unpack(snapshot.FORMAT_1, tmp_path, PYTHON)
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / "home/.claude"))
    monkeypatch.chdir(tmp_path / "team")
    return Repo(tmp_path / "team")


@pytest.fixture(scope="session")
def upgraded_once(tmp_path_factory):
    folder = tmp_path_factory.mktemp("upgraded")
    snapshot.unpack(snapshot.FORMAT_1, folder, PYTHON)
    # Its rehearsal would run all the shipped examples once more. An end-to-end test upgrades with it.
    with mock.patch("hookbook.scaffold.rehearsal.run_examples", return_value=[]):
        upgrade = hookbook("upgrade", "--root", folder / "team")
    assert upgrade.status == 0, upgrade.stdout + upgrade.stderr
    return folder / "team"


@pytest.fixture
def upgraded(released, upgraded_once):
    """The same after `hookbook upgrade`. The deployment is still the release's."""
    for path in released.root.iterdir():
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    shutil.copytree(upgraded_once, released.root, dirs_exist_ok=True)
    return released


@pytest.fixture(params=["released", "upgraded"])
def team(request):
    return request.getfixturevalue(request.param)

import os
import shutil

import pytest

from support.deployments import Team


@pytest.fixture
def team(tmp_path, home, monkeypatch):
    monkeypatch.setenv("PATH", os.pathsep.join(folder for folder in os.get_exec_path() if not folder.endswith("shims")))
    return Team(tmp_path, home, monkeypatch)


@pytest.fixture
def unproven(monkeypatch):
    """Deploys start no process and wait for no disk. For tests that are not about the examples."""
    monkeypatch.setattr("hookbook.deploy.routes.editor._SETTLING", 0)
    monkeypatch.setattr("os.fsync", lambda descriptor: None)
    monkeypatch.setattr("hookbook.deploy.store.bundle.Bundle.prove", lambda *_: [])
    monkeypatch.setattr("hookbook.deploy.store.bundle.lasting_python", lambda path: path)
    monkeypatch.setattr("hookbook.deploy.store.bundle.default_python", lambda: shutil.which("python3"))

"""Every test gets a throwaway home, so that none can touch the real Claude Code configuration."""

import os
import tempfile

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=100)
settings.load_profile("seeded")


def pytest_configure(config):
    # Covers collection and session-wide fixtures, which run before `home`.
    folder = tempfile.TemporaryDirectory(prefix="hookbook-home-")
    config.add_cleanup(folder.cleanup)
    os.environ.update(HOME=folder.name, CLAUDE_CONFIG_DIR=os.path.join(folder.name, ".claude"))
    os.environ.pop("CLAUDE_PROJECT_DIR", None)


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(folder / ".claude"))
    return folder

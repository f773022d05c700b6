"""Every test gets a throwaway home and a PATH without `claude`, so that none can touch the real client or its files."""

import os
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=100)
settings.load_profile("seeded")

# With these gone, each other client's folder is in the throwaway home too.
_CLIENT_VARIABLES = ("CLAUDE_CODE_", "CLAUDE_PROJECT_DIR", "CODEX_", "GEMINI_", "COPILOT_")


def pytest_configure(config):
    # Covers collection and session-wide fixtures, which run before `home`.
    folder = tempfile.TemporaryDirectory(prefix="hookbook-home-")
    config.add_cleanup(folder.cleanup)
    os.environ.update(HOME=folder.name, CLAUDE_CONFIG_DIR=os.path.join(folder.name, ".claude"))
    os.environ["HOOKBOOK_PYODIDE"] = "none"  # or a build of the site would call npm
    for name in [name for name in os.environ if name.startswith(_CLIENT_VARIABLES)]:
        del os.environ[name]
    os.environ["PATH"] = os.pathsep.join(_without_claude(Path(each), folder.name) for each in os.get_exec_path())


def _without_claude(folder, scratch):
    """The folder, or if the client is installed there, one with links to its other programs."""
    if not os.path.lexists(folder / "claude"):
        return str(folder)
    others = Path(tempfile.mkdtemp(dir=scratch))
    for program in folder.absolute().iterdir():
        if program.name != "claude":
            (others / program.name).symlink_to(program)
    return str(others)


@pytest.fixture(scope="session")
def homes(tmp_path_factory):
    return tmp_path_factory.mktemp("homes")


@pytest.fixture(autouse=True)
def home(homes, monkeypatch):
    # pytest's `mktemp` lists all the earlier folders to number a new one, which is slow for thousands of tests.
    folder = Path(tempfile.mkdtemp(prefix="home", dir=homes))
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(folder / ".claude"))
    monkeypatch.setattr("hookbook.clients.claude_code.places.MANAGED", folder / "managed")
    monkeypatch.setattr("hookbook.clients.gemini.SYSTEM", folder / "managed")
    return folder

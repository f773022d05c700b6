"""Fixtures for the tests that drive the real client, or a browser."""

import os
import shutil

import pytest

from e2e.client import Client, find_binary
from support.repos import PROJECT_ROOT, Repo


@pytest.fixture(scope="session")
def new_client(tmp_path_factory):
    """Makes a client with a home and a project of its own."""
    binary = find_binary()
    if not (binary and shutil.which("unshare")):
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("this needs Linux and the client that `make e2e` installs")
    return lambda: Client(binary, tmp_path_factory.mktemp("user") / "Zoë's home", tmp_path_factory.mktemp("client"))


@pytest.fixture
def claude(new_client):
    return new_client()


@pytest.fixture(scope="session")
def shipped_repo(tmp_path_factory):
    """Makes a team's repository that holds the shipped hooks."""

    def make():
        repo = Repo(tmp_path_factory.mktemp("repo"))
        shutil.copytree(PROJECT_ROOT / "hooks", repo.root / "hooks", ignore=shutil.ignore_patterns("__pycache__"))
        return repo

    return make


@pytest.fixture
def tiny_repo(tmp_path):
    """One hook, which denies `rm` as `[guard/delete]`."""
    return Repo(tmp_path / "repo").guard().hooklib()


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    if (chromium := shutil.which("chromium")) is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)

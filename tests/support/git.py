"""Git for tests. `make test` needs only Python and make, so a test that uses git is skipped without it."""

import os
import shutil
import subprocess

import pytest


def require_git():
    if not shutil.which("git") and not os.environ.get("CI"):
        pytest.skip("needs git")


def git(folder, *arguments):
    require_git()
    command = ["git", "-c", "user.name=Dev", "-c", "user.email=dev@example.com", *arguments]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout.strip()


def commit(folder, subject="Add the hooks"):
    """Commit everything, starting a repository if there is none, and return the commit's id."""
    git(folder, "init", "-q", "-b", "main")
    git(folder, "add", "-A")
    git(folder, "commit", "-q", "-m", subject)
    return git(folder, "rev-parse", "HEAD")

"""The one place that starts git."""

import io
import os
import subprocess
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path


def run_git(root: Path, *arguments: str, stdin: bytes = b"", **environment: str) -> subprocess.CompletedProcess[bytes]:
    command = ["git", "--no-optional-locks", *arguments]
    return subprocess.run(command, cwd=root, env=os.environ | environment, input=stdin, capture_output=True)


def run_isolated_git(root: Path, *arguments: str) -> None:
    """Untouched by the user's configuration and variables. A commit gets the same id in every run."""
    environment = {
        "PATH": os.environ.get("PATH", os.defpath),
        "GIT_CONFIG_NOSYSTEM": "1",
        **dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), "2026-01-01T12:00:00Z"),
    }
    command = ["git", *arguments]
    subprocess.run(command, cwd=root, env=environment, input="", capture_output=True, errors="replace", check=True)


def git_output(root: Path, *arguments: str, stdin: bytes = b"") -> bytes:
    """What git prints; empty if it fails or is not installed."""
    with suppress(OSError):
        if (done := run_git(root, *arguments, stdin=stdin)).returncode == 0:
            return done.stdout
    return b""


def git_text(root: Path, *arguments: str, stdin: bytes = b"") -> str:
    return git_output(root, *arguments, stdin=stdin).decode(errors="replace")


def read_blobs(root: Path, blobs: Iterable[str]) -> dict[str, str]:
    """The text of each, in the order given, from one process."""
    output = io.BytesIO(git_output(root, "cat-file", "--batch", stdin="".join(f"{b}\n" for b in blobs).encode()))
    sources = {}
    while heading := output.readline().split():
        if heading[-1] != b"missing":
            sources[heading[0].decode()] = output.read(int(heading[-1]) + 1).decode("utf-8-sig", "replace")
    return sources

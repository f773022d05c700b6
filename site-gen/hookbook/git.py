"""Asking git, where its absence is no error."""

import subprocess
from pathlib import Path


def git(root: Path, *arguments: str, stdin: bytes = b"") -> bytes | None:
    """The output, or None if there is no git or it fails."""
    try:
        command = ["git", "--no-optional-locks", *arguments]
        return subprocess.run(command, cwd=root, input=stdin, capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        return None


def git_text(root: Path, *arguments: str) -> str:
    return (git(root, *arguments) or b"").decode(errors="replace")

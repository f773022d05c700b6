"""Finds and runs the formatters for one file, within a time limit."""

from __future__ import annotations

import os
import time

from ..model.places import folder_and_parents
from ..model.tags import traces
from ..paths.patterns import matches_file

_RUFF_FILES = ("ruff.toml", ".ruff.toml")
# A project may set `fix = true`, and a fix would remove the import that the next edit is about to use.
_RUFF_CHECK = ("check", "--no-fix", "--no-fix-only", "--output-format", "concise")
_RUFF_COMMON = ("--force-exclude", "--no-cache", "--quiet")


class FormatterError(Exception):
    """A formatter's setting is no command."""


@traces(spec="050", story="US-010", reqs=["REQ-050-010"])
def commands_for(path: str, project: str, formatters: dict[str, str | list[str]]) -> list[list[str]]:
    """The team's commands for `path` if it has any; otherwise those of the project's own Python tools."""
    configured = [command for glob, command in formatters.items() if matches_file(path, [glob])]
    if configured:
        return [_with_file(command, path) for command in configured if command]
    return _python_commands(path, _folders_above(path, project)) if path.endswith((".py", ".pyi")) else []


def _python_commands(path: str, folders: list[str]) -> list[list[str]]:
    from .python_formatter import black_settings, preferred_formatters

    ruff = _installed("ruff", folders) if any(map(_configures_ruff, folders)) else None
    lint = [[ruff, *_RUFF_CHECK, *_RUFF_COMMON, path]] if ruff else []
    preferred = preferred_formatters(folders)
    if preferred <= {"ruff"}:
        return [[ruff, "format", *_RUFF_COMMON, path], *lint] if ruff else []
    settings = black_settings(folders) if preferred == {"black"} else None
    # Given a file by name, black formats it whatever the project has left out, unless that is `force-exclude`.
    keys = {line.partition("=")[0].strip().replace("_", "-") for line in (settings or "").splitlines()}
    is_safe = settings is not None and keys.isdisjoint(("exclude", "extend-exclude"))
    black = _installed("black", folders) if is_safe else None
    return [[black, "--quiet", path], *lint] if black else lint


def _installed(program: str, folders: list[str]) -> str | None:
    from shutil import which

    environments = [f"{folder}/{name}/bin" for folder in folders for name in (".venv", "venv")]
    return which(program, path=os.pathsep.join([*environments, os.environ.get("PATH", os.defpath)]))


def _with_file(command: str | list[str], path: str) -> list[str]:
    from shlex import split

    try:
        words = split(command) if isinstance(command, str) else command
    except ValueError as error:
        raise FormatterError(f"The formatter `{command}` in the team's policy did not run. {error}.") from None
    has_place = any("{file}" in word for word in words)
    return [word.replace("{file}", path) for word in words] if has_place else [*words, path]


def _folders_above(path: str, project: str) -> list[str]:
    """From the file's folder up to the project, and on to the top of the checkout if that lies higher."""
    folders = folder_and_parents(os.path.dirname(path))
    start = folders.index(project)
    top = next((index for index in range(start, len(folders)) if os.path.exists(f"{folders[index]}/.git")), start)
    return folders[: top + 1]


def _configures_ruff(folder: str) -> bool:
    if any(os.path.isfile(f"{folder}/{name}") for name in _RUFF_FILES):
        return True
    if not os.path.isfile(f"{folder}/pyproject.toml"):
        return False
    import re

    with open(f"{folder}/pyproject.toml", encoding="utf-8-sig", errors="replace") as file:
        return re.search(r"(?m)^[ \t]*\[?[ \t]*tool[ \t]*\.[ \t]*ruff\b", file.read()) is not None


@traces(spec="050", story="US-010", reqs=["REQ-050-015"])
def run_all(commands: list[list[str]], folder: str, seconds: float) -> str:
    """Run each command in turn, and return what those that failed had to say."""
    deadline = time.monotonic() + seconds
    reports = []
    for command in commands:
        report = _run(command, folder, deadline)
        if report is None:
            reports.append(f"`{os.path.basename(command[0])}` was stopped after {seconds:g} seconds.")
            break
        reports.append(report)
    return "\n".join(filter(None, dict.fromkeys(reports)))  # a broken configuration fails both alike


def _run(command: list[str], folder: str, deadline: float) -> str | None:
    import signal
    import subprocess

    environment = {**os.environ, "NO_COLOR": "1"}
    try:
        process = subprocess.Popen(
            command,
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
    except OSError as error:
        return f"`{command[0]}` could not be started: {error.strerror}."
    try:
        output, _ = process.communicate(timeout=max(deadline - time.monotonic(), 0))
    except subprocess.TimeoutExpired:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        return None
    return output.decode("utf-8", "replace").strip() if process.returncode else ""

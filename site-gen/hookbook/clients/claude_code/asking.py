"""Starting the client without a conversation, to hear the roll call and to learn which settings it rejects."""

import json
import os
import shutil
import tempfile
from pathlib import Path
from typing import Literal, NamedTuple

from hookbook import traces
from hookbook.clients.claude_code.roll_call import VARIABLE
from hookbook.clients.process import Exit, run_process
from hookbook.text import one_line

# With a key and no network, the client spends 20 seconds trying to fetch its organisation's settings.
TIME_LIMIT = 40
_FLAG = "--init-only"
_QUIET = {"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"}

Outcome = Literal["answered", "not asked", "not installed", "too old", "failed"]


class Reply(NamedTuple):
    outcome: Outcome
    marks: frozenset[str] = frozenset()  # a mark counts even if the client failed afterwards
    trouble: str = ""


def is_installed() -> bool:
    return shutil.which("claude") is not None


@traces(spec="030", story="US-006", reqs=["REQ-030-165", "REQ-030-167"])
def call_roll(start: Path) -> Reply:
    """Start the client in `start`. That runs everyone's startup hooks."""
    with tempfile.TemporaryDirectory(prefix="hookbook-", ignore_cleanup_errors=True) as folder:
        marks, log = Path(folder, "marks"), Path(folder, "log")
        marks.mkdir()
        # A prefix would wrap the roll call's shell line, and not the hooks.
        variables = {VARIABLE: str(marks), "CLAUDE_CODE_SHELL_PREFIX": "", **_QUIET}
        # Given as settings too, they outrank a project's `env`, and get past a wrapper that clears the environment.
        arguments = [_FLAG, "--debug-file", str(log), "--settings", json.dumps({"env": variables})]
        exit = _run(arguments, start, {**variables, "CLAUDE_CODE_TMPDIR": folder})
        heard = frozenset(mark.name for mark in marks.iterdir())
        has_log = log.exists()
    said = one_line(exit.stderr.strip() or exit.stdout.strip())
    if exit.status == 0 and (heard or has_log):
        return Reply("answered", heard)
    if exit.status == 0:
        # Silence means "not loaded" only from a client that could have left a mark.
        return Reply("failed", heard, f"`claude {_FLAG}` wrote nothing, not even its log")
    if "unknown option" in exit.stderr:
        return Reply("too old", heard, f"this `claude` is too old to be asked ({said})")
    return Reply("failed", heard, f"`claude {_FLAG}` {exit.problem or f'exited with {exit.status}: {said}'}")


@traces(spec="030", story="US-006", reqs=["REQ-030-168"])
def invalid_settings(start: Path) -> list[str]:
    """What `claude doctor` lists as invalid, each starting with its file. It runs no hook and no helper."""
    section = _run(["doctor"], start, _QUIET).stdout.partition("Invalid settings\n")[2].partition("\n\n")[0]
    return [line.removeprefix("- ") for line in section.splitlines() if line.startswith("- ")]


def _run(arguments: list[str], start: Path, variables: dict[str, str]) -> Exit:
    # The user's own environment, since that decides what a session loads.
    return run_process(["claude", *arguments], b"", start, {**os.environ, **variables}, TIME_LIMIT)

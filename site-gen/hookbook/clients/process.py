"""Running a hook that may hang, flood its output or leave children behind."""

import os
import selectors
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from hookbook import traces

OUTPUT_LIMIT = 1_000_000  # bytes
_GRACE = 0.5  # seconds for a hook's children to end after it has
_LEFT_CHILDREN = "left a process running after it exited"


class Exit(Struct, frozen=True):
    status: int
    stdout: str
    stderr: str
    problem: str = ""  # why it could not be started or had to be stopped; reads after "the hook"


@traces(spec="015", story="US-002", reqs=["REQ-015-007"])
def run_process(argv: Sequence[str], stdin: bytes, cwd: Path, env: Mapping[str, str], timeout: float) -> Exit:
    """Run a command in a process group of its own, and leave nothing of that group behind."""
    # A file cannot fill up, as a pipe would when the hook does not read it.
    with tempfile.TemporaryFile() as input_file:
        input_file.write(stdin)
        input_file.seek(0)
        try:
            pipe = subprocess.PIPE
            process = subprocess.Popen(
                argv, stdin=input_file, stdout=pipe, stderr=pipe, cwd=cwd, env=env, start_new_session=True
            )
        except (OSError, ValueError) as error:
            return Exit(127, "", "", f"could not be started with `{argv[0]}`: {getattr(error, 'strerror', error)}")
    stdout, stderr = bytearray(), bytearray()
    with process:
        try:
            problem = _watch(process, stdout, stderr, timeout)
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
    return Exit(process.returncode, stdout.decode(errors="replace"), stderr.decode(errors="replace"), problem)


def _watch(process: subprocess.Popen[bytes], stdout: bytearray, stderr: bytearray, timeout: float) -> str:
    assert process.stdout is not None
    assert process.stderr is not None
    deadline, exited = time.monotonic() + timeout, False
    with selectors.DefaultSelector() as pipes:
        pipes.register(process.stdout, selectors.EVENT_READ, stdout)
        pipes.register(process.stderr, selectors.EVENT_READ, stderr)
        while True:
            if not exited and process.poll() is not None:
                deadline, exited = time.monotonic() + _GRACE, True
            for pipe, _ in pipes.select(0.05 if pipes.get_map() else 0.001):
                if chunk := os.read(pipe.fd, OUTPUT_LIMIT):
                    pipe.data.extend(chunk)
                else:
                    pipes.unregister(pipe.fileobj)
            if len(stdout) + len(stderr) > OUTPUT_LIMIT:
                return f"printed more than {OUTPUT_LIMIT:,} bytes and was stopped"
            if exited and not pipes.get_map() and not _group_lives(process.pid):
                return ""
            if time.monotonic() > deadline:
                return _LEFT_CHILDREN if exited else f"gave no answer within {timeout:g} s and was stopped"


def _group_lives(group: int) -> bool:
    try:
        os.killpg(group, 0)
    except (ProcessLookupError, PermissionError):
        return False
    # An orphan that has ended stays in its group until it is reaped, which in a container may be never.
    return sys.platform != "linux" or any(_runs_in(group, file) for file in Path("/proc").glob("[0-9]*/stat"))


def _runs_in(group: int, stat: Path) -> bool:
    try:
        state, _, its_group = stat.read_bytes().rpartition(b")")[2].split()[:3]
    except (OSError, ValueError):  # It has just gone.
        return False
    return int(its_group) == group and state != b"Z"

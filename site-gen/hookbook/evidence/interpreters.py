"""Finding a Python that really starts."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from hookbook import traces

OLDEST_PYTHON = (3, 9)  # what macOS ships
_REPORT = "import sys; print(*sys.version_info[:2], sys.executable)"


class Interpreter(Struct, frozen=True):
    path: str  # as the interpreter gives it, so never a shim
    version: tuple[int, int]


def inspect_python(command: str) -> Interpreter | None:
    """The Python 3 behind a command, or None if there is none. A version manager's shim can exist and fail."""
    try:
        answer = subprocess.run(
            [command, "-I", "-c", _REPORT], stdin=subprocess.DEVNULL, capture_output=True, timeout=20, check=True
        )
        major, minor, path = os.fsdecode(answer.stdout).rstrip("\n").split(" ", 2)
        return Interpreter(path, (int(major), int(minor)))
    except (OSError, ValueError, subprocess.SubprocessError):
        return None


@traces(spec="015", story="US-002", reqs=["REQ-015-011"])
def oldest_python() -> str | None:
    """A working interpreter of the oldest version that hooks support, if one is installed."""
    found = (inspect_python(candidate) for candidate in _candidates("{}.{}".format(*OLDEST_PYTHON)))
    return next((python.path for python in found if python and python.version == OLDEST_PYTHON), None)


def _candidates(version: str) -> Iterator[str]:
    for folder in os.get_exec_path():
        if command := shutil.which(f"python{version}", path=folder):
            # pyenv keeps the versions that are not selected beside its shims.
            yield from map(str, sorted(Path(folder).parent.glob(f"versions/{version}.*/bin/python{version}")))
            yield command
    yield "/usr/bin/python3"

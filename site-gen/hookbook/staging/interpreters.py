"""Finding the Python or other runner for a hook: one that starts, and outlasts a virtual environment and an upgrade."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from hookbook import traces
from hookbook.catalog.registration import PORTABLE_PYTHON

OLDEST_PYTHON = (3, 9)  # what macOS ships
_REPORT = "import sys; print(*sys.version_info[:2], sys.executable)"
_REPORT_BASE = "import os, sys; print(os.path.realpath(sys._base_executable))"
# A folder that an upgrade removes, and the symlink that leads to it and is kept.
_LASTING_NAMES = (
    (r"/Cellar/([^/]+)/[^/]+/", r"/opt/\1/"),  # Homebrew
    (r"^(/snap/[^/]+)/\d+/", r"\1/current/"),
    (r"/node-versions/[^/]+/installation/", "/aliases/default/"),  # fnm
    (r"(/(?:\w+-)?\d+\.\d+)\.\d+(?=[-+/])", r"\1"),  # mise and uv: 3.12 for 3.12.4
)


class Interpreter(Struct, frozen=True):
    path: str  # as the interpreter gives it, so never a shim
    version: tuple[int, int]


def inspect_python(command: str) -> Interpreter | None:
    """The Python 3 behind a command, or None if there is none. A version manager's shim can exist and fail."""
    try:
        major, minor, path = _output(command, "-I", "-c", _REPORT).split(" ", 2)
        return Interpreter(path, (int(major), int(minor)))
    except ValueError:
        return None


def past_shim(program: str) -> str:
    """The interpreter behind a plain `python3`, since a version manager's shim may not work in a temporary home."""
    python = inspect_python(program) if program == PORTABLE_PYTHON else None
    return python.path if python else program


def _output(*argv: str) -> str:
    """What a program prints; empty if it fails."""
    try:
        answer = subprocess.run(argv, stdin=subprocess.DEVNULL, capture_output=True, timeout=20, check=True)
    except (OSError, ValueError, subprocess.SubprocessError):
        return ""
    return os.fsdecode(answer.stdout).rstrip("\n")


@traces(spec="030", story="US-006", reqs=["REQ-030-003"])
def lasting_python(command: str) -> str | None:
    """The installed Python behind a command, past any shim and virtual environment, if it can run hooks."""
    python = inspect_python(command)
    if python and _in_virtual_environment(python.path):
        python = inspect_python(_output(python.path, "-I", "-c", _REPORT_BASE))
    usable = python and python.version >= OLDEST_PYTHON and not _in_virtual_environment(python.path)
    return _past_upgrades(python.path) if python and usable else None


def default_python() -> str | None:
    """The Python that is least likely to be uninstalled: the system's, if there is one."""
    # On a Mac without the developer tools, /usr/bin/python3 only opens a dialog.
    system = [] if sys.platform == "darwin" else ["/usr/bin/python3"]
    return next(filter(None, map(lasting_python, [*system, "python3", sys.executable])), None)


@traces(spec="030", story="US-006", reqs=["REQ-030-003"])
def lasting_program(name: str) -> str | None:
    """The absolute path of a hook's runner. A shim or a virtual environment's copy is the last resort."""
    if re.fullmatch(r"python[\d.]*", name):
        return lasting_python(name)
    if name == "node" and (real := _output(name, "-p", "process.execPath")):
        return _past_upgrades(real)
    found = [
        path for folder in os.get_exec_path() if os.path.isabs(folder) and (path := shutil.which(name, path=folder))
    ]
    best = min(found, key=lambda path: Path(path).parent.name == "shims" or _in_virtual_environment(path), default=None)
    return best and _past_upgrades(best)


@traces(spec="030", story="US-006", reqs=["REQ-030-192"])
def _past_upgrades(program: str) -> str:
    """The program by a name that its package manager keeps when it upgrades it, if there is one."""
    for versioned, lasting in _LASTING_NAMES:
        path = re.sub(versioned, lasting, program, count=1)
        if path != program and os.path.exists(path) and os.path.samefile(path, program):
            return path
    return program


def _in_virtual_environment(program: str) -> bool:
    return (Path(program).parent.parent / "pyvenv.cfg").exists()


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

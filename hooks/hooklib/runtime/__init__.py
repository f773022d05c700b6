"""One call of a hook: read the event, apply the team's policy to the hook's decisions, and print one answer.

This module loads all the others, from one deployment. A deploy exchanges the whole folder at any moment. A call that
would then go on with files of the new folder starts again instead (RUL-070). The code for that cannot have a module of
its own, which would have to be loaded from one of the two folders.
"""

from __future__ import annotations

import os
import sys
import time

# What `importlib.machinery` offers under the same names. These two are loaded already, and it is not.
from _frozen_importlib import ModuleSpec
from _frozen_importlib_external import SourceFileLoader
from io import FileIO

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import TracebackType
    from typing import IO

FOLDER = str(__spec__.origin).removesuffix("hooklib/runtime/__init__.py")
_RESTARTED_IN = "HOOKLIB_RESTARTED_IN"
_CLOCK_ERROR = 0.05  # seconds; files and processes get their times from coarse clocks
_ASSUMED_AGE = 10.0  # seconds, of a process whose system does not tell

_inode = 0  # of the deployed folder that this call runs from; 0 for any other folder
_event: bytes | None = None


def read_event() -> bytes:
    """What is on stdin. It is kept in case the call has to start again."""
    global _event
    _event = sys.stdin.buffer.read()
    return _event


def restart_if_replaced() -> None:
    """Call this after reading a file of the folder, and before using it."""
    if not _inode:
        return
    try:
        if os.stat(FOLDER).st_ino == _inode:
            return
    except OSError:
        time.sleep(0.2)  # Where folders cannot be exchanged, there is none between two renames.
    _restart()


def stop_restarting() -> None:
    """Call this once the answer is out, since a second one would void it."""
    global _inode
    _inode = 0


def _note_deployment() -> None:
    """Python has read the script before any of this runs, so the folder must be older than the process."""
    global _inode
    if not os.access(f"{FOLDER}.deployment.json", os.F_OK):
        return
    folder = os.fstat(os.open(FOLDER, os.O_RDONLY))  # It stays open, so that no later folder gets its number.
    _inode = folder.st_ino
    sys.excepthook = _restart_or_report
    is_recent = time.time() - folder.st_ctime < _age() + _CLOCK_ERROR
    if is_recent and os.environ.pop(_RESTARTED_IN, "") != f"{folder.st_ino} {folder.st_ctime_ns}":
        _restart()


def _restart_or_report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    """The old script can crash on the new folder, for example by importing a support file that has gone."""
    restart_if_replaced()
    sys.__excepthook__(kind, error, trace)


def _age() -> float:
    """The seconds since this process started."""
    if sys.platform != "linux":
        return _ASSUMED_AGE
    try:
        with FileIO("/proc/self/stat") as file:
            ticks = int(file.read().rpartition(b")")[2].split()[19])
    except OSError:
        return _ASSUMED_AGE
    return time.clock_gettime(time.CLOCK_BOOTTIME) - ticks / os.sysconf("SC_CLK_TCK")


def _restart() -> None:
    """Become a new process that runs the script as it is now, on the same event. Returns only if that is impossible."""
    stop_restarting()
    script = getattr(sys.modules["__main__"], "__file__", "")
    if os.path.dirname(os.path.realpath(script)) != os.path.realpath(FOLDER) or not put_event_back():
        return
    from subprocess import _args_from_interpreter_flags  # type: ignore[attr-defined]  # `sys.orig_argv` needs 3.10

    if not os.path.exists(script):
        sys.exit(0)  # The hook has been removed, and Python's "no such file" would block the call.
    folder = os.stat(FOLDER)
    os.environ[_RESTARTED_IN] = f"{folder.st_ino} {folder.st_ctime_ns}"
    os.execv(sys.executable, [sys.executable, *_args_from_interpreter_flags(), script, *sys.argv[1:]])


def put_event_back() -> bool:
    """Make the event the stdin of the next program. False if the script has taken it from stdin by itself."""
    event = read_event() if _event is None else _event
    with _nameless_file() as file:
        file.write(event)
        file.seek(0)
        os.dup2(file.fileno(), 0)
    return bool(event)


def _nameless_file() -> IO[bytes]:
    try:
        return open(os.memfd_create("event"), "w+b")
    except (AttributeError, OSError):  # Only Linux has that, and this import takes as long as a whole call.
        import tempfile

        return tempfile.TemporaryFile()


class _OwnModules(SourceFileLoader):
    """Finds hooklib's modules and packages by their paths. Python's general search adds a tenth to a call.

    A module that is found this way has no `__file__`. Its path is `__spec__.origin`.
    """

    @staticmethod
    def find_spec(name: str, folders: list[str], target: object = None) -> ModuleSpec | None:
        if name.startswith("hooklib."):
            path = f"{folders[0]}/{name.rpartition('.')[2]}"
            for file, subfolders in ((f"{path}.py", None), (f"{path}/__init__.py", [path])):
                if os.access(file, os.F_OK):
                    spec = ModuleSpec(name, _OwnModules(name, file), origin=file)
                    spec.submodule_search_locations = subfolders
                    return spec
            restart_if_replaced()
        return None

    def get_data(self, path: str) -> bytes:
        try:
            with FileIO(path) as file:
                return file.readall()
        finally:
            restart_if_replaced()


_note_deployment()
sys.meta_path.insert(0, _OwnModules)  # type: ignore[arg-type]

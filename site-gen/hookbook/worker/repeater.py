"""Runs one Python hook on many calls in one process: `python repeater.py MARKER SCRIPT ARGS...`.

Each call gets what a new process would: its folder, environment and input, and the script run from its first line.
The process ends before the hook can change anything outside it, and on anything else that it cannot imitate.
It runs under the hook's own interpreter, and imports only what that has loaded anyway.
"""

from __future__ import annotations

import marshal
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any

_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
# The interpreter's audit events that only compute or read.
_HARMLESS = frozenset(
    """import exec compile marshal.load marshal.loads builtins.id code.__new__ function.__new__ object.__getattr__
    object.__setattr__ sys._getframe sys._getframemodulename os.listdir os.scandir os.walk glob.glob glob.glob/2
    pathlib.Path.glob pathlib.Path.rglob""".split()
)


class Repeater:
    def __init__(self, argv: list[str], own_modules: set[str]) -> None:
        self.argv, self.own_modules = argv, own_modules
        self.path = sys.path[:] if sys.flags.isolated else [os.path.dirname(os.path.realpath(argv[0])), *sys.path[1:]]
        self.encoding, self.errors = sys.stdin.encoding, sys.stdin.errors
        self.environment: dict[str, str] = {}
        self.is_in_hook = False
        with open(argv[0], "rb") as script:
            self.code: CodeType = compile(script.read(), argv[0], "exec", dont_inherit=True)
        sys.dont_write_bytecode = True
        sys.addaudithook(self._audit)

    def call(self, payload: bytes, folder: str, environment: dict[str, str]) -> int:
        """The hook's exit status. What it prints goes to this process's own output."""
        self._move_to(folder, environment)
        self._feed(payload)
        sys.argv, sys.path[:] = self.argv[:], self.path
        if self.own_modules:
            for name in [name for name in sys.modules if name.partition(".")[0] in self.own_modules]:
                del sys.modules[name]
        main = sys.modules["__main__"] = type(sys)("__main__")
        main.__file__ = self.argv[0]
        self.is_in_hook = True
        try:
            exec(self.code, vars(main))
        except SystemExit as exit:
            if not isinstance(status := 0 if exit.code is None else exit.code, int):
                raise
            return status & 0xFF
        finally:
            self.is_in_hook = False
        return 0

    def _move_to(self, folder: str, environment: dict[str, str]) -> None:
        if environment != self.environment:
            os.chdir(folder)
            os.environ.clear()
            os.environ.update(environment)
            self.environment = environment

    def _feed(self, payload: bytes) -> None:
        reading, writing = os.pipe()
        os.set_blocking(writing, False)
        if os.write(writing, payload) < len(payload):
            sys.exit("the payload does not fit a pipe")
        os.close(writing)
        if reading != 0:  # It is 0 if the hook closed its input.
            os.dup2(reading, 0)
            os.close(reading)
        stream = open(0, encoding=self.encoding, errors=self.errors, newline="\n", closefd=False)  # noqa: SIM115
        sys.stdin = sys.__stdin__ = stream  # type: ignore[misc]

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if self.is_in_hook and event not in _HARMLESS and (event != "open" or arguments[2] & _WRITING):
            os._exit(1)  # An exception could be caught.


def _remember_policy() -> None:
    """Spare hooklib from parsing the policy at each call, since that too grows with the number of hooks."""
    runtime = getattr(getattr(sys.modules.get("hooklib"), "run", None), "__globals__", {})
    if load := runtime.get("load_policy"):
        original, lent = load(), load()

        def load_policy() -> Any:
            nonlocal lent
            if lent != original:  # The hook changed one of its settings in place.
                lent = load()
            return lent

        runtime["load_policy"] = load_policy


def repeat(marker: str, argv: list[str]) -> None:
    """After each call, the marker ends what it printed: on stderr alone, and on stdout around its exit status."""
    own_modules, calls = marshal.loads(sys.stdin.buffer.read())
    repeater = Repeater(argv, own_modules)
    for index, call in enumerate(calls):
        status = repeater.call(*call)
        print(marker, end="", file=sys.stderr, flush=True)
        print(marker, status, marker, sep="", end="", flush=True)
        if index == 0:  # By now the hook has imported hooklib, if it does.
            _remember_policy()


if __name__ == "__main__":
    repeat(sys.argv[1], sys.argv[2:])

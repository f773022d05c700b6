"""Python's package managers."""

from __future__ import annotations

from .declaration import Program
from .runners import UV_RUN_OPTIONS, runner

_RUN = runner("run", UV_RUN_OPTIONS)
PROGRAMS = [
    Program(
        "uv",
        other="--directory=cwd --project=",
        read_only=False,
        commands=[_RUN, Program("tool", read_only=False, commands=[_RUN])],
    )
]

"""JavaScript's package managers."""

from __future__ import annotations

from .declaration import Program
from .interpreters import javascript
from .runners import NPX_OPTIONS, runner

PROGRAMS = [
    Program("npm", read_only=False, commands=[runner("exec x", NPX_OPTIONS)]),
    Program("pnpm yarn", read_only=False, commands=[runner("exec dlx", "--package= --shell-mode|-c")]),
    Program(
        "bun", other="-e|--eval|--print|-p=", read_only=False, commands=[runner("x", NPX_OPTIONS)], then=javascript
    ),
]

"""What each program does with its arguments. One module per family, imported when one of its programs is met."""

from __future__ import annotations

import sys

from .declaration import Program
from .index import FAMILIES

_found: dict[str, Program | None] = {}


def family(name: str) -> list[Program]:
    module = f"{__name__}.{name}"
    __import__(module)  # `importlib.import_module` would cost an import of its own
    programs: list[Program] = sys.modules[module].PROGRAMS
    return programs


def find_program(name: str) -> Program | None:
    """The declaration for a program's file name. `python3.12` is `python`, and `git-push` is `git-*`."""
    if name not in _found:
        if len(_found) > 10_000:  # a replay meets names without end
            _found.clear()
        stem = name.partition(".")[0]
        versioned = stem.rstrip("0123456789") if stem.startswith(_VERSIONED) else ""
        general = "mkfs" if stem == "mkfs" else "git-*" if name.startswith("git-") else versioned
        _found[name] = _declared(name) or _declared(general)
    return _found[name]


_VERSIONED = ("python2", "python3", "pypy3", "pip2", "pip3", "perl5", "ruby2", "ruby3")


def _declared(name: str) -> Program | None:
    if not name or " " in name:
        return None
    for module, names in FAMILIES.items():
        if name in names and f" {name} " in f" {names} ":
            return next(program for program in family(module) if name in program.names)
    return None

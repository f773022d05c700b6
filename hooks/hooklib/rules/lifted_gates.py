"""The gates that a team's `allow` rule lifts: a harmless variable, and a substitution that yields literal text."""

from __future__ import annotations

from ..model.effects import Unknown
from ..model.tags import traces

# These choose how much a build or a test prints, or what it builds for. None names a program, a file or a server.
_HARMLESS = frozenset(
    """CI DEBUG VERBOSE LOG_LEVEL TERM CLICOLOR_FORCE PY_COLORS CARGO_TERM_COLOR RUST_BACKTRACE RUST_LOG CGO_ENABLED
    GOOS GOARCH GOMAXPROCS PYTHONUNBUFFERED PYTHONDONTWRITEBYTECODE PYTHONHASHSEED PYTHONUTF8 NODE_NO_WARNINGS
    GIT_TERMINAL_PROMPT""".split()
)
# With another value these could choose the production database, or name a program.
_HARMLESS_VALUES = {
    **dict.fromkeys(("NODE_ENV", "RAILS_ENV", "RACK_ENV", "MIX_ENV", "APP_ENV"), ("test",)),
    **dict.fromkeys(("PAGER", "GIT_PAGER"), ("cat", "")),
    "GIT_EDITOR": ("true",),
}


@traces(spec="055", story="US-012", reqs=["REQ-055-005"])
def is_lifted(gate: Unknown) -> bool:
    if not gate.assignment:
        return gate.is_literal
    name, value = gate.assignment
    if name in _HARMLESS:
        return is_plain(value)
    return value in _HARMLESS_VALUES.get(name, ())


def is_plain(value: str) -> bool:
    """A Makefile or a script may paste a variable's value into a command."""
    return all(character.isalnum() or character in "_-.,:=*" for character in value) and not value.startswith("-")

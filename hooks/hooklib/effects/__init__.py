"""Syntax tree and directory to effects: what would run, be read, written or deleted, and what is unknown."""

from __future__ import annotations

import sys

from ..places import Places
from ..shell import TooLarge
from ..tags import traces
from .model import Access, Effects, Hazard, Run, Unknown
from .walker import Walker
from .world import World

__all__ = ["Access", "Effects", "Hazard", "Run", "Unknown", "analyse"]

# Room for MAX_DEPTH levels of nesting, at a few dozen frames each.
_FRAMES = 5000


@traces(spec="018", story="US-003", reqs=["REQ-018-007", "REQ-018-008", "REQ-018-009", "REQ-018-010"])
def analyse(command: str, places: Places) -> Effects:
    """Everything that `command` might do. Nothing is run; the file system is only listed."""
    if sys.getrecursionlimit() < _FRAMES:
        sys.setrecursionlimit(_FRAMES)
    walker = Walker(places)
    try:
        walker.run_text(command, [World.initial(places)])
    except TooLarge as error:
        walker.effects.too_large = str(error)
        walker.gate(f"the command is too large to check: {error}")
    return walker.effects

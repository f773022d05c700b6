"""Works out what a command line may do: what runs, what is read, written or deleted, and what is unknown."""

from __future__ import annotations

import sys

from ..model.arguments import DOWNLOADED, QUOTED_BRACKET, SOME_NAME, UNKNOWN
from ..model.effects import Effects
from ..model.places import Places
from ..model.tags import traces
from ..shell import TooLarge
from .walker import Walker
from .world import World

# Room for MAX_DEPTH levels of nesting, at a few dozen frames each.
_FRAMES = 5000


@traces(spec="018", story="US-003", reqs=["REQ-018-007", "REQ-018-008", "REQ-018-009", "REQ-018-010"])
def analyse(command: str, places: Places, wrappers: list[str] | None = None) -> Effects:
    """Everything that `command` might do. Nothing is run; the file system is only listed."""
    if sys.getrecursionlimit() < _FRAMES:
        sys.setrecursionlimit(_FRAMES)
    walker = Walker(places)
    walker.wrappers = wrappers or ()
    if any(mark in command for mark in (UNKNOWN, SOME_NAME, DOWNLOADED, QUOTED_BRACKET)):
        walker.gate("a control character")
    try:
        walker.walk(walker.read_script(command, None), [World.initial(places)])
    except TooLarge as error:
        walker.effects.too_large = str(error)
        walker.gate(f"the command is too large to check: {error}")
    return walker.effects

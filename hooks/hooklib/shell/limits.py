"""The bounds on one command. A hook that times out lets the call through, so work must end early."""

from __future__ import annotations

MAX_CHARACTERS = 2_000_000
MAX_DEPTH = 100
MAX_STEPS = 300_000
# What things cost in steps, so that each step takes about as long.
STEPS_PER_COMMAND = 7  # to parse one, and again to analyse it
STEPS_PER_PATH = 30  # to resolve one and hold it against the path rules
CHARACTERS_PER_STEP = 100


class TooLarge(BaseException):
    """The command is past a limit; the message says which. Unlike an `Exception`, it ends the whole analysis."""


class Budget:
    """Counts the work and nesting of one analysis, across every script nested in the command."""

    __slots__ = ("depth", "steps")

    def __init__(self) -> None:
        self.steps = 0
        self.depth = 0

    def spend(self, steps: int = 1) -> None:
        self.steps += steps
        if self.steps > MAX_STEPS:
            raise TooLarge("it has too many commands, words or expansions")

    def spend_on(self, text: str) -> None:
        if len(text) > MAX_CHARACTERS:
            raise TooLarge(f"it is longer than {MAX_CHARACTERS:,} characters")
        self.spend(1 + len(text) // CHARACTERS_PER_STEP)

    def __enter__(self) -> None:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise TooLarge(f"it is nested more than {MAX_DEPTH} deep")

    def __exit__(self, *_: object) -> None:
        self.depth -= 1

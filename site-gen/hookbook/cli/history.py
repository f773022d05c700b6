"""The commands that explain verdicts and replay past calls."""

from collections.abc import Callable

COMMANDS: list[Callable[..., None]] = []

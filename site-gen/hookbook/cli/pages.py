"""The commands for the site and the matrix."""

from collections.abc import Callable

COMMANDS: list[Callable[..., None]] = []

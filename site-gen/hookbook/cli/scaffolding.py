"""The commands that start a repository or a hook."""

from collections.abc import Callable

COMMANDS: list[Callable[..., None]] = []

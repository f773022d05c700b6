"""The commands that install the hooks into Claude Code."""

from collections.abc import Callable

COMMANDS: list[Callable[..., None]] = []

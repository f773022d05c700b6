"""Git's own options, and its subcommands from `git_queries` and `git_changes`."""

from __future__ import annotations

from .declaration import Program

PROGRAMS = [Program("git", read_only=False)]

"""Claude Code's own program and hookbook, both of which can switch hooks off."""

from __future__ import annotations

from .shorthand import dangerous, group

PROGRAMS = [
    group(
        "claude",
        group(
            "plugin plugins",
            dangerous("install i enable disable uninstall remove update", "client-config"),
            group("marketplace", dangerous("add remove rm update", "client-config")),
        ),
        queries="--version",
    ),
    group(
        "hookbook",
        dangerous("deploy undeploy rollback", "client-config", "--dry-run", unless="--dry-run"),
        queries="--version --help",
    ),
]

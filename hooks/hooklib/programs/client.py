"""Claude Code's own program and hookbook, both of which can switch hooks off."""

from __future__ import annotations

from .declaration import Hazard, dangerous, group

PROGRAMS = [
    group(
        "claude",
        group(
            "plugin plugins",
            dangerous("install i enable disable uninstall remove update", Hazard.CLIENT_CONFIG),
            group("marketplace", dangerous("add remove rm update", Hazard.CLIENT_CONFIG)),
        ),
        queries="--version",
    ),
    group(
        "hookbook",
        dangerous("deploy undeploy rollback", Hazard.CLIENT_CONFIG, unless="--dry-run"),
        queries="--version --help",
    ),
]

"""The clients' own programs and hookbook, all of which can switch hooks off."""

from __future__ import annotations

from .declaration import Hazard, dangerous, group

_DEPLOY = dangerous("deploy", Hazard.DEPLOY)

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
        "codex",
        group(
            "plugin",
            dangerous("add remove", Hazard.CLIENT_CONFIG),
            group("marketplace", dangerous("add remove upgrade", Hazard.CLIENT_CONFIG)),
        ),
        group("features", dangerous("enable disable", Hazard.CLIENT_CONFIG)),
    ),
    group(
        "gemini",
        group("extensions extension", dangerous("install uninstall update disable enable link", Hazard.CLIENT_CONFIG)),
        group("hooks hook", dangerous("migrate", Hazard.CLIENT_CONFIG)),
    ),
    group(
        "copilot",
        group(
            "plugin",
            dangerous("install uninstall update enable disable", Hazard.CLIENT_CONFIG),
            group("marketplace", dangerous("add remove update", Hazard.CLIENT_CONFIG)),
        ),
        # The client for Amazon's container service has the same name.
        _DEPLOY,
        group("app env svc job pipeline", _DEPLOY, dangerous("delete", Hazard.TEARDOWN)),
    ),
    group(
        "hookbook",
        dangerous("deploy undeploy rollback", Hazard.CLIENT_CONFIG, unless="--dry-run"),
        queries="--version --help",
    ),
]

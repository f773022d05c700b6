"""Whether a session in this folder loads an installation, and if not, why."""

from pathlib import Path
from typing import NamedTuple

from hookbook import traces
from hookbook.clients.claude_code.loading import (
    ASK_THE_ADMINISTRATOR,
    Obstacle,
    SettingsFile,
    managed_switches,
    switches,
)
from hookbook.clients.claude_code.places import Scope
from hookbook.clients.claude_code.plugins import Plugin
from hookbook.deploy.status.survey import Installation


class Reach(NamedTuple):
    obstacles: list[Obstacle]  # what the files show
    answer: bool | None = None  # what the client said

    @property
    def loads(self) -> bool:
        return not self.obstacles if self.answer is None else self.answer


@traces(spec="030", story="US-006", reqs=["REQ-030-015", "REQ-030-163", "REQ-030-164"])
def obstacles_to(installation: Installation, files: list[SettingsFile], start: Path) -> list[Obstacle]:
    """`files` are those of a session that starts in `start`."""
    plugin, layout = installation.plugin, installation.layout
    if installation.start != start:
        verb = f"enables the plugin {plugin.id}" if plugin else f"registers {layout.name}"
        cause = f"A session that starts in {start} does not read {layout.settings}, which {verb}."
        return [Obstacle(cause, f"Start Claude Code in {layout.project}, or deploy in user scope.")]
    if layout.scope is Scope.managed:
        return managed_switches(files)
    if plugin is None:
        file = next(file for file in files if file.path == layout.settings)
        return [*file.mistakes, *switches(files, "settings")]
    return [
        *(plugin.decided_in.mistakes or _switched_off(plugin, installation.elsewhere)),
        *switches(files, plugin.carrier),
    ]


def _switched_off(plugin: Plugin, elsewhere: str) -> list[Obstacle]:
    if plugin.enabled:
        return []
    if plugin.decided_in.places is None:
        return [Obstacle(f"The plugin {plugin.id} is disabled in {plugin.decided_in.path}.", ASK_THE_ADMINISTRATOR)]
    fix = f"Run `claude plugin enable {plugin.id} --scope {plugin.scope}`{elsewhere}."
    return [Obstacle(f"The plugin {plugin.id} is disabled in {plugin.scope} scope.", fix)]

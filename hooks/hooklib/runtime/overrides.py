"""The policy's `[[override]]`: changes to a hook that hold only in some projects."""

from __future__ import annotations

import os

from ..model.places import Places
from ..model.tags import traces

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_CHOSEN = "HOOKBOOK_OVERRIDES"  # the indices of those that an example is tried under


def applies(override: dict[str, Any]) -> bool:
    """A client that does not name its start folder runs its hooks there."""
    from ..paths.projects import started_in

    return started_in(override["projects"], Places(os.environ.get("CLAUDE_PROJECT_DIR") or os.getcwd()))


@traces(spec="055", story="US-012", reqs=["REQ-055-342"])
@traces(spec="055", story="US-012", reqs=["REQ-055-600"])
def in_this_project(
    entry: dict[str, Any], hook: str, overrides: list[dict[str, Any]], is_probe: bool
) -> dict[str, Any]:
    """A hook's entry in the compiled policy, changed by each override that applies. A later one wins."""
    # An example's temporary folder means nothing. On a client's call, a project could have set the variable.
    chosen = os.environ.get(_CHOSEN) if is_probe else None
    for index, override in enumerate(overrides):
        if hook in override["hooks"] and (applies(override) if chosen is None else str(index) in chosen.split()):
            entry = _changed(entry, override["hooks"][hook])
    return entry


def _changed(entry: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    settings = dict(entry["settings"])
    for name, value in changes.get("settings", {}).items():
        before = settings.get(name, entry["defaults"][name])
        if isinstance(before, list) and isinstance(value, dict):
            value = [each for each in before if each not in value["remove"]] + value["add"]
        settings[name] = value
    changed = {**entry, "settings": settings, "verdicts": {**entry["verdicts"], **changes.get("verdicts", {})}}
    if status := changes.get("status"):
        changed.update(trial=status == "trial", off=status == "off")
    return changed

"""The hook `team_rules`, which applies the team rules that `bash_authorize` does not. Its script is generated."""

from __future__ import annotations

from ..model.decision import Decision
from ..model.effects import Effects
from ..model.settings import Settings
from ..model.tags import traces
from ..model.wildcards import matches
from .event import SHELL_TOOLS, Event

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any


@traces(spec="055", story="US-012", reqs=["REQ-055-341"])
def decide(event: Event, settings: Settings) -> Iterator[Decision]:
    if event.tool not in SHELL_TOOLS:
        from ..rules.tool_rules import ToolCall

        call = ToolCall(event.tool, event.input, event.paths, event.places)
        yield from call.decisions(settings.team_rules, settings.set_name)
    elif event.command:
        yield from _decide_on_command(event, settings)


def _decide_on_command(event: Event, settings: Settings) -> Iterator[Decision]:
    from ..rules.team_rules import team_decisions

    names = (event.tool, "Bash")
    rules = [rule for rule in settings.team_rules if any(matches(t, name) for t in rule["tools"] for name in names)]
    # With no `bash_authorize` to say what else may be read, an approved line reads only the project.
    alone = Settings({"readable": [], "network_reads": False}, rules, settings.set_name)
    for decision in team_decisions(event.effects, alone):
        if decision.verdict != "allow" or _may_approve(event, rules, decision):
            yield decision
    if event.effects.too_large and (rule := next((each for each in rules if each["verdict"] != "allow"), None)):
        found = f"The command was too large to check: {event.effects.too_large}."
        yield Decision("ask", rule["id"], found, "Split it into smaller commands.")


def _may_approve(event: Event, rules: list[dict[str, Any]], approval: Decision) -> bool:
    """No shipped rule asks about a danger here. So `git push origin` approves a push, but not a forced one."""
    if event.input.get("dangerouslyDisableSandbox"):
        return False
    dangers = _dangers(event.effects)
    if dangers:
        import shlex

        from ..effects import analyse

        for pattern in next(rule["match"] for rule in rules if rule["id"] == approval.rule):
            if any(run.matches(shlex.join(pattern[:2])) for run in event.effects.runs):
                dangers -= _dangers(analyse(shlex.join(pattern), event.places))
    return not dangers


def _dangers(effects: Effects) -> set[str]:
    kinds = {hazard.kind for hazard in effects.hazards}
    return kinds | {"delete-recursive" for deletion in effects.deletions if deletion.recursive}

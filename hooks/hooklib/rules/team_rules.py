"""The team's command rules, matched against the programs that a command would run."""

from __future__ import annotations

from ..model.decision import Decision
from ..model.effects import Effects, Hazard, Run
from ..model.settings import Settings
from ..model.tags import traces
from ..programs import find_program
from .approval import objections
from .command_patterns import may_match, surely_matches
from .lifted_gates import is_lifted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

_MAY_BE_ALLOWED = (Hazard.DEPLOY, Hazard.PRINT_SECRET, Hazard.GRANT_ACCESS, Hazard.CHANGE_SYSTEM)


@traces(spec="055", story="US-012", reqs=["REQ-055-004", "REQ-055-005", "REQ-055-007"])
def team_decisions(effects: Effects, settings: Settings) -> Iterator[Decision]:
    """The team's denials and prompts, and its approval if that leaves nothing on the line unaccounted for."""
    trusted: dict[Run, dict[str, Any]] = {}
    rules = sorted(settings.team_rules, key=lambda rule: bool(rule["trial"]))
    for run in effects.runs:
        for rule in rules:
            if rule["verdict"] != "allow" and any(may_match(pattern, run) for pattern in rule["match"]):
                yield Decision(rule["verdict"], rule["id"], f"This runs `{run}`.", rule["message"])
            elif rule["verdict"] == "allow" and any(
                surely_matches(each, run, effects.places, settings.set_name) for each in rule["match"]
            ):
                trusted.setdefault(run, rule)
        if run.parent in trusted and _is_covered(run, trusted[run.parent]):
            trusted.setdefault(run, trusted[run.parent])
    if trusted and not any(objections(effects, settings, {*trusted, *filter(is_lifted, effects.unknowns)})):
        # An approval that leans on a rule on trial is itself on trial.
        rule = max(trusted.values(), key=lambda rule: bool(rule["trial"]))
        for hazard in effects.hazards:
            hazard.is_allowed = hazard.run in trusted and _spells_out(trusted[hazard.run], hazard, effects)
        yield Decision("allow", rule["id"], rule["message"])


@traces(spec="025", story="US-400", reqs=["REQ-025-410"])
def _spells_out(rule: dict[str, Any], hazard: Hazard, effects: Effects) -> bool:
    """Whether the team allowed this very danger: `kubectl apply -n test` does, and `kubectl` does not (RUL-091)."""
    if hazard.kind not in _MAY_BE_ALLOWED or rule["trial"]:
        return False
    from shlex import join

    from ..effects import analyse

    named = (each for pattern in rule["match"] for each in analyse(join(pattern), effects.places).hazards)
    return any(each.kind == hazard.kind and _program(each) == _program(hazard) for each in named)


def _program(hazard: Hazard) -> str:
    return hazard.run.program if hazard.run else ""


def _is_covered(child: Run, rule: dict[str, Any]) -> bool:
    """Allowing `uv run` is no approval of `uv run rm`: a program that we know must be named by the rule."""
    return any(child.program in pattern[1:] for pattern in rule["match"]) or not find_program(child.program)

"""Picks the team rules that may concern a shell command. For most commands there is none, and no more is loaded."""

from __future__ import annotations

from ..model.decision import Decision
from ..model.effects import Effects, Run
from ..model.settings import Settings
from ..model.tags import traces

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence
    from typing import Any


@traces(spec="055", story="US-012", reqs=["REQ-055-004", "REQ-055-005", "REQ-055-007"])
def team_decisions(effects: Effects, settings: Settings) -> Iterator[Decision]:
    """The team's denials and prompts, and its approval if that leaves nothing on the line unaccounted for."""
    runs = effects.runs or [Run.of(":", effects.places.cwd)]  # A lone redirect starts no program.
    if rules := _mentioned(settings.team_rules, runs):
        from .shell_rules import ShellRules

        rules.sort(key=lambda rule: bool(rule["trial"]))
        yield from ShellRules(effects, settings).decide({run: _mentioned(rules, [run]) for run in runs})


def _mentioned(rules: list[dict[str, Any]], runs: Sequence[Run]) -> list[dict[str, Any]]:
    """A pattern can only match where its program's name and its first operand stand among the words."""
    text = " ".join(word for run in runs for word in (run.typed, *run.args))
    found = []
    for rule in rules:
        for program, *words in rule["match"] or [[""]]:
            operand = words[0] if words and not words[0].startswith("-") else ""
            if program.rpartition("/")[2].partition("*")[0] in text and operand.partition("*")[0] in text:
                found.append(rule)
                break
    return found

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
    rules = _mentioned(settings.team_rules, runs)
    if any("paths" in rule and not rule["match"] for rule in rules):
        rules = _without_far_paths(rules, effects)
    if rules:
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


def _without_far_paths(rules: list[dict[str, Any]], effects: Effects) -> list[dict[str, Any]]:
    """A rule that only has `paths` can apply only where a literal piece of a glob stands in one of the line's paths."""
    accesses = [*effects.reads, *effects.writes, *effects.deletions, *(each for each in effects.listings if each.known)]
    if not all(each.known and (each.how in ("read", "list") or not each.recursive) for each in accesses):
        return rules
    paths = [text for each in accesses for text in (each.location, each.resolved, *each.names)]
    for run in {unknown.run for unknown in effects.unknowns if unknown.run}:
        for word in (word.partition("=")[2] if word.startswith("-") else word for word in run.args):
            path = word if word.startswith("/") else f"{run.folder}/{word}"
            paths += [path, effects.places.real(path)]
    text = " ".join(paths).lower()
    # A search also touches what lies below its folder, and the glob then holds that folder's name.
    searched = {
        path.rpartition("/")[2].lower()
        for each in accesses
        if each.recursive
        for path in (each.location, each.resolved)
    }

    def is_near(glob: str) -> bool:
        literal = glob.removeprefix("./").removeprefix("~").partition("{")[0].partition("[")[0]
        pieces = literal.replace("?", "/").replace("*", "/").split("/")
        return max(pieces, key=len) in text or any(name in glob or glob.startswith("~") for name in searched)

    return [rule for rule in rules if rule["match"] or any(map(is_near, map(str.lower, rule.get("paths", [""]))))]

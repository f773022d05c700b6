"""`run.matches` and `event.only_runs`, which give a team's own hook the matching of the policy's rules."""

from __future__ import annotations

from ..model.effects import Effects, Hazard, Run
from ..model.settings import Settings
from ..model.tags import traces
from .command_patterns import may_match

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable


@traces(spec="019", story="US-230", reqs=["REQ-019-241"])
def run_matches(pattern: str, run: Run) -> bool:
    return may_match(_words(pattern), run)


@traces(spec="019", story="US-230", reqs=["REQ-019-242"])
def only_runs(patterns: Iterable[str], effects: Effects, authorizer: Settings, verdicts: dict[str, str]) -> bool:
    """`authorizer` and `verdicts` are the policy of `bash_authorize`. What that hook stops is never safe to approve."""
    from .approval import objections
    from .team_rules import team_decisions

    rule = {"id": "", "match": [*map(_words, patterns)], "verdict": "allow", "message": "", "trial": False}
    dangers = [hazard.kind for hazard in effects.hazards]
    dangers += [Hazard.DELETE_RECURSIVE for deletion in effects.deletions if deletion.recursive]
    if any(verdicts.get(danger) != "passthrough" for danger in dangers):
        return False
    # A set without the authorizer approves reading in the project alone.
    values = {"readable": [], "network_reads": False, **authorizer.values}
    stopping = [each for each in authorizer.team_rules if each["verdict"] != "allow" and not each["trial"]]
    settings = Settings(values, [*stopping, rule], authorizer.set_name)
    found = {decision.verdict for decision in team_decisions(effects, settings)}
    return found == {"allow"} if found else not any(objections(effects, settings))


def _words(pattern: str) -> list[str]:
    if any(character in pattern for character in "'\"\\"):
        import shlex  # It imports `re`, which most patterns can do without.

        words = shlex.split(pattern)
    else:
        words = pattern.split()
    if not words:
        raise ValueError("a pattern starts with a program's name, as in `git push`")
    return words

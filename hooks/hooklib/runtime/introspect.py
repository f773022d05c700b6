"""What the tool's worker process asks of a repository's hooks, for `explain`, `replay` and the site.

Another revision's copy answers `replay --against`, so these functions and their keys stay as they are.
"""

from __future__ import annotations

from functools import cache, partial
from typing import TYPE_CHECKING, Any

from ..model.arguments import show
from ..model.decision import passthrough
from ..model.places import MANAGED
from ..programs import family
from ..programs.declaration import Program
from ..programs.index import FAMILIES
from ..programs.options import option_names
from ..rules.credentials import mask
from ..rules.suggestions import missing_patterns
from .event import PROBE_KEY, Event
from .overrides import applies
from .policy import HookPolicy, load_policy
from .protocol import hook_name, settled
from .rewrites import load_decide

if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..model.effects import Access
    from ..model.settings import Settings
    from .state import State

__all__ = ["describe", "judge", "mask", "missing_rules", "overrides", "programs"]

_policy = cache(load_policy)
_states: dict[str, State] = {}  # A replay's calls see each other's changes, and nobody else does.


def _decide(script: str, event: Event, settings: Settings) -> Any:
    return load_decide(script)(event, settings)


def judge(scripts: list[str], payload: dict[str, Any]) -> list[dict[str, Any]]:
    """Each hook's answer to one event. Nothing is printed or written."""
    event = Event(payload)
    event.state_copies = _states
    if payload.get(PROBE_KEY) == "deployed":
        event.places.managed = MANAGED  # `explain` and `replay` are about this machine.
    return [_judge_one(script, event) for script in scripts]


def _judge_one(script: str, event: Event) -> dict[str, Any]:
    hook = hook_name(script)
    event.analysis_error = None  # The hooks share one analysis, and its error concerns only those that read it.
    answer = settled(HookPolicy(_policy(), hook, event.payload.get(PROBE_KEY)), partial(_decide, script), event)
    decision, on_trial = answer.decision or passthrough(""), answer.on_trial
    error = f"{type(answer.error).__name__}: {answer.error}" if answer.error else ""
    has_only_failed = answer.error is not None and not answer.decision
    return {
        "hook": hook,
        "verdict": "error" if has_only_failed else decision.verdict,
        "rule": decision.rule or None,
        "reason": error if has_only_failed else decision.reason(hook),
        "instead": decision.instead,
        "trial": [{"rule": on_trial.rule, "verdict": on_trial.verdict}] if on_trial else [],
        "error": "" if has_only_failed else error,
        **({} if decision.input is None else {"new_input": decision.input}),
    }


def overrides() -> list[bool]:
    """For each override of the policy, whether it applies in the project."""
    return [*map(applies, _policy().get("overrides", ()))]


def describe(payload: dict[str, Any]) -> dict[str, list[str]]:
    """How the event's command was read."""
    event = Event(payload)
    event.policy = HookPolicy(_policy(), "bash_authorize", payload.get(PROBE_KEY))
    effects = event.effects
    lists = {
        "programs": map(str, effects.runs),
        "reads": map(_describe_access, effects.reads),
        "listings": map(_describe_access, effects.listings),
        "writes": map(_describe_access, effects.writes),
        "deletions": map(_describe_access, effects.deletions),
        "fetches": (show(url) for url, _ in effects.fetches),
        "unknowns": map(str, effects.unknowns),
    }
    return {name: list(dict.fromkeys(items)) for name, items in lists.items()}


def _describe_access(access: Access) -> str:
    return access.path + (" (and below)" if access.recursive else "")


def missing_rules(payload: dict[str, Any]) -> list[str]:
    """The patterns of the `allow` rules that are fit to be suggested for the event's command."""
    return missing_patterns(Event(payload).effects)


def programs() -> list[dict[str, Any]]:
    """Every declared program and subcommand, with what is approved for it."""
    return [row for name in FAMILIES for program in family(name) for row in _rows(program, "", name, True)]


def _rows(program: Program, parent: str, family_name: str, parent_approved: bool) -> Iterator[dict[str, Any]]:
    name = parent + ("|" if parent else ", ").join(program.names)
    queries = program.queries.split() if parent_approved else []
    read_only = parent_approved and program.read_only
    options = [spelling for spelling, option in program.table.items() if option.safe]
    reaches_commands = parent_approved and any(_approves(command) for command in program.commands)
    yield {
        "name": name,
        "family": family_name,
        "approved": read_only or bool(queries),
        "options": list(dict.fromkeys((options if read_only or reaches_commands else []) + queries)),
        "note": _note(program, read_only, bool(queries)),
    }
    for command in program.commands:
        yield from _rows(command, f"{parent}{program.names[0]} ", family_name, parent_approved)


def _approves(program: Program) -> bool:
    return program.read_only or any(map(_approves, program.commands))


def _note(program: Program, read_only: bool, has_queries: bool) -> str:
    notes = [program.note]
    if has_queries and not read_only and not program.note:
        notes.append("Only to print its version or help.")
    if program.hazard:
        condition = f" with `{'`, `'.join(option_names(program.when))}`" if program.when else ""
        notes.append(f"Falls under the rule `{program.hazard}`{condition}.")
    return " ".join(filter(None, notes))

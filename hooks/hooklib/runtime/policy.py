"""The compiled policy (`policy.json`), and how it turns a hook's decisions into one answer."""

from __future__ import annotations

import os

from ..model import quick_json
from ..model.decision import PAUSE_GUARD, STRICTEST_FIRST, Decision
from ..model.settings import Settings, team_secrets
from ..model.tags import traces
from . import FOLDER, restart_if_replaced
from .event import Event

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any, Union

    Decide = Callable[[Event, Settings], Union[Decision, Iterable[Decision], None]]

FORMAT = 2  # The tool reads this line, to tell which keys of the policy a team's copy can obey.
PLACED_KEY = "hookbook_in_project_of"  # in an example's payload: the team rule whose `projects` it is taken to meet


@traces(spec="055", story="US-012", reqs=["REQ-055-006"])
def load_policy() -> dict[str, Any]:
    """Read the policy that was deployed beside hooklib, never one from the guarded project."""
    try:
        with open(f"{FOLDER}policy.json", "rb", buffering=0) as file:
            policy: dict[str, Any] = quick_json.loads(file.read().decode())
    except FileNotFoundError:
        return {"format": FORMAT, "name": "hookbook", "hooks": {}, "rules": []}
    finally:
        restart_if_replaced()
    if policy["format"] > FORMAT:
        raise ValueError(f"policy.json has format {policy['format']}, and this hooklib reads {FORMAT}")
    return policy


class Answer:
    """A hook's `decision`, the other one that it would give if nothing were `on_trial`, and any internal `error`."""

    def __init__(self, decision: Decision | None, on_trial: Decision | None, error: Exception | None) -> None:
        self.decision = decision
        self.on_trial = on_trial
        self.error = error


class HookPolicy:
    """The part of the policy that concerns one hook."""

    def __init__(self, policy: dict[str, Any], hook: str, probe: object = None) -> None:
        self.hook = hook
        self.of: Callable[[str], HookPolicy] = lambda other: HookPolicy(policy, other, probe)
        self.deciders: dict[str, Any] | None = policy.get("deciders")  # only in a set that has a rewriting hook
        self.is_rewriting_script = hook in policy.get("rewriting_scripts", ())
        entry = policy["hooks"].get(hook, {})
        if probe != "defaults" and any(hook in override["hooks"] for override in policy.get("overrides", ())):
            from .overrides import in_this_project

            entry = in_this_project(entry, hook, policy["overrides"], is_probe=probe is not None)
        team = {} if probe == "defaults" else entry
        rules = [] if probe == "defaults" else entry.get("team_rules", policy["rules"])
        team_secrets[:] = [] if probe == "defaults" else map(os.path.expanduser, policy.get("secrets", ()))
        trials_on = probe not in ("defaults", "policy")
        self.events: list[str] | None = entry.get("events")
        self.settings = Settings({**entry.get("defaults", {}), **team.get("settings", {})}, rules, policy["name"])
        self.verdicts: dict[str, str] = team.get("verdicts", {})
        self.on_trial = trials_on and bool(entry.get("trial"))
        trial_rules = [*entry.get("trial_rules", []), *(rule["id"] for rule in rules if rule["trial"])]
        self.trial_rules = trial_rules if trials_on else []
        self.entry: dict[str, Any] = entry
        self.logs = probe is None and bool(policy.get("log"))
        self.guards_pauses = PAUSE_GUARD in entry.get("rules", ())
        self.is_off = bool(team.get("off"))
        for name in policy.get("paused", ()):
            paused_hook, _, rule = name.partition("/")
            if paused_hook == hook and rule:
                self.verdicts = {**self.verdicts, rule: "passthrough"}
            elif paused_hook == hook:
                self.is_off = True
        self.fails_closed = entry.get("on_failure") == "block" and not self.is_off  # A broken hook can be paused.
        if self.verdicts:
            # An approval may lean on several rules, and names only one. So a rule that is off is not asked at all.
            self.settings.team_rules = [rule for rule in rules if self.verdicts.get(rule["id"]) != "passthrough"]

    @traces(spec="018", story="US-003", reqs=["REQ-018-004"])
    @traces(spec="055", story="US-012", reqs=["REQ-055-001", "REQ-055-003"])
    @traces(spec="018", story="US-003", reqs=["REQ-018-051"])
    @traces(spec="056", story="US-361", reqs=["REQ-056-374"])
    def settle(self, decide: Decide, event: Event) -> Answer:
        if self.events is not None and event.name not in self.events:
            return Answer(None, None, None)
        if self.is_off and not self.guards_pauses:
            return Answer(None, None, None)
        event.policy = self
        if placed := event.payload.get(PLACED_KEY):
            rules, anywhere = self.settings.team_rules, {"projects": (), "remotes": ()}
            self.settings.team_rules = [rule | anywhere if rule["id"] == placed else rule for rule in rules]
        in_force, error = [], None
        try:
            answer = decide(event, self.settings)
            for decision in [answer] if isinstance(answer, Decision) else answer or ():
                if adjusted := self._adjust(decision, event):
                    in_force.append(adjusted)
        except Exception as raised:
            error = raised
        if error := error or event.analysis_error:
            in_force = list(filter(self.survives, in_force))
        binding = _strictest([each for each in in_force if not self._is_on_trial(each)])
        intended = _strictest(in_force)
        return Answer(binding, intended if intended and self._is_on_trial(intended) else None, error)

    def survives(self, decision: Decision) -> bool:
        """After an error, a danger that was found is still there. But a prompt is not enough for failing closed."""
        return decision.verdict == "deny" or (decision.verdict == "ask" and not self.fails_closed)

    def _is_on_trial(self, decision: Decision) -> bool:
        return decision.rule not in ("", PAUSE_GUARD) and (self.on_trial or decision.rule in self.trial_rules)

    def _adjust(self, decision: Decision, event: Event) -> Decision | None:
        if decision.rule == PAUSE_GUARD:
            return decision
        if self.is_off:
            return None
        verdict = self.verdicts.get(decision.rule, decision.verdict)
        if verdict == "passthrough" and decision.rule:
            return None
        if event.name == "PreSkillShellCommand" and verdict != "deny":
            # Nobody can be asked there. What was a denial, or could not be checked, stays refused.
            refused = verdict == "ask" and (decision.verdict == "deny" or event.effects.too_large)
            return decision.with_verdict("deny") if refused else None
        return decision.with_verdict(verdict)


def _strictest(decisions: list[Decision]) -> Decision | None:
    return min(decisions, key=lambda decision: STRICTEST_FIRST.index(decision.verdict), default=None)

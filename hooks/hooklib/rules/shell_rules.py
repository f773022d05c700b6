"""Applies team rules to the programs that a shell command would run."""

from __future__ import annotations

from ..model.decision import Decision
from ..model.effects import Access, Effects, Hazard, Run, Unknown
from ..model.settings import Settings
from ..model.tags import traces
from ..programs import find_program
from .conditions import Conditions, Fact, matches_any

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    Rule = dict[str, Any]  # as policy.json holds it

_MAY_BE_ALLOWED = (Hazard.DEPLOY, Hazard.PRINT_SECRET, Hazard.GRANT_ACCESS, Hazard.CHANGE_SYSTEM)
_INERT = ("cd", "echo", "export", "head", "tail")  # No exported variable makes these reach anything else.


class ShellRules:
    def __init__(self, effects: Effects, settings: Settings) -> None:
        self.effects, self.places, self.settings = effects, effects.places, settings
        self.conditions = Conditions(effects.places)
        self._not_read_only = {unknown.run for unknown in effects.unknowns}
        self._paths: dict[Run | None, list[Access]] | None = None
        self._words: dict[Run, list[Access]] = {}
        self._redirected: dict[str, Fact | None] = {}  # by rule
        self._hosts: dict[Run, list[str]] = {}

    def decide(self, candidates: dict[Run, list[Rule]]) -> Iterator[Decision]:
        trusted: dict[Run, Rule] = {}
        answered = set()
        for run, rules in candidates.items():
            for rule in rules:
                if rule["verdict"] == "allow":
                    if run not in trusted and self._allows(rule, run):
                        trusted[run] = rule
                elif rule["id"] not in answered and (facts := self._stops(rule, run)) is not None:
                    answered.add(rule["id"])
                    found = " ".join(filter(None, [f"This runs `{run}`.", *(fact.sentence for fact in facts)]))
                    yield Decision(rule["verdict"], rule["id"], found, rule["message"])
            if run.parent in trusted and _is_covered(run, trusted[run.parent]):
                trusted.setdefault(run, trusted[run.parent])
        if trusted and not self._has_objection(trusted):
            # An approval that leans on a rule on trial is itself on trial.
            rule = max(trusted.values(), key=lambda rule: bool(rule["trial"]))
            for hazard in self.effects.hazards:
                hazard.is_allowed = hazard.run in trusted and _spells_out(trusted[hazard.run], hazard, self.effects)
            yield Decision("allow", rule["id"], rule["message"])

    def _stops(self, rule: Rule, run: Run) -> list[Fact] | None:
        """Why a `deny` or `ask` rule applies to the run, or None."""
        if rule["match"]:
            from .command_patterns import may_match

            if not any(may_match(pattern, run) for pattern in _patterns(rule, "match")):
                return None
        facts = []
        for key, judge in (("paths", self._may_name), ("hosts", self._reaches)):
            if key in rule:
                if (fact := judge(rule, run)) is None:
                    return None
                facts.append(fact)
        if "except" in rule:
            from .command_patterns import is_exempt

            if any(is_exempt(pattern, run) for pattern in _patterns(rule, "except")):
                return None
        more = self.conditions.facts(rule, run)
        return None if more is None else facts + more

    @traces(spec="055", story="US-012", reqs=["REQ-055-337"])
    def _allows(self, rule: Rule, run: Run) -> bool:
        from .command_patterns import may_match, surely_matches

        if not any(
            surely_matches(each, run, self.places, self.settings.set_name, rule) for each in _patterns(rule, "match")
        ):
            return False
        if any(may_match(pattern, run) for pattern in _patterns(rule, "except")):
            return False
        if ("paths" in rule and not self._surely_names(rule, run)) or (
            "hosts" in rule and not self._reaches(rule, run)
        ):
            return False
        return self.conditions.facts(rule, run) is not None

    def _accesses(self, run: Run | None) -> list[Access]:
        """Those of the run, or with None those of the line's redirects."""
        if self._paths is None:
            effects, self._paths = self.effects, {}
            listed = (each for each in effects.listings if each.known)
            for access in (*effects.reads, *effects.writes, *effects.deletions, *listed):
                self._paths.setdefault(access.run, []).append(access)
        return self._paths.get(run, [])

    def _may_name(self, rule: Rule, run: Run) -> Fact | None:
        from .rule_paths import may_name, words_as_paths

        # It is not known which program a redirect serves. Without a `match`, the last one may as well answer for all.
        is_last = run in self.effects.runs[-1:] or not self.effects.runs
        if rule["id"] not in self._redirected:
            self._redirected[rule["id"]] = may_name(rule["paths"], self._accesses(None), self.places)
        redirected = self._redirected[rule["id"]] if rule["match"] or is_last else None
        named = [*self._accesses(run)]
        if rule["match"] or run in self._not_read_only:
            if run not in self._words:
                self._words[run] = words_as_paths(run, self.places)
            named += [word for word in self._words[run] if word.known or rule["match"]]
        return (may_name(rule["paths"], named, self.places) if named else None) or redirected

    def _surely_names(self, rule: Rule, run: Run) -> bool:
        from .rule_paths import surely_names, words_as_paths

        own = {word for pattern in rule["match"] for word in pattern}
        named = [each for each in (*self._accesses(run), *words_as_paths(run, self.places)) if each.typed not in own]
        return bool(named) and all(surely_names(rule["paths"], access, self.places) for access in named)

    def _reaches(self, rule: Rule, run: Run) -> Fact | None:
        from .rule_hosts import hosts_of, reaches

        if run not in self._hosts:
            self._hosts[run] = hosts_of(run, self.effects, only_reads=run not in self._not_read_only)
        # In `psql "$DATABASE_URL"`, the address is a word that cannot be told.
        hidden = [word[0] for word in run.args if word.may_be_option] if rule["match"] and not self._hosts[run] else []
        return reaches(rule["hosts"], self._hosts[run] + hidden[:1], loosens=rule["verdict"] == "allow")

    def _has_objection(self, trusted: dict[Run, Rule]) -> bool:
        from .approval import objections

        gates = [unknown for unknown in self.effects.unknowns if not unknown.run]
        lifted = [gate for gate in gates if _is_lifted(gate, trusted, self.effects.runs)]
        return any(objections(self.effects, self.settings, {*trusted, *lifted}))


def _patterns(rule: Rule, key: str) -> list[list[str]]:
    patterns: list[list[str]] = rule.get(key, [])
    if not rule.get("wildcards"):
        return patterns
    from .spellings import STAR

    return [[word.replace("*", STAR) for word in pattern] for pattern in patterns]


def _is_lifted(gate: Unknown, trusted: dict[Run, Rule], runs: list[Run]) -> bool:
    """A rule with `env = { AWS_PROFILE = "dev" }` also means `AWS_PROFILE=dev aws …`, but for no other program."""
    from .lifted_gates import is_lifted, is_plain

    if is_lifted(gate) or not gate.assignment:
        return is_lifted(gate)
    name, value = gate.assignment
    globs = {run: rule["env"][name] for run, rule in trusted.items() if name in rule.get("env", ())}
    meant = {run for run, glob in globs.items() if value == glob or (is_plain(value) and matches_any([glob], value))}
    wrappers = {run.parent for run in runs}
    receivers = (run for run in runs if run not in wrappers and run.typed not in _INERT and any(run.assigned(name)))
    return bool(meant) and all(run in globs for run in receivers)


@traces(spec="025", story="US-400", reqs=["REQ-025-410"])
def _spells_out(rule: Rule, hazard: Hazard, effects: Effects) -> bool:
    """Whether the team allowed this very danger: `kubectl apply -n test` does, and `kubectl` does not (RUL-091)."""
    if hazard.kind not in _MAY_BE_ALLOWED or rule["trial"]:
        return False
    from shlex import join

    from ..effects import analyse

    named = (each for pattern in rule["match"] for each in analyse(join(pattern), effects.places).hazards)
    return any(each.kind == hazard.kind and _program(each) == _program(hazard) for each in named)


def _program(hazard: Hazard) -> str:
    return hazard.run.program if hazard.run else ""


def _is_covered(child: Run, rule: Rule) -> bool:
    """Allowing `uv run` is no approval of `uv run rm`: a program that we know must be named by the rule."""
    if "except" in rule:
        from .command_patterns import may_match

        if any(may_match(pattern, child) for pattern in _patterns(rule, "except")):
            return False
    return any(child.program in pattern[1:] for pattern in rule["match"]) or not find_program(child.program)

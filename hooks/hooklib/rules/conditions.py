"""A team rule's `branches`, `projects` and `env`, which say where and when it applies."""

from __future__ import annotations

import os

from ..model.arguments import UNKNOWN, is_known
from ..model.effects import Run
from ..model.places import Places
from ..model.tags import traces
from ..model.wildcards import alternatives, matches

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

_ALONE = "If the line changes it, run that part in a call of its own."


class Fact:
    """Why a condition counts as met, as a sentence for the rule's message. It may be empty."""

    def __init__(self, sentence: str = "", *, is_sure: bool = True) -> None:
        self.sentence = sentence
        self.is_sure = is_sure


def matches_any(globs: list[str], text: str) -> bool:
    return any(matches(each, text) for glob in globs for each in alternatives(glob))


class Conditions:
    """Answers for one call. It reads each folder's files once, and only for a rule that asks about them."""

    def __init__(self, places: Places) -> None:
        self._places = places
        self._read: dict[tuple[object, str], str] = {}

    @traces(spec="055", story="US-012", reqs=["REQ-055-333"])
    def facts(self, rule: dict[str, Any], run: Run) -> list[Fact] | None:
        """None if the rule does not apply. What cannot be told counts for a denial, and against an approval."""
        facts = []
        for fact in self._each(rule, run, loosens=rule["verdict"] == "allow"):
            if fact is None or (rule["verdict"] == "allow" and not fact.is_sure):
                return None
            facts.append(fact)
        return facts

    def _each(self, rule: dict[str, Any], run: Run, *, loosens: bool) -> Iterator[Fact | None]:
        for name, glob in rule.get("env", {}).items():
            yield _variable(name, glob, run, loosens=loosens)
        if "branches" in rule:
            from .checkouts import folder_for

            yield self._branch(rule["branches"], UNKNOWN if Run.BRANCH in run.unsettled else folder_for(run))
            if loosens:
                yield self._branch(rule["branches"], self._places.project)
        folders, remotes = rule.get("projects", []), rule.get("remotes", [])
        if (folders or remotes) and loosens:
            from ..paths.projects import started_in

            yield Fact() if started_in(folders, self._places) else None
        elif folders or remotes:
            yield self._project(folders, remotes, run)

    def _branch(self, globs: list[str], folder: str) -> Fact | None:
        from .checkouts import branch_of

        branch = self._once(branch_of, folder)
        if branch == UNKNOWN:
            return Fact(f"The rule depends on the branch, which cannot be told. {_ALONE}", is_sure=False)
        return Fact(f"The branch is `{branch}`.") if branch and matches_any(globs, branch) else None

    def _project(self, globs: list[str], remotes: list[str], run: Run) -> Fact | None:
        """Both the start folder and the command's own count, so that a `cd` leads into a project but not out."""
        from ..paths.projects import may_lie_in
        from .checkouts import as_on_the_web, folder_for, remote_of

        folders = list(dict.fromkeys((self._places.project or UNKNOWN, folder_for(run))))
        if globs and any(may_lie_in(folder, globs, self._places) for folder in folders if is_known(folder)):
            return Fact()
        found = [self._once(remote_of, folder) for folder in folders] if remotes else []
        known = [remote for remote in found if remote not in ("", UNKNOWN)]
        below = [*remotes, *(f"{glob}/*" for glob in remotes)]
        if any(matches_any(below, spelling) for spelling in (*known, *map(as_on_the_web, known))):
            return Fact()
        if all(map(is_known, [*folders, *found])) and not (remotes and Run.REMOTE in run.unsettled):
            return None
        return Fact(f"The rule depends on the project, which cannot be told. {_ALONE}", is_sure=False)

    def _once(self, read: Callable[[str], str], folder: str) -> str:
        if (read, folder) not in self._read:
            self._read[read, folder] = read(folder)
        return self._read[read, folder]


@traces(spec="055", story="US-012", reqs=["REQ-055-332"])
def _variable(name: str, glob: str, run: Run, *, loosens: bool) -> Fact | None:
    """The message never holds the value, which may be a secret."""
    assigned = run.assigned(name)
    values = [os.environ.get(name, "") if value is None else value for value in assigned]
    fitting = [bool(value) and is_known(value) and matches_any([glob], value) for value in values]
    is_set_for_it = name in run.own_variables
    is_sure = all(map(is_known, values)) and (is_set_for_it or Run.ENVIRONMENT not in run.unsettled)
    if all(fitting) or (any(fitting) and not loosens):
        return Fact(f"`{name}` matches `{glob}`.", is_sure=is_sure)
    return None if is_sure else Fact(f"The rule depends on `{name}`, whose value cannot be told.", is_sure=False)

"""The shell's state at one point of a command. Where control can take several ways, there are several."""

from __future__ import annotations

import os

from ..model.arguments import ANYTHING, UNKNOWN, Arg
from ..model.places import Places

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

Values = tuple[Arg, ...]  # a scalar has one; `@` holds the positional parameters
MAX_WORLDS = 16

_CLIENT_HOMES = ("CODEX_HOME", "GEMINI_CLI_HOME", "COPILOT_HOME")


class World:
    """A folder and the variables that the command has set. Never changed once made."""

    __slots__ = ("cwd", "exported", "variables")

    def __init__(self, cwd: str, variables: dict[str, Values], exported: frozenset[str]) -> None:
        self.cwd = cwd
        self.variables = variables
        self.exported = exported

    @classmethod
    def initial(cls, places: Places) -> World:
        variables: dict[str, Values] = {
            "HOME": (Arg(places.home or UNKNOWN),),
            "CLAUDE_CONFIG_DIR": (Arg(places.config or UNKNOWN),),
        }
        variables |= {name: (Arg(os.environ[name]),) for name in _CLIENT_HOMES if os.environ.get(name)}
        return cls(places.cwd or UNKNOWN, variables, frozenset(variables))

    def setting(self, changes: dict[str, Values], export: bool = False) -> World:
        exported = self.exported.union(changes) if export else self.exported
        return World(self.cwd, {**self.variables, **changes}, exported)

    def forgetting(self, names: Iterable[str]) -> World:
        return self.setting(dict.fromkeys(names, (ANYTHING,)))

    def moved_to(self, cwd: str) -> World:
        return World(cwd, {**self.variables, "OLDPWD": (Arg(self.cwd),), "PWD": (Arg(cwd),)}, self.exported)

    def for_child(self, cwd: str) -> World:
        """What a new shell starts with."""
        inherited = {name: self.variables[name] for name in self.exported if name in self.variables}
        return World(cwd, inherited, self.exported)

    def value(self, name: str) -> Arg | None:
        values = self.variables.get(name)
        return values[0] if values else None

    def differences(self, other: World) -> list[str]:
        names = self.variables.keys() | other.variables.keys()
        return [name for name in names if not _alike(self.variables.get(name), other.variables.get(name))]

    def same_as(self, other: World) -> bool:
        if self is other:
            return True
        looks_same = self.cwd == other.cwd and self.variables == other.variables and self.exported == other.exported
        return looks_same and not self.differences(other)


def _alike(ours: Values | None, theirs: Values | None) -> bool:
    return ours is theirs or (ours == theirs and all(map(Arg.is_like, ours or (), theirs or ())))


def merge(*groups: list[World]) -> list[World]:
    """The distinct worlds. Past MAX_WORLDS, what they disagree on becomes unknown."""
    worlds: list[World] = []
    for group in groups:
        for world in group:
            if world not in worlds and not any(map(world.same_as, worlds)):
                worlds.append(world)
    if len(worlds) <= MAX_WORLDS:
        return worlds
    common = blur(worlds)
    folders = sorted({world.cwd for world in worlds}, key=lambda cwd: (len(cwd), cwd))
    if len(folders) > MAX_WORLDS // 2:
        folders[MAX_WORLDS // 2 - 1 :] = [UNKNOWN]
    return [World(cwd, common.variables, common.exported) for cwd in dict.fromkeys(folders)]


def blur(worlds: list[World]) -> World:
    """One world that stands for all of them."""
    first = worlds[0]
    common = first.forgetting({name for world in worlds for name in first.differences(world)})
    cwd = first.cwd if all(world.cwd == first.cwd for world in worlds) else UNKNOWN
    return World(cwd, common.variables, first.exported.union(*(world.exported for world in worlds)))


class Outcome:
    """The worlds after a command, by its exit status. Both are empty after `exit`."""

    __slots__ = ("failed", "succeeded")

    def __init__(self, succeeded: list[World], failed: list[World] | None = None) -> None:
        self.succeeded = succeeded
        self.failed = succeeded if failed is None else failed

    @property
    def either(self) -> list[World]:
        return self.succeeded if self.failed is self.succeeded else merge(self.succeeded, self.failed)


def combine(outcomes: list[Outcome]) -> Outcome:
    if len(outcomes) == 1:
        return outcomes[0]
    return Outcome(merge(*(each.succeeded for each in outcomes)), merge(*(each.failed for each in outcomes)))

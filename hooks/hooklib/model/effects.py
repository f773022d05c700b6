"""The result of the analysis: a command line's runs, file accesses, hazards and unknowns.

Every effect is one that *may* happen: conditions are not evaluated.
"""

from __future__ import annotations

import os

from .arguments import SOME_NAME, UNKNOWN, Arg, is_known, show
from .places import Places
from .text import shorten

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Container

    from ..shell.nodes import Command, Simple


class Run:
    """One program or builtin. Public: `program`, `args`, `cwd` and `matches`."""

    matcher: Callable[[str, Run], bool]  # `Event` supplies it, since matching belongs to a layer above this one

    BRANCH, REMOTE, ENVIRONMENT = "branch", "remote", "environment"
    unsettled: frozenset[str] = frozenset()  # which of these three an earlier part of the line may have changed
    own_variables: Container[str] = ()  # those that are set for this program alone, as in `CI=1 make`

    def __init__(self, words: list[Arg], cwd: str, parent: Run | None) -> None:
        self.typed = words[0]
        self.program = words[0].rpartition("/")[2]
        self.args = words[1:]
        self.cwd = cwd
        self.folder = cwd  # where it does its work, which an option such as `git -C` changes
        self.parent = parent  # the wrapper that starts it
        # The values that the line may give it for a variable. None stands for the one that the shell inherits.
        self.assigned: Callable[[str], tuple[Arg | None, ...]] = lambda name: (None,)
        self.node: Simple | None = None  # where it is written, unless a wrapper's operands name it

    @classmethod
    def of(cls, name: str, cwd: str) -> Run:
        """A stand-in for a call that starts no program."""
        return cls([Arg(name)], cwd, None)

    def matches(self, pattern: str) -> bool:
        """Whether a team's `deny` rule with this `match` would apply, as in `run.matches("git push --force")`."""
        return Run.matcher(pattern, self)

    def __str__(self) -> str:
        return shorten(show(" ".join([self.typed, *self.args[:40]])), 80)


class Access:
    """A path that is read, listed, written or deleted. Public: `path`, `known`, `how` and `recursive`."""

    recursive = False
    names: tuple[str, ...] = ()  # of the files below it, only those that match one of these globs
    opens_links = False  # symlinks below it are followed
    resplit = False  # the names below it are cut at white space before they are used
    source: Access | None = None  # what a copy or a move puts there

    def __init__(self, argument: str, cwd: str, how: str, run: Run | None, places: Places) -> None:
        self._places = places
        self.how = how
        self.run = run  # None for a redirect
        self.typed = argument
        self.searched = getattr(argument, "found", None) is not None  # it stands for what a search finds
        self.location = absolute(argument, cwd)  # with the marks of what is unknown
        self.known = is_known(self.location)
        self._unresolved = argument if argument.startswith("/") else f"{cwd}/{argument}"
        pattern = getattr(argument, "pattern", "")
        self.pattern = pattern and absolute(pattern, cwd)

    @property
    def path(self) -> str:
        """The absolute path, with `<unknown>` for what is only known at run time."""
        return show(self.location)

    @property
    def resolved(self) -> str:
        """`location` with symlinks followed, as far as it is known."""
        if self.known:
            return self._places.real(self._unresolved)
        known = self.location.replace(SOME_NAME, UNKNOWN).partition(UNKNOWN)[0]
        folder = known.rpartition("/")[0]
        return self._places.real(folder).rstrip("/") + self.location[len(folder) :]

    def __str__(self) -> str:
        return shorten(show(getattr(self.typed, "pattern", None) or self.typed))


def absolute(path: str, cwd: str) -> str:
    if not path.startswith(("/", UNKNOWN)):
        path = f"{cwd}/{path}"
    # What follows an unknown stretch is left as it is: a `..` there must not cancel it.
    known, mark, rest = path.partition(UNKNOWN)
    folder, slash, name = known.rpartition("/") if mark else (known, "", "")
    normal = "/" + os.path.normpath(folder).lstrip("/") if folder else ""
    return normal.rstrip("/") + slash + name + mark + rest if mark else normal


class Unknown:
    """A reason why the command is not known to only read.

    With a `run`, a team's `allow` rule for that run lifts it. Without one it is a gate. The few gates that a
    team rule lifts are in `rules/lifted_gates.py`.
    """

    assignment: tuple[str, str] | None = None  # the gate is only that this variable gets this value
    is_literal = False  # the gate is only a substitution that yields text which the line itself holds
    is_followed = False  # the gate is only a substitution whose value is certain, or is treated as unknown
    change: Access | None = None  # the reason is only that this file is written

    def __init__(self, why: str, run: Run | None = None) -> None:
        self.why = why
        self.run = run

    def __str__(self) -> str:
        return show(self.why)


class Hazard:
    """A danger that a program's declaration reports, such as a push or a dropped database.

    `bash_authorize` has a rule for each kind, and that rule's page lists the lines that name the kind.
    """

    DELETE_RECURSIVE = "delete-recursive"
    GIT_PUSH = "git-push"
    FORCE_PUSH = "force-push"
    DISCARD_WORK = "discard-work"
    SKIP_COMMIT_HOOKS = "skip-commit-hooks"
    PERMISSIONS = "permissions"
    KILL = "kill"
    PRIVILEGE = "privilege"
    RUN_DOWNLOAD = "run-download"
    PUBLISH = "publish"
    DROP_DATABASE = "drop-database"
    TEARDOWN = "teardown"
    DEPLOY = "deploy"
    PRINT_SECRET = "print-secret"
    GRANT_ACCESS = "grant-access"
    REWRITE_HISTORY = "rewrite-history"
    CHANGE_SYSTEM = "change-system"
    CLIENT_CONFIG = "client-config"
    ERASE_DISK = "erase-disk"
    FORK_BOMB = "fork-bomb"

    is_allowed = False  # a team's `allow` rule spells out this very command

    def __init__(self, kind: str, what: str, run: Run | None = None) -> None:
        self.kind = kind
        self.run = run
        self.what = show(what)


class Effects:
    """Public: `runs`, `reads`, `writes`, `deletions`, `unknowns` and `too_large`."""

    def __init__(self, places: Places) -> None:
        self.places = places
        self.runs: list[Run] = []
        self.reads: list[Access] = []
        self.listings: list[Access] = []
        self.writes: list[Access] = []
        self.deletions: list[Access] = []
        self.repositories: list[Access] = []  # folders in which git, or the like, obeys local configuration
        self.fetches: list[tuple[str, Run]] = []
        self.lookups: list[Run] = []  # queries that go over the network to a program's own service, as `gh` does
        self.hazards: list[Hazard] = []
        self.unknowns: list[Unknown] = []
        self.scripts: list[tuple[Command, Run | None]] = []  # each parsed text, and the shell that it is given to
        self.error: Exception | None = None  # the first internal error, which left a part of the line unknown
        self.too_large = ""  # the limit that stopped the analysis, which is then incomplete

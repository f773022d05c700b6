"""One invocation, and the vocabulary in which a program's declaration reports what it would do."""

from __future__ import annotations

import os

from ..arguments import ANYTHING, DOWNLOADED, UNKNOWN, Arg, is_known
from ..programs import find_program
from ..shell.limits import STEPS_PER_COMMAND
from .builtins import BUILTINS, assign
from .expansion import Expander
from .model import Access, Effects, Hazard, Run, Unknown, absolute
from .redirects import SAFE_STREAMS, is_stream
from .variables import is_harmless
from .world import Outcome, World

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from .walker import Walker
    from .world import Values

SYSTEM_BIN = frozenset(
    ("/bin", "/sbin", "/usr/bin", "/usr/sbin", "/usr/local/bin", "/usr/local/sbin", "/opt/homebrew/bin")
)
_STDIN_NAMES = ("-", "/dev/stdin", "/dev/fd/0")


class Call:
    def __init__(self, walker: Walker, words: list[Arg], world: World, parent: Run | None, stdin: Arg) -> None:
        self.walker = walker
        self.world = world
        self.run = Run(words, world.cwd, parent)
        self.name = self.run.program
        self.args = self.run.args
        self.cwd = world.cwd
        self.stdin = stdin
        self.output = Arg(UNKNOWN + DOWNLOADED) if DOWNLOADED in stdin else ANYTHING
        self.environment: dict[str, Values] = {}
        self._outcome = Outcome([world])
        self._is_builtin = False

    def execute(self, in_shell: bool = True) -> Outcome:
        """Report this call's effects. Only `in_shell` can it be a builtin that changes the shell."""
        self.walker.budget.spend(STEPS_PER_COMMAND + len(self.args) // 2)
        self.walker.effects.runs.append(self.run)
        typed = self.run.typed
        self._is_builtin = in_shell and "/" not in typed
        if in_shell and typed in BUILTINS:
            return BUILTINS[typed](self)
        if not typed.exact:
            self.walker.gate(f"the program `{typed}` is not named literally")
        elif "/" in typed and os.path.dirname(typed) not in SYSTEM_BIN:
            self.walker.effects.unknowns.append(Unknown(f"`{typed}` is not a system program", self.run))
        program = find_program(self.name)
        if not program and not self.name.islower():  # on macOS, `RM` runs rm
            self.unknown(f"`{self.name}` is not a known program")
            self.name = self.name.lower()
            program = find_program(self.name)
        with self.walker.budget:
            if program:
                program.analyse(self)
            else:
                self.unknown(f"`{self.name}` is not a known program")
        return self._outcome

    # What the call can see.

    def variable(self, name: str) -> Arg | None:
        """A variable's value, if this command line sets it."""
        return self.environment[name][0] if self.environment.get(name) else self.world.value(name)

    def contents(self, file: Arg) -> Arg | None:
        """The text behind a file operand, where the command line itself supplies it."""
        return self.stdin if file in _STDIN_NAMES else file.content

    def is_folder(self, path: str) -> bool:
        location = absolute(path, self.cwd)
        return path.endswith("/") or (is_known(location) and os.path.isdir(location))

    def expander(self) -> Expander:
        return Expander(self.walker, self.world)

    def spend_on(self, text: str, characters_per_step: int) -> None:
        """Count the reading of a script against the limits."""
        self.walker.budget.spend(len(text) // characters_per_step)

    # What it does to files.

    def reads(
        self, path: str, *, recursive: bool = False, names: Sequence[str] = (), opens_links: bool = False
    ) -> None:
        """It shows a file's contents; with `recursive`, those of the files below it whose name is among `names`."""
        if path not in _STDIN_NAMES and path != "/dev/null":
            access = self._access(path, "read", recursive)
            access.names += tuple(names) if not access.names else ()
            access.opens_links |= opens_links
            self.walker.effects.reads.append(access)

    def lists(self, path: str, *, recursive: bool = False) -> None:
        """It shows names, sizes or dates, and no contents."""
        self.walker.effects.listings.append(self._access(path, "list", recursive))

    def writes(self, path: str, how: str = "output", *, source: str | None = None, recursive: bool = False) -> None:
        """`how` is tee, append, in-place, overwrite, copy, move (away), code, attributes, folder or output."""
        if path in SAFE_STREAMS:
            return
        access = self.walker.access(path, self.cwd, how, self.run)
        self.unknown(f"`{self.name}` writes to {access}")
        if not is_stream(access.location):
            access.recursive = recursive
            access.source = None if source is None else self.walker.access(source, self.cwd, "read", self.run)
            self.walker.effects.writes.append(access)

    def deletes(self, path: str, how: str = "delete", *, recursive: bool = False, names: Sequence[str] = ()) -> None:
        """`how` is delete or code."""
        access = self.walker.access(path, self.cwd, how, self.run)
        access.recursive, access.names = recursive or access.searched, tuple(names)
        self.unknown(f"`{self.name}` removes {access}")
        self.walker.effects.deletions.append(access)

    def _access(self, path: str, how: str, recursive: bool) -> Access:
        found = path.found if isinstance(path, Arg) else None
        access = self.walker.access(found.roots[0] if found else path, self.cwd, how, self.run)
        access.recursive = recursive or bool(found)
        if found and isinstance(path, Arg):
            access.searched, access.opens_links, access.resplit = True, True, path.resplit
            access.names = () if recursive else found.names
        return access

    def enters(self, folder: str) -> None:
        """Later paths are relative to `folder`."""
        location = self.walker.access(folder, self.cwd, "enter", self.run)
        self.cwd = location.resolved if ".." in folder else location.location

    def uses_repository(self) -> None:
        """It obeys configuration in the current folder, which can name programs to run."""
        self.walker.effects.repositories.append(self.walker.access(".", self.cwd, "repository", self.run))

    # What else it does.

    def fetches(self, url: str) -> None:
        self.walker.effects.fetches.append((url, self.run))
        self.output = Arg(UNKNOWN + DOWNLOADED)

    def hazard(self, kind: str, what: str = "") -> None:
        """`kind` is one of `model.HAZARDS`. `what` names what was found; by default, the command."""
        self.walker.effects.hazards.append(Hazard(kind, what or f"`{self.run}`"))
        self.unknown(f"`{self.run}` is not read-only")

    def unknown(self, why: str) -> None:
        """It is not known to only read, which withholds approval."""
        self.walker.effects.unknowns.append(Unknown(why, self.run))

    def gate(self, why: str) -> None:
        """Like `unknown`, but a team's allow rule cannot lift it."""
        self.walker.gate(why)

    def sets_variable(self, name: str) -> None:
        self.expander().search_subscripts(name)
        self._outcome = Outcome([assign(self.walker, self.world, {name: (ANYTHING,)})])

    # What it starts.

    def set_environment(self, variables: dict[str, Values]) -> None:
        for name in variables:
            if not is_harmless(name) and not (name == "IFS" and self.run.typed == "read"):
                self.walker.gate(f"`{name}` is set for `{self.name}`")
        self.environment.update(variables)

    def runs(self, words: Sequence[str], *, stdin: Arg | None = None, in_shell: bool = False) -> None:
        """It starts another program, in `cwd` and with `environment`, and passes on its output."""
        if not words:
            return
        in_shell = in_shell and self._is_builtin
        arguments = [word if isinstance(word, Arg) else Arg(word) for word in words]
        world = self.world if in_shell else World(self.cwd, self.world.variables, self.world.exported)
        inner = Call(self.walker, arguments, world, self.run, self.stdin if stdin is None else stdin)
        inner.environment = dict(self.environment)
        outcome = inner.execute(in_shell)
        self.output = inner.output
        if in_shell:
            self._outcome = outcome

    def runs_script(self, text: str, arguments: Sequence[Arg] = (), *, stdin: Arg = ANYTHING) -> None:
        """It starts a shell on `text`; `arguments` begin with `$0`."""
        world = self.world.setting(self.environment, export=True).for_child(self.cwd)
        named: dict[str, Values] = {"0": tuple(arguments[:1])} if arguments else {}
        shifted = arguments[:1] and (arguments[0].spreads or arguments[0].found)
        world = world.setting({**named, "@": tuple(arguments[0 if shifted else 1 :])})
        self._walk_text(text, world, stdin, in_shell=False)

    def runs_elsewhere(self, words: Sequence[str]) -> None:
        """It starts a command in a container or on another host, where only its hazards concern us."""
        effects, self.walker.effects = self.walker.effects, Effects()
        self.walker.effects.hazards = effects.hazards
        try:
            self.runs(words)
            if any(deletion.recursive for deletion in self.walker.effects.deletions):
                self.hazard("delete-recursive")
        finally:
            self.walker.effects = effects
        self.unknown(f"`{self.name}` runs a command elsewhere")

    def runs_script_here(self, text: str) -> Outcome:
        """The current shell reads `text` as commands."""
        return self._walk_text(text, self.world.setting(self.environment), self.stdin, in_shell=True)

    def runs_downloaded_code(self, code: str) -> None:
        """Report the hazard if `code` came from the network."""
        if DOWNLOADED in code:
            self.hazard("run-download", f"`{self.name}` runs text that was just downloaded")

    def _walk_text(self, text: str, world: World, stdin: Arg, in_shell: bool) -> Outcome:
        walker = self.walker
        self.runs_downloaded_code(text)
        if not is_known(text) or (isinstance(text, Arg) and text.pattern):
            walker.gate(f"`{self.name}` runs text that is only known at run time")
        scope = walker.scope.subshell(Arg(f"{stdin}\n{UNKNOWN}"))
        scope.parent = self.run
        if in_shell:
            scope.jumps = walker.scope.jumps
        return walker.walk_in(scope, walker.read_script(text, self.run), [world])

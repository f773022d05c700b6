"""`Invocation`: a `Call` that has the shell's state, so it can see variables and start further commands."""

from __future__ import annotations

import os

from ..model.arguments import ANYTHING, UNKNOWN, Arg, is_known
from ..model.effects import Effects, Hazard, Run
from ..programs import find_program
from ..programs.call import SYSTEM_BIN, Call, is_production
from ..shell.limits import STEPS_PER_COMMAND
from .analysis import Analysis
from .expansion import Expander
from .surroundings import unsettled_by
from .variables import assign, is_harmless
from .world import Outcome, Values, World

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import TypeAlias

Builtins: TypeAlias = "dict[str, Callable[[Invocation], Outcome]]"


class Invocation(Call):
    def __init__(self, analysis: Analysis, words: list[Arg], world: World, parent: Run | None, stdin: Arg) -> None:
        super().__init__(analysis, Run(words, world.cwd, parent), stdin)
        self.analysis = analysis
        self.world = world
        self._outcome = Outcome([world])
        self._builtins: Builtins = {}

    def execute(self, builtins: Builtins) -> Outcome:
        """Report this call's effects. Only the shell itself has `builtins`; a program that starts this one has none."""
        self.analysis.budget.spend(STEPS_PER_COMMAND + len(self.args) // 2)
        self.analysis.effects.runs.append(self.run)
        self.run.assigned, self.run.unsettled = self._assigned, self.analysis.unsettled
        self.run.own_variables = self.environment
        if unsettled := unsettled_by(self.run):
            self.analysis.unsettled = self.analysis.unsettled.union(unsettled)
        typed = self.run.typed
        self._builtins = {} if "/" in typed else builtins
        if typed in builtins:
            return builtins[typed](self)
        if not typed.exact:
            self.gate(f"the program `{typed}` is not named literally")
        elif "/" in typed and os.path.dirname(typed) not in SYSTEM_BIN:
            self.unknown(f"`{typed}` is not a system program")
        program = find_program(self.name)
        if not program and not self.name.islower():  # on macOS, `RM` runs rm
            self.unknown(f"`{self.name}` is not a known program")
            self.name = self.name.lower()
            program = find_program(self.name)
        try:
            with self.analysis.budget:
                if program:
                    program.analyse(self)
                else:
                    self._analyse_unknown()
                if self.analysis.wrappers:
                    from ..programs.unknown import start_team_wrapper

                    start_team_wrapper(self, self.analysis.wrappers)
        except Exception as error:
            self.analysis.skip_part(error)
        return self._outcome

    def _analyse_unknown(self) -> None:
        self.unknown(f"`{self.name}` is not a known program")
        # A first operand with a dot or a slash is a file, as in `yamllint deploy-prod.yml`.
        self.runs_task([self.name, *(word for word in self.args[:1] if "." not in word and "/" not in word)])
        if "--" in self.args:
            from ..programs.unknown import start_after_dashes

            start_after_dashes(self)

    def variable(self, name: str) -> Arg | None:
        return self.environment[name][0] if self.environment.get(name) else self.world.value(name)

    def _assigned(self, name: str) -> tuple[Arg | None, ...]:
        # A plain assignment reaches the program only if the shell has exported that variable before.
        is_passed_on = name in self.environment or name in self.world.exported or name in os.environ
        return (self.variable(name),) if is_passed_on else (self.variable(name), None)

    def evaluates_subscripts(self, text: str) -> None:
        Expander(self.analysis, self.world).search_subscripts(text)

    def sets_variable(self, name: str) -> None:
        self.evaluates_subscripts(name)
        self._outcome = Outcome([assign(self.analysis, self.world, {name: (ANYTHING,)})])

    def set_environment(self, variables: dict[str, Values]) -> None:
        for name, values in variables.items():
            if not is_harmless(name) and not (name == "IFS" and self.run.typed == "read"):
                self.analysis.gate(f"`{name}` is set for `{self.name}`").assignment = (name, " ".join(values))
        self.environment.update(variables)

    def runs(self, words: Sequence[str], *, stdin: Arg | None = None, in_shell: bool = False) -> None:
        if not words:
            return
        in_shell = in_shell and bool(self._builtins)
        arguments = [word if isinstance(word, Arg) else Arg(word) for word in words]
        world = self.world if in_shell else World(self.cwd, self.world.variables, self.world.exported)
        inner = Invocation(self.analysis, arguments, world, self.run, self.stdin if stdin is None else stdin)
        inner.environment = dict(self.environment)
        outcome = inner.execute(self._builtins if in_shell else {})
        self.output = inner.output
        if in_shell:
            self._outcome = outcome

    def runs_script(self, text: str, arguments: Sequence[Arg] = (), *, stdin: Arg = ANYTHING) -> None:
        world = self.world.setting(self.environment, export=True).for_child(self.cwd)
        named: dict[str, Values] = {"0": tuple(arguments[:1])} if arguments else {}
        shifted = arguments[:1] and (arguments[0].spreads or arguments[0].found)
        world = world.setting({**named, "@": tuple(arguments[0 if shifted else 1 :])})
        self._walk_text(text, world, stdin, in_shell=False)

    def runs_elsewhere(self, words: Sequence[str], place: Sequence[str] = ()) -> None:
        from ..paths.secret import is_secret

        here, there = self.analysis.effects, Effects(self.analysis.places)
        self.analysis.effects, there.hazards = there, here.hazards
        try:
            self.runs(words)
        finally:
            here.error = here.error or there.error
            self.analysis.effects = here
        if any(deletion.recursive for deletion in there.deletions):
            self.hazard(Hazard.DELETE_RECURSIVE)
        # A server's or a container's environment is where its secrets are kept.
        prints_environment = any(run.program in ("env", "printenv") and not run.args for run in there.runs)
        if prints_environment or any(is_secret(read.location) for read in there.reads):
            self.hazard(Hazard.PRINT_SECRET)
        if any(map(is_production, place)) and (there.writes or any(unknown.run for unknown in there.unknowns)):
            self.hazard(Hazard.DEPLOY)
        self.unknown(f"`{self.name}` runs a command elsewhere")

    def runs_script_here(self, text: str) -> Outcome:
        """The current shell reads `text` as commands."""
        return self._walk_text(text, self.world.setting(self.environment), self.stdin, in_shell=True)

    def _walk_text(self, text: str, world: World, stdin: Arg, in_shell: bool) -> Outcome:
        analysis = self.analysis
        self.runs_downloaded_code(text)
        if not is_known(text) or (isinstance(text, Arg) and text.pattern):
            analysis.gate(f"`{self.name}` runs text that is only known at run time")
        scope = analysis.scope.subshell(Arg(f"{stdin}\n{UNKNOWN}"))
        scope.parent = self.run
        if in_shell:
            scope.jumps = analysis.scope.jumps
        return analysis.walk_in(scope, analysis.read_script(text, self.run), [world])

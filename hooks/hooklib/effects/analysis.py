"""The state that is kept while one command line is analysed: its functions, and each command's input and output.

Expanding a word or calling a program can lead to further commands. `Analysis.walk` stands for that
step here, and `walker.py` implements it.
"""

from __future__ import annotations

from ..model.arguments import ANYTHING, UNKNOWN, Arg, unknown_output
from ..model.effects import Run
from ..model.places import Places
from ..model.tags import traces
from ..programs.call import Recorder
from ..shell import nodes, parse
from .world import Outcome, Values, World, merge

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence


class Scope:
    """What a command inherits from the commands around it."""

    def __init__(self, stdin: Arg = ANYTHING, parent: Run | None = None) -> None:
        self.stdin = stdin
        self.parent = parent
        self.in_pipeline = False
        self.in_background = False
        self.printed: list[Arg] = []
        self.jumps: list[list[World]] = []  # for each enclosing loop, the worlds at `break` and `continue`

    def subshell(self, stdin: Arg | None = None, *, in_pipeline: bool = False, in_background: bool = False) -> Scope:
        scope = Scope(self.stdin if stdin is None else stdin, self.parent)
        scope.in_pipeline = in_pipeline or self.in_pipeline
        scope.in_background = in_background or self.in_background
        return scope


class Analysis(Recorder):
    def __init__(self, places: Places) -> None:
        super().__init__(places)
        self.scope = Scope()
        self.functions: dict[str, nodes.Command] = {}
        self.wrappers: Sequence[str] = ()  # the team's own
        self.calling: list[str] = []
        self.unsettled: frozenset[str] = frozenset()  # by the commands so far; see `Run.unsettled`
        self.piped_self_calls: dict[str, set[nodes.Simple | None]] = {}

    @traces(spec="018", story="US-003", reqs=["REQ-018-050"])
    def skip_part(self, error: Exception) -> None:
        """After an internal error, the part at hand is unknown and the rest of the line is still analysed."""
        self.effects.error = self.effects.error or error
        self.gate("an internal error left a part of the command unread")

    @traces(spec="018", story="US-003", reqs=["REQ-018-005", "REQ-018-006", "REQ-018-012", "REQ-018-013"])
    def read_script(self, text: str, shell: Run | None) -> nodes.Command:
        body = self._body(parse(text, self.budget))
        self.effects.scripts.append((body, shell))
        return body

    def _body(self, script: nodes.Script) -> nodes.Command:
        if script.error:
            self.gate(f"a syntax error, or syntax that is not bash's: {script.error}")
        return script.body

    def walk(self, command: nodes.Command, worlds: list[World]) -> Outcome:
        """Record what `command` may do in each of `worlds`, and return the worlds that are possible after it."""
        raise NotImplementedError

    def walk_in(self, scope: Scope, command: nodes.Command, worlds: list[World]) -> Outcome:
        outer, self.scope = self.scope, scope
        try:
            with self.budget:
                return self.walk(command, worlds)
        finally:
            self.scope = outer

    def output_of(self, script: nodes.Script, world: World) -> Arg:
        scope = self.scope.subshell()
        body = self._body(script)
        self.walk_in(scope, body, [world])
        return stdout_of(scope, body)

    def call_function(
        self, name: str, arguments: list[Arg] | None, worlds: list[World], variables: dict[str, Values] | None = None
    ) -> Outcome:
        """`variables` are those that are set for this call alone, as in `CI=1 build`."""
        entering = worlds if arguments is None else [world.setting({"@": tuple(arguments)}) for world in worlds]
        if variables:
            entering = [world.setting(variables, export=True) for world in entering]
        scope = Scope(self.scope.stdin, self.scope.parent)
        self.calling.append(name)
        outcome = self.walk_in(scope, self.functions[name], entering)
        self.calling.pop()
        # Which of its variables were local is not tracked.
        after = [world.forgetting(world.differences(worlds[0])) for world in outcome.either]
        return Outcome(merge(after) or worlds)


def _is_single(command: nodes.Command) -> bool:
    if isinstance(command, nodes.Sequence):
        return len(command.commands) == 1 and _is_single(command.commands[0])
    return isinstance(command, (nodes.Simple, nodes.Pipeline))


def stdout_of(scope: Scope, command: nodes.Command) -> Arg:
    """What `command` printed. Of a compound command, any part may have been skipped or repeated."""
    if _is_single(command) and len(scope.printed) == 1:
        return scope.printed[0]
    text = "".join(piece if UNKNOWN not in piece else f"{piece}\n" for piece in scope.printed)
    return Arg(f"{unknown_output(text)}\n{text}\n{UNKNOWN}")


def stdin_of(stream: Arg, command: nodes.Command) -> Arg:
    """What `command` reads. Within a compound command, an earlier part may have taken some of it."""
    if _is_single(command) or (stream.found and isinstance(command, nodes.While)):
        return stream
    return Arg(f"{stream}\n{UNKNOWN}")

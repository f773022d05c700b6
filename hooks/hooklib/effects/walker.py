"""Follows every way through a syntax tree, carrying the worlds that are possible at each point."""

from __future__ import annotations

from ..arguments import ANY_WORDS, ANYTHING, DOWNLOADED, QUOTED_BRACKET, SOME_NAME, UNKNOWN, Arg
from ..places import Places
from ..shell import Budget, nodes, parse
from ..shell.conditional import ARITHMETIC_COMPARISONS
from ..shell.limits import STEPS_PER_COMMAND, STEPS_PER_PATH
from .builtins import assign
from .commands import run_simple
from .expansion import Expander
from .model import Access, Effects, Run, Unknown
from .redirects import apply_redirects
from .world import Outcome, World, blur, combine, merge

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_COUNTED_TURNS = 20


class Scope:
    """What a command inherits from the commands around it."""

    def __init__(self, stdin: Arg = ANYTHING, parent: Run | None = None, concurrent: str = "") -> None:
        self.stdin = stdin
        self.parent = parent
        self.concurrent = concurrent  # `|` in a pipeline, `&` in the background
        self.printed: list[Arg] = []
        self.jumps: list[list[World]] = []  # for each enclosing loop, the worlds at `break` and `continue`

    def subshell(self, stdin: Arg | None = None, concurrent: str = "") -> Scope:
        return Scope(self.stdin if stdin is None else stdin, self.parent, self.concurrent + concurrent)


class Walker:
    def __init__(self, places: Places) -> None:
        self.places = places
        self.effects = Effects()
        self.budget = Budget()
        self.scope = Scope()
        self.functions: dict[str, nodes.Command] = {}
        self.calling: list[str] = []
        self._paths_seen: set[tuple[str, str]] = set()
        self.piped_self_calls: dict[str, set[nodes.Simple | None]] = {}

    def gate(self, why: str) -> None:
        self.effects.unknowns.append(Unknown(why))

    def access(self, path: str, cwd: str, how: str, run: Run | None) -> Access:
        is_new = (path, cwd) not in self._paths_seen
        self._paths_seen.add((path, cwd))
        self.budget.spend(STEPS_PER_PATH * is_new + (len(path) + len(cwd)) // 4)
        return Access(path, cwd, how, run, self.places)

    def run_text(self, text: str, worlds: list[World]) -> Outcome:
        if UNKNOWN in text or SOME_NAME in text or DOWNLOADED in text or QUOTED_BRACKET in text:
            self.gate("a control character")
        return self.walk(self.read_script(text, None), worlds)

    def read_script(self, text: str, shell: Run | None) -> nodes.Command:
        body = self._body(parse(text, self.budget))
        self.effects.scripts.append((body, shell))
        return body

    def _body(self, script: nodes.Script) -> nodes.Command:
        if script.error:
            self.gate(f"a syntax error, or syntax that is not bash's: {script.error}")
        return script.body

    def walk(self, command: nodes.Command, worlds: list[World]) -> Outcome:
        # Copying one world's variables is cheap; comparing those of several is not.
        count, variables = len(worlds), len(worlds[0].variables)
        self.budget.spend(count * (4 + count // 2 + variables // 8) if count > 1 else 2 + variables // 400)
        return _VISITORS[type(command)](self, command, worlds)

    def walk_in(self, scope: Scope, command: nodes.Command, worlds: list[World]) -> Outcome:
        outer, self.scope = self.scope, scope
        with self.budget:
            outcome = self.walk(command, worlds)
        self.scope = outer
        return outcome

    def output_of(self, script: nodes.Script, world: World) -> Arg:
        scope = self.scope.subshell()
        body = self._body(script)
        self.walk_in(scope, body, [world])
        return _output(scope, body)

    def _simple(self, command: nodes.Simple, worlds: list[World]) -> Outcome:
        if len(worlds) == 1:
            return run_simple(self, command, worlds[0])
        return combine([run_simple(self, command, world) for world in worlds])

    def _sequence(self, sequence: nodes.Sequence, worlds: list[World]) -> Outcome:
        outcome = Outcome(worlds)
        for command in sequence.commands:
            worlds = outcome.either or worlds  # what follows an `exit` is still searched
            outcome = self.walk(command, worlds)
        return outcome

    def _and_or(self, chain: nodes.AndOr, worlds: list[World]) -> Outcome:
        outcome = self.walk(chain.first, worlds)
        for operator, command in chain.rest:
            if operator == "&&":
                after = self.walk(command, outcome.succeeded or worlds)
                outcome = Outcome(after.succeeded, merge(outcome.failed, after.failed))
            else:
                after = self.walk(command, outcome.failed or worlds)
                outcome = Outcome(merge(outcome.succeeded, after.succeeded), after.failed)
        return outcome

    def _pipeline(self, pipeline: nodes.Pipeline, worlds: list[World]) -> Outcome:
        after = worlds
        for world in worlds:
            stream = self.scope.stdin
            for stage in pipeline.stages:
                scope = self.scope.subshell(_input(stream, stage), concurrent="|")
                last = self.walk_in(scope, stage, [world])
                stream = _output(scope, stage)
            self.scope.printed.append(stream)
            after = merge(after, last.either)  # zsh runs the last stage in the current shell
        return Outcome(after)

    def _negation(self, negation: nodes.Negation, worlds: list[World]) -> Outcome:
        outcome = self.walk(negation.body, worlds)
        return Outcome(outcome.failed, outcome.succeeded)

    def _background(self, job: nodes.Background, worlds: list[World]) -> Outcome:
        self.gate("a background job")
        self.walk_in(self.scope.subshell(concurrent="&"), job.body, worlds)
        return Outcome(worlds)

    def _subshell(self, subshell: nodes.Subshell, worlds: list[World]) -> Outcome:
        scope = self.scope.subshell()
        scope.printed = self.scope.printed
        self.walk_in(scope, subshell.body, worlds)
        return Outcome(worlds)

    def _redirected(self, command: nodes.Redirected, worlds: list[World]) -> Outcome:
        outcomes = [Outcome([], worlds)]  # a redirect can fail
        for world in worlds:
            expander = Expander(self, world)
            scope = self.scope.subshell(_input(apply_redirects(expander, command.redirects).stdin, command.body))
            scope.printed, scope.jumps = self.scope.printed, self.scope.jumps
            outcomes.append(self.walk_in(scope, command.body, [expander.world]))
        return combine(outcomes)

    def _if(self, command: nodes.If, worlds: list[World]) -> Outcome:
        outcomes = []
        for condition, body in command.branches:
            tested = self.walk(condition, worlds)
            outcomes.append(self.walk(body, tested.succeeded or worlds))
            worlds = tested.failed or worlds
        return combine([*outcomes, self.walk(command.otherwise, worlds) if command.otherwise else Outcome(worlds)])

    def _turn(self, body: nodes.Command, worlds: list[World]) -> list[World]:
        self.budget.spend(2 * STEPS_PER_COMMAND)
        self.scope.jumps.append([])
        after = self.walk(body, worlds).either
        return merge(after, self.scope.jumps.pop()) or worlds

    def _repeat(self, turn: Callable[[list[World]], list[World]], worlds: list[World]) -> list[World]:
        """The worlds after any number of turns: what a turn changes becomes unknown, until nothing new does."""
        blurred = None
        while True:
            grown = merge(worlds, turn(worlds))
            if all(any(map(world.same_as, worlds)) for world in grown):
                return worlds
            previous, blurred = blurred, blur(grown)
            if previous and blurred.same_as(previous):
                return grown
            worlds = merge(grown, [blurred])

    def _while(self, loop: nodes.While, worlds: list[World]) -> Outcome:
        def turn(entering: list[World]) -> list[World]:
            self.scope.jumps.append([])
            tested = self.walk(loop.condition, entering)
            return merge(self.scope.jumps.pop(), tested.failed, self._turn(loop.body, tested.succeeded or entering))

        return Outcome(self._repeat(turn, worlds))

    def _for(self, loop: nodes.For, worlds: list[World]) -> Outcome:
        if loop.is_menu:
            self.gate("a `select` menu")
        finished: list[World] = []
        for world in worlds:
            expander = Expander(self, world)
            words = [nodes.Word([nodes.Parameter("@", quoted=True)], '"$@"')] if loop.words is None else loop.words
            values = [value for word in words for value in expander.arguments(word)] or [ANY_WORDS]
            current = [expander.world]
            self.scope.jumps.append([])  # a `break` in any turn leaves the loop
            for value in _shorten_counting(values):
                current = self._turns_with(loop, value, current)
            skipped = [expander.world] if all(value.pattern for value in values) else []  # with nullglob
            finished = merge(finished, current, skipped, self.scope.jumps.pop())
        return Outcome(finished)

    def _turns_with(self, loop: nodes.For, value: Arg, worlds: list[World]) -> list[World]:
        def turn(entering: list[World]) -> list[World]:
            item = Arg(value) if value.spreads else value
            return self._turn(loop.body, merge([assign(self, world, {loop.name: (item,)}) for world in entering]))

        stands_for_many = value.spreads or value.found or SOME_NAME in value
        return self._repeat(turn, worlds) if stands_for_many else turn(worlds)

    def _case(self, case: nodes.Case, worlds: list[World]) -> Outcome:
        words = [case.subject, *(pattern for patterns, _, _ in case.clauses for pattern in patterns)]
        entering = self._expand_each(worlds, lambda expander: [expander.text(word) for word in words])
        finished = entering
        for _, body, terminator in case.clauses:
            after = self.walk(body, entering).either
            finished = merge(finished, after)
            entering = entering if terminator == ";;" else merge(entering, after)
        return Outcome(finished)

    def _function(self, function: nodes.Function, worlds: list[World]) -> Outcome:
        self.gate(f"the function `{function.name}` could shadow a program")
        self.functions[function.name] = function.body
        # Something that we cannot see may call it, so its body counts from here on.
        self.call_function(function.name, None, worlds)
        return Outcome(worlds)

    def call_function(self, name: str, arguments: list[Arg] | None, worlds: list[World]) -> Outcome:
        entering = worlds if arguments is None else [world.setting({"@": tuple(arguments)}) for world in worlds]
        scope = Scope(self.scope.stdin, self.scope.parent)
        self.calling.append(name)
        outcome = self.walk_in(scope, self.functions[name], entering)
        self.calling.pop()
        # Which of its variables were local is not tracked.
        after = [world.forgetting(world.differences(worlds[0])) for world in outcome.either]
        return Outcome(merge(after) or worlds)

    def _conditional(self, conditional: nodes.Conditional, worlds: list[World]) -> Outcome:
        return Outcome(self._expand_each(worlds, lambda expander: _test(expander, conditional)))

    def _calculation(self, calculation: nodes.Calculation, worlds: list[World]) -> Outcome:
        return Outcome(self._expand_each(worlds, lambda expander: expander.calculate(calculation.expression)))

    def _expand_each(self, worlds: list[World], expand: Callable[[Expander], object]) -> list[World]:
        expanders = [Expander(self, world) for world in worlds]
        for expander in expanders:
            expand(expander)
        return merge([expander.world for expander in expanders])


def _shorten_counting(values: list[Arg]) -> list[Arg]:
    """One turn with some number stands for the rest of `{1..10000}`."""
    rest = values[_COUNTED_TURNS:]
    return [*values[:_COUNTED_TURNS], Arg(SOME_NAME)] if rest and all(map(str.isdigit, rest)) else values


def _test(expander: Expander, conditional: nodes.Conditional) -> None:
    expander.walker.effects.runs.append(Run([Arg("[[")], expander.world.cwd, expander.walker.scope.parent))
    for operator, operands in conditional.tests:
        for operand in operands:
            if operator in ARITHMETIC_COMPARISONS:
                expander.calculate(operand)
                continue
            value = expander.text(operand)
            if operator in ("-v", "-R") and not value.isidentifier():
                expander.walker.gate("`-v` evaluates a subscript")
                expander.search_subscripts(value)


def _is_single(command: nodes.Command) -> bool:
    if isinstance(command, nodes.Sequence):
        return len(command.commands) == 1 and _is_single(command.commands[0])
    return isinstance(command, (nodes.Simple, nodes.Pipeline))


def _output(scope: Scope, command: nodes.Command) -> Arg:
    """What `command` printed. Of a compound command, any part may have been skipped or repeated."""
    if _is_single(command) and len(scope.printed) == 1:
        return scope.printed[0]
    text = "".join(piece if UNKNOWN not in piece else f"{piece}\n" for piece in scope.printed)
    return Arg(f"{UNKNOWN}{DOWNLOADED * (DOWNLOADED in text)}\n{text}\n{UNKNOWN}")


def _input(stream: Arg, command: nodes.Command) -> Arg:
    """What `command` reads. Within a compound command, an earlier part may have taken some of it."""
    if _is_single(command) or (stream.found and isinstance(command, nodes.While)):
        return stream
    return Arg(f"{stream}\n{UNKNOWN}")


_VISITORS: dict[type, Callable[[Walker, Any, list[World]], Outcome]] = {
    nodes.Simple: Walker._simple,
    nodes.Sequence: Walker._sequence,
    nodes.AndOr: Walker._and_or,
    nodes.Pipeline: Walker._pipeline,
    nodes.Negation: Walker._negation,
    nodes.Background: Walker._background,
    nodes.Subshell: Walker._subshell,
    nodes.Redirected: Walker._redirected,
    nodes.If: Walker._if,
    nodes.While: Walker._while,
    nodes.For: Walker._for,
    nodes.Case: Walker._case,
    nodes.Function: Walker._function,
    nodes.Conditional: Walker._conditional,
    nodes.Calculation: Walker._calculation,
}

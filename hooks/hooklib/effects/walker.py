"""Follows every way through a syntax tree, with the shell's possible states (each a `World`) at each point."""

from __future__ import annotations

from ..model.arguments import ANY_WORDS, SOME_NAME, Arg
from ..model.effects import Run
from ..shell import nodes
from ..shell.limits import STEPS_PER_COMMAND
from .analysis import Analysis, stdin_of, stdout_of
from .commands import apply_redirects, run_simple
from .expansion import Expander
from .variables import assign
from .world import Outcome, World, blur, combine, merge

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_COUNTED_TURNS = 20


class Walker(Analysis):
    def walk(self, command: nodes.Command, worlds: list[World]) -> Outcome:
        # Copying one world's variables is cheap; comparing those of several is not.
        count, variables = len(worlds), len(worlds[0].variables)
        self.budget.spend(count * (4 + count // 2 + variables // 8) if count > 1 else 2 + variables // 400)
        try:
            return _VISITORS[type(command)](self, command, worlds)
        except Exception as error:
            self.skip_part(error)
            return Outcome(worlds)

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
                scope = self.scope.subshell(stdin_of(stream, stage), in_pipeline=True)
                last = self.walk_in(scope, stage, [world])
                stream = stdout_of(scope, stage)
            self.scope.printed.append(stream)
            after = merge(after, last.either)  # zsh runs the last stage in the current shell
        return Outcome(after)

    def _negation(self, negation: nodes.Negation, worlds: list[World]) -> Outcome:
        outcome = self.walk(negation.body, worlds)
        return Outcome(outcome.failed, outcome.succeeded)

    def _background(self, job: nodes.Background, worlds: list[World]) -> Outcome:
        self.gate("a background job")
        self.walk_in(self.scope.subshell(in_background=True), job.body, worlds)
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
            scope = self.scope.subshell(stdin_of(apply_redirects(expander, command.redirects).stdin, command.body))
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
    expander.analysis.effects.runs.append(Run([Arg("[[")], expander.world.cwd, expander.analysis.scope.parent))
    for operator, operands in conditional.tests:
        for operand in operands:
            if operator in nodes.ARITHMETIC_COMPARISONS:
                expander.calculate(operand)
                continue
            value = expander.text(operand)
            if operator in ("-v", "-R") and not value.isidentifier():
                expander.analysis.gate("`-v` evaluates a subscript")
                expander.search_subscripts(value)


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

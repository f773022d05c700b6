"""One simple command: its assignments, its redirects, and the function, builtin or program that it names."""

from __future__ import annotations

from ..model.arguments import ANYTHING, UNKNOWN, Arg, unknown_output
from ..model.effects import Hazard
from ..shell import nodes
from .analysis import Analysis
from .builtins import BUILTINS, DECLARATIONS
from .expansion import Expander
from .invocation import Invocation
from .redirects import apply_redirects
from .variables import assign
from .world import Outcome, Values, World, combine


def run_simple(analysis: Analysis, command: nodes.Simple, world: World) -> Outcome:
    expander = Expander(analysis, world)
    words = _expand_words(expander, command.words)
    before = expander.world
    assigned = _expand_assignments(expander, command.assignments)
    after, expander.world = expander.world, before if words else expander.world
    streams = apply_redirects(expander, command.redirects)
    if not words:
        outcome = Outcome([assign(analysis, after, assigned)])
    else:
        call = Invocation(analysis, words, expander.world, analysis.scope.parent, streams.stdin)
        call.run.node = command
        call.set_environment(assigned)
        outcome = _invoke(call)
        printed = call.output if streams.keeps_stdout else Arg(f"{call.output}\n{UNKNOWN}")
        analysis.scope.printed.append(printed)
    # A redirect can fail, and then the command changes nothing.
    return combine([outcome, Outcome([], [world])]) if command.redirects and world not in outcome.failed else outcome


def _expand_words(expander: Expander, words: list[nodes.Word]) -> list[Arg]:
    if not words or words[0].source not in DECLARATIONS:
        return [argument for word in words for argument in expander.arguments(word)]
    arguments: list[Arg] = []
    for word in words:
        # The `name=value` operands of `export` and its kin are not split.
        is_assignment = "{" not in word.source.replace("${", "") and _looks_like_assignment(word.source)
        arguments += [expander.text(word)] if is_assignment else expander.arguments(word)
    return arguments


def _looks_like_assignment(source: str) -> bool:
    name, equals, _ = source.partition("=")
    return bool(equals) and name.removesuffix("+").isidentifier()


def _expand_assignments(expander: Expander, assignments: list[nodes.Assignment]) -> dict[str, Values]:
    assigned: dict[str, Values] = {}
    for assignment in assignments:
        values = expander.values(assignment.value)
        if assignment.subscript:
            expander.calculate(assignment.subscript)
            expander.analysis.gate("an assignment to an array's element")
            values = (ANYTHING,)
        elif assignment.append:
            old = expander.world.variables.get(assignment.name, (ANYTHING,))
            is_array = assignment.value.source.startswith("(")
            values = old + values if is_array else (Arg("".join(old[:1] + values)), *old[1:])
            if assignment.name not in expander.world.variables:
                expander.analysis.gate(f"`{assignment.name}+=` keeps an inherited value")
        assigned[assignment.name] = values
        expander.analysis.budget.spend(1 + (len(values) + len(expander.world.variables)) // 400)
        expander.world = expander.world.setting({assignment.name: values})
    return assigned


def _invoke(call: Invocation) -> Outcome:
    analysis, name = call.analysis, call.run.typed
    # The program counts even where a function has its name: the definition may have been skipped.
    outcome = call.execute(BUILTINS)
    if name not in analysis.functions:
        return outcome
    call.output = unknown_output(call.stdin)
    if name not in analysis.calling:
        return analysis.call_function(name, call.args, [call.world])
    piped = analysis.piped_self_calls.setdefault(name, set())
    if analysis.scope.in_pipeline:
        piped.add(call.run.node)
    if analysis.scope.in_background or len(piped) > 1:
        analysis.effects.hazards.append(Hazard(Hazard.FORK_BOMB, f"the function `{name}` starts copies of itself"))
    return outcome

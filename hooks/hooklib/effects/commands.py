"""One simple command: its assignments, its redirects, and the function, builtin or program that it names."""

from __future__ import annotations

from ..model.arguments import ANYTHING, UNKNOWN, Arg, unknown_output
from ..model.effects import Hazard
from ..programs.call import SAFE_STREAMS, is_stream
from ..shell import nodes
from .analysis import Analysis
from .builtins import BUILTINS, DECLARATIONS
from .expansion import Expander
from .invocation import Invocation
from .variables import assign, is_named_like_a_secret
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
        if call.name in ("echo", "printf") and streams.keeps_stdout and not analysis.scope.in_pipeline:
            _report_printed_secrets(call, command)
        printed = call.output if streams.keeps_stdout else Arg(f"{call.output}\n{UNKNOWN}")
        analysis.scope.printed.append(printed)
    # A redirect can fail, and then the command changes nothing.
    return combine([outcome, Outcome([], [world])]) if command.redirects and world not in outcome.failed else outcome


def _report_printed_secrets(call: Invocation, command: nodes.Simple) -> None:
    for part in (part for word in command.words for part in word.parts if isinstance(part, nodes.Parameter)):
        # `${TOKEN:+set}` and `${#TOKEN}` do not print the value.
        is_value = not part.prefix and part.operator in ("", "-", ":-")
        if is_value and is_named_like_a_secret(part.name) and call.variable(part.name) is None:
            call.hazard(Hazard.PRINT_SECRET, f"`{call.name} ${part.name}`")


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


class Streams:
    """A command's input and output once its redirects are in place."""

    def __init__(self, stdin: Arg) -> None:
        self.stdin = stdin
        self.keeps_stdout = True  # its output, and nothing else, goes where it would without them


def apply_redirects(expander: Expander, redirects: list[nodes.Redirect]) -> Streams:
    streams = Streams(expander.analysis.scope.stdin)
    for redirect in redirects:
        operator, descriptor = redirect.operator, redirect.descriptor
        is_input = operator.startswith("<")
        if descriptor not in (("", "0") if is_input else ("", "1", "2")):
            expander.analysis.gate(f"a redirect of descriptor {descriptor}")
        if not is_input and (descriptor != "2" or operator == ">&"):
            streams.keeps_stdout = False
        if operator.startswith("<<"):
            stdin = Arg(expander.text(redirect.target) + ("\n" if operator == "<<<" else ""))
        else:
            targets = expander.arguments(redirect.target)
            for target in targets:
                _open(expander, operator, target)
            stdin = (targets and targets[-1].content) or ANYTHING
        if is_input and descriptor in ("", "0"):
            streams.stdin = stdin
    return streams


def _open(expander: Expander, operator: str, target: Arg) -> None:
    analysis = expander.analysis
    if operator.endswith("&") and (target == "-" or target.rstrip("-").isdigit() or operator == "<&"):
        if operator == "<&" or target not in ("1", "2", "-"):
            analysis.gate(f"a redirect to descriptor {target}")
        return
    access = analysis.access(target, expander.world.cwd, "redirect", None)
    if operator.startswith("<") and access.location != "/dev/null":
        analysis.effects.reads.append(access)
    if operator != "<" and target not in SAFE_STREAMS:
        analysis.gate(f"a redirect writes to {access}").change = access
        if not is_stream(access.location):
            analysis.effects.writes.append(access)


def _invoke(call: Invocation) -> Outcome:
    analysis, name = call.analysis, call.run.typed
    # The program counts even where a function has its name: the definition may have been skipped.
    outcome = call.execute(BUILTINS)
    if name not in analysis.functions:
        return outcome
    call.output = unknown_output(call.stdin)
    if name not in analysis.calling:
        return analysis.call_function(name, call.args, [call.world], call.environment)
    piped = analysis.piped_self_calls.setdefault(name, set())
    if analysis.scope.in_pipeline:
        piped.add(call.run.node)
    if analysis.scope.in_background or len(piped) > 1:
        analysis.effects.hazards.append(Hazard(Hazard.FORK_BOMB, f"the function `{name}` starts copies of itself"))
    return outcome

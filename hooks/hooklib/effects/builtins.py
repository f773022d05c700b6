"""The builtins that change the shell's own state. Those that only print or test are in `programs`."""

from __future__ import annotations

import os

from ..model.arguments import ANY_WORDS, ANYTHING, SOME_NAME, UNKNOWN, Arg, is_known
from ..model.effects import absolute
from ..model.places import real
from .invocation import Builtins, Invocation
from .variables import assign
from .world import Outcome, Values, merge

DECLARATIONS = ("export", "declare", "typeset", "local", "readonly")
_SAFE_SET_OPTIONS = ("pipefail", "errexit", "nounset", "xtrace")


def _change_folder(call: Invocation) -> Outcome:
    world = call.world
    options = [word for word in call.args if word.startswith("-") and word != "-"]
    operands = [word for word in call.args if word not in options]
    if call.name == "popd" or len(operands) > 1 or not set(options) <= {"-L", "-P", "--"}:
        target = world.value("DIRSTACK") if call.name == "popd" and not call.args else ANYTHING
    elif not operands:
        target = world.value("HOME") if call.name == "cd" else ANYTHING
    elif operands[0] == "-":
        target = world.value("OLDPWD")
    else:
        target = ANYTHING if _is_searched_for(operands[0], call) else operands[0]
    call.spend_on(world.cwd, 20)
    entered = [world.moved_to(folder) for folder in _destinations(target, world.cwd, physical="-P" in options)]
    if call.name != "cd":  # only the top of the stack is kept
        top = Arg(world.cwd) if call.name == "pushd" else ANYTHING
        entered = [each.setting({"DIRSTACK": (top,)}) for each in entered]
    return Outcome(entered, [world])


def _is_searched_for(target: Arg, call: Invocation) -> bool:
    has_search_path = bool(os.environ.get("CDPATH")) or call.variable("CDPATH") is not None
    return target.startswith("+") or (has_search_path and not target.startswith(("/", ".")))


def _destinations(target: Arg | None, cwd: str, physical: bool) -> list[str]:
    """`cd link/..` goes back to where it came from; if that fails, or with -P, to the target's parent."""
    if target is None:
        return [UNKNOWN]
    logical = absolute(target, cwd)
    if not is_known(logical) or not (physical or ".." in target):
        return [logical]
    resolved = real(os.path.join(cwd, target))
    return [resolved] if physical else [logical] if real(logical) == resolved else [logical, resolved]


def _declare(call: Invocation) -> Outcome:
    options = "".join(word[1:] for word in call.args if word.startswith(("-", "+")))
    operands = [word for word in call.args if not word.startswith(("-", "+"))]
    if options or not operands or call.name != "export":
        call.gate(f"`{call.run}` prints variables or changes how they behave")
    changes: dict[str, Values] = {}
    for operand in operands:
        name, equals, value = operand.partition("=")
        call.evaluates_subscripts(name)
        if name.endswith("+") or not set(options) <= set("xrg") or value.startswith("("):
            call.gate(f"`{call.run}` evaluates its value")
            changes[name.removesuffix("+")] = (ANYTHING,)
        else:
            changes[name] = (Arg(value),) if equals else call.world.variables.get(name, (ANYTHING,))
    return Outcome([assign(call.analysis, call.world, changes, export=call.name == "export" or "x" in options)])


def _unset(call: Invocation) -> Outcome:
    names = [word for word in call.args if word not in ("-v", "-f")]
    for name in names:
        call.evaluates_subscripts(name)
    value = ANYTHING if "-f" in call.args else Arg("")
    return Outcome([assign(call.analysis, call.world, dict.fromkeys(names, (value,)))])


def _read(call: Invocation) -> Outcome:
    names = [word for word in call.args if not word.startswith("-")]
    options = [word for word in call.args if word.startswith("-")]
    if options and options[-1] == "-d" and names and not names[0]:
        options, names = options[:-1], names[1:]
    if call.name != "read" or not set(options) <= {"-r"}:
        call.gate(f"`{call.run}` sets variables in a way that is not followed")
    for name in names:
        call.evaluates_subscripts(name)
    found = call.stdin.found
    value = found.arguments(resplit=True)[0] if found and len(found.roots) == len(names) == 1 else ANYTHING
    return Outcome([assign(call.analysis, call.world, dict.fromkeys(names or [Arg("REPLY")], (value,)))])


def _set(call: Invocation) -> Outcome:
    if "--" in call.args[:1]:
        return Outcome([call.world.setting({"@": tuple(call.args[1:])})])
    is_flags = [word[:1] in ("-", "+") and bool(word[1:]) and set(word[1:]) <= set("euxo") for word in call.args]
    if call.args and all(flags or word in _SAFE_SET_OPTIONS for flags, word in zip(is_flags, call.args)):
        return Outcome([call.world.setting({"@": (ANY_WORDS,)}) if not is_flags[0] else call.world])
    call.gate(f"`{call.run}` prints every variable or changes how the shell reads commands")
    return _shift(call)


def _shift(call: Invocation) -> Outcome:
    if call.name == "shift" and not all(map(str.isdigit, call.args)):
        call.gate("zsh evaluates the operand of `shift`")
    return Outcome([call.world.setting({"@": (ANY_WORDS,)})])


def _leave(call: Invocation) -> Outcome:
    """`exit`, `break`, `continue` and `return`."""
    jumps = call.analysis.scope.jumps
    if len(call.args) > 1 or not all(word.replace(SOME_NAME, "0").isdigit() for word in call.args):
        call.gate(f"zsh evaluates the operand of `{call.name}`")
    elif call.name == "exit":
        return Outcome([], [])
    elif call.name != "return" and jumps and all(word[0] in "123456789" for word in call.args):
        for worlds in jumps:
            worlds[:] = merge(worlds, [call.world])
        return Outcome([], [])
    return Outcome([call.world])


def _evaluate(call: Invocation) -> Outcome:
    call.gate("`eval` runs text as commands")
    words = call.args[1:] if "--" in call.args[:1] else call.args
    return call.runs_script_here(Arg(" ".join(words)))


def _source(call: Invocation) -> Outcome:
    call.unknown(f"`{call.run}` runs a file")
    for file in call.args[:1]:
        call.reads(file)
    script = call.contents(call.args[0]) if call.args else None
    return call.runs_script_here(script) if script else Outcome([call.world])


def _trap(call: Invocation) -> Outcome:
    call.gate("`trap` runs text as commands later")
    operands = [word for word in call.args if not word.startswith("-")]
    if len(operands) > 1:
        call.runs_script_here(operands[0])
    return Outcome([call.world])


def _alias(call: Invocation) -> Outcome:
    call.gate("an alias could shadow a program")
    for definition in call.args:
        call.runs_script_here(Arg(definition.partition("=")[2]))
    return Outcome([call.world])


def _let(call: Invocation) -> Outcome:
    call.gate("`let` assigns to variables")
    for expression in call.args:
        call.evaluates_subscripts(expression)
    return Outcome([call.world.forgetting(name for name in call.world.variables if name in " ".join(call.args))])


BUILTINS: Builtins = {
    **dict.fromkeys(("cd", "pushd", "popd"), _change_folder),
    **dict.fromkeys(DECLARATIONS, _declare),
    **dict.fromkeys(("read", "mapfile", "readarray", "getopts"), _read),
    **dict.fromkeys(("exit", "break", "continue", "return"), _leave),
    **dict.fromkeys(("source", "."), _source),
    "unset": _unset,
    "set": _set,
    "shift": _shift,
    "eval": _evaluate,
    "trap": _trap,
    "alias": _alias,
    "let": _let,
}

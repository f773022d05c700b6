"""The `allow` rules that a command lacks, for `replay --suggest`. No hook loads this module."""

from __future__ import annotations

import re

from ..model.effects import Effects, Run
from ..model.tags import traces
from ..programs import find_program
from ..programs.declaration import Program
from ..programs.index import FAMILIES

# Of the declared programs, only the tools of a project's own routine are suggested.
_ROUTINE = "git node_packages python_packages runners toolchains versions publishers"
_ROUTINE_PROGRAMS = {"mkdir", *(name for family in _ROUTINE.split() for name in FAMILIES[family].split())}
# These run whatever code they are given, or start whatever they are told to.
_INTERPRETER = re.compile(
    r"""(\w*(sh|script|python|ruby|perl|lua|lisp|sql|java|repl)|(\w+-)?node|luajit|r|julia|tclsh|wish|expect|powershell|nu|irb
    |groovy|scala|kotlin|clojure|clj|bb|elixir|iex|erl|ghc|ghci|runghc|runhaskell|ocaml|racket|guile|swift|octave|matlab
    |jshell|jupyter|gdb|lldb|nix|tmux|screen|tsx|jiti|zx|mono|wine|eval|source|nc|ncat|socat|telnet)[\d.]*""",
    re.VERBOSE | re.IGNORECASE,
)
# A subcommand or task with one of these words brings in new code, runs any code, can lose work or leaves the project.
_RISKY_WORDS = frozenset(
    """exec x dlx eval shell console ssh install i add get update upgrade create init link config remote submodule clone
    deploy release publish push upload apply prod production migrate delete destroy remove rm drop reset
    checkout restore rebase""".split()
)
# An unknown program may execute a file or whatever follows its `run`, unless its name says that it only checks.
_CHECKER = re.compile(r"lint|test|check|spec|fmt|format|pre-commit|prettier|jest|mocha|cypress|tsc|mypy|pyright|flake8")
_RUNNING_WORDS = ("run", "r", "runner", "script", "--script", "--load")
_NAME = re.compile(r":?[A-Za-z][\w:-]*")
_SCRIPT_RUNNERS = ("npm", "pnpm", "yarn", "bun", "mise", "composer")  # what follows their `run` is a task's name
_TASK_RUNNERS = ("make", "gmake", "just", "task", "gradle", "gradlew", "mvn", "mvnw")


@traces(spec="060", story="US-013", reqs=["REQ-060-550", "REQ-060-551"])
def missing_patterns(effects: Effects) -> list[str]:
    """A pattern for each program that withholds approval. Empty if one of them is not fit to be suggested."""
    unknown = dict.fromkeys(each.run for each in effects.unknowns)
    changes = (*effects.writes, *effects.deletions)
    if effects.hazards or any(change.run and change.how != "folder" for change in changes):
        return []
    patterns = []
    for run in unknown:
        if run and not any(other and other.parent is run for other in unknown):
            if not (words := _own_words(run)):
                return []
            while run.parent and run.parent in unknown:
                if run.parent.program not in _ROUTINE_PROGRAMS:
                    return []
                words, run = [*_words_before(run), *words], run.parent
            patterns.append(" ".join(words))
    return list(dict.fromkeys(patterns))


def _words_before(started: Run) -> list[str]:
    """The runner's own words: `uv run`, for the `pytest` of `uv run -q pytest`."""
    assert started.parent is not None
    runner = started.parent
    return [runner.typed, *(word for word in runner.args[:1] if word != started.typed and _NAME.fullmatch(word))]


def _own_words(run: Run) -> list[str]:
    """The program, with the subcommand or task that says what it does."""
    program = find_program(run.program)
    is_plain = re.fullmatch(r"[\w.][\w./+-]*", run.typed) and ".." not in run.typed
    if not is_plain or _INTERPRETER.fullmatch(run.program) or (program and run.program not in _ROUTINE_PROGRAMS):
        return []
    operands = [*map(str, (program or Program(run.program)).read_line(run.args).operands)]
    has_subcommands = bool(program and program.commands)
    names_a_task = run.program in _SCRIPT_RUNNERS and operands[:1] == ["run"]
    if names_a_task or run.program in _TASK_RUNNERS:
        wanted = operands[:2] if names_a_task else operands
    elif has_subcommands:
        wanted = operands[:1]
    else:
        wanted = [word for word in run.args[:1] if word.isalpha() and run.program not in ("mkdir", "pytest")]
    needs_a_name = has_subcommands or run.program in _TASK_RUNNERS
    if not all(map(_NAME.fullmatch, wanted)) or (needs_a_name and wanted in ([], ["run"])):
        return []
    if (program and _is_declared_as_risky(program, wanted)) or (not names_a_task and _may_interpret(run, wanted)):
        return []
    words = [run.typed, *wanted]
    is_risky = not _RISKY_WORDS.isdisjoint(re.split(r"[\W_]+", " ".join(words).lower()))
    return [] if is_risky and words != ["git", "add"] else words


def _may_interpret(run: Run, subcommand: list[str]) -> bool:
    """As `zig run a.zig`, `pnpm tsx a.ts` and `raku a.raku` do."""
    if _CHECKER.search(run.program):
        return False
    if any(word in _RUNNING_WORDS or _INTERPRETER.fullmatch(word) for word in (*subcommand, *run.args[:1])):
        return True
    takes_a_file = any(re.fullmatch(r"[^-].*\.[a-z]+", word) for word in run.args[:1])
    return takes_a_file and not subcommand and run.program != "mkdir"


def _is_declared_as_risky(program: Program, subcommand: list[str]) -> bool:
    """A reader that was not approved has been given more than it reads. A hazard is what a guard stops."""
    declared = (program.command_named(subcommand[0]) if subcommand and subcommand[0] != "run" else None) or program
    is_group = declared is not program and bool(declared.commands)
    return declared.read_only or bool(declared.hazard) or is_group

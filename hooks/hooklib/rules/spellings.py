"""Reads a command or a pattern so that different spellings of the same thing compare equal."""

from __future__ import annotations

from ..model.arguments import Arg, is_known
from ..model.wildcards import matches
from ..programs import find_program
from ..programs.declaration import Program
from ..programs.options import Given, Parsed

# A pattern's wildcard. It is no `*`, because that is plain text in a rule without `wildcards`.
STAR = "\4"
# Each operand of these is a task of its own: `make lint deploy` is both `make lint` and `make deploy`.
TASK_RUNNERS = frozenset(("make", "gmake", "just", "rake", "task", "gradle", "gradlew", "mvn", "mvnw", "invoke"))


def fits(wanted: str, word: str) -> bool:
    """Whether a word of a command is this word of a pattern."""
    if STAR not in wanted:
        return wanted == word
    literal = wanted.replace("[", "[[]").replace("?", "[?]")
    return matches(literal.replace(STAR, "*"), word)


def fits_task(wanted: str, task: str, program: str) -> bool:
    """Gradle's `test` runs that task in every subproject, so it takes in `:app:test`."""
    is_in_subproject = program.startswith("gradle") and ":" not in wanted and not task.startswith("-")
    return fits(wanted, task.rpartition(":")[2] if is_in_subproject else task)


def value_of(given: Given) -> str:
    """Many programs read `-n=prod` as `-n prod`. The last option of a pattern may lack its value."""
    return given.value.removeprefix("=") if given.value and is_known(given.value) else ""


def read_command(program: str, words: list[Arg]) -> Parsed:
    declared = find_program(program) or Program(program, clusters=False)
    line = declared.read_line(words)
    if program == "ssh" and line.operands:
        # The other host gets one text, so `'ls logs'` is `ls logs`.
        start = words.index(line.operands[0]) + 1
        if any(" " in word for word in words[start:]):
            return declared.read_line(words[:start] + [Arg(part) for word in words[start:] for part in word.split()])
    if program in ("make", "gmake"):
        # `-j 4` is `-j4`.
        counts = [
            each.next_word for each in line.given if each.name in ("-j", "-l") and (each.next_word or "").isdigit()
        ]
        line.operands = [word for word in line.operands if not any(word is count for count in counts)]
    if is_push(program, line):
        _spell_out_refspecs(line, declared)
    return line


def is_push(program: str, line: Parsed) -> bool:
    return program == "git" and line.operands[:1] == ["push"]


def _spell_out_refspecs(line: Parsed, git: Program) -> None:
    """Leave only the branch that each one changes: `+HEAD:refs/heads/main` becomes `--force main`."""
    for index, refspec in enumerate(line.operands[2:], 2):
        source, colon, target = refspec.removeprefix("+").rpartition(":")
        implied = ["--force"] if refspec.startswith("+") else []
        if colon and target and not source:
            implied.append("--delete")
        line.given += git.read_line([Arg("push"), *map(Arg, implied)]).given
        line.operands[index] = Arg((target or refspec).removeprefix("refs/").removeprefix("heads/"))

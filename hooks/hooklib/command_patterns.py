"""Matches a run against a pattern such as `git push --force`: a program, its leading operands, and options."""

from __future__ import annotations

from .arguments import Arg, is_known
from .effects.call import SYSTEM_BIN
from .effects.model import Run, absolute
from .places import is_within, real
from .programs import find_program

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

# Each operand of these is a task of its own, so allowing `make lint` does not allow `make lint deploy`.
_TASK_RUNNERS = frozenset(("make", "gmake", "just", "rake", "task", "gradle", "gradlew", "mvn", "mvnw", "invoke"))


class _Words:
    """A command's options and operands, as far as the program's declaration tells them apart."""

    def __init__(self, program_name: str, words: Sequence[str]) -> None:
        self.options: set[str] = set()
        self.steering: set[str] = set()  # options with a value that is not known to be harmless
        self.operands: list[str] = []
        self.doubtful: set[int] = set()  # operands that may be the value of an option that we do not know
        self._program = find_program(program_name)
        self._table = dict(self._program.table) if self._program else {}
        self._waiting = list(words[::-1])
        while self._waiting:
            word = self._waiting.pop()
            if word == "--":
                self.operands += self._waiting[::-1]
                break
            if word.startswith("-") and word != "-":
                self._option(word)
            else:
                self._operand(word)

    def _operand(self, word: str) -> None:
        self.operands.append(word)
        commands = self._program.commands if self._program else ()
        command = next((command for command in commands if word in command.names), None)
        if command:
            self._table = {**(self._table if self._program and self._program.shared else {}), **command.table}
        elif self._program and self._program.order == "first":
            self._table = {}
        self._program = command or self._program

    def _option(self, word: str) -> None:
        name, equals, value = word.partition("=")
        if name in self._table or word.startswith("--") or len(name) == 2:
            self._add(name, value if equals else None)
            return
        self.options.update((name, word))
        for index, letter in enumerate(name[1:100], 2):
            option = self._table.get(f"-{letter}")
            takes_value = option is not None and option.takes is not None
            is_last = takes_value or index == len(name)
            self._add(f"-{letter}", (word[index:] or None) if is_last else "")
            if takes_value:
                break

    def _add(self, spelling: str, value: str | None) -> None:
        option = self._table.get(spelling)
        name = option.name if option else spelling
        if value is None and option and option.takes not in (None, "?") and self._waiting:
            value = self._waiting.pop()
        elif value is None and not option and self._waiting and not self._waiting[-1].startswith("-"):
            self.doubtful.add(len(self.operands))
            self.options.add(f"{name}={self._waiting[-1]}")
        self.options.update((name, f"{name}={value}") if value else (name,))
        if option and not option.safe and value and not value.isdigit():
            self.steering.add(name)

    def may_start_with(self, wanted: list[str]) -> bool:
        waiting = wanted[::-1]
        for index, operand in enumerate(self.operands):
            if waiting and operand == waiting[-1]:
                waiting.pop()
            elif index not in self.doubtful:
                break
        return not waiting


def may_match(pattern: list[str], run: Run) -> bool:
    """For a denial: some reading of the command matches."""
    name = pattern[0].rpartition("/")[2]
    if name not in (run.program, run.program.rstrip("0123456789.")):
        return False
    wanted, given = _Words(name, pattern[1:]), _Words(run.program, run.args)
    options = {option for option in wanted.options if "=" not in option or not wanted.doubtful}
    return options <= given.options and given.may_start_with(wanted.operands)


def surely_matches(pattern: list[str], run: Run, project: str) -> bool:
    """For an approval: every reading does, and the program is the one that the team meant."""
    if "/" in pattern[0]:
        is_meant = (
            run.typed.exact and "/" in run.typed and absolute(run.typed, run.cwd) == absolute(pattern[0], project)
        )
    else:
        is_meant = run.program == pattern[0] and run.typed.rpartition("/")[0] in ("", *SYSTEM_BIN)
    if not is_meant or not is_known(run.cwd) or not is_within(real(run.cwd), project and real(project)):
        return False
    if not all(map(_is_plain, run.args)):
        return False
    wanted, given = _Words(run.program, pattern[1:]), _Words(run.program, run.args)
    count = len(wanted.operands)
    has_more = len(given.operands) > count
    if has_more and (run.program in _TASK_RUNNERS or any(index < count for index in given.doubtful - wanted.doubtful)):
        return False
    return given.operands[:count] == wanted.operands and given.steering <= wanted.options <= given.options


def _is_plain(word: Arg) -> bool:
    return is_known(word) and not word.named_by_a_file

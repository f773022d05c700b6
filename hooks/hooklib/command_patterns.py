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

    from .programs.options import Option

# Each operand of these is a task of its own: `make lint deploy` is both `make lint` and `make deploy`.
_TASK_RUNNERS = frozenset(("make", "gmake", "just", "rake", "task", "gradle", "gradlew", "mvn", "mvnw", "invoke"))


class _Setting:
    """An option with a value, after `position` operands. `option` is None where it is not declared."""

    def __init__(self, name: str, value: str, option: Option | None, position: int) -> None:
        self.name = name
        self.value = value
        self.option = option
        self.position = position


class _Words:
    """A command's options and operands, as far as the program's declaration tells them apart."""

    def __init__(self, program_name: str, words: Sequence[str]) -> None:
        self.options: set[str] = set()  # each name, and `name=value` too
        self.settings: list[_Setting] = []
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
        is_cluster = name[:2] != "--" and self._program is not None and self._program.clusters
        if name in self._table or not is_cluster:
            self._add(name, value if equals else None)
            return
        for index, letter in enumerate(word[1:100], 2):
            option = self._table.get(f"-{letter}")
            if (option and option.takes is not None) or index == len(word):
                self._add(f"-{letter}", word[index:] or None)
                break
            self._add(f"-{letter}", "")

    def _add(self, spelling: str, value: str | None) -> None:
        abbreviated = (each for full, each in self._table.items() if spelling[:2] == "--" and full.startswith(spelling))
        option = self._table.get(spelling) or next(abbreviated, None)
        name = option.name if option else spelling
        if value is None and option and option.takes not in (None, "?") and self._waiting:
            value = self._waiting.pop()
        elif value is None and not option and self._waiting and not self._waiting[-1].startswith("-"):
            self.doubtful.add(len(self.operands))
            self.options.add(f"{name}={self._waiting[-1]}")
        self.options.update((name, f"{name}={value}") if value else (name,))
        if value:
            self.settings.append(_Setting(name, value, option, len(self.operands)))

    def may_have(self, name: str) -> bool:
        """For an undeclared program, `-xy` is one option or two, so each letter counts too."""
        letters = "".join(filter(_is_short, self.options))
        return name in self.options or (_is_short(name) and set(name) <= set(letters))

    def may_start_with(self, wanted: list[str]) -> bool:
        waiting = wanted[::-1]
        for index, operand in enumerate(self.operands):
            if waiting and operand == waiting[-1]:
                waiting.pop()
            elif index not in self.doubtful:
                break
        return not waiting


def _is_short(option: str) -> bool:
    return len(option) <= 5 and option[1:].isalpha()


def may_match(pattern: list[str], run: Run) -> bool:
    """For a denial: some reading of the command matches."""
    name = pattern[0].rpartition("/")[2]
    if "--" in run.args[:-1] and not find_program(run.program):  # as in `aws-vault exec prod -- terraform apply`
        wrapped = Run(run.args[run.args.index(Arg("--")) + 1 :][:100], run.cwd, run)
        if may_match(pattern, wrapped):
            return True
    if name not in (run.program, run.program.rstrip("0123456789.")):
        return False
    wanted, given = _Words(name, pattern[1:]), _Words(run.program, run.args)
    if not all(given.may_have(option) for option in wanted.options if "=" not in option or not wanted.doubtful):
        return False
    return (
        set(wanted.operands) <= set(given.operands) if name in _TASK_RUNNERS else given.may_start_with(wanted.operands)
    )


def surely_matches(pattern: list[str], run: Run, project: str) -> bool:
    """For an approval: every reading does, and nothing points the program away from what the team meant."""
    if "/" in pattern[0]:
        is_meant = "/" in run.typed and absolute(run.typed, run.cwd) == absolute(pattern[0], project)
    else:
        is_meant = run.program == pattern[0] and run.typed.rpartition("/")[0] in ("", *SYSTEM_BIN)
    if not is_meant or not run.typed.exact or not _stays_inside(".", run.cwd, project):
        return False
    if not all(is_known(word) and not word.named_by_a_file for word in run.args):
        return False
    wanted, given = _Words(run.program, pattern[1:]), _Words(run.program, run.args)
    count = len(wanted.operands)
    if given.operands[:count] != wanted.operands or not wanted.options <= given.options:
        return False
    operands = given.operands[count:]
    if operands and (run.program in _TASK_RUNNERS or any(index < count for index in given.doubtful - wanted.doubtful)):
        return False
    settings = [each for each in given.settings if f"{each.name}={each.value}" not in wanted.options]
    settings = [each for each in settings if each.name not in wanted.options and not each.value.isdigit()]
    if any(_steers(each, count, run.program) for each in settings):
        return False
    return all(_stays_inside(word, run.cwd, project) for word in (*operands, *(each.value for each in settings)))


def _steers(setting: _Setting, matched_operands: int, program: str) -> bool:
    option = setting.option
    is_early = setting.position < matched_operands
    if option and option.safe:
        return option.takes == "cwd" or (is_early and "=" in setting.value)
    return is_early or program in _TASK_RUNNERS or setting.value.startswith("-")


def _stays_inside(word: str, cwd: str, project: str) -> bool:
    """Whether `word`, should it be a path, names one in the project."""
    return is_known(cwd) and is_within(real(f"{cwd}/{word}" if word[:1] != "/" else word), project and real(project))

"""Sorts any command's words into options and operands, also where the program is not declared."""

from __future__ import annotations

from .programs import find_program

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from .programs.options import Option


class OptionValue:
    """An option with a value, after `position` operands. `option` is None where it is not declared."""

    def __init__(self, name: str, value: str, option: Option | None, position: int) -> None:
        self.name = name
        self.value = value
        self.option = option
        self.position = position


class CommandWords:
    """A command's options and operands, as far as the program's declaration tells them apart."""

    def __init__(self, program_name: str, words: Sequence[str]) -> None:
        self.options: set[str] = set()  # each name, and `name=value` too
        self.settings: list[OptionValue] = []
        self.operands: list[str] = []
        self.doubtful: set[int] = set()  # operands that may be the value of an option that we do not know
        self._program = find_program(program_name)
        self._table = dict(self._program.table) if self._program else {}
        self._clusters = self._program is not None and self._program.clusters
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
        is_cluster = name[:2] != "--" and self._clusters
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
            self.settings.append(OptionValue(name, value, option, len(self.operands)))

    def may_have(self, name: str) -> bool:
        """For an undeclared program, `-xy` is one option or two. Go programs take `-name` and `--name` alike."""
        letters = "".join(filter(_is_short, self.options))
        spellings = (name, name[1:] if name[:2] == "--" else f"-{name}") if len(name) > 2 else (name,)
        return not self.options.isdisjoint(spellings) or (_is_short(name) and set(name) <= set(letters))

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

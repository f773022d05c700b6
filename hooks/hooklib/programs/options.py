"""The one reader of command-line options, driven by a program's declaration.

A table is a string of entries such as `-n|--lines=`: an option's spellings, then what it takes.

    (nothing)   no value
    =           a value, attached or as the next word
    =?          a value only if attached; with `=?client,server`, any other value may switch the option off
    =2          the next two words
    =ROLE       a value that is used: read, list, write, cwd, or name (a glob that selects files)

The entry `-NUM` accepts a dash and digits, as in `head -5`.
"""

from __future__ import annotations

from ..model.arguments import ANYTHING, UNKNOWN, Arg

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_OFF = ("false", "no", "none", "never", "off")


class Option:
    """One entry of a table."""

    __slots__ = ("name", "on_values", "safe", "spellings", "takes")

    def __init__(self, entry: str, safe: bool) -> None:
        names, equals, takes = entry.partition("=")
        self.spellings = names.split("|")
        self.name = self.spellings[0]
        self.takes = None if not equals else "?" if takes.startswith("?") else takes
        self.on_values = takes[1:] if self.takes == "?" else "true"
        self.safe = safe


def read_table(entries: str, safe: bool) -> dict[str, Option]:
    options = (Option(entry, safe) for entry in entries.split())
    return {spelling: option for option in options for spelling in option.spellings}


def option_names(entries: str) -> list[str]:
    return [Option(entry, safe=False).name for entry in entries.split()]


class Given:
    """An option as it stands on a command line, after `position` operands. `option` is None if it is not declared."""

    def __init__(self, name: str, option: Option | None, value: Arg | None, position: int) -> None:
        self.name = name
        self.option = option
        self.value = value
        self.position = position
        self.next_word: Arg | None = None  # the operand right after an option that has no value

    @property
    def maybe_value(self) -> Arg | None:
        """The word after an undeclared option is its value or else an operand."""
        return None if self.option else self.next_word

    @property
    def is_surely_on(self) -> bool:
        """`--dry-run` is, but `--dry-run=none` is not."""
        if self.value is None:
            return (self.next_word or "").lower() not in _OFF  # npm reads `--dry-run false` as one option
        if self.option and self.option.takes not in (None, "?"):
            return True
        return self.value in (self.option.on_values.split(",") if self.option else ["true"])


class Parsed:
    """A command line as its program reads it. Options are named by their first spelling."""

    def __init__(self) -> None:
        self.options: list[tuple[Option, Arg]] = []  # the declared ones, each with its value
        self.given: list[Given] = []  # all of them, also those that are undeclared or switched off
        self.operands: list[Arg] = []
        self.after_dashes: int | None = None  # how many operands came before `--`
        self.late: list[Arg] = []  # options after an operand, which a BSD program takes for more operands
        self.doubts: list[str] = []

    def has(self, *names: str) -> bool:
        return any(option.name in names for option, _ in self.options)

    def has_only(self, *names: str) -> bool:
        """Whether no declared option but these is given."""
        return all(option.name in names for option, _ in self.options)

    def occurrences(self, name: str) -> list[Given]:
        """Go programs take `-name` and `--name` alike."""
        return [each for each in self.given if each.name.lstrip("-") == name.lstrip("-")]

    def negates(self, name: str) -> bool:
        """Whether `--no-dry-run` stands beside `--dry-run`, in any of that option's spellings."""
        spellings = [spelling for each in self.occurrences(name) if each.option for spelling in each.option.spellings]
        return any(self.occurrences(f"no-{spelling.lstrip('-')}") for spelling in (name, *spellings))

    def surely_has(self, name: str) -> bool:
        """Whether the option is given, and nothing on the line may switch it off again."""
        named = self.occurrences(name)
        return bool(named) and all(each.is_surely_on for each in named) and not self.negates(name)

    def values(self, *names: str) -> list[Arg]:
        return [value for option, value in self.options if option.name in names]

    def with_role(self, role: str) -> list[Arg]:
        return [value for option, value in self.options if option.takes == role]


class OptionReader:
    """Reads words into a `Parsed`.

    `order` says where options may stand: `anywhere`, as for GNU programs; `first`, before any operand;
    or `both`, where GNU reads a late option as one and BSD as an operand.
    """

    keeps_doubtful_words = False  # a letter that may be part of a value does not take the next word

    def __init__(self, table: dict[str, Option], order: str, clusters: bool, inert: bool) -> None:
        self.table = table
        self.order = order
        self.clusters = clusters
        self.inert = inert

    def read(self, arguments: list[Arg], after_operand: Callable[[Arg], None] | None = None) -> Parsed:
        """`after_operand` may change `table` for the words that follow, as a subcommand does."""
        parsed = self.parsed = Parsed()
        self.words = arguments[::-1]
        while self.words:
            word = self.words.pop()
            if word == "--":
                parsed.after_dashes = len(parsed.operands)
                break
            if word.may_be_option or (word.named_by_a_file and (word.startswith("-") or not self.inert)):
                parsed.doubts.append(f"`{word.pattern or word}` could be an option")
            if word.startswith("-") and word != "-":
                self._option_or_late_operand(word)
                continue
            parsed.operands.append(word)
            if self.order == "first":
                break
            if after_operand:
                after_operand(word)
        parsed.operands += self.words[::-1]
        return parsed

    def _option_or_late_operand(self, word: Arg) -> None:
        following = self.words[-1:]
        count = len(self.words)
        self._option(word)
        if self.order == "both" and self.parsed.operands:
            self.parsed.late += [word, *following[: count - len(self.words)]]

    def _option(self, word: Arg) -> None:
        name, equals, attached = word.partition("=")
        value = Arg(attached) if equals else None
        is_long = word.startswith("--") or not self.clusters
        if name in self.table and (is_long or len(name) > 2):
            self._accept(self.table[name], name, value)
        elif word[1:].isdigit() and "-NUM" in self.table:
            self._accept(self.table["-NUM"], word, None)
        elif is_long:
            self.parsed.doubts.append(f"the option `{name}` is not known to be safe")
            # What an abbreviation does still counts.
            meant = {option for spelling, option in self.table.items() if spelling.startswith(name)}
            if len(meant) == 1 and len(name) > 2:
                self._accept(meant.pop(), name, value)
            else:
                self._record(name, None, value)
        else:
            self._cluster(word)

    def _cluster(self, word: Arg) -> None:
        may_be_value = False  # as `json` is in `-ojson`, where nothing is known about `-o`
        for index in range(1, min(len(word), 100)):
            name = "-" + word[index]
            option = self.table.get(name)
            if option is None:
                self.parsed.doubts.append(f"the option `{name}` is not known to be safe")
                self._record(name, None, None, ends_word=index == len(word) - 1)
                may_be_value = True
                continue
            rest = word[index + 1 :]
            if may_be_value and not rest and option.takes is not None and self.keeps_doubtful_words:
                self._record(option.name, None, None)
                return
            self._accept(option, name, Arg(rest) if rest and option.takes is not None else None)
            if option.takes is not None:
                if rest.strip(UNKNOWN) == "" and rest:
                    self.parsed.doubts.append(f"`{name}` takes the next word if its value is empty")
                if rest.startswith("=") and option.takes.isalpha():
                    self.parsed.doubts.append(f"programs disagree on whether the `=` after `{name}` is in its value")
                return
        if len(word) > 100:
            self.parsed.doubts.append("a very long run of options")

    def _record(self, name: str, option: Option | None, value: Arg | None, ends_word: bool = True) -> None:
        given = Given(name, option, value, len(self.parsed.operands))
        if value is None and ends_word and self.words and not self.words[-1].startswith("-"):
            given.next_word = self.words[-1]
        self.parsed.given.append(given)

    def _accept(self, option: Option, spelling: str, value: Arg | None) -> None:
        doubts = self.parsed.doubts
        if not option.safe:
            doubts.append(f"the option `{spelling}` is not read-only")
        if option.takes is None and value not in (None, "true", "false"):
            doubts.append(f"the option `{spelling}` takes no value")
        values = [] if value is None else [value]
        needed = 0 if option.takes in (None, "?") else 2 if option.takes == "2" else 1
        while len(values) < needed:
            if not self.words:
                doubts.append(f"the option `{spelling}` lacks its value")
            values.append(self.words.pop() if self.words else ANYTHING)
            if values[-1].spreads or values[-1].found or values[-1].named_by_a_file:
                doubts.append(f"the value of `{spelling}` may be several words")
        name = spelling if option.name == "-NUM" else option.name
        self._record(name, option, values[-1] if values else None)
        if value != "false" or option.takes is not None:
            self.parsed.options.append((option, values[-1] if values else Arg("")))
        else:  # `--spider --spider=false` is off
            self.parsed.options[:] = [each for each in self.parsed.options if each[0] is not option]

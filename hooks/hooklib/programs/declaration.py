"""`Program`, which declares what a program does, and the shorthands for its usual shapes.

A family's module imports from here all that its declarations are written with.
"""

from __future__ import annotations

from ..model.arguments import A_DOWNLOAD, ANY_WORDS, ANYTHING, SOME_NAME, UNKNOWN, Arg, Found, is_known, listing
from ..model.effects import Hazard
from .call import Call
from .options import Option, OptionReader, Parsed, option_names, read_table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any, TypeAlias

# For a declaration, for its `then` function, and for the words that such a function looks at.
__all__ = ["HELP", "Hazard", "Program", "changing", "dangerous", "group", "lookup", "query", "reader"]
__all__ += ["Call", "Handler", "Parsed"]
__all__ += ["ANYTHING", "ANY_WORDS", "A_DOWNLOAD", "SOME_NAME", "UNKNOWN", "Arg", "Found", "is_known", "listing"]

Handler: TypeAlias = "Callable[[Call, Parsed], None]"
HELP = "--help --version"


class Program:
    """A program or one of its subcommands. It is approved only as far as it is declared.

    names:      its names, separated by spaces.
    safe:       the options with which it only reads (see `options` for the notation).
    other:      options that withhold approval, listed so that their values and effects are still read.
    operands:   a role for each operand: text, read, list or write. A `*` repeats the last; a further
                operand withholds approval. With `then` and no roles, the function sees to them.
    read_only:  False for a program that is declared only for its effects or hazards.
    queries:    words that, as the only argument, make it print and exit, such as `--version`.
    commands:   its subcommands. `shared` lets them take this program's options too.
    hazard:     the kind of `Hazard` that it reports, `when` one of these options is given, `unless` one of those is.
                Both are tables, so an option that stands there need not be listed again.
    then:       a function for what a table cannot say. `note` tells the reader of the site what it approves.
    order:      see `OptionReader`; `none` for a program that has no options in the usual sense.
    clusters:   False where `-abc` is one option, as in Go programs.
    inert:      no option of it writes or runs anything, so a glob such as `*.py` is harmless as an operand.
    rewrite:    a function that first brings an unusual spelling, such as `tar xf`, into the usual one.
    configured: it obeys files in the current folder that can name a program, so it is approved only in the project.
    """

    def __init__(
        self,
        names: str,
        safe: str = "",
        other: str = "",
        *,
        operands: str = "",
        read_only: bool = True,
        queries: str = "",
        commands: Sequence[Program] = (),
        shared: bool = False,
        hazard: str = "",
        when: str = "",
        unless: str = "",
        then: Handler | None = None,
        note: str | Callable[[], str] = "",
        order: str = "anywhere",
        clusters: bool = True,
        inert: bool = False,
        rewrite: Callable[[list[Arg]], list[Arg]] | None = None,
        configured: bool = False,
    ) -> None:
        self.names = names.split()
        self.safe, self.other = safe, other
        self.operands = operands
        self.read_only = read_only and not (hazard and not when and not unless)
        self.queries = queries
        self.commands, self.shared = commands, shared
        self.hazard, self.when, self.unless = hazard, when, unless
        self.then, self._note = then, note
        self.order = "first" if commands else order
        self.clusters, self.inert = clusters, inert
        self.rewrite, self.configured = rewrite, configured
        self._table: dict[str, Option] | None = None

    @property
    def note(self) -> str:
        return self._note if isinstance(self._note, str) else self._note()

    @property
    def table(self) -> dict[str, Option]:
        if self._table is None:
            conditions = read_table(f"{self.when} {self.unless}", safe=False)
            self._table = {**conditions, **read_table(self.safe, safe=True), **read_table(self.other, safe=False)}
        return self._table

    def command_named(self, word: str) -> Program | None:
        return next((command for command in self.commands if word in command.names), None)

    def read_line(self, words: list[Arg]) -> Parsed:
        """The options and operands of a whole call, past its subcommands, also where one is not declared."""
        program = self
        options = OptionReader(self.table, "anywhere", self.clusters and self.order != "none", self.inert)
        options.keeps_doubtful_words = True

        def enter_subcommand(word: Arg) -> None:
            nonlocal program
            command = program.command_named(word)
            if program.order == "first" and not program.shared:
                options.table = {}
            if command:
                program, options.table = command, {**options.table, **command.table}

        return options.read(words, enter_subcommand)

    def analyse(self, call: Call) -> None:
        self._analyse(call, call.name, call.args, {}, Parsed())

    def _analyse(self, call: Call, name: str, words: list[Arg], inherited: dict[str, Option], outer: Parsed) -> None:
        if len(words) != 1 or words[0] not in self.queries.split():
            self._read(call, name, self.rewrite(words) if self.rewrite else words, inherited, outer)
        if self.configured:
            call.uses_repository()

    def _read(self, call: Call, name: str, words: list[Arg], inherited: dict[str, Option], outer: Parsed) -> None:
        table = {**inherited, **self.table} if inherited else self.table
        if self.order == "none":
            parsed = Parsed()
            parsed.operands = words
        else:
            parsed = OptionReader(table, self.order, self.clusters, self.inert).read(words)
        if not self.read_only and not (self.commands and parsed.operands):
            call.unknown(f"`{name}` is not known to be read-only")
        for doubt in parsed.doubts:
            call.unknown(f"`{name}`: {doubt}")
        for folder in parsed.with_role("cwd"):
            call.enters(folder)
        for option, value in parsed.options:
            _use(call, option.takes, value)
        parsed.options[:0] = outer.options
        parsed.given[:0] = [each for each in outer.given if each.option]
        if self.commands and parsed.operands and self._descend(call, name, table, parsed):
            return
        self._finish(call, name, parsed)

    def _descend(self, call: Call, name: str, table: dict[str, Option], parsed: Parsed) -> bool:
        # After an option that we do not know, the first operand may be its value.
        for index, word in enumerate(parsed.operands[: 6 if parsed.doubts else 1]):
            if command := self.command_named(word):
                if word.pattern or parsed.after_dashes is not None:
                    call.unknown(f"`{name}`: the subcommand is not plainly named")
                command._analyse(
                    call, f"{name} {word}", parsed.operands[index + 1 :], table if self.shared else {}, parsed
                )
                return True
        return False

    def _finish(self, call: Call, name: str, parsed: Parsed) -> None:
        applies = self.hazard and (not self.when or parsed.has(*option_names(self.when)))
        if applies and not any(map(parsed.surely_has, option_names(self.unless))):
            call.hazard(self.hazard)
        if self.commands and parsed.operands:
            call.unknown(f"`{name} {parsed.operands[0]}` is not known to be read-only")
        elif self.operands or not self.then:
            self._use_operands(call, name, parsed.operands + parsed.late)
        if self.then:
            self.then(call, parsed)

    def _use_operands(self, call: Call, name: str, operands: list[Arg]) -> None:
        roles = self.operands.rstrip("*").split()
        repeats = self.operands.endswith("*")
        for index, operand in enumerate(operands):
            if index >= len(roles) and not repeats:
                call.unknown(f"`{name}` is not known to be read-only with the operand `{operand}`")
                return
            if (operand.spreads or operand.found) and (index < len(roles) - 1 or not repeats):
                call.unknown(f"`{name}`: an operand may be several words")
            _use(call, roles[min(index, len(roles) - 1)], operand)


def _use(call: Call, role: str | None, value: Arg) -> None:
    if role == "read":
        call.reads(value)
    elif role == "list":
        call.lists(value)
    elif role == "write" and value != "-":
        call.writes(value)


# The shorthands. Their `fields` are any further arguments of `Program`.


def reader(names: str, safe: str = "", other: str = "", **fields: Any) -> Program:
    """A program that prints something made from each file that it is given. None of its options writes."""
    return Program(names, safe, other, operands="read*", order="both", queries=HELP, inert=True, **fields)


def changing(names: str, other: str = "", then: Handler | None = None, **fields: Any) -> Program:
    """A program or subcommand that is not read-only. It is declared for its effects, its hazard or its `queries`."""
    return Program(names, other=other, read_only=False, then=then, **fields)


def dangerous(names: str, hazard: str, other: str = "", *, when: str = "", unless: str = "") -> Program:
    """A hazard, except when it is asked for its help."""
    return changing(names, other, hazard=hazard, when=when, unless=f"--help {unless}")


def group(names: str, *commands: Program, **fields: Any) -> Program:
    """Subcommands that share the options `safe` and `other`. `then` sees any call that names none of them."""
    return Program(names, commands=commands, shared=True, read_only=False, **fields)


def query(names: str, safe: str = "", operands: str = "text*", then: Handler | None = None, note: str = "") -> Program:
    """A subcommand that only reads."""

    def check(call: Call, parsed: Parsed) -> None:
        # Several option parsers leave such a word to be an option itself.
        if any(_looks_like_option(value) and value in call.args for _, value in parsed.options):
            call.unknown(f"`{call.name}`: the value of an option looks like another option")
        if not operands and parsed.operands:
            call.unknown(f"`{call.run}` is not known to be read-only")
        if then:
            then(call, parsed)

    return Program(names, safe, operands=operands, queries="--help", then=check, note=note)


def lookup(names: str, safe: str = "", operands: str = "text*", then: Handler | None = None, note: str = "") -> Program:
    """A query that goes over the network, and so is not approved under `network_reads = false`."""

    def send(call: Call, parsed: Parsed) -> None:
        call.looks_up()
        if then:
            then(call, parsed)

    return query(names, safe, operands, send, note)


def _looks_like_option(word: str) -> bool:
    return word.startswith("--") or (word.startswith("-") and word[1:2].isalpha())

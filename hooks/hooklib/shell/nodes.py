"""The syntax tree. Plain classes, because importing `dataclasses` costs more than a whole analysis."""

from __future__ import annotations

ARITHMETIC_COMPARISONS = frozenset(("-eq", "-ne", "-lt", "-le", "-gt", "-ge"))


class Part:
    """A piece of a word. Inside quotes it is neither split nor matched against file names."""

    quoted = False


class Text(Part):
    def __init__(self, value: str, quoted: bool) -> None:
        self.value = value
        self.quoted = quoted


class Parameter(Part):
    """`$name`, or `${<prefix>name[subscript]<operator><operand>}`. The name is empty if it is malformed."""

    def __init__(self, name: str, quoted: bool, braced: bool = False) -> None:
        self.name = name
        self.quoted = quoted
        self.braced = braced
        self.prefix = ""
        self.subscript: Word | None = None
        self.operator = ""
        self.operand: Word | None = None


class Substitution(Part):
    """`$(...)` and backticks; with `process`, `<(...)` and `>(...)`."""

    def __init__(self, script: Script, quoted: bool, process: bool = False) -> None:
        self.script = script
        self.quoted = quoted
        self.process = process


class Arithmetic(Part):
    def __init__(self, expression: Word, quoted: bool) -> None:
        self.expression = expression
        self.quoted = quoted


class Array(Part):
    """The `(a b c)` of an assignment."""

    def __init__(self, words: list[Word]) -> None:
        self.words = words


class Unreadable(Part):
    """Text whose meaning we cannot tell, such as an extended glob or a broken expansion in a heredoc."""

    def __init__(self, why: str, inner: Word | None = None) -> None:
        self.why = why
        self.inner = inner


class Word:
    def __init__(self, parts: list[Part], source: str) -> None:
        self.parts = parts
        self.source = source

    @property
    def bare(self) -> str:
        """The word's text if it has no quoting and no expansion, else the empty string."""
        first = self.parts[0] if len(self.parts) == 1 else None
        return first.value if isinstance(first, Text) and not first.quoted else ""


class Assignment:
    def __init__(self, name: str, subscript: Word | None, append: bool, value: Word) -> None:
        self.name = name
        self.subscript = subscript
        self.append = append
        self.value = value


class Redirect:
    """`<descriptor><operator> target`. A heredoc's target is its body, once that has been read."""

    def __init__(self, descriptor: str, operator: str, target: Word) -> None:
        self.descriptor = descriptor
        self.operator = operator
        self.target = target


class Command:
    """Anything that has an exit status."""


class Script:
    """The lines before the first syntax error, which bash runs, and that error."""

    def __init__(self, body: Command, error: str = "") -> None:
        self.body = body
        self.error = error


class Simple(Command):
    def __init__(self, assignments: list[Assignment], words: list[Word], redirects: list[Redirect]) -> None:
        self.assignments = assignments
        self.words = words
        self.redirects = redirects


class Sequence(Command):
    """Commands joined by `;` or newlines, bare or in `{ }`."""

    def __init__(self, commands: list[Command]) -> None:
        self.commands = commands


class AndOr(Command):
    """`first`, then each command with the `&&` or `||` before it."""

    def __init__(self, first: Command, rest: list[tuple[str, Command]]) -> None:
        self.first = first
        self.rest = rest


class Pipeline(Command):
    def __init__(self, stages: list[Command]) -> None:
        self.stages = stages


class Negation(Command):
    def __init__(self, body: Command) -> None:
        self.body = body


class Background(Command):
    """`body &` and `coproc body`."""

    def __init__(self, body: Command) -> None:
        self.body = body


class Subshell(Command):
    def __init__(self, body: Command) -> None:
        self.body = body


class Redirected(Command):
    """A compound command with redirects."""

    def __init__(self, body: Command, redirects: list[Redirect]) -> None:
        self.body = body
        self.redirects = redirects


class If(Command):
    def __init__(self, branches: list[tuple[Command, Command]], otherwise: Command | None) -> None:
        self.branches = branches
        self.otherwise = otherwise


class While(Command):
    """`while`; also `until` and `for ((...))`, through their condition."""

    def __init__(self, condition: Command, body: Command) -> None:
        self.condition = condition
        self.body = body


class For(Command):
    """`for` and `select`. Without `words`, it loops over the positional parameters."""

    def __init__(self, name: str, words: list[Word] | None, body: Command, is_menu: bool) -> None:
        self.is_menu = is_menu
        self.name = name
        self.words = words
        self.body = body


class Case(Command):
    """Each clause is its patterns, its body and its terminator (`;;`, `;&` or `;;&`)."""

    def __init__(self, subject: Word, clauses: list[tuple[list[Word], Command, str]]) -> None:
        self.subject = subject
        self.clauses = clauses


class Function(Command):
    def __init__(self, name: str, body: Command) -> None:
        self.name = name
        self.body = body


class Conditional(Command):
    """`[[ ... ]]`, as its tests: each an operator (empty for a lone word) and its operands."""

    def __init__(self, tests: list[tuple[str, list[Word]]]) -> None:
        self.tests = tests


class Calculation(Command):
    """`(( ... ))`."""

    def __init__(self, expression: Word) -> None:
        self.expression = expression

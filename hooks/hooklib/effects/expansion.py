"""Turns words into arguments, and walks every command that expanding them would run."""

from __future__ import annotations

import os

from ..model.arguments import ANY_WORDS, ANYTHING, SOME_NAME, UNKNOWN, Arg, is_known
from ..model.effects import Run
from ..model.wildcards import has_wildcard
from ..shell import Parser
from ..shell.nodes import Arithmetic, Array, Parameter, Part, Substitution, Text, Unreadable, Word
from .analysis import Analysis
from .fields import BREAK, EXPANDED, QUOTED, TYPED, Piece, join, to_arguments
from .variables import NUMERIC, USER_NAMES, may_hold_secret
from .world import Values, World

_ACTIVE = frozenset("~{*?[")
_A_NUMBER = Arg(SOME_NAME)


class Expander:
    """Expands in one world, which `${x:=...}` and arithmetic may replace."""

    def __init__(self, analysis: Analysis, world: World) -> None:
        self.analysis = analysis
        self.world = world

    def arguments(self, word: Word) -> list[Arg]:
        self.analysis.budget.spend()
        only = word.parts[0] if len(word.parts) == 1 else None
        if isinstance(only, Text) and (only.quoted or _ACTIVE.isdisjoint(only.value)) and UNKNOWN not in only.value:
            return [Arg(only.value)]
        try:
            return self._arguments(word)
        except Exception as error:
            self.analysis.skip_part(error)
            return [ANY_WORDS]

    def _arguments(self, word: Word) -> list[Arg]:
        variants = [word.parts]
        if "{" in word.source and ("," in word.source or ".." in word.source):
            from .braces import expand_braces

            variants = expand_braces(word.parts, self.analysis.budget)
        pieces = (self._pieces(parts) for parts in variants)
        return [argument for each in pieces for argument in to_arguments(each, self.world.cwd, self.analysis)]

    def text(self, word: Word) -> Arg:
        """A word where nothing is split or globbed: an assignment, a heredoc, `[[ ]]`."""
        try:
            return join([(" ", QUOTED) if kind == BREAK else (text, kind) for text, kind in self._pieces(word.parts)])
        except Exception as error:
            self.analysis.skip_part(error)
            return ANYTHING

    def values(self, word: Word) -> Values:
        """The right side of an assignment."""
        array = word.parts[0] if len(word.parts) == 1 else None
        if not isinstance(array, Array):
            return (self.text(word),)
        values = tuple(argument for element in array.words for argument in self.arguments(element))
        if any(element.source.startswith("[") for element in array.words):
            self.analysis.gate("an array with subscripts, which are arithmetic")
            self.search_subscripts(" ".join(values))
        return values

    def calculate(self, expression: Word) -> None:
        """Arithmetic runs any `$(...)` in a subscript, even one that comes from a variable's value."""
        import re

        text = self.text(expression)
        if UNKNOWN in text:
            self.analysis.gate("arithmetic on a value that is not known")
        names = set(re.findall(r"(?a)\b[A-Za-z_]\w*", text))
        if re.search(r"\+\+|--|<<=|>>=|(?<![=!<>])=(?!=)", text):
            self.analysis.gate("arithmetic that assigns to a variable")
            self.world = self.world.setting(dict.fromkeys(names, (_A_NUMBER,)))
        values = [self.world.value(name) or ANYTHING for name in names - NUMERIC]
        if not all(value.lstrip("-").replace(SOME_NAME, "0").isdigit() for value in values):
            self.analysis.gate("arithmetic on a variable that is not known to be a number")
        for source in (f"[{text}]", *values):
            self.search_subscripts(source)

    def search_subscripts(self, text: str) -> None:
        if "[" in text and ("$(" in text or "`" in text):
            with self.analysis.budget:
                self.text(Parser("", self.analysis.budget).expanded_later(text))

    def _pieces(self, parts: list[Part]) -> list[Piece]:
        pieces: list[Piece] = []
        for part in parts:
            if isinstance(part, Text):
                # An unknown stretch in the text of `sh -c` is as good as an unquoted variable.
                pieces.append((part.value, QUOTED if part.quoted else EXPANDED if UNKNOWN in part.value else TYPED))
                continue
            kind = QUOTED if part.quoted else EXPANDED
            for index, value in enumerate(self._expansion(part)):
                self.analysis.budget.spend_on(value)
                self.analysis.budget.spend(3)
                if kind == EXPANDED and "IFS" in self.world.variables:
                    self.analysis.gate("a word split with a changed IFS")
                if index:
                    pieces.append(("", BREAK))
                pieces.append((value, EXPANDED if value.spreads else kind))
        self._check_zsh_modifiers(parts)
        if any(kind == TYPED and ":~" in text for text, kind in pieces):
            self.analysis.gate("a `~` after a colon, which is expanded in an assignment")
        if pieces and pieces[0][1] == TYPED and "~" in pieces[0][0]:
            pieces[:1] = self._tilde(pieces[0][0], ends_word=len(parts) == 1)
        return pieces

    def _check_zsh_modifiers(self, parts: list[Part]) -> None:
        for part, following in zip(parts, parts[1:]):
            if isinstance(part, Parameter) and not part.braced and isinstance(following, Text):
                start = following.value[:2]
                if start[:1] == "[" or (len(start) == 2 and start[0] == ":" and start[1] in "aAcefFghlPqQrsStuwWx&"):
                    self.analysis.gate(f"zsh reads `${part.name}{start}` as a modifier or a subscript")

    def _tilde(self, text: str, ends_word: bool) -> list[Piece]:
        before, _, after = text.partition("~")
        user, slash, rest = after.partition("/")
        if (before and not (before.endswith("=") and before[:-1].isidentifier())) or not (slash or ends_word):
            return [(text, TYPED)]
        home = self.world.value("HOME") or ANYTHING
        if user in ("+", "-"):
            home = self._lookup("PWD" if user == "+" else "OLDPWD")[0]
        elif user and user != os.path.basename(home):
            folder = os.path.expanduser("~" + user) if user.isprintable() else ""
            home = Arg(folder) if folder.startswith("/") else ANYTHING
        return [(before, TYPED), (home, QUOTED), (slash + rest, TYPED)]

    def _expansion(self, part: Part) -> Values:
        with self.analysis.budget:
            if isinstance(part, Parameter):
                return self._parameter(part)
            if isinstance(part, Substitution):
                output = self._substitution(part)
                return tuple(output.found.arguments(resplit=True)) if output.found else (output,)
            if isinstance(part, Arithmetic):
                self.calculate(part.expression)
                return (_A_NUMBER,)
            if isinstance(part, Array):
                self.values(Word([part], ""))
            elif isinstance(part, Unreadable):
                self.analysis.gate(part.why)
                if part.inner:
                    self.text(part.inner)
        return (ANYTHING,)

    def _substitution(self, part: Substitution) -> Arg:
        gate = self.analysis.gate("a process substitution" if part.process else "a command substitution")
        runs = self.analysis.effects.runs
        earlier = len(runs)
        output = self.analysis.output_of(part.script, self.world)
        if not part.process:
            gate.is_literal = len(runs) == earlier + 1 and _prints_literally(runs[-1], output)
            is_folder = [run.typed for run in runs[earlier:]] == ["pwd"] and not runs[-1].args
            gate.is_followed = gate.is_literal or is_folder or output.startswith(UNKNOWN)
            return output if output.found else Arg(output.rstrip("\n"))
        pipe = Arg("/dev/fd/63")
        pipe.content = output
        return pipe

    def _parameter(self, part: Parameter) -> Values:
        if not part.name or part.prefix == "!" or part.operator == "@":
            self.analysis.gate("a parameter expansion that is indirect, malformed or zsh's")
        values = self._select(self._lookup(part.name), part)
        operand = self._operand(part)
        if part.prefix:
            return (_A_NUMBER if part.prefix == "#" else ANYTHING,)
        if not part.operator:
            return values
        if part.operator.endswith("="):
            self.analysis.gate("an expansion that assigns to a variable")
            self.world = self.world.forgetting([part.name])
        has_default = operand and part.operator.lstrip(":") in ("-", "=")
        if has_default and not any(value and is_known(value) for value in values):
            # Of the two possible values, the default is the one that there is something to say about.
            self.analysis.gate(f"`${part.name}` may or may not be set")
            return (operand,)
        return _apply(part.operator, values, operand)

    def _operand(self, part: Parameter) -> Arg:
        if part.operand and part.operator == ":":
            self.calculate(part.operand)
        elif part.operand:
            return self.text(part.operand)
        return Arg("")

    def _select(self, values: Values, part: Parameter) -> Values:
        subscript = part.subscript.source if part.subscript else part.name
        if subscript == "@":
            return values
        if subscript == "*":
            return (Arg(" ".join(values)),) if part.quoted else values
        if part.subscript:
            self.calculate(part.subscript)
            if len(subscript) == 1 and "0" <= subscript <= "9" and max(int(subscript), 1) < len(values):
                self.analysis.gate("bash counts elements from zero, and zsh from one")
                return (values[int(subscript)],)
            return (_A_NUMBER if part.name in NUMERIC else ANYTHING,)
        if len(values) > 1:
            self.analysis.gate(f"bash reads `${part.name}` as its first element, and zsh as all of them")
        return values[:1] or (Arg(""),)

    def _lookup(self, name: str) -> Values:
        variables = self.world.variables
        if name in ("@", "*"):
            return variables.get("@", (ANY_WORDS,))
        if name in variables:
            return variables[name]
        if len(name) == 1 and name in "123456789" and "@" in variables:
            leading = variables["@"][: int(name)]
            return (ANYTHING,) if any(each.spreads for each in leading) else leading[int(name) - 1 :]
        if name == "PWD":
            return (Arg(self.world.cwd),)
        if name in NUMERIC or name in USER_NAMES:
            return (_A_NUMBER,)
        if may_hold_secret(name):
            self.analysis.gate(f"`${name}` may hold a secret")
        return (ANYTHING,)


def _prints_literally(run: Run, output: Arg) -> bool:
    if not is_known(output) or "\\" in " ".join(run.args).replace("\\n", ""):
        return False
    if run.typed != "cat":
        return run.typed in ("echo", "printf")
    if ")" not in output:
        return True
    import re

    # The bash of macOS ends the substitution at a lone `)` in a here-document, and expands what follows it.
    unpaired = re.sub(r"""(?<!\\)\([^()'"`#\\\n]*\)""", "", output)
    return not re.search(r'["`$]', unpaired.partition(")")[2])


def _apply(operator: str, values: Values, operand: Arg) -> Values:
    """The operators whose result is plain. Any other gives an unknown value."""
    if len(values) != 1 or not is_known(values[0]):
        return (ANY_WORDS if len(values) > 1 else ANYTHING,)
    value = values[0]
    if value and operator.lstrip(":") in ("-", "=", "?"):
        return values
    if operand.exact and not has_wildcard(operand) and "\\" not in operand:
        if operator in ("%", "%%"):
            trimmed = Arg(value.removesuffix(operand))
            trimmed.named_by_a_file, trimmed.pattern = value.named_by_a_file, value.pattern
            return (trimmed,)
        if operator in ("#", "##") and not value.pattern:
            return (Arg(value.removeprefix(operand)),)
    return (ANYTHING,)

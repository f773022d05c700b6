"""Reads words: every form of quoting, and the expansions inside them."""

from __future__ import annotations

from .cursor import METACHARACTERS, ORDINARY, Cursor, ShellSyntaxError, only, stops_at
from .escapes import ends_in_escape, unescape, unquote
from .limits import Budget
from .nodes import Arithmetic, Parameter, Part, Script, Substitution, Text, Unreadable, Word

NAME = only("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_")
_UNQUOTED = stops_at("\\'\"$`(){}[]<>")
_QUOTED = stops_at('\\"$`')
_SPECIAL_PARAMETERS = frozenset("@*#?-$!0123456789")
_DEFAULTING = (":-", ":=", ":+", ":?", "-", "=", "+", "?")
_OPERATORS = (*_DEFAULTING, "##", "#", "%%", "%", "//", "/", "^^", "^", ",,", ",", ":", "@")


class WordReader(Cursor):
    """The grammar supplies the two methods that read the commands nested in a word."""

    def __init__(self, text: str, budget: Budget) -> None:
        super().__init__(text, budget)
        self.in_conditional = False
        # `((` is read again when it turns out not to be arithmetic; nested, that would be exponential.
        self._not_arithmetic: set[int] = set()

    def script(self) -> Script:
        raise NotImplementedError

    def commands_in_parentheses(self) -> Script:
        raise NotImplementedError

    def word(self, regex: bool = False) -> Word:
        """Read up to a metacharacter. On the right of `=~`, groups and `|` belong to the word."""
        start = self.position
        parts: list[Part] = []
        while True:
            self.budget.spend(2)
            text = self.take_run(ORDINARY)
            if text:
                parts.append(Text(text, quoted=False))
            character = self.peek()
            if character not in METACHARACTERS:
                self._special(parts, quoted=False)
            elif character in " \n" or not self._metacharacter_in_word(parts, regex):
                return Word(parts, self.text[start : self.position])

    def _metacharacter_in_word(self, parts: list[Part], regex: bool) -> bool:
        if self.take_any(("<(", ">(")):
            parts.append(Substitution(self.commands_in_parentheses(), quoted=False, process=True))
        elif regex and self.take("|"):
            parts.append(Text("|", quoted=False))
        elif (regex or _takes_glob_group(parts)) and self.take("("):
            group = self.enclosed("(", ")", quoted=False)
            # Bash counts the parentheses inside `${...}` too, and we do not.
            if self.in_conditional and not ("${" in group.source and ")" in group.source.partition("${")[2]):
                parts += [Text("(", quoted=False), *group.parts, Text(")", quoted=False)]
            else:
                parts.append(Unreadable("a pattern that plain bash may read differently", group))
        else:
            return False
        return True

    def _special(self, parts: list[Part], quoted: bool) -> None:
        """Read what a backslash, a quote, `$` or a backtick starts."""
        character = self.peek()
        self.position += 1
        if character == "\\":
            escaped = self.text[self.position : self.position + 1]
            self.position += len(escaped)
            parts.append(Text(escaped or "\\", quoted=True))
        elif character == "'":
            parts.append(Text(self._up_to("'", escapable=False), quoted=True))
        elif character == '"':
            self._expanding_text(parts, closer='"')
        elif character == "`":
            parts.append(self._backticks(quoted, escapes="$`\\"))
        elif self.take("'"):
            parts.append(Text(unescape(self._up_to("'", escapable=True)).partition("\0")[0], quoted=True))
        elif self.take('"'):
            self._expanding_text(parts, closer='"')
        else:
            parts.append(self._dollar(quoted))

    def _up_to(self, closer: str, escapable: bool) -> str:
        start = search_from = self.position
        while True:
            end = self.text.find(closer, search_from)
            if end < 0:
                raise ShellSyntaxError(f"no closing {closer}")
            piece = self.text[search_from:end]
            if not escapable or not ends_in_escape(piece):
                self.position = end + 1
                self.budget.spend(piece.count("\\") // 4 if escapable else 0)
                return self.text[start:end]
            search_from = end + 1
            self.budget.spend()

    def _expanding_text(self, parts: list[Part], closer: str) -> None:
        """Read the inside of double quotes or, with no `closer`, the body of a heredoc."""
        escapes = "$`\\" + closer
        pieces: list[str] = []
        count = len(parts)
        while True:
            pieces.append(self.take_run(_QUOTED))
            character = self.peek()
            self.position += len(character)
            if character == closer:
                break
            if not character:
                raise ShellSyntaxError('no closing "')
            if character in "$`":
                self.budget.spend()
                if any(pieces):
                    parts.append(Text("".join(pieces), quoted=True))
                pieces = []
                parts.append(self._dollar(quoted=True) if character == "$" else self._backticks(True, escapes))
            elif character == "\\" and (escaped := self.text[self.position : self.position + 1]):
                self.position += 1
                pieces.append(escaped if escaped in escapes else "\\" + escaped)
            else:
                pieces.append(character)
            if len(pieces) % 4 == 0:
                self.budget.spend()
        if any(pieces) or len(parts) == count:
            parts.append(Text("".join(pieces), quoted=True))

    def expanded_later(self, text: str) -> Word:
        """Read text that bash only parses when it expands it, so that an error there stops no other command."""
        parts: list[Part] = []
        try:
            with self.budget:
                type(self)(text, self.budget)._expanding_text(parts, closer="")
        except ShellSyntaxError as error:
            parts.append(Unreadable(f"a broken expansion ({error})"))
        return Word(parts, text)

    def _backticks(self, quoted: bool, escapes: str) -> Part:
        source = unquote(self._up_to("`", escapable=True), escapes)
        with self.budget:
            return Substitution(type(self)(source, self.budget).script(), quoted)

    def _dollar(self, quoted: bool) -> Part:
        expression = self.arithmetic()
        if expression:
            return Arithmetic(expression, quoted)
        if self.take("("):
            return Substitution(self.commands_in_parentheses(), quoted)
        if self.take("["):
            return Arithmetic(self.enclosed("[", "]", quoted=True), quoted)
        if self.take("{"):
            return self._braced_parameter(quoted)
        name = self._special_parameter() or self.take_run(NAME)
        if not name and not quoted and self.sees("~", "=", "^", "+"):
            return Unreadable("a parameter expansion with one of zsh's flags")
        return Parameter(name, quoted) if name else Text("$", quoted)

    def _special_parameter(self) -> str:
        character = self.peek()
        return character if character in _SPECIAL_PARAMETERS and self.take(character) else ""

    def _braced_parameter(self, quoted: bool) -> Part:
        prefix = "" if self.sees("#}", "!}") else self.take_any(("#", "!"))
        name = self.take_run(NAME) or ("" if self.sees("$(", "${", "$[", "$'", '$"') else self._special_parameter())
        parameter = Parameter(name, quoted, braced=True)
        parameter.prefix = prefix
        if self.take("["):
            parameter.subscript = self.enclosed("[", "]", quoted=True, give_up_at="}")
        parameter.operator = self.take_any(_OPERATORS)
        # In an offset, and in a default inside double quotes, single quotes do not stop expansion.
        in_quotes = parameter.operator == ":" or (quoted and parameter.operator in _DEFAULTING)
        operand = self.enclosed("", "}", in_quotes)
        parameter.operand = operand if operand.parts else None
        if parameter.operand and not parameter.operator:
            parameter.name = ""
        return parameter

    def arithmetic(self) -> Word | None:
        """Read `((...))`, unless those are two separate parentheses."""
        start = self.position
        if start in self._not_arithmetic or not self.take("(("):
            return None
        expression = self.enclosed("(", ")", quoted=True)
        if self.take(")"):
            return expression
        if self.peek() == "\n" and self.text[start - 1 : start] != "$":
            raise ShellSyntaxError("`((` is closed by one parenthesis at the end of a line")
        self._not_arithmetic.add(start)
        self.position = start
        return None

    def enclosed(self, opener: str, closer: str, quoted: bool, give_up_at: str = "") -> Word:
        """Read up to the `closer` that matches an `opener` already taken."""
        start, depth = self.position, 0
        parts: list[Part] = []
        with self.budget:
            while True:
                self.budget.spend(2)
                text = self.take_run(_UNQUOTED)
                if text:
                    parts.append(Text(text, quoted))
                character = self.peek()
                if not character:
                    raise ShellSyntaxError(f"no closing {closer}")
                if character == give_up_at or (character == closer and not depth):
                    word = Word(parts, self.text[start : self.position])
                    self.take(closer)
                    return word
                if character == opener:
                    depth += 1
                elif character == closer:
                    depth -= 1
                self._enclosed_part(parts, character, quoted)

    def _enclosed_part(self, parts: list[Part], character: str, quoted: bool) -> None:
        if character in "\\'\"$`":
            requoted = quoted and self.sees("'", "$'")
            self._special(parts, quoted)
            last = parts[-1]
            if requoted and isinstance(last, Text):
                parts[-1:] = self.expanded_later(f"'{last.value}'").parts
        elif not quoted and self.take_any(("<(", ">(")):
            parts.append(Substitution(self.commands_in_parentheses(), quoted=False, process=True))
        else:
            self.position += 1
            parts.append(Text(character, quoted))


def _takes_glob_group(parts: list[Part]) -> bool:
    last = parts[-1] if parts else None
    return isinstance(last, Text) and not last.quoted and (last.value[-1] in "?+@!" or "*" in last.value)

"""Reads simple commands: assignments, words, redirects and the heredocs that follow their line."""

from __future__ import annotations

from .cursor import ORDINARY
from .escapes import ends_in_escape
from .limits import STEPS_PER_COMMAND, Budget
from .nodes import Array, Assignment, Part, Redirect, Simple, Text, Word
from .words import NAME, WordReader

_REDIRECTS = ("<<<", "<<-", "<<", "<&", "<>", "<", ">>", ">&", ">|", ">", "&>>", "&>")
# The only commands whose arguments may be array assignments.
_DECLARING = frozenset(("alias", "declare", "eval", "export", "let", "local", "readonly", "typeset"))


class SimpleCommandReader(WordReader):
    def __init__(self, text: str, budget: Budget) -> None:
        super().__init__(text, budget)
        self.open_heredocs: list[Redirect] = []
        self.in_substitution = False

    def simple_command(self) -> Simple:
        self.budget.spend(STEPS_PER_COMMAND)
        command = Simple([], [], [])
        while self.skip_blanks() not in "\n;|)":
            if command.words and self._plain_argument(command):
                continue
            redirect = self.redirect(after_command=bool(command.words))
            if redirect:
                command.redirects.append(redirect)
            elif not self.at_word():
                break
            elif command.words:
                command.words.append(self._argument(command.words[0].source in _DECLARING))
            else:
                self._assignment_or_first_word(command)
        if not (command.words or command.assignments or command.redirects):
            raise self.unexpected()
        return command

    def _plain_argument(self, command: Simple) -> bool:
        """A short cut for most arguments: ordinary characters up to a space or the end of the line."""
        start = self.position
        text = self.take_run(ORDINARY)
        if text and self.peek() in " \n":
            self.budget.spend(2)
            command.words.append(Word([Text(text, quoted=False)], text))
            return True
        self.position = start
        return False

    def _assignment_or_first_word(self, command: Simple) -> None:
        start = self.position
        name = self.take_run(NAME)
        is_name = name.isidentifier()
        subscript = self.enclosed("[", "]", quoted=False) if is_name and self.take("[") else None
        operator = self.take_any(("=", "+=")) if is_name else ""
        if operator:
            command.assignments.append(Assignment(name, subscript, operator == "+=", self._value()))
        elif subscript:
            command.words.append(self._rest_after_subscript(start, name, subscript))
        else:
            self.position = start
            command.words.append(self.word())

    def _rest_after_subscript(self, start: int, name: str, subscript: Word) -> Word:
        parts = [Text(f"{name}[", quoted=False), *subscript.parts, Text("]", quoted=False), *self.word().parts]
        return Word(parts, self.text[start : self.position])

    def _element(self) -> Word:
        start = self.position
        if self.take("["):
            return self._rest_after_subscript(start, "", self.enclosed("[", "]", quoted=False))
        return self.word()

    def _argument(self, may_be_array: bool) -> Word:
        word = self.word()
        if may_be_array and word.source.endswith("=") and self.sees("("):
            value = self._value()
            return Word(word.parts + value.parts, word.source + value.source)
        return word

    def _value(self) -> Word:
        start = self.position
        parts: list[Part] = []
        if self.take("("):
            words = []
            self.skip_newlines()
            while self.at_word():
                words.append(self._element())
                self.skip_newlines()
            self.expect(")")
            parts.append(Array(words))
        parts += self.word().parts
        return Word(parts, self.text[start : self.position])

    def redirect(self, after_command: bool = True) -> Redirect | None:
        first = self.skip_blanks()
        if first not in "0123456789{<>&":
            return None
        start = self.position
        descriptor = self._descriptor()
        operator = "" if self.sees("<(", ">(") else self.take_any(_REDIRECTS)
        if not operator:
            self.position = start
            return None
        self.budget.spend(STEPS_PER_COMMAND)
        if not self.at_word() or (operator not in ("<&", ">&") and self._sees_descriptor()):
            raise self.unexpected()
        touches_operator = self.text[self.position - 1] > " "
        forced = self._zsh_forced_target(after_command) if ">" in operator and touches_operator else None
        closes = operator in ("<&", ">&") and self.take("-")
        redirect = Redirect(descriptor, operator, Word([Text("-", False)], "-") if closes else forced or self.word())
        if operator in ("<<", "<<-"):
            self.open_heredocs.append(redirect)
        return redirect

    def _descriptor(self) -> str:
        """The `2` or `{name}` right before `<` or `>`."""
        token = self.peek_token()
        is_variable = token[:1] == "{" and token[-1] == "}" and token[1:-1].isidentifier()
        if (token.isdigit() and token.isascii()) or is_variable:
            start = self.position
            if self.take(token) and self.peek() in ("<", ">"):
                return token
            self.position = start
        return ""

    def _sees_descriptor(self) -> bool:
        start = self.position
        found = self._descriptor()
        self.position = start
        return bool(found)

    def _zsh_forced_target(self, after_command: bool) -> Word | None:
        """The file of zsh's `>! file`. Bash writes to `!` instead, and keeps `file` as a word."""
        start = self.position
        if not self.take("!"):
            return None
        rest = self.position
        if not self.at_word() or self._sees_descriptor():
            self.position = start
            return None
        is_separate = self.position > rest
        target = self.word()
        if is_separate and not after_command:
            self.position = rest  # for bash that word is the program
        return target

    def newline(self) -> bool:
        """Move past a newline, and past the bodies of the heredocs opened before it."""
        if self.skip_blanks() != "\n":
            return False
        self.position += 1
        self.budget.spend()
        self.read_heredocs()
        return True

    def skip_newlines(self) -> None:
        while self.newline():
            pass

    def read_heredocs(self) -> None:
        heredocs, self.open_heredocs = self.open_heredocs, []
        for redirect in heredocs:
            delimiter, quoted = _delimiter(redirect.target)
            body = self._heredoc_body(delimiter, quoted, strip_tabs=redirect.operator == "<<-")
            redirect.target = Word([Text(body, quoted=True)], body) if quoted else self.expanded_later(body)

    def _heredoc_body(self, delimiter: str, quoted: bool, strip_tabs: bool) -> str:
        lines: list[str] = []
        joins_lines = self._has_continuations and not quoted
        while self.position < len(self.text):
            if not joins_lines and not strip_tabs:
                lines.append(self._lines_before(delimiter))
            start = self.position
            whole = self._line(joins_lines)
            line = whole.lstrip("\t") if strip_tabs else whole
            if delimiter in (line, whole):
                break
            if self.in_substitution and line.startswith(delimiter) and ")" in line[len(delimiter) :]:
                # Bash lets the parenthesis that closes `$(` share the delimiter's line.
                self.position = start + len(whole) - len(line) + len(delimiter)
                break
            lines.append(line + "\n")
            self.budget.spend()
        return "".join(lines)

    def _lines_before(self, text: str) -> str:
        """Move past the whole lines up to the next one that starts with `text`, or up to the last."""
        start = self.position
        end = self.text.find("\n" + text, start - 1)
        self.position = max(start, (end if end >= 0 else self.text.rfind("\n", start, -1)) + 1)
        return self.text[start : self.position]

    def _line(self, join_continuations: bool) -> str:
        pieces: list[str] = []
        while True:
            end = self.end_of_line()
            line = self.text[self.position : end]
            self.position = min(end + 1, len(self.text))
            if not join_continuations or not ends_in_escape(line) or end == len(self.text):
                return "".join([*pieces, line])
            pieces.append(line[:-1])
            self.budget.spend()


def _delimiter(word: Word) -> tuple[str, bool]:
    """A heredoc's delimiter, which is never expanded, and whether any of it was quoted."""
    texts = [part for part in word.parts if isinstance(part, Text)]
    if len(texts) == len(word.parts):
        return "".join(text.value for text in texts), any(text.quoted for text in texts)
    import re

    quoting = r"""(?s)\\(.)|'([^']*)'|"((?:\\.|[^"\\])*)\""""
    delimiter, quotes = re.subn(quoting, lambda match: "".join(match.groups("")), word.source)
    return delimiter, quotes > 0

"""A position in shell text. Bash removes backslash-newline before it forms tokens, and so does this."""

from __future__ import annotations

from .limits import Budget

METACHARACTERS = " \t\n|&;()<>"
CONTINUATION = "\\\n"


def stops_at(characters: str) -> bytes:
    """A class of characters for `take_run`: a translation table that turns each of `characters` into 1."""
    table = bytearray(256)
    for character in characters:
        table[ord(character)] = 1
    return bytes(table)


def only(characters: str) -> bytes:
    return stops_at(characters).translate(b"\1" + bytes(255))


# Characters with no special meaning in an unquoted word.
ORDINARY = stops_at(METACHARACTERS + "\\'\"$`")
_BLANKS = only(" \t")


class ShellSyntaxError(Exception):
    """Bash would refuse this text."""


class Cursor:
    def __init__(self, text: str, budget: Budget) -> None:
        budget.spend_on(text)
        self.text = text
        self.position = 0
        self.budget = budget
        self._has_continuations = CONTINUATION in text
        self._last_token = -1, ""
        self._stops: dict[bytes, bytes] = {}

    def peek(self) -> str:
        """The next character; empty at the end."""
        if self._has_continuations:
            while self.text.startswith(CONTINUATION, self.position):
                self.position += 2
                self.budget.spend()
        return self.text[self.position : self.position + 1]

    def take(self, expected: str) -> bool:
        """Move past `expected` if it comes next."""
        start = self.position
        if self.text.startswith(expected, start):
            self.position += len(expected)
            return True
        if not self._has_continuations:
            return False
        for character in expected:
            if self.peek() != character:
                self.position = start
                return False
            self.position += 1
        return True

    def take_any(self, choices: tuple[str, ...]) -> str:
        """Move past the first of `choices` that comes next, and return it."""
        first = self.peek()
        for choice in choices:
            if choice[0] == first and self.take(choice):
                return choice
        return ""

    def sees(self, *choices: str) -> bool:
        start = self.position
        found = self.take_any(choices)
        self.position = start
        return bool(found)

    def take_run(self, kind: bytes) -> str:
        """Move past a run of characters of one class, which continuations may interrupt."""
        stops = self._stops.get(kind)
        if stops is None:
            # One byte for each character, so `find` does a regular expression's job without importing `re`.
            stops = self._stops[kind] = self.text.encode("ascii", "replace").translate(kind) + b"\1"
        start = self.position
        self.position = stops.find(1, start)
        if not self._has_continuations:
            return self.text[start : self.position]
        while self.text.startswith(CONTINUATION, self.position):
            self.position = stops.find(1, self.position + 2)
            self.budget.spend()
        return self.text[start : self.position].replace(CONTINUATION, "")

    def skip_blanks(self) -> str:
        """Move past spaces and a comment, and return the character after them."""
        character = self.peek()
        if character == " ":  # nearly always a single one
            self.position += 1
            character = self.peek()
        if character == " " or character == "\t":
            self.take_run(_BLANKS)
            character = self.peek()
        if character != "#":
            return character
        self.position = self.end_of_line()
        return self.peek()

    def end_of_line(self) -> int:
        end = self.text.find("\n", self.position)
        return len(self.text) if end < 0 else end

    def at_word(self) -> bool:
        character = self.skip_blanks()
        return character not in METACHARACTERS or (character in ("<", ">") and self.sees("<(", ">("))

    def peek_token(self) -> str:
        """The next word if it is all ordinary characters, as a reserved word must be."""
        if self.position == self._last_token[0]:
            return self._last_token[1]
        self.skip_blanks()
        start = self.position
        token = self.take_run(ORDINARY)
        following = self.peek()
        whole = following in METACHARACTERS and not (following in ("<", ">") and self.sees("<(", ">("))
        self.position = start
        self._last_token = start, token if whole else ""
        return self._last_token[1]

    def take_token(self, token: str) -> bool:
        return self.peek_token() == token and self.take(token)

    def expect_token(self, token: str) -> None:
        if not self.take_token(token):
            raise self.unexpected()

    def expect(self, operator: str) -> None:
        self.skip_blanks()
        if not self.take(operator):
            raise self.unexpected()

    def unexpected(self) -> ShellSyntaxError:
        found = self.peek_token() or self.peek()
        names = {"": "end of the command", "\n": "end of the line"}
        return ShellSyntaxError(f"unexpected {names.get(found, f'`{found[:40]}`')}")

"""`sed`, and enough of its language to tell whether a script reads, writes or runs anything."""

from __future__ import annotations

from ..shell.escapes import ends_in_escape
from .declaration import ANYTHING, SOME_NAME, UNKNOWN, Call, Parsed, Program

_DIGITS = "0123456789" + SOME_NAME


class _Unreadable(Exception):
    pass


class _Script:
    def __init__(self, call: Call, text: str) -> None:
        self.call = call
        self.text = text
        self.position = 0

    def read(self) -> None:
        while True:
            self._skip(" \t\n;")
            if self.position >= len(self.text):
                return
            self._address()
            if self._skip(",") == ",":
                self._address()
            self._skip("! \t")
            self._command(self._next())

    def _next(self) -> str:
        if self.position >= len(self.text):
            raise _Unreadable
        self.position += 1
        return self.text[self.position - 1]

    def _skip(self, characters: str) -> str:
        start = self.position
        while self.position < len(self.text) and self.text[self.position] in characters:
            self.position += 1
        return self.text[start : self.position]

    def _until(self, enders: str) -> str:
        start = self.position
        while self.position < len(self.text) and self.text[self.position] not in enders:
            self.position += 1
        return self.text[start : self.position]

    def _address(self) -> None:
        self._skip(" \t")
        if self.text.startswith(("/", "\\"), self.position):
            opener = self._next()
            self._delimited(self._next() if opener == "\\" else opener, is_regex=True)
            self._skip("IM")
        self._skip(_DIGITS + "$+~ \t")

    def _delimited(self, delimiter: str, is_regex: bool) -> None:
        if delimiter in "\n\\[]" or not delimiter.isascii():
            raise _Unreadable
        while (character := self._next()) != delimiter:
            if character == "\\":
                self._next()
            elif character == "\n":
                raise _Unreadable
            elif character == "[" and is_regex:
                self._brackets()

    def _brackets(self) -> None:
        """The delimiter has no meaning inside a bracket expression."""
        for leading in "^]":  # in `[]a]` and `[^]a]`, the first `]` closes nothing
            if self.text.startswith(leading, self.position):
                self.position += 1
        while (character := self._next()) != "]":
            if character == "\n":
                raise _Unreadable
            if character == "[" and self.text.startswith((":", ".", "="), self.position):
                kind = self._next()
                if not self._until("]\n").endswith(kind):
                    raise _Unreadable
                self._next()

    def _command(self, command: str) -> None:
        if command in "sy":
            self._substitution(command)
        elif command in "aic":
            while ends_in_escape(self._until("\n")) and self.position < len(self.text):
                self._next()
        elif command in ":btT":
            self._skip(" \t")
            self._label()
        elif command in "qQl":
            self._skip(_DIGITS + " ")
        elif command in "#rRwWe":
            self._rest_of_line(command, self._until("\n").lstrip())
        elif command not in "{}=dDgGhHnNpPxzF":
            raise _Unreadable

    def _label(self) -> None:
        """To BSD the whole line is the label, so nothing that starts on it may go on in the next line."""
        self._until(" \t\n;}#")
        line_end = self.text.find("\n", self.position)
        if line_end > 0 and self.text[line_end - 1] == "\\":
            raise _Unreadable

    def _substitution(self, command: str) -> None:
        delimiter = self._next()
        self._delimited(delimiter, is_regex=command == "s")
        self._delimited(delimiter, is_regex=False)
        # What follows is read as a command, which also covers the `w` flag.
        if "e" in self._skip(_DIGITS + "gpiImMe \t"):
            self.call.unknown("the `e` flag of `sed` runs the line as a command")

    def _rest_of_line(self, command: str, operand: str) -> None:
        if command in "rR":
            self.call.reads(operand)
        elif command in "wW":
            self.call.writes(operand, "overwrite")
        elif command == "e":
            self.call.unknown("the `e` command of `sed` runs a command")
            self.call.runs_script(operand)


def _sed(call: Call, parsed: Parsed) -> None:
    files, scripts = parsed.operands, parsed.values("-e")
    in_place = parsed.values("-i", "-I")
    if in_place == [""] and files and (not files[0] or (files[0][:1] == "." and files[0][1:].isalnum() and files[1:])):
        files = files[1:]  # BSD's `-i ''` and `-i .bak`
    if not scripts and not parsed.has("-f"):
        scripts, files = files[:1], files[1:]
    elif parsed.late:
        call.unknown("`sed`: BSD and GNU disagree on which word is the script")
    text = "\n".join(scripts)
    call.spend_on(text, 4)
    if UNKNOWN in text or any(script.pattern for script in scripts):
        call.unknown("the `sed` script is only known at run time")
    try:
        _Script(call, text).read()
    except _Unreadable:
        call.unknown("the `sed` script could not be read")
    for file in files:
        call.reads(file)
    if in_place:
        for file in files or [ANYTHING]:
            call.writes(file, "in-place")


PROGRAMS = [
    Program(
        "sed gsed",
        """-n|--quiet|--silent -e|--expression= -E|-r|--regexp-extended -s|--separate -u|--unbuffered -z|--null-data
        --posix --debug --sandbox""",
        "-i|--in-place=? -I=? -f|--file=read -l|--line-length= --follow-symlinks",
        order="both",
        queries="--version --help",
        then=_sed,
        note="A literal script without `w`, `W` or `e`.",
    )
]

"""The shell's builtins that print, test or wait. Those that change its state are in `effects/builtins.py`."""

from __future__ import annotations

from ..shell.escapes import unescape
from .declaration import SOME_NAME, UNKNOWN, Arg, Call, Parsed, Program

_BINARY_TESTS = frozenset("= == != < > -eq -ne -lt -le -gt -ge -nt -ot -ef -a -o".split())


def _printed(word: Arg) -> str:
    # A glob prints file names, and we may have counted too many of them.
    return f"{word}{UNKNOWN}" if word.pattern else word


def _list_globs(call: Call, words: list[Arg]) -> None:
    for word in words:
        if word.pattern:
            call.lists(word)


def _echo(call: Call, parsed: Parsed) -> None:
    words, flags = parsed.operands, ""
    count = 0
    while count < len(words) and words[count][:1] == "-" and words[count][1:] and not words[count][1:].strip("neE"):
        flags += words[count]
        count += 1
    _list_globs(call, words)
    text = " ".join(map(_printed, words[count:]))
    if "\\" in text:  # zsh and dash read escapes even without -e, so both readings count
        text = f"{unescape(text)}\n{UNKNOWN}" + ("" if "e" in flags else f"\n{text}")
    call.output = Arg(text + ("" if "n" in flags else "\n"))


def _printf(call: Call, parsed: Parsed) -> None:
    import re

    for name in parsed.values("-v"):
        call.sets_variable(name)
    if not parsed.operands:
        return
    template, *values = parsed.operands
    _list_globs(call, values)
    pieces = re.split(r"(%[-+ #0-9.*']*[A-Za-z%(]?)", str(template))
    conversions = {piece[-1] for piece in pieces[1::2]} | ({"d"} if "*" in "".join(pieces[1::2]) else set())
    # `%n` assigns, and zsh evaluates a number's argument as arithmetic.
    evaluates = conversions - set("sbqc%") and any(UNKNOWN in value or "[" in value or "=" in value for value in values)
    if not template.exact or evaluates or not conversions <= set("sbqc%diouxXeEfFgG"):
        call.gate("`printf` with this format can assign to a variable")
    elif set(pieces[1::2]) <= {"%s", "%b", "%%"}:
        call.recorder.budget.spend((len(pieces) + len(template) // 100) * (1 + len(values)))
        call.output = Arg(_format(pieces, [_printed(value) for value in values]))


def _format(pieces: list[str], values: list[str]) -> str:
    output, waiting = [], values[::-1]
    while True:
        for index, piece in enumerate(pieces):
            if index % 2 == 0:
                output.append(unescape(piece))
            elif piece == "%%":
                output.append("%")
            elif waiting:
                output.append(waiting.pop() if piece == "%s" else unescape(waiting.pop()))
        if len(waiting) in (0, len(values)):
            return "".join(output)


def _test(call: Call, parsed: Parsed) -> None:
    """`-v 'a[$(command)]'` runs the command, so no word may be `-v` or turn out to be."""
    words = parsed.operands
    for word, following in zip(words, [*words[1:], "]"]):
        is_operand = following == "]" or following in _BINARY_TESTS
        if word.spreads or ((word.may_be_option or word.named_by_a_file) and not is_operand):
            call.gate("a word in this test could be an operator")
        elif word in ("-v", "-R", "-t") and not following.replace("_", "").isalnum():
            call.gate(f"`{word}` evaluates its operand")
            call.evaluates_subscripts(following)


def _pwd(call: Call, parsed: Parsed) -> None:
    call.output = Arg(call.cwd + "\n")


def _sleep(call: Call, parsed: Parsed) -> None:
    if not all(word.replace(SOME_NAME, "0")[:1] in tuple("0123456789.") for word in parsed.operands):
        call.unknown("`sleep` for a time that is not a number")


PROGRAMS = [
    Program("echo", order="none", then=_echo, note="Any text."),
    Program("printf", other="-v=", order="first", then=_printf, note="A literal format without `%n`."),
    Program("true false :", order="none", operands="text*"),
    Program("pwd", "-L -P", operands="", then=_pwd),
    Program("test [", order="none", then=_test, note="Any test but `-v` on an array's element."),
    Program("type", "-a -f -p -P -t", operands="text*"),
    Program("hash", "-r -l -t"),
    Program("wait", "-n -f", operands="text*"),
    Program("sleep", then=_sleep, note="A number of seconds."),
]

"""`awk`, and enough of its language to tell a comparison from a redirect."""

from __future__ import annotations

import re

from .declaration import UNKNOWN, Call, Parsed, Program

_TOKEN = r'(?s)(?:[ \t]|\\\n|#[^\n]*)*("(?:\\.|[^"\\\n])*"|[\w.]+|\|\||&&|>>|>=|\+\+|--|.|$)'
_REGEX_END = r"(?:\\.|\[\^?\]?(?:\[:\w+:\]|\\.|[^]/\\\n])*\]|[^[/\\\n])*/"
# They run commands, load code, read other files or print the environment.
_UNSAFE = frozenset(("system", "getline", "|", "@", "ENVIRON", "ARGV", "ARGC", "SYMTAB", "extension"))
_KEYWORDS = frozenset(("print", "printf", "return", "else", "do", "in", "case", "exit"))
_CONDITION_END = "condition)"


def _is_value(token: str) -> bool:
    ends_like_one = token[-1:] in tuple(')]"_./') or token[-1:].isalnum()
    return ends_like_one and token not in _KEYWORDS and token != _CONDITION_END


def _tokens(text: str) -> list[str] | None:
    """None where awks could disagree on whether a slash divides or starts a regular expression."""
    tokens, openers, position = ["\n"], [], 0
    while (match := re.compile(_TOKEN).match(text, position)) and match[1]:
        token, position, last = match[1], match.end(), tokens[-1]
        if token == '"' or (token == "/" and last in ("++", "--", "length", "getline", "$")):
            return None
        if token == "/" and not _is_value(last):
            regex = re.compile(_REGEX_END).match(text, position)
            if not regex:
                return None
            token, position = "/regex/", regex.end()
        elif token == "/":
            token = "/ "
        elif token == "(":
            openers.append(last)
        elif token == ")" and openers and openers.pop() in ("if", "while", "for"):
            token = _CONDITION_END
        tokens.append(token)
    return [*tokens, "\n"]


def _redirect_targets(tokens: list[str]) -> list[list[str]]:
    """The expression after each `>` or `>>` that belongs to a `print` and is outside parentheses."""
    targets: list[list[str]] = []
    depth: int | None = None
    for index, token in enumerate(tokens):
        if token in ("print", "printf"):
            depth = 0
        elif depth is None:
            continue
        elif token in (";", "}") or (token == "\n" and depth == 0 and _is_value(tokens[index - 1])):
            depth = None
        elif token in (">", ">>", ">=") and depth <= 0:
            following = tokens[index + 1 : index + 30]
            end = next((at for at, each in enumerate(following) if each in (";", "}", "\n")), None)
            targets.append([each for each in following[:end] if each not in ("(", ")")])
        elif token in ("(", "["):
            depth += 1
        elif token in (")", "]"):
            depth -= 1
    return targets


def _text(expression: list[str], variables: dict[str, str]) -> str:
    return "".join(token[1:-1] if token[0] == '"' else variables.get(token, UNKNOWN) for token in expression)


def _read_program(call: Call, text: str, variables: dict[str, str]) -> None:
    call.spend_on(text, 10)
    tokens = _tokens(text)
    if tokens is None:
        call.unknown("the `awk` program could not be read")
        return
    for index, token in enumerate(tokens):
        if token in _UNSAFE or (token[0].isdigit() and any(name in token for name in (*_UNSAFE, "print"))):
            call.unknown(f"the `awk` program uses `{token}`")
        command = tokens[index + 2 : index + 3] if token == "system" else tokens[index + 1 : index + 2]
        if token in ("system", "|") and command and command[0][0] == '"':
            following = tokens[index + (3 if token == "system" else 2)]
            call.runs_script(command[0][1:-1] + ("" if following in ")};\n" else UNKNOWN))
    for target in _redirect_targets(tokens):
        call.writes(_text(target, variables) or UNKNOWN, "overwrite")


def _awk(call: Call, parsed: Parsed) -> None:
    programs, operands = parsed.values("-e"), parsed.operands
    if not programs and not parsed.has("-f", "-E"):
        programs, operands = operands[:1], operands[1:]
    if any(word in ("--field-separator", "--assign") for word in call.args):
        call.unknown("the `awk` of macOS skips a long option, and runs its value as the program")
    settings = [word.partition("=") for word in parsed.values("-v") + operands]
    variables = {name: value for name, equals, value in settings if equals and name.isidentifier()}
    if not _UNSAFE.isdisjoint(variables) or any(word.spreads for word in operands):
        call.unknown("`awk`: an operand changes which files it reads")
    for program in programs:
        if not program.exact:
            call.unknown("the `awk` program is only known at run time")
        _read_program(call, program, variables)
    in_place = any(name.startswith("inplace") for name in parsed.values("-i"))
    for file in [word for word in operands if "=" not in word or word.partition("=")[0] not in variables]:
        call.reads(file)
        if in_place:
            call.writes(file, "in-place")
    if in_place and not operands:
        call.writes(UNKNOWN, "in-place")


PROGRAMS = [
    Program(
        "awk gawk mawk nawk",
        "-F|--field-separator= -v|--assign=",
        "-f|--file=read -E|--exec=read -e|--source= -i|--include= -l|--load= -W= -o=? -p=? -d=? -D=?",
        order="first",
        queries="--version --help",
        then=_awk,
        note="A literal program without `system`, `getline`, pipes, redirects, `ENVIRON` or `ARGV`.",
    )
]

"""Shells, which run text given with `-c` or on their input."""

from __future__ import annotations

from .declaration import Arg, Call, Hazard, Parsed, Program

_SAFE_OPTIONS = frozenset(("c", "e", "u", "x", "pipefail", "errexit", "nounset", "--noprofile", "--norc"))


def shell_options(words: list[Arg]) -> tuple[set[str], list[Arg]]:
    """Unlike other programs, a shell takes `+x`, and the value of an `o` anywhere in a cluster is the next word."""
    options: set[str] = set()
    waiting = words[::-1]
    while waiting and waiting[-1].startswith(("-", "+")):
        word = waiting.pop()
        if word in ("-", "--"):
            break
        names = [word] if word.startswith("--") else list(word[1:])
        for name in names:
            takes_value = name in ("o", "O", "--rcfile", "--init-file") and waiting
            options.add(waiting.pop() if takes_value else name)
            if takes_value and name != "o":
                options.add(name)
    return options, waiting[::-1]


def _shell(call: Call, parsed: Parsed) -> None:
    options, operands = shell_options(parsed.operands)
    if len(operands) == 1 and parsed.operands == ["-n", *operands] and not operands[0].may_be_option:
        call.reads(operands[0])  # an error message quotes the line
        return
    if not options <= _SAFE_OPTIONS or "c" not in options or any(word.spreads for word in parsed.operands):
        call.unknown(f"`{call.run}` runs a script, or reads its start-up files")
    if call.name != "bash" and "c" in options and operands:
        _check_dialect(call, operands[0])
    if "n" in options and not any(word.startswith("+") for word in parsed.operands):
        return
    if "c" in options:
        if operands:
            call.runs_script(operands[0], operands[1:], stdin=call.stdin)
    elif "s" in options or not operands:
        call.runs_script(call.stdin, [Arg(call.name), *operands])
    elif script := call.contents(operands[0]):
        call.runs_script(script, operands)
    else:
        call.runs_task([operands[0].rpartition("/")[2]])


def _check_dialect(call: Call, text: str) -> None:
    # To dash, `ls &>/dev/null rm x` is two commands, and `((a > b))` and `[[ a > b ]]` write a file.
    if call.name not in ("sh", "dash") or any(mark in text for mark in ("&>", "((", "[[", "$'", '$"', "$[", "{", "=")):
        call.gate(f"`{call.name}` may read this text differently from bash")


def _su(call: Call, parsed: Parsed) -> None:
    for text in parsed.values("-c") or [call.stdin]:
        call.runs_script(text)


PROGRAMS = [
    Program(
        "sh bash dash",
        order="none",
        queries="--version",
        then=_shell,
        note="`-n`, or `-c` with text that is approved itself. A download falls under the rule `run-download`.",
    ),
    Program(
        "zsh ksh ash fish",
        order="none",
        queries="--version",
        read_only=False,
        then=_shell,
        note="Only to print its version. Its script is examined, and a download falls under the rule `run-download`.",
    ),
    Program("su", other="-c|--command= -s|--shell= -g= -l|--login -m -p", hazard=Hazard.PRIVILEGE, then=_su),
]

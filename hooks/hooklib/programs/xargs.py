"""Programs that turn their input into another program's arguments."""

from __future__ import annotations

from .declaration import ANY_WORDS, ANYTHING, Arg, Call, Parsed, Program, changing, is_known


def substitute(words: list[Arg], placeholder: str, item: Arg) -> list[Arg]:
    """`words` with `item` in place of `placeholder`, as `xargs -I` and `find -exec` build a command."""

    def replace(word: Arg) -> Arg:
        if placeholder not in word:
            return word
        if word == placeholder:
            return item
        replaced = Arg(word.replace(placeholder, item))
        replaced.spreads = word.spreads
        return replaced

    return [replace(word) for word in words]


def _items(call: Call, parsed: Parsed, whole_lines: bool) -> list[Arg]:
    stdin = call.stdin
    if parsed.has("-a") or (parsed.has("-d") and parsed.values("-d") not in (["\\n"], ["\n"])):
        return [ANY_WORDS]
    if stdin.found:
        return stdin.found.arguments(resplit=not parsed.has("-0"))
    if not is_known(stdin) or parsed.has("-0") or any(mark in stdin for mark in "'\"\\\r\f\v") or not stdin.isascii():
        return [ANYTHING if whole_lines else ANY_WORDS]
    if whole_lines or parsed.has("-d"):
        return [Arg(line if parsed.has("-d") else line.lstrip()) for line in stdin.split("\n") if line]
    return [Arg(word) for word in stdin.split()]


def _batches(call: Call, parsed: Parsed, items: list[Arg]) -> list[list[Arg]]:
    """The runs that `-n` makes. Those of `-L` depend on how the input's lines end."""
    if parsed.has("-L") and len(items) > 2 and " " in call.stdin:
        call.unknown("`xargs -L`: it is not clear how the words are shared out")
    sizes = [int(size) for size in parsed.values("-n") if size.isdecimal() and len(size) < 9]
    return [items[at : at + size] for size in sizes if 1 < size < len(items) for at in range(0, len(items), size)]


def _xargs(call: Call, parsed: Parsed) -> None:
    command = parsed.operands or [Arg("echo")]
    placeholders = [value or "{}" for value in parsed.values("-I", "-i", "-J")]
    items = _items(call, parsed, whole_lines=bool(placeholders))
    if placeholders:
        if not all(map(is_known, placeholders)) or parsed.has("-n", "-L"):
            call.unknown("`xargs`: it is not clear where the words go")
        for item in items or [ANYTHING]:
            call.runs(substitute(command, placeholders[-1], item), stdin=ANYTHING)
    else:
        if any(item.startswith("-") for item in items):
            call.unknown("`xargs` adds a word that is an option")
        # However the words are shared out, a run gets all of them, one of them or none.
        alone = [[item] for item in items] if len(items) > 1 else []
        none: list[list[Arg]] = [[]] if call.stdin.found and not parsed.has("-r") else []
        for added in (items, *alone, *none, *_batches(call, parsed, items)):
            call.runs(command + added, stdin=ANYTHING)
    call.output = ANYTHING


def _parallel(call: Call, parsed: Parsed) -> None:
    words = parsed.operands
    end = next((index for index, word in enumerate(words) if word.startswith(":::")), len(words))
    if end:
        call.runs_script(" ".join(substitute(words[:end], "{}", ANYTHING)) + f" {ANYTHING}")
    else:
        call.runs_script("\n".join(words[1:]) or call.stdin)


PROGRAMS = [
    Program(
        "xargs gxargs",
        "-0|--null -r|--no-run-if-empty -t|--verbose -x|--exit -n|--max-args= -L= -P|--max-procs= -I= -d|--delimiter=",
        "-a|--arg-file=read -i|--replace=? -J= -R= -S= -E= -e|--eof=? -l|--max-lines=? -s|--max-chars= -p -o",
        order="first",
        then=_xargs,
        note="As the command that it starts, when its input is literal text or paths from a search.",
    ),
    changing(
        "parallel",
        "-j|--jobs|-P= -n= -N= -I= -a= -S= --halt= --timeout= --colsep= --joblog=write",
        _parallel,
        order="first",
    ),
]

"""The last steps of expansion: splitting on white space, then globbing."""

from __future__ import annotations

from ..model.arguments import QUOTED_BRACKET, SOME_NAME, UNKNOWN, Arg, is_known
from ..model.wildcards import has_wildcard, matches, widen_brackets
from ..shell.limits import STEPS_PER_PATH
from .analysis import Analysis

# How a piece of a word is treated.
QUOTED, TYPED, EXPANDED, BREAK = range(4)

Piece = tuple[str, int]


def to_arguments(pieces: list[Piece], cwd: str, analysis: Analysis) -> list[Arg]:
    return [argument for field in _split(pieces, analysis) for argument in _glob(field, cwd, analysis)]


def _split(pieces: list[Piece], analysis: Analysis) -> list[list[Piece]]:
    fields: list[list[Piece]] = [[]]
    for text, kind in pieces:
        if kind == BREAK:
            fields.append([])
        elif kind == EXPANDED and (" " in text or "\n" in text or "\t" in text):
            analysis.gate("bash splits an unquoted variable into words, and zsh does not")
            words = text.replace("\n", " ").replace("\t", " ").split(" ")
            analysis.budget.spend(len(words))
            if words[0]:
                fields[-1].append((words[0], kind))
            fields += [[(word, kind)] if word else [] for word in words[1:]]
        elif text or kind == QUOTED:
            fields[-1].append((text, kind))
    return [field for field in fields if field]


def join(pieces: list[Piece]) -> Arg:
    """The pieces as one argument. A lone variable keeps all that is known about its value."""
    texts = [text for text, _ in pieces if text]
    if len(texts) == 1 and isinstance(texts[0], Arg):
        return texts[0]
    argument = Arg("".join(texts))
    argument.named_by_a_file = bool(texts) and getattr(texts[0], "named_by_a_file", False)
    argument.pattern = argument if any(getattr(text, "pattern", "") for text in texts) else ""
    return argument


def _glob(field: list[Piece], cwd: str, analysis: Analysis) -> list[Arg]:
    argument = join(field)
    if any(kind == EXPANDED and UNKNOWN in text for text, kind in field):
        argument = Arg(argument)
        argument.spreads = True
    if not has_wildcard("".join(text for text, kind in field if kind != QUOTED)):
        return [argument]
    if any(kind == EXPANDED and "\\" in text for text, kind in field):
        analysis.gate("a backslash in a glob that comes from a variable")
    analysis.budget.spend(STEPS_PER_PATH + 4 * argument.count("["))
    typed = "".join(text.replace("[", QUOTED_BRACKET) if kind == QUOTED else text for text, kind in field)
    pattern = widen_brackets(typed).replace(QUOTED_BRACKET, "[").replace("[", "[[]")
    if any(name.startswith(".") and name != ".." and matches(name, "..") for name in pattern.split("/")):
        analysis.gate(f"`{argument}` matches `..` in older versions of bash")
    arguments = [Arg(path) for path in _paths(pattern, argument, cwd, analysis)]
    for each in arguments:
        each.pattern = str(argument)
        each.spreads = argument.spreads
        each.named_by_a_file = argument.named_by_a_file or pattern[0] in "*?"
    return arguments


def _paths(pattern: str, typed: str, cwd: str, analysis: Analysis) -> list[str]:
    if not is_known(pattern) or not (is_known(cwd) or pattern.startswith("/")):
        analysis.gate(f"the matches of `{typed}` are not known")
        return [typed]
    from .globbing import Unbounded, find_matches

    try:
        return find_matches(pattern, cwd, analysis.budget) or [typed]
    except Unbounded as error:
        analysis.gate(f"`{typed}` {error}")
        return [typed.replace("*", SOME_NAME)]

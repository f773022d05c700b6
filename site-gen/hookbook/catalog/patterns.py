"""Why a team rule's `match` can never match a command as anyone would type it.

A pattern's words are compared with those that a program receives. Whatever stands in quotes is taken as meant.
"""

import re
import shlex
import unicodedata
from collections.abc import Sequence

from hookbook import traces

_PROGRAM = re.compile(r"(?!-)[^=*?()|;&<>]*[^=*?()|;&<>/]")
_KEYWORDS = "! [[ { case coproc do done elif else esac fi for function if select then time until while".split()
_QUOTED = re.compile(r""""(?:\\.|[^"\\])*"|'[^']*'|\\.""", re.DOTALL)
_WORD = re.compile(rf"""(?:{_QUOTED.pattern}|[^ \t\r\n'"\\])+""", re.DOTALL)
_BRACES = re.compile(rf"{_QUOTED.pattern}|\{{([^{{}},]*,[^{{}}]*)\}}", re.DOTALL)
MOST_ALTERNATIVES = 1000

_OPERATORS = "a pattern describes one program and its operands, without shell operators"
_EXPANDED = "the shell replaces it before a rule sees the command, so write what the program receives"
_VARIABLE = re.compile(r"\$[\w{(@]|`")
_SHELL_SYNTAX = {
    # A URL's query and a version's bound, as in `rich>=13`, are operands that the command has to quote.
    r"^(?!.*://).*(?:[|;]|&&|&$)|^&|^\d*[<>]|[<>](?!=?\d)": _OPERATORS,
    r"^#": "the shell takes it for a comment",
    r"^(?:\w+=)?~|\{[^{}]*(?:,|\.\.)[^{}]*\}": _EXPANDED,
}

_DASHES = "\u2010\u2011\u2012\u2013\u2014\u2015\u2212\ufe58\ufe63"
_QUOTES = "\u2018\u2019\u201a\u201c\u201d\u201e\u00ab\u00bb\u2032\u2033\u00b4"
_LOOK_ALIKES = (
    "\u0430\u0435\u043e\u0440\u0441\u0443\u0445\u0455\u0456\u0458\u04bb\u0501"  # Cyrillic
    "\u0405\u0406\u0410\u0412\u0415\u041a\u041c\u041d\u041e\u0420\u0421\u0422\u0425"
    "\u03b9\u03bd\u03bf\u03c1\u0391\u0392\u0395\u0397\u0399\u039a\u039c\u039d\u039f\u03a1\u03a4\u03a7"  # Greek
)
_STYLED = "\u2026\u2044\u2215\ufb00-\ufb06\uff01-\uff5e\U0001d400-\U0001d7ff"  # ligatures, full width and their kin
# A file's name may well hold a dash or an apostrophe, so those count only where a command's syntax has one.
_TYPOGRAPHY = re.compile(
    rf"""(?:^|=)(?P<first>[{_DASHES}{_QUOTES}]) | (?P<last>[{_QUOTES}])$
    | ^(?:-[^=]*?|[a-z-]+(?=.[a-z{_DASHES}-]*$))(?P<dash>[{_DASHES}])
    | (?P<styled>[{_STYLED}\u2010\u2011])""",
    re.VERBOSE,
)


@traces(spec="010", story="US-001", reqs=["REQ-010-142"])
def pattern_problem(pattern: str, verdict: str, commands: Sequence[str] = (), *, wildcards: bool = False) -> str | None:
    """`commands` are the rule's examples. One that quotes a word of the pattern shows that it is meant as text."""
    if wildcards and any(each[1] for each in _BRACES.finditer(pattern)):
        return f"its braces give more than {MOST_ALTERNATIVES} patterns; split it"
    try:
        words = shlex.split(pattern)
    except ValueError:
        return "close its quotes"
    written = _WORD.findall(pattern)
    for index, word in enumerate(written):
        if character := _mistyped(_unquoted(word), is_program=index == 0):
            name = unicodedata.name(character, "a control character").lower()
            return f"it holds U+{ord(character):04X} ({name}); retype it, or put the word in quotes if it is meant"
    if (
        not words
        or not _PROGRAM.fullmatch(words[0].replace("*", "_") if wildcards else words[0])
        or written[0] in ("$", *_KEYWORDS)
    ):
        return "start with the program's name, as in `git push`"
    if " " in words[0] and "/" not in words[0]:
        return "the quotes make one word of the program and its operands; remove them"
    if problem := _wildcard_problem(words, verdict) if wildcards else _star_problem(written, commands):
        return problem
    if verdict != "allow":
        written[0] = written[0].rpartition("/")[2]  # Such a rule knows a program by its name, in whichever folder.
    for word in written:
        is_shown = any(f"{quote}{word}{quote}" in command for quote in "'\"" for command in commands)
        if not is_shown and (problem := _shell_syntax(word)):
            return f"{problem}; if `{word}` is meant as text, put it in single quotes"
    return None


@traces(spec="057", story="US-550", reqs=["REQ-057-560"])
def brace_alternatives(pattern: str) -> list[str]:
    """`{npm,pnpm} test` is `npm test` and `pnpm test`. Past the limit, braces stay, and are then reported."""
    waiting, done = [pattern], []
    while waiting:
        text = waiting.pop()
        if found := next((each for each in _BRACES.finditer(text) if each[1]), None):
            waiting += [text[: found.start()] + choice + text[found.end() :] for choice in found[1].split(",")[::-1]]
        else:
            done.append(text)
        if len(done) > MOST_ALTERNATIVES:
            return [pattern]
    return list(dict.fromkeys(done))


def _star_problem(written: list[str], commands: Sequence[str]) -> str:
    """A `*` is plain text. It is taken as meant where it is quoted, or where an example has the same word."""
    if any("*" in _unquoted(word) and not any(word in command for command in commands) for word in written):
        return "this rule has no wildcards; further operands match anyway, and `wildcards = true` makes a `*` one"
    return ""


def _wildcard_problem(words: list[str], verdict: str) -> str:
    names = [words[0] if "/" not in words[0] else "", *(word.partition("=")[0] for word in words if word[:1] == "-")]
    if verdict == "allow" and any("*" in name for name in names):
        return "an `allow` rule must spell out the name of its program, and those of its options"
    return ""


def _unquoted(word: str) -> str:
    return _QUOTED.sub("_", word)


def _shell_syntax(word: str) -> str:
    expandable = _QUOTED.sub(lambda part: part[0] if part[0][0] == '"' else "_", word)
    if _VARIABLE.search(re.sub(r"\\.", "_", expandable)):
        return _EXPANDED
    return next((why for syntax, why in _SHELL_SYNTAX.items() if re.search(syntax, _unquoted(word))), "")


def _mistyped(word: str, *, is_program: bool) -> str:
    """A character that an editor or a web page put in the place of the one that was typed."""
    unusual = [character for character in word if not (character.isascii() and character.isprintable())]
    for character in unusual:
        # Some scripts and emoji need joiners, which then stand among other unusual characters.
        if unicodedata.category(character)[0] in "ZC" and (character not in "\u200c\u200d" or len(set(unusual)) == 1):
            return character
    if any(character.isalpha() and not re.match(f"[{_LOOK_ALIKES}{_STYLED}]", character) for character in unusual):
        return ""  # a word of another language
    if found := _TYPOGRAPHY.search(word):
        return next(filter(None, found.groups()))
    is_latin = is_program or re.search(rf"^-|[A-Za-z][{_LOOK_ALIKES}]|[{_LOOK_ALIKES}][A-Za-z]", word)
    return next((character for character in unusual if is_latin and character in _LOOK_ALIKES), "")

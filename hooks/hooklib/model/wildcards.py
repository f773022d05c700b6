"""Glob matching that spares the usual patterns the import of `re`, which costs more than a whole analysis."""

from __future__ import annotations


def has_wildcard(text: str) -> bool:
    return "*" in text or "?" in text or ("[" in text and "]" in text)


def matches(pattern: str, name: str) -> bool:
    """Like `fnmatch.fnmatchcase`: `*` matches slashes too."""
    if "?" in pattern or "[" in pattern:
        from fnmatch import fnmatchcase

        return fnmatchcase(name, pattern)
    if "*" not in pattern:
        return name == pattern
    first, *middle, last = pattern.split("*")
    start, end = len(first), len(name) - len(last)
    if start > end or not name.startswith(first) or not name.endswith(last):
        return False
    for piece in middle:
        start = name.find(piece, start, end)
        if start < 0:
            return False
        start += len(piece)
    return True


def widen_brackets(pattern: str) -> str:
    """Replace each bracket expression with `?`, since shells and locales disagree on what one matches."""
    if "[" not in pattern:
        return pattern
    import re

    return re.sub(r"\[[!^]?\]?(?:\[:\w{1,9}:\]|[^]/]){0,100}\]", "?", pattern)


def alternatives(glob: str) -> list[str]:
    """A setting's glob as patterns for `matches`, which knows neither `{a,b}` nor that `**/` may be no folder."""
    inner, closer, after = glob.partition("}")
    before, opener, choices = inner.rpartition("{")
    if opener and closer:
        return [each for choice in choices.split(",") for each in alternatives(before + choice + after)]
    before, stars, after = glob.partition("**/")
    if stars:
        return [before + folders + rest for rest in alternatives(after) for folders in ("", "*/")]
    return [glob]

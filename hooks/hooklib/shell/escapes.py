"""Backslash escapes. `re` is imported where it is needed, since few commands have any."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from re import Match

_ESCAPE = r"(?s)\\(x[0-9A-Fa-f]{1,2}|u[0-9A-Fa-f]{1,4}|U[0-9A-Fa-f]{1,8}|[0-7]{1,3}|c.|.)"
_NAMED = dict(zip("abeEfnrtv\\'\"?", "\a\b\x1b\x1b\f\n\r\t\v\\'\"?"))


def unescape(text: str) -> str:
    """As `$'...'`, `printf` and `echo -e` read them."""
    if text.count("\\") == text.count("\\n"):
        return text.replace("\\n", "\n")
    import re

    return re.sub(_ESCAPE, _character, text)


def unquote(text: str, escapable: str) -> str:
    """Drop the backslash before each of the `escapable` characters, as inside backticks."""
    if "\\" not in text:
        return text
    import re

    return re.sub(r"(?s)\\(.)", lambda match: match[1] if match[1] in escapable else match[0], text)


def ends_in_escape(text: str) -> bool:
    """Whether a backslash at the end of `text` escapes whatever follows."""
    return (len(text) - len(text.rstrip("\\"))) % 2 == 1


def _character(match: Match[str]) -> str:
    kind, rest = match[1][0], match[1][1:]
    if kind in "01234567":
        return chr(int(match[1], 8) & 0xFF)
    if kind in "xuU" and rest:
        return chr(min(int(rest, 16), 0x10FFFF))
    if kind == "c" and rest:
        return chr(ord(rest) & 0x1F)
    return _NAMED.get(kind, match[0])

"""Backslash escapes, as `$'...'`, `printf` and `echo -e` read them."""

from __future__ import annotations

import re

_ESCAPE = r"(?s)\\(x[0-9A-Fa-f]{1,2}|u[0-9A-Fa-f]{1,4}|U[0-9A-Fa-f]{1,8}|[0-7]{1,3}|c.|.)"
_NAMED = dict(zip("abeEfnrtv\\'\"?", "\a\b\x1b\x1b\f\n\r\t\v\\'\"?"))


def unescape(text: str) -> str:
    return re.sub(_ESCAPE, _character, text) if "\\" in text else text


def _character(match: re.Match[str]) -> str:
    kind, rest = match[1][0], match[1][1:]
    if kind in "01234567":
        return chr(int(match[1], 8) & 0xFF)
    if kind in "xuU" and rest:
        return chr(min(int(rest, 16), 0x10FFFF))
    if kind == "c" and rest:
        return chr(ord(rest) & 0x1F)
    return _NAMED.get(kind, match[0])

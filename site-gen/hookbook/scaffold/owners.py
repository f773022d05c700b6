"""Carrying a team's edit of `owners` over to the next version of a shipped hook."""

import re

from hookbook import traces
from hookbook.catalog.copies import digest

_OWNERS = re.compile(rb"""^#[ \t]*owners[ \t]*=[ \t]*\[(?:"[^"]*"|'[^']*'|[^]"'])*\].*\n""", re.MULTILINE)


@traces(spec="065", story="US-014", reqs=["REQ-065-052"])
def with_team_owners(new: bytes, ours: bytes, base: str | None) -> bytes | None:
    """The `new` hook with the owners of `ours`; None if `ours` differs in more than that from what was copied.

    Only the digest `base` is left of what was copied, so the shipped owners are put back wherever they may have stood.
    """
    if (shipped := _OWNERS.search(new)) is None:
        return None
    lines = _OWNERS.sub(b"", ours, count=1).splitlines(keepends=True)
    if all(digest(b"".join([*lines[:index], shipped[0], *lines[index:]])) != base for index in range(len(lines))):
        return None
    team = _OWNERS.search(ours)
    return new.replace(shipped[0], team[0].replace(b"\r\n", b"\n") if team else b"", 1)

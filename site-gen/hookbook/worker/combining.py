"""How the client combines the answers of several hooks. Standard library only, since the site's browser runs it too."""

from collections.abc import Sequence
from typing import NamedTuple

DECIDING = ("deny", "ask", "allow")  # the strictest first


class Heard(NamedTuple):
    """One hook's answer, as the client acts on it."""

    verdict: str
    reason: str


def combine(answers: Sequence[Heard]) -> tuple[str, int | None]:
    """The verdict, and the index of the answer behind it. For a passthrough, that one says what withheld approval."""
    verdicts = [answer.verdict for answer in answers]
    for verdict in DECIDING:
        if verdict in verdicts:
            return verdict, verdicts.index(verdict)
    withholding = (index for index, answer in enumerate(answers) if answer.verdict == "passthrough" and answer.reason)
    return "passthrough", next(withholding, None)

"""What running one example showed."""

from collections.abc import Callable
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from hookbook.catalog.model import Example
from hookbook.clients.claude_code.answers import Answer

_HAPPENS = {
    "deny": "is denied",
    "ask": "is asked about",
    "allow": "is approved",
    "note": "gets a note",
    "passthrough": "gets no answer from this hook",
    "halt": "ends the client's run",
}


class Override(Struct, frozen=True):
    """What really happens to an example, where the team's policy changes its outcome."""

    answer: Answer
    cause: str  # reads after "because"
    keeps_verdict: bool = False  # so it is the message that no longer meets the example
    happens: str = ""  # where it is the rewrite or the effects that change, and not the verdict
    projects: tuple[str, ...] = ()  # if it happens only in those of an `[[override]]`

    def __str__(self) -> str:
        """Reads after the call, or after "this"."""
        how = " with another message" if self.keeps_verdict else ""
        where = f" in {', '.join(self.projects)}" if self.projects else ""
        return f"{self.happens or _HAPPENS[self.answer.verdict] + how}{where}, because {self.cause}"


class Result(Struct, frozen=True):
    example: Example
    outcome: Literal["passed", "failed", "skipped"]
    answer: Answer | None = None  # what the hook, or the set, said; None if skipped, and for an `instead` that holds
    problem: str = ""  # why it failed or was skipped
    warning: str = ""
    override: Override | None = None
    decided_by: str = ""  # for an `[[expect]]`, the hook whose answer prevailed

    def __str__(self) -> str:
        return f"{self.example.location}: {self.example.id}: {self.problem}"

    def edited(self, edit: Callable[[str], str]) -> "Result":
        """With an edit to all that a hook may have said."""
        override = self.override and replace(self.override, answer=self.override.answer.edited(edit))
        answer = self.answer and self.answer.edited(edit)
        return replace(self, answer=answer, problem=edit(self.problem), warning=edit(self.warning), override=override)

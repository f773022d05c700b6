"""The roll call: a Setup handler beside a set's hooks, by which the client shows that it has loaded them (RUL-068)."""

import re
from collections.abc import Iterable
from typing import Any

from hookbook import traces
from hookbook.clients.claude_code.hooks_table import HooksTable, Registration, read_table, write_table
from hookbook.clients.claude_code.settings import table

VARIABLE = "HOOKBOOK_STATUS"  # the folder for the marks; only `status` sets it
# One shell line, since other agents read these files too and drop `args`. It needs no script and no PATH.
_COMMAND = f'[ -z "${VARIABLE}" ] || true > "${VARIABLE}/MARK"'
_ANY_COMMAND = re.compile(re.escape(_COMMAND).replace("MARK", r"([\w.-]+)"))


@traces(spec="030", story="US-006", reqs=["REQ-030-160", "REQ-030-161"])
def with_roll_call(hooks: HooksTable, name: str, place: str) -> HooksTable:
    """The registrations of the set `name`, and its handler. `place` is a scope, or `plugin`.

    The client runs identical commands only once, so each set and place has a mark of its own.
    """
    return write_table([*read_table(hooks), _registration(f"{name}.{place}")])


def _registration(mark: str) -> Registration:
    return Registration("Setup", "init", {"type": "command", "command": _COMMAND.replace("MARK", mark)})


def expected_mark(registrations: Iterable[Registration]) -> str | None:
    """The mark that these leave if they load. A handler that was edited may never fire, so it tells nothing."""
    return next(
        (mark for each in registrations if (mark := mark_of(each.handler)) and each == _registration(mark)), None
    )


def mark_of(handler: Any) -> str | None:
    """The file that a roll call's handler creates; None for any other handler."""
    found = _ANY_COMMAND.fullmatch(str(table(handler).get("command")))
    return found[1] if found else None


def answers_for(handler: Any) -> str | None:
    """The set that a roll call's handler belongs to; None for any other handler."""
    mark = mark_of(handler)
    return mark.rpartition(".")[0] if mark else None

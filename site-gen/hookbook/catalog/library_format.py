"""Which keys of the policy a repository's own copy of hooklib can obey."""

import re
from collections.abc import Iterable
from pathlib import Path

from hookbook import traces
from hookbook.catalog.model import LIBRARY
from hookbook.catalog.tables import Table

# A policy that needs no more is compiled to the first format, so that an older hooklib goes on reading it.
FIRST_FORMAT, POLICY_FORMAT = 1, 2
_FORMAT = re.compile(rb"^FORMAT = (\d+)", re.MULTILINE)


def is_current(root: Path) -> bool:
    reader = root / LIBRARY / "runtime/policy.py"
    found = _FORMAT.search(reader.read_bytes()) if reader.is_file() else None
    return found is not None and int(found[1]) >= POLICY_FORMAT


def too_old(what: str) -> str:
    return f"{what} needs a newer hooklib than the one in {LIBRARY}; run `hookbook upgrade`"


@traces(spec="055", story="US-012", reqs=["REQ-055-344"])
def refuse_keys(table: Table, keys: Iterable[str]) -> None:
    """For a hooklib that is not current, which would obey a rule without its conditions."""
    for key in keys:
        if key in table.values:
            table.report(too_old(f"`{key}`"), key)

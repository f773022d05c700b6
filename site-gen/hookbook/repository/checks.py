"""Everything that `hookbook check` looks at."""

from collections.abc import Callable, Iterable

from hookbook import traces
from hookbook.catalog.hook_checks import missing_library
from hookbook.catalog.model import Catalog, Finding
from hookbook.repository.generated import stale_files
from hookbook.trace.gaps import requirement_gaps

# Each reads only, and runs no hook.
CHECKS: list[Callable[[Catalog], Iterable[Finding]]] = [
    lambda catalog: catalog.findings,
    missing_library,
    stale_files,
    requirement_gaps,
]


@traces(spec="010", story="US-001", reqs=["REQ-010-003", "REQ-010-016"])
def check(catalog: Catalog) -> list[Finding]:
    """Every problem in the repository, in the order of its files."""
    return sorted({finding for one_check in CHECKS for finding in one_check(catalog)})

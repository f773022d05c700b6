"""`hookbook check`: collects the findings of the catalog, the generated files and the requirements."""

from hookbook import traces
from hookbook.catalog.hook_checks import missing_library
from hookbook.catalog.model import Catalog, Finding
from hookbook.repository.generated import stale_files
from hookbook.trace.gaps import requirement_gaps


@traces(spec="010", story="US-001", reqs=["REQ-010-003", "REQ-010-016"])
def check(catalog: Catalog) -> list[Finding]:
    """Every problem in the repository, in the order of its files. It only reads, and runs no hook."""
    return sorted({*catalog.findings, *missing_library(catalog), *stale_files(catalog), *requirement_gaps(catalog)})

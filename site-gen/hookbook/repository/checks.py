"""`hookbook check`: collects the findings of the catalog, the generated files and the requirements."""

from hookbook import traces
from hookbook.catalog.edits import check_library
from hookbook.catalog.model import Catalog, Finding
from hookbook.repository.generated import stale_files, unsafe_plugin
from hookbook.trace.gaps import requirement_gaps, unwatched_blocks


@traces(spec="010", story="US-001", reqs=["REQ-010-003", "REQ-010-016"])
def check(catalog: Catalog) -> list[Finding]:
    """Every problem in the repository, in the order of its files. It only reads, and runs no hook."""
    return sorted({*catalog.findings, *check_library(catalog), *stale_files(catalog), *requirement_gaps(catalog)})


@traces(spec="065", story="US-014", reqs=["REQ-065-142"])
def remarks(catalog: Catalog) -> list[str]:
    """What is no problem, and still limits what a clean check means."""
    edits = [f"{edit.path} was {edit.how} by the team: {edit.why}" for edit in catalog.library_edits if edit.why]
    return [*edits, *unwatched_blocks(catalog), *unsafe_plugin(catalog)]

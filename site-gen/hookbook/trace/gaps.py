"""The requirements that `hookbook check` reports: those that nothing implements, or that were reworded."""

from collections import defaultdict
from collections.abc import Iterator

from hookbook import traces
from hookbook.catalog.model import Catalog, Finding, Requirement
from hookbook.text import first_few
from hookbook.trace.matrix import implementations, is_covered
from hookbook.trace.reviews import Reviews, read_reviews


@traces(spec="045", story="US-008", reqs=["REQ-045-008", "REQ-045-017", "REQ-045-018"])
def requirement_gaps(catalog: Catalog) -> list[Finding]:
    """A finding for each requirement that is uncovered, suspect, or without a fingerprint."""
    findings: list[Finding] = []
    demanded = [r for r in catalog.requirements.values() if not r.planned]
    own = [r for r in demanded if not catalog.config.is_copied(r.location.path)]
    # What a header that could not be read would cover is not known.
    if not any(finding.is_fatal for finding in catalog.hook_findings):
        implemented = implementations(catalog, {})
        fix = "cite it in a rule's `traces` or a @traces tag, or write (planned) after its id"
        uncovered = (r for r in own if not is_covered(implemented.get(r.id, ())))
        findings.extend(Finding(r.location, f"{r.id} is uncovered: nothing implements it; {fix}") for r in uncovered)
    if (recorded := read_reviews(catalog.root, findings)) is None:
        return findings
    for r in demanded:
        if recorded.is_suspect(r):
            fix = f"see that its code and tests still fit (`hookbook trace {r.id}`), then run `hookbook review {r.id}`"
            findings.append(Finding(r.location, f"{r.id} is suspect: it was reworded; {fix}"))
    return [*findings, *_unrecorded([r for r in own if r.id not in recorded.fingerprints])]


@traces(spec="045", story="US-008", reqs=["REQ-045-016"])
def _unrecorded(requirements: list[Requirement]) -> Iterator[Finding]:
    by_file = defaultdict(list)
    for requirement in requirements:
        by_file[requirement.location.path].append(requirement)
    for first, *others in by_file.values():
        which = f"{first.id} and {len(others)} more here have" if others else f"{first.id} has"
        message = f"{which} no fingerprint yet, so a rewording would go unnoticed; run `hookbook sync`"
        yield Finding(first.location, message)


@traces(spec="045", story="US-008", reqs=["REQ-045-142"])
def unwatched_blocks(catalog: Catalog) -> Iterator[str]:
    reviews = read_reviews(catalog.root, []) or Reviews()
    if ids := [r.id for r in catalog.requirements.values() if reviews.misses_blocks(r) and not r.planned]:
        yield (
            f"a change to a code block of {first_few(ids)} would go unnoticed, since an earlier hookbook took the "
            "fingerprint; see that each block is right, then run `hookbook review ID`"
        )

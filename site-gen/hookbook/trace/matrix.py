"""One row per requirement: what implements it, what tests it, and the status that this evidence supports."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from hookbook import traces
from hookbook.catalog.model import (
    FALSE_ASSURANCES,
    LIBRARY,
    Catalog,
    Citation,
    Claim,
    Expectation,
    Hook,
    Location,
    Requirement,
    Rule,
    Status,
    Tag,
)
from hookbook.evidence.expectations import shows_at_work
from hookbook.evidence.results import Result
from hookbook.text import breakdown, count
from hookbook.trace.declarations import declarations
from hookbook.trace.results import OUTCOMES, Outcome, TestResults, combined, listed
from hookbook.trace.reviews import Reviews, read_reviews
from hookbook.trace.tagged import tagged_tests

# From the worst to the best.
STATUSES = {
    "failing": "An example or test of it failed.",
    "suspect": "It was reworded after its code and tests were checked against it.",
    "uncovered": "No rule or function implements it.",
    "untested": "It is implemented, but nothing that can run tests it, or only examples that an empty script passes.",
    "linked": "It has examples or tests, but no result shows one of them passing.",
    "overridden": "Nothing failed, but a trial or the team's policy changes a rule, or the outcome of an example.",
    "partly verified": "Something passed and nothing failed, but not every example and test of it has run and passed.",
    "planned": "It is marked as planned, so nothing is demanded of it yet.",
    "copied": "It was copied from another repository with its code, and its tests stayed there.",
    "verified with known misses": "Verified, and its rules list cases that they do not catch, or approve wrongly.",
    "verified": "Every example and every test of it ran on this code and passed.",
}
VERIFIED = ("verified with known misses", "verified")
NOT_VERIFIED = "not verified"  # stands for every other status
_DEFECTS = {"misses": "known miss", "overblocks": "known overblock", "overapproves": "known overapproval"}
_WHOLE_SET = "[[expect]]"  # stands where an example's rule would
_NOTHING_AT_WORK = "a test, or an example of a hook at work; one that an empty script would pass verifies nothing"


class Implementation(Struct, frozen=True):
    kind: Literal["rule", "declaration", "function", "set"]
    name: str
    location: Location
    hook: str = ""  # the hook that it is part of
    status: Status = "active"  # its hook's, unless the rule alone is on trial
    team_verdict: str = ""  # where the policy changes the rule's
    is_edited: bool = False  # its file is a copy that the team has changed
    is_testable: bool = True  # not if only the client can run its hook

    @property
    def runs(self) -> bool:
        return self.status in ("active", "trial") and self.team_verdict != "passthrough"

    @property
    def is_overridden(self) -> bool:
        return self.status in ("trial", "off") or (self.status == "active" and bool(self.team_verdict))

    @property
    def note(self) -> str:
        """For a reader: why it does nothing, or less than its examples show."""
        if self.status in ("draft", "retired"):
            return self.status
        if self.status == "off" or self.team_verdict == "passthrough":
            return "switched off"
        if self.status == "trial":
            return "on trial"
        if self.team_verdict:
            return f"changed to {self.team_verdict}"
        if not self.is_testable:
            return "cannot be tested"
        return "edited" if self.is_edited else ""


class Evidence(Struct, frozen=True):
    kind: str  # "test", or the list that an example stands in
    name: str
    location: Location
    outcome: Outcome
    rule: str = ""
    note: str = ""  # what the outcome alone does not say
    is_telling: bool = True  # whether a pass shows the requirement to hold


class Row(Struct, frozen=True):
    requirement: Requirement
    status: str
    implementations: tuple[Implementation, ...]
    evidence: tuple[Evidence, ...]
    in_force: tuple[str, ...]  # the hooks whose registrations put it in force
    missing: tuple[str, ...] = ()  # what has yet to run and pass, in words
    overrides: tuple[Result, ...] = ()  # of its examples, those whose outcome the policy changes

    @property
    def is_held_back(self) -> bool:
        """Whether what is `missing` explains the status."""
        return self.status in ("partly verified", "untested") and bool(self.missing)

    @property
    def tests(self) -> list[Evidence]:
        return [item for item in self.evidence if item.kind == "test"]

    @property
    def examples(self) -> list[Evidence]:
        return [item for item in self.evidence if item.kind != "test"]


@traces(spec="045", story="US-008", reqs=["REQ-045-442"])
def tallies(evidence: Iterable[Evidence | Result]) -> tuple[str, str]:
    """The outcomes, and the known defects. The test of a defect passes while it lasts, which is no success."""
    outcomes, defects = Counter[str](), Counter[str]()
    for item in evidence:
        kind = item.example.kind if isinstance(item, Result) else item.kind
        if kind in _DEFECTS and item.outcome == "passed":
            defects[_DEFECTS[kind]] += 1
        else:
            outcomes[item.outcome] += 1
    counted = breakdown((outcome, outcomes[outcome]) for outcome in OUTCOMES if outcome in outcomes)
    return counted, ", ".join(count(number, name) for name, number in defects.items())


@traces(spec="045", story="US-008", reqs=["REQ-045-441"])
def count_statuses(rows: Iterable[Row]) -> dict[str, int]:
    counts = Counter(row.status for row in rows)
    return {status: counts[status] for status in STATUSES if counts[status]}


@traces(spec="045", story="US-008", reqs=["REQ-045-001", "REQ-045-446"])
def build_matrix(catalog: Catalog, examples: Mapping[str, Result], results: TestResults) -> dict[str, Row]:
    """The rows by requirement, from the results of the examples just run, by their id, and from those of pytest."""
    implemented = implementations(catalog, declarations(catalog))
    evidence: dict[str, list[Evidence]] = defaultdict(list)
    ran: dict[str, list[Result]] = defaultdict(list)
    for claim in catalog.claims:
        part = None if isinstance(claim, Expectation) else _rule_implementation(claim, catalog.hooks.get(claim.hook))
        runs = part is None or (part.runs and part.is_testable)
        found = list(_evidence_of(claim, examples, results)) if runs else []
        for id in {citation.id for citation in claim.traces}:
            evidence[id].extend(found)
            ran[id].extend(examples[example.id] for example in claim.examples if example.id in examples)
    tagged = tagged_tests(catalog, results)
    for id, each in tagged.items():
        evidence[id].extend(Evidence("test", t.name, t.location, t.outcome, note=t.note) for t in each.tests)
    rules_with_examples = {rule.name for rule in catalog.rules if rule.examples}
    recorded = read_reviews(catalog.root, []) or Reviews()
    library_users = tuple(hook.name for hook in catalog.deployable_hooks if hook.uses_hooklib)
    rows = {}
    for requirement in catalog.own_first(catalog.requirements.values()):
        id = requirement.id
        parts, shown = tuple(implemented.get(id, ())), tuple(dict.fromkeys(evidence[id]))
        copied = all(map(catalog.is_as_copied, (requirement.location.path, *(p.location.path for p in parts))))
        drafts = [part.name for part in parts if part.status == "draft" and part.name in rules_with_examples]
        missing = tuple(dict.fromkeys([*_missing(shown, drafts), *_untestable(parts), *tagged[id].doubts]))
        deciding = (result.decided_by for result in ran[id] if result.decided_by and result.outcome == "passed")
        in_force = tuple(dict.fromkeys([*_in_force(parts, library_users), *deciding]))
        row = Row(requirement, "", parts, shown, in_force, missing, tuple(r for r in ran[id] if r.override))
        rows[id] = replace(row, status=_status(row, suspect=recorded.is_suspect(requirement), copied=copied))
    return rows


def implementations(catalog: Catalog, declared: Mapping[str, list[Citation]]) -> dict[str, list[Implementation]]:
    """The rules and functions that cite each requirement. Each rule is followed by the lines `declared` for it."""
    found: dict[str, list[Implementation]] = defaultdict(list)
    for rule in catalog.rules:
        part = _rule_implementation(rule, catalog.hooks.get(rule.hook))
        raising = [
            replace(part, kind="declaration", name=d.id, location=d.location) for d in declared.get(rule.name, ())
        ]
        for id in {citation.id for citation in rule.traces}:
            found[id] += [part, *raising]
    # A support file that several hooks share is credited to one that runs.
    by_liveness = sorted(catalog.hooks.values(), key=lambda hook: hook.deployable)
    owners = {f"hooks/{file}": hook for hook in by_liveness for file in (hook.filename, *hook.files)}
    for tag in catalog.tags:
        for id in {citation.id for citation in tag.reqs} if tag.kind == "code" else ():
            found[id].append(_function_implementation(tag, owners))
    # A team cannot cite its own requirement in a copied header. Its `[[expect]]` says that the set implements it.
    for expectation in catalog.expectations:
        for id in {citation.id for citation in expectation.traces}:
            if not any(part.runs for part in found[id]):
                found[id].append(Implementation("set", catalog.name, expectation.location))
    return {id: [replace(p, is_edited=p.location.path in catalog.edits) for p in parts] for id, parts in found.items()}


def is_covered(parts: Iterable[Implementation]) -> bool:
    return any(part.status != "retired" for part in parts)


def implementing_line(rule: Rule) -> Location:
    """The line that names the rule or, in a hook that names none, its entry in the header."""
    return rule.implemented_at[0] if rule.implemented_at else rule.location


def _rule_implementation(rule: Rule, hook: Hook | None) -> Implementation:
    status: Status = hook.status if hook else "draft"
    if status == "active" and rule.trial:
        status = "trial"
    part = Implementation("rule", rule.name, implementing_line(rule), rule.hook, status, rule.team_verdict)
    return replace(part, is_testable=not (hook and hook.untestable))


def _function_implementation(tag: Tag, owners: Mapping[str, Hook]) -> Implementation:
    path = tag.location.path
    while path and path not in owners:
        path = path.rpartition("/")[0]
    if (hook := owners.get(path)) is None:
        return Implementation("function", tag.name, tag.location)
    return Implementation("function", tag.name, tag.location, hook.name, hook.status)


@traces(spec="045", story="US-008", reqs=["REQ-045-120", "REQ-045-123"])
def _evidence_of(claim: Claim, examples: Mapping[str, Result], results: TestResults) -> Iterator[Evidence]:
    owner = _WHOLE_SET if isinstance(claim, Expectation) else claim.name
    for example in claim.examples:
        just_now: Outcome = examples[example.id].outcome if example.id in examples else "not run"
        outcome = combined(just_now, results.examples.get(example.id, "not run"))
        is_telling = shows_at_work(claim, example)
        yield Evidence(example.kind, example.text, example.location, outcome, owner, is_telling=is_telling)


def _in_force(parts: tuple[Implementation, ...], library_users: tuple[str, ...]) -> tuple[str, ...]:
    if any(part.hook for part in parts):
        return tuple(dict.fromkeys(part.hook for part in parts if part.hook and part.runs and part.status != "trial"))
    return library_users if any(part.location.path.startswith(f"{LIBRARY}/") for part in parts) else ()


@traces(spec="045", story="US-008", reqs=["REQ-045-101", "REQ-045-121"])
def _missing(evidence: tuple[Evidence, ...], drafts: list[str]) -> Iterator[str]:
    if evidence and not any(item.is_telling for item in evidence):
        yield _NOTHING_AT_WORK
    for outcome in ("not run", "skipped"):
        if names := [_mention(item) for item in evidence if item.outcome == outcome]:
            yield f"{outcome}: {listed(names)}"
    if drafts:
        yield f"not run in a draft: the examples of {listed(drafts)}"


@traces(spec="012", story="US-027", reqs=["REQ-012-281"])
def _untestable(parts: tuple[Implementation, ...]) -> Iterator[str]:
    if names := [part.name for part in parts if part.runs and not part.is_testable]:
        yield f"cannot be run here: {listed(names)}"


def _mention(item: Evidence) -> str:
    name = f"examples of {item.rule}" if item.rule else item.name
    return f"{name} ({item.note})" if item.note else name


@traces(spec="045", story="US-008", reqs=["REQ-045-002", "REQ-045-003", "REQ-045-012", "REQ-045-013", "REQ-045-100"])
@traces(spec="045", story="US-008", reqs=["REQ-045-122"])
def _status(row: Row, *, suspect: bool, copied: bool) -> str:
    """The first status that applies. So "verified" is what is left when nothing speaks against it."""
    parts, evidence = row.implementations, row.evidence
    runs = any(part.runs for part in parts)
    telling = [item for item in evidence if item.is_telling]
    is_shown = runs and any(item.outcome == "passed" for item in telling)
    applies = {
        "planned": row.requirement.planned,
        "uncovered": not is_covered(parts),
        "failing": any(item.outcome == "failed" for item in evidence),
        "suspect": suspect,
        "overridden": bool(row.overrides)
        or (not runs and any(part.status == "off" for part in parts))
        or (is_shown and any(part.is_overridden for part in parts)),
        "copied": copied and runs and not telling,
        "untested": not runs or not telling,
        "linked": not is_shown,
        "partly verified": bool(row.missing),
        "verified with known misses": any(item.kind in FALSE_ASSURANCES for item in evidence),
    }
    return next((status for status, holds in applies.items() if holds), "verified")

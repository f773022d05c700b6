"""The matrix as text, JSON, CSV and Markdown."""

import csv
import io
import re
import textwrap
from collections.abc import Iterable, Iterator
from typing import Any

from msgspec.structs import asdict

from hookbook import traces
from hookbook.catalog.model import FALSE_ASSURANCES, Catalog, Requirement
from hookbook.text import breakdown, count
from hookbook.trace.matrix import Evidence, Implementation, Row, count_statuses, tallies
from hookbook.trace.provenance import earlier_wordings

_COLUMNS = (
    *("Requirement", "Text", "Spec", "Story", "Status"),
    *("Implemented by", "Examples", "Tests", "In force by", "Missing"),
)


def summary(rows: list[Row]) -> str:
    total = count(len(rows), "requirement")
    return f"{total}: {breakdown(count_statuses(rows).items())}." if rows else f"{total}."


@traces(spec="045", story="US-008", reqs=["REQ-045-101"])
def as_overview(catalog: Catalog, rows: list[Row]) -> str:
    """A line for each requirement, under its spec. One that lacks evidence is followed by what is missing."""
    lines, path = [], ""
    titles = {spec.location.path: spec.title for spec in catalog.specs}
    id_width = max((len(row.requirement.id) for row in rows), default=0)
    status_width = max((len(row.status) for row in rows), default=0)
    for row in rows:
        if row.requirement.location.path != path:
            path = row.requirement.location.path
            lines += ["", f"{titles[path]} ({path})"]
        text = textwrap.shorten(row.requirement.text, 72, placeholder="…")
        lines.append(f"  {row.requirement.id:{id_width}}  {row.status:{status_width}}  {text}")
        if row.is_held_back:
            lines += [f"  {'missing':>{id_width}}  {what}" for what in row.missing]
    return "\n".join([*lines, "", summary(rows)]).lstrip()


def as_details(catalog: Catalog, rows: list[Row]) -> str:
    """Each requirement's whole chain."""
    earlier = earlier_wordings(catalog.root, [row.requirement.id for row in rows if row.status == "suspect"])
    chains = ("\n".join(_details(catalog, row, earlier.get(row.requirement.id))) for row in rows)
    return "\n\n".join([*chains, summary(rows)])


def _details(catalog: Catalog, row: Row, earlier: Requirement | None) -> Iterator[str]:
    requirement = row.requirement
    yield f"{requirement.id}: {row.status}"
    yield textwrap.fill(requirement.text, 100, initial_indent="  ", subsequent_indent="  ")
    story = f", story {requirement.story}" if requirement.story else ""
    cited = (catalog.rulings[each.id] for each in dict.fromkeys(requirement.rulings) if each.id in catalog.rulings)
    parts = {
        "it used to say": [*textwrap.wrap(earlier.text, 82), *earlier.blocks.splitlines()] if earlier else [],
        "stated in": [f"{requirement.location} (spec {requirement.spec}{story})"],
        "cites": [f"{ruling.id}, which is {ruling.standing}" for ruling in cited if ruling.standing],
        **_chain(catalog, row),
    }
    for label, entries in parts.items():
        for index, entry in enumerate(entries):
            yield f"  {'' if index else label:16}{entry}"


@traces(spec="045", story="US-008", reqs=["REQ-045-010"])
def as_json(catalog: Catalog, rows: list[Row]) -> list[dict[str, Any]]:
    return [
        {
            "id": row.requirement.id,
            "text": row.requirement.text,
            "spec": row.requirement.spec,
            "story": row.requirement.story,
            **asdict(row.requirement.location),
            "status": row.status,
            "missing": row.missing,
            "implemented_by": [
                {"kind": i.kind, "name": i.name, **asdict(i.location), "note": i.note} for i in row.implementations
            ],
            "examples": [
                {"rule": e.rule, "kind": e.kind, "example": e.name, **asdict(e.location), "outcome": e.outcome}
                for e in row.examples
            ],
            "overridden": [
                {"example": r.example.text, **asdict(r.example.location), "happens": str(r.override)}
                for r in row.overrides
            ],
            "tests": [{"name": t.name, **asdict(t.location), "outcome": t.outcome, "note": t.note} for t in row.tests],
            "registrations": [
                {"hook": name, "event": trigger.event, "matcher": trigger.matcher}
                for name in row.in_force
                for trigger in catalog.hooks[name].on
            ],
        }
        for row in rows
    ]


@traces(spec="045", story="US-008", reqs=["REQ-045-010"])
def as_csv(catalog: Catalog, rows: list[Row]) -> str:
    return "".join(csv_records(catalog, rows)).rstrip("\n")


def csv_records(catalog: Catalog, rows: list[Row]) -> Iterator[str]:
    """The heading, and then one record for each row."""

    def inert(cell: str) -> str:
        # A spreadsheet would take it for a formula.
        return f"'{cell}" if cell.startswith(("=", "+", "-", "@", "\t", "\r")) else cell

    for cells in (_COLUMNS, *([inert("\n".join(cell)) for cell in _cells(catalog, row)] for row in rows)):
        csv.writer(record := io.StringIO(), lineterminator="\n").writerow(cells)
        yield record.getvalue()


@traces(spec="045", story="US-008", reqs=["REQ-045-010"])
def as_markdown(catalog: Catalog, rows: list[Row]) -> str:
    def inert(text: str) -> str:
        return re.sub(r"[\\`*\[\]|<>&~$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", " ".join(text.split()))

    body = [["<br>".join(map(inert, cell)) for cell in _cells(catalog, row)] for row in rows]
    table = [f"| {' | '.join(cells)} |" for cells in (_COLUMNS, ["---"] * len(_COLUMNS), *body)]
    return "\n".join([*table, "", summary(rows)])


def _cells(catalog: Catalog, row: Row) -> list[Iterable[str]]:
    requirement = row.requirement
    own = (requirement.id, requirement.text, requirement.spec, requirement.story, row.status)
    return [*([text] for text in own), *_chain(catalog, row).values()]


def _chain(catalog: Catalog, row: Row) -> dict[str, Iterable[str]]:
    """What stands behind the requirement, as lines under a label."""
    return {
        "implemented by": map(_implementation, row.implementations),
        "examples": _examples(row),
        "tests": map(_test, row.tests),
        "in force by": _registrations(catalog, row),
        "missing": row.missing,
    }


def _test(test: Evidence) -> str:
    note = f", {test.note}" if test.note else ""
    return f"{test.name} ({test.location}): {test.outcome}{note}"


def _implementation(part: Implementation) -> str:
    note = f", {part.note}" if part.note else ""
    return f"{part.kind} {part.name} ({part.location}{note})"


def _examples(row: Row) -> Iterator[str]:
    for rule in dict.fromkeys(example.rule for example in row.examples):
        examples = [example for example in row.examples if example.rule == rule]
        yield f"{rule}: {', '.join(filter(None, tallies(examples)))}"
        for example in examples:
            if example.outcome == "failed" or example.kind in FALSE_ASSURANCES:
                what = "failed" if example.outcome == "failed" else "known miss"
                yield f"{what} ({example.location}): {textwrap.shorten(example.name, 80, placeholder='…')}"
    for result in row.overrides:
        yield f"overridden ({result.example.location}): {result.example.label} {result.override}"


def _registrations(catalog: Catalog, row: Row) -> Iterator[str]:
    for name in row.in_force:
        triggers = (f"{t.event} ({t.matcher})" if t.matcher else t.event for t in catalog.hooks[name].on)
        yield f"{name} on {', '.join(triggers)}"

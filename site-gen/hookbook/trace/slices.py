"""`hookbook trace`: selects the rows of the matrix that a user names, and runs the examples behind them."""

import os
import re
from collections.abc import Iterable
from pathlib import Path, PurePosixPath

from hookbook import UsageError, traces
from hookbook.catalog.model import Catalog
from hookbook.errors import suggest
from hookbook.evidence.runner import Progress, staged_runner
from hookbook.trace.matrix import NOT_VERIFIED, STATUSES, VERIFIED, Row, build_matrix
from hookbook.trace.results import TestResults


def trace(catalog: Catalog, name: str | None, results: TestResults, progress: Progress | None = None) -> list[Row]:
    """The rows for a name, or all of them. Only the examples behind those rows are run."""
    rows = list(build_matrix(catalog, {}, results).values())
    wanted = {row.requirement.id for row in (rows if name is None else select(catalog, rows, name))}
    claims = [claim for claim in catalog.claims if any(citation.id in wanted for citation in claim.traces)]
    if claims:
        with staged_runner(catalog) as runner:
            examples = {result.example.id: result for result in runner.run_all(claims, progress)}
        rows = list(build_matrix(catalog, examples, results).values())
    return [row for row in rows if row.requirement.id in wanted]


@traces(spec="045", story="US-008", reqs=["REQ-045-009"])
def select(catalog: Catalog, rows: Iterable[Row], name: str) -> list[Row]:
    """The rows of a requirement, story, spec, ruling, hook, `hook/rule`, file or folder."""
    known = {
        *catalog.requirements,
        *(story.id for spec in catalog.specs for story in spec.stories),
        *(spec.number for spec in catalog.specs),
        *catalog.rulings,
        *catalog.hooks,
        *(rule.name for rule in catalog.rules),
    }
    for spelling in (name.strip("[]"), *(each for each in known if each.upper() == name.upper())):
        if spelling in known:  # A refusal writes `[hook/rule]`.
            return [row for row in rows if spelling in _names(catalog, row)]
    for file in (Path(os.path.realpath(base / name)) for base in (Path.cwd(), catalog.root)):
        if os.path.exists(file) and file.is_relative_to(catalog.root):
            path = file.relative_to(catalog.root).as_posix()
            return [row for row in rows if any(PurePosixPath(p).is_relative_to(path) for p in paths_of(row))]
    raise UsageError(
        f"`{name}` is no requirement, story, spec, ruling, hook, rule or file; {suggest(name, sorted(known))}"
    )


@traces(spec="045", story="US-008", reqs=["REQ-045-440"])
def named_statuses(typed: Iterable[str]) -> set[str]:
    """The statuses in lists such as `failing,partly-verified`."""
    known = {status: {status} for status in STATUSES} | {NOT_VERIFIED: set(STATUSES).difference(VERIFIED)}
    statuses = set()
    for name in (name.strip() for listed in typed for name in listed.split(",")):
        if (spelled := " ".join(re.split(r"[\s_-]+", name.lower()))) not in known:
            choices = ", ".join(status.replace(" ", "-") for status in known)
            raise UsageError(f"there is no status `{name}`; use {choices}")
        statuses |= known[spelled]
    return statuses


def paths_of(row: Row) -> set[str]:
    """The files that state, implement or test the row's requirement."""
    implementing = {part.location.path for part in row.implementations}
    return {row.requirement.location.path, *implementing, *(item.location.path for item in row.evidence)}


def _names(catalog: Catalog, row: Row) -> set[str]:
    requirement = row.requirement
    rules = (part.name for part in row.implementations if part.kind == "rule")
    hooks = [catalog.hooks[part.hook] for part in row.implementations if part.hook in catalog.hooks]
    rulings = (citation.id for cited in (requirement.rulings, *(hook.rulings for hook in hooks)) for citation in cited)
    return {requirement.id, requirement.story, requirement.spec, *rules, *(hook.name for hook in hooks), *rulings}

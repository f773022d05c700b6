"""The fingerprints of the requirements' wording, which tell when one has changed under its code and tests."""

import hashlib
import re
import tomllib
import unicodedata
from collections.abc import Container, Iterable
from pathlib import Path

from hookbook import HookbookError, UsageError, traces
from hookbook.catalog.files import read_text
from hookbook.catalog.model import Catalog, Finding, Location, Requirement
from hookbook.catalog.specs import read_specs
from hookbook.errors import suggest

REVIEWS_PATH = "docs/specs/reviewed.toml"
REVIEWS_FORMAT = 1
_PREAMBLE = f"""\
# The wording that each requirement's code and tests were last checked against.
# `hookbook sync` adds new requirements, and `hookbook review ID` accepts a reworded one.
format = {REVIEWS_FORMAT}
"""


@traces(spec="045", story="US-008", reqs=["REQ-045-005", "REQ-045-015"])
def fingerprint(requirement: Requirement) -> str:
    """The same for any wrapping of the text, and for either way to encode an accent."""
    return hashlib.sha256(unicodedata.normalize("NFC", requirement.text).encode()).hexdigest()[:16]


def is_suspect(requirement: Requirement, recorded: dict[str, str]) -> bool:
    """A planned requirement is still being worded."""
    return not requirement.planned and recorded.get(requirement.id) not in (None, fingerprint(requirement))


@traces(spec="045", story="US-008", reqs=["REQ-045-007"])
def read_reviews(root: Path, findings: list[Finding]) -> dict[str, str] | None:
    """The recorded fingerprints by requirement, or None and a finding."""
    if not (root / REVIEWS_PATH).exists():
        return {}
    if (text := read_text(root, REVIEWS_PATH, findings)) is None:
        return None
    line, fix = 1, "restore it from git"
    try:
        recorded = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        line = int(found[1]) if (found := re.search(r"at line (\d+)", str(error))) else 1
        problem = "this is not valid TOML; after a merge, keep one line for each requirement and remove the markers"
    else:
        version = recorded.pop("format", None)
        if version == REVIEWS_FORMAT and all(isinstance(value, str) for value in recorded.values()):
            return recorded
        if isinstance(version, int) and version > REVIEWS_FORMAT:
            fix = "upgrade hookbook"
        problem = f"this is not a file of fingerprints in format {REVIEWS_FORMAT}; {fix}"
    findings.append(Finding(Location(REVIEWS_PATH, line), problem))
    return None


@traces(spec="045", story="US-008", reqs=["REQ-045-006"])
def record_new(catalog: Catalog) -> list[str]:
    """Give each requirement that has none its first fingerprint, and return their ids. None is ever replaced.

    The specs are read afresh, so the catalog may be older than they are, or hold only the hooks.
    """
    requirements = (requirement for spec in read_specs(catalog.root, []) for requirement in spec.requirements)
    recorded = _require_reviews(catalog.root)
    new = [r for r in requirements if r.id not in recorded and not r.planned]
    return _record(catalog.root, recorded, new)


def accept_specs(root: Path, paths: Container[str]) -> None:
    """Accept the wording of these spec files, which was reviewed where they were copied from."""
    specs = (spec for spec in read_specs(root, []) if spec.location.path in paths)
    _record(root, _require_reviews(root), (r for spec in specs for r in spec.requirements if not r.planned))


@traces(spec="045", story="US-008", reqs=["REQ-045-005"])
def review(catalog: Catalog, ids: Iterable[str]) -> list[str]:
    """Accept the present wording of these requirements, and return the ids of those whose wording was not recorded."""
    named = []
    for id in ids:
        if (requirement := catalog.requirements.get(id.upper())) is None:
            raise UsageError(f"there is no requirement `{id}`; {suggest(id, catalog.requirements)}")
        named.append(requirement)
    return _record(catalog.root, _require_reviews(catalog.root), named)


def _require_reviews(root: Path) -> dict[str, str]:
    findings: list[Finding] = []
    if (recorded := read_reviews(root, findings)) is None:
        raise HookbookError(str(findings[0]))
    return recorded


@traces(spec="045", story="US-008", reqs=["REQ-045-007"])
def _record(root: Path, recorded: dict[str, str], requirements: Iterable[Requirement]) -> list[str]:
    changed = {r.id: new for r in requirements if (new := fingerprint(r)) != recorded.get(r.id)}
    if changed:
        # Git cannot merge changes to adjacent lines, so a blank one keeps the entries apart.
        entries = (f'\n{id} = "{value}"\n' for id, value in sorted((recorded | changed).items()))
        (root / REVIEWS_PATH).write_text(_PREAMBLE + "".join(entries), "utf-8", newline="\n")
    return list(changed)

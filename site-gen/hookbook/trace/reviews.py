"""The fingerprints of the requirements' wording, which tell when one has changed under its code and tests."""

import hashlib
import re
import tomllib
import unicodedata
from collections.abc import Container, Iterable
from pathlib import Path

from msgspec import Struct

from hookbook import HookbookError, traces
from hookbook.catalog.files import read_text
from hookbook.catalog.model import Catalog, Finding, Location, Requirement
from hookbook.catalog.specs import read_specs

REVIEWS_PATH = "docs/specs/reviewed.toml"
REVIEWS_FORMAT = 1
_PREAMBLE = f"""\
# The wording that each requirement's code and tests were last checked against.
# `hookbook sync` adds new requirements, and `hookbook review ID` accepts a reworded one.
format = {REVIEWS_FORMAT}
"""
_TEXT_ONLY = "text_only"
_TEXT_ONLY_NOTE = "# The requirements whose fingerprints do not cover their code blocks until they are reviewed.\n"


class Reviews(Struct, frozen=True):
    fingerprints: dict[str, str] = {}  # by requirement
    # Those that were taken of the text alone. A file from before blocks were covered has no such list: all were.
    text_only: frozenset[str] = frozenset()

    @traces(spec="045", story="US-008", reqs=["REQ-045-140", "REQ-045-141"])
    def is_suspect(self, requirement: Requirement) -> bool:
        """A planned requirement is still being worded."""
        now = _fingerprint(requirement, with_blocks=requirement.id not in self.text_only)
        return not requirement.planned and self.fingerprints.get(requirement.id, now) != now

    def misses_blocks(self, requirement: Requirement) -> bool:
        return bool(requirement.blocks) and requirement.id in self.text_only


@traces(spec="045", story="US-008", reqs=["REQ-045-005", "REQ-045-015"])
def _fingerprint(requirement: Requirement, *, with_blocks: bool = True) -> str:
    """The same for any wrapping of the text, and for either way to encode an accent."""
    wording = f"{requirement.text}\n{requirement.blocks}" if with_blocks and requirement.blocks else requirement.text
    return hashlib.sha256(unicodedata.normalize("NFC", wording).encode()).hexdigest()[:16]


@traces(spec="045", story="US-008", reqs=["REQ-045-007"])
def read_reviews(root: Path, findings: list[Finding]) -> Reviews | None:
    """The recorded fingerprints, or None and a finding."""
    if not (root / REVIEWS_PATH).exists():
        return Reviews()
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
            listed = recorded.pop(_TEXT_ONLY, None)
            return Reviews(recorded, frozenset(recorded if listed is None else listed.split()))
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
    requirements = _requirements(catalog.root)
    recorded = _require_reviews(catalog.root).fingerprints
    return _record(catalog.root, requirements, [r for r in requirements if r.id not in recorded and not r.planned])


def accept_specs(root: Path, paths: Container[str]) -> None:
    """Accept the wording of these spec files, which was reviewed where they were copied from."""
    requirements = _requirements(root)
    _record(root, requirements, [r for r in requirements if r.location.path in paths and not r.planned])


@traces(spec="045", story="US-008", reqs=["REQ-045-005"])
def review(catalog: Catalog, ids: Iterable[str]) -> dict[str, bool]:
    """Accept the present wording of these requirements. Returns, for each, whether that wording is newly recorded."""
    named = [catalog.requirement(id) for id in ids]
    changed = _record(catalog.root, catalog.requirements.values(), named, always=True)
    return {requirement.id: requirement.id in changed for requirement in named}


def _requirements(root: Path) -> list[Requirement]:
    return [requirement for spec in read_specs(root, []) for requirement in spec.requirements]


def _require_reviews(root: Path) -> Reviews:
    findings: list[Finding] = []
    if (reviews := read_reviews(root, findings)) is None:
        raise HookbookError(str(findings[0]))
    return reviews


@traces(spec="045", story="US-008", reqs=["REQ-045-007", "REQ-045-141"])
def _record(
    root: Path, every: Iterable[Requirement], accepted: list[Requirement], *, always: bool = False
) -> list[str]:
    """Returns the ids whose fingerprints changed. If none did, the file is left alone unless `always`."""
    old = _require_reviews(root)
    changed = {r.id: new for r in accepted if (new := _fingerprint(r)) != old.fingerprints.get(r.id)}
    if changed or always:
        # Nobody knows whether a block is still the one that was checked, so only a review vouches for it.
        text_only = sorted({r.id for r in every if old.misses_blocks(r)} - {r.id for r in accepted})
        listed = f'\n{_TEXT_ONLY_NOTE}{_TEXT_ONLY} = "{" ".join(text_only)}"\n'
        # Git cannot merge changes to adjacent lines, so a blank one keeps the entries apart.
        entries = (f'\n{_key(id)} = "{value}"\n' for id, value in sorted((old.fingerprints | changed).items()))
        (root / REVIEWS_PATH).write_text(_PREAMBLE + "".join(entries) + listed, "utf-8", newline="\n")
    return list(changed)


def _key(id: str) -> str:
    return f'"{id}"' if "." in id else id

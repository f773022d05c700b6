"""What git remembers of a requirement's fingerprint: who recorded it and when, and the wording that it stands for."""

import re
from collections.abc import Collection
from pathlib import Path

from msgspec import Struct

from hookbook import traces
from hookbook.catalog.model import Requirement
from hookbook.catalog.specs import requirements_in
from hookbook.git import git_text, read_blobs
from hookbook.trace.reviews import REVIEWS_PATH, Reviews, read_reviews

_ENTRY = re.compile(r'^([+-])"?([\w.-]+)"? = "([0-9a-f]{16})"', re.MULTILINE)
_NEW_BLOB = re.compile(
    r"^:\d+ \d+ \w+ (\w+) [AM]\t.*\.(?:md|markdown|mdown|mkdn|mkd)\"?$", re.MULTILINE | re.IGNORECASE
)
_PLAIN_LOG = ("log", "--root", "--no-renames", "--no-color", "--no-show-signature")


class Recording(Struct, frozen=True):
    commit: str
    date: str
    author: str
    is_review: bool  # it replaced another fingerprint, which `sync` never does


@traces(spec="045", story="US-008", reqs=["REQ-045-444"])
def recordings(root: Path) -> dict[str, Recording]:
    """By requirement, the commit that wrote its present fingerprint. This needs the full history."""
    present = (read_reviews(root, []) or Reviews()).fingerprints
    options = ("--format=%x00%H %as %aN", "--patch", "--unified=0", "--no-textconv")
    found: dict[str, Recording] = {}
    for entry in git_text(root, *_PLAIN_LOG, *options, "--", REVIEWS_PATH).split("\0")[1:]:
        commit, date, author = entry.partition("\n")[0].split(" ", 2)
        changes = _ENTRY.findall(entry)
        removed = {id: fingerprint for sign, id, fingerprint in changes if sign == "-"}
        for sign, id, fingerprint in changes:
            if sign == "+" and fingerprint == present.get(id) != removed.get(id):
                found.setdefault(id, Recording(commit, date, author, id in removed))
    return found


@traces(spec="045", story="US-008", reqs=["REQ-045-443"])
def earlier_wordings(root: Path, suspects: Collection[str]) -> dict[str, Requirement]:
    """Each suspect requirement as it was when its fingerprint was recorded, if that version was ever committed."""
    if not suspects:
        return {}
    recorded = read_reviews(root, []) or Reviews()
    blobs = _NEW_BLOB.findall(
        git_text(root, *_PLAIN_LOG, "--format=", "--raw", "-m", "--no-abbrev", "--", "docs/specs")
    )
    found: dict[str, Requirement] = {}
    for text in read_blobs(root, dict.fromkeys(blobs)).values():
        wanted = [id for id in suspects if id not in found and id in text]
        for requirement in requirements_in(text) if wanted else ():
            if requirement.id in wanted and not requirement.planned and not recorded.is_suspect(requirement):
                found[requirement.id] = requirement
    return found

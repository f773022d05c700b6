"""The revisions at which each hook's header changed, from one `git log` and one `git cat-file`."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict

from hookbook import traces
from hookbook.catalog.header import find_header
from hookbook.git import git_text, read_blobs

_CHANGE = re.compile(r":\d+ \d+ \w+ (?P<blob>\w+) (?P<status>[A-Z])\d*")


class _Version(Struct, frozen=True):
    commit: str
    date: str
    subject: str
    blob: str


class Revision(_Version, frozen=True):
    header: str
    summary: str
    status: str
    rules: dict[str, str]  # summaries by id
    added: list[str]
    removed: list[str]
    changed: list[str]


@traces(spec="040", story="US-007", reqs=["REQ-040-006"])
def header_history(root: Path, paths: Collection[str]) -> dict[str, list[Revision]]:
    """The revisions of each script, the newest first. A renamed script keeps its past."""
    versions = _versions(root, paths)
    sources = read_blobs(root, {version.blob for listed in versions.values() for version in listed})
    return {path: list(_revisions(listed[::-1], sources))[::-1] for path, listed in versions.items()}


def _versions(root: Path, paths: Collection[str]) -> dict[str, list[_Version]]:
    # Along first parents, each version follows from the one before, and a merge shows what it brought.
    options = ["--first-parent", "-m", "--raw", "--root", "--no-abbrev", "-M", "--relative", "--no-show-signature"]
    log = git_text(root, "log", *options, "-z", "--format=%H %cs %s", "--", ":(glob)hooks/*")
    present_name = {path: path for path in paths}
    versions = defaultdict(list)
    commit = date = subject = ""
    fields = iter(log.split("\0"))
    for field in fields:
        if (change := _CHANGE.fullmatch(field.lstrip("\n"))) is None:
            commit, date, subject, *_ = [*field.split(" ", 2), "", ""]
            continue
        before = next(fields)
        after = next(fields) if change["status"] in "RC" else before
        if change["status"] != "D" and (path := present_name.pop(after, None)):
            versions[path].append(_Version(commit, date, subject, change["blob"]))
            if change["status"] not in "AC":
                present_name[before] = path
    return versions


def _revisions(versions: list[_Version], sources: dict[str, str]) -> Iterator[Revision]:
    earlier: dict[str, Any] = {}
    for version in versions:
        header = find_header(sources.get(version.blob, ""))
        try:
            values = tomllib.loads(header.toml) if header else {}
        except (ValueError, RecursionError):
            continue  # A header that could not be read said nothing.
        if header is None or values == earlier:
            continue
        old, new = _rules(earlier), _rules(values)
        earlier = values
        yield Revision(
            **asdict(version),
            header=header.toml,
            summary=str(values.get("summary", "")),
            status=str(values.get("status", "")),
            rules={id: str(rule.get("summary", "")) for id, rule in new.items()},
            added=[id for id in new if id not in old],
            removed=[id for id in old if id not in new],
            changed=[id for id in new if id in old and new[id] != old[id]],
        )


def _rules(header: dict[str, Any]) -> dict[str, dict[str, Any]]:
    rules = header.get("rule")
    listed = rules if isinstance(rules, list) else []
    return {str(rule["id"]): rule for rule in listed if isinstance(rule, dict) and "id" in rule}

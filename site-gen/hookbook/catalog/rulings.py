"""Reading rulings/RUL-NNN-short-title.md."""

import datetime
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from hookbook import traces
from hookbook.catalog.files import read_text
from hookbook.catalog.model import Citation, Finding, Location, Ruling
from hookbook.errors import suggest

STATUSES = ("proposed", "accepted", "rejected", "deprecated", "superseded")
_KEYS = ("status", "date", "supersedes", "title")
_FRONT_MATTER = re.compile(r"\n*---\n(.*?)^---$", re.DOTALL | re.MULTILINE)
_TITLE = re.compile(r"\s*# +(?:(RUL-\d+)\s*[:.\u2013\u2014-]?\s*)?(.*)")


@traces(spec="010", story="US-001", reqs=["REQ-010-014"])
def read_rulings(root: Path, findings: list[Finding]) -> list[Ruling]:
    rulings = list(_read_files(root, findings))
    successors: dict[str, tuple[str, ...]] = {}
    for ruling in rulings:
        for old in ruling.supersedes if ruling.status not in ("proposed", "rejected") else ():
            successors[old.id] = (*successors.get(old.id, ()), ruling.id)
    return [
        replace(ruling, status="superseded", superseded_by=successors[ruling.id]) if ruling.id in successors else ruling
        for ruling in rulings
    ]


def _read_files(root: Path, findings: list[Finding]) -> Iterator[Ruling]:
    for file in sorted(root.glob("rulings/*.md")):
        path = f"rulings/{file.name}"
        if named := re.match(r"RUL-\d+(?=[-.])", file.name):
            if (text := read_text(root, path, findings)) is not None:
                spaced = text.replace("\N{NO-BREAK SPACE}", " ")  # as pasted from a document; it would undo a heading
                yield _parse(named[0], re.sub(r"(?m)(?<![ \t])[ \t]+$", "", spaced), path, findings)
        elif file.stem.lower() not in ("readme", "index", "template") and not file.name.startswith("."):
            findings.append(Finding(Location(path, 1), "a ruling's file is named RUL-037-short-title.md; rename it"))


def _parse(id: str, text: str, path: str, findings: list[Finding]) -> Ruling:
    def place(key: str) -> Location:
        found = re.search(rf"(?m)^{re.escape(key)}", text)
        return Location(path, text.count("\n", 0, found.start()) + 1 if found else 1)

    front = _FRONT_MATTER.match(text)
    fields = _read_front_matter(front, path, findings)
    if fields is not None:
        findings.extend(Finding(place(key), message) for key, message in _field_problems(fields))
    fields = fields or {}
    body = text[front.end() :] if front else text
    title = str(fields.get("title", id))
    if heading := _TITLE.match(body):
        title, body = heading[2], body[heading.end() :]
        if heading[1] not in (None, id):
            findings.append(Finding(place("# "), f"the title says {heading[1]} and the file's name {id}; change one"))
    listed = fields.get("supersedes", "")
    ids = [str(old) for old in listed] if isinstance(listed, list) else re.findall(r"[^,\s]+", str(listed))
    supersedes = tuple(Citation(old, place("supersedes")) for old in ids if old.lower() not in ("null", "~", "none"))
    status, date = str(fields.get("status", "")).lower(), str(fields.get("date", ""))
    return Ruling(id, title, status, date, supersedes, body.strip() + "\n", Location(path, 1))


def _read_front_matter(front: re.Match[str] | None, path: str, findings: list[Finding]) -> dict[str, Any] | None:
    import yaml

    line, message = 1, "a ruling starts with `status:` and `date:` between two `---` lines; add them"
    if front:
        try:
            # The base loader keeps every value a string, so a wrong date is ours to explain.
            if isinstance(fields := yaml.load(front[1], yaml.BaseLoader), dict):
                return fields
        except (yaml.YAMLError, RecursionError) as error:
            mark = getattr(error, "problem_mark", None)
            line = front.string.count("\n", 0, front.start(1)) + 1 + (mark.line if mark else 0)
            message = f"the front matter is not valid YAML: {getattr(error, 'problem', 'it cannot be read')}"
    findings.append(Finding(Location(path, line), message))
    return None


def _field_problems(fields: dict[str, Any]) -> Iterator[tuple[str, str]]:
    for key in fields:
        if key not in _KEYS:
            yield key, f"unknown key `{key}`; {suggest(key, _KEYS)}"
    if (status := str(fields.get("status", "")).lower()) not in STATUSES:
        what = f"unknown status `{status}`" if status else "`status` is missing"
        yield "status", f"{what}; {suggest(status, STATUSES)}"
    try:
        datetime.date.fromisoformat(str(fields.get("date", "")))
    except ValueError:
        yield "date", "`date` must be a day, written like 2026-03-31"

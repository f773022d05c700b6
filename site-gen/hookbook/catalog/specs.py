"""Reading stories and requirements from docs/specs/."""

import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from hookbook import traces
from hookbook.catalog.files import read_text
from hookbook.catalog.model import Citation, Finding, Location, Requirement, Spec, Story

_BULLET = r"(?:[-*+]|\d+[.)])\s+"
_HEADING = re.compile(r" {0,3}(#{1,6})\s+(.*)")
_STORY = re.compile(r"[*_]*(US-\d+)\b[*_]*\s*[:.\u2013\u2014-]?[*_]*\s*(.*)")
_REQUIREMENT = re.compile(
    rf"""\s*(?:{_BULLET})? (?P<bold>\*\*|__) (?P<id>REQ-(?P<spec>\d+)-\d+)
    (?P<between>(?:\s*(?::|(?P=bold)|(?i:\(planned\))))+) (?P<text>.*)""",
    re.VERBOSE,
)
_LOOKS_LIKE_A_REQUIREMENT = re.compile(
    r"""\s*(?: (?:(?:[-*+>|•\u2013]|\d+[.)]|\#+)\s*)++ (?:\[.\]\s*)? [*_`]*+ REQ\W?\d
    | [*_`]*+ REQ\W?\d[\w\u2010-\u2014-]*+ [*_`\s]*+ (?:\(planned\))? : )""",
    re.VERBOSE | re.IGNORECASE,
)
_OPENS_WITH_AN_ID = re.compile(r"\s*[*_]*REQ-\d+-\d+.*\b(MUST|SHALL|SHOULD|MAY)\b")
LIST_ITEM = re.compile(rf"\s*{_BULLET}")
_FENCE = re.compile(rf"\s*(?:{_BULLET})?(`{{3,}}(?=[^`]*$)|~{{3,}})")
RULING_ID = re.compile(r"\bRUL-\d+\b")
_FORM = "write `- **REQ-020-137**: The guard MUST …`"


def read_specs(root: Path, findings: list[Finding]) -> Iterator[Spec]:
    for file in sorted(root.glob("docs/specs/**/*.md")):
        path = file.relative_to(root).as_posix()
        if (text := read_text(root, path, findings)) is not None and (spec := parse_spec(text, path, findings)):
            yield spec


def prose_lines(text: str, path: str, findings: list[Finding]) -> list[str]:
    """A Markdown file's lines, with those in code blocks and HTML comments left blank."""
    lines = [line.rstrip().expandtabs(4) for line in text.replace("\N{NO-BREAK SPACE}", " ").split("\n")]
    closing: re.Pattern[str] | None = None
    opened_at, in_list, previous = 0, False, ""
    for index, line in enumerate(lines):
        if closing:
            lines[index], closing = "", None if closing.search(line) else closing
        elif line.startswith("    ") and not in_list and (not previous or _HEADING.match(previous)):
            lines[index] = ""
        elif fence := _FENCE.match(line):
            lines[index], closing, opened_at = "", re.compile(rf"^\s*{fence[1]}{fence[1][0]}*$"), index
        elif line.lstrip().startswith("<!--"):
            _, ends, lines[index] = line.partition("-->")
            closing, opened_at = None if ends else re.compile("-->"), index
        elif line:
            in_list = bool(LIST_ITEM.match(line)) or (in_list and (line[0] == " " or bool(previous)))
            in_list = in_list and not _HEADING.match(line)
        previous = lines[index]
    if closing:
        message = "this code block or comment is never closed, which hides all that follows; close it"
        findings.append(Finding(Location(path, opened_at + 1), message))
    return lines


@traces(spec="010", story="US-001", reqs=["REQ-010-009", "REQ-010-014", "REQ-010-019"])
def parse_spec(text: str, path: str, findings: list[Finding]) -> Spec | None:
    """The spec in a file; None for a page, such as an index, with no number and no requirement."""
    lines = prose_lines(text, path, findings)
    stem = PurePosixPath(path).stem
    number = found[0] if (found := re.match(r"\d+", stem)) else ""
    title, story, story_depth = "", "", 0
    stories, requirements = [], []
    for index, line in enumerate(lines):
        location = Location(path, index + 1)
        if requirement := _read_requirement(lines, index, story, location):
            requirements.append(requirement)
        elif _LOOKS_LIKE_A_REQUIREMENT.match(line) or (not lines[index - 1] and _OPENS_WITH_AN_ID.match(line)):
            findings.append(Finding(location, f"this looks like a requirement but cannot be read; {_FORM}"))
        elif heading := _HEADING.match(line):
            depth, words = len(heading[1]), heading[2].rstrip("# ")
            if named := _STORY.match(words):
                story, story_depth = named[1], depth
                stories.append(Story(story, named[2].strip("*_ "), location))
            elif depth <= story_depth:
                story = ""
            title = title or (words if depth == 1 else "")
    if not (number := number or next((requirement.spec for requirement in requirements), "")):
        return None
    for requirement in requirements:
        if requirement.spec != number:
            message = f"{requirement.id} stands in spec {number}; number it REQ-{number}-…, or move it"
            findings.append(Finding(requirement.location, message))
    return Spec(number, title or stem, Location(path, 1), tuple(stories), tuple(requirements))


def _read_requirement(lines: list[str], index: int, story: str, location: Location) -> Requirement | None:
    found = _REQUIREMENT.match(lines[index])
    if found is None or ":" not in found["between"] or found["bold"] not in found["between"]:
        return None
    # A nested list reads the same with any bullet.
    rest = (re.sub(r"^\s*[*+]\s", "- ", lines[later]) for later in requirement_lines(lines, index))
    text = " ".join(" ".join([found["text"], *rest]).split())
    text, marks = re.subn(r"(?i)^[*_]*\(planned\)[*_]*\s*|\s*[*_]*\(planned\)[*_]*$", "", text)
    if not text:
        return None
    planned = bool(marks) or "(" in found["between"]
    rulings = tuple(Citation(id, location) for id in RULING_ID.findall(text))
    return Requirement(found["id"], text, found["spec"], story, planned, rulings, location)


def requirement_lines(lines: list[str], start: int) -> Iterator[int]:
    """The indexes of the rest of a list item: wrapped lines, and what is indented under it."""
    indent = len(lines[start]) - len(lines[start].lstrip())
    for index in range(start + 1, len(lines)):
        line = lines[index]
        if not line:
            continue
        nested = len(line) - len(line.lstrip()) > indent
        wrapped = lines[index - 1] and not LIST_ITEM.match(line) and not line.lstrip().startswith(("---", "|", ">"))
        if not (nested or wrapped) or _HEADING.match(line) or _LOOKS_LIKE_A_REQUIREMENT.match(line):
            return
        yield index

"""Reading stories and requirements from docs/specs/."""

import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from hookbook import traces
from hookbook.catalog.definitions import candidates, definitions
from hookbook.catalog.files import read_text
from hookbook.catalog.labels import Label
from hookbook.catalog.markdown import HEADING, Lines, read_lines
from hookbook.catalog.model import Citation, Finding, Location, Requirement, Spec, Story
from hookbook.catalog.wording import read_wording

RULING_ID = re.compile(r"\bRUL-\d+\b")
_FOLDER = "docs/specs"
_MARKDOWN = (".md", ".markdown", ".mdown", ".mkdn", ".mkd")
_OTHER_TEXT = (".txt", ".mdx", ".rst", ".adoc")
_STORY = re.compile(r"[*_]*(US-\d+)\b[*_]*\s*[:.\u2013\u2014-]?[*_]*\s*(.*)")
_NAMES_ITS_SPEC = re.compile(r"REQ-(\d+)-\d+")


@traces(spec="010", story="US-001", reqs=["REQ-010-009", "REQ-010-019", "REQ-010-143"])
def read_specs(root: Path, findings: list[Finding]) -> Iterator[Spec]:
    """They are read together, because an id that one file defines is a mere mention in another."""
    return _read_together(dict(_read_files(root, findings)), findings)


def requirements_in(text: str) -> Iterator[Requirement]:
    """Those of one spec that is not on disk, such as an earlier version. Their locations mean nothing."""
    path = f"{_FOLDER}/earlier.md"
    for spec in _read_together({path: read_lines(text.replace("\r\n", "\n"), path, [])}, []):
        yield from spec.requirements


def _read_together(files: dict[str, Lines], findings: list[Finding]) -> Iterator[Spec]:
    labels: dict[str, list[Label]] = {path: [] for path in files}
    for each in definitions((each for path, lines in files.items() for each in candidates(lines, path)), findings):
        labels[each.path].append(each.label)
    for path, lines in files.items():
        if spec := _read_spec(path, lines, sorted(labels[path], key=lambda label: label.index), findings):
            yield spec


def _read_files(root: Path, findings: list[Finding]) -> Iterator[tuple[str, Lines]]:
    for file in sorted((root / _FOLDER).rglob("*")):
        path, suffix = file.relative_to(root).as_posix(), file.suffix.lower()
        if suffix in _MARKDOWN and (text := read_text(root, path, findings)) is not None:
            yield path, read_lines(text, path, findings)
        elif suffix in _OTHER_TEXT and (text := read_text(root, path, [])) is not None:
            defined = (
                each.label for each in candidates(read_lines(text, path, []), path) if each.meaning == "definition"
            )
            if label := next(defined, None):
                message = f"{label.id} is not read, because a spec's name ends in .md; rename the file, or move it out"
                findings.append(Finding(Location(path, label.index + 1), message))


def _read_spec(path: str, lines: Lines, labels: list[Label], findings: list[Finding]) -> Spec | None:
    """None for a page, such as an index, with no number and no requirement."""
    file = PurePosixPath(path)
    numbered = re.match(r"\d+", file.stem)
    if not labels and not (numbered and file.suffix == ".md"):
        return None
    named = {label.id: found[1] for label in labels if (found := _NAMES_ITS_SPEC.match(label.id))}
    number = numbered[0] if numbered else next(iter(named.values()), str(file.relative_to(_FOLDER).with_suffix("")))
    title, stories, story_at = _outline(path, lines.prose)
    requirements = _read_requirements(path, lines, labels, number, story_at)
    for requirement in requirements:
        if named.get(requirement.id, number) != number:
            message = f"{requirement.id} stands in spec {number}; number it REQ-{number}-…, or move it"
            findings.append(Finding(requirement.location, message))
    return Spec(number, title or file.stem, Location(path, 1), tuple(stories), tuple(requirements))


def _outline(path: str, prose: list[str]) -> tuple[str, list[Story], list[str]]:
    """The title, the stories, and the id of the story that each line stands under."""
    title, story, story_depth = "", "", 0
    stories, story_at = [], []
    for index, line in enumerate(prose):
        if heading := HEADING.match(line):
            depth, words = len(heading[1]), heading[2].rstrip("# ")
            if named := _STORY.match(words):
                story, story_depth = named[1], depth
                stories.append(Story(story, named[2].strip("*_ "), Location(path, index + 1)))
            elif depth <= story_depth:
                story = ""
            title = title or (words if depth == 1 else "")
        story_at.append(story)
    return title, stories, story_at


def _read_requirements(
    path: str, lines: Lines, labels: list[Label], spec: str, story_at: list[str]
) -> list[Requirement]:
    ends = {label.index for label in labels}
    # A stored fingerprint of `**REQ-020-137**:` takes in whatever is nested under it, apart from another REQ.
    own_form_ends = {label.index for label in labels if label.id.startswith("REQ")}
    taken: set[int] = set()
    requirements = []
    for label in reversed(labels):  # so that one which is nested claims its lines first
        text, planned, blocks, layout = read_wording(lines, label, own_form_ends if label.is_own_form else ends, taken)
        taken.update(layout.lines)
        location = Location(path, label.index + 1)
        rulings = tuple(Citation(id, location) for id in RULING_ID.findall(text))
        story = story_at[label.index]
        requirements.append(Requirement(label.id, text, spec, story, planned, rulings, location, blocks, layout))
    return requirements[::-1]

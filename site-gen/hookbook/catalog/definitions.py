"""Which labels define a requirement, which only mention something, and which are too doubtful to pass in silence."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from hookbook import traces
from hookbook.catalog.labels import KEYWORD, Label, find_labels
from hookbook.catalog.markdown import HEADING, Lines
from hookbook.catalog.model import Finding, Location
from hookbook.catalog.wording import sentences

_MODAL = re.compile(r"(?i)\b(must|shall)\b")
_ASIDE = re.compile(
    r"(?i)[\W\d]*+(related\b.*|see also|(\w+ )?(references|links|tickets|issues|notes)|background|history|change ?log"
    r"|glossary|terms|dependencies|out of scope)\W*"
)
_FORM = "write `- **REQ-020-137**: The guard MUST …`"

Meaning = Literal["definition", "doubtful", "mention"]


class Candidate(NamedTuple):
    path: str
    label: Label
    text: str
    meaning: Meaning


@traces(spec="010", story="US-001", reqs=["REQ-010-143", "REQ-010-144"])
def candidates(lines: Lines, path: str) -> Iterator[Candidate]:
    labels = {label.index: label for label in find_labels(lines.prose)}
    texts = {index: sentences(lines, label, labels) for index, label in labels.items()}
    series = {label.prefix for index, label in labels.items() if label.is_set_off and KEYWORD.search(texts[index])}
    section = ""
    for index, line in enumerate(lines.prose):
        if label := labels.get(index):
            meaning = _meaning(label, texts[index], section, label.has_requirement_prefix or label.prefix in series)
            is_unreadable = meaning == "definition" and (label.flaw or not texts[index])
            yield Candidate(path, label, texts[index], "doubtful" if is_unreadable else meaning)
        elif heading := HEADING.match(line):
            section = heading[2] if len(heading[1]) > 1 else ""


def _meaning(label: Label, text: str, section: str, has_known_prefix: bool) -> Meaning:
    """Tickets and standards are named like requirements, so the id alone seldom tells."""
    demands = KEYWORD.search(text) is not None
    if label.is_own_form or (label.is_set_off and demands):
        return "definition"
    if not label.is_set_off:
        signs = (demands, has_known_prefix, label.is_bold and label.shape == "item")
        return "doubtful" if sum(signs) > 1 else "mention"
    if _ASIDE.fullmatch(section):
        return "mention"
    if has_known_prefix or label.is_in_requirements_table:
        return "definition"
    is_prominent = label.is_bold or label.shape == "heading"
    is_announced = "requirement" in section.lower() and "://" not in label.link
    if _MODAL.search(text) or is_announced:
        return "definition" if is_prominent or label.shape == "row" else "doubtful"
    is_something_else = "://" in label.link or "_" in label.id  # a ticket, or a constant such as EXIT_CODE_2
    return "doubtful" if is_prominent and text and not is_something_else else "mention"


@traces(spec="010", story="US-001", reqs=["REQ-010-014", "REQ-010-144"])
def definitions(found: Iterable[Candidate], findings: list[Finding]) -> Iterator[Candidate]:
    """Of those with one id, the likeliest. An index or a table of progress only repeats it."""
    by_id = defaultdict(list)
    for candidate in found:
        if candidate.meaning != "mention":
            by_id[candidate.label.id].append(candidate)
    for same in by_id.values():
        first, *others = sorted(same, key=_likelihood, reverse=True)
        for each in (first, *(other for other in others if not _repeats(other, first))):
            if each.meaning == "definition":
                yield each
            else:
                findings.append(Finding(Location(each.path, each.label.index + 1), _doubt(each)))


def _likelihood(candidate: Candidate) -> tuple[bool, ...]:
    label, demands = candidate.label, KEYWORD.search(candidate.text) is not None
    return candidate.meaning == "definition", label.is_own_form, not label.link, demands, label.shape != "row"


def _repeats(other: Candidate, first: Candidate) -> bool:
    """One that does not is kept, to be reported as a duplicate."""
    label = other.label
    if label.is_own_form:
        return False
    if not label.is_set_off or label.flaw or (label.link and not first.label.link):
        return True
    is_alike = (label.shape, label.is_bold) == (first.label.shape, first.label.is_bold)
    if KEYWORD.search(other.text):
        return not is_alike and other.text.rstrip(".…") in first.text
    return not is_alike or KEYWORD.search(first.text) is not None


def _doubt(candidate: Candidate) -> str:
    label = candidate.label
    if label.flaw or not (label.is_set_off and candidate.text):
        why = label.flaw or ("no colon follows its id" if candidate.text else "it has no text")
        return f"this looks like a requirement but cannot be read: {why}; {_FORM}"
    return (
        f"it is not clear whether {label.id} is a requirement; if it is, word it with MUST, SHOULD or MAY, "
        "and if not, mention it within a sentence or under a heading such as `References`"
    )

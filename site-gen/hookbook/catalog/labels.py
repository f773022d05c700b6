"""Finding each place in a spec where an id stands as a label, so that it may open a requirement."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from hookbook.catalog.markdown import BULLET, HEADING, LIST_ITEM, cells, heading_depth, table_rows

# REQ-020-137, FR-001, NFR-PERF-2, FR-1.2a, and R1.
ID = r"(?:[A-Z][A-Z0-9]*(?:[-_][A-Z][A-Z0-9]*)*[-_]|(?:REQ|N?FR|R)(?=\d))\d+(?:[-.]\d+)*[a-z]?"
KEYWORD = re.compile(r"\b(?:MUST|SHALL|SHOULD|MAY)\b")
_REQUIREMENT_PREFIX = re.compile(r"(?i)(?:REQ|N?FR|SRS)(?![a-z])")
# Stories, rulings, and the names of standards and algorithms.
_OTHER_PREFIXES = frozenset(
    "US RUL ADR RFC BCP STD ISO IEC IEEE ANSI ECMA FIPS NIST PEP CVE CWE CAPEC GHSA WCAG SOC UTF UCS CP LATIN SHA SHA2 "
    "SHA3 MD CRC HMAC AES RSA TLS SSL HTTP GPL AGPL LGPL MPL BSD GPT X X86".split()
)

_MAY_HOLD_AN_ID = re.compile(r"\d")
_OWN_FORM = re.compile(
    rf"""\s*(?:{BULLET})? (?P<bold>\*\*|__) (?P<id>REQ-\d+-\d+)
    (?P<between>(?:\s*(?::|(?P=bold)|(?i:\(planned\))))+) (?P<text>.*)""",
    re.VERBOSE,
)
_ANCHOR = r"(?:<a\s[^<>]*>\s*(?:</a>)?\s*)?"
_CONTAINER = re.compile(
    rf"""\s*(?P<foreign>(?:(?:[>•\u2013]|<(?:li|p|tr|td|dt|h\d)\b[^<>]*>)\s*)*)
    (?:(?P<item>{BULLET}(?:\[.\]\s+)?) | \#{{1,6}}\s+(?:\d[\d.]*\s+)?)? {_ANCHOR}
    (?:[^\w\x00-\x7f]+\s*)? (?:[*_]*(?:ID|Id)[*_]*:[*_]*\s+)?  # an emoji, or the name of a field""",
    re.VERBOSE,
)
_ANY_DASH = r"[-_\u2010-\u2015\u2212]"
_MISSPELT_ID = rf"(?:(?i:REQ|N?FR)\W?|[A-Z]+[\u2010-\u2015\u2212])\d+(?:{_ANY_DASH}\d+)*+\w*"
_LABEL = re.compile(
    rf"""(?P<opening>(?:[*_`\[(]|<(?:b|strong|code)>)*+) (?:(?i:requirement):?\s+)?
    (?:(?P<id>{ID})(?![^\W_]|{_ANY_DASH}[^\W_]) | (?P<misspelt>{_MISSPELT_ID}))
    (?P<closing>(?:[*_`]|</\w+>|\](?:\((?P<target>[^()]*)\)|\[[^\]]*\])?)*+)
    (?P<aside>\s*[*_]*\([^()]*\)[*_]*)?
    (?P<separator>\s*(?::|[.)](?=[\s*_]|$)|\s-+(?=\s)|[\u2013\u2014])(?:[*_`]+(?=\s|$))?)?
    \s*(?P<text>.*)""",
    re.VERBOSE,
)
# As pandoc and Google Docs export an id: `FR\-001`, or `\[FR-001\]`.
_ESCAPE = re.compile(r"(?<=[A-Z\d])\\(?=[-_.][A-Z\d])|\\(?=\[[A-Z][-\w\\.]*\d\\\])|(?<=\d)\\(?=\])")
# Such as `AC1:`, `sec-1:` and `SEC.1:`. One alone may be any name, such as `python3`.
_NUMBERED = re.compile(
    rf"\s*(?:{BULLET})?[*_`]*(?P<id>(?P<prefix>[A-Za-z][A-Za-z_.-]*)(?P<number>\d+))[*_`]*:(?P<text>.*)"
)
_ID_COLUMN = re.compile(r"(?i)\b(id|req\w*|key)\b")
_POINTER_COLUMN = re.compile(r"(?i)ticket|issue|jira|depends|related|parent|source|see\b|replaces|supersedes")
_TEXT_COLUMN = re.compile(r"(?i)requirement|text|description|statement")
_BOOKKEEPING_COLUMN = re.compile(r"(?i)status|owner|assignee")


class Label(Struct, frozen=True):
    id: str
    index: int  # of its line
    shape: Literal["item", "paragraph", "heading", "row"]
    text: str  # what follows it on the line, or the row's statement
    is_own_form: bool = False  # `**REQ-020-137**:`, which is a requirement whatever it says
    is_bold: bool = False
    is_set_off: bool = True  # from what follows; else it is the subject of a sentence
    link: str = ""
    is_in_requirements_table: bool = False  # by the names of its columns
    columns: tuple[str, ...] = ()  # what else the row says
    flaw: str = ""  # why it cannot be read, if it is meant as a requirement

    @property
    def prefix(self) -> str:
        return re.split(_ANY_DASH, self.id)[0] if re.search(_ANY_DASH, self.id) else re.split(r"\d", self.id)[0]

    @property
    def has_requirement_prefix(self) -> bool:
        return _REQUIREMENT_PREFIX.match(self.id) is not None


def find_labels(lines: list[str]) -> Iterator[Label]:
    rows = table_rows(lines)
    unescaped = [_ESCAPE.sub("", line) if "\\" in line else line for line in lines]
    odd = {label.index: label for label in _odd_series(unescaped)}
    label = None
    for index, line in enumerate(lines):
        follows_a_label = label is not None and label.shape == "paragraph"
        label = _own_form(line, index)
        if label is None and _MAY_HOLD_AN_ID.search(line):
            if index in rows:
                label = _in_row(unescaped[index], index, rows[index])
            else:
                label = _in_line(unescaped, index, follows_a_label) or odd.get(index)
        if label:
            yield label


def _odd_series(lines: list[str]) -> Iterator[Label]:
    """Demands that are numbered from 1 under one prefix, whatever the shape of their ids."""
    series = defaultdict(list)
    for index, line in enumerate(lines):
        if (found := _NUMBERED.match(line)) and KEYWORD.search(found["text"]) and found["prefix"] != "US-":
            label = Label(found["id"], index, "item", found["text"], flaw="an id is written like SEC-1")
            series[found["prefix"]].append((int(found["number"][:9]), label))
    for numbered in series.values():
        if {1, 2} <= {number for number, _ in numbered}:
            yield from (label for _, label in numbered)


def _own_form(line: str, index: int) -> Label | None:
    found = _OWN_FORM.match(line)
    if found is None or ":" not in found["between"] or found["bold"] not in found["between"]:
        return None
    text = f"(planned) {found['text']}" if "(" in found["between"] else found["text"]
    return Label(found["id"], index, "item" if LIST_ITEM.match(line) else "paragraph", text, is_own_form=True)


def _in_line(lines: list[str], index: int, follows_a_label: bool) -> Label | None:
    line = lines[index]
    container = _CONTAINER.match(line)
    assert container is not None
    if (label := _read(line[container.end() :], index)) is None:
        return _at_the_end(line, index)
    if container["foreign"]:
        return replace(label, flaw="it stands in a quotation, in HTML or after a bullet that is not Markdown's")
    if container["item"]:
        return replace(label, shape="item")
    if heading_depth(lines, index):
        return replace(label, shape="heading", text=re.sub(r"\s+(#+|\{#[^}]*\})$", "", label.text))
    before = lines[index - 1] if index else ""
    if not before or HEADING.match(before) or before.startswith(("---", "===")):
        return label
    # A sentence may be wrapped just before an id that it mentions.
    is_new_sentence = before.rstrip("*_`)").endswith((".", ":", "!", "?")) or (follows_a_label and label.is_bold)
    return label if label.is_set_off and label.text and is_new_sentence else None


def _read(content: str, index: int) -> Label | None:
    if (found := _LABEL.match(content)) is None:
        return None
    text, is_bold = found["text"], bool(re.search(r"\*\*|__|<b>|<strong>", found["opening"]))
    if "**" in found["opening"] and "**" not in content[found.end("opening") : found.start("text")]:
        text = f"**{text}"  # The bold goes on over a title.
    opens_a_sentence = re.match(r"[*_`]*[A-Z]|`|$", text) and not KEYWORD.match(text)
    label = Label(
        id=found["id"] or found["misspelt"],
        index=index,
        shape="paragraph",
        text=f"{(found['aside'] or '').strip()} {text}".strip(),
        is_bold=is_bold,
        is_set_off=bool(found["separator"] or opens_a_sentence),
        link=found["target"] or ("#" if "][" in found["closing"] else ""),
        flaw="" if found["id"] else "an id is written in capitals, with plain hyphens",
    )
    return None if label.prefix in _OTHER_PREFIXES else label


def _at_the_end(line: str, index: int) -> Label | None:
    """As in `The guard MUST refuse it (FR-001).`, or in `### Deletions (FR-001)`."""
    found = re.search(rf"[(\[][*`]*({ID})[*`]*[)\]]\.?$", line)
    if not (found and _REQUIREMENT_PREFIX.match(found[1])):
        return None
    label = Label(found[1], index, "paragraph", line, is_set_off=False, flaw="its id has to come first")
    if HEADING.match(line):
        return replace(label, shape="heading", is_set_off=True)
    return label if KEYWORD.search(line) else None


def _in_row(line: str, index: int, header: list[str]) -> Label | None:
    row = cells(line)
    names = [*header, *[""] * len(row)]
    found = {
        column: label
        for column, cell in enumerate(row)
        if (label := _read(re.sub(rf"^{_ANCHOR}", "", cell), index)) and label.is_set_off
        if not _POINTER_COLUMN.search(names[column])
    }
    if not found:
        return None
    likeliest = (
        [column for column in found if _ID_COLUMN.search(names[column])]
        or [column for column, label in found.items() if label.has_requirement_prefix]
        or list(found)
    )
    label = found[likeliest[0]]
    if len(likeliest) > 1 and not label.has_requirement_prefix and not _ID_COLUMN.search(names[likeliest[0]]):
        label = replace(label, flaw="its row has several ids, and no column is headed `ID`")
    said = {column: cell for column, cell in enumerate(row) if cell and not cell.isdigit() and column != likeliest[0]}
    said = {column: cell for column, cell in said.items() if not _BOOKKEEPING_COLUMN.search(names[column])}

    def fitness(column: int) -> tuple[bool, bool, int]:
        return bool(KEYWORD.search(said[column])), bool(_TEXT_COLUMN.search(names[column])), len(said[column])

    statement = said.pop(max(said, key=fitness)) if said and not KEYWORD.search(label.text) else ""
    others = tuple(f"{names[column]}: {cell}".removeprefix(": ") for column, cell in said.items())
    text, is_named = f"{label.text} {statement}".strip(), any(re.search(r"(?i)\breq", name) for name in header)
    return replace(label, shape="row", text=text, columns=others, is_in_requirements_table=is_named)

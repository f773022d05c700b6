"""Specs, requirements and rulings, and the tags that cite them."""

from typing import Literal

from msgspec import Struct

from hookbook.catalog.model.claims import Rule
from hookbook.catalog.model.places import Citation, Location


class Tag(Struct, frozen=True):
    """A `traces` decorator or pytest mark. A mark on a class or module gives one tag per test in it."""

    kind: Literal["code", "test"]
    name: str  # `function`, `Class` or `Class.method`
    location: Location  # of the definition
    reqs: tuple[Citation, ...]
    spec: str = ""
    story: str = ""


class Story(Struct, frozen=True):
    id: str
    title: str
    location: Location


class Layout(Struct, frozen=True):
    """A requirement as it stands on its page."""

    lines: tuple[int, ...]  # their indexes in the file
    opening: str  # Markdown on one line: its first paragraph, or its title
    rest: str  # Markdown


class Requirement(Struct, frozen=True):
    id: str
    text: str  # Markdown on one line, however it was wrapped
    spec: str
    story: str  # empty if no story's heading stands above it
    planned: bool
    rulings: tuple[Citation, ...]
    location: Location
    blocks: str  # what it says beyond `text`, such as code blocks, in a form to compare
    layout: Layout


class Spec(Struct, frozen=True):
    number: str  # or, where neither its name nor an id gives one, its path in docs/specs without the ending
    title: str
    location: Location
    stories: tuple[Story, ...]
    requirements: tuple[Requirement, ...]

    @property
    def name(self) -> str:
        return f"{self.number} {self.title}" if self.number.isdigit() else self.title


class Ruling(Struct, frozen=True):
    id: str
    title: str
    status: str  # "superseded" as soon as an accepted ruling says so
    date: str
    supersedes: tuple[Citation, ...]
    body: str  # Markdown, without front matter and title
    location: Location
    superseded_by: tuple[str, ...] = ()

    @property
    def standing(self) -> str:
        """What a reader of a citation has to know: empty for a ruling that holds."""
        if self.superseded_by:
            return f"superseded by {' and '.join(self.superseded_by)}"
        return "" if self.status == "accepted" else self.status


Definition = Citation | Requirement | Rule | Ruling | Story  # whatever has an id and a location

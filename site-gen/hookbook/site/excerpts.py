"""The few lines of a script, or of the policy, that a rule's page quotes, and the line of policy that it offers."""

import ast
import re
import textwrap

from msgspec import Struct

from hookbook import traces
from hookbook.catalog.model import PAUSE_GUARD, POLICY_PATH, Hook, Location, Rule
from hookbook.catalog.python_source import parse_python

_LONGEST = 12  # lines of a statement that is quoted whole
_AROUND = 2  # lines on each side, where there is no such statement
_TABLE_HEADING = re.compile(r"\s*\[\[?(rule\]|expect|override|hook|fixture)")


class Excerpt(Struct, frozen=True):
    places: list[Location]  # the lines in it that name the rule
    text: str


class Change(Struct, frozen=True):
    verdict: str
    toml: str


@traces(spec="040", story="US-007", reqs=["REQ-040-442"])
def offered_change(hook: Hook, rule: Rule) -> Change | None:
    """A likely change of the rule's verdict. None if `verdicts` in the policy cannot make one."""
    if rule.location.path == POLICY_PATH or rule.id == PAUSE_GUARD or rule.verdicts == ["act"] or not hook.obeys_policy:
        return None
    verdict = "off"
    if hook.can_decide and rule.examples_of("blocks", "asks") and not rule.is_team_rule:
        verdict = "ask" if "deny" in rule.verdicts else "deny"
    table, key = (f'"{name}"' if "." in name else name for name in (hook.name, rule.id))
    return Change(verdict, f'[hook.{table}]\nverdicts.{key} = "{verdict}"')


@traces(spec="040", story="US-007", reqs=["REQ-040-441"])
def excerpts(rule: Rule, source: str) -> list[Excerpt]:
    """`source` is the file that implements the rule."""
    lines = source.split("\n")
    places: dict[range, list[Location]] = {}
    for place in rule.implemented_at:
        span = _table(lines, place.line) if rule.is_team_rule else _statement(source, place)
        places.setdefault(span, []).append(place)
    return [
        Excerpt(within, textwrap.dedent("\n".join(lines[span.start - 1 : span.stop - 1])).strip("\n"))
        for span, within in places.items()
    ]


def _statement(source: str, place: Location) -> range:
    """The largest short statement around a line, which is usually the `if` that holds the rule's condition."""
    tree = parse_python(source, place.path, []) if place.path.endswith(".py") else None
    statements = [node for node in ast.walk(tree) if isinstance(node, ast.stmt)] if tree else []
    spans = (range(node.lineno, (node.end_lineno or node.lineno) + 1) for node in statements)
    nearby = range(max(place.line - _AROUND, 1), place.line + _AROUND + 1)
    return max((span for span in spans if place.line in span and len(span) <= _LONGEST), key=len, default=nearby)


def _table(lines: list[str], line: int) -> range:
    """The `[[rule]]` of the policy around a line, without the comments that introduce the next table."""
    headings = [number for number, text in enumerate(lines, 1) if _TABLE_HEADING.match(text)]
    first = max((number for number in headings if number <= line), default=line)
    last = min((number - 1 for number in headings if number > line), default=len(lines))
    while last > line and lines[last - 1].strip()[:1] in ("", "#"):
        last -= 1
    return range(first, last + 1)

"""The table of known programs, with what the team's policy says about each entry."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import cache
from itertools import groupby, takewhile
from operator import itemgetter
from typing import Any

from msgspec import Struct

from hookbook import traces
from hookbook.catalog.model import Rule

_UNKNOWN = {"family": "policy", "approved": False, "options": [], "note": "hooklib does not know this program."}


class Entry(Struct, frozen=True):
    program: dict[str, Any]  # as hooklib's `introspect` lists it
    words: list[list[str]]  # the spellings of each word of its name, as in [["git"], ["branch", "tag"]]
    patterns: list[tuple[Rule, list[str]]]  # the team's rules, each with its patterns that may match a use of it
    changed: list[Rule]  # the rules that it falls under, and whose verdict the team has changed


@traces(spec="040", story="US-007", reqs=["REQ-040-452"])
def entries(programs: list[dict[str, Any]], rules: list[Rule]) -> Iterator[Entry]:
    """By name. Those that only the policy names come last."""
    patterns = [(index, each, _leading_words(each)) for index, rule in enumerate(rules) for each in rule.patterns]
    known = {name for program in programs for name in _spellings(program["name"])[0]}
    unknown = {words[0] for _, _, words in patterns if words} - known

    @cache  # A preset has a thousand patterns, and a program may have a hundred entries.
    def naming(*names: str) -> list[tuple[int, str, list[str]]]:
        return [each for each in patterns if not each[2] or each[2][0] in names or "*" in each[2][0]]

    for program in [
        *sorted(programs, key=itemgetter("name")),
        *({"name": name, **_UNKNOWN} for name in sorted(unknown)),
    ]:
        spellings = _spellings(program["name"])
        agreeing = ((index, each) for index, each, words in naming(*spellings[0]) if _may_agree(words, spellings))
        matching = [(rules[index], [each for _, each in own]) for index, own in groupby(agreeing, itemgetter(0))]
        changed = [rule for rule in rules if rule.team_verdict and f"the rule `{rule.id}`" in program["note"]]
        yield Entry(program, spellings, matching, changed)


def _spellings(name: str) -> list[list[str]]:
    return [re.split("[|,]", word) for word in name.replace(", ", ",").split()]


def _leading_words(pattern: str) -> list[str]:
    """After an option, a word may be its value, so it rules no entry out."""
    return list(takewhile(lambda word: not word.startswith("-"), pattern.split()))


def _may_agree(words: list[str], spellings: list[list[str]]) -> bool:
    pairs = zip(words, spellings, strict=False)
    return all(any(name == word or fnmatchcase(name, word) for name in names) for word, names in pairs)

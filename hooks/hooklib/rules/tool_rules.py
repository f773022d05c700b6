"""Applies team rules to a call of a tool other than the shell, such as Edit, WebFetch or an MCP tool."""

from __future__ import annotations

import os

from ..model.arguments import UNKNOWN
from ..model.decision import Decision
from ..model.effects import Access, Effects, Run
from ..model.places import Places
from ..model.tags import traces
from ..model.text import text_at
from .conditions import Conditions, Fact, matches_any

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

_LONGEST_PATH = 4096
_MOST_TEXTS = 1000


class ToolCall:
    """`paths` are the files that one of the client's own tools names."""

    def __init__(self, tool: str, tool_input: dict[str, Any], paths: list[Access], places: Places) -> None:
        self.tool, self.input, self.paths, self.places = tool, tool_input, paths, places
        self.conditions = Conditions(places)
        # A file's branch and project are those of its own folder.
        self.run = Run.of(tool, paths[0].resolved if paths else places.cwd)

    @traces(spec="055", story="US-012", reqs=["REQ-055-339"])
    def decisions(self, rules: list[dict[str, Any]], set_name: str) -> Iterator[Decision]:
        for rule in rules:
            if not matches_any(rule["tools"], self.tool) or (facts := self._facts(rule)) is None:
                continue
            if rule["verdict"] != "allow":
                found = " ".join(filter(None, [f"This calls {self.tool}.", *(fact.sentence for fact in facts)]))
                yield Decision(rule["verdict"], rule["id"], found, rule["message"])
            elif all(self._may_approve(access, rule, set_name) for access in self.paths):
                yield Decision("allow", rule["id"], rule["message"])

    def _facts(self, rule: dict[str, Any]) -> list[Fact] | None:
        facts = []
        for key, judge in (("paths", self._names), ("hosts", self._reaches)):
            if key in rule:
                if (fact := judge(rule[key], rule["verdict"] == "allow")) is None:
                    return None
                facts.append(fact)
        more = self.conditions.facts(rule, self.run)
        return None if more is None else facts + more

    def _names(self, globs: list[str], loosens: bool) -> Fact | None:
        from .rule_paths import may_name, surely_names

        if loosens:
            return Fact() if self.paths and all(surely_names(globs, each, self.places) for each in self.paths) else None
        texts, is_whole = self._texts()
        guessed = [Access(os.path.expanduser(text), self.places.cwd, "word", None, self.places) for text in texts]
        if not is_whole:
            guessed.append(Access(UNKNOWN, self.places.cwd, "word", None, self.places))
        return may_name(globs, self.paths or guessed, self.places)

    def _reaches(self, globs: list[str], loosens: bool) -> Fact | None:
        from .rule_hosts import host_of, is_url, reaches

        texts, is_whole = self._texts()
        urls = [text_at(self.input, "url")] if "url" in self.input else []
        hosts = [*map(host_of, [*urls, *filter(is_url, texts)]), *([] if is_whole else [UNKNOWN])]
        return reaches(globs, hosts, loosens=loosens)

    def _texts(self) -> tuple[list[str], bool]:
        """The short texts in an MCP tool's input, since any may be a path or a URL, and whether these are all."""
        texts: list[str] = []
        waiting: list[Any] = [self.input] if self.tool.startswith("mcp__") else []
        while waiting and len(texts) < _MOST_TEXTS:
            value = waiting.pop()
            if isinstance(value, (dict, list)):
                waiting += value.values() if isinstance(value, dict) else value
            elif isinstance(value, str) and 0 < len(value) <= _LONGEST_PATH and value.isprintable():
                texts.append(value)
        return texts, not waiting

    @traces(spec="055", story="US-012", reqs=["REQ-055-336"])
    def _may_approve(self, access: Access, rule: dict[str, Any], set_name: str) -> bool:
        from ..paths.readable import Readable
        from ..paths.secret import aims_at_secret
        from .further_words import is_guarded

        is_in_reach = "paths" in rule or Readable([], self.places).is_in_project(access)
        is_off_limits = is_guarded((access.location, access.resolved), self.places, set_name)
        if not access.known or not is_in_reach or is_off_limits or any(map(aims_at_secret, access.names)):
            return False
        from .approval import against_permission_rules

        effects = Effects(self.places)
        {"read": effects.reads, "list": effects.listings}.get(access.how, effects.writes).append(access)
        return not any(against_permission_rules(effects, []))

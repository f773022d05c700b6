"""From the site's model to its pages: Markdown and assets by their paths."""

import json
import shlex
from collections.abc import Callable, Iterator
from functools import cache, partial
from importlib.resources import files
from itertools import takewhile
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from hookbook import traces
from hookbook.catalog import schema
from hookbook.catalog.header import find_header
from hookbook.catalog.in_force import changes_of
from hookbook.catalog.markdown import read_lines, table_rows
from hookbook.catalog.model import Hook, Rule, Spec
from hookbook.catalog.other_clients import for_sharing
from hookbook.catalog.python_source import read_functions
from hookbook.clients.claude_code.events import EVENTS
from hookbook.deploy import layout
from hookbook.evidence.expectations import shows_at_work
from hookbook.site import (
    clients,
    flow,
    highlight,
    markup,
    programs,
    prose,
    pyodide,
    reference,
    relations,
    rewording,
    trying,
)
from hookbook.site.excerpts import excerpts, offered_change
from hookbook.site.links import Links, page_addresses
from hookbook.site.manual import HOME_PAGES, link_mentions, with_lead
from hookbook.site.model import Site
from hookbook.text import count
from hookbook.trace import exports, matrix

STYLE_SHEET, SCRIPT = "assets/hookbook.css", "assets/hookbook.js"
SEARCH_SCRIPT = "assets/search.js"
_MATRIX_RECORDS = "assets/matrix-records.js"


@cache
def _environment() -> Environment:
    # `finalize` makes every value inert unless it is Markup, so a template cannot forget to.
    environment = Environment(
        loader=PackageLoader("hookbook.site"),
        autoescape=True,
        finalize=markup.text,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
        comment_start_string="{##",  # `{#` opens a heading's id
        comment_end_string="##}",
    )
    environment.filters.update(
        code=markup.code,
        text=markup.text,
        slug=markup.slug,
        listing=markup.listing,
        prose=prose.line,
        blocks=prose.blocks,
        json=lambda value, indent=None: json.dumps(value, indent=indent, ensure_ascii=False),
        count=count,
        lookup=lambda key, table: table[key],
        shell=lambda words: " ".join(word if word.startswith(("~/", "${")) else shlex.quote(word) for word in words),
        tallies=matrix.tallies,
        statuses=matrix.count_statuses,
        implementing_line=matrix.implementing_line,
        compared=rewording.compared,
        language=highlight.language_of,
        line_count=highlight.line_count,
    )
    environment.tests.update(
        copied_into=lambda thing, catalog: catalog.config.is_copied(thing.location.path),
        tried_whole=trying.takes_whole,
    )
    environment.globals.update(changes_of=changes_of)
    environment.globals.update(STATUSES=matrix.STATUSES, VERIFIED=matrix.VERIFIED, EVENTS=EVENTS, schema=schema)
    return environment


class Renderer:
    def __init__(self, site: Site, leads_home: bool = True) -> None:
        self.site, self.addresses, self.leads_home = site, page_addresses(site), leads_home
        self.kit = trying.pack(site.catalog)
        self._rows_by_line = relations.rows_by_line(site)

    @property
    def notices(self) -> list[str]:
        """What the site lacks, for whoever builds it."""
        no_runtime = f"The site cannot try a command, because it lacks Pyodide: {self.kit.problem}."
        return [*self.site.notices, no_runtime] if self.kit.problem and not pyodide.is_declined() else self.site.notices

    def links(self, page: str) -> Links:
        return Links(self.site, self.addresses, page)

    def manual_page(self, page: str, source: str) -> str:
        linked = "\n".join(link_mentions(source, f"{self.site.docs}/{page}", self.links(page)))
        return self._led(page, linked) if page in HOME_PAGES and self.leads_home else linked

    def home_page(self) -> str:
        """For a repository whose manual has none."""
        return self._led("index.md", self._page("home.md", "index.md"))

    def _led(self, page: str, source: str) -> str:
        return with_lead(source, self._page("home-lead.md", page, kit=self.kit))

    @traces(
        spec="040", story="US-007", reqs=["REQ-040-001", "REQ-040-007", "REQ-040-008", "REQ-040-122", "REQ-040-700"]
    )
    def pages(self) -> Iterator[tuple[str, Callable[[], str]]]:
        """Each path, with a function that makes its text. `serve` calls only those that it needs."""
        site, catalog, addresses, page = self.site, self.site.catalog, self.addresses, self._deferred
        for asset in (STYLE_SHEET, SCRIPT, SEARCH_SCRIPT, *trying.SCRIPTS):
            yield asset, partial(files("hookbook.site").joinpath(asset).read_text, "utf-8")
        backlinks = relations.ruling_backlinks(catalog)
        yield site.try_page, self._try_page
        yield _MATRIX_RECORDS, self._matrix_records
        yield page("matrix.md", "reference/matrix.md", records=_MATRIX_RECORDS)
        yield page("hooks.md", "hooks/index.md")
        yield from ((addresses[hook.path], partial(self._hook_page, hook)) for hook in catalog.hooks.values())
        yield from ((addresses[f"[{rule.name}]"], partial(self._rule_page, rule)) for rule in catalog.rules)
        yield page("rulings.md", "rulings/index.md", backlinks=backlinks)
        for id, ruling in catalog.rulings.items():
            yield page("ruling.md", ruling.location.path, ruling=ruling, backlinks=backlinks[id])
        yield from ((addresses[spec.location.path], partial(self._spec_page, spec)) for spec in catalog.specs)
        yield from (page("skill.md", addresses[skill.path], skill=skill) for skill in site.skills)
        for path, source in site.sources.items():
            yield addresses[path], partial(self._source_page, path, source)
        for name in ("rules", "misses", "team-policy", "skills", "files", "header", "policy"):
            yield page(f"{name}.md", f"reference/{name}.md")
        commands = "reference/commands.md"
        yield commands, lambda: self._page("commands.md", commands, commands=list(reference.commands()))

    def _deferred(self, template: str, page: str, **values: Any) -> tuple[str, Callable[[], str]]:
        return page, partial(self._page, template, page, **values)

    def _page(self, template: str, page: str, **values: Any) -> str:
        context = {"site": self.site, "catalog": self.site.catalog, "to": self.links(page), **values}
        return _environment().get_template(f"{template}.j2").render(context)

    @traces(spec="040", story="US-007", reqs=["REQ-040-001", "REQ-040-016", "REQ-040-120", "REQ-040-443"])
    @traces(spec="012", story="US-027", reqs=["REQ-012-285"])
    def _hook_page(self, hook: Hook) -> str:
        rules, name, header = self.site.catalog.rules_of(hook), self.site.catalog.name, find_header(hook.source)
        return self._page(
            "hook.md",
            self.addresses[hook.path],
            hook=hook,
            rules=rules,
            is_shown_at_work=any(shows_at_work(rule, example) for rule in rules for example in rule.examples),
            flow=flow.lay_out(hook, rules),
            programs=programs.entries(self.site.observed.programs, rules),
            fellows=relations.fellow_hooks(self.site.catalog, hook),
            skills=[skill for skill in self.site.skills if hook.name in skill.words],
            functions=read_functions(hook.source, hook.path) if hook.language == "python" else [],
            registrations={
                "settings": layout.shown_registrations([hook], name, layout.Route.settings),
                "plugin": layout.shown_registrations(for_sharing(self.site.catalog, [hook]), name, layout.Route.plugin),
            },
            showings=clients.showings(self.site.catalog, hook, self.site.observed.dialects),
            annotated=self._annotated(hook.path, hook.source),
            code_starts=header.last_line + 1 if header else 1,
            deployed=f"{layout.shown_folder(name)}/{hook.filename}",
        )

    @traces(spec="040", story="US-007", reqs=["REQ-040-121", "REQ-040-440"])
    def _rule_page(self, rule: Rule) -> str:
        catalog, hook = self.site.catalog, self.site.catalog.hooks[rule.hook]
        return self._page(
            "rule.md",
            self.addresses[f"[{rule.name}]"],
            hook=hook,
            rule=rule,
            rulings=catalog.rulings_behind(rule),
            change=offered_change(hook, rule),
            excerpts=excerpts(rule, self.site.sources.get(rule.location.path, hook.source)),
        )

    @traces(spec="040", story="US-007", reqs=["REQ-040-446", "REQ-040-447", "REQ-040-451", "REQ-040-456"])
    def _try_page(self) -> str:
        page = self.site.try_page
        data = trying.script_data(self.kit, self.links(page))
        return self._page(
            "try.md", page, kit=self.kit, data=data, pyodide=pyodide, project=trying.PROJECT, script=trying.SCRIPTS[0]
        )

    def _source_page(self, path: str, source: str) -> str:
        annotated = self._annotated(path, source)
        return self._page("source.md", self.addresses[path], path=path, source=source, annotated=annotated)

    def _annotated(self, path: str, source: str) -> Markup:
        links, served = self.links(self.addresses[path]), self._rows_by_line.get(path, {})
        notes = {line: Markup().join(map(links.margin_note, rows)) for line, rows in served.items()}
        return highlight.highlighted(source, path, notes)

    @traces(spec="045", story="US-008", reqs=["REQ-045-447", "REQ-045-448", "REQ-045-449"])
    def _matrix_records(self) -> str:
        """The matrix's rows as CSV. They are in a script, because a page on a disk can load nothing else."""
        heading, *records = exports.csv_records(self.site.catalog, list(self.site.matrix.values()))
        table = {"heading": heading, "records": dict(zip(self.site.matrix, records, strict=True))}
        return f"var hookbookMatrix = {json.dumps(table)};\n"

    @traces(spec="040", story="US-007", reqs=["REQ-040-141"])
    def _spec_page(self, spec: Spec) -> str:
        """The spec as it was written, with each requirement replaced by its card."""
        path, page = spec.location.path, self.addresses[spec.location.path]
        source = self.site.spec_texts[path]
        lines = dict(enumerate(link_mentions(source, path, self.links(page))))
        cards = {}
        for requirement in spec.requirements:
            row = self.site.matrix[requirement.id]
            if row.requirement == requirement:  # A duplicate id has its finding, and no row.
                cards[requirement.location.line - 1] = self._page("requirement.md", page, row=row)
                lines |= dict.fromkeys(requirement.layout.lines, "")
        _keep_tables_whole(lines, cards, read_lines(source, path, []).prose)
        return "\n".join(line + cards.get(index, "") for index, line in lines.items())


def _keep_tables_whole(lines: dict[int, str], cards: dict[int, str], prose: list[str]) -> None:
    """A card cannot stand in a table. So the other rows stay together under the header, and the cards follow."""
    rows = table_rows(prose)
    for first in (index for index in rows if index - 1 not in rows):
        body = list(takewhile(rows.__contains__, range(first, len(prose))))
        if not any(index in cards for index in body):
            continue
        kept = "\n".join(lines[index] for index in body if lines[index])
        lines.update(dict.fromkeys(body, ""))
        lines[first] = kept and f"{kept}\n"
        if rows[first] and not kept:
            lines[first - 2] = lines[first - 1] = ""

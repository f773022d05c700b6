"""The site's navigation: the manual as its authors listed it, then the generated sections."""

from collections.abc import Iterable, Iterator
from html import escape
from typing import Any

from hookbook import traces
from hookbook.site.model import Site

Entry = str | dict[str, Any]  # as in mkdocs.yml: a page, or a title with a page or a list


def navigation(site: Site, addresses: dict[str, str], listed: list[Entry] | None, manual: Iterable[str]) -> list[Entry]:
    """A page that `nav` leaves out is added, and one that it lists stays where it is."""
    entries = list(listed or [])
    placed = set(_pages(entries))
    others = sorted((page for page in manual if page not in placed), key=lambda page: ("/" in page, page))
    home = [page for page in others if page in ("index.md", "README.md")]
    rest = [page for page in others if page not in home]
    sections = [value for entry in entries if isinstance(entry, dict) for value in entry.values()]
    if first := next((section for section in sections if isinstance(section, list)), None):
        first.extend(rest)
        entries = [*home, *entries]
    elif pages := [*home, *entries, *rest]:
        entries = [{"Manual" if len(pages) > 1 else "Home": pages}]
    for title, section in _generated(site, addresses).items():
        if kept := [entry for entry in section if placed.isdisjoint(_pages(entry))]:
            entries.append({title: kept})
    return entries


def _pages(entry: Any) -> Iterator[str]:
    if isinstance(entry, str):
        yield entry
    elif isinstance(entry, list | dict):
        for inner in entry.values() if isinstance(entry, dict) else entry:
            yield from _pages(inner)


@traces(spec="045", story="US-008", reqs=["REQ-045-446"])
def _generated(site: Site, addresses: dict[str, str]) -> dict[str, list[Entry]]:
    def group(title: str, pages: Iterable[tuple[str, str]]) -> list[Entry]:
        # The theme writes a title as it is given.
        entries = [{escape(name.replace("`", ""), quote=False): addresses[path]} for name, path in pages]
        return [*entries] if not title or not entries else [{title: entries}]

    def by_origin(title: str, pages: Iterable[tuple[str, str]]) -> list[Entry]:
        listed = list(pages)
        copied = [(name, path) for name, path in listed if catalog.config.is_copied(path)]
        return [*group(title, (page for page in listed if page not in copied)), *group("From hookbook", copied)]

    catalog = site.catalog
    return {
        "Try a command": [{"Try a command": site.try_page}],
        "Hooks": [
            {"Hooks": "hooks/index.md"},
            *by_origin("", ((hook.name, hook.path) for hook in catalog.hooks.values())),
        ],
        "Rules": [
            {"All rules": "reference/rules.md"},
            {"Known misses": "reference/misses.md"},
            {"Team policy": "reference/team-policy.md"},
        ],
        "Traceability": [
            {"Matrix": "reference/matrix.md"},
            {"By file": "reference/files.md"},
            *by_origin("Specs", ((spec.name, spec.location.path) for spec in catalog.specs)),
        ],
        "Rulings": [
            {"Rulings": "rulings/index.md"},
            *by_origin("", ((f"{r.id}: {r.title}", r.location.path) for r in catalog.rulings.values())),
        ],
        "Reference": [
            {"The header": "reference/header.md"},
            {"The policy file": "reference/policy.md"},
            {"Command line": "reference/commands.md"},
            {"Skills and commands": "reference/skills.md"},
            *group("Skills", ((skill.title, skill.path) for skill in site.skills if skill.kind == "skill")),
            *group("Slash commands", ((skill.title, skill.path) for skill in site.skills if skill.kind == "command")),
        ],
    }

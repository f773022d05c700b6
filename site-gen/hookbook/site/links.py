"""Where each thing's page is, and links to it from another page."""

import os
import posixpath
import re
from urllib.parse import quote, unquote, urlencode, urlsplit

from markupsafe import Markup
from mkdocs.structure.files import File

from hookbook import traces
from hookbook.catalog.model import Example, Location, Rule, Ruling
from hookbook.site.markup import code, slug, text
from hookbook.site.model import Site
from hookbook.trace.matrix import Row


def _page(folder: str, name: str) -> str:
    # MkDocs would take these two for the folder's own page.
    return f"{folder}/{name}_.md" if name in ("index", "README") else f"{folder}/{name}.md"


def _spec_page(path: str) -> str:
    """MkDocs takes no `.MD` for a page."""
    return posixpath.splitext(path.removeprefix("docs/"))[0] + ".md"


def page_addresses(site: Site) -> dict[str, str]:
    """The page of every file that has one, by the file's path, and of every rule, by `[hook/rule]`."""
    catalog = site.catalog
    return {
        **{f"[{r.name}]": _page(_page("hooks", r.hook).removesuffix(".md"), r.id) for r in catalog.rules},
        **{path: _page("source", path) for path in site.sources},
        **{hook.path: _page("hooks", hook.name) for hook in catalog.hooks.values()},
        **{skill.path: _page(f"{skill.kind}s", skill.name) for skill in site.skills},
        **{ruling.location.path: ruling.location.path for ruling in catalog.rulings.values()},
        **{spec.location.path: _spec_page(spec.location.path) for spec in catalog.specs},
    }


class Links:
    """Markdown links as seen from `page`. What has no page is written as plain text."""

    def __init__(self, site: Site, addresses: dict[str, str], page: str) -> None:
        self.site, self.addresses, self.page = site, addresses, page
        self._urls: dict[str, str] = {}

    def url(self, page: str, anchor: str = "") -> str:
        if page not in self._urls:
            self._urls[page] = quote(posixpath.relpath(f"/{page}", f"/{posixpath.dirname(self.page)}"))
        if anchor:
            return f"{'' if page == self.page else self._urls[page]}#{anchor}"
        return self._urls[page]

    def href(self, page: str) -> str:
        """For a link in plain HTML, which MkDocs does not translate as it does one in Markdown."""
        there, here = (File(each, None, "", self.site.directory_urls) for each in (page, self.page))
        return there.url_relative_to(here)

    @traces(spec="040", story="US-007", reqs=["REQ-040-450"])
    def to_try(self, example: Example) -> str:
        """The address at which a Bash example is tried, for plain HTML."""
        git = example.scene.git
        given = {"command": example.input["command"], "branch": git and git.branch, "remote": git and git.remote}
        query = urlencode({name: value for name, value in given.items() if value}, errors="replace", quote_via=quote)
        return f"{self.href(self.site.try_page)}?{query}"

    def to(self, page: str | None, label: object, anchor: str = "", query: str = "") -> Markup:
        if page is None:
            return text(label)
        url = self.url(page, anchor)
        return Markup(f"[{text(label)}]({url}?{query})" if query else f"[{text(label)}]({url})")

    def file(self, path: str, label: object = None, anchor: str = "") -> Markup:
        return self.to(self.addresses.get(path), code(path) if label is None else label, anchor)

    def line(self, location: Location, label: object = None) -> Markup:
        return self.file(location.path, code(location) if label is None else label, f"L{location.line}")

    def id(self, id: str, label: object = None) -> Markup:
        """A requirement or a ruling."""
        catalog = self.site.catalog
        if requirement := catalog.requirements.get(id):
            return self.file(requirement.location.path, label or id, id)
        return self._ruling(catalog.rulings[id], label or id) if id in catalog.rulings else text(label or id)

    @traces(spec="040", story="US-007", reqs=["REQ-040-140"])
    def _ruling(self, ruling: Ruling, label: object) -> Markup:
        """Wherever a ruling is cited, the reader learns if it does not hold."""
        link = self.file(ruling.location.path, label)
        if not ruling.standing:
            return link
        successors = [self.file(self.site.catalog.rulings[id].location.path, id) for id in ruling.superseded_by]
        chip = f'<span class="hb-chip hb-{slug(ruling.status)}">{text(ruling.status)}</span>'
        return Markup(f"{link} {chip} by {' and '.join(successors)}" if successors else f"{link} {chip}")

    def margin_note(self, row: Row) -> Markup:
        """A link to a requirement from a line of source. The style sheet writes its id, so a copy does not hold it."""
        id, path = row.requirement.id, row.requirement.location.path
        return Markup(
            f'<a class="hb-serves hb-{slug(row.status)}" href="{self.href(self.addresses[path])}#{id}"'
            f' aria-label="{id}" title="{row.status}: {text(row.requirement.text)}"></a>'
        )

    def hook(self, name: str, label: object = None, anchor: str = "") -> Markup:
        hook = self.site.catalog.hooks.get(name)
        return self.file(hook.path, label or name, anchor) if hook else text(label or name)

    def rule(self, rule: Rule | str, label: object = None) -> Markup:
        name = rule if isinstance(rule, str) else rule.name
        return self.to(self.rule_page(name), label or name)

    def rule_page(self, name: str) -> str | None:
        return self.addresses.get(f"[{name}]")

    def moved(self, target: str, origin: str) -> str:
        """A link written in the file `origin`, as it must read on this page; empty if the site cannot follow it."""
        if re.match(r"[A-Za-z][\w+.-]*:|//", target):
            return quote(target, safe="%/:?#&=+@,;~")
        path, anchor = self.resolve(target, origin), quote(urlsplit(target).fragment)
        if path in self.addresses:
            return self.url(self.addresses[path], anchor)
        if path.startswith(f"{self.site.docs}/") and os.path.isfile(self.site.catalog.root / path):
            return self.url(path.removeprefix(f"{self.site.docs}/"), anchor)
        permalink = self.site.checkout.permalink(path) if self.site.checkout else ""
        return f"{permalink}#{anchor}" if permalink and anchor else permalink

    @staticmethod
    def resolve(target: str, origin: str) -> str:
        """The file that a relative link in `origin` means, from the root."""
        path = unquote(re.split("[#?]", target)[0])
        return posixpath.normpath(posixpath.join(posixpath.dirname(origin), path)) if path else origin

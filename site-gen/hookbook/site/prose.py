"""Docstrings, summaries and rulings, from CommonMark to HTML that holds Markdown links (RUL-056)."""

import re
from collections.abc import Sequence
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.token import Token
from markdown_it.utils import EnvType, OptionsDict
from markupsafe import Markup

from hookbook import traces
from hookbook.catalog import labels
from hookbook.site import markup
from hookbook.site.links import Links

ID = re.compile(rf"(?<![\w/#=-])({labels.ID})(?![\w/]|-\w|\.\w)")  # only one that the catalog knows is linked
_PARSER = MarkdownIt("commonmark", {"html": False}).enable("table")


def line(source: str, links: Links, origin: str = "") -> Markup:
    """Text from the file `origin`, on one line so that it fits a table's cell."""
    html = _Renderer(links, origin).render(_PARSER.parseInline(source), _PARSER.options, {})
    return Markup(html.replace("\n", " "))


def blocks(source: str, links: Links, origin: str, top_heading: int = 0) -> Markup:
    """With `top_heading`, headings keep their rank but not above that one. Without, they are bold lines."""
    tokens = _PARSER.parse(source)
    for token in tokens:
        if token.type.startswith("heading_") and top_heading and token.level == 0:
            token.tag = f"h{max(int(token.tag[1]), top_heading)}"
        elif token.type.startswith("heading_"):
            token.tag = "p"
            token.attrSet("class", "hb-heading")
        if token.nesting == 1:
            token.attrSet("markdown", "span")
    return Markup(_Renderer(links, origin).render(tokens, _PARSER.options, {}))


@traces(spec="040", story="US-007", reqs=["REQ-040-010", "REQ-040-011", "REQ-040-020"])
class _Renderer(RendererHTML):
    """Escapes text for the Markdown around it, and writes links as Markdown: MkDocs moves and checks no others."""

    def __init__(self, links: Links, origin: str) -> None:
        super().__init__()
        self.links, self.origin = links, origin
        self.link_end = ""  # what closes the link that is open

    def text(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: EnvType) -> str:
        parts = [tokens[idx].content] if self.link_end else ID.split(tokens[idx].content)
        return "".join(self.links.id(part) if index % 2 else markup.text(part) for index, part in enumerate(parts))

    def code_inline(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: EnvType) -> str:
        typed = tokens[idx].content
        is_id = ID.fullmatch(typed) and not self.link_end
        return str(self.links.id(typed, markup.code(typed)) if is_id else markup.code(typed))

    def fence(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: EnvType) -> str:
        return f"\n{markup.listing(tokens[idx].content, tokens[idx].info.strip())}\n\n"

    code_block = fence

    def strong_open(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: EnvType) -> str:
        opening, inside, closing = tokens[idx : idx + 3]
        if opening.markup == "__" and inside.content.isidentifier() and closing.type == "strong_close":
            inside.content, closing.hidden = f"__{inside.content}__", True  # A name such as __init__ is not bold.
            return ""
        return "<strong>"

    def link_open(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: EnvType) -> str:
        start, self.link_end = self._brackets(str(tokens[idx].attrs["href"]))
        return start

    def link_close(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: EnvType) -> str:
        end, self.link_end = self.link_end, ""
        return end

    def image(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: EnvType) -> str:
        written = str(tokens[idx].attrs["src"])
        label, target = markup.text(tokens[idx].content or written), self.links.moved(written, self.origin)
        if target and "//" not in target:
            return f"![{label}]({target})"
        # An image from elsewhere becomes a link, since the site loads nothing from the network.
        start, end = ("", "") if self.link_end else self._brackets(written)
        return f"{start}{label}{end}"

    def _brackets(self, written: str) -> tuple[str, str]:
        if target := self.links.moved(written, self.origin):
            return "[", f"]({target})"
        return str(markup.text("[")), str(markup.text(f"]({unquote(written)})"))  # perhaps never meant as a link

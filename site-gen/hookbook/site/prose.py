"""Docstrings, summaries and rulings, from CommonMark to Markdown that MkDocs reads the same way.

HTML in them stays text, ids become links, and relative links keep their target although the text has moved.
"""

import re
import textwrap
from collections.abc import Iterator
from typing import TYPE_CHECKING
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from markupsafe import Markup

from hookbook.site.markup import code, listing, text

if TYPE_CHECKING:
    from hookbook.site.links import Links

ID = re.compile(r"(?<![\w/#=-])(REQ-\d+-\d+|RUL-\d+)(?![\w/]|-\w|\.\w)")
_PARSER = MarkdownIt("commonmark", {"html": False}).enable("table")
_HAS_MARKUP = re.compile(r"[`*_\[<\\&\n]")


class Prose:
    """Writes the text of the file `origin` on the page that `links` belongs to."""

    def __init__(self, links: "Links", origin: str) -> None:
        self.links, self.origin = links, origin

    def line(self, source: str) -> Markup:
        if not _HAS_MARKUP.search(source):
            return Markup(self._words(source, in_link=False))
        return Markup(self._inline(SyntaxTreeNode(_PARSER.parseInline(source))))

    def blocks(self, source: str, top_heading: int = 0) -> Markup:
        """With `top_heading`, headings keep their rank but not above that one. Without, they are bold lines."""
        return Markup("\n\n".join(self._blocks(SyntaxTreeNode(_PARSER.parse(source)), top_heading)))

    def _blocks(self, parent: SyntaxTreeNode, top_heading: int) -> Iterator[str]:
        for node in parent.children:
            if node.type == "heading":
                rank, words = max(int(node.tag[1]), top_heading), self._inline(node)
                yield f"{'#' * rank} {words}" if top_heading else f"**{words}**"
            elif node.type in ("fence", "code_block"):
                yield listing(node.content, node.info.strip())
            elif node.type.endswith("_list"):
                yield self._list(node)
            elif node.type == "blockquote":
                yield textwrap.indent("\n\n".join(self._blocks(node, 0)), "> ", lambda line: True)
            elif node.type == "table":
                rows = (row.children for part in node.children for row in part.children)
                head, *body = ([self._inline(cell) for cell in row] for row in rows)
                yield "\n".join(f"| {' | '.join(row)} |" for row in (head, ["---"] * len(head), *body))
            else:
                yield "---" if node.type == "hr" else self._inline(node)

    def _list(self, node: SyntaxTreeNode) -> str:
        bullet = "-   " if node.type == "bullet_list" else "1.  "
        items = ["\n\n".join(self._blocks(item, 0)) for item in node.children]
        gap = "\n\n" if any("\n" in item for item in items) else "\n"
        return gap.join(bullet + textwrap.indent(item, "    ").lstrip() for item in items)

    def _inline(self, parent: SyntaxTreeNode, *, in_link: bool = False) -> str:
        return "".join(self._span(node, in_link) for node in parent.children)

    def _span(self, node: SyntaxTreeNode, in_link: bool) -> str:
        if node.type in ("text", "text_special"):
            return self._words(node.content, in_link=in_link)
        if node.type == "code_inline":
            is_id = not in_link and ID.fullmatch(node.content)
            return self.links.id(node.content, code(node.content)) if is_id else code(node.content)
        if node.type in ("link", "image"):
            return self._link(node)
        if node.type in ("strong", "em"):
            inner = self._inline(node, in_link=in_link)
            is_name = node.markup == "__" and inner.isidentifier()  # as in __init__
            return text(f"__{inner}__") if is_name else f"<{node.tag}>{inner}</{node.tag}>"
        return {"softbreak": " ", "hardbreak": "<br>"}.get(node.type) or self._inline(node, in_link=in_link)

    def _link(self, node: SyntaxTreeNode) -> str:
        label, written = self._inline(node, in_link=True), str(node.attrs.get("href") or node.attrs.get("src") or "")
        if not (target := self.links.moved(written, self.origin)):
            return f"{text('[')}{label}{text(f']({unquote(written)})')}"  # perhaps never meant as a link
        # An image from elsewhere becomes a link, since the site loads nothing from the network.
        embedded = "!" if node.type == "image" and "//" not in target else ""
        return f"{embedded}[{label or text(target)}]({target})"

    def _words(self, words: str, *, in_link: bool) -> str:
        parts = [words] if in_link else ID.split(words)
        # A `!` before a link would make it an image.
        return "".join(
            self.links.id(part) if index % 2 else re.sub("!$", "&#33;", text(part)) for index, part in enumerate(parts)
        )

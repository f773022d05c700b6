"""Hand-written pages: their mentions of ids become links, and so do their links to hooks and rulings."""

import os
import re

from markdown_it import MarkdownIt
from markupsafe import Markup

from hookbook import traces
from hookbook.catalog.markdown import read_lines
from hookbook.site.links import Links
from hookbook.site.prose import ID

HOME_PAGES = ("index.md", "README.md")
_PIECE = re.compile(
    rf"""(?P<ticks>`+)(?P<code>.+?)(?<!`)(?P=ticks)(?!`)
    | (?P<image>!?)\[(?P<label>(?:[^\[\]]|\[[^\[\]]*\])*)\](?:\((?P<target>[^()\s]*)(?P<title>[^()]*)\)|\[[^\]]*\])?
    | <a\s.*?</a> | <[^<>]*> | \w+://\S+
    | (?P<id>{ID.pattern})""",
    re.VERBOSE,
)
_FRONT_MATTER = re.compile(r"\A---[ \t]*\n.*?\n---[ \t]*$", re.DOTALL | re.MULTILINE)
_OPENS_A_BOX = re.compile(r"^( *)(?:!!!|\?\?\?\+?|===) ", re.MULTILINE)
_LEFT_ALONE = re.compile(r" {0,3}(#{1,6}\s|\[[^\]^]+\]:|<(?!https?:))")  # a heading, a link's definition, HTML


@traces(spec="040", story="US-007", reqs=["REQ-040-009"])
def link_mentions(source: str, origin: str, links: Links) -> list[str]:
    """The lines of the file `origin`, with ids linked outside code, headings and links."""

    def rewrite(piece: re.Match[str]) -> str:
        if piece["id"] or (piece["code"] and ID.fullmatch(piece["code"])):
            id = piece["id"] or piece["code"]
            known = id in links.site.catalog.requirements or id in links.site.catalog.rulings
            return str(links.id(id, Markup(piece[0]))) if known else piece[0]
        if piece["target"] and _leaves_the_manual(piece["target"], origin, links):
            target = links.moved(piece["target"], origin)
            return f"{piece['image']}[{piece['label']}]({target}{piece['title']})" if target else piece["label"]
        return piece[0]

    # What is indented under an admonition or a tab is prose, as it is under a list item.
    masked = _OPENS_A_BOX.sub(r"\1- ", _FRONT_MATTER.sub(lambda found: "\n" * found[0].count("\n"), source))
    return [
        _PIECE.sub(rewrite, line) if prose and not _LEFT_ALONE.match(line) else line
        for line, prose in zip(source.split("\n"), read_lines(masked, origin, []).prose, strict=True)
    ]


@traces(spec="040", story="US-007", reqs=["REQ-040-444"])
def with_lead(source: str, lead: str) -> str:
    """A home page, with `lead` after its title and its first paragraph."""
    lines, end = source.split("\n"), 0
    if front_matter := _FRONT_MATTER.match(source):
        end = front_matter[0].count("\n") + 1
    parsed = MarkdownIt().enable("table").parse("\n" * end + "\n".join(lines[end:]))
    blocks = [(token.tag, token.map[1]) for token in parsed if token.level == 0 and token.map]
    title = next((index + 1 for index, (tag, _) in enumerate(blocks) if tag == "h1"), 0)
    opening = title + 1 if [tag for tag, _ in blocks[title : title + 1]] == ["p"] else title
    end = blocks[opening - 1][1] if opening else end
    return "\n".join([*lines[:end], "", lead, *lines[end:]])


def _leaves_the_manual(target: str, origin: str, links: Links) -> bool:
    """Whether a link works in the repository and would not on the site. A broken one is left for MkDocs to report."""
    path, docs = links.resolve(target, origin), f"{links.site.docs}/"
    if target.startswith(("/", "#")) or ":" in target:
        return False
    if path.startswith(docs) and origin.startswith(docs):
        return path in links.addresses and not path.endswith(".md")  # a spec whose page has another ending
    return os.path.exists(links.site.catalog.root / path)

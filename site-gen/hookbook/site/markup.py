"""Putting a user's text on a page so that it stays text.

Character references mean the same in Markdown and in HTML, and no Markdown extension looks inside them.
"""

import re

from markupsafe import Markup

from hookbook import traces
from hookbook.text import code_block

_ACTIVE = re.compile(
    r"""[&<>"`*\[\]{}|\\#~^$\x00-\x1f\x7f]
    | (?<![^\W_])_ | _(?![^\W_])       # within a word it emphasises nothing
    | ^[-+!?:=/] | ^\d(?=\d*[.)]\s)    # what would open a list or a block
    | !$                               # what would make an image of a link after it
    | -(?=-) | =(?==) | \+(?=\+) | :(?=\S)  # dashes, marks, keys and emoji of the common extensions""",
    re.VERBOSE,
)
_FITS_IN_BACKTICKS = re.compile(r"(?![ #:])[^`|<>&\\{}\x00-\x1f]+(?<! )")


@traces(spec="040", story="US-007", reqs=["REQ-040-010"])
def text(value: object) -> Markup:
    """The value on one line, safe in Markdown, in a table's cell, in HTML and in an attribute."""
    if isinstance(value, Markup):
        return value
    return Markup(_ACTIVE.sub(lambda found: f"&#{ord(found[0])};", str(value)))


def code(value: object) -> Markup:
    """Inline code, where Markdown is read."""
    plain = str(value)
    return Markup(f"`{plain}`" if _FITS_IN_BACKTICKS.fullmatch(plain) else f"<code>{text(plain)}</code>")


def listing(source: str, language: str = "") -> Markup:
    """A fenced block of code."""
    known = language if re.fullmatch(r"[\w+-]+", language) else "text"
    return Markup(code_block(source.rstrip(), known))


def slug(words: str) -> Markup:
    """For a class name."""
    return Markup(re.sub(r"[^a-z0-9]+", "-", words.lower()))

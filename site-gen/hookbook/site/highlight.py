"""A file's source, highlighted, with an anchor on every line."""

from collections.abc import Mapping
from functools import lru_cache
from pathlib import PurePosixPath

import pygments
from markupsafe import Markup
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name
from pygments.token import Error, Name, Operator, Punctuation, Text, Whitespace

from hookbook import traces
from hookbook.catalog.hooks import LANGUAGES

_LANGUAGES = {**LANGUAGES, ".toml": "toml", ".json": "json", ".yml": "yaml", ".yaml": "yaml", ".rb": "ruby"}
# Most tokens are of these kinds. A span for each would triple what MkDocs has to parse.
_PLAIN = {Name, Punctuation, Operator, Whitespace, Error}
_CONTROLS = {number: f"&#{number};" for number in range(1, 32)}  # Markdown would turn a tab into spaces.
_FORMATTER = HtmlFormatter(nowrap=True)  # Its own line anchors are always spelled `L-12`, and links use `L12`.


def language_of(path: str) -> str:
    return _LANGUAGES.get(PurePosixPath(path).suffix, "text")


def line_count(source: str) -> int:
    return len(source.removesuffix("\n").split("\n"))


@traces(spec="040", story="US-007", reqs=["REQ-040-004"])
def highlighted(source: str, path: str, notes: Mapping[int, Markup] = {}) -> Markup:
    """`notes` holds HTML to put at the end of some lines, by their numbers."""
    # The numbers are drawn by the style sheet, so a copy of the text does not hold them.
    rows = "".join(
        f'<span id="L{number}"><a href="#L{number}" aria-label="Line {number}" tabindex="-1"></a>'
        f"{line}{notes.get(number, '')}\n</span>"
        for number, line in enumerate(_lines(source, path), 1)
    )
    return Markup(f'<pre class="highlight hb-source" data-search-exclude><code>{rows}</code></pre>')


@lru_cache(maxsize=2000)  # `serve` makes the pages again after each edit.
def _lines(source: str, path: str) -> list[str]:
    # `get_tokens` would rewrite carriage returns and drop a byte order mark.
    tokens = get_lexer_by_name(language_of(path)).get_tokens_unprocessed(source.removesuffix("\n") + "\n")
    html = pygments.format(((Text if kind in _PLAIN else kind, value) for _, kind, value in tokens), _FORMATTER)
    return [line.translate(_CONTROLS) for line in html.removesuffix("\n").split("\n")]

"""A file's source, highlighted, with an anchor on every line."""

from functools import cache
from html import escape
from pathlib import PurePosixPath

from markupsafe import Markup
from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name
from pygments.token import STANDARD_TYPES, _TokenType

from hookbook import traces
from hookbook.catalog.hooks import LANGUAGES

_LANGUAGES = {**LANGUAGES, ".toml": "toml", ".json": "json", ".yml": "yaml", ".yaml": "yaml", ".rb": "ruby"}
_PLAIN = ("", "n", "p", "o", "w", "err")  # Most tokens; a span for each would triple what MkDocs has to parse.
_CONTROLS = {number: f"&#{number};" for number in range(1, 32)}  # Markdown would turn a tab into spaces.


def language_of(path: str) -> str:
    return _LANGUAGES.get(PurePosixPath(path).suffix, "text")


def line_count(source: str) -> int:
    return len(source.removesuffix("\n").split("\n"))


@traces(spec="040", story="US-007", reqs=["REQ-040-004"])
def highlighted(source: str, path: str) -> Markup:
    lines = [""]
    for _, kind, value in _lexer(language_of(path)).get_tokens_unprocessed(source.removesuffix("\n") + "\n"):
        style = _style(kind)
        for index, piece in enumerate(value.split("\n")):
            if index:
                lines.append("")
            if shown := escape(piece, quote=False).translate(_CONTROLS):
                lines[-1] += f'<span class="{style}">{shown}</span>' if style else shown
    # The numbers are drawn by the style sheet, so a copy of the text does not hold them.
    rows = "".join(
        f'<span id="L{number}"><a href="#L{number}" aria-label="Line {number}" tabindex="-1"></a>{line}\n</span>'
        for number, line in enumerate(lines[:-1], 1)
    )
    return Markup(f'<pre class="highlight hb-source" data-search-exclude><code>{rows}</code></pre>')


@cache
def _lexer(language: str) -> Lexer:
    return get_lexer_by_name(language)


@cache
def _style(kind: _TokenType) -> str:
    while kind not in STANDARD_TYPES and kind.parent:
        kind = kind.parent
    return "" if STANDARD_TYPES[kind] in _PLAIN else STANDARD_TYPES[kind]

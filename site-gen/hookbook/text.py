"""Showing a command so that it stays text, in a terminal and in Markdown."""

import re

_LINE = 110


def visible(text: str) -> str:
    """With control and invisible characters, apart from newlines and tabs, spelt as escapes."""
    return text if text.isprintable() else "".join(c if c.isprintable() or c in "\n\t" else repr(c)[1:-1] for c in text)


def one_line(text: str) -> str:
    line = visible(text[: _LINE + 1]).replace("\n", "⏎").replace("\t", " ")
    return line if len(line) <= _LINE else line[: _LINE - 1] + "…"


def hanging(label: str, text: str) -> str:
    """`text` after `label`, with its later lines indented as far."""
    return label + visible(text).replace("\n", "\n" + " " * len(label))


def code_span(text: str) -> str:
    ticks = _more_ticks(text, 1)
    return f"{ticks} {text} {ticks}" if "`" in text else f"`{text}`"


def code_block(text: str) -> str:
    ticks = _more_ticks(text, 3)
    return f"{ticks}text\n{text}\n{ticks}"


def _more_ticks(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def listing(names: list[str]) -> str:
    return ", ".join(names[:6]) + (f" and {len(names) - 6} more" if len(names) > 6 else "")

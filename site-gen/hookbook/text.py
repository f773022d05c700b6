"""Putting numbers, names, commands and changes into words, for a terminal, Markdown and TOML."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

JSON_FORMAT = 1  # of what `--format json` prints
_LINE = 110
Value = str | float | bool | Sequence["Value"] | Mapping[str, "Value"]


def plural(noun: str, number: int) -> str:
    return noun if number == 1 else f"{noun}es" if noun.endswith("ss") else f"{noun}s"


def count(number: int, noun: str) -> str:
    return f"{number} {plural(noun, number)}"


def breakdown(counts: Iterable[tuple[str, int]]) -> str:
    """As in `12 passed, 1 skipped`."""
    return ", ".join(f"{number} {what}" for what, number in counts)


def first_few(names: list[str]) -> str:
    return ", ".join(names[:6]) + (f" and {len(names) - 6} more" if len(names) > 6 else "")


def shortened(text: str, room: int) -> str:
    return text if len(text) <= room else f"{text[: room - 1]}…"


def visible(text: str, keep: str = "\n\t") -> str:
    """With control and invisible characters, apart from those in `keep`, spelt as escapes."""
    return text if text.isprintable() else "".join(c if c.isprintable() or c in keep else repr(c)[1:-1] for c in text)


def one_line(text: str) -> str:
    return shortened(visible(text[: _LINE + 1]).replace("\n", "⏎").replace("\t", " "), _LINE)


def hanging(label: str, text: str) -> str:
    """`text` after `label`, with its later lines indented as far."""
    return label + visible(text).replace("\n", "\n" + " " * len(label))


def code_span(text: str) -> str:
    ticks = _more_ticks(text, 1)
    return f"{ticks} {text} {ticks}" if "`" in text else f"`{text}`"


def code_block(text: str, language: str = "text") -> str:
    ticks = _more_ticks(text, 3)
    return f"{ticks}{language}\n{text}\n{ticks}"


def _more_ticks(text: str, least: int) -> str:
    """A run of backticks that is longer than any in the text."""
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def toml(value: Value) -> str:
    """A value as TOML on one line, which is also safe inside a comment."""
    match value:
        case bool():
            return str(value).lower()
        case str():
            escaped = value.encode(errors="replace").decode().replace("\\", "\\\\").replace('"', '\\"')
            escaped = escaped.replace("\n", "\\n").replace("\t", "\\t")
            return '"' + "".join(c if c.isprintable() else f"\\U{ord(c):08X}" for c in escaped) + '"'
        case Mapping():
            return "{ " + ", ".join(f"{_toml_key(key)} = {toml(each)}" for key, each in value.items()) + " }"
        case Sequence():
            return f"[{', '.join(map(toml, value))}]"
    return repr(value)


def _toml_key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else toml(key)


def diff(old: str, new: str, old_name: str, new_name: str) -> Iterator[str]:
    import difflib

    return difflib.unified_diff(old.splitlines(), new.splitlines(), old_name, new_name, lineterm="")

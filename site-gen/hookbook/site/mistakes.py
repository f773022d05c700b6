"""What is wrong with a repository, as `serve` shows it in the browser: each mistake with its file and line."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from markupsafe import Markup

from hookbook import traces

_FINDING = re.compile(r"(?P<path>[^\s:][^:\n]*):(?P<line>\d+): (?P<message>.*)", re.DOTALL)
_LINK = re.compile(r"Doc file '(?P<page>[^']+)' contains an? (?:\w+ )*link '(?P<link>[^']*)'")
_YAML = re.compile(r'in "(?P<path>[^"]+)", line (?P<line>\d+)')
_LINES_AROUND = 2
_STYLE = (
    "position: fixed; inset: auto 0 0; z-index: 9; max-height: {}; overflow: auto; padding: 0.5rem 1rem; "
    "border-top: 4px solid #ff5252; background: #2b1616; color: #fff; font: 15px/1.4 system-ui, sans-serif"
)


@traces(spec="041", story="US-363", reqs=["REQ-041-394"])
def banner(messages: Iterable[str], root: Path, docs: str, *, is_fatal: bool) -> Markup:
    """Empty without messages. A fatal mistake leaves no page to show, so it may fill the window."""
    items = Markup("").join(_item(message, root, docs) for message in dict.fromkeys(_single(messages)))
    if not items:
        return Markup("")
    title = "The site cannot be built until this is mended" if is_fatal else "This would fail hookbook build"
    style = _STYLE.format("100%; top: 0" if is_fatal else "35%")
    return Markup('<details open role="alert" style="{}"><summary>{}</summary>{}</details>').format(style, title, items)


def _single(messages: Iterable[str]) -> Iterator[str]:
    """A message that lists findings stands for each of them."""
    for message in messages:
        yield from re.split(r"\n(?=[^\s:][^:\n]*:\d+: )", message.removeprefix("mend these first:\n"))


def _item(message: str, root: Path, docs: str) -> Markup:
    path, number, message = _placed(message, root, docs)
    place = Markup("<b>{}:{}</b>: ").format(path, number) if number else ""
    near = (
        f"{'>' if each == number else ' '} {each:>4}  {line[:300]}"
        for each, line in enumerate(_lines(root, path) if number else (), 1)
        if abs(each - number) <= _LINES_AROUND
    )
    template = Markup('<p style="white-space: pre-wrap">{}{}</p><pre style="overflow: auto">{}</pre>')
    return template.format(place, message, "\n".join(near))


def _placed(message: str, root: Path, docs: str) -> tuple[str, int, str]:
    """The file and the line that a message is about, if they can be told, and what it says about them."""
    if found := _FINDING.fullmatch(message):
        return found["path"], int(found["line"]), found["message"]
    if found := _LINK.match(message):
        path = f"{docs}/{found['page']}"
        return path, next((n for n, line in enumerate(_lines(root, path), 1) if found["link"] in line), 0), message
    if places := list(_YAML.finditer(message)):
        return Path(places[-1]["path"]).name, int(places[-1]["line"]), message
    return "", 0, message


def _lines(root: Path, path: str) -> list[str]:
    file = root / path
    try:
        is_inside = not Path(path).is_absolute() and ".." not in Path(path).parts
        return file.read_text("utf-8-sig", "replace").split("\n") if is_inside else []
    except (OSError, ValueError):
        return []

"""Reading a settings file as the client does."""

import json
import re
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from hookbook import HookbookError, traces

Json = dict[str, Any]

BOM = "\ufeff"
_STRING_OR_COMMENT = re.compile(r'"(?:[^"\\]|\\.)*"|(//[^\r\n]*|/\*(?s:.*?)\*/)')
_STRING_OR_CONSTANT = re.compile(r'"(?:[^"\\]|\\.)*"|(NaN|-?Infinity)')


class InvalidSettings(HookbookError):
    def __init__(self, place: str, cause: str, fix: str = "mend it, then try again") -> None:
        super().__init__(f"{place}: {cause}; {fix}")
        self.cause = f"{place}: {cause}"


class Settings(NamedTuple):
    text: str | None  # None if there is no file
    value: Json


def read_settings(path: Path, *, allow_nan: bool = False, allow_comments: bool = False) -> Settings:
    try:
        return parse_settings(path.read_bytes(), path, allow_nan=allow_nan, allow_comments=allow_comments)
    except FileNotFoundError:
        return Settings(None, {})


@traces(spec="030", story="US-006", reqs=["REQ-030-005"])
def parse_settings(content: bytes, path: Path, *, allow_nan: bool = False, allow_comments: bool = False) -> Settings:
    try:
        text = content.decode()
    except UnicodeDecodeError as error:
        lines = error.object[: error.start].split(b"\n")
        place = f"{path}:{len(lines)}:{len(lines[-1]) + 1}"
        raise InvalidSettings(place, "this file is not UTF-8", "save it as UTF-8") from None
    body = (without_comments(text) if allow_comments else text).removeprefix(BOM)

    def refuse_constant(name: str) -> NoReturn:
        position = next(found.start() for found in _STRING_OR_CONSTANT.finditer(body) if found[1])
        raise json.JSONDecodeError(f"JSON has no {name}", body, position)

    try:
        value = json.loads(body, parse_constant=float if allow_nan else refuse_constant) if body.strip() else {}
    except json.JSONDecodeError as error:
        cause = f"not valid JSON at line {error.lineno}, column {error.colno} ({_mistake(error)})"
        raise InvalidSettings(f"{path}:{error.lineno}:{error.colno}", cause) from None
    except (RecursionError, ValueError):
        raise InvalidSettings(str(path), "it is nested too deeply, or holds too long a number") from None
    if not isinstance(value, dict):
        raise InvalidSettings(f"{path}:1:1", "the settings must be a JSON object, in braces")
    return Settings(text, value)


def comments_in(text: str) -> list[str]:
    return [found[1] for found in _STRING_OR_COMMENT.finditer(text) if found[1]]


def without_comments(text: str) -> str:
    """With spaces in their place, so that all else keeps its line and column."""
    return _STRING_OR_COMMENT.sub(lambda found: re.sub(r"[^\r\n]", " ", found[1]) if found[1] else found[0], text)


def _mistake(error: json.JSONDecodeError) -> str:
    before, rest = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    if rest.startswith(("//", "/*", "#")):
        return "the client allows no comments"
    if re.match(r",\s*[\]}]", rest) or (before.endswith(",") and rest.startswith(("]", "}"))):
        return "the client allows no comma before a closing bracket"
    if rest.startswith("```"):
        return "remove the Markdown fence around it"
    if not rest:
        return "the file ends before every bracket is closed"
    if not rest[0].isascii() or rest[0] in "'\0":
        return f"{rest[0]!r} cannot stand here; use plain double quotes and spaces"
    return error.msg.removesuffix(" at").removesuffix(" starting")


def table(value: Any, *keys: str) -> Json:
    """The object at a path of keys; empty if something else is there."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def read_json(path: Path) -> Json:
    """The object in a file; empty if there is none to read."""
    try:
        return table(json.loads(path.read_bytes()))
    except (OSError, ValueError, RecursionError):
        return {}

"""Reading a settings file as the client does, and changing it without disturbing the rest."""

import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from hookbook import HookbookError, traces
from hookbook.deploy.files import make_untracked, replace_file
from hookbook.deploy.json_text import rewrite
from hookbook.deploy.layout import Layout

Json = dict[str, Any]

_BOM = "\ufeff"
_STRING_OR_CONSTANT = re.compile(r'"(?:[^"\\]|\\.)*"|(NaN|-?Infinity)')
_OUR_KEYS = ("hooks", "enabledPlugins", "extraKnownMarketplaces")


class InvalidSettings(HookbookError):
    def __init__(self, place: str, cause: str, fix: str = "mend it, then try again") -> None:
        super().__init__(f"{place}: {cause}; {fix}")
        self.cause = f"{place}: {cause}"


class Settings(NamedTuple):
    text: str | None  # None if there is no file
    value: Json

    def holding(self, value: Json) -> "Settings":
        if value == self.value:
            return self
        text = self.text or ""
        body = text.removeprefix(_BOM)
        return Settings(text.removesuffix(body) + rewrite(body if body.strip() else "{}\n", value), value)


@traces(spec="030", story="US-006", reqs=["REQ-030-005"])
def read_settings(path: Path) -> Settings:
    try:
        text = path.read_bytes().decode()
    except FileNotFoundError:
        return Settings(None, {})
    except UnicodeDecodeError as error:
        lines = error.object[: error.start].split(b"\n")
        place = f"{path}:{len(lines)}:{len(lines[-1]) + 1}"
        raise InvalidSettings(place, "this file is not UTF-8", "save it as UTF-8") from None
    body = text.removeprefix(_BOM)

    def refuse_constant(name: str) -> NoReturn:
        position = next(found.start() for found in _STRING_OR_CONSTANT.finditer(body) if found[1])
        raise json.JSONDecodeError(f"JSON has no {name}", body, position)

    try:
        value = json.loads(body, parse_constant=refuse_constant) if body.strip() else {}
    except json.JSONDecodeError as error:
        cause = f"not valid JSON at line {error.lineno}, column {error.colno} ({_mistake(error)})"
        raise InvalidSettings(f"{path}:{error.lineno}:{error.colno}", cause) from None
    except (RecursionError, ValueError):
        raise InvalidSettings(str(path), "it is nested too deeply, or holds too long a number") from None
    if not isinstance(value, dict):
        raise InvalidSettings(f"{path}:1:1", "the settings must be a JSON object, in braces")
    return Settings(text, value)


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


def with_entry(settings: Json, key: str, name: str, value: Any) -> Json:
    """The settings with `settings[key][name]` set to `value`, or removed for None."""
    entries = table(settings, key)
    if value is not None:
        return {**settings, key: {**entries, name: value}}
    return {**settings, key: {n: v for n, v in entries.items() if n != name}} if name in entries else settings


class Editor:
    """One command's changes to one scope's settings file. The first of them makes a backup."""

    def __init__(self, layout: Layout) -> None:
        self.path = layout.settings
        self.backup = layout.backups / f"{self.path.name}.bak"
        # How the file was before the first deploy, so that undeploy can tell the user's empty lists from ours.
        self._original = layout.backups / f"{self.path.name}.original"
        self._was_absent = layout.backups / f"{self.path.name}.absent"
        self.changed = False

    def read(self) -> Settings:
        """Always from the disk, since a running client writes to the file too."""
        settings = read_settings(self.path)
        for key in _OUR_KEYS:
            if not isinstance(settings.value.get(key, {}), dict):
                raise InvalidSettings(str(self.path), f"`{key}` must be an object")
        return settings

    def preview(self, change: Callable[[Json], Json]) -> tuple[Settings, Settings]:
        """The file as it is, and as `change` would leave it."""
        current = self.read()
        original = Settings(None, {}) if self._was_absent.exists() else read_settings(self._original)
        value = _without_emptied(current.value, change(current.value), original.value)
        remembered = self._was_absent.exists() or original.text is not None
        is_back = remembered and value == original.value and value != current.value
        if is_back and (not value or original.holding(current.value) == current):
            return current, original
        return current, current.holding(value)

    @traces(spec="030", story="US-006", reqs=["REQ-030-004"])
    def apply(self, change: Callable[[Json], Json]) -> None:
        current, wanted = self.preview(change)
        if wanted == current:
            return
        if not self.changed:
            self._keep(current)
        self.write(wanted.text)
        self.changed = True

    def write(self, text: str | None) -> None:
        try:
            if text is None:
                self.path.resolve().unlink(missing_ok=True)
            else:
                replace_file(self.path, text.encode())
        except OSError as error:
            raise HookbookError(f"cannot write {self.path.resolve()}: {error.strerror}") from error

    def forget_original(self) -> None:
        self._original.unlink(missing_ok=True)
        self._was_absent.unlink(missing_ok=True)

    def _keep(self, current: Settings) -> None:
        make_untracked(self.backup.parent)
        content = (current.text or "").encode()
        if not (self._original.exists() or self._was_absent.exists()):
            replace_file(self._was_absent if current.text is None else self._original, content, private=True)
        if current.text is not None:
            replace_file(self.backup, content, private=True)


def _without_emptied(before: Json, after: Json, original: Json) -> Json:
    """`after` without the lists and objects that the change emptied, unless the user had them first."""
    result = {}
    for key, value in after.items():
        if value != before.get(key) and isinstance(value, dict):
            value = _without_emptied(table(before, key), value, table(original, key))
        emptied = value in ([], {}) and before.get(key) not in ([], {})
        if not emptied or original.get(key) == value:
            result[key] = value
    return result

"""Finding and reading the files that register hooks: settings, a plugin's hooks.json, and its manifest."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct

from hookbook import traces
from hookbook.clients.claude_code.events import EVENTS
from hookbook.clients.claude_code.hooks_table import Registration, read_groups
from hookbook.clients.claude_code.places import FILES_WITH_HOOKS, MANIFEST
from hookbook.clients.claude_code.roll_call import mark_of
from hookbook.clients.claude_code.settings import read_settings
from hookbook.errors import suggest

_LEVELS_UP = 3  # as from .claude/hooks/guards/ to the project


class Left(Struct, frozen=True):
    """Something that was not adopted."""

    kind: Literal["unregistered", "missing", "unsupported"]
    where: str
    why: str


class Registered(Registration, frozen=True):
    """A registration, and the file that it was found in."""

    file: Path

    @property
    def where(self) -> str:
        return f"{self.file}: {self.event}" + (f" on {self.matcher}" if self.matcher else "")


def registering_files(path: Path) -> list[Path]:
    """Those in a folder. For a script, or a folder of them, those in the nearest folder above that has any."""
    if path.suffix == ".json" and not path.is_dir():
        return [path]
    levels = _LEVELS_UP
    if path.is_dir():
        levels = 1 if path.name in ("hooks", "scripts") else 0
    for folder in (path, *path.parents[:levels]):
        if files := [folder / name for name in FILES_WITH_HOOKS if (folder / name).is_file()]:
            return files
    return []


def base_of(file: Path) -> Path:
    """The project that a settings file belongs to, or the root of a plugin."""
    if (file.parent / MANIFEST).exists():
        return file.parent
    plugin = next((folder for folder in file.parents[:_LEVELS_UP] if (folder / MANIFEST).exists()), None)
    if plugin and not file.name.startswith("settings"):
        return plugin
    return file.parent.parent if file.parent.name in (".claude", "hooks") else file.parent


@traces(spec="065", story="US-014", reqs=["REQ-065-009"])
def read_registrations(file: Path, left: list[Left]) -> Iterator[Registered]:
    document = read_settings(file, allow_nan=True).value  # A timeout of NaN gets a note, like any other flaw.
    hooks = document.get("hooks", {key: value for key, value in document.items() if key in EVENTS})
    for part in hooks if isinstance(hooks, list) and file.name == "plugin.json" else [hooks]:
        if isinstance(part, str) and file.name == "plugin.json":
            named = base_of(file) / part
            if named.is_file() and named.name != file.name:
                yield from read_registrations(named, left)
            else:
                left.append(Left("missing", str(file), f"its `hooks` names {part}, which is not a file of hooks"))
        elif isinstance(part, dict):
            events = part["hooks"] if isinstance(part.get("hooks"), dict) else part
            for event, groups in events.items():
                yield from _under_event(file, event, groups, left)
        else:
            left.append(Left("unsupported", str(file), "`hooks` is not an object of events, so the client ignores it"))


def _under_event(file: Path, event: str, groups: Any, left: list[Left]) -> Iterator[Registered]:
    if event not in EVENTS:
        left.append(Left("unsupported", f"{file}: {event}", f"there is no such event; {suggest(event, EVENTS)}"))
        return
    for group in read_groups(groups):
        if group.is_well_formed:
            hooks = [handler for handler in group.handlers if not mark_of(handler)]
            yield from (Registered(event, group.matcher or "", handler, file) for handler in hooks)
        else:
            form = '[{"matcher": "…", "hooks": [{"type": "command", "command": "…"}]}]'
            left.append(Left("unsupported", f"{file}: {event}", f"an entry does not have the client's form, {form}"))

"""Changing a settings file without disturbing the rest of it."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from hookbook import HookbookError, traces
from hookbook.clients.claude_code.settings import (
    BOM,
    InvalidSettings,
    Json,
    Settings,
    parse_settings,
    read_settings,
    table,
    without_comments,
)
from hookbook.deploy.layout import Layout
from hookbook.deploy.routes import shared_file
from hookbook.deploy.routes.json_merge import merged
from hookbook.deploy.routes.json_text import rewrite
from hookbook.files import make_untracked, replace_file

Change = Callable[[Json], Json]

_OUR_KEYS = ("hooks", "enabledPlugins", "extraKnownMarketplaces")
_SETTLING = 0.2  # seconds that another program may take from reading the file to writing it
_PATIENCE = 20  # seconds


def with_entry(settings: Json, key: str, name: str, value: Any) -> Json:
    """The settings with `settings[key][name]` set to `value`, or removed for None."""
    entries = table(settings, key)
    if value is not None:
        return {**settings, key: {**entries, name: value}}
    return {**settings, key: {n: v for n, v in entries.items() if n != name}} if name in entries else settings


class Editor:
    """One command's changes to one scope's settings file. The first of them makes a backup."""

    def __init__(self, layout: Layout) -> None:
        self.path, self._allow_comments = layout.settings, layout.allows_comments
        self.backup = layout.backups / f"{self.path.name}.bak"
        # How the file was before the first deploy, so that undeploy can tell the user's empty lists from ours.
        self._original = layout.backups / f"{self.path.name}.original"
        self._was_absent = layout.backups / f"{self.path.name}.absent"
        self._written: list[tuple[Settings, Settings]] = []  # the file before and after each change
        self._last_seen: Settings | None = None
        self._has_company = False  # whether another program has written to the file during this command

    @property
    def changed(self) -> bool:
        return bool(self._written)

    def read(self) -> Settings:
        """Always from the disk, since a running client writes to the file too."""
        settings = self._parse(shared_file.read_whole(self.path))
        self._has_company |= self._last_seen not in (None, settings)
        self._last_seen = settings
        for key in _OUR_KEYS:
            if not isinstance(settings.value.get(key, {}), dict):
                raise InvalidSettings(str(self.path), f"`{key}` must be an object")
        return settings

    def preview(self, change: Change) -> tuple[Settings, Settings]:
        """The file as it is, and as `change` would leave it."""
        current = self.read()
        original = Settings(None, {})
        if not self._was_absent.exists():
            original = read_settings(self._original, allow_comments=self._allow_comments)
        value = _without_emptied(current.value, change(current.value), original.value)
        remembered = self._was_absent.exists() or original.text is not None
        is_back = remembered and value == original.value and value != current.value
        if is_back and (not value or holding(original, current.value) == current):
            return current, original
        return current, holding(current, value)

    def require_possible(self, change: Change) -> None:
        """Refuse now what `apply` would refuse when other things have already changed."""
        current, wanted = self.preview(change)
        if wanted != current:
            shared_file.require_replaceable(self.path)

    @traces(spec="030", story="US-006", reqs=["REQ-030-004", "REQ-030-022", "REQ-030-180"])
    def apply(self, change: Change) -> None:
        """Make the change, and make it again if a program that had read the file before writes it back."""
        deadline = time.monotonic() + _PATIENCE
        while time.monotonic() < deadline:
            current, wanted = self.preview(change)
            if wanted == current:
                return
            shared_file.require_replaceable(self.path)
            if not self.changed:
                self._keep(current)
            self._written.append(self.write(current, wanted))
            if self._has_company:
                time.sleep(_SETTLING)
        raise HookbookError(f"another program keeps undoing the change to {self.path}; stop it, then try again")

    @traces(spec="030", story="US-006", reqs=["REQ-030-180"])
    @contextmanager
    def undone_on_failure(self) -> Iterator[None]:
        """Take back the changes that are made in the block, and no one else's."""
        start = len(self._written)
        try:
            yield
        except HookbookError:
            while len(self._written) > start:
                before, after = self._written.pop()
                self.write(after, before)
            raise

    @traces(spec="030", story="US-006", reqs=["REQ-030-180"])
    def write(self, current: Settings, wanted: Settings) -> tuple[Settings, Settings]:
        """Turn `current` into `wanted`, with whatever others have written since. Returns the file before and after."""
        before, found = current, _content(current)
        deadline = time.monotonic() + _PATIENCE
        while time.monotonic() < deadline:
            if found != _content(current):
                self._has_company = True
                base, current = current, self._parse(found)
                before, wanted = (_rebased(each, base, current) for each in (before, wanted))
            found, is_written = self._attempt(current, wanted)
            if is_written and found == _content(current):
                self._last_seen = wanted
                return before, wanted
            if is_written:
                self._has_company = True
                base, current, displaced = current, wanted, self._parse(found)
                before, wanted = (_rebased(each, base, displaced) for each in (before, wanted))
            found = shared_file.read_whole(self.path)
        make_untracked(self.backup.parent)
        replace_file(unsaved := self.backup.with_suffix(".unsaved"), _content(wanted) or b"", new_mode=0o600)
        raise HookbookError(
            f"another program never stops writing to {self.path}; stop it, then try again. "
            f"What hookbook tried to write is in {unsaved}"
        )

    def _attempt(self, current: Settings, wanted: Settings) -> shared_file.Attempt:
        old, new = _content(current), _content(wanted)
        try:
            return shared_file.replace_if_unchanged(self.path, old, new, in_a_hurry=self._has_company)
        except OSError as error:
            raise HookbookError(f"cannot write {self.path.resolve()}: {error.strerror}") from error

    def _parse(self, content: bytes | None) -> Settings:
        if content is None:
            return Settings(None, {})
        return parse_settings(content, self.path, allow_comments=self._allow_comments)

    def forget_original(self) -> None:
        self._original.unlink(missing_ok=True)
        self._was_absent.unlink(missing_ok=True)

    def _keep(self, current: Settings) -> None:
        make_untracked(self.backup.parent)
        content = (current.text or "").encode()
        if not (self._original.exists() or self._was_absent.exists()):
            replace_file(self._was_absent if current.text is None else self._original, content, new_mode=0o600)
        if current.text is not None:
            replace_file(self.backup, content, new_mode=0o600)


def _content(settings: Settings) -> bytes | None:
    return None if settings.text is None else settings.text.encode()


def _rebased(ours: Settings, base: Settings, theirs: Settings) -> Settings:
    """`theirs` with the changes that lead from `base` to `ours`."""
    return holding(theirs, merged(base.value, ours.value, theirs.value))


def holding(settings: Settings, value: Json) -> Settings:
    """The file with its text changed as little as it takes to hold `value`."""
    if value == settings.value:
        return settings
    text = settings.text or ""
    body = text.removeprefix(BOM)
    document = body if without_comments(body).strip() else f"{body.strip()}\n{{}}\n".lstrip()
    return Settings(text.removesuffix(body) + rewrite(document, value), value)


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

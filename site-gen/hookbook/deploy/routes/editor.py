"""Changing a settings file without disturbing the rest of it."""

from collections.abc import Callable
from typing import Any

from hookbook import HookbookError, traces
from hookbook.clients.claude_code.settings import BOM, InvalidSettings, Json, Settings, read_settings, table
from hookbook.deploy.layout import Layout
from hookbook.deploy.routes.json_text import rewrite
from hookbook.files import make_untracked, replace_file

Change = Callable[[Json], Json]

_OUR_KEYS = ("hooks", "enabledPlugins", "extraKnownMarketplaces")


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

    def preview(self, change: Change) -> tuple[Settings, Settings]:
        """The file as it is, and as `change` would leave it."""
        current = self.read()
        original = Settings(None, {}) if self._was_absent.exists() else read_settings(self._original)
        value = _without_emptied(current.value, change(current.value), original.value)
        remembered = self._was_absent.exists() or original.text is not None
        is_back = remembered and value == original.value and value != current.value
        if is_back and (not value or _holding(original, current.value) == current):
            return current, original
        return current, _holding(current, value)

    @traces(spec="030", story="US-006", reqs=["REQ-030-004", "REQ-030-022"])
    def apply(self, change: Change) -> None:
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
            replace_file(self._was_absent if current.text is None else self._original, content, new_mode=0o600)
        if current.text is not None:
            replace_file(self.backup, content, new_mode=0o600)


def _holding(settings: Settings, value: Json) -> Settings:
    """The file with its text changed as little as it takes to hold `value`."""
    if value == settings.value:
        return settings
    text = settings.text or ""
    body = text.removeprefix(BOM)
    return Settings(text.removesuffix(body) + rewrite(body if body.strip() else "{}\n", value), value)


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

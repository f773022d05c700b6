"""Running `claude plugin`, and taking back what it does to the settings files, but not what others do meanwhile.

The client saves a whole file in its own form. It reorders the keys, and drops or converts what it does not expect.
"""

import subprocess
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from hookbook import HookbookError, traces
from hookbook.clients.claude_code.hooks_table import without_unknown_keys
from hookbook.clients.claude_code.places import Scope
from hookbook.clients.claude_code.settings import InvalidSettings, Json, Settings, parse_settings, read_settings
from hookbook.deploy.layout import Layout
from hookbook.deploy.routes.editor import Change, Editor, holding
from hookbook.deploy.routes.json_merge import merged
from hookbook.deploy.routes.shared_file import read_whole
from hookbook.files import write_file
from hookbook.staging.workspace import temporary_folder


@traces(spec="030", story="US-006", reqs=["REQ-030-004"])
def add_marketplace(layout: Layout) -> Change:
    """Make the client know our marketplace, and return what its saving does to this scope's settings.

    The client declares the marketplace in a settings file. It is given a copy for that, in a project of its own.
    """
    sample = Editor(layout).read()
    with temporary_folder() as folder:
        copy = replace(layout, scope=Scope.project, project=folder).settings
        write_file(copy, (sample.text or "{}").encode())
        run(layout, ["marketplace", "add", str(layout.plugin_folder), "--scope", Scope.project], cwd=folder)
        saved = read_settings(copy)
    if saved == sample:
        return without_unknown_keys
    return lambda settings: merged(sample.value, saved.value, settings)


@traces(spec="030", story="US-006", reqs=["REQ-030-004", "REQ-030-180"])
def run(
    layout: Layout, arguments: Sequence[str], saving: Change = without_unknown_keys, cwd: Path | None = None
) -> None:
    """`saving` is what the client makes of this scope's settings when it writes them."""
    watches = [_Watch(each, saving if each == layout else without_unknown_keys) for each in layout.scopes()]
    try:
        with ThreadPoolExecutor() as pool:
            call = pool.submit(_call, ["claude", "plugin", *arguments], cwd or layout.project)
            while not wait([call], timeout=0.001).done:
                for watch in watches:
                    watch.look()
        call.result()
    finally:
        for watch in watches:
            watch.restore()


def _call(argv: list[str], cwd: Path) -> None:
    try:
        done = subprocess.run(argv, cwd=cwd, stdin=subprocess.DEVNULL, capture_output=True, timeout=120)
    except subprocess.TimeoutExpired:
        raise HookbookError(f"`{' '.join(argv)}` did not end within two minutes; try it by hand") from None
    if done.returncode:
        output = (done.stdout + done.stderr).decode(errors="replace").strip()
        raise HookbookError(f"`{' '.join(argv)}` failed:\n{output}")


class _Watch:
    """One settings file while the client runs."""

    def __init__(self, layout: Layout, saving: Change) -> None:
        self._editor, self._saving = Editor(layout), saving
        self._versions: list[Settings] = []
        self._content: bytes | None = b""
        self._is_valid = True
        self.look()

    def look(self) -> None:
        path = self._editor.path
        if (content := read_whole(path)) == self._content and self._versions:
            return
        self._content, self._is_valid = content, False
        with suppress(InvalidSettings):
            self._versions.append(Settings(None, {}) if content is None else parse_settings(content, path))
            self._is_valid = True

    def restore(self) -> None:
        self.look()
        if len(self._versions) < 2 or not self._is_valid:
            return
        first, last = self._versions[0], self._versions[-1]
        value = self._with_overwritten(merged(self._saving(first.value), first.value, last.value))
        if (wanted := holding(first, value)) != last:
            self._editor.write(last, wanted)

    def _with_overwritten(self, value: Json) -> Json:
        """What was written after the client had read the file, and before it saved it, is put back."""
        seen = [version.value for version in self._versions]
        saved = [self._saving(each) for each in seen]
        for position, version in enumerate(seen[1:], 1):
            if version in saved[: position - 1] and version != saved[position - 1]:
                with_lost: Json = merged(version, saved[position - 1], value)
                return with_lost
        return value

"""What is deployed in one scope when a command starts, read under a lock that keeps other deploys out."""

import fcntl
import json
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from pathlib import Path

from hookbook import HookbookError, UsageError, traces
from hookbook.clients.claude_code.hooks_table import HooksTable, Registration, read_table, with_registrations, words
from hookbook.clients.claude_code.places import Scope
from hookbook.clients.claude_code.roll_call import with_roll_call
from hookbook.clients.claude_code.settings import InvalidSettings, Json, table
from hookbook.deploy.layout import Layout, Route
from hookbook.deploy.routes import plugin_route
from hookbook.deploy.routes.editor import Change, Editor
from hookbook.deploy.routes.settings_route import Ownership
from hookbook.deploy.store import switch
from hookbook.deploy.store.record import Record, inspect_copy
from hookbook.text import first_few


class Target:
    """A set's settings file and deployed copies in one scope."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.editor = Editor(layout)
        self.copies = {route: inspect_copy(layout.copy(route), layout.name) for route in Route}
        self.ownership = Ownership(layout, self.copies[Route.settings])
        self.has_plugin = not layout.client and plugin_route.is_installed(layout, self.editor.read().value)
        self.notes: list[str] = []
        self._theirs: set[str] = set()

    @property
    def neighbour(self) -> Scope | None:
        """The other scope that owns the folder: project and local scope have only one between them."""
        record = self.copies[Route.settings].record
        return record.scope if record and record.scope is not self.layout.scope else None

    @property
    def is_registered(self) -> bool:
        return bool(self.ours(self.editor.read().value))

    def ours(self, settings: Json) -> list[Registration]:
        """An entry that has once been found to be someone else's stays so, though ours beside it are removed."""
        entries = read_table(table(settings, "hooks"))
        claim = self.ownership.claim(entries)
        ours = [*claim.plain, *(each for each in claim.inferred if each.key not in self._theirs)]
        self._theirs |= {each.key for each in entries} - {each.key for each in ours}
        return ours

    def expect(self, record: Record) -> None:
        """Name the deployment that is about to be made. Its record may tell that an entry is ours."""
        self.ownership.expect(record)
        self._theirs.clear()

    @traces(spec="030", story="US-006", reqs=["REQ-030-185"])
    def doubtful_removals(self, record: Record | None) -> list[str]:
        """Each entry that makes way for `record`, or for nothing, and is not exactly as hookbook registered it."""
        entries = read_table(table(self.editor.read().value, "hooks"))
        staying = {each.key for each in read_table(self.wanted(record, self.layout.folder))} if record else set()
        return [
            f"This entry {'is replaced' if record else 'is removed'}, being taken for one that hookbook made: "
            f"{each.event} {each.matcher}".rstrip()
            + f": {json.dumps(each.handler, ensure_ascii=False)}"
            for each in self.ownership.claim(entries).inferred
            if each.key not in staying
        ]

    def others_running(self, script: Path) -> list[Registration]:
        """The entries of the user's own that name `script`."""
        settings, real = self.editor.read().value, os.path.realpath(script)
        ours = {each.key for each in self.ours(settings)}
        return [
            entry
            for entry in read_table(table(settings, "hooks"))
            if entry.key not in ours
            and any(
                word.endswith(f"/{script.name}") and "\0" not in word and os.path.realpath(word) == real
                for word in words(entry.handler, self.layout.project)
            )
        ]

    def wanted(self, record: Record, folder: Path) -> HooksTable:
        """What the settings hold for the copy in `folder`. No record lists the roll call, so every copy gets it."""
        layout = self.layout
        hooks = layout.spelt(record.table_at(layout.registered(folder)))
        return hooks if layout.client else with_roll_call(hooks, layout.name, layout.scope)

    def registering(self, record: Record, folder: Path) -> Change:
        """The change that registers the copy in `folder`, and in the same write switches our plugin off."""
        wanted = self.wanted(record, folder)

        def change(settings: Json) -> Json:
            for event in wanted:
                if not isinstance(table(settings, "hooks").get(event, []), list):
                    raise InvalidSettings(str(self.editor.path), f"`hooks.{event}` must be a list")
            settings = with_registrations(settings, wanted, self.ours(settings))
            return plugin_route.switching(self.layout, None)(settings) if self.has_plugin else settings

        return change

    def unregister(self, settings: Json) -> Json:
        return with_registrations(settings, {}, self.ours(settings))

    @traces(spec="030", story="US-006", reqs=["REQ-030-008"])
    def require_unedited(self, route: Route, *, force: bool) -> None:
        copy = self.copies[route]
        if copy.edited and not force:
            what = f"was edited by hand ({first_few(copy.edited)})" if copy.record else "has lost its record"
            raise HookbookError(
                f"{copy.folder} {what}. Make the change in the repository, or pass --force to replace the copy; "
                f"the edited files are then kept in {self.layout.backups / 'edited'}"
            )


@contextmanager
def opened(layout: Layout, *, lock: bool = True) -> Iterator[Target]:
    if layout not in layout.scopes():
        raise UsageError(f"{layout.base} is the user's own folder; run this inside a project, or leave out --scope")
    if os.path.islink(layout.folder):
        raise HookbookError(f"{layout.folder} is a symlink, which hookbook never makes; move it away")
    with _locked(layout.config, layout.base) if lock else nullcontext():
        for route in Route if lock else ():
            switch.recover(layout.copy(route))
        yield Target(layout)


@traces(spec="030", story="US-006", reqs=["REQ-030-006"])
@contextmanager
def _locked(*folders: Path) -> Iterator[None]:
    """Wait for other deploys to the folders that exist. The lock is on the folder itself, so it leaves no file."""
    with ExitStack() as stack:
        for folder in sorted({folder.resolve() for folder in folders if folder.is_dir()}):
            descriptor = os.open(folder, os.O_RDONLY)
            stack.callback(os.close, descriptor)
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield

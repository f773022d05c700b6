"""`hookbook rollback` and `hookbook undeploy`. Neither needs the repository."""

import os
from collections.abc import Callable
from pathlib import Path

from hookbook import HookbookError, files, traces
from hookbook.clients.claude_code.hooks_table import read_table
from hookbook.clients.claude_code.places import Scope
from hookbook.deploy.activation import activate, remove_plugin, remove_settings_copy
from hookbook.deploy.advice import next_steps, restart_note
from hookbook.deploy.layout import Layout, Route, spare_folder
from hookbook.deploy.preview import hook_changes
from hookbook.deploy.routes import git_exclude, links, plugin_route
from hookbook.deploy.routes.plugin_route import RESTART
from hookbook.deploy.status.survey import survey
from hookbook.deploy.store import switch
from hookbook.deploy.store.record import Copy, Record, inspect_copy
from hookbook.deploy.target import opened
from hookbook.text import first_few


@traces(spec="030", story="US-006", reqs=["REQ-030-009", "REQ-030-181"])
def rollback(layout: Layout, report: Callable[[list[str]], None], *, force: bool = False) -> None:
    """Exchange the deployment for the one before it, so a second rollback undoes the first.

    A rollback counts as done only once `report` has told the user. Until then, another one finishes it.
    """
    with opened(layout) as target:
        route = Route.plugin if target.has_plugin and not target.is_registered else Route.settings
        current = target.copies[route]
        if current.record is None and target.is_registered:
            raise HookbookError(f"{current.folder} has lost its record, so it has no way back; see `hookbook status`")
        if current.record is None or (route is Route.settings and target.neighbour):
            raise HookbookError(" ".join([_nothing_here(layout), *_elsewhere(layout)]))
        previous = inspect_copy(switch.previous_folder(current.folder, current.record), layout.name)
        is_half_done = switch.rollback_mark(current.folder, current.record).exists()
        record = current.record if is_half_done else _usable_record(previous, current, layout, force=force)
        if not is_half_done:
            target.require_unedited(route, force=force)
        if route is Route.settings:
            target.editor.require_possible(target.registering(record, current.folder))
        elif plugin_route.has_moved(layout):
            plugin_route.follow_move(layout, target.editor)
        named = hook_changes(previous.record if is_half_done else current.record, record)
        named += target.doubtful_removals(record) if route is Route.settings else []
        activate(target, route, record, None if is_half_done else _stage(previous, current, record))
        lines = [f"Rolled {current.folder} back to the previous deployment: {', '.join(record.hooks)}.", *named]
        if route is Route.plugin:
            lines.append(RESTART)
        report([*lines, *target.notes, *(next_steps(layout.client, layout) if layout.client else ())])
        switch.rollback_mark(current.folder, record).unlink()


def _stage(previous: Copy, current: Copy, record: Record) -> Path:
    with switch.staging(current, record) as staged:
        files.copy_folder(previous.folder, staged)
        switch.rollback_mark(current.folder, record).touch()
    return staged


def _usable_record(previous: Copy, current: Copy, layout: Layout, *, force: bool) -> Record:
    record = previous.record
    if record is None or record == current.record:
        raise HookbookError(f"there is no previous deployment; `{layout.command('undeploy')}` removes this one")
    programs = {each.handler["command"] for each in read_table(record.events) if "args" in each.handler}
    if gone := previous.missing + sorted(path for path in programs if os.path.isabs(path) and not os.path.exists(path)):
        raise HookbookError(f"the previous deployment needs {first_few(gone)}, now gone; deploy that revision again")
    if previous.edited and not force:
        raise HookbookError(
            f"the previous deployment was edited by hand ({first_few(previous.edited)}); pass --force to return to it"
        )
    return record


@traces(spec="030", story="US-006", reqs=["REQ-030-024"])
def undeploy(layout: Layout) -> list[str]:
    """The registrations go first, so that none ever points to a file that is gone."""
    with opened(layout) as target:
        copy, lines = target.copies[Route.settings], []
        # A removal that was killed can leave the copy with no scope that uses it.
        unused = plugin_route.is_ours(layout) and not plugin_route.is_used(layout)
        if target.has_plugin:
            plugin_route.require_claude(layout)
            plugin_route.require_removable(layout, target.editor)
        leftovers = copy.stand_ins or links.our_links(layout) or spare_folder(copy.folder).exists()
        has_files = copy.record or copy.edited or leftovers
        if target.is_registered or (has_files and not target.neighbour):
            target.notes += target.doubtful_removals(None)
            target.editor.apply(target.unregister)
            remove_settings_copy(target)
            lines.append(f"Removed {layout.name} from {layout.settings} ({layout.scope} scope).")
            lines += [restart_note(layout.client)] if layout.client else []
        if target.has_plugin or (unused and plugin_route.has_claude()):
            remove_plugin(target)
            lines += [f"Uninstalled the plugin {layout.plugin_id} ({layout.scope} scope).", RESTART]
        if layout.scope is Scope.local:
            git_exclude.take_back(layout)
        if lines:
            target.editor.forget_original()
        return [*(lines or [_nothing_here(layout)]), *target.notes, *_elsewhere(layout)]


def _nothing_here(layout: Layout) -> str:
    whose = f" of {layout.client.title}" if layout.client else ""
    return f"{layout.name} is not deployed in {layout.scope} scope{whose}."


def _elsewhere(layout: Layout) -> list[str]:
    """Where else this set is, and which other sets are here, in case the user meant those."""
    lines = []
    for other in survey(layout):
        if other.layout.name == layout.name:
            lines.append(f"It is registered in {other.place}; to remove that, {other.removal}.")
        elif other.is_deployed and other.layout.scope is layout.scope:
            lines.append(f"The set {other.layout.name} is there; give that name as the argument if you meant it.")
    return lines

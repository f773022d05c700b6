"""Changing what the client runs: putting a staged copy into service, and taking a deployed one out."""

import itertools
import re
from pathlib import Path

from hookbook import files, traces
from hookbook.catalog.hooks import LANGUAGES
from hookbook.catalog.launcher import LAUNCHER
from hookbook.clients.claude_code.hooks_table import are_same
from hookbook.clients.claude_code.sessions import any_running
from hookbook.deploy.layout import Route
from hookbook.deploy.routes import links, plugin_route
from hookbook.deploy.store import switch
from hookbook.deploy.store.record import Copy, Record
from hookbook.deploy.store.stand_ins import add_stand_ins
from hookbook.deploy.target import Target

_SHELL_OPERATOR = re.compile(r"[;&|<>`\n]|\$\(")


def activate(target: Target, route: Route, record: Record, staged: Path | None) -> None:
    """Make the staged copy, or without one the copy that is in place, what the client runs."""
    copy = target.copies[route]

    def register(folder: Path) -> None:
        if route is Route.settings:
            target.editor.apply(target.registering(record, folder))

    if staged:
        _keep_edits(target, copy)
        add_stand_ins(staged, _stand_ins(target, copy, record))
        found = target.ours(target.editor.read().value)
        same = route is Route.plugin or are_same(found, target.wanted(record, target.layout.folder))
        switch.switch(staged, copy.folder, register, same_registrations=same)
    register(copy.folder)
    switch.tidy(copy.folder, record, keep_bridges=any_running(target.layout.config))
    if not staged:
        for script in set(copy.stand_ins).difference(_stand_ins(target, copy, record)):
            (copy.folder / script).unlink()


def remove_settings_copy(target: Target) -> None:
    if target.neighbour is None:
        copy = target.copies[Route.settings]
        _keep_edits(target, copy)
        links.remove_links(target.layout)
        switch.discard(copy, _stand_ins(target, copy, None))


def remove_plugin(target: Target) -> None:
    if plugin_route.uninstall(target.layout, target.editor):
        _keep_edits(target, target.copies[Route.plugin])
        switch.discard(target.copies[Route.plugin])


def _keep_edits(target: Target, copy: Copy) -> None:
    if copy.edited:
        files.make_untracked(target.layout.backups)
        folders = (target.layout.backups / f"edited/{number}" for number in itertools.count(1))
        kept = next(folder for folder in folders if not folder.exists())
        files.copy_files(copy.folder, kept, copy.edited)
        target.notes.append(f"The files that were edited by hand are kept in {kept}.")


def _stand_ins(target: Target, old: Copy, new: Record | None) -> list[str]:
    """The scripts that are going, and that a running session or an entry of the user's may still start."""
    started = {*old.record.hooks.values(), *({LAUNCHER} & old.record.files.keys())} if old.record else ()
    scripts = {*old.stand_ins, *started} - set(new.files if new else ())
    needed = {script for script in sorted(scripts) if _is_run_by_the_user(target, old.folder / script)}
    if scripts and any_running(target.layout.config):
        needed = scripts
        target.notes.append(
            f"Claude Code is running, so empty scripts stand in for the removed hooks in {old.folder}. "
            "Run this again once its sessions have ended, and they go too."
        )
    return sorted(script for script in needed if Path(script).suffix in LANGUAGES)


@traces(spec="030", story="US-006", reqs=["REQ-030-186"])
def _is_run_by_the_user(target: Target, script: Path) -> bool:
    """A longer shell line is only pointed out, since it may test whether the script is there."""
    entries = target.others_running(script)
    is_run = any("args" in each.handler or not _SHELL_OPERATOR.search(each.handler["command"]) for each in entries)
    if entries:
        outcome = "is now an empty script, so that it blocks nothing" if is_run else "is now gone"
        target.notes.append(
            f"An entry of your own in {target.layout.settings} names {script}, which {outcome}. Remove that entry."
        )
    return is_run

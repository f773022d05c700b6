"""A bundle: the hooks, interpreter, files and record of one deployment, worked out before anything is written."""

import os
import shlex
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from hookbook import HookbookError, UsageError, traces
from hookbook.catalog.load import Source
from hookbook.catalog.model import POLICY_PATH, Catalog, Hook
from hookbook.catalog.other_clients import client_table, for_client, runs_in, shared_table
from hookbook.catalog.registration import PORTABLE_PYTHON, hooks_table
from hookbook.catalog.team_hook import POLICY_COPY
from hookbook.clients.claude_code.places import MARKETPLACE, PLUGIN_ROOT, Scope
from hookbook.clients.claude_code.skills import inert
from hookbook.clients.client import Client
from hookbook.deploy.layout import Layout, Route
from hookbook.deploy.store.guide import guide_files
from hookbook.deploy.store.manifests import marketplace, plugin_files
from hookbook.deploy.store.record import RECORD, RECORD_FORMAT, Choice, Record, digest, file_digest
from hookbook.evidence.dialects import compare_all, results_in
from hookbook.evidence.results import Result
from hookbook.evidence.runner import Progress
from hookbook.evidence.selection import run_selection
from hookbook.staging.copy import compile_bytecode, working_files, write_copy
from hookbook.staging.interpreters import OLDEST_PYTHON, default_python, lasting_program, lasting_python, past_shim

_GIT_FILES = {
    Scope.user: {".gitignore": "__pycache__/\n"},
    # Line endings that git converts would read as edits.
    Scope.project: {".gitignore": "__pycache__/\n", ".gitattributes": "* -text\n"},
    Scope.local: {".gitignore": "*\n"},
    Scope.managed: {},
}


class Bundle(NamedTuple):
    catalog: Catalog
    hooks: list[Hook]
    record: Record
    contents: dict[str, bytes]
    client: Client | None

    def write(self, folder: Path) -> None:
        write_copy(self.catalog, self.contents, folder)

    @traces(spec="030", story="US-006", reqs=["REQ-030-194"])
    def seal(self, folder: Path) -> None:
        """The record makes a folder a deployment, in which hooklib looks out for the next deploy."""
        (folder / RECORD).write_bytes(self.record.encode())

    @traces(spec="030", story="US-006", reqs=["REQ-030-001"])
    def prove(self, folder: Path, progress: Progress | None) -> list[Result]:
        """Compile the copy in `folder` and run the examples against it. Raises if one fails."""
        python = past_shim(self.record.python)
        compile_bytecode(folder, python)
        results = run_selection(self.catalog, folder, python, self.hooks, progress)
        if self.client:
            compared = compare_all(self.client, self.catalog, folder, results, python)
            results = results_in(self.client, results, compared)
        if failed := [result for result in results if result.outcome == "failed"]:
            lines = [str(result) for result in failed[:20]]
            if len(failed) > 20:
                lines.append("…")
            summary = f"{len(failed)} of {len(results)} examples failed, so nothing was deployed:"
            raise HookbookError("\n".join([summary, *lines]))
        if self.record.scope is Scope.project:
            for cache in list(folder.rglob("__pycache__")):
                shutil.rmtree(cache)
        return results


@traces(spec="030", story="US-006", reqs=["REQ-030-001", "REQ-030-020"])
def make_bundle(source: Source, layout: Layout, route: Route, choice: Choice, python: str) -> Bundle:
    client = layout.client
    catalog = for_client(source.catalog, client) if client else source.catalog
    hooks = chosen_hooks(catalog, choice)
    _require_locked(catalog, choice)
    if not hooks:
        raise HookbookError("that choice leaves nothing to deploy; pass --all, or use `hookbook undeploy`")
    if client and not (hooks := chosen_hooks(catalog, choice, client)):
        raise HookbookError(f"{client.title} runs none of these hooks; see `hookbook test --client {client.name}`")
    if python != PORTABLE_PYTHON:
        hooks = list(_with_lasting_runners(hooks))
    scope = Scope.user if route is Route.plugin else layout.scope
    if route is Route.plugin:
        generated = plugin_files(catalog, hooks, python) | {MARKETPLACE: marketplace(catalog.name, hooks, "./")}
        shell_folder = f'"{PLUGIN_ROOT}"'
    else:
        generated, folder = {}, layout.registered(layout.folder)
        # In the guide, the client is to fill in our own variable and nothing else.
        shell_folder = f'"{folder}"' if scope is Scope.project else inert(shlex.quote(folder))
    generated |= _GIT_FILES[scope] | ({} if client else guide_files(catalog, hooks, shell_folder))
    if client:
        events = client_table(client, hooks, python)
    elif layout.is_shared or route is Route.plugin:
        events = shared_table(catalog, hooks, python)
    else:
        events = hooks_table(hooks, python, PLUGIN_ROOT)
    contents = working_files(catalog, hooks) | {path: os.fsencode(text) for path, text in generated.items()}
    if any(hook.is_generated for hook in hooks):
        contents[POLICY_COPY] = (catalog.root / POLICY_PATH).read_bytes()
    record = Record(
        format=RECORD_FORMAT,
        name=catalog.name,
        scope=scope,
        shipped=source.shipped,
        choice=choice,
        python=python,
        hooks={hook.name: hook.filename for hook in hooks},
        events=events,
        policy=file_digest(catalog.root / POLICY_PATH) or "",
        files={path: digest(content) for path, content in sorted(contents.items())},
    )
    return Bundle(catalog, hooks, record, contents, client)


@traces(spec="030", story="US-006", reqs=["REQ-030-002"])
def chosen_hooks(catalog: Catalog, choice: Choice, client: Client | None = None) -> list[Hook]:
    chosen = [hook for hook in catalog.deployable_hooks if choice.takes(hook.name)]
    return [hook for hook in chosen if runs_in(client, hook)] if client else chosen


@traces(spec="055", story="US-012", reqs=["REQ-055-311"])
def _require_locked(catalog: Catalog, choice: Choice) -> None:
    for hook in catalog.deployable_hooks:
        if hook.locked and not choice.takes(hook.name):
            raise HookbookError(f"{POLICY_PATH} locks {hook.name}, so a deploy cannot leave it out; pass --all")


def read_choice(catalog: Catalog, only: Sequence[str], without: Sequence[str]) -> Choice:
    """The hooks that the user named, each option repeated or a list with commas."""
    wanted, unwanted = (
        tuple(sorted({catalog.hook(name.strip()).name for option in options for name in option.split(",")}))
        for options in (only, without)
    )
    for name in wanted:
        if not (hook := catalog.hooks[name]).deployable:
            raise UsageError(f"{name} is {hook.status}; only an active or trial hook can be deployed")
        if name in unwanted:
            raise UsageError(f"{name} is named by both --only and --without; choose one")
    return Choice(wanted, unwanted)


@traces(spec="030", story="US-006", reqs=["REQ-030-003", "REQ-030-020"])
def choose_python(layout: Layout, route: Route, asked: str | None, remembered: str | None) -> str:
    needed = "Python {}.{} or later".format(*OLDEST_PYTHON)
    if (layout.scope, route) == (Scope.project, Route.settings):
        if asked:
            raise UsageError("project scope holds no path of one machine, so it takes no --python")
        return PORTABLE_PYTHON
    if asked:
        if python := lasting_python(asked):
            return python
        raise UsageError(f"--python {asked} is not a {needed} that starts; give the path of one")
    if python := (remembered and os.path.isabs(remembered) and lasting_python(remembered)) or default_python():
        return python
    raise HookbookError(f"no {needed} was found outside a virtual environment; install one, or name it with --python")


def _with_lasting_runners(hooks: Sequence[Hook]) -> Iterator[Hook]:
    """A project can set the PATH of the user's hooks, so their runners are registered by absolute path."""
    for hook in hooks:
        program, *options = hook.runner or (PORTABLE_PYTHON,)
        if program == PORTABLE_PYTHON or "/" in program:
            yield hook
        elif path := lasting_program(program):
            yield replace(hook, runner=(path, *options))
        else:
            raise HookbookError(
                f"{hook.name} needs `{program}`, which is not on the PATH; install it, or pass --without {hook.name}"
            )

"""`deploy --scope managed`: the files that an administrator puts into the client's managed folder on each machine."""

import json
import os
import subprocess
from collections.abc import Iterator
from pathlib import Path

from hookbook import HookbookError, files, traces
from hookbook.catalog.hooks import LANGUAGES
from hookbook.catalog.load import Source
from hookbook.clients.claude_code.hooks_table import read_table
from hookbook.clients.claude_code.places import Scope
from hookbook.clients.claude_code.roll_call import answers_for, with_roll_call
from hookbook.clients.claude_code.settings import read_json, table
from hookbook.deploy.install import Options, Output
from hookbook.deploy.layout import Layout, Route, locate
from hookbook.deploy.preview import hook_changes
from hookbook.deploy.store import switch
from hookbook.deploy.store.bundle import Bundle, choose_python, make_bundle
from hookbook.deploy.store.origin import origin_of, write_origin
from hookbook.deploy.store.record import Choice, Copy, inspect_copy
from hookbook.deploy.store.stand_ins import add_stand_ins
from hookbook.evidence.runner import Progress
from hookbook.text import first_few


@traces(spec="030", story="US-006", reqs=["REQ-030-282", "REQ-030-283"])
def write_managed(source: Source, output: Path, options: Options, progress: Progress | None = None) -> Output:
    """`output` gets what belongs in the managed folder, and nothing outside it is changed."""
    layout = locate(source.catalog.name, Scope.managed)
    folder, settings = (output / path.relative_to(layout.base) for path in (layout.folder, layout.settings))
    copy = inspect_copy(folder, layout.name)
    last = copy.record
    choice = options.choice or (last.choice if last else Choice())
    python = choose_python(layout, Route.settings, options.python, last.python if last else None)
    bundle = make_bundle(source, layout, Route.settings, choice, python)
    if not options.force:
        _require_ours(copy, settings, layout.name)
    lines, warnings = hook_changes(last, bundle.record, is_done=not options.dry_run), list(_warnings(bundle))
    if options.dry_run:
        return Output([f"write {folder}", f"write {settings}", *lines, "Nothing was changed."], warnings)

    staged = folder.with_name(f".{folder.name}.next")
    try:
        files.remove(staged)
        passed = _stage(source, bundle, copy, staged, progress)
        _compile(staged, python, layout.folder)
        _open_to_all(staged, *staged.rglob("*"))
        # The scripts come first. A registration whose script is missing can block every call.
        if folder.exists():
            switch.swap(staged, folder)
        else:
            staged.rename(folder)
    finally:
        files.remove(staged)
        files.remove_if_empty(folder.parent)
    hooks = with_roll_call(bundle.record.table_at(str(layout.folder)), layout.name, Scope.managed)
    files.replace_file(settings, json.dumps({"hooks": hooks}, indent=2).encode() + b"\n")
    _open_to_all(folder.parent, settings.parent, settings)
    return Output([f"Examples passed: {passed}.", *lines, *_instructions(bundle, layout, folder, settings)], warnings)


def _require_ours(copy: Copy, settings: Path, name: str) -> None:
    """An earlier run's files are replaced. Anything else in their place may be the administrator's own."""
    document = read_json(settings)
    is_ours = document.keys() == {"hooks"} and name in (
        answers_for(e.handler) for e in read_table(table(document, "hooks"))
    )
    others = [str(copy.folder / path) for path in (*copy.edited, *copy.strangers)]
    others += [str(settings)] if os.path.lexists(settings) and not is_ours else []
    if others:
        raise HookbookError(f"hookbook did not write {first_few(others)} as it is; move that away, or pass --force")


def _stage(source: Source, bundle: Bundle, old: Copy, staged: Path, progress: Progress | None) -> int:
    bundle.write(staged)
    results = bundle.prove(staged, progress)
    bundle.seal(staged)
    write_origin(staged, origin_of(source, Scope.managed, None))
    # A running session, or a machine that gets the scripts first, still starts a hook that has been removed.
    removed = set(old.record.hooks.values() if old.record else ()) - bundle.contents.keys()
    add_stand_ins(staged, (script for script in removed if Path(script).suffix in LANGUAGES))
    return sum(result.outcome == "passed" for result in results)


def _compile(staged: Path, python: str, destination: Path) -> None:
    """No user can write bytecode there later. This kind stays valid when a copy changes the files' times."""
    for cache in list(staged.rglob("__pycache__")):
        files.remove(cache)
    options = ["-qq", "--invalidation-mode=checked-hash", "-d", str(destination)]
    # A file that does not compile has failed its examples, or is never imported.
    subprocess.run([python, "-I", "-m", "compileall", *options, str(staged)], stdin=subprocess.DEVNULL, check=False)


def _open_to_all(*paths: Path) -> None:
    """Whatever the umask. A user who cannot read a script gets no guard, or is refused every call."""
    for path in paths:
        path.chmod(0o755 if path.is_dir() or path.stat().st_mode & 0o100 else 0o644)


def _programs(bundle: Bundle) -> list[str]:
    runners = (hook.runner[0] for hook in bundle.hooks if hook.runner and os.path.isabs(hook.runner[0]))
    needs_python = any(bundle.record.python == each.handler.get("command") for each in read_table(bundle.record.events))
    return sorted({*runners, *([bundle.record.python] if needs_python else ())})


def _warnings(bundle: Bundle) -> Iterator[str]:
    for program in _programs(bundle):
        if Path(program).is_relative_to(Path.home()):
            yield f"{program} is in your home folder, so other users lack it; put a system-wide one first on the PATH."


def _instructions(bundle: Bundle, layout: Layout, folder: Path, settings: Path) -> Iterator[str]:
    yield f"Wrote {', '.join(bundle.record.hooks)}. Nothing is deployed until each machine has these, in this order:"
    yield f"  {folder} as {layout.folder}"
    yield f"  {settings} as {layout.settings}"
    yield "They should belong to root, and be readable by everyone."
    if programs := _programs(bundle):
        yield f"Each machine needs {', '.join(programs)}."

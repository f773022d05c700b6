"""Grouping registrations into the hooks that they will become, and the forms that each can take in hooks/."""

import os
import re
import shlex
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

from hookbook import traces
from hookbook.catalog.hooks import HEADER_ALONE
from hookbook.catalog.schema import TRIGGER_FIELDS
from hookbook.clients.claude_code.places import MANIFEST, PLUGIN_ROOT, PROJECT_DIR
from hookbook.clients.claude_code.settings import Json, read_json
from hookbook.scaffold.adopt.command_line import CannotTake, HasNoScript, Invocation, files_named, read_invocation
from hookbook.scaffold.adopt.draft import Draft, Script, guess_type, handler_of, trigger_of
from hookbook.scaffold.adopt.neighbours import Home, Needs, Reader, home_of, launched_by
from hookbook.scaffold.adopt.registrations import Left, Registered
from hookbook.scaffold.adopt.screening import holds_secret
from hookbook.scaffold.writing import render, slug
from hookbook.text import shortened

_LONGEST_SUMMARY = 160  # characters
_KNOWN_PLACES = re.compile(f"({re.escape(PLUGIN_ROOT)}|{re.escape(PROJECT_DIR)})")
_NOT_A_NAME = "bash case cat cd do echo if jq npx printf read sh test then xargs".split()


class Form(NamedTuple):
    """An original as it would be in hooks/."""

    suffix: str
    content: bytes  # of the hook's own file
    support: dict[str, Path]  # the files to copy, by their paths from hooks/
    listed: list[str]  # how its header lists them
    folder: str = ""  # that holds them in the original's layout


@dataclass
class Original:
    shown: str
    collection: str
    origin: str
    stem: str  # of the name that it would like, unless its script gets the header
    draft: Draft
    notes: list[str]
    needs: Needs
    script: Script | None = None
    start: str = ""  # the shell line that starts it in its own layout, below `$root`
    is_launcher: bool = False  # its script is that of other hooks too

    def plain_form(self) -> Form | None:
        """The script itself with a header, or a header alone. None if that would do less than the original."""
        script, needs = self.script, self.needs
        if self.draft.handler:
            return Form(HEADER_ALONE, self.draft.alone().encode(), {}, [])
        if script is None or self.is_launcher or not needs.stays_below:
            return None
        if script.module_marker and any(file.suffix == ".js" for file in needs.files):
            return None
        support = {file.relative_to(needs.folder).as_posix(): file for file in sorted(needs.files)}
        content = self.draft.above(script.text, script.suffix, script.runner, list(support)).encode()
        return Form(".mjs" if script.module_marker else script.suffix, content, support, list(support))

    @traces(spec="065", story="US-014", reqs=["REQ-065-270"])
    def form_in(self, folder: str) -> Form:
        """A short script that has the header, and starts an unchanged copy of the original in `folder`."""
        home, script = self.needs.home, self.script
        files = {*self.needs.files, *((script.path, script.module_marker) if script else ())}
        inside = sorted(file for file in files if file and file.is_relative_to(home.root))
        support = {f"{folder}/{file.relative_to(home.root).as_posix()}": file for file in inside}
        starter = render("starter.sh", folder=folder, is_plugin=home.is_plugin, line=self.start)
        content = self.draft.above(starter, ".sh", ("sh",), [folder] if support else []).encode()
        return Form(".sh", content, support, [folder] if support else [], folder)


class _Use(NamedTuple):
    """What tells one hook from another."""

    script: Path  # past any link
    name: str
    launched: tuple[Path, ...]
    fixed_args: tuple[str, ...]  # all of them, if one names the plugin's root
    variables: tuple[str, ...] = ()  # A header has one runner, and so one set of these.


@traces(spec="065", story="US-014", reqs=["REQ-065-272", "REQ-065-274"])
def find_originals(registrations: Sequence[Registered], left: list[Left], only: Path | None = None) -> list[Original]:
    """With `only`, just the hooks that run this script, even if none is registered."""
    scripts: dict[_Use, list[Invocation]] = {}
    handlers: dict[tuple[Path | None, str], list[Registered]] = {}
    for registration in registrations:
        try:
            invocation = read_invocation(registration)
        except HasNoScript:
            own = sorted(item for item in registration.handler.items() if item[0] not in TRIGGER_FIELDS)
            handlers.setdefault((registration.plugin_root, repr(own)), []).append(registration)
        except CannotTake as why:
            left.append(Left("unsupported", registration.where, str(why)))
        else:
            if os.path.exists(invocation.script):
                scripts.setdefault(_use_of(invocation), []).append(invocation)
            else:
                left.append(Left("missing", registration.where, f"{invocation.script} does not exist"))
    reader = Reader()
    makers: list[tuple[str, Callable[[], Original]]] = [
        (str(uses[0].script), partial(_of_script, uses[0].script, use, uses, scripts, reader))
        for use, uses in scripts.items()
        if only is None or any(map(only.samefile, (use.script, *use.launched)))
    ]
    if only is None:
        makers += [(alike[0].where, partial(_of_handler, alike, reader)) for alike in handlers.values()]
    else:
        left.clear()
        makers = makers or [(str(only), partial(_of_script, only, _Use(only, only.name, (), ()), [], scripts, reader))]
    originals = []
    for where, make in makers:
        try:
            originals.append(make())
        except CannotTake as why:
            left.append(Left("unsupported", where, str(why)))
    return originals


def _use_of(invocation: Invocation) -> _Use:
    script, args = invocation.script, invocation.args
    launched = launched_by(script, (*invocation.variables, *args), home_of(script, invocation.registration))
    fixed_args = args if PLUGIN_ROOT in "".join(args) else ()
    return _Use(script.resolve(), script.name, launched, fixed_args, invocation.variables)


def _of_script(
    path: Path, use: _Use, uses: Sequence[Invocation], every_use: Collection[_Use], reader: Reader
) -> Original:
    first = uses[0].registration if uses else None
    # A script that is linked into place, as from a folder of dotfiles, has its neighbours where it really is.
    is_linked = path.is_symlink() and path.resolve().name == path.name and not use.launched
    script = Script(path.resolve() if is_linked else path, uses)
    home = home_of(script.path, first)
    needs = Needs(script.path.parent, home, reader)
    if PLUGIN_ROOT in (words := " ".join((*script.runner, *use.fixed_args))):
        needs.of_line(words)
    needs.of_script(script.path, script.text, script.suffix, use.launched)
    is_launcher = sum(each[:2] == use[:2] for each in every_use) > 1
    notes = script.notes
    on = [trigger_of(each.registration, () if use.fixed_args else each.args, notes) for each in uses]
    on = on or [script.guessed_trigger()]
    subject = Script(use.launched[0], ()) if use.launched and needs.files.get(use.launched[0]) else script
    own = [script.text, *(needs.files.get(file, "") for file in use.launched)]
    type = guess_type("\n".join(own), on)
    if type == "observe" and not is_launcher:
        type = guess_type(needs.nearest_code, on)
    notes += needs.notes({path for each in every_use for path in (each.script, *each.launched)})
    notes += needs.notes_on_code()
    for invocation in uses:
        words = " ".join((*invocation.runner, *invocation.args))
        notes += _notes_on_places(files_named(invocation.registration, words))
    place = script.path.relative_to(home.root).as_posix()
    line = [*map(_shell_word, script.runner), f'"$root"/{shlex.quote(place)}', *map(_shell_word, use.fixed_args)]
    launched = [file.relative_to(home.root).as_posix() for file in use.launched]
    variables = use.variables if is_launcher else ()
    return Original(
        shown=" ".join([*variables, str(path), *(uses[0].args if is_launcher else ())]),
        collection=_collection(home),
        origin=" ".join(
            [place, *launched, *(word for word in (*use.fixed_args, *variables) if PLUGIN_ROOT not in word)]
        ),
        stem=subject.stem,
        draft=Draft(path.name, subject.summary(notes), type, on),
        notes=notes,
        needs=needs,
        script=script,
        start=f'exec {" ".join(line)} "$@"',
        is_launcher=is_launcher,
    )


def _of_handler(alike: Sequence[Registered], reader: Reader) -> Original:
    """One that has no script of its own. A command that uses its plugin's files is put into one."""
    first = alike[0]
    notes: list[str] = []
    handler = handler_of(first, notes)
    if holds_secret(" ".join(map(str, handler.values()))):
        raise CannotTake("it seems to hold a secret; have it read that from a variable, then adopt it")
    on = [trigger_of(each, (), notes) for each in alike]
    line = handler.get("command", "")
    if "args" in handler:
        line = " ".join(map(_shell_word, (line, *handler["args"])))
    uses_plugin = "CLAUDE_PLUGIN_" in line
    root = first.plugin_root or first.base
    needs = Needs(root, Home(root, first.plugin_root, is_plugin=uses_plugin), reader)
    if uses_plugin:
        needs.of_line(line)
        notes += [*needs.notes(()), *needs.notes_on_code()]
    named = files_named(first, line)
    notes += _notes_on_places(file for file in named if file not in needs.files)
    what = " ".join(str(handler.get("prompt") or handler.get("url") or handler.get("tool") or line).split())
    what = named[-1].name if named and len(what) > _LONGEST_SUMMARY else what
    verb = {"prompt": "Asks a model:", "agent": "Asks an agent:", "command": "Runs"}.get(handler["type"], "Calls")
    run = [file.read_text("utf-8", "replace") for file in named if os.access(file, os.R_OK)]
    type = guess_type("\n".join([line, needs.nearest_code, *run]), on, handler["type"])
    event = re.sub(r"(?<=.)(?=[A-Z])", "_", first.event).lower()
    stem = f"{event}_{named[-1].stem if named else _subject(handler, line)}"
    return Original(
        shown=f"the {handler['type']} handler in {first.where}",
        collection=_collection(needs.home),
        origin=stem,
        stem=stem,
        draft=Draft(
            first.file.name, shortened(f"{verb} {what}", _LONGEST_SUMMARY), type, on, {} if uses_plugin else handler
        ),
        notes=notes,
        needs=needs,
        start=line,
    )


def _subject(handler: Json, line: str) -> str:
    """A word for the hook's name: the first telling program of a command, or else the handler's type."""
    bare = re.sub(r"""'[^']*'|"[^"]*\"""", "", line)
    programs = re.findall(r"(?:^|[|;&({]|\b(?:xargs|npx|then)\b)\s*(?:\S*/)?([a-z][\w-]*)(?=[\s.]|$)", bare)
    return next((name for name in programs if name not in _NOT_A_NAME), str(handler["type"]))


def _collection(home: Home) -> str:
    folder = home.root.parent if home.root.name in (".claude", "hooks") else home.root
    name = read_json(home.root / MANIFEST).get("name") if home.is_plugin else None
    return slug(str(name or folder.name), "_") or "hooks"


def _shell_word(word: str) -> str:
    """Quoted, apart from the two places that the client would fill in."""
    parts = (
        f'"{part}"' if _KNOWN_PLACES.fullmatch(part) else shlex.quote(part)
        for part in _KNOWN_PLACES.split(word)
        if part
    )
    return "".join(parts) or "''"


def _notes_on_places(files: Iterable[Path]) -> Iterator[str]:
    for file in files:
        yield f"its command names {file}, and so works only where that file is; a script can bring it along in `files`"

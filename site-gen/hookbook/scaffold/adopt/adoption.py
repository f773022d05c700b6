"""Copying the scripts into hooks/ as drafts, and accounting for everything that is left behind."""

import os
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path

from msgspec import Struct

from hookbook import UsageError, traces
from hookbook.catalog.header import without_header
from hookbook.catalog.hooks import hidden_module
from hookbook.catalog.load import load_catalog
from hookbook.catalog.model import Catalog, Config
from hookbook.scaffold.adopt.command_line import CannotTake, Invocation, read_invocation
from hookbook.scaffold.adopt.draft import Script
from hookbook.scaffold.adopt.neighbours import Needs, is_script
from hookbook.scaffold.adopt.registrations import Left, Registered, read_registrations, registering_files
from hookbook.scaffold.writing import create_files, settle, slug
from hookbook.staging.workspace import temporary_folder

_OURS = ("hooklib", "skills", "commands", "hooks.json", "policy.json", "policy.toml")  # in hooks/
_NO_HOOKS_IN = ("node_modules", "__pycache__", "venv", "test", "tests", "__tests__")


class Adopted(Struct, frozen=True):
    original: str
    path: str
    files: list[str]
    notes: list[str]
    earlier: bool = False  # it was adopted before, and nothing was written


class Adoption(Struct, frozen=True):
    adopted: list[Adopted]
    left: list[Left]


@traces(spec="065", story="US-014", reqs=["REQ-065-007", "REQ-065-009"])
def adopt(catalog: Catalog, path: Path) -> Adoption:
    catalog.require_sound()
    path = Path(os.path.abspath(os.path.expanduser(path)))
    if not path.exists():
        raise UsageError(f"{path} does not exist; name a settings file, a plugin's hooks.json, a folder or a script")
    if path.resolve().is_relative_to(catalog.root / "hooks"):
        raise UsageError(f"{path} is in this repository's hooks/, and originals are never changed; move it out first")
    left: list[Left] = []
    files = registering_files(path)
    registrations = [registration for file in files for registration in read_registrations(file, left)]
    scripts = _registered_scripts(registrations, left)
    is_one_script = not path.is_dir() and path not in files
    if is_one_script:
        scripts, left = {path: next((uses for script, uses in scripts.items() if script.samefile(path)), [])}, []
    plan = _Plan(catalog, list(scripts))
    for script, uses in scripts.items():
        try:
            plan.take(Script(script, uses))
        except CannotTake as why:
            left.append(Left("unsupported", str(script), str(why)))
    if not is_one_script:
        left += _unregistered(_script_folders(path, files), plan.accounted_for, registrations)
    create_files(catalog.root / "hooks", plan.files)
    settle(catalog.root)
    return Adoption(plan.adopted, list(dict.fromkeys(left)))


def _registered_scripts(registrations: Sequence[Registered], left: list[Left]) -> dict[Path, list[Invocation]]:
    by_identity: dict[Path, list[Invocation]] = {}
    for registration in registrations:
        try:
            invocation = read_invocation(registration)
        except CannotTake as why:
            left.append(Left("unsupported", registration.where, str(why)))
            continue
        if os.path.exists(invocation.script):
            by_identity.setdefault(invocation.script.resolve(), []).append(invocation)
        else:
            left.append(Left("missing", registration.where, f"{invocation.script} does not exist"))
    return {uses[0].script: uses for uses in by_identity.values()}


class _Plan:
    """The files to write, by their paths from hooks/."""

    def __init__(self, catalog: Catalog, scripts: Sequence[Path]) -> None:
        self.files: dict[str, bytes] = {}
        self.adopted: list[Adopted] = []
        self.accounted_for = {script.resolve() for script in scripts}
        self._catalog = catalog
        self._names = {name.lower() for name in catalog.hooks}

    def take(self, script: Script) -> None:
        needs = Needs(script.path, script.suffix, [word for invocation in script.uses for word in invocation.args])
        self.accounted_for |= {file.resolve() for file in needs.modules.values()}
        for hook in self._catalog.hooks.values():
            if _code(hook.source) == _code(script.text):
                self.adopted.append(Adopted(str(script.path), hook.path, list(hook.files), [], earlier=True))
                return
        modules = {path: file.read_bytes() for path, file in needs.modules.items()}
        support = {path: content for path, content in modules.items() if self._has_room(path, content)}
        script.notes += _notes(script, needs)
        filename = self._filename(script, needs)
        if filename != script.path.name:
            script.notes.append(f"it is named {filename} here")
        draft = {filename: script.with_header(sorted(needs.modules)).encode()}
        _require_sound(modules | draft)
        self.files |= support | draft
        self._names.add(Path(filename).stem.lower())
        notes = list(dict.fromkeys(script.notes))
        self.adopted.append(Adopted(str(script.path), f"hooks/{filename}", sorted(needs.modules), notes))

    def _content(self, path: str) -> bytes | None:
        file = self._catalog.root / "hooks" / path
        return self.files.get(path, (file.read_bytes() if file.is_file() else b"\0") if os.path.lexists(file) else None)

    def _has_room(self, path: str, content: bytes) -> bool:
        """Whether a support file has yet to be written. It must keep its name, or the script would not find it."""
        top = path.partition("/")[0]
        if top in _OURS or hidden_module(f"{path.removesuffix('/__init__.py')}.py" if "/" in path else path):
            raise CannotTake(f"it needs {path}, and the name {top} is in use among the hooks; rename that first")
        if (there := self._content(path)) is None:
            return True
        if _code(there.decode(errors="replace")) != _code(content.decode(errors="replace")):
            raise CannotTake(f"it needs {path}, but hooks/{path} is another file; rename one of them first")
        return False

    def _filename(self, script: Script, needs: Needs) -> str:
        stem = slug(script.path.stem if script.path.suffix == script.suffix else script.path.name, "_.") or "hook"
        imports_js = any(path.endswith(".js") for path in needs.modules)
        suffix = ".mjs" if script.is_es_module and not imports_js else script.suffix
        stem += "_hook" if hidden_module(stem + suffix) else ""
        for number in count(1):
            name = stem if number == 1 else f"{stem}-{number}"
            # A script that was taken as another's module gives way to its own copy with a header.
            is_itself = self.files.get(name + suffix) == script.text.encode()
            is_free = is_itself or (self._content(name + suffix) is None and name + suffix not in needs.modules)
            if is_free and name.lower() not in self._names:
                break
        return name + suffix


def _require_sound(files: dict[str, bytes]) -> None:
    """One flawed file in hooks/ would stop the whole repository from being tested and deployed."""
    with temporary_folder() as folder:
        create_files(folder / "hooks", files)
        if findings := load_catalog(folder, Config("draft", copied=("hooks",))).findings:
            raise CannotTake(f"`check` would reject it: {str(findings[0]).removeprefix('hooks/')}")


def _code(source: str) -> list[str]:
    """What stays the same when a script is adopted."""
    return [line for line in without_header(source.lstrip("\ufeff").replace("\r\n", "\n")).split("\n") if line]


def _notes(script: Script, needs: Needs) -> Iterator[str]:
    for path in sorted(needs.outside):
        yield f"it needs {path}, outside its folder; copy that into hooks/, mend the path and list it in `files`"
    for path in sorted(needs.data - needs.modules.keys()):
        yield f"it names {path}, which is not copied; if it reads that, copy it into hooks/ and list it in `files`"
    if needs.packages and "# /// script" not in script.text:
        yield f"it imports {', '.join(sorted(needs.packages))}, which must be installed wherever the hook runs"
    if "CLAUDE_PLUGIN_ROOT" in script.text:
        yield "it reads CLAUDE_PLUGIN_ROOT, which only a plugin gets; have it find its files from its own path"
    if any(f".claude/{script.path.parent.name}/{path}" in script.text for path in needs.modules):
        yield "it names a module by the original's path; have it find that from its own path"
    if script.is_es_module and any(path.endswith(".js") for path in needs.modules):
        yield "a package.json makes it an ES module; rename it and the files that it imports to .mjs"


def _script_folders(path: Path, files: Sequence[Path]) -> list[Path]:
    homes = (file.parent.parent if file.name == "plugin.json" else file.parent for file in files)
    return list(dict.fromkeys(home if home.name == "hooks" else home / "hooks" for home in homes)) or [path]


def _unregistered(
    folders: Sequence[Path], accounted_for: set[Path], registrations: Sequence[Registered]
) -> Iterator[Left]:
    commands = str([registration.handler for registration in registrations])
    for folder in folders:
        for parent, subfolders, names in os.walk(folder):
            # A folder with hooklib in it is a set that hookbook deployed.
            subfolders[:] = sorted(
                name
                for name in subfolders
                if name not in _NO_HOOKS_IN and name[0] != "." and not os.path.isdir(f"{parent}/{name}/hooklib")
            )
            for file in (Path(parent, name) for name in sorted(names) if name != "__init__.py"):
                if is_script(file) and file.resolve() not in accounted_for and f"/{file.name}" not in commands:
                    yield Left(
                        "unregistered", str(file), "nothing registers it; name the file itself to adopt it anyway"
                    )

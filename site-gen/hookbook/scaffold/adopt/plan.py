"""Finding room in hooks/ for each new hook, and then writing all of them."""

import os
from functools import cache
from itertools import count
from pathlib import Path

from msgspec import Struct

from hookbook import traces
from hookbook.catalog.hooks import HEADER_ALONE, hidden_module
from hookbook.catalog.load import load_catalog
from hookbook.catalog.model import Catalog, Config
from hookbook.files import replace_file
from hookbook.scaffold.adopt.command_line import CannotTake
from hookbook.scaffold.adopt.originals import Form, Original
from hookbook.scaffold.adopt.provenance import Entry, code_digest, read_provenance
from hookbook.scaffold.writing import create_files, slug
from hookbook.staging.workspace import temporary_folder

_LAYOUTS = "adopted"  # the folder in hooks/ for the copies that keep their original's layout
_OURS = (_LAYOUTS, "hooklib", "skills", "commands", "hooks.json", "policy.json", "policy.toml")


class Adopted(Struct, frozen=True):
    original: str
    path: str
    files: list[str]
    notes: list[str]
    earlier: bool = False  # it was adopted before
    # Of such a hook whose original has changed: it is "available", was "taken", or the team's copy was "kept".
    update: str = ""
    diff: str = ""  # from a copy that was kept to the original


class Plan:
    """What is to change in hooks/. Paths start there."""

    def __init__(self, catalog: Catalog) -> None:
        self.catalog, self.folder = catalog, catalog.root / "hooks"
        self.provenance = read_provenance(catalog.root)
        self.files: dict[str, bytes] = {}
        self.removed: set[str] = set()
        self._programs: set[str] = set()
        # The hooks of a large plugin share most of their files.
        self.read, self.digest = cache(Path.read_bytes), cache(code_digest)
        self._on_disk = cache(lambda path: _content_of(self.folder / path))
        self._names = {name.lower() for name in catalog.hooks}

    def content(self, path: str) -> bytes | None:
        """What the file will hold."""
        return self.files[path] if path in self.files else self._on_disk(path)

    def holds(self, path: str, source: Path) -> bool:
        return (there := self.content(path)) is not None and self.digest(there) == self.digest(self.read(source))

    def copy(self, path: str, source: Path, content: bytes | None = None) -> None:
        self.files[path] = self.read(source) if content is None else content
        if os.access(source, os.X_OK):
            self._programs.add(path)

    @traces(spec="065", story="US-014", reqs=["REQ-065-002", "REQ-065-270"])
    def add(self, original: Original) -> Adopted:
        form = original.plain_form()
        if form is None or not self._has_room(original, form):
            folders = (f"{_LAYOUTS}/{original.collection}{f'-{number}' if number > 1 else ''}" for number in count(1))
            form = next(each for each in map(original.form_in, folders) if self._takes(each))
        filename = self._filename(original, form)
        self.require_sound(filename, form)
        for path, source in form.support.items():
            if self.content(path) is None:
                self.copy(path, source)
        self.files[filename] = form.content
        self._names.add(filename.removesuffix(form.suffix).lower())
        if form.suffix != HEADER_ALONE:
            self.enter(original, filename, form)
        notes = list(original.notes)
        if form.folder:
            notes.insert(
                0, f"{filename} has the header, and starts the copy in hooks/{form.folder}, which keeps its layout"
            )
        elif original.script and filename != original.script.path.name:
            notes.append(f"it is named {filename} here")
        return Adopted(original.shown, f"hooks/{filename}", list(form.support), list(dict.fromkeys(notes)))

    def enter(self, original: Original, filename: str, form: Form, replacing: Entry | None = None) -> None:
        """Record that the hook is now at this version of its original."""
        code, files = code_digest(form.content), tuple(form.support)
        self.provenance.enter(
            Entry(original.collection, original.origin, filename, code, form.folder, files), replacing
        )
        self.provenance.files |= {path: self.digest(self.read(source)) for path, source in form.support.items()}

    def _has_room(self, original: Original, form: Form) -> bool:
        """Whether the script can stand among the other hooks, with its files under their own names."""
        needs, script = original.needs, original.script
        if script and needs.reads_own_name and self._filename(original, form) != script.path.name:
            return False
        # It may load whatever it finds in one of its folders, so it cannot share that with other files.
        folders = [folder.relative_to(needs.folder).as_posix() for folder in needs.folders]
        there = (
            file.relative_to(self.folder).as_posix() for each in folders for file in (self.folder / each).rglob("*.*")
        )
        others = {*there, *(path for path in self.files for each in folders if path.startswith(f"{each}/"))}
        return others <= form.support.keys() and not any(map(is_reserved, form.support)) and self._takes(form)

    def _takes(self, form: Form) -> bool:
        return all(self.content(path) is None or self.holds(path, source) for path, source in form.support.items())

    def _filename(self, original: Original, form: Form) -> str:
        stem = slug(original.script.stem if original.script and not form.folder else original.stem, "_.") or "hook"
        stem += "_hook" if hidden_module(stem + form.suffix) else ""
        for number in count(1):
            name = stem if number == 1 else f"{stem}-{number}"
            filename = name + form.suffix
            # A script that was taken as another's module gives way to its own copy with a header.
            is_itself = (
                original.script and not form.folder and self.files.get(filename) == original.script.text.encode()
            )
            is_free = is_itself or (self.content(filename) is None and filename not in form.support)
            if is_free and name.lower() not in self._names:
                break
        return filename

    def require_sound(self, filename: str, form: Form) -> None:
        """One flawed file in hooks/ would stop the whole repository from being tested and deployed."""
        unseen = {
            path: source for path, source in form.support.items() if not (form.folder and self.holds(path, source))
        }
        files = {path: self.read(source) for path, source in unseen.items()} | {filename: form.content}
        with temporary_folder() as folder:
            create_files(folder / "hooks", files)
            (folder / "hooks" / form.folder).mkdir(parents=True, exist_ok=True)
            if findings := load_catalog(folder, Config("draft", copied=("hooks",))).findings:
                raise CannotTake(f"`check` would reject it: {str(findings[0]).removeprefix('hooks/')}")

    def write(self) -> None:
        """The record comes last. After an interruption, the next run finds that the files are as it wants them."""
        new = {path: content for path, content in self.files.items() if not os.path.lexists(self.folder / path)}
        create_files(self.folder, new)
        for path in self.files.keys() - new.keys():
            replace_file(self.folder / path, self.files[path])
        for path in self._programs:
            mode = (self.folder / path).stat().st_mode
            (self.folder / path).chmod(mode | (mode & 0o444) >> 2)
        for path in self.removed:
            (self.folder / path).unlink()
        self.provenance.write(self.catalog.root)


def _content_of(file: Path) -> bytes | None:
    """Whatever else is in a file's way reads as a byte that no script has."""
    if file.is_file():
        return file.read_bytes()
    return b"\0" if os.path.lexists(file) or any(map(os.path.isfile, file.parents)) else None


def is_reserved(path: str) -> bool:
    """Whether a support file there would be taken for something else, or hide a module from every hook."""
    module = f"{path.removesuffix('/__init__.py')}.py" if "/" in path else path
    return path.partition("/")[0] in _OURS or path.endswith(HEADER_ALONE) or bool(hidden_module(module))

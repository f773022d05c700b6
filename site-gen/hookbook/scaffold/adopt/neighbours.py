"""The files around a script that its copy needs. Each is either copied, or named in a note (RUL-080)."""

import os
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from hookbook import traces
from hookbook.clients.claude_code.places import PLUGIN_ROOT, config_folder
from hookbook.scaffold.adopt.command_line import SCRIPT_SUFFIXES
from hookbook.scaffold.adopt.mentions import Mentions, is_script, named
from hookbook.scaffold.adopt.registrations import Registered
from hookbook.scaffold.adopt.screening import entries_of, is_litter, why_withheld
from hookbook.text import first_few

_DOCUMENTS = re.compile(r"\..*|(README|LICEN[CS]E|CHANGELOG|CONTRIBUTING).*|hooks\.json", re.IGNORECASE)


class Home(NamedTuple):
    """Where a script lives."""

    root: Path  # nothing outside it is copied
    own: Path | None  # what is in here belongs to the hooks; elsewhere it may be the project's, or the user's
    is_plugin: bool = False

    def owns(self, path: Path) -> bool:
        return self.own is not None and path.is_relative_to(self.own)


def home_of(script: Path, registration: Registered | None) -> Home:
    if registration and (plugin := registration.plugin_root) and script.is_relative_to(plugin):
        return Home(plugin, plugin, is_plugin=True)
    configs = [folder for folder in script.parents if folder.name == ".claude" or folder == config_folder()]
    projects = [folder for folder in script.parents if registration and folder == registration.base != Path.home()]
    root = next(iter([*configs, *projects]), script.parent)
    inside = [folder for folder in script.parents if folder.is_relative_to(root)]
    is_shared = script.parent in (*configs, *projects, Path.home()) or (script.parent / ".git").exists()
    own = next((folder for folder in inside if folder.name == "hooks"), None if is_shared else script.parent)
    return Home(root, own)


@traces(spec="065", story="US-014", reqs=["REQ-065-272"])
def launched_by(script: Path, arguments: Sequence[str], home: Home) -> tuple[Path, ...]:
    """The scripts that the arguments name. A launcher is told which of its neighbours to run."""
    folders = [script.parent]
    if home.own:
        nearby = (script.parent, *([script.parent.parent] if home.owns(script.parent.parent) else ()))
        folders += [entry for folder in nearby for entry in entries_of(folder) if entry.is_dir()]
    found = []
    for word in (word.replace(PLUGIN_ROOT, str(home.root)) for word in arguments):
        spellings = (os.path.join(folder, word + ending) for folder in folders for ending in ("", *SCRIPT_SUFFIXES))
        files = (Path(os.path.normpath(path)) for path in spellings if os.path.isfile(path))
        scripts = (file for file in files if file.suffix in ("", *SCRIPT_SUFFIXES) and file != script)
        found += [file for file in scripts if file.is_relative_to(home.root)][:1]
    return tuple(found)


class Needs:
    """What the code that starts in `folder` needs."""

    def __init__(self, folder: Path, home: Home) -> None:
        self.folder, self.home = folder, home
        self.files: dict[Path, str] = {}  # to copy, each with its text if it is code
        self.folders: set[Path] = set()  # that are copied whole, so the hook may use whatever is in them
        self.withheld: dict[Path, str] = {}  # each with the reason
        self.packages: set[str] = set()  # that have to be installed
        self.climbs = self.builds_paths = self.reads_own_name = False
        self._python_path = [folder]
        self._seen: set[Path] = set()

    @traces(spec="065", story="US-014", reqs=["REQ-065-008", "REQ-065-270"])
    def of_script(self, script: Path, text: str, suffix: str, launched: Sequence[Path]) -> None:
        self._seen.add(script)
        self.reads_own_name = (mentions := self.read(text, suffix, script.parent)).reads_own_name
        for file in launched:
            self.add(file, is_code=True)
        for twin in entries_of(self.folder) if mentions.reads_own_name else ():
            if twin.stem == script.stem:
                self.add(twin)
        # Nothing says where the paths that it builds lead, so its whole folder comes along.
        is_for_hooks = self.home.is_plugin or (self.home.own and self.home.own.name == "hooks")
        if self.builds_paths and not (self.folders or launched) and is_for_hooks:
            self.add(self.folder)

    def read(self, text: str, suffix: str, folder: Path) -> Mentions:
        mentions = Mentions(text, suffix, folder, self._python_path)
        self.packages |= mentions.packages
        self.climbs |= (mentions.climbs and folder == self.folder) or "CLAUDE_PLUGIN_ROOT" in text
        self.builds_paths |= mentions.builds_paths
        for path in mentions.imported:
            self.add(Path(os.path.normpath(path)), is_code=True)
        above = [each for each in folder.parents if each.is_relative_to(self.home.root)] if mentions.climbs else []
        starts = list(dict.fromkeys([folder, self.folder, *above]))
        for path in _paths(mentions, starts):
            if not folder.is_relative_to(path) and not self.folder.is_relative_to(path):
                self.add(path)
        return mentions

    def add(self, path: Path, *, is_code: bool = False) -> None:
        if path in self._seen or not (path.is_file() or path.is_dir()) or (is_litter(path.name) and not is_code):
            return
        self._seen.add(path)
        is_code = is_code or is_script(path)
        if why := self._why_not(path, is_code=is_code):
            self.withheld[path] = why
        elif path.is_dir():
            self.folders.add(path)
            for entry in entries_of(path):
                self.add(entry)
        else:
            self.files[path] = path.read_text("utf-8-sig", "replace") if is_code and path.suffix != ".json" else ""
            self.read(self.files[path], path.suffix, path.parent)

    def _why_not(self, path: Path, *, is_code: bool) -> str:
        if not path.is_relative_to(self.home.root) or not (is_code or self.home.owns(path)):
            return "it lies outside the hooks' own folder"
        return why_withheld(path, self.home.root, is_code=is_code)

    @property
    def stays_below(self) -> bool:
        """Whether a copy of the script would find all of it from another folder, among other scripts."""
        reaches_root = self.climbs and self.home.is_plugin
        is_below = all(file.is_relative_to(self.folder) for file in self.files)
        return is_below and not reaches_root and self.folder not in self.folders

    @traces(spec="065", story="US-014", reqs=["REQ-065-270"])
    def notes(self, registered: Collection[Path]) -> Iterator[str]:
        """On what is not copied. `registered` are the scripts that become hooks themselves."""
        for path, why in sorted(self.withheld.items()):
            yield f"it may need {self._shown(path)}, which is not copied, since {why}"
        if self.builds_paths and (rest := self._rest(self.folder, registered)):
            yield f"it builds a path at run time, so it may also need these, which are not copied: {first_few(rest)}"
        if self.climbs and not self.home.is_plugin:
            yield (
                "it finds a folder above its own, and for the copy that is another folder; "
                "to find the project, have it read CLAUDE_PROJECT_DIR"
            )
        elif self.climbs and (rest := self._rest(self.home.root, registered)):
            yield f"it uses the plugin's root, so it may also need these, which are not copied: {first_few(rest)}"

    def _rest(self, folder: Path, registered: Collection[Path]) -> list[str]:
        taken = [*self.files, *self.folders, *self.withheld, *registered]
        entries = (entry for entry in entries_of(folder) if not _DOCUMENTS.fullmatch(entry.name))
        rest = (entry for entry in entries if not any(path.is_relative_to(entry) for path in taken))
        return [self._shown(entry) for entry in rest if not self.folder.is_relative_to(entry)]

    def _shown(self, path: Path) -> str:
        return os.path.relpath(path, self.folder) + ("/" if path.is_dir() else "")


def _paths(mentions: Mentions, starts: Iterable[Path]) -> Iterator[Path]:
    """A bare word could be anything, so it counts only in code that knows its own place."""
    for word in mentions.words:
        if (path := named(word, starts)) and (mentions.finds_own_place or (path.suffix and path.is_file())):
            yield path
        elif mentions.finds_own_place:
            # The rest is added at run time, as in `checks/rule-$name` or `checks.{name}`.
            start = re.sub(r"/[^/]*$|\.$", "", word)
            yield from [path for path in (named(start, starts),) if start != word and path and path.is_dir()]

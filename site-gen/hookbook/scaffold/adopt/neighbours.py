"""The files around a script that its copy needs. Each is either copied, or named in a note (RUL-080)."""

import os
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from hookbook import traces
from hookbook.clients.claude_code.places import PLUGIN_ROOT, config_folder
from hookbook.scaffold.adopt.command_line import SCRIPT_SUFFIXES
from hookbook.scaffold.adopt.mentions import Mentions, is_script, named, names_in
from hookbook.scaffold.adopt.registrations import Registered
from hookbook.scaffold.adopt.screening import entries_of, is_litter, why_withheld
from hookbook.text import first_few

_ROOT = "CLAUDE_PLUGIN_ROOT"
_NEAREST = 20  # files whose answers may be the hook's own
_UNFINISHED = re.compile(r"/[^/]*$|\.$")  # of `checks/rule-$name` or `checks.{name}`, whose rest comes at run time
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
    for word in (word.rpartition("=")[2].replace(PLUGIN_ROOT, str(home.root)) for word in arguments):
        spellings = (os.path.join(folder, word + ending) for folder in folders for ending in ("", *SCRIPT_SUFFIXES))
        files = (Path(os.path.normpath(path)) for path in spellings if os.path.isfile(path))
        scripts = (file for file in files if file.suffix in ("", *SCRIPT_SUFFIXES) and file != script)
        found += [file for file in scripts if file.is_relative_to(home.root)][:1]
    return tuple(found)


class Reader:
    """Looks at each file once, however many hooks of a large plugin share it."""

    def __init__(self) -> None:
        self.text = cache(lambda file: file.read_text("utf-8-sig", "replace"))
        self.entries = cache(entries_of)
        self.why_not = cache(_why_not)
        self._listing = cache(names_in)
        self._uses: dict[tuple[str, Path, Path, Home, tuple[Path, ...]], tuple[Mentions, list[Path]]] = {}

    def uses(self, text: str, suffix: str, folder: Path, needs: "Needs") -> tuple[Mentions, list[Path]]:
        """What the code says, and the files and folders that its words name."""
        key = (text, folder, needs.folder, needs.home, needs.python_path if suffix == ".py" else ())
        if key not in self._uses:
            mentions = Mentions(text, suffix, folder, needs.python_path)
            above = [each for each in folder.parents if each.is_relative_to(needs.home.root)] if mentions.climbs else []
            found = self._paths(mentions, list(dict.fromkeys([folder, needs.folder, *above])))
            around = {folder, *folder.parents, needs.folder, *needs.folder.parents}
            self._uses[key] = mentions, [path for path in dict.fromkeys(found) if path not in around]
        return self._uses[key]

    def _paths(self, mentions: Mentions, starts: Sequence[Path]) -> Iterator[Path]:
        """A bare word could be anything, so it counts only in code that knows its own place."""
        for word in mentions.words:
            path = named(word, starts, self._listing)
            if path and (mentions.finds_own_place or (path.suffix and path.is_file())):
                yield path
            elif mentions.finds_own_place and (start := _UNFINISHED.sub("", word)) != word:
                yield from filter(os.path.isdir, filter(None, [named(start, starts, self._listing)]))


def _why_not(path: Path, home: Home, is_code: bool) -> str:
    if not path.is_relative_to(home.root) or not (is_code or home.owns(path)):
        return "outside the hooks' own folder"
    return why_withheld(path, home.root, is_code=is_code, is_published=home.is_plugin)


class Needs:
    """What the code that starts in `folder` needs."""

    def __init__(self, folder: Path, home: Home, reader: Reader) -> None:
        self.folder, self.home, self._reader = folder, home, reader
        self.files: dict[Path, str] = {}  # to copy, the nearest first, each with its text if it is code
        self.folders: set[Path] = set()  # that are copied whole, so the hook may use whatever is in them
        self.withheld: dict[Path, str] = {}  # each with the reason
        self.finds_own_place = self.climbs = self.builds_paths = self.reads_own_name = False
        self.python_path: tuple[Path, ...] = (folder,)  # grows as the files add to `sys.path`
        self._read: list[Mentions] = []
        self._seen: set[Path] = set()

    @traces(spec="065", story="US-014", reqs=["REQ-065-008", "REQ-065-270"])
    def of_script(self, script: Path, text: str, suffix: str, launched: Sequence[Path]) -> None:
        self._seen.add(script)
        wanted = self._wanted_by(text, suffix, script.parent)
        self.reads_own_name = self._read[-1].reads_own_name
        beside = entries_of(self.folder) if self.reads_own_name else ()
        twins = [(each, False) for each in beside if f"{each.name}.".startswith(f"{script.stem}.")]
        self._follow([*((file, True) for file in launched), *wanted, *twins])
        # Nothing says where the paths that it builds lead, so its whole folder comes along.
        is_for_hooks = self.home.is_plugin or (self.home.own and self.home.own.name == "hooks")
        if self.builds_paths and not (self.folders or launched) and is_for_hooks:
            self._follow([(self.folder, False)])

    def of_line(self, line: str) -> None:
        self._follow(self._wanted_by(line, ".sh", self.folder))

    def _wanted_by(self, text: str, suffix: str, folder: Path) -> list[tuple[Path, bool]]:
        """Each path, and whether it is known to be code."""
        mentions, paths = self._reader.uses(text, suffix, folder, self)
        self._read.append(mentions)
        self.python_path += mentions.added_to_path
        self.climbs |= (mentions.climbs and folder == self.folder) or _ROOT in mentions.plugin_variables
        self.builds_paths |= mentions.builds_paths
        self.finds_own_place |= mentions.finds_own_place
        return [
            *((Path(os.path.normpath(path)), True) for path in mentions.imported),
            *((each, False) for each in paths),
        ]

    def _follow(self, waiting: list[tuple[Path, bool]]) -> None:
        for path, is_imported in waiting:  # The list grows.
            if path in self._seen or (is_litter(path.name) and not is_imported):
                continue
            self._seen.add(path)
            is_code, is_folder = is_imported or is_script(path), path.is_dir()
            if not (is_folder or path.is_file()):
                continue
            if why := self._reader.why_not(path, self.home, is_code):
                self.withheld[path] = why
            elif is_folder:
                self.folders.add(path)
                waiting += [(entry, False) for entry in self._reader.entries(path)]
            elif is_code and path.suffix != ".json":
                self.files[path] = self._reader.text(path)
                waiting += self._wanted_by(self.files[path], path.suffix, path.parent)
            else:
                self.files[path] = ""

    @property
    def nearest_code(self) -> str:
        return "\n".join(list(filter(None, self.files.values()))[:_NEAREST])

    @property
    def stays_below(self) -> bool:
        """Whether a copy of the script would find all of it from another folder, among other scripts."""
        reaches_root = self.climbs and self.home.is_plugin
        is_below = all(file.is_relative_to(self.folder) for file in self.files)
        return is_below and not reaches_root and self.folder not in self.folders

    @traces(spec="065", story="US-014", reqs=["REQ-065-270"])
    def notes(self, registered: Collection[Path]) -> Iterator[str]:
        """On what is not copied. `registered` are the scripts that become hooks themselves."""
        for why in dict.fromkeys(self.withheld.values()):
            paths = [self._shown(path) for path, reason in self.withheld.items() if reason == why]
            yield f"it may need {', '.join(paths)}. Not copied: {why}"
        at_root = self.climbs and self.home.is_plugin and self.folder == self.home.root
        # No reading finds every way to build a path, so this does not wait for a sign of one.
        if self.finds_own_place and not at_root and (rest := self._rest(self.folder, registered)):
            yield f"it looks up its own place, so it may also need these, which are not copied: {first_few(rest)}"
        if self.climbs and not self.home.is_plugin:
            yield (
                "it finds a folder above its own, and for the copy that is another folder; "
                "to find the project, have it read CLAUDE_PROJECT_DIR"
            )
        elif self.climbs and (rest := self._rest(self.home.root, registered)):
            yield f"it uses the plugin's root, so it may also need these, which are not copied: {first_few(rest)}"

    def notes_on_code(self) -> Iterator[str]:
        def found(pick: Callable[[Mentions], set[str]]) -> list[str]:
            return sorted({name for mentions in self._read for name in pick(mentions)})

        if (packages := found(lambda each: each.packages)) and not any(each.declares_packages for each in self._read):
            yield f"it imports {first_few(packages)}, which must be installed wherever the hook runs"
        if names := [
            name for name in found(lambda each: each.plugin_variables) if name != _ROOT or not self.home.is_plugin
        ]:
            yield f"it reads {first_few(names)}, which only a plugin of its own gets from the client"
        if (places := found(lambda each: each.fixed_places)) and not self.home.is_plugin:
            yield f"it names {first_few(places)} by the original's path; have it find its files from its own path"

    def _rest(self, folder: Path, registered: Collection[Path]) -> list[str]:
        depth, paths = len(folder.parts), (*self.files, *self.folders, *self.withheld, *registered)
        taken = {path.parts[depth] for path in paths if path.parts[:depth] == folder.parts and path != folder}
        entries = (entry for entry in entries_of(folder) if not _DOCUMENTS.fullmatch(entry.name))
        rest = (entry for entry in entries if entry.name not in taken)
        return [self._shown(entry) for entry in rest if not self.folder.is_relative_to(entry)]

    def _shown(self, path: Path) -> str:
        return os.path.relpath(path, self.folder) + ("/" if path.is_dir() else "")

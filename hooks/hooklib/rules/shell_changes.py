"""A command's writes and deletions, each with what the shell guard needs to judge it and to advise."""

from __future__ import annotations

import os

from ..model.arguments import UNKNOWN
from ..model.effects import Access, Effects
from ..model.places import is_within
from ..model.settings import Settings
from ..model.tags import traces
from ..paths.patterns import in_scratch, matches_file, scratch_folders
from ..paths.protected import belongs_to_client, protection

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

    from .disposable import Disposable

_MOST_STOWED, _LONGEST_PATH = 200, 300  # so that they fit in the state
# The kind of `scratch_escape` that excuses each kind of change.
_ESCAPES = {"append": "tee", "overwrite": "redirect"}
_BINARY_SUFFIXES = """png jpg jpeg gif webp avif ico bmp tiff pdf zip gz tgz xz tar jar wasm ttf otf woff woff2 mp3 mp4
    wav ogg aiff mov webm docx xlsx pptx sqlite db bin""".split()
_KINDS = {
    "code": "inline-code",
    **{how: how for how in ("redirect", "tee", "append", "in-place", "overwrite", "patch", "delete")},
}


class ShellChange:
    def __init__(self, access: Access, kind: str, deletes: bool, effects: Effects, settings: Settings) -> None:
        paths = (access.location, access.resolved)
        self.kind = kind
        self._access, self._effects = access, effects
        self._deletes = deletes
        self.is_guarded = any(matches_file(path, settings["guarded"]) for path in set(paths))
        # Putting a saved lock file back is no authoring.
        self.is_authored = not deletes and kind != "other" and (kind != "copy-in" or self.is_guarded)
        self.in_claude_folder = belongs_to_client(access, effects.places)
        self.protection = protection(paths, effects.places, settings.set_name)
        self._scratch = scratch_folders(settings["scratch"], effects.places)
        self._in_scratch = in_scratch(access, self._scratch, effects.places)
        self._has_escape = _ESCAPES.get(kind, kind) in settings["scratch_escape"] and bool(self._scratch)
        self.is_excused = self._in_scratch and (self._has_escape or kind == "copy-in")
        if kind == "tee" and not self.is_guarded and not self.protection and _is_log(access, effects, settings):
            self.is_excused = True
        self.is_stowed = False
        actor = f"`{access.run.program}`" if access.run else "A redirect"
        verb = "deletes" if deletes else {"in-place": "edits", "move": "moves"}.get(access.how, "writes")
        self._removes = deletes or access.how == "move"
        target = f"`{access}`" if access.typed.strip(UNKNOWN) else "a file that is named at run time"
        self.found = f"{'Inline code in ' if kind == 'inline-code' else ''}{actor} {verb} {target}"

    @property
    def advice(self) -> str:
        """Ways out that the other guards accept."""
        if self._removes and (self.in_claude_folder or (self.protection and self.protection.kind == "git")):
            return "Ask the user to do it."
        if self._deletes:
            return self._deletion_advice()
        if self.protection:
            return self.protection.instead
        advice = "Use the Edit tool." if self.kind == "in-place" else "Use the Write or Edit tool."
        from ..paths.precious import touches_secret

        if self.in_claude_folder and self._is_beyond_write():
            return "Write makes one text file at a time. For anything else, ask the user to put it there."
        if self.in_claude_folder or touches_secret(self._access):
            return advice
        if self.kind == "tee" and not self.is_guarded:
            advice = "To keep a command's output, use `>` or `tee -a`; for other text, use the Write tool."
        return advice + (self._scratch_advice() if self._has_escape else "")

    def _is_beyond_write(self) -> bool:
        """Whether what would arrive is a folder, or a file that is not text."""
        source = self._access.source
        paths = [self._access.location, *([source.resolved] if source and source.known else [])]
        is_binary = any(path.rpartition(".")[2].lower() in _BINARY_SUFFIXES for path in paths)
        return is_binary or any(os.path.isdir(path) or _holds_binary(path) for path in paths)

    def _scratch_advice(self) -> str:
        advice = f" A throwaway file may go under {self._scratch[0]}"
        if UNKNOWN in self._access.location:
            return f"{advice}, by a path that is written out in full."
        has_moved = any(run.program == "cd" for run in self._effects.runs)
        if has_moved and not self._access.typed.startswith("/"):
            return f"{advice}; give its absolute path, since a `cd` can fail."
        return f"{advice}."

    def _deletion_advice(self) -> str:
        if self.is_stowed:
            return "Files of the project were moved there, so this would lose them. Leave it, or ask the user."
        if self._in_scratch:
            return "It is a throwaway file: leave it where it is, or ask the user."
        from ..paths.precious import is_foreign, precious

        if precious(self._access, self._effects.places) or is_foreign(self._access, self._effects.places):
            return "Ask the user to do it."
        move = f"move it into scratch ({self._scratch[0]}) or " if self._scratch else ""
        return f"Use `git rm` for a tracked file; otherwise {move}ask the user."


def _holds_binary(path: str) -> bool:
    if not os.path.isfile(path) or not os.access(path, os.R_OK):
        return False
    with open(path, "rb") as file:
        return b"\0" in file.read(8000)


@traces(spec="057", story="US-550", reqs=["REQ-057-559"])
def _is_log(access: Access, effects: Effects, settings: Settings) -> bool:
    is_in_project = access.known and is_within(access.resolved, effects.places.real(effects.places.project))
    return is_in_project and matches_file(access.resolved, settings.values.get("logs", []))


def _disposable(effects: Effects, settings: Settings, state: Callable[[], dict[str, Any]]) -> Disposable | None:
    scratch = settings["scratch"] if "delete" in settings["scratch_escape"] else []
    outputs = settings.values.get("build_output", [])
    if not (scratch or outputs) or not (effects.deletions or any(write.source for write in effects.writes)):
        return None
    from .disposable import Disposable

    disposable = Disposable(effects, scratch, outputs, state().get("stowed", []))
    if disposable.stowed:
        state()["stowed"] = [place for place in disposable.stowed if len(place) < _LONGEST_PATH][-_MOST_STOWED:]
    return disposable


def shell_changes(
    effects: Effects, settings: Settings, state: Callable[[], dict[str, Any]] = dict
) -> Iterator[ShellChange]:
    """`state` gives what the hook remembers of the conversation."""
    disposable = _disposable(effects, settings, state)
    authored = {"/dev/null", *(access.location for access in effects.writes if access.how in (*_KINDS, "output"))}
    read = {(access.run, access.location) for access in effects.reads}
    seen = set()
    for deletes, accesses in ((True, effects.deletions), (False, effects.writes)):
        for access in accesses:
            kind, source = _KINDS.get(access.how, "other"), access.source
            if source and kind == "other" and (source.location in authored or _from_scratch(source, effects, settings)):
                kind = "copy-in"
            elif access.how == "output" and (access.run, access.location) in read:  # as in `sort -o a a`
                kind = "overwrite"
            if access.how not in ("folder", "attributes") and (access.location, kind) not in seen:
                seen.add((access.location, kind))
                change = ShellChange(access, kind, deletes, effects, settings)
                if disposable and kind == "delete":
                    change.is_excused, change.is_stowed = disposable.holds(access), disposable.is_stowed(access)
                yield change


def _from_scratch(source: Access, effects: Effects, settings: Settings) -> bool:
    """Unlike a target, a source counts even if an unknown part of its name could lead out."""
    places = effects.places
    sample = Access(source.resolved.replace(UNKNOWN, "x"), places.cwd, source.how, source.run, places)
    return source.location.startswith("/") and in_scratch(sample, settings["scratch"], places)

"""The deletions that lose nothing: of something in scratch, or of build output that git does not track."""

from __future__ import annotations

import os

from ..model.arguments import UNKNOWN
from ..model.effects import Access, Effects
from ..model.places import checkout_of, folder_and_parents, is_within
from ..model.tags import traces
from ..model.wildcards import matches
from ..paths.patterns import in_scratch, scratch_folders
from ..paths.protected import protection
from ..paths.vital import whole_folders

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

_COPIERS = ("cp", "gcp", "ditto", "install", "ginstall")
_GIT_SECONDS = 3


class Disposable:
    """`stowed` are the places to which files that matter have been moved, at first by earlier commands."""

    def __init__(self, effects: Effects, scratch: list[str], outputs: list[str], stowed: Sequence[str] = ()) -> None:
        self._places, self._scratch, self._outputs = effects.places, scratch_folders(scratch, effects.places), outputs
        self.stowed = [*stowed]
        for write in effects.writes:
            # After a move there is no other copy, and a link leads back to the original.
            source = write.source if write.run and write.run.program not in _COPIERS else None
            if source and not self.holds(source) and self.holds(write):
                self.stowed.append(_known_part(write))

    @traces(spec="057", story="US-550", reqs=["REQ-057-556", "REQ-057-557", "REQ-057-558"])
    def holds(self, access: Access) -> bool:
        if self.is_stowed(access):
            return False
        if in_scratch(access, self._scratch, self._places):
            shared = {self._places.real(folder.rstrip("/")) for folder in self._scratch}
            return shared.isdisjoint(map(self._places.real, [*whole_folders(access), _known_part(access)]))
        return access.known and self._is_build_output(access.resolved)

    def is_stowed(self, access: Access) -> bool:
        path = _known_part(access)
        return any(is_within(path, place) or is_within(place, path) for place in self.stowed)

    def _is_build_output(self, path: str) -> bool:
        project = self._places.real(self._places.project)
        if is_within(self._places.real(self._places.home), project) or protection((path,), self._places, ""):
            return False
        below = [folder for folder in folder_and_parents(path) if folder != project and is_within(folder, project)]
        named = [folder for folder in below if any(matches(name, os.path.basename(folder)) for name in self._outputs)]
        return bool(named) and not os.path.isfile(named[-1]) and not _may_be_tracked(named[-1])


def _known_part(access: Access) -> str:
    before, unknown, _ = access.resolved.partition(UNKNOWN)
    return os.path.dirname(before) if unknown else before


def _may_be_tracked(folder: str) -> bool:
    checkout = checkout_of(folder)
    if checkout in ("", folder):
        return bool(checkout)
    import subprocess

    # With none of the project's variables, and no program that its configuration names.
    command = ["git", "-c", "core.fsmonitor=false", "-C", checkout, "ls-files", "--", f":(literal,icase){folder}"]
    try:
        return bool(subprocess.run(command, capture_output=True, env={}, timeout=_GIT_SECONDS, check=True).stdout)
    except (OSError, subprocess.SubprocessError):
        return True

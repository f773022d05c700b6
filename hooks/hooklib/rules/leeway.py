"""What the settings `scratch` and `also_approve` of `bash_authorize` let pass, although it does more than read."""

from __future__ import annotations

from ..model.arguments import is_known
from ..model.effects import Access, Effects, Run, Unknown
from ..model.settings import Settings
from ..model.tags import traces
from ..paths.patterns import in_scratch
from ..paths.readable import Readable
from .further_words import is_guarded

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_EXECUTABLE = ("+x", "u+x", "ug+x", "a+x")


def excused(effects: Effects, settings: Settings) -> set[Run | Unknown | Access]:
    found: set[Run | Unknown | Access] = {*_scratch_writes(effects, settings)}
    found.update(unknown for unknown in effects.unknowns if unknown.change in found)
    found.update(run for run in effects.runs if makes_executable(run, effects, settings))
    for run in effects.runs:
        if run.typed == "mkdir" and _has_plain_words(run, "-p") and found.issuperset(_writes_of(run, effects)):
            found.add(run)
    if "substitution" in settings.values.get("also_approve", ()):
        found.update(_harmless_substitutions(effects))
    return found


@traces(spec="057", story="US-550", reqs=["REQ-057-554"])
def _scratch_writes(effects: Effects, settings: Settings) -> Iterator[Access]:
    for write in effects.writes:
        is_plain = write.known and write.how in ("redirect", "tee", "append", "folder")
        is_scratch = is_plain and in_scratch(write, settings.values.get("scratch", []), effects.places)
        if is_scratch and not _is_guarded(write, effects, settings):
            yield write


@traces(spec="057", story="US-550", reqs=["REQ-057-553"])
def makes_executable(run: Run | None, effects: Effects, settings: Settings) -> bool:
    """Whether this is a `chmod +x` on files of the project, which the settings approve."""
    if not run or run.typed != "chmod" or "chmod +x" not in settings.values.get("also_approve", ()):
        return False
    project = Readable([], effects.places)
    files = _writes_of(run, effects)
    is_own = all(project.is_in_project(file) and not _is_guarded(file, effects, settings) for file in files)
    return bool(files) and is_own and run.args[0] in _EXECUTABLE and _has_plain_words(run)


@traces(spec="057", story="US-550", reqs=["REQ-057-555"])
def _harmless_substitutions(effects: Effects) -> list[Unknown]:
    """Each program judges an unknown word for itself. What remains is that such a word could leave the machine."""
    if any(not is_known(word) for _, run in effects.fetches for word in run.args):
        return []
    return [gate for gate in effects.unknowns if gate.is_followed]


def _writes_of(run: Run, effects: Effects) -> list[Access]:
    return [write for write in effects.writes if write.run is run]


def _has_plain_words(run: Run, *options: str) -> bool:
    return all(
        word in options or (is_known(word) and word[:1] != "-" and not word.named_by_a_file) for word in run.args
    )


def _is_guarded(write: Access, effects: Effects, settings: Settings) -> bool:
    return is_guarded((write.location, write.resolved), effects.places, settings.set_name)

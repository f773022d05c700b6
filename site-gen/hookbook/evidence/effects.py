"""Checking an example's `calls` and `writes` against what the hooks did in its scene."""

import os
import shlex
from contextlib import suppress
from fnmatch import fnmatchcase
from glob import escape

from hookbook import traces
from hookbook.catalog.model import Example
from hookbook.catalog.scene import Effects, place_in_home
from hookbook.staging.scenery import is_git_s_own, take_started
from hookbook.staging.workspace import Workspace
from hookbook.text import shortened

_SHOWN_LENGTH = 300


def unmet_effects(effects: Effects, space: Workspace) -> str:
    """Reads after "the hook"; empty if all of them hold."""
    problems = [] if effects.calls is None else [_unmet_calls(effects.calls, space)]
    problems += [_unmet_write(path, text, space) for path, text in effects.writes.items()]
    return "; and it ".join(filter(None, problems))


def demanded_files(effects: Effects, space: Workspace) -> dict[str, tuple[int, int]]:
    """When each file of `writes` that exists was last changed, and its size."""
    found = {path: space.absolute(path).stat() for path in effects.writes if os.path.exists(space.absolute(path))}
    return {path: (details.st_mtime_ns, details.st_size) for path, details in found.items()}


@traces(spec="015", story="US-002", reqs=["REQ-015-682"])
def unmet_act(example: Example, earlier: dict[str, tuple[int, int]], space: Workspace) -> str:
    """`earlier` are the demanded files before the example's own event. What `before` wrote shows no act on that."""
    rests_on_files = example.kind == "acts" and not example.effects.calls and need_a_hook(example)
    if rests_on_files and demanded_files(example.effects, space) == earlier:
        return f"should have written {', '.join(earlier)} on this event, but did so only in `before`"
    return ""


@traces(spec="015", story="US-002", reqs=["REQ-015-120"])
def need_a_hook(example: Example) -> bool:
    """Whether its effects are sure not to hold in the scene as it is set."""
    return bool(example.effects.calls) or any(
        text is not None and not _may_hold(path, text, example) for path, text in example.effects.writes.items()
    )


def _may_hold(path: str, text: str, example: Example) -> bool:
    place, scene = place_in_home(path), example.scene
    files = (*scene.files, *filter(None, (call.written for call in (*scene.before, example.own_call))))
    has_links = any(file.link for file in files)  # Any path may then lead to any file.
    if any(text in file.text and (has_links or place_in_home(file.path) == place) for file in files):
        return True
    return bool(scene.git) and is_git_s_own(path)


@traces(spec="015", story="US-002", reqs=["REQ-015-202"])
def _unmet_calls(patterns: tuple[str, ...], space: Workspace) -> str:
    started = [space.portable(line) for line in take_started(space)]
    did = ", ".join(f"`{shortened(line, _SHOWN_LENGTH)}`" for line in started) or "no stub"
    if started and not patterns:
        return f"should have started no stub, but started {did}"
    missing = [f"`{pattern}`" for pattern in patterns if not any(_matches(pattern, line) for line in started)]
    return f"should have started {' and '.join(missing)}, but started {did}" if missing else ""


def _matches(pattern: str, line: str) -> bool:
    """Only `*` is special. The pattern may quote its words as a shell would, or not at all."""
    spellings = [pattern.strip()]
    with suppress(ValueError):
        spellings.append(" ".join(shlex.split(pattern)))
    globs = (escape(spelling).replace("[*]", "*") for spelling in spellings)
    return any(fnmatchcase(line, glob) or fnmatchcase(line, glob.removesuffix(" *")) for glob in globs)


@traces(spec="015", story="US-002", reqs=["REQ-015-215"])
def _unmet_write(path: str, text: str | None, space: Workspace) -> str:
    file = space.absolute(path)
    if text is None:
        return f"should have left no {path}, but it exists" if os.path.lexists(file) else ""
    try:
        if not file.is_file():
            return f"should have left the file {path}, but there is none"
        content = space.portable(file.read_bytes().decode(errors="replace"))
    except OSError as error:
        return f"should have left the file {path}, which cannot be read: {error.strerror}"
    held = f"holds `{shortened(content.strip(), _SHOWN_LENGTH)}`" if content.strip() else "is empty"
    return "" if text in content else f"should have left `{text}` in {path}, but that {held}"

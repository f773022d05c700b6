"""The files that a call of one of the client's file tools names."""

from __future__ import annotations

import os

from ..model.effects import Access
from ..model.places import Places
from ..model.tags import traces
from ..model.text import text_at
from ..model.wildcards import alternatives, has_wildcard

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# For each tool, the field that holds its path, and the kind of access.
_TOOLS = {
    "Read": ("file_path", "read"),
    "Grep": ("path", "read"),
    "Glob": ("path", "list"),
    "Write": ("file_path", "write"),
    "Edit": ("file_path", "edit"),
    "MultiEdit": ("file_path", "edit"),
    "NotebookEdit": ("notebook_path", "edit"),
}
_MAX_BRACES = 6  # each can double the number of alternatives


@traces(spec="019", story="US-230", reqs=["REQ-019-238"])
def named_paths(tool: str, tool_input: dict[str, Any], places: Places) -> list[Access]:
    if tool not in _TOOLS:
        return []
    field, how = _TOOLS[tool]
    path, is_search = _trimmed(text_at(tool_input, field)), tool in ("Grep", "Glob")
    if not path and not is_search:
        return []
    glob = text_at(tool_input, "pattern" if tool == "Glob" else "glob") if is_search else ""
    if tool == "Glob":
        path = os.path.join(path, _fixed_folder(glob))
    if path == "~" or path.startswith("~/"):
        path = places.home + path[1:]
    access = Access(path or ".", places.cwd, how, None, places)
    if not is_search or os.path.isfile(access.resolved):
        return [access]
    globs = _globs(glob)
    # A glob such as `**/.aws/*` aims the search at a folder, which is then named as well.
    folders = dict.fromkeys(_fixed_folder(each.lstrip("*/")) for each in globs if tool == "Grep")
    aimed = [Access(os.path.join(path, folder), places.cwd, how, None, places) for folder in folders if folder]
    for each in (access, *aimed):
        each.recursive = True
        each.names = tuple(dict.fromkeys(name.rpartition("/")[2] for name in globs))
    return [access, *aimed]


def _trimmed(path: str) -> str:
    """The client opens a path without the white space around it, which for JavaScript includes a byte order mark."""
    return path.strip("".join(character for character in set(path) if character.isspace()) + "\ufeff")


def _fixed_folder(glob: str) -> str:
    """The folders before the first wildcard, such as `/etc/` in `/etc/*.conf`."""
    folder = ""
    for part in glob.split("/")[:-1]:
        if has_wildcard(part) or "{" in part:
            break
        folder += f"{part}/"
    return folder


def _globs(glob: str) -> list[str]:
    """The client splits Grep's `glob` at spaces, and at commas unless it has braces. A `!` leaves files out."""
    if glob.count("{") > _MAX_BRACES:
        return []
    globs = [each for word in glob.split() for each in ([word] if "{" in word else word.split(","))]
    chosen = [each for each in globs if each and not each.startswith("!")]
    return [name for each in chosen for name in alternatives(each)]

"""What a team has changed in the code that was copied into its repository, and what `check` says about that."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from hookbook import traces
from hookbook.catalog.copies import digest, read_copies
from hookbook.catalog.model import LIBRARY, Catalog, Config, Edit, Finding, Location

_LITTER = re.compile(r"^\.|^__pycache__$|(~|\.(orig|rej|bak))$")  # of Python, editors and merges


@traces(spec="065", story="US-014", reqs=["REQ-065-140"])
def read_edits(root: Path, config: Config) -> dict[str, Edit]:
    """By path, each copied file under hooks/ that is not as it was copied, and each file added to a copied hooklib."""
    copied = {path: value for path, value in read_copies(root).files.items() if path.startswith("hooks/")}
    has_library = any(path.startswith(f"{LIBRARY}/") for path in copied)
    edits = {}
    for path in sorted({*copied, *(_library_files(root) if has_library else ())}):
        now = digest((root / path).read_bytes()) if (root / path).is_file() else None
        if now != copied.get(path):
            declared = config.edited.get(path)
            why = declared.why if declared and declared.digest == now else ""
            edits[path] = Edit(path, "deleted" if now is None else "edited" if path in copied else "added", now, why)
    return edits


def _library_files(root: Path) -> Iterator[str]:
    for folder, folders, files in os.walk(root / LIBRARY):
        folders[:] = [name for name in folders if not _LITTER.search(name)]
        prefix = Path(folder).relative_to(root).as_posix()
        yield from (f"{prefix}/{name}" for name in files if not _LITTER.search(name))


@traces(spec="065", story="US-014", reqs=["REQ-065-140", "REQ-065-141"])
def check_library(catalog: Catalog) -> Iterator[Finding]:
    """hooklib must be as it was copied, or the team must say why it is not. A hook's script is the team's to edit."""
    if catalog.config.is_copied(LIBRARY) and not (catalog.root / LIBRARY).is_dir():
        message = f"this hook imports {LIBRARY}, which is missing; restore it from git"
        yield from (Finding(hook.location, message) for hook in catalog.deployable_hooks if hook.uses_hooklib)
        return
    for edit in catalog.library_edits:
        if not edit.why:
            yield Finding(Location(edit.path, 1), _advice(edit, is_declared=edit.path in catalog.config.edited))
    for path, declared in catalog.config.edited.items():
        if path not in catalog.edits:
            yield Finding(declared.location, f"{path} is not an edited copy; remove this entry")


def _advice(edit: Edit, *, is_declared: bool) -> str:
    restore = f"run `hookbook upgrade --restore {edit.path}`"
    if edit.how == "deleted":
        return f"this file of hooklib was deleted, and hooklib only works whole; restore it from git, or {restore}"
    if is_declared:
        return f'this file has changed again; if that is meant, set its digest in pyproject.toml to "{edit.digest}"'
    entry = f'"{edit.path}" = {{ digest = "{edit.digest}", why = "…" }}'
    keep = f"to keep it, put {entry} under [tool.hookbook.edited] in pyproject.toml"
    if edit.how == "added":
        return f"this file was added to hooklib; move it out and list it in a hook's `files`, or, {keep}"
    return f"this file of hooklib was edited, so hookbook's tests no longer speak for it; {restore}, or, {keep}"

"""Filling in templates, and writing files without ever replacing one."""

import os
import re
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import jinja2

from hookbook import HookbookError, traces
from hookbook.catalog.load import load_hooks
from hookbook.repository import generated
from hookbook.text import toml


def render(template: str, **values: Any) -> str:
    # Jinja's own braces would clash with a workflow's `${{ }}`.
    environment = jinja2.Environment(
        "<%",
        "%>",
        "<<",
        ">>",
        loader=jinja2.PackageLoader("hookbook.scaffold"),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["toml"] = toml
    return environment.get_template(f"{template}.jinja").render(values)


def slug(text: str, also: str = "") -> str:
    """`text` in ASCII letters, digits and dashes, and the characters in `also`."""
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    return re.sub(f"[^A-Za-z0-9{re.escape(also)}]+", "-", plain).strip("-.")


@traces(spec="065", story="US-014", reqs=["REQ-065-002", "REQ-065-011"])
def create_files(root: Path, files: Mapping[str, bytes]) -> None:
    """Write all of the files, or none if one is in the way or cannot be written."""
    if taken := [path for path in files if os.path.lexists(root / path)]:
        more = f" and {len(taken) - 1} more exist" if len(taken) > 1 else " exists"
        raise HookbookError(f"{root / taken[0]}{more} already, so nothing was written; move it away first")
    created = []
    try:
        for path, content in files.items():
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            with (root / path).open("xb") as file:
                created.append(root / path)
                file.write(content)
            if content.startswith(b"#!"):
                mode = (root / path).stat().st_mode
                (root / path).chmod(mode | (mode & 0o444) >> 2)  # Whoever may read it may run it.
    except BaseException:
        for written in created:
            with suppress(OSError):
                written.unlink()
        raise


def settle(root: Path) -> None:
    """Bring the generated files and the fingerprints in line with new sources, so that `check` passes."""
    generated.sync(load_hooks(root), renew=True)

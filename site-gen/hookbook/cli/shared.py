"""Options and output that the commands have in common. Text is printed with `print`, so it is never markup."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from hookbook import UsageError
from hookbook.text import JSON_FORMAT

RootOption = Annotated[
    Path | None, typer.Option("--root", metavar="DIR", help="The repository. By default, the one you are in.")
]
ClientOption = Annotated[
    Literal["claude", "codex", "gemini", "copilot"],
    typer.Option(help="The agent: Claude Code, Codex, Gemini CLI or Copilot CLI."),
]
FormatOption = Annotated[Literal["text", "json"], typer.Option("--format", help="How to print the report.")]


def optional_root(root: Path | None) -> Path | None:
    """For the commands that turn to the shipped hooks outside a repository. A `--root` must still lead to one."""
    from hookbook.catalog.root import find_root

    return repository_root(root) if root else find_root(Path.cwd())


def repository_root(root: Path | None) -> Path:
    """The repository that `--root` names, or that the working directory is in."""
    from hookbook.catalog.root import find_root

    if root is not None and not root.is_dir():
        raise UsageError(f"--root {root} is not a folder")
    start = root or Path.cwd()
    if (found := find_root(start)) is None:
        raise UsageError(
            f"{start} is not in a hook repository: no pyproject.toml with [tool.hookbook] is there or above; "
            "pass --root, or start one with `hookbook init`"
        )
    return found


def set_name_at(root: Path | None) -> str:
    """The name of the repository's set or, outside a repository, of the shipped one."""
    from hookbook.catalog.root import read_config
    from hookbook.shipped import SHIPPED

    return read_config(found).name if (found := optional_root(root)) else SHIPPED


def print_json(report: Any) -> None:
    """Print a struct or a dict, after the number of its format."""
    from msgspec import to_builtins

    print(json.dumps({"format": JSON_FORMAT, **to_builtins(report)}, indent=2))


@contextmanager
def progress_bar(description: str) -> Iterator[Callable[[int, int], None]]:
    """A function of (done, total) that draws a bar, but only on a terminal."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(escape(description), total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)

"""The reference of the commands, taken from the command line itself."""

import inspect
import pkgutil
from collections.abc import Iterator
from typing import Any

import typer
from msgspec import Struct

from hookbook import traces

# Named, not imported: the command line sits above the site, and plain `mkdocs build` has nobody to hand it over.
COMMAND_LINE = "hookbook.cli:app"


class Command(Struct, frozen=True):
    name: str
    usage: str
    help: str
    examples: list[str]
    parameters: list[tuple[str, str]]


@traces(spec="040", story="US-007", reqs=["REQ-040-012"])
def commands() -> Iterator[Command]:
    """`hookbook` itself, then each of its commands."""
    group: Any = typer.main.get_command(pkgutil.resolve_name(COMMAND_LINE))
    yield _describe("hookbook", group)
    yield from (_describe(f"hookbook {name}", c) for name, c in group.commands.items() if not c.hidden)


def _describe(name: str, command: Any) -> Command:
    context = typer.Context(command, info_name=name)
    help, _, examples = inspect.cleandoc(command.help or "").replace("\b", "").partition("Example:")
    records = [parameter.get_help_record(context) for parameter in command.params]
    return Command(
        name=name,
        usage=" ".join([name, *command.collect_usage_pieces(context)]),
        help=help.strip(),
        examples=[line.strip() for line in examples.replace("Example:", "").splitlines() if line.strip()],
        parameters=[(spelling.removesuffix(" <str>"), meaning) for spelling, meaning in filter(None, records)],
    )

"""The command line: parse arguments, call one function, print.

A command imports its work inside its own function, so that it does not pay for the others' imports.
"""

import sys
from collections.abc import Callable, Sequence
from typing import Annotated, NoReturn

import typer

from hookbook import HookbookError, traces
from hookbook.cli import deployment, guards, history, pages, repository, scaffolding
from hookbook.shipped import installed_version

# In the order of `hookbook --help`. A docstring is the command's help, and ends with an example.
COMMANDS: list[Callable[..., None]] = [
    *(repository.check, repository.test, repository.sync),
    *(pages.build, pages.serve, pages.trace, pages.review),
    *(deployment.deploy, deployment.status, deployment.rollback, deployment.undeploy),
    *(guards.pause, guards.resume, guards.log),
    *(history.explain, history.replay),
    *(scaffolding.init, scaffolding.new, scaffolding.adopt, scaffolding.upgrade),
]

app = typer.Typer(
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in COMMANDS:
    app.command()(command)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"hookbook {installed_version()}")
        raise typer.Exit


@app.callback()
def hookbook(
    version: Annotated[
        bool, typer.Option("--version", "-V", help="Show the version and exit.", callback=_show_version, is_eager=True)
    ] = False,
) -> None:
    """Document, test, trace and deploy a team's Claude Code hooks.

    Exit status: 0 fine, 1 findings, 2 wrong usage.

    Example: hookbook test intercept_bash
    """


@traces(spec="010", story="US-001", reqs=["REQ-010-015", "REQ-010-020"])
def main(arguments: Sequence[str] | None = None) -> NoReturn:
    """Run a command and exit. What the user can mend is a message, never a traceback."""
    if reconfigure := getattr(sys.stdout, "reconfigure", None):
        reconfigure(errors="backslashreplace")
    try:
        app(arguments, prog_name="hookbook")
    except HookbookError as error:
        print(f"hookbook: {error}", file=sys.stderr)
        sys.exit(error.exit_status)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        print(f"hookbook: {place}{error.strerror or error}", file=sys.stderr)
        sys.exit(1)
    sys.exit(0)

"""`deploy`, `status`, `rollback` and `undeploy`: the commands that install the hooks into a client."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from hookbook import UsageError
from hookbook.cli.shared import (
    ClientOption,
    FormatOption,
    RootOption,
    optional_root,
    print_json,
    progress_bar,
    set_name_at,
)

if TYPE_CHECKING:
    from hookbook.deploy.layout import Layout

_SCOPES = "user: all your projects. project: this one, to commit. local: this one, only you."
ScopeOption = Annotated[Literal["user", "project", "local"], typer.Option(help=_SCOPES)]
ForceOption = Annotated[bool, typer.Option("--force", help="Replace deployed files that were edited by hand.")]
NameArgument = Annotated[
    str | None, typer.Argument(metavar="NAME", help="The set. By default this repository's, or else `hookbook`.")
]


def deploy(
    scope: Annotated[
        Literal["user", "project", "local", "managed"],
        typer.Option(help=f"{_SCOPES} managed: files for an administrator."),
    ] = "user",
    output: Annotated[Path | None, typer.Option(metavar="DIR", help="Where --scope managed writes its files.")] = None,
    client: ClientOption = "claude",
    only: Annotated[list[str] | None, typer.Option(metavar="HOOK", help="Deploy only these hooks.")] = None,
    without: Annotated[list[str] | None, typer.Option(metavar="HOOK", help="Leave these hooks out.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Forget an earlier --only or --without.")] = False,
    plugin: Annotated[bool, typer.Option("--plugin", help="Install a plugin through `claude`.")] = False,
    python: Annotated[str | None, typer.Option(metavar="EXE", help="The interpreter for Python hooks.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Print the diff, and change nothing.")] = False,
    force: Annotated[
        bool, typer.Option("--force", help="Replace files that were edited by hand, or another repository's set.")
    ] = False,
    root: RootOption = None,
) -> None:
    """Test a copy of the hooks, then register it in the client.

    If an example fails, what was deployed before stays. --only, --without and --python are remembered.
    Outside a hook repository, it deploys the hooks that hookbook ships.

    Example: hookbook deploy --without format_on_write
    """
    from hookbook.catalog.load import Source
    from hookbook.deploy import install, managed
    from hookbook.deploy.layout import Route, locate
    from hookbook.deploy.store.bundle import read_choice

    if everything and (only or without):
        raise UsageError("--all cannot be combined with --only or --without")
    if (scope == "managed") != (output is not None):
        raise UsageError("--scope managed and --output DIR go together: it writes files, and installs nothing")
    if output and (plugin or client != "claude"):
        raise UsageError("--scope managed is for Claude Code's settings; leave out --plugin and --client")
    source = Source.at(optional_root(root))
    source.catalog.require_sound()
    choice = read_choice(source.catalog, only or (), without or ()) if only or without or everything else None
    options = install.Options(Route.plugin if plugin else Route.settings, choice, python, force, dry_run)
    with progress_bar("Examples") as progress:
        if output:
            said = managed.write_managed(source, output.expanduser().absolute(), options, progress)
        else:
            said = install.deploy(source, locate(source.catalog.name, scope, client), options, progress)
    print(*said.lines, sep="\n")
    for warning in said.warnings:
        print(f"warning: {warning}", file=sys.stderr)


def status(
    confirm: Annotated[
        bool, typer.Option("--confirm", help="Ask the client even though that runs other startup hooks.")
    ] = False,
    client: ClientOption = "claude",
    root: RootOption = None,
    format: FormatOption = "text",
) -> None:
    """Show whether each hook is registered, current and live.

    Live means that a session started in this folder would load the hook, and that its registered command has just
    answered one of its examples under the team's policy. To learn what loads, it asks `claude` if that would run
    nothing else, and otherwise reads the settings files. For another client it reads that client's settings and trust.

    Example: hookbook status --format json
    """
    from hookbook.catalog.load import Source
    from hookbook.deploy.layout import locate
    from hookbook.deploy.status.other_clients import client_status
    from hookbook.deploy.status.report import status
    from hookbook.deploy.status.wording import report_lines

    source = Source.at(optional_root(root))
    layout = locate(source.catalog.name, client_name=client)
    if layout.client and confirm:
        raise UsageError(f"only Claude Code can be asked; for {layout.client.title}, leave out --confirm")
    if layout.client:
        report = client_status(layout.client, source, layout, Path.cwd())
    else:
        report = status(source, layout, Path.cwd(), confirm=confirm)
    if format == "json":
        print_json(report)
    else:
        print(*report_lines(report), sep="\n")
    raise typer.Exit(1 if report.problems else 0)


def rollback(
    name: NameArgument = None,
    scope: ScopeOption = "user",
    client: ClientOption = "claude",
    force: ForceOption = False,
    root: RootOption = None,
) -> None:
    """Return to the previous deployment.

    A second rollback undoes the first.

    Example: hookbook rollback --scope local
    """
    from hookbook.deploy import removal

    removal.rollback(_layout(name, scope, client, root), lambda lines: print(*lines, sep="\n", flush=True), force=force)


def undeploy(
    name: NameArgument = None, scope: ScopeOption = "user", client: ClientOption = "claude", root: RootOption = None
) -> None:
    """Remove what deploy installed, by either route, and nothing else.

    Example: hookbook undeploy --scope project
    """
    from hookbook.deploy import removal

    print(*removal.undeploy(_layout(name, scope, client, root)), sep="\n")


def _layout(name: str | None, scope: str, client: str, root: Path | None) -> "Layout":
    from hookbook.catalog.tables import NAME
    from hookbook.deploy.layout import locate

    if name is None:
        name = set_name_at(root)
    if not NAME.fullmatch(name):
        raise UsageError(f"`{name}` is not the name of a set; `hookbook status` shows those that are deployed")
    return locate(name, scope, client)

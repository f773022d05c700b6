"""`deploy`, `status`, `rollback` and `undeploy`: the commands that install the hooks into Claude Code."""

import sys
from datetime import datetime
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from hookbook import UsageError
from hookbook.cli.shared import FormatOption, RootOption, optional_root, print_json, progress_bar
from hookbook.text import count

if TYPE_CHECKING:
    from hookbook.deploy.layout import Layout
    from hookbook.deploy.status.report import Report, Row

ScopeOption = Annotated[
    Literal["user", "project", "local"],
    typer.Option(help="user: all your projects. project: this one, to commit. local: this one, only you."),
]
ForceOption = Annotated[bool, typer.Option("--force", help="Replace deployed files that were edited by hand.")]
NameArgument = Annotated[
    str | None, typer.Argument(metavar="NAME", help="The set. By default this repository's, or else `hookbook`.")
]


def deploy(
    scope: ScopeOption = "user",
    only: Annotated[list[str] | None, typer.Option(metavar="HOOK", help="Deploy only these hooks.")] = None,
    without: Annotated[list[str] | None, typer.Option(metavar="HOOK", help="Leave these hooks out.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Forget an earlier --only or --without.")] = False,
    plugin: Annotated[bool, typer.Option("--plugin", help="Install a plugin through `claude`.")] = False,
    python: Annotated[str | None, typer.Option(metavar="EXE", help="The interpreter for Python hooks.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Print the diff, and change nothing.")] = False,
    force: ForceOption = False,
    root: RootOption = None,
) -> None:
    """Test a copy of the hooks, then register it in Claude Code.

    If an example fails, what was deployed before stays. --only, --without and --python are remembered.
    Outside a hook repository, it deploys the hooks that hookbook ships.

    Example: hookbook deploy --without format_on_write
    """
    from hookbook.catalog.load import Source
    from hookbook.deploy import install
    from hookbook.deploy.layout import Route, locate
    from hookbook.deploy.store.bundle import read_choice

    if everything and (only or without):
        raise UsageError("--all cannot be combined with --only or --without")
    source = Source.at(optional_root(root))
    source.catalog.require_sound()
    choice = read_choice(source.catalog, only or (), without or ()) if only or without or everything else None
    options = install.Options(Route.plugin if plugin else Route.settings, choice, python, force, dry_run)
    with progress_bar("Examples") as progress:
        output = install.deploy(source, locate(source.catalog.name, scope), options, progress)
    print(*output.lines, sep="\n")
    for warning in output.warnings:
        print(f"warning: {warning}", file=sys.stderr)


def status(root: RootOption = None, format: FormatOption = "text") -> None:
    """Show whether each hook is registered, current and live.

    Live means that the registered command was just run on one of the hook's examples, and answered correctly.
    It looks at every scope of the project that you are in, and at both routes.

    Example: hookbook status --format json
    """
    from hookbook.catalog.load import Source
    from hookbook.deploy.layout import locate
    from hookbook.deploy.status.report import status

    source = Source.at(optional_root(root))
    report = status(source, locate(source.catalog.name))
    if format == "json":
        print_json(report)
    else:
        _print_report(report)
    raise typer.Exit(1 if report.problems else 0)


def rollback(
    name: NameArgument = None, scope: ScopeOption = "user", force: ForceOption = False, root: RootOption = None
) -> None:
    """Return to the previous deployment.

    A second rollback undoes the first.

    Example: hookbook rollback --scope local
    """
    from hookbook.deploy import removal

    print(*removal.rollback(_layout(name, scope, root), force=force), sep="\n")


def undeploy(name: NameArgument = None, scope: ScopeOption = "user", root: RootOption = None) -> None:
    """Remove what deploy installed, by either route, and nothing else.

    Example: hookbook undeploy --scope project
    """
    from hookbook.deploy import removal

    print(*removal.undeploy(_layout(name, scope, root)), sep="\n")


def _layout(name: str | None, scope: str, root: Path | None) -> "Layout":
    from hookbook.catalog.root import read_config
    from hookbook.catalog.tables import NAME
    from hookbook.deploy.layout import locate
    from hookbook.shipped import SHIPPED

    if name is None:
        name = read_config(found).name if (found := optional_root(root)) else SHIPPED
    if not NAME.fullmatch(name):
        raise UsageError(f"`{name}` is not the name of a set; `hookbook status` shows those that are deployed")
    return locate(name, scope)


def _print_report(report: "Report") -> None:
    for (name, scope, route), group in groupby(report.hooks, lambda row: (row.set, row.scope, row.route)):
        rows = list(group)
        cells = [["HOOK", "REGISTERED", "MATCHES", "LIVE", "LAST FIRED"], *map(_cells, rows)]
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        print(f"{name}: {scope} scope, {route} route")
        for line in cells:
            print("  " + "  ".join(map(str.ljust, line, widths)).rstrip())
        for row in rows:
            if row.last_error_at:
                print(f"  Last internal error of {row.hook}, {_time(row.last_error_at)}: {row.last_error}")
        print()
    for problem in report.problems:
        print(f"{problem.cause}\n  Fix: {problem.fix}")
    print(f"{count(len(report.problems), 'problem')}." if report.problems else "No problems.")


def _cells(row: "Row") -> list[str]:
    hook = f"{row.hook} (trial)" if row.trial else row.hook
    if row.left_out and not row.registered:
        return [hook, "left out", "-", "-", "-"]
    answer = {True: "yes", False: "NO"}
    matches = "-" if row.matches is None else answer[row.matches]
    live = "no example" if row.live is None else answer[row.live]
    fired = _time(row.last_fired) if row.last_fired else "never" if row.leaves_marks else "not recorded"
    return [hook, answer[row.registered], matches, live, fired]


def _time(time: datetime) -> str:
    return f"{time.astimezone():%Y-%m-%d %H:%M:%S}"

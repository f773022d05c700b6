"""`explain` and `replay`: the commands that show what the hooks say about a call."""

import os
import shlex
import sys
from collections import deque
from contextlib import AbstractContextManager, ExitStack, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from hookbook import UsageError
from hookbook.cli.shared import FormatOption, RootOption, optional_root, print_json, progress_bar, repository_root

if TYPE_CHECKING:
    from hookbook.catalog.model import Catalog
    from hookbook.deploy.status.in_force import SetInForce
    from hookbook.replay.run import Replay


ReportFormat = Literal["text", "markdown", "json"]
HooksOption = Annotated[
    list[str] | None,
    typer.Option("--hook", metavar="HOOK", help="Also run this hook, which is not built on hooklib. May be repeated."),
]


def explain(
    command: Annotated[
        str | None, typer.Argument(metavar="COMMAND", help="In quotes. Without it, a hook event is read from stdin.")
    ] = None,
    cwd: Annotated[Path | None, typer.Option(metavar="DIR", help="Where the call is made. By default, here.")] = None,
    hook: HooksOption = None,
    root: RootOption = None,
    format: FormatOption = "text",
) -> None:
    """Show how the hooks read a command, and why it gets its verdict.

    The command is never run. Outside a hook repository, the deployed hooks answer, or else the shipped ones.

    Example: hookbook explain 'cd build && rm -rf *'
    """
    from hookbook.replay import explain as explaining

    if command is not None:
        call = explaining.command_call(command, _folder(cwd))
    elif sys.stdin.isatty():
        raise UsageError("give a command in quotes, or pipe in a hook event; for example: hookbook explain 'git push'")
    else:
        event = sys.stdin.buffer.read().decode("utf-8-sig", "replace")
        call = explaining.event_call(event, _folder(cwd) if cwd else None)
    with _deployed(root, call.project, right_now=True) as sets:
        if sets:
            explanation = explaining.explain_deployed(
                {each.description: each.catalog for each in sets}, call, hook or ()
            )
        else:
            explanation = explaining.explain(_catalog(root, with_documents=True), call, hook or ())
    if format == "json":
        print_json(explanation)
    else:
        print(*explaining.as_text(explanation), sep="\n")


def replay(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[PATH]...",
            help="Transcripts, folders of them, or JSON Lines with a `command` per row. By default, the client's own.",
        ),
    ] = None,
    since: Annotated[
        str | None, typer.Option(metavar="TIME", help="Only calls of the last 12h, 7d or 2w, or from a day on.")
    ] = None,
    against: Annotated[
        str | None, typer.Option(metavar="REV", help="List the calls that this git revision judged otherwise.")
    ] = None,
    cwd: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The folder of rows that name none. By default, here.")
    ] = None,
    suggest: Annotated[
        bool, typer.Option("--suggest", help="Print the policy rules that would have approved the most calls.")
    ] = False,
    hook: HooksOption = None,
    root: RootOption = None,
    format: Annotated[ReportFormat, typer.Option("--format", help="How to print the report.")] = "text",
) -> None:
    """Run the deciding hooks over past calls, and count their verdicts.

    No command is executed, and nothing is changed or sent. Tokens are masked in the report.
    Outside a hook repository, the deployed hooks answer, or else the shipped ones.
    Without transcripts, --against judges the examples of both revisions. Exits with 1 if a hook fails.

    Example: hookbook replay --since 7d --against main --format markdown
    """
    from msgspec.structs import replace

    from hookbook.replay import report
    from hookbook.replay.run import open_example_replay, open_replay
    from hookbook.replay.transcripts import History, find_transcripts, own_transcripts, parse_since

    if suggest and against is not None:
        raise UsageError("--suggest and --against are two reports; ask for one at a time")
    if against is not None:
        root = repository_root(root)
    start = None if since is None else parse_since(since)
    stdout = sys.stdout  # The bar sends what is printed meanwhile to its own stream.
    with ExitStack() as stack:
        if against is not None and not paths and not own_transcripts():
            running = stack.enter_context(open_example_replay(_catalog(root), hook or (), against))
        else:
            history = History(find_transcripts(paths or ()), _folder(cwd), start)
            sets = stack.enter_context(_deployed(root, _folder(cwd), right_now=False))
            if suggest:
                _require_no_teams_set(sets)
                sets = []
            first, *others = [each.catalog for each in sets] or [_catalog(root)]
            running = stack.enter_context(open_replay(first, history, hook or (), against, others))
            running = replace(running, sets=[each.description for each in sets])
        if suggest:
            _print_suggestions(running, hook or [], format)
            raise typer.Exit(1 if running.tally.failures else 0)
        with progress_bar("Examples" if running.is_of_examples else "Transcripts") as progress:
            rows = running.rows(progress)
            if format == "json":
                stdout.writelines(f"{line}\n" for line in report.json_report(running, rows))
            deque(rows, maxlen=0)
        if format != "json":
            lines = report.markdown_report(running) if format == "markdown" else report.text_report(running)
            stdout.writelines(f"{line}\n" for line in lines)
        raise typer.Exit(1 if running.tally.failures else 0)


def _print_suggestions(running: "Replay", named: list[str], format: ReportFormat) -> None:
    from hookbook.replay import suggest

    with progress_bar("Transcripts") as progress:
        calls = suggest.unapproved(running.judged(progress))
    print(suggest.report(running, suggest.suggest(running, calls, named), format))
    for hook, first in running.tally.first_failure.items():
        print(f"{hook} failed, first at {first}", file=sys.stderr)


def _folder(path: Path | None) -> str:
    return os.path.realpath(os.path.expanduser(path or "."))


def _deployed(root: Path | None, start: str, *, right_now: bool) -> "AbstractContextManager[list[SetInForce]]":
    """The sets that answer in place of a repository."""
    if optional_root(root):
        return nullcontext([])
    from hookbook.deploy.status.in_force import sets_in_force

    return sets_in_force(Path(start), right_now=right_now)


def _require_no_teams_set(sets: "list[SetInForce]") -> None:
    if teams := next((each for each in sets if not each.is_shipped), None):
        where = shlex.quote(str(teams.repository)) if teams.repository else "DIR"
        raise UsageError(f"--suggest tries rules on the policy of {teams.catalog.name}, so it needs --root {where}")


def _catalog(root: Path | None, *, with_documents: bool = False) -> "Catalog":
    from hookbook.catalog.load import Source

    source = Source.at(optional_root(root), with_documents=with_documents)
    if source.shipped:
        why = "This is not a hook repository, and no team's set is deployed here"
        print(f"{why}, so the shipped hooks answer. --root names your own.", file=sys.stderr)
    return source.catalog

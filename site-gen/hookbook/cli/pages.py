"""`build`, `serve`, `trace` and `review`: the commands for the site and the matrix."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from hookbook.cli.shared import RootOption, print_json, progress_bar, repository_root
from hookbook.text import count

MatrixFormat = Literal["text", "json", "csv", "markdown"]
ResultsOption = Annotated[
    list[Path] | None,
    typer.Option("--results", metavar="FILE", help="A JUnit file to read in place of build/junit*.xml. Repeatable."),
]


def build(
    markdown: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write the pages as Markdown, for another site generator.")
    ] = None,
    results: ResultsOption = None,
    root: RootOption = None,
) -> None:
    """Build the reference site into site/.

    Runs the documented examples, so that the pages show what the hooks really said.
    A broken link or a mistake in a header, spec or ruling fails the build.

    Example: hookbook build --markdown build/pages
    """
    from hookbook.site.commands import build_site, export_markdown
    from hookbook.trace.exports import summary

    repository = repository_root(root)
    with progress_bar("Examples") as progress:
        if markdown is None:
            built = build_site(repository, results or [], progress)
        else:
            built = export_markdown(repository, markdown, results or [], progress)
    print(f"Wrote {count(built.pages, 'page')} to {built.folder}", summary(built.rows), sep="\n")
    _warn(built.notices)
    if built.failed_examples:
        print(f"{count(built.failed_examples, 'example')} failed, and the pages say so; run `hookbook test`.")


def serve(
    port: Annotated[int, typer.Option(min=1, max=65535, metavar="N", help="The port on 127.0.0.1.")] = 8000,
    root: RootOption = None,
) -> None:
    """Serve the site, and keep it up to date while you edit.

    It runs only the examples that an edit can affect. A mistake is shown in the browser, with its file and line.

    Example: hookbook serve --port 8080
    """
    from hookbook.site.commands import serve_site

    serve_site(repository_root(root), port)


def trace(
    name: Annotated[
        str | None,
        typer.Argument(metavar="ID", help="Only this requirement, story, spec, ruling, hook, rule, file or folder."),
    ] = None,
    status: Annotated[
        list[str] | None,
        typer.Option(metavar="A,B", help="Only these statuses. `not-verified` stands for all that are not verified."),
    ] = None,
    results: ResultsOption = None,
    root: RootOption = None,
    format: Annotated[MatrixFormat, typer.Option(help="How to print the matrix.")] = "text",
) -> None:
    """Print the traceability matrix, or one slice of it.

    Runs the examples behind the rows. The results of tests come from `pytest --junitxml=build/junit.xml`.

    Example: hookbook trace intercept_bash --status not-verified --format csv
    """
    from hookbook.catalog.load import load_catalog
    from hookbook.trace import exports, slices, tagged
    from hookbook.trace.results import read_results
    from hookbook.trace.reviews import read_reviews

    statuses = slices.named_statuses(status or ())
    catalog = load_catalog(repository_root(root))
    catalog.require_sound()
    findings = list(catalog.findings)
    read_reviews(catalog.root, findings)
    tests = read_results(catalog.root, results or [])
    notices = tagged.notices(catalog, tests)
    with progress_bar("Examples") as progress:
        rows = [row for row in slices.trace(catalog, name, tests, progress) if not status or row.status in statuses]
    if format == "json":
        print_json({"requirements": exports.as_json(catalog, rows), "notices": notices})
    else:
        as_text = exports.as_details if name else exports.as_overview
        print({"text": as_text, "csv": exports.as_csv, "markdown": exports.as_markdown}[format](catalog, rows))
    _warn(notices)
    if findings:
        print(*findings, "The matrix may be incomplete until that is mended.", sep="\n", file=sys.stderr)
        raise typer.Exit(1)


def review(
    ids: Annotated[list[str], typer.Argument(metavar="ID...", help="The requirements whose new wording is right.")],
    root: RootOption = None,
) -> None:
    """Accept the wording of reworded requirements.

    First see that their code and tests still fit: `hookbook trace ID` lists them.

    Example: hookbook review REQ-020-137
    """
    from hookbook.catalog.load import load_catalog
    from hookbook.trace import reviews

    for id, is_new in reviews.review(load_catalog(repository_root(root)), ids).items():
        print(f"Recorded {id} in {reviews.REVIEWS_PATH}" if is_new else f"{id} has not changed.")


def _warn(notices: list[str]) -> None:
    for notice in notices:
        print(notice, file=sys.stderr)

"""`check`, `test` and `sync`: the commands that keep a repository sound."""

import gc
import sys
from collections import Counter, defaultdict
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

import typer

from hookbook import UsageError
from hookbook.cli.shared import ClientOption, FormatOption, RootOption, print_json, progress_bar, repository_root
from hookbook.text import breakdown, count

if TYPE_CHECKING:
    from hookbook.evidence.results import Result


def check(root: RootOption = None, format: FormatOption = "text") -> None:
    """Check headers, tags, specs, rulings and generated files.

    Reports every problem as path:line. It only reads, and runs no hook.

    Example: hookbook check --format json
    """
    from msgspec.structs import asdict

    from hookbook.catalog.load import load_catalog
    from hookbook.repository import checks

    gc.set_threshold(50_000)  # nearly all that is read stays in use
    catalog = load_catalog(repository_root(root))
    findings, remarks = checks.check(catalog), checks.remarks(catalog)
    if format == "json":
        listed = [{**asdict(finding.location), "message": finding.message} for finding in findings]
        print_json({"findings": listed, **({"remarks": remarks} if remarks else {})})
    elif findings:
        print(*findings, f"{count(len(findings), 'problem')}.", sep="\n")
    else:
        read = {"hook": len(catalog.hooks), "requirement": len(catalog.requirements), "ruling": len(catalog.rulings)}
        print(f"No problems in {', '.join(count(number, noun) for noun, number in read.items())}.")
        for remark in remarks:
            print(f"Note: {remark}")
    raise typer.Exit(1 if findings else 0)


def test(
    hook: Annotated[str | None, typer.Argument(metavar="HOOK", help="Only this hook's examples.")] = None,
    python: Annotated[str | None, typer.Option(metavar="EXE", help="The interpreter for Python hooks.")] = None,
    client: ClientOption = "claude",
    root: RootOption = None,
    format: FormatOption = "text",
) -> None:
    """Run the documented examples through the hooks.

    Each hook runs as the client would run it, in a temporary home and project.
    An example's command is never executed.
    The examples run again under the team's policy, and so does each [[expect]] of the policy.
    With --client, each hook's examples then run in that client's dialect too.

    Example: hookbook test intercept_bash --python python3.9
    """
    from hookbook.catalog.load import load_hooks
    from hookbook.catalog.other_clients import gaps
    from hookbook.clients.known import OTHER_CLIENTS
    from hookbook.evidence.dialects import run_examples_in
    from hookbook.evidence.doubts import untried_events
    from hookbook.evidence.runner import run_examples

    catalog = load_hooks(repository_root(root))
    catalog.require_sound()
    name, other = catalog.hook(hook).name if hook else None, OTHER_CLIENTS.get(client)
    with progress_bar("Examples") as progress:
        run = partial(run_examples_in, other) if other else run_examples
        results = run(catalog, name, _interpreter(python), progress)
    for each in catalog.deployable_hooks:
        for gap in gaps(other, each) if other and name in (None, each.name) else ():
            print(f"{each.location}: warning: {gap}", file=sys.stderr if format == "json" else sys.stdout)
    if format == "json":
        print_json({"results": [_row(result) for result in results]})
    else:
        for each in catalog.deployable_hooks:
            if each.untestable and name in (None, each.name):
                print(f"{each.location}: note: {each.name} cannot be tested, since {each.untestable}")
            elif name in (None, each.name) and (events := untried_events(each, catalog.rules_of(each))):
                print(f"{each.location}: note: no example tries {each.name} on {', '.join(events)}")
        _print_results(results)
    raise typer.Exit(1 if any(result.outcome == "failed" for result in results) else 0)


def sync(root: RootOption = None) -> None:
    """Rewrite the generated files that are committed.

    Run it after changing a header or hooks/policy.toml.

    Example: hookbook sync
    """
    from hookbook.catalog.load import load_hooks
    from hookbook.repository import generated

    catalog = load_hooks(repository_root(root))
    lines = (f"{'Wrote' if (catalog.root / path).exists() else 'Removed'} {path}" for path in generated.sync(catalog))
    print("\n".join(lines) or "The generated files are up to date.")


def _interpreter(command: str | None) -> str:
    from hookbook.staging.interpreters import inspect_python

    if command is None:
        return sys.executable
    if (interpreter := inspect_python(command)) is None:
        raise UsageError(f"--python {command} is not a Python 3 that starts; give the path of one")
    return interpreter.path


def _row(result: "Result") -> dict[str, Any]:
    example, answer, override = result.example, result.answer, result.override
    return {
        "id": example.id,
        "hook": example.hook,
        "rule": example.rule,
        "kind": example.kind,
        "example": example.text,
        "scene": [str(phrase) for phrase in example.scene.phrases],
        "path": example.location.path,
        "line": example.location.line,
        "outcome": result.outcome,
        "verdict": answer.verdict if answer else None,
        "message": answer.message if answer else "",
        "new_input": answer.new_input if answer else None,
        "problem": result.problem,
        "warning": result.warning,
        "under_policy": override
        and {"verdict": override.answer.verdict, "message": override.answer.message, "because": override.cause},
    }


def _print_results(results: "list[Result]") -> None:
    warnings = {(result.example.hook, result.warning): result for result in reversed(results) if result.warning}
    for result in reversed(warnings.values()):
        print(f"{result.example.location}: warning: {result.warning}")
    _print_overrides(results)
    for result in results:
        if result.outcome == "failed":
            print(result)
    outcomes = Counter(result.outcome for result in results)
    tally = breakdown(sorted(outcomes.items()))
    print(f"{count(len(results), 'example')}: {tally}." if results else "There are no examples to run.")


def _print_overrides(results: "list[Result]") -> None:
    """One line for the examples of a rule that the policy changes in the same way."""
    alike = defaultdict(list)
    for result in results:
        if result.override and result.example.kind != "instead":  # Advice that does not work has its warning.
            alike[result.example.hook, result.example.rule, str(result.override)].append(result.example)
    for (_, _, happens), (first, *others) in alike.items():
        more = f" (and {len(others)} more of this rule)" if others else ""
        print(f"{first.location}: note: under the team's policy, {first.id} {happens}{more}")

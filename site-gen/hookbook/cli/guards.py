"""`pause`, `resume` and `log`: the commands for the moment when a deployed guard is wrong."""

import sys
from pathlib import Path
from typing import Annotated, NoReturn

import typer

from hookbook import HookbookError, UsageError
from hookbook.cli.shared import FormatOption, RootOption, print_json, set_name_at
from hookbook.text import count, toml, visible


def pause(
    name: Annotated[str, typer.Argument(metavar="HOOK[/RULE]", help="A hook, or a rule as a refusal names it.")],
    duration: Annotated[str, typer.Option("--for", metavar="TIME", help="Such as 90s, 30m or 2h; 1d at most.")] = "30m",
    root: RootOption = None,
) -> None:
    """Switch a deployed hook, or one of its rules, off for a while.

    It takes effect on the next call and ends by itself. A locked hook cannot be paused.
    The shipped guards refuse this command to the agent, so run it in a terminal of your own.

    Example: hookbook pause intercept_bash/delete --for 30m
    """
    _on_deployed_copies(root, "pause", f"--for={duration}", "--", name)


def resume(
    name: Annotated[str | None, typer.Argument(metavar="[HOOK[/RULE]]", help="By default, all that is paused.")] = None,
    root: RootOption = None,
) -> None:
    """End a pause before its time.

    Example: hookbook resume intercept_bash
    """
    _on_deployed_copies(root, "resume", *(("--", name) if name else ()))


def _on_deployed_copies(root: Path | None, *arguments: str) -> NoReturn:
    from hookbook.deploy.status.pauses import deployed_copies, run_script

    copies = deployed_copies(set_name_at(root), Path.cwd())
    if not copies:
        raise HookbookError("no hooks are deployed for this folder; `hookbook status` shows what a session here gets")
    done = run_script(copies, *arguments)
    print(visible(done.stdout), end="")
    print(visible(done.stderr), end="", file=sys.stderr)
    raise typer.Exit(done.returncode)


def log(
    example: Annotated[int | None, typer.Option(min=1, metavar="N", help="Print entry N as an example.")] = None,
    limit: Annotated[int, typer.Option("--limit", "-n", min=1, metavar="N", help="How many entries to show.")] = 20,
    format: FormatOption = "text",
) -> None:
    """Show the latest refusals and prompts. Entry 1 is the newest.

    The hooks keep this log if the policy has `log = true`. Tokens are masked, and nothing is sent anywhere.

    Example: hookbook log --example 1
    """
    from msgspec import to_builtins

    from hookbook.deploy.status.pauses import every_layout
    from hookbook.replay.log import as_example, caveats, entry_lines, read_log
    from hookbook.shipped import SHIPPED

    entries = read_log(layout.marks.parent for layout in every_layout(SHIPPED))
    numbered = list(enumerate(entries[:limit], 1))
    if example is not None:
        if example > len(entries):
            raise UsageError(f"there is no entry {example}; the log has {len(entries) or 'none'}")
        entry = entries[example - 1]
        print(toml(as_example(entry)))
        advice = f"If {visible(entry.name)} was wrong, add this to the rule's `passes`, and run `hookbook test`."
        print(advice, *caveats(entry), sep="\n", file=sys.stderr)
    elif format == "json":
        print_json({"entries": [{"number": n, **to_builtins(each), "time": each.moment} for n, each in numbered]})
    elif entries:
        print(*("\n".join(entry_lines(*each)) for each in reversed(numbered)), sep="\n\n")
        if len(entries) > limit:
            print(f"\n{count(len(entries) - limit, 'older call')} not shown; see --limit.")
    else:
        print("The log is empty. The hooks keep one once they are deployed with `log = true` in hooks/policy.toml.")

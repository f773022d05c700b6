"""`init`, `new`, `adopt` and `upgrade`: the commands that write a team's files for it."""

import os
import shlex
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hookbook.cli.shared import FormatOption, RootOption, print_json, progress_bar, repository_root
from hookbook.text import breakdown, count, hanging, visible

if TYPE_CHECKING:
    from hookbook.scaffold.adopt.adoption import Adoption

_DONE = {
    **dict.fromkeys(("", "available"), "Already adopted {original} as {path}"),
    "taken": "Updated {path} from {original}",
    "kept": "Kept {path}, which differs from {original}",
}
_LEFT = {
    "scoped": "Hooks of an agent, a skill or a command, which stay there",
    "missing": "Registrations whose script is missing",
    "unsupported": "What cannot be adopted",
    "unregistered": "Other scripts",
}
_ADVICE_ON_KEPT = {
    ".gitignore": "; have it ignore /build/, /site/ and __pycache__/",
    ".gitattributes": "; `hookbook upgrade` adds the line that marks hooklib as generated",
}


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Made if it does not exist.")],
    empty: Annotated[bool, typer.Option("--empty", help="Leave out the shipped hooks.")] = False,
    name: Annotated[
        str | None,
        typer.Option("--name", metavar="NAME", help="Of the plugin and the deployed folder. By default, DIR's."),
    ] = None,
) -> None:
    """Start a team's own hook repository.

    It gets the shipped hooks, hooklib, a site and a CI workflow. No file is overwritten.

    Example: hookbook init team-hooks
    """
    from hookbook.scaffold import init as starting

    started = starting.init(folder, name, empty=empty)
    print(f"Started {started.name} in {folder}, {'with no hooks' if empty else 'with the shipped hooks'}.")
    for path in started.kept:
        print(f"Kept your {path}{_ADVICE_ON_KEPT.get(path, '')}.")
    if not started.source:
        print("For CI, set the repository variable HOOKBOOK_SOURCE to the git URL that you install hookbook from.")
    if not empty:
        print('For far fewer prompts, put presets = ["everyday"] at the top of hooks/policy.toml.')
        print("That trusts each project's own tests, linters and builds, and approves committing.")
    steps = "hookbook new NAME, or hookbook adopt PATH" if empty else "hookbook test && hookbook deploy"
    print(f"Next: cd {shlex.quote(str(folder))}, then {steps}")


def _events(incomplete: str) -> list[str]:
    from hookbook.clients.claude_code.events import EVENTS

    return [event for event in EVENTS if event.startswith(incomplete)]


def _types(incomplete: str) -> list[str]:
    from hookbook.catalog.schema import HEADER

    return [type for type in HEADER["type"].choices if type.startswith(incomplete)]


def new(
    name: Annotated[str, typer.Argument(metavar="NAME", help="The hook's name.")],
    event: Annotated[
        str | None, typer.Option("--event", metavar="EVENT", help="By default, PreToolUse.", autocompletion=_events)
    ] = None,
    type: Annotated[
        str | None,
        typer.Option(
            "--type",
            metavar="TYPE",
            help="block, approve, context, feedback or observe. By default, the usual one for the event.",
            autocompletion=_types,
        ),
    ] = None,
    matcher: Annotated[
        str | None, typer.Option("--matcher", metavar="MATCHER", help="For a tool call, Bash by default.")
    ] = None,
    root: RootOption = None,
) -> None:
    """Write a working hook with a header, a requirement and examples.

    Its one rule is harmless, and there to be replaced. No file is overwritten.

    Example: hookbook new no_secrets --event UserPromptSubmit --type block
    """
    from hookbook.catalog.load import load_catalog
    from hookbook.scaffold.new import new_hook

    written = new_hook(load_catalog(repository_root(root)), name, event, type, matcher)
    print(*(f"Wrote {path}" for path in written), sep="\n")
    print(f"Next: put your own rule in both, then hookbook sync && hookbook test {Path(written[0]).stem}")


def adopt(
    path: Annotated[
        Path,
        typer.Argument(
            metavar="PATH", help="A settings file, a plugin, a marketplace, a folder with one of them, or a script."
        ),
    ],
    update: Annotated[
        bool, typer.Option("--update", help="Take in newer code for the hooks that were adopted before.")
    ] = False,
    root: RootOption = None,
    format: FormatOption = "text",
) -> None:
    """Copy existing hooks into the repository, each with a drafted header.

    Nothing is run, and the originals stay as they are. The copies are drafts until you change their status.
    An update keeps your headers, and never overwrites code that you have edited.
    Exits with 1 if there was nothing to adopt.

    Example: hookbook adopt ~/.claude/settings.json
    """
    from hookbook.catalog.load import load_hooks
    from hookbook.scaffold.adopt import adoption

    result = adoption.adopt(load_hooks(repository_root(root)), path, update=update)
    if format == "json":
        print_json(result)
    else:
        _print_adoption(result, path)
    raise typer.Exit(0 if result.adopted else 1)


def upgrade(
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show what would be done, and change nothing.")] = False,
    restore: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Give up your edit or deletion of this copied file. May be repeated."),
    ] = None,
    root: RootOption = None,
) -> None:
    """Bring the copied hooklib and hooks up to the installed version.

    A file that you have edited or deleted is left as it is, with a diff.
    The examples are run on the result first. If the hooks would not work, nothing is written.

    Example: hookbook upgrade --dry-run
    """
    from hookbook.scaffold.upgrade import apply_upgrade, plan_upgrade, require_working

    folder = repository_root(root)
    # A path is taken from here or, as this command prints it, from the root.
    paths = [os.path.relpath(path, folder) if path.exists() else path.as_posix() for path in restore or ()]
    plan = plan_upgrade(folder, paths)
    for step in sorted(plan.steps, key=lambda step: step.action == "kept"):
        print(f"{step.action:<8} {step.path}" + (f": {step.why}" if step.why else ""))
        print(step.diff, end="\n\n" if step.diff else "")
    with progress_bar("Examples") as progress:
        require_working(plan, progress)
    if not dry_run:
        apply_upgrade(plan)
    actions = Counter(step.action for step in plan.steps)
    done = breakdown(sorted(actions.items())) or "all up to date"
    print(f"{'Dry run for' if dry_run else 'Copies of'} hookbook {plan.record.version}: {done}.")
    if actions.keys() - {"kept"} and not dry_run:
        print("Next: hookbook replay --against HEAD && hookbook deploy")


def _print_adoption(result: "Adoption", path: Path) -> None:
    shown: set[str] = set()
    for hook in result.adopted:
        listed = ", ".join(hook.files) if len(hook.files) <= 6 else count(len(hook.files), "other file")
        files = f", with {listed}" if hook.files and hook.update != "kept" else ""
        said = _DONE[hook.update] if hook.earlier else "Adopted {original} as {path}"
        print(visible(said.format(original=hook.original, path=hook.path) + files))
        # The hooks of one plugin often lack the same things.
        repeated = [note for note in hook.notes if note in shown] if len(hook.files) > 6 else []
        for note in (note for note in hook.notes if note not in repeated):
            print(hanging("  note: ", note))
        if repeated:
            print(f"  and {count(len(repeated), 'note')} as above")
        shown.update(hook.notes)
        if hook.diff:
            print(visible(hook.diff))
    for kind, title in _LEFT.items():
        if lines := [hanging("  ", f"{left.where}: {left.why}") for left in result.left if left.kind == kind]:
            print(f"\n{title}", *lines, sep="\n")
    if updated := sum(hook.update == "taken" for hook in result.adopted):
        print(f"\n{count(updated, 'hook')} updated. Read the change with `git diff`, then run `hookbook test`.")
    if drafts := sum(not hook.earlier for hook in result.adopted):
        print(
            f"\n{count(drafts, 'draft')}. In each header, check `summary` and `type`, add a [[rule]] with examples, "
            'and set status = "active". Then: hookbook sync && hookbook test'
        )
    elif not result.adopted:
        gap = "\n" if result.left else ""
        print(f"{gap}Found no hook to adopt in {path}.")

"""Whether a registered hook is live: its exact command answers one of its own examples correctly."""

import os
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from hookbook import traces
from hookbook.catalog.examples import call_of
from hookbook.catalog.load import load_hooks
from hookbook.catalog.model import VERDICT_OF_KIND, Config, Example, Hook, Rule, Trigger
from hookbook.catalog.registration import Registration
from hookbook.clients.claude_code.hooks_table import Entry
from hookbook.clients.claude_code.matchers import fires
from hookbook.deploy.layout import PORTABLE_PYTHON
from hookbook.deploy.status.survey import Installation
from hookbook.evidence.calls import call_hook
from hookbook.evidence.expectations import unmet
from hookbook.staging.interpreters import inspect_python
from hookbook.staging.workspace import temporary_folder


def deployed_hooks(folder: Path, name: str) -> dict[str, Hook]:
    """The headers in a deployed copy, which may be older than the repository's, or outlive it."""
    with temporary_folder() as root:
        Path(root, "hooks").symlink_to(folder)
        return load_hooks(Path(root), Config(name)).hooks


def missing_program(argv: Sequence[str]) -> str | None:
    return None if shutil.which(argv[0]) else argv[0]


def missing_script(argv: Sequence[str], filename: str) -> str | None:
    return next((word for word in argv if Path(word).name == filename and not os.path.isfile(word)), None)


@traces(spec="030", story="US-006", reqs=["REQ-030-014"])
def probe(installation: Installation, hook: Hook) -> str | None:
    """Why the hook is not live; empty if it is, and None if it has no example to try."""
    entries = installation.entries_of(hook.filename)
    registered = {(entry.event, entry.matcher) for entry in entries if "if" not in entry.handler}
    if lost := next((on for on in hook.on if (on.event, on.matcher) not in registered), None):
        return f"its registration for {f'{lost.event} {lost.matcher}'.strip()} was removed, changed or given an `if`"
    cases = [
        (rule, e) for kinds in (VERDICT_OF_KIND, ["passes"]) for rule in hook.rules for e in rule.examples_of(*kinds)
    ]
    if not cases:
        return None
    problems = [_try(installation, entry, *case) for entry in entries if (case := next(_firing(entry, cases), None))]
    return next(filter(None, problems), "") if problems else "no registration fires on any of its examples"


def _firing(entry: Entry, cases: list[tuple[Rule, Example]]) -> Iterator[tuple[Rule, Example]]:
    for rule, example in cases:
        if fires(entry.event, entry.matcher, call_of(example.event, example.tool, example.input)):
            yield rule, example


def _try(installation: Installation, entry: Entry, rule: Rule, example: Example) -> str:
    program, *arguments = installation.argv(entry)
    if program == PORTABLE_PYTHON and (python := inspect_python(program)):
        program = python.path  # A version manager's shim may need the real home to find it.
    timeout = entry.handler.get("timeout")
    timeout = timeout if isinstance(timeout, int | float) and timeout > 0 else None
    trigger = Trigger(entry.event, entry.matcher, timeout, (), entry.handler.get("async") is True, example.location)
    # A header's example holds under the default settings, whatever the team has changed.
    answer = call_hook(Registration(trigger, (program, *arguments)), example, "defaults")
    problem = unmet(rule, example, answer)
    return problem and f"on its example `{example.label}`, {problem}"

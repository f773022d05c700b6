"""Turning a header's triggers into the registrations that the client runs."""

from collections.abc import Iterable, Iterator

from hookbook import traces
from hookbook.catalog.launcher import launcher_arguments
from hookbook.catalog.model import Hook
from hookbook.clients.claude_code.hooks_table import HooksTable, Registration, command_handler, write_table

PORTABLE_PYTHON = "python3"  # for what is committed: found on each machine's PATH
PYTHON_OPTIONS = ("-I", "-S")


@traces(spec="010", story="US-001", reqs=["REQ-010-013"])
def registrations(hook: Hook, python: str, folder: str) -> Iterator[Registration]:
    """A registration for each entry of `on`, for a copy of the hook in `folder`.

    `folder` may start with `${CLAUDE_PLUGIN_ROOT}` or `${CLAUDE_PROJECT_DIR}`; the client does not expand `~`.
    `python` runs plain Python hooks, and replaces a runner named `python3`.
    """
    program, *options = hook.runner or (PORTABLE_PYTHON, *PYTHON_OPTIONS)
    if hook.launcher:
        command = [python, *PYTHON_OPTIONS, *launcher_arguments(hook, (program, *options), folder)]
    else:
        command = [python if program == PORTABLE_PYTHON else program, *options, f"{folder}/{hook.filename}"]
    for on in hook.on:
        argv = [*command, *on.args]
        handler = command_handler(on.event, argv, on.timeout, is_async=on.is_async, fails_closed=hook.fails_closed)
        yield Registration(on.event, on.matcher, handler)


def hooks_table(hooks: Iterable[Hook], python: str, folder: str) -> HooksTable:
    return write_table(each for hook in hooks for each in registrations(hook, python, folder))

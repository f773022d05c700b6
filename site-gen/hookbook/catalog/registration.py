"""Turning a header's triggers into the registrations that the client runs."""

from collections.abc import Iterable, Iterator

from hookbook import traces
from hookbook.catalog.launcher import launcher_arguments
from hookbook.catalog.model import Hook, Trigger
from hookbook.catalog.schema import TRIGGER_FIELDS
from hookbook.clients.claude_code.hooks_table import (
    HooksTable,
    Registration,
    command_handler,
    failing_closed,
    write_table,
)
from hookbook.clients.claude_code.settings import Json

PORTABLE_PYTHON = "python3"  # for what is committed: found on each machine's PATH
PYTHON_OPTIONS = ("-I", "-S")


@traces(spec="010", story="US-001", reqs=["REQ-010-013"])
@traces(spec="012", story="US-027", reqs=["REQ-012-270", "REQ-012-274"])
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
        registration = Registration(on.event, on.matcher, _handler(hook.handler or command_handler(command), on))
        yield failing_closed(registration) if hook.fails_closed else registration


def _handler(shared: Json, on: Trigger) -> Json:
    """The entry of `on` has the last word on each field that it can hold."""
    handler = {key: value for key, value in shared.items() if key not in TRIGGER_FIELDS}
    if on.args:
        handler["args"] = [*handler.get("args", ()), *on.args]
    fields = {"timeout": on.timeout, "async": on.is_async, **on.fields}
    return handler | {key: value for key, value in fields.items() if value}


def hooks_table(hooks: Iterable[Hook], python: str, folder: str) -> HooksTable:
    return write_table(each for hook in hooks for each in registrations(hook, python, folder))

"""One call of a registered command on one example."""

import json
from typing import Literal

from msgspec.structs import replace

from hookbook import HookbookError, traces
from hookbook.catalog.model import Example, ExampleFile
from hookbook.catalog.registration import Registration
from hookbook.clients.claude_code.answers import Answer, read_answer
from hookbook.clients.claude_code.payloads import make_payload
from hookbook.clients.process import run_process
from hookbook.staging.workspace import SHOWN_HOME, Workspace, workspace

# What hooklib runs under: the header's defaults, the team's policy without trials, or the policy as it is.
Probe = Literal["defaults", "policy", "deployed"]

LONGEST_WAIT = 30  # seconds; the client's default of ten minutes would stall a test run


@traces(spec="015", story="US-002", reqs=["REQ-015-001", "REQ-015-009", "REQ-015-014"])
def call_hook(registration: Registration, example: Example, probe: Probe) -> Answer:
    """Hand the example to the command as an event, in a new home and project. The example itself is never executed."""
    trigger = registration.trigger
    with workspace() as space:
        payload = make_payload(
            example.event,
            example.tool,
            example.input,
            cwd=str(space.project),
            home=str(space.home),
            matcher=trigger.matcher,
        )
        try:
            _prepare(space, example)
        except HookbookError as error:
            return Answer("error", f"was not run: {error}")
        argv = [word.replace("${CLAUDE_PROJECT_DIR}", str(space.project)) for word in registration.argv]
        stdin = json.dumps({**payload, "hookbook_probe": probe}, ensure_ascii=False).encode()
        timeout = trigger.timeout or LONGEST_WAIT
        exit = run_process(argv, stdin, space.project, space.environment(), timeout)
    answer = read_answer(example.event, exit, is_async=trigger.is_async)
    return with_path(with_path(answer, str(space.home), SHOWN_HOME), str(space.home.parent / "tmp"), "/tmp")


def with_path(answer: Answer, temporary: str, stable: str) -> Answer:
    """The answer as it would read on any machine and in any run."""
    message, context = (text.replace(temporary, stable) for text in (answer.message, answer.context))
    return replace(answer, message=message, context=context)


def _prepare(space: Workspace, example: Example) -> None:
    for file in example.files:
        space.create(file)
    # After a Write the file is there.
    path, content = example.input.get("file_path"), example.input.get("content", "")
    was_written = (example.event, example.tool) == ("PostToolUse", "Write")
    if was_written and isinstance(path, str) and space.absolute(path).is_relative_to(space.home):
        space.create(ExampleFile(path, str(content)))

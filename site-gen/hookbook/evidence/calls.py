"""Starting a hook as a process, on one example or one past call."""

import json
from typing import Literal

from hookbook import HookbookError, traces
from hookbook.catalog.model import Example, ExampleFile
from hookbook.clients.claude_code.answers import Answer, read_answer
from hookbook.clients.claude_code.hooks_table import Registration
from hookbook.clients.claude_code.payloads import make_payload
from hookbook.clients.claude_code.places import PROJECT_DIR
from hookbook.clients.process import run_process
from hookbook.staging.workspace import SHOWN_HOME, Workspace, workspace

# What hooklib runs under: the header's defaults, the team's policy without trials, or the policy as it is.
Probe = Literal["defaults", "policy", "deployed"]

_LONGEST_WAIT = 30  # seconds; the client's default of ten minutes would stall a test run


def ask_process(registration: Registration, payload: str, space: Workspace, project: str) -> Answer:
    """Start the registered command in the workspace as the client would, and read its answer."""
    argv = [word.replace(PROJECT_DIR, project) for word in registration.argv]
    timeout = registration.timeout or _LONGEST_WAIT
    exit = run_process(argv, payload.encode(), space.project, space.environment(project), timeout)
    return read_answer(registration.event, exit, is_async=registration.is_async)


@traces(spec="015", story="US-002", reqs=["REQ-015-001", "REQ-015-009", "REQ-015-014"])
def call_hook(registration: Registration, example: Example, probe: Probe) -> Answer:
    """Hand the example to the command as a payload, in a new home and project. The example itself is never executed."""
    with workspace() as space:
        try:
            _prepare(space, example)
        except HookbookError as error:
            return Answer("error", f"was not run: {error}")
        home, project, matcher = str(space.home), str(space.project), registration.matcher
        payload = make_payload(example.event, example.tool, example.input, cwd=project, home=home, matcher=matcher)
        text = json.dumps({**payload, "hookbook_probe": probe}, ensure_ascii=False)
        answer = ask_process(registration, text, space, project)
    # As it would read on any machine and in any run.
    return answer.edited(lambda said: said.replace(home, SHOWN_HOME).replace(str(space.home.parent / "tmp"), "/tmp"))


def _prepare(space: Workspace, example: Example) -> None:
    for file in example.files:
        space.create(file)
    # After a Write the file is there.
    path, content = example.input.get("file_path"), example.input.get("content", "")
    was_written = (example.event, example.tool) == ("PostToolUse", "Write")
    if was_written and isinstance(path, str) and space.absolute(path).is_relative_to(space.home):
        space.create(ExampleFile(path, str(content)))

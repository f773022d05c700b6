"""Starting a hook as a process, on one example or one past call."""

import json
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Literal

from hookbook import HookbookError, traces
from hookbook.catalog.examples import is_in_home
from hookbook.catalog.model import Example, ExampleFile
from hookbook.clients.claude_code.answers import Answer, read_answer
from hookbook.clients.claude_code.hooks_table import Registration
from hookbook.clients.claude_code.payloads import make_payload
from hookbook.clients.claude_code.places import PROJECT_DIR
from hookbook.clients.process import run_process
from hookbook.staging.workspace import SHOWN_HOME, Workspace, workspace

# What hooklib runs under: the header's defaults, the team's policy without trials, or the policy as it is.
Probe = Literal["defaults", "policy", "deployed"]

LONGEST_WAIT = 30  # seconds; the client's default of ten minutes would stall a test run


def ask_process(registration: Registration, payload: str, space: Workspace, project: str) -> Answer:
    """Start the registered command in the workspace as the client would, and read its answer."""
    argv = [word.replace(PROJECT_DIR, project) for word in registration.argv]
    timeout = registration.timeout or LONGEST_WAIT
    exit = run_process(argv, payload.encode(), space.project, space.environment(project), timeout)
    return read_answer(registration.event, exit, is_async=registration.is_async)


def call_hook(registration: Registration, example: Example, probe: Probe) -> Answer:
    [answer] = call_each([registration], example, probe)
    return answer


@traces(spec="015", story="US-002", reqs=["REQ-015-001", "REQ-015-009"])
def call_each(registrations: Iterable[Registration], example: Example, probe: Probe) -> list[Answer]:
    """Hand the example to each command as a payload, in a new home and project. The example is never executed."""
    waiting, answers = deque(registrations), []
    try:
        while waiting:
            with scene_of(example) as space:
                # Making the folders costs a third as much as a shell script, so those left untouched serve again.
                untouched = space.listing() if len(waiting) > 1 and not files_of(example) else None
                while waiting:
                    registration = waiting.popleft()
                    payload = payload_of(example, probe, registration.matcher, space)
                    answers.append(portable(ask_process(registration, payload, space, str(space.project)), space))
                    if untouched is None or space.listing() != untouched:
                        break
    except HookbookError as error:
        answers += [Answer("error", f"was not run: {error}")] * len(waiting)
    return answers


@contextmanager
def scene_of(example: Example) -> Iterator[Workspace]:
    """A new home and project that hold what the example needs."""
    with workspace() as space:
        for file in files_of(example):
            space.create(file)
        yield space


def files_of(example: Example) -> tuple[ExampleFile, ...]:
    """Those that it lists and, after a Write in the temporary home, the file that was written."""
    path, content = example.input.get("file_path"), example.input.get("content", "")
    was_written = (example.event, example.tool) == ("PostToolUse", "Write")
    if was_written and isinstance(path, str) and is_in_home(path):
        return (*example.files, ExampleFile(path, str(content)))
    return example.files


def payload_of(example: Example, probe: Probe, matcher: str, space: Workspace) -> str:
    home, project = str(space.home), str(space.project)
    payload = make_payload(example.event, example.tool, example.input, cwd=project, home=home, matcher=matcher)
    return json.dumps({**payload, "hookbook_probe": probe}, ensure_ascii=False)


@traces(spec="015", story="US-002", reqs=["REQ-015-014"])
def portable(answer: Answer, space: Workspace) -> Answer:
    """As it would read on any machine and in any run."""
    if not (answer.message or answer.context):
        return answer
    home, temporary = str(space.home), str(space.home.parent / "tmp")
    return answer.edited(lambda said: said.replace(home, SHOWN_HOME).replace(temporary, "/tmp"))

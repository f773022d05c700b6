"""The launcher, which puts a hook that is not built on hooklib under the team's policy (RUL-086).

It is started as `.launch.py SCRIPT WORD…`. The words are the hook's command line, with the script's path or `{}`.
"""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]  # `signal` imports `enum`
import os
import sys

from ..model import quick_json
from ..model.tags import traces
from . import put_event_back
from .activity import describe_failure
from .event import Event
from .policy import Answer
from .protocol import begin_call, hook_name, keep_log, read_payload, respond, translation_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn

    from .script_output import ScriptOutput

_NOT_STARTED = 127  # as a shell has it


@traces(spec="056", story="US-360", reqs=["REQ-056-360", "REQ-056-361", "REQ-056-362", "REQ-056-364"])
def launch() -> NoReturn:
    filename, *command = sys.argv[1:]
    script = os.path.join(os.path.dirname(sys.argv[0]), filename)
    position = next(index for index, word in enumerate(command) if word in ("{}", script))
    command[position], arguments = script, command[position + 1 :]
    if command[0] == "python3":
        command[0] = sys.executable
    hook, payload = hook_name(filename), read_payload()
    if payload is None:
        _become(command)
    if translation_of(payload):
        from .script_calls import ask_script

        sys.exit(respond(lambda *asked: ask_script(hook, command, *asked), hook, payload, arguments))
    event = Event(payload)
    try:
        policy = begin_call(hook, payload, event.places.config)
    except Exception as error:
        print(f"hooklib: internal error in {hook}: {describe_failure(error)}", file=sys.stderr, flush=True)
        _become(command)  # The script is still a guard without the policy.
    if policy.is_off:
        sys.exit(0)
    if not (policy.on_trial or policy.trial_rules or policy.verdicts or policy.logs or policy.is_rewriting_script):
        _become(command)
    output = _overhear(command)
    said = output.decision(hook, event.name, policy.entry.get("phrases", {}))
    answer = policy.settle(lambda event, settings: said, event)
    if said is None and policy.on_trial:
        output.stdout = b""  # It may hold a changed input, for example.
    elif answer.decision is said and policy.is_rewriting_script and (new_input := output.new_input(event.name)):
        from .rewrites import stopped_by_set

        answer.decision = stopped_by_set(said, new_input, event, policy) or said
    status = _relay(output) if answer.decision is said else _answer_instead(hook, event, answer)
    keep_log(policy, event, answer, event.places.config)
    _end(status)


def _become(command: list[str]) -> NoReturn:
    """With the script in this very process, nothing stands between it and the client."""
    put_event_back()
    for ignored_by_python in (_signal.SIGPIPE, _signal.SIGXFSZ):
        _signal.signal(ignored_by_python, _signal.SIG_DFL)
    try:
        os.execvp(command[0], command)
    except OSError as error:
        _give_up(command, error)


def _overhear(command: list[str]) -> ScriptOutput:
    from subprocess import PIPE, Popen

    from .script_output import ScriptOutput

    put_event_back()
    try:
        script = Popen(command, stdout=PIPE, stderr=PIPE)
    except OSError as error:
        _give_up(command, error)
    for ending in (_signal.SIGTERM, _signal.SIGINT, _signal.SIGHUP):
        _signal.signal(ending, lambda number, frame: script.send_signal(number))
    stdout, stderr = script.communicate()
    return ScriptOutput(script.returncode, stdout, stderr)


def _give_up(command: list[str], error: OSError) -> NoReturn:
    print(f"hooklib: cannot start `{command[0]}`: {error.strerror}", file=sys.stderr)
    sys.exit(_NOT_STARTED)


def _relay(output: ScriptOutput) -> int:
    for stream, content in ((sys.stdout, output.stdout), (sys.stderr, output.stderr)):
        stream.buffer.write(content)
        stream.flush()
    return output.status


def _answer_instead(hook: str, event: Event, answer: Answer) -> int:
    from ..clients.claude_code import render

    if rendered := render(hook, event.name, answer.decision, answer.on_trial):
        print(quick_json.dumps(rendered), flush=True)
    return 0


def _end(status: int) -> NoReturn:
    """A negative status is the signal that ended the script."""
    if status < 0:
        if -status != _signal.SIGKILL:
            _signal.signal(-status, _signal.SIG_DFL)
        os.kill(os.getpid(), -status)
    sys.exit(status)

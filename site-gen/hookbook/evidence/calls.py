"""Starting a hook as a process, on one example or one past call."""

import json
import os
import re
import shutil
import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal, NamedTuple

from msgspec.structs import replace

from hookbook import HookbookError, traces
from hookbook.catalog.model import Example, Hook, Rule
from hookbook.catalog.scene import Call
from hookbook.clients.claude_code.answers import Answer, read_answer, strictest
from hookbook.clients.claude_code.events import MADE_UP_ID
from hookbook.clients.claude_code.hooks_table import Registration
from hookbook.clients.claude_code.payloads import make_payload
from hookbook.clients.process import Exit, run_process
from hookbook.evidence.effects import demanded_files, unmet_act, unmet_effects
from hookbook.staging.scenery import environment_for, set_scene, take_started
from hookbook.staging.workspace import Workspace, workspace

# What hooklib runs under: the header's defaults, the team's policy without trials, or the policy as it is.
Probe = Literal["defaults", "policy", "deployed"]
Asked = Sequence[tuple[Hook, Registration]]
Firing = Callable[[Mapping[str, Any]], Asked]  # the registrations that run on a call, with their hooks

LONGEST_WAIT = 30  # seconds; the client's default of ten minutes would stall a test run
_CLOCK_TICK = 0.02  # seconds, after which a file that is written again is sure to have a new time
# How bash, dash and env say that a program is missing.
_NOT_FOUND = re.compile(
    r"^(?:.*?: (?:line )?\d+|\S*sh): (?:exec: )?([\w.+-]+): (?:command )?not found$"
    r"|^\S*env: \W?([\w.+-]+)\W?: No such file or directory$",
    re.MULTILINE,
)
# How bash and dash say that they cannot read a script. They then exit with 2, which is also the status of a refusal.
_SYNTAX_ERROR = re.compile(r"^.*: (?:line )?\d+: (?:[Ss]yntax error|unexpected EOF).*", re.MULTILINE)


class Played(NamedTuple):
    answers: list[Answer]  # one for each registration that fires on the example's own call
    unmet_effects: str = ""

    @property
    def answer(self) -> Answer:
        """What the client makes of them. A rewrite holds beside any other answer but a denial."""
        prevailing = strictest(self.answers or [Answer("passthrough")])
        rewrites = [answer.new_input for answer in self.answers if answer.new_input is not None]
        return replace(prevailing, new_input=rewrites[-1]) if rewrites and prevailing.verdict != "deny" else prevailing


def as_documented(rule: Rule) -> Probe:
    """The probe that a rule's examples describe. A team rule is not among the defaults."""
    return "policy" if rule.is_team_rule else "defaults"


def ask_process(registration: Registration, payload: str, space: Workspace, project: str) -> Answer:
    """Start the registered command in the workspace as the client would, and read its answer."""
    exit = start(registration, payload, space.project, space.environment(project))
    return read_answer(registration.event, exit, is_async=registration.is_async)


@traces(spec="015", story="US-002", reqs=["REQ-015-001", "REQ-015-009", "REQ-015-206"])
def play(firing: Firing, example: Example, probe: Probe, staged: Path | None = None) -> Played:
    """Hand the example's earlier events, and then its own, to the hooks in one new home. It is never executed.

    With `staged`, the folder that the hooks are registered in, what they write beside their scripts stays out of it.
    """

    def answers(call: Call, space: Workspace) -> list[Answer]:
        return [_ask(*asked, call, example, probe, space, staged) for asked in firing(call.matched)]

    return play_scene(example, answers, len(firing(example.call)))


def play_scene(example: Example, answers: Callable[[Call, Workspace], list[Answer]], count: int = 1) -> Played:
    """`answers` puts one call to the hooks. A failure before the example's own call is given `count` times."""
    try:
        with workspace() as space:
            set_scene(space, example.scene)
            for call in example.scene.before:
                let_happen(call, space)
                if crash := next((each for each in answers(call, space) if each.verdict == "error"), None):
                    failure = Answer("error", f"failed on `{call.text}` in `before`, where it {crash.message}")
                    return Played([failure] * count)
            take_started(space)
            let_happen(example.own_call, space)
            if earlier := demanded_files(example.effects, space):
                time.sleep(_CLOCK_TICK)
            own = answers(example.own_call, space)
            return Played(own, unmet_effects(example.effects, space) or unmet_act(example, earlier, space))
    except HookbookError as error:
        return Played([_not_run(error)] * count)


def call_each(asked: Asked, example: Example, probe: Probe, staged: Path) -> list[Answer]:
    """Hand the example's own call to each command, each time in a scene that no hook has changed."""
    waiting, answers = deque(asked), []
    try:
        while waiting:
            with scene_of(example) as space:
                # Making the folders costs a third as much as a shell script, so those left untouched serve again.
                is_empty = example.scene.is_bare and not example.own_call.written
                if any(may_write(hook) for hook, _ in waiting):
                    space.own_copy(staged)
                untouched = space.listing() if len(waiting) > 1 and is_empty else None
                while waiting:
                    answers.append(_ask(*waiting.popleft(), example.own_call, example, probe, space, staged))
                    if untouched is None or space.listing() != untouched:
                        break
    except HookbookError as error:
        answers += [_not_run(error)] * len(waiting)
    return answers


@contextmanager
def scene_of(example: Example) -> Iterator[Workspace]:
    """A new home and project, as the example's own call finds them if no hook has run before."""
    with workspace() as space:
        set_scene(space, example.scene)
        for call in (*example.scene.before, example.own_call):
            let_happen(call, space)
        yield space


def let_happen(call: Call, space: Workspace) -> None:
    if call.written:
        space.create(call.written)


@traces(spec="015", story="US-002", reqs=["REQ-015-205", "REQ-015-681"])
def payload_of(call: Call, probe: Probe, matcher: str, space: Workspace) -> dict[str, Any]:
    home, project = str(space.home), str(space.project)
    payload = make_payload(call.event, call.tool, call.input, cwd=project, home=home, matcher=matcher)
    for field in ("session_id", "transcript_path"):
        if isinstance(payload[field], str):
            payload[field] = payload[field].replace(MADE_UP_ID, space.session)
    for field, value in call.payload.items():
        if isinstance(value, dict) and isinstance(payload.get(field), dict):
            value = payload[field] | value
        elif isinstance(value, str) and (field == "cwd" or field.endswith("_path")):
            value = str(space.absolute(value))
        payload[field] = value
    return {**payload, "hookbook_probe": probe}


def folder_of(payload: Mapping[str, Any], space: Workspace) -> Path:
    """Where the hook starts: in the event's `cwd`, if that is one of the temporary folders."""
    folder = Path(str(payload["cwd"]))
    return folder if folder.is_relative_to(space.home) and os.path.isdir(folder) else space.project


@traces(spec="015", story="US-002", reqs=["REQ-015-014", "REQ-015-212", "REQ-015-683"])
def answer_in(space: Workspace, registration: Registration, exit: Exit) -> Answer:
    """What the hook said, as it would read on any machine. What it says for lack of a program is no verdict."""
    answer = read_answer(registration.event, exit, is_async=registration.is_async).edited(space.portable)
    if found := _NOT_FOUND.search(exit.stderr):
        lack = f"needs `{found[1] or found[2]}`, which is not installed; install it, or give the example a stub for it"
        # A script may try a program that it can do without, so its silence stands.
        return replace(answer, warning=f"the hook {lack}") if answer == Answer("passthrough") else Answer("error", lack)
    if exit.status == 2 and (found := _SYNTAX_ERROR.search(exit.stderr)):
        return Answer("error", f"is not valid shell code: {space.portable(found[0])}")
    if exit.status == 2 and Path(registration.argv[0]).name in ("uv", "uvx") and exit.stderr.startswith("error: "):
        return Answer("error", f"could not be started with `uv`: {space.portable(exit.stderr.strip())}")
    return answer


@traces(spec="015", story="US-002", reqs=["REQ-015-680"])
def _ask(
    hook: Hook,
    registration: Registration,
    call: Call,
    example: Example,
    probe: Probe,
    space: Workspace,
    staged: Path | None,
) -> Answer:
    if staged and may_write(hook):
        answer = _ask(hook, in_own_copy(registration, staged, space), call, example, probe, space, None)
        return answer.edited(lambda said: said.replace(f"{space.own_copy(staged)}/", f"{staged}/"))
    payload = payload_of(call, probe, registration.matcher, space)
    text = json.dumps(payload, ensure_ascii=False)
    exit = start(registration, text, folder_of(payload, space), environment_for(hook, example, space))
    return answer_in(space, registration, exit)


def in_own_copy(registration: Registration, staged: Path, space: Workspace) -> Registration:
    """The registration as it would be for the workspace's own copy of the folder `staged`."""
    own = space.own_copy(staged)
    return registration.running([word.replace(f"{staged}/", f"{own}/") for word in registration.argv])


def may_write(hook: Hook) -> bool:
    """Whether it may keep files beside its script. A guard on hooklib has no side effects but `event.state`."""
    return not hook.handler and not (hook.uses_hooklib and hook.can_decide)


def start(registration: Registration, payload: str, folder: Path, environment: dict[str, str]) -> Exit:
    program, *arguments = registration.argv_in(environment["CLAUDE_PROJECT_DIR"])
    if environment["PATH"] != os.environ.get("PATH", os.defpath) and os.sep not in program:
        # The example's own PATH is for the hook. A stub must not answer in place of the hook's runner.
        if (real := shutil.which(program)) is None:
            return Exit(127, "", "", f"could not be started with `{program}`: it is not installed")
        program = real
    timeout = registration.timeout or LONGEST_WAIT
    return run_process([program, *arguments], payload.encode(), folder, environment, timeout)


def _not_run(error: HookbookError) -> Answer:
    return Answer("error", f"was not run: {error}")

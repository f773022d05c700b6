"""`run`, which reads the event and prints the hook's answer. No other code in hooklib prints."""

from __future__ import annotations

import gc
import os
import sys

from ..model import quick_json
from ..model.tags import traces
from ..model.text import shorten, text_at
from . import FOLDER, read_event, stop_restarting
from .activity import claim, describe_failure, leave_mark, pause_file
from .event import PROBE_KEY, Event
from .policy import Answer, HookPolicy, load_policy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

    from .policy import Decide
    from .translation import Translation


@traces(spec="018", story="US-003", reqs=["REQ-018-001", "REQ-018-002", "REQ-018-003", "REQ-018-011"])
@traces(spec="055", story="US-012", reqs=["REQ-055-002"])
@traces(spec="070", story="US-015", reqs=["REQ-070-001"])
def run(decide: Decide) -> NoReturn:
    """Answer the event on stdin with `decide`, and exit."""
    # The process lives for milliseconds: collecting garbage, now or on the way out, only costs time.
    gc.disable()
    payload = read_payload()
    status = 0 if payload is None else respond(decide, hook_name(sys.argv[0]), payload, sys.argv[1:])
    gc.freeze()
    sys.exit(status)


@traces(spec="056", story="US-361", reqs=["REQ-056-370", "REQ-056-375"])
def begin_call(hook: str, payload: dict[str, Any], home: str) -> HookPolicy:
    """The policy for this call. Unlike a test's call, a client's obeys the pauses, and leaves a mark in its `home`."""
    compiled = load_policy()
    if PROBE_KEY not in payload:
        leave_mark(home, compiled["name"], f"{hook}.fired")
        if os.access(path := pause_file(FOLDER, compiled["name"]), os.F_OK):
            from .pauses import read_pauses

            compiled["paused"] = read_pauses(path, compiled)
    return HookPolicy(compiled, hook, payload.get(PROBE_KEY))


@traces(spec="056", story="US-362", reqs=["REQ-056-385"])
def keep_log(policy: HookPolicy, event: Event, answer: Answer, home: str) -> None:
    """Call this after the answer has been printed. `home` is the client's folder."""
    for decision in (answer.decision, answer.on_trial) if policy.logs else ():
        if decision and decision.verdict in ("deny", "ask") and os.path.isdir(home):
            stop_restarting()
            from .log import record

            folder = f"{home}/hookbook/{policy.settings.set_name}"
            record(folder, policy.hook, event, decision, on_trial=decision is answer.on_trial)


def settled(policy: HookPolicy, decide: Decide, event: Event) -> Answer:
    """The hook's answer under the policy, once a rewrite has been vetted and the state has been saved."""
    answer = policy.settle(decide, event)
    if answer.decision and answer.decision.input is not None and event.name == "PreToolUse":
        from .rewrites import vetted

        answer.decision = vetted(answer.decision, event, policy)
    if event.uses_state:
        # Loading a module can start the call again, which must not happen once the state has changed.
        from ..clients import claude_code  # noqa: F401
    try:
        event.close_state(keep=answer.error is None)
    except Exception as error:
        return Answer(answer.decision if answer.decision and policy.survives(answer.decision) else None, None, error)
    return answer


def hook_name(script: str) -> str:
    return os.path.splitext(os.path.basename(script))[0]


def translation_of(payload: dict[str, Any]) -> Translation | None:
    """None for Claude Code. Its payloads lack these marks, so its calls load nothing for the other clients."""
    if "timestamp" in payload or "turn_id" in payload or "/rollout-" in text_at(payload, "transcript_path"):
        from .translation import translation_for

        return translation_for(payload)
    return None


def respond(decide: Decide, hook: str, payload: dict[str, Any], arguments: list[str]) -> int:
    """Print the answer in the form of the client that sent the payload, and return the exit status."""
    translation = translation_of(payload)
    event = translation.event if translation else Event(payload)
    home = translation.home if translation else event.places.config
    marked_as, fails_closed = "", False
    try:
        policy = begin_call(hook, payload, home)
        fails_closed = policy.fails_closed
        marked_as = "" if PROBE_KEY in payload else policy.settings.set_name
        if translation:
            answer = translation.settle(hook, policy.entry, arguments, lambda each: settled(policy, decide, each))
            event = translation.event
        else:
            answer = settled(policy, decide, event)
        spoken, error = answer.decision or answer.on_trial, answer.error
        # Rendering loads a module, which can start the call again. So a note is counted as said only after that.
        if spoken and (output := translation.render(hook, answer) if translation else _render(hook, event, answer)):
            is_repeat = spoken.once and marked_as and not _is_first(event, marked_as, f"{hook}-{spoken.rule}")
            if not is_repeat:
                print(quick_json.dumps(output), flush=True)
            keep_log(policy, event, answer, home)
    except Exception as raised:
        error = raised
    if error is None:
        return 0
    failure, detail = describe_failure(error), shorten(" ".join(str(error).split()), 300)
    print(f"hooklib: internal error in {hook}: {failure}: {detail}", file=sys.stderr)
    if marked_as:
        leave_mark(home, marked_as, f"{hook}.error", failure + "\n")
    if translation:
        if fails_closed and (output := translation.refusal_after_error(hook)):
            print(quick_json.dumps(output))
        return 0  # To the other clients, exit status 1 means anything from "go on" to "refuse".
    return 1 if fails_closed else 0


def _render(hook: str, event: Event, answer: Answer) -> dict[str, Any] | None:
    from ..clients.claude_code import render

    return render(hook, event.name, answer.decision, answer.on_trial)


def _is_first(event: Event, set_name: str, topic: str) -> bool:
    session = "".join(filter(str.isalnum, text_at(event.payload, "session_id")))[:100]
    return claim(event.places.config, set_name, f"{topic}-{session}")


def read_payload() -> dict[str, Any] | None:
    try:
        payload = quick_json.loads(read_event().decode("utf-8", "surrogateescape"))
    except (ValueError, RecursionError):
        return None
    return payload if isinstance(payload, dict) else None

"""Puts a rewritten call before the set's other hooks, to which the client shows only the original (RUL-074).

The client would run the new call on an approval of the old one, and no guard would see it.
"""

from __future__ import annotations

import os
import re
import runpy
import sys
from contextlib import redirect_stdout

from ..model.decision import Decision
from ..model.tags import traces
from . import FOLDER
from .event import PROBE_KEY, Event
from .policy import HookPolicy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .policy import Decide

_UNAPPROVED = "{} may approve the call as it was written, and none approves it as it is now."
_loaded: dict[str, Decide] = {}


def load_decide(script: str) -> Decide:
    if script not in _loaded:
        # A script that calls `run` with no `__main__` guard would answer, and exit, as it is loaded.
        public = vars(sys.modules["hooklib"])
        run, public["run"] = public["run"], lambda decide: None
        try:
            _loaded[script] = runpy.run_path(script)["decide"]
        finally:
            public["run"] = run
    return _loaded[script]


@traces(spec="019", story="US-230", reqs=["REQ-019-230", "REQ-019-231", "REQ-019-240"])
def vetted(decision: Decision, event: Event, policy: HookPolicy) -> Decision | None:
    """The rewrite with the whole of its new input, as a prompt or a denial if the set requires that."""
    new_input = {**event.input, **(decision.input or {})}
    if new_input == event.input and decision.verdict == "rewrite":
        return None
    whole = Decision(decision.verdict, decision.rule, decision.found, decision.instead)
    whole.input = new_input
    return stopped_by_set(decision, new_input, event, policy) or whole


@traces(spec="019", story="US-230", reqs=["REQ-019-251"])
def stopped_by_set(
    said: Decision | None, new_input: dict[str, Any], event: Event, policy: HookPolicy
) -> Decision | None:
    """The prompt or denial that has to take the place of what a rewriting hook `said`, if any."""
    said = said or Decision("rewrite", "", "")
    if said.verdict == "deny" or new_input == event.input:
        return None
    verdict, why = _verdict_of_set(event, new_input, policy, is_approved=said.verdict == "allow")
    if not verdict:
        return None
    found = said.found or f"{policy.hook} changes the call."
    stop = Decision(verdict, said.rule, f"{found} {why}")
    stop.input = None if verdict == "deny" else new_input
    return stop


def _verdict_of_set(event: Event, new_input: dict[str, Any], policy: HookPolicy, is_approved: bool) -> tuple[str, str]:
    """`deny` or `ask` with the reason, or two empty strings if the client's own rules can decide."""
    if policy.deciders is None:
        return "ask", "policy.json does not list the other hooks. Run `hookbook sync`, and deploy again."
    old, new = Event(event.payload), Event({**event.payload, "tool_input": new_input})
    old.places = new.places = event.places
    prompt, may_inherit = "", False
    for hook, entry in policy.deciders.items():
        hears = re.search(entry["tools"], event.tool)
        if hook == policy.hook or not (hears or (event.tool == "Monitor" and re.search(entry["tools"], "Bash"))):
            continue
        if not entry["script"]:
            may_inherit = may_inherit or entry["approves"]
        elif os.path.exists(script := FOLDER + entry["script"]):  # A deploy can leave hooks out.
            before, is_sure = _answer(script, policy.of(hook), old)
            after, _ = _answer(script, policy.of(hook), new)
            if after.verdict == "deny":
                return "deny", f"The result is refused: {after.reason(hook)}"
            if after.verdict == "ask":
                prompt = prompt or after.reason(hook)
            if hears:  # The client ignores the approval of a hook that hears of Monitor only as Bash.
                may_inherit = may_inherit or before.verdict == "allow" or (entry["approves"] and not is_sure)
                is_approved = is_approved or after.verdict == "allow"
    if not prompt and not is_approved and may_inherit:
        prompt = _UNAPPROVED.format("Another hook")
    elif not prompt and not is_approved and event.hooks_approve:
        prompt = _outside_risk(new, policy)
    return "ask" if prompt else "", prompt


def _outside_risk(new: Event, policy: HookPolicy) -> str:
    """The reason for a prompt, if a hook outside the set may approve the old call and the new one needs approval."""
    if PROBE_KEY in new.payload or new.payload.get("permission_mode") == "bypassPermissions":
        return ""
    from ..rules.other_hooks import is_allowed_by_user, outside_source
    from ..rules.permission_sources import UnreadableSettings

    try:
        source = outside_source(new.tool, new.places, FOLDER, policy.settings.set_name)
        is_risky = source and not is_allowed_by_user(new.tool, new.command, new.places)
    except UnreadableSettings as unreadable:
        source, is_risky = str(unreadable), True
    return _UNAPPROVED.format(f"A hook from {source}") if is_risky else ""


def _answer(script: str, policy: HookPolicy, event: Event) -> tuple[Decision, bool]:
    """A hook's decision, and whether its own process surely gives the same. That one may have changed its state."""
    event.analysis_error, event.state_copies = None, {}
    try:
        with redirect_stdout(sys.stderr):  # What another hook prints would spoil this one's answer.
            answer = policy.settle(lambda *arguments: load_decide(script)(*arguments), event)
    except SystemExit:
        return Decision("passthrough", "", ""), False
    has_used_state = event.uses_state
    event.close_state(keep=False)
    if answer.error and policy.fails_closed and not answer.decision:
        return Decision("deny", "", f"{policy.hook} fails on it."), False
    return answer.decision or Decision("passthrough", "", ""), not (answer.error or has_used_state)

"""Reading a hook's output as the client does, and which of several answers prevails."""

import json
import re
from collections.abc import Callable, Iterable
from typing import Any, Literal, cast

from msgspec import Struct
from msgspec.structs import replace

from hookbook import traces
from hookbook.clients.claude_code.events import EVENTS, PLAIN_TEXT_EVENTS
from hookbook.clients.process import Exit

# "halt" ends the client's run without refusing the call. "error" is a crash, or an answer that the client discards.
Verdict = Literal["deny", "ask", "allow", "note", "passthrough", "halt", "error"]
DECISIONS = ("deny", "ask", "allow")  # the verdicts that settle a call
_STRICTEST_FIRST = ("error", "deny", "ask", "halt", "allow", "note", "passthrough")

_INTERNAL_ERROR = re.compile(r"^hooklib: internal error in .*", re.MULTILINE)
_MEANT_AS_JSON = re.compile(r"""^\{|["'](hookSpecificOutput|permissionDecision|decision)["']\s*:""")
_NAMED_RULE = re.compile(r"^\[([\w.-]+/[\w.-]+)\]", re.MULTILINE)
_NESTED_KEYS = ("permissionDecision", "permissionDecisionReason", "additionalContext")
_OLD_FORM = "the hook answers with the old top-level `decision`; use `hookSpecificOutput.permissionDecision`"


class Answer(Struct, frozen=True):
    verdict: Verdict
    message: str = ""  # the reason or the note; for an error, what the hook did
    context: str = ""  # what was added for the model beside a verdict
    warning: str = ""

    @property
    def rules(self) -> list[str]:
        """Each `hook/rule` that the message names."""
        return _NAMED_RULE.findall(self.message)

    def edited(self, edit: Callable[[str], str]) -> "Answer":
        return replace(self, message=edit(self.message), context=edit(self.context))


def strictest(answers: Iterable[Answer]) -> Answer:
    """The first of those that prevail over the others. An error does, so that no other answer hides it."""
    return min(answers, key=lambda answer: _STRICTEST_FIRST.index(answer.verdict))


class _Discarded(Exception):
    """The client would not act on this output."""


@traces(spec="015", story="US-002", reqs=["REQ-015-005", "REQ-015-006"])
def read_answer(event: str, exit: Exit, *, is_async: bool = False) -> Answer:
    if exit.problem:
        return Answer("error", exit.problem)
    if crash := _INTERNAL_ERROR.search(exit.stderr):
        return Answer("error", f"crashed: {crash[0]}")
    try:
        answer = _refusal(event, exit.stderr.strip()) if exit.status == 2 else _read_stdout(event, exit.stdout.strip())
        if is_async and answer.verdict in DECISIONS:
            raise _Discarded("an async hook decides nothing")
    except _Discarded as why:
        answer = Answer("error", f"gave an answer that the client would discard: {why}")
    if exit.status in (0, 2):
        return answer
    if answer.verdict in DECISIONS and "Traceback (most recent call last)" not in exit.stderr:
        return replace(answer, warning=f"the hook answers and then exits with status {exit.status}; exit with 0")
    last_lines = "\n".join(exit.stderr.strip().split("\n")[-8:])[-2000:]
    return Answer("error", f"crashed with exit status {exit.status}" + (f":\n{last_lines}" if last_lines else ""))


def _refusal(event: str, reason: str) -> Answer:
    if EVENTS[event].refusal == "ignored":
        raise _Discarded(f"a hook cannot block on {event}")
    return Answer("deny", reason)


def _read_stdout(event: str, text: str) -> Answer:
    try:
        output = json.loads(text)
    except (ValueError, RecursionError):
        output = None
    if isinstance(output, dict):
        return _read_object(event, output)
    if _MEANT_AS_JSON.search(text):
        raise _Discarded("its output is not exactly one JSON object")
    return Answer("note", text) if text and event in PLAIN_TEXT_EVENTS else Answer("passthrough")


def _read_object(event: str, output: dict[str, Any]) -> Answer:
    specific = output.get("hookSpecificOutput", {"hookEventName": event})
    if not isinstance(specific, dict) or specific.get("hookEventName") != event:
        raise _Discarded(f'`hookSpecificOutput` must hold "hookEventName": "{event}"')
    old, new = _read_decision(event, output), _read_permission(event, specific)
    context = _string(specific, "additionalContext")
    if given := [answer for answer in (new, old) if answer]:
        return replace(strictest(given), context=context)
    if misplaced := [key for key in _NESTED_KEYS if key in output and key not in specific]:
        raise _Discarded(f"`{misplaced[0]}` belongs inside `hookSpecificOutput`")
    if output.get("continue") is False:
        return Answer("halt", _string(output, "stopReason"))
    return Answer("note", context) if context else Answer("passthrough")


def _read_decision(event: str, output: dict[str, Any]) -> Answer | None:
    if "decision" not in output:
        return None
    reason, warning = _string(output, "reason"), _OLD_FORM if event == "PreToolUse" else ""
    if output["decision"] == "block":
        return replace(_refusal(event, reason), warning=warning)
    if output["decision"] == "approve":
        return Answer("allow", reason, warning=warning) if event == "PreToolUse" else None
    raise _Discarded(f"a top-level `decision` is block or approve, not {json.dumps(output['decision'])}")


def _read_permission(event: str, specific: dict[str, Any]) -> Answer | None:
    if event == "PermissionRequest" and "decision" in specific:
        decision = specific["decision"]
        if not isinstance(decision, dict) or decision.get("behavior") not in ("allow", "deny"):
            raise _Discarded("`decision.behavior` is allow or deny")
        return Answer(decision["behavior"], _string(decision, "message"))
    if "permissionDecision" not in specific:
        return None
    verdict = specific["permissionDecision"]
    if event not in ("PreToolUse", "PreSkillShellCommand"):
        raise _Discarded(f"`permissionDecision` means nothing on {event}")
    if verdict == "defer":
        raise _Discarded("`defer` ends the client's run; for no opinion, print nothing")
    if verdict not in DECISIONS:
        raise _Discarded(f"`permissionDecision` is deny, ask or allow, not {json.dumps(verdict)}")
    return Answer(cast(Verdict, verdict), _string(specific, "permissionDecisionReason"))


def _string(output: dict[str, Any], key: str) -> str:
    value = output.get(key, "")
    if not isinstance(value, str):
        raise _Discarded(f"`{key}` must be a string, or be left out")
    return value

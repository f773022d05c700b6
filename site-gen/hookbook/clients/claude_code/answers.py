"""Reading a hook's output as the client does, and which of several answers prevails."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Literal, cast, get_args, get_origin

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from hookbook import traces
from hookbook.clients.claude_code.events import COMMON_OUTPUT, EVENTS, REQUIRED_OUTPUT, KeyPath
from hookbook.clients.process import Exit
from hookbook.text import shortened

# "halt" ends the client's run without refusing the call. "error" is a crash, or an answer that the client discards.
Verdict = Literal["deny", "ask", "allow", "note", "passthrough", "halt", "error"]
DECISIONS = ("deny", "ask", "allow")  # the verdicts that settle a call
REWRITING_EVENTS = ("PreToolUse", "PreSkillShellCommand", "PermissionRequest")
_STRICTEST_FIRST = ("error", "deny", "ask", "halt", "allow", "note", "passthrough")

_INTERNAL_ERROR = re.compile(r"^hooklib: internal error in .*", re.MULTILINE)
_MEANT_AS_JSON = re.compile(r"""(?s)\A\{.*\}\Z|["'](hookSpecificOutput|permissionDecision|decision)["']\s*:""")
_NAMED_RULE = re.compile(r"^\[([\w.-]+/[\w.-]+)\]", re.MULTILINE)
_NESTED_KEYS = ("permissionDecision", "permissionDecisionReason", "additionalContext")
_TELLING_KEYS = ("permissionDecision", "decision", "action", "additionalContext")  # in `hookSpecificOutput`
_NO_PATH = "the hook prints no path, so the client fails to create the worktree unless another hook does"
_OLD_FORM = "the hook answers with the old top-level `decision`; use `hookSpecificOutput.permissionDecision`"


class Answer(Struct, frozen=True):
    verdict: Verdict
    message: str = ""  # the reason or the note; for an error, what the hook did
    context: str = ""  # what was added for the model beside a verdict
    warning: str = ""
    is_wordless: bool = False  # the client's form of this answer asks for no reason
    is_unnoticed: bool = False  # an error that the client takes for silence, so `onFailure` does not make it block
    new_input: dict[str, Any] | None = None  # what replaces the tool's whole input

    @property
    def rules(self) -> list[str]:
        """Each `hook/rule` that the message names."""
        return _NAMED_RULE.findall(self.message)

    def edited(self, edit: Callable[[str], str]) -> "Answer":
        new_input = self.new_input and json.loads(edit(json.dumps(self.new_input, ensure_ascii=False)))
        return replace(self, message=edit(self.message), context=edit(self.context), new_input=new_input)


def strictest(answers: Iterable[Answer]) -> Answer:
    """The first of those that prevail over the others. An error does, so that no other answer hides it."""
    return min(answers, key=lambda answer: _STRICTEST_FIRST.index(answer.verdict))


class _Ignored(Exception):
    """The client would not act on this output."""


class _Invalid(_Ignored):
    """It would also count the hook as failed."""


@traces(spec="015", story="US-002", reqs=["REQ-015-005", "REQ-015-006", "REQ-015-141"])
def read_answer(event: str, exit: Exit, *, is_async: bool = False) -> Answer:
    if exit.problem:
        return Answer("error", exit.problem)
    if crash := _INTERNAL_ERROR.search(exit.stderr):
        return Answer("error", f"crashed: {crash[0]}", is_unnoticed=exit.status == 0)
    try:
        answer = _read_status_2(event, exit) if exit.status == 2 else _read_stdout(event, exit)
        if is_async and (answer.verdict in DECISIONS or answer.new_input is not None):
            raise _Ignored("an async hook decides nothing")
    except _Ignored as why:
        is_unnoticed = exit.status == 0 and not isinstance(why, _Invalid)
        answer = Answer("error", f"gave an answer that the client would discard: {why}", is_unnoticed=is_unnoticed)
    if exit.status in (0, 2):
        return answer
    if answer.verdict in (*DECISIONS, "note") and "Traceback (most recent call last)" not in exit.stderr:
        return replace(answer, warning=f"the hook answers and then exits with status {exit.status}; exit with 0")
    last_lines = "\n".join(exit.stderr.strip().split("\n")[-8:])[-2000:]
    return Answer("error", f"crashed with exit status {exit.status}" + (f":\n{last_lines}" if last_lines else ""))


def _read_status_2(event: str, exit: Exit) -> Answer:
    """A refusal in the JSON comes first, and its reason replaces stderr."""
    try:
        printed = _read_stdout(event, exit)
    except _Ignored:
        printed = Answer("passthrough")
    if printed.verdict == "deny" or (printed.verdict == "allow" and EVENTS[event].only_choice_refuses):
        return printed
    if why := _why_not_refused(event, "exit status 2"):
        raise _Ignored(why)
    context = printed.message if printed.verdict == "note" else printed.context
    return Answer("deny", exit.stderr.strip(), context)


def _why_not_refused(event: str, means: str) -> str:
    known = EVENTS[event]
    if known.only_choice_refuses and known.choice:
        return f'{means} refuses nothing on {event}; set `hookSpecificOutput.{".".join(known.choice.at)}` to "deny"'
    return f"a hook cannot block on {event}" if known.refusal == "ignored" else ""


def _read_stdout(event: str, exit: Exit) -> Answer:
    text, plain_output = exit.stdout.removeprefix("\N{BYTE ORDER MARK}").strip(), EVENTS[event].plain_output
    if (output := _json_object(text)) is not None:
        answer = _read_object(event, output)
        if answer.verdict != "deny" and event in REWRITING_EVENTS:
            answer = replace(answer, new_input=_new_input(event, output))
    elif _MEANT_AS_JSON.search(text):
        looks_whole = text.startswith("{") and text.endswith("}")
        raise (_Invalid if looks_whole else _Ignored)("its output is not exactly one JSON object")
    elif text and exit.status == 0:
        return Answer("note", text) if plain_output == "note" else Answer("passthrough")
    else:
        answer = Answer("passthrough")
    return replace(answer, warning=_NO_PATH) if plain_output == "path" and answer.verdict != "deny" else answer


def _json_object(text: str) -> dict[str, Any] | None:
    def refuse(constant: str) -> None:
        raise ValueError(f"only Python reads {constant}")

    try:
        output = json.loads(text, parse_constant=refuse)
    except (ValueError, RecursionError):
        return None
    return output if isinstance(output, dict) else None


def _read_object(event: str, output: dict[str, Any]) -> Answer:
    if output.get("async") is True:
        raise _Ignored('with `"async": true`, it waits for no answer')
    known, specific = EVENTS[event], _validated(event, output)
    context = specific.get("additionalContext", "") if known.takes_context else ""
    lost = next(_lost_parts(event, output, specific), "")
    if given := [answer for answer in (_read_choice(event, output), _read_common(event, output)) if answer]:
        answer = strictest(given)
        return replace(answer, context=context, warning=answer.warning or lost)
    if context and output.get("continue") is not False:
        return Answer("note", context, warning=lost)
    if lost:
        raise _Ignored(lost)
    return Answer("halt", output.get("stopReason", "")) if output.get("continue") is False else Answer("passthrough")


def _validated(event: str, output: dict[str, Any]) -> dict[str, Any]:
    """Its `hookSpecificOutput`. One wrong value voids the whole answer, while an unknown key is skipped."""
    _require_types(output, COMMON_OUTPUT)
    if "hookSpecificOutput" not in output:
        return {}
    specific, types = output["hookSpecificOutput"], EVENTS[event].output
    if types is None:
        raise _Invalid(f"{event} takes no `hookSpecificOutput`")
    if not isinstance(specific, dict) or specific.get("hookEventName") != event:
        raise _Invalid(f'`hookSpecificOutput` must hold "hookEventName": "{event}"')
    if missing := [key for key in REQUIRED_OUTPUT if key in types and key not in specific]:
        raise _Invalid(f"on {event}, `hookSpecificOutput` must hold `{missing[0]}`")
    _require_types(specific, types)
    return specific


def _require_types(values: dict[str, Any], types: dict[str, Any]) -> None:
    for key in filter(values.__contains__, types):
        try:
            msgspec.convert(values[key], types[key])
        except (msgspec.ValidationError, UnicodeError) as error:
            fix = f"use {' or '.join(get_args(types[key]))}" if get_origin(types[key]) is Literal else error
            given = shortened(json.dumps(values[key]), 60)
            raise _Invalid(f"`{key}` cannot be {given} ({'leave it out' if values[key] is None else fix})") from None


def _lost_parts(event: str, output: dict[str, Any], specific: dict[str, Any]) -> Iterator[str]:
    """What the hook tries to say in a valid answer, and the client does not hear."""
    known = EVENTS[event]
    if output.get("decision") == "block" and (why := _why_not_refused(event, "a top-level `decision`")):
        yield why
    for key in _TELLING_KEYS:
        is_heard = known.takes_context if key == "additionalContext" else key in (known.output or {})
        if specific.get(key) and not is_heard:
            yield f"`{key}` means nothing on {event}"
    for key in _NESTED_KEYS:
        if key in output and key not in specific:
            yield f"`{key}` belongs inside `hookSpecificOutput`"
    if known.plain_output == "path" and specific:
        yield "a command prints the worktree's path alone, with no JSON"


def _new_input(event: str, output: dict[str, Any]) -> dict[str, Any] | None:
    specific = output.get("hookSpecificOutput", {})
    new_input = (specific.get("decision", {}) if event == "PermissionRequest" else specific).get("updatedInput")
    return new_input if isinstance(new_input, dict) else None


def _read_common(event: str, output: dict[str, Any]) -> Answer | None:
    """The ways to decide that several events share."""
    reason, warning = output.get("reason", ""), _OLD_FORM if event == "PreToolUse" else ""
    if output.get("decision") == "block" and not _why_not_refused(event, "it"):
        return Answer("deny", reason, warning=warning)
    if output.get("decision") == "approve" and event == "PreToolUse":
        return Answer("allow", reason, warning=warning)
    if output.get("continue") is False and EVENTS[event].halt_refuses:
        return Answer("deny", output.get("stopReason", ""))
    return None


def _read_choice(event: str, output: dict[str, Any]) -> Answer | None:
    choice = EVENTS[event].choice
    if choice is None or not (value := _text_at(output, ("hookSpecificOutput", *choice.at))):
        return None
    if value not in choice.verdicts:
        raise _Ignored(f"`{value}` ends the client's run; for no opinion, print nothing")
    verdict = cast(Verdict, choice.verdicts[value])
    if verdict == "passthrough":
        return None
    reason = next(filter(None, (_text_at(output, path) for path in choice.reason_at)), "")
    return Answer(verdict, reason, is_wordless=not reason and verdict in choice.wordless)


def _text_at(value: Any, path: KeyPath) -> str:
    for key in path:
        value = value.get(key, {})
    return value if isinstance(value, str) else ""

"""A call from a client other than Claude Code: the events that a hook gets for it, and the one answer to them all."""

from __future__ import annotations

from ..model import quick_json
from ..model.decision import STRICTEST_FIRST, Decision
from ..model.tags import traces
from ..model.text import shorten, text_at
from ..paths.protected import client_homes
from .event import Event
from .policy import Answer
from .script_output import UNNAMED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    Json = dict[str, Any]

CLIENTS = ("codex", "gemini", "copilot")  # modules of `clients`; the first that knows a payload takes it
_PATCH_TOOLS = ("Bash", "Write", "Edit")
_MOST_REASONS = 10
_TOOL_NAME = "(?:Bash|Write|Edit|MultiEdit|Read|Grep|Glob|WebFetch|WebSearch)"
_QUOTE_OR_TOOLS = rf"`[^`]*`|\b({_TOOL_NAME}(?:(?:, | or | and ){_TOOL_NAME})*)(?= tools?\b)"


def translation_for(payload: Json) -> Translation | None:
    for name in CLIENTS:
        client = __import__(f"hooklib.clients.{name}", fromlist=["sent"])
        if client.sent(payload):
            return Translation(name, client, payload)
    return None


class Translation:
    def __init__(self, name: str, client: Any, payload: Json) -> None:
        self._client, self._payload = client, payload
        self._payloads: list[Json] = client.translate(payload)
        self.event = Event(self._payloads[0] if self._payloads else payload)
        self.home = client_homes(self.event.places)[name]
        self._is_locked = self._has_refused = False

    @traces(spec="080", story="US-490", reqs=["REQ-080-490", "REQ-080-496"])
    def settle(self, hook: str, entry: Json, arguments: list[str], ask: Callable[[Event], Answer]) -> Answer:
        """Ask about each event that the hook watches. `event` is then the one with the strictest answer.

        `entry` is the hook's part of the policy, and `arguments` are the words after its script.
        """
        self._is_locked = bool(entry.get("locked"))
        events = [event for event in map(Event, self._payloads) if _is_watched(event, entry, arguments)]
        for event in events:
            event.hooks_approve = self._client.HOOKS_APPROVE
        heard = sorted(((event, ask(event)) for event in events), key=lambda pair: _rank(pair[1].decision))
        if not heard:
            return Answer(None, None, None)
        self.event, answers = heard[0][0], [answer for _, answer in heard]
        on_trial = next((each.on_trial for each in answers if each.on_trial), None)
        error = next((each.error for each in answers if each.error), None)
        return Answer(_joined(hook, [each.decision for each in answers if each.decision]), on_trial, error)

    @traces(spec="080", story="US-491", reqs=["REQ-080-500", "REQ-080-502"])
    def render(self, hook: str, answer: Answer) -> Json:
        """The client's form of the answer. What it has no form for becomes a refusal, and never silence."""
        decision = answer.decision and self._in_own_words(answer.decision)
        if decision and decision.input is not None:
            decision = self._rewrite(decision)
        if decision and decision.verdict == "ask" and not self._can_ask():
            decision = self._refusal(hook, decision)
        self._has_refused = decision is not None and decision.verdict == "deny"
        output: Json = self._client.render(hook, self._payload, decision, answer.on_trial)
        return output

    @traces(spec="080", story="US-491", reqs=["REQ-080-506"])
    def refusal_after_error(self, hook: str) -> Json:
        """For a hook that fails closed. Empty if it has refused already, and at a stop, which it would put off."""
        if self._has_refused or self.event.name.endswith("Stop"):
            return {}
        refusal = Decision("deny", "", f"The hook {hook} had an internal error, and it fails closed. Tell the user.")
        return self.render(hook, Answer(refusal, None, None))

    def _can_ask(self) -> bool:
        return self.event.name != "PreToolUse" or self._client.can_ask(self._payload)  # Elsewhere it means nothing.

    def _refusal(self, hook: str, asking: Decision) -> Decision:
        rule = hook if asking.rule in ("", UNNAMED) else f"{hook}/{asking.rule}"
        pause = "" if self._is_locked else f", or allow it by running `hookbook pause {rule} --for 10m`"
        advice = (
            f"{asking.instead} This needs the user's consent, and {self._client.TITLE} cannot prompt for it here. "
            f"Do not try another way: ask the user. In their own terminal, they can do it themselves{pause}."
        )
        return Decision("deny", asking.rule, asking.found, advice.lstrip(), asking.context)

    def _rewrite(self, decision: Decision) -> Decision:
        """With the new input under the client's own names."""
        changes = {key: value for key, value in (decision.input or {}).items() if self.event.input.get(key) != value}
        tool, own_input = text_at(self._payload, "tool_name"), self._payload.get("tool_input")
        is_reshaped = tool in ("apply_patch", "read_many_files", "web_fetch") or len(self._payloads) > 1
        if is_reshaped or not isinstance(own_input, dict) or ("path" in changes and "paths" in own_input):
            advice = f"Make the call again with this change: {shorten(quick_json.dumps(changes), 2000)}"
            return Decision("deny", decision.rule, decision.found, f"{decision.instead} {advice}".lstrip())
        own_names = {key: own for own, key in self._client.FIELDS.get(tool, {}).items()}
        decision.input = {**own_input, **{own_names.get(key, key): value for key, value in changes.items()}}
        return decision

    @traces(spec="080", story="US-491", reqs=["REQ-080-503"])
    def _in_own_words(self, decision: Decision) -> Decision:
        found, instead = (self._with_own_tools(text) for text in (decision.found, decision.instead))
        reworded = Decision(decision.verdict, decision.rule, found, instead, decision.context)
        reworded.input = decision.input
        return reworded

    def _with_own_tools(self, text: str) -> str:
        if " tool" not in text:
            return text
        import re

        def own(found: re.Match[str]) -> str:
            tools = re.findall(_TOOL_NAME, found[1] or "")
            names = dict.fromkeys(name for tool in tools for name in self._client.TOOLS.get(tool, (tool,)))
            return " or ".join(names) or found[0]

        return re.sub(_QUOTE_OR_TOOLS, own, text)


def _is_watched(event: Event, entry: Json, arguments: list[str]) -> bool:
    """One patch reaches the hooks on Bash, on Write and on Edit. Each must get only what its own matcher takes."""
    tools = entry.get("watches", {}).get(" ".join([event.name, *arguments]))
    is_on_event = event.name in entry.get("events", (event.name,))
    return is_on_event and (tools is None or event.tool in tools or event.tool not in _PATCH_TOOLS)


def _rank(decision: Decision | None) -> int:
    return STRICTEST_FIRST.index(decision.verdict if decision else "passthrough")


def _joined(hook: str, decisions: list[Decision]) -> Decision | None:
    """The first, with the reasons of its equals. A user who consents to one file must hear of the others."""
    if not decisions:
        return None
    first = decisions[0]
    _, *others = dict.fromkeys(each.reason(hook) for each in decisions if each.verdict == first.verdict)
    if others and first.input is None:
        more = [f"And {len(others) - _MOST_REASONS} more."] if len(others) > _MOST_REASONS else []
        first.instead = "\n".join([first.instead, *others[:_MOST_REASONS], *more])
    return first

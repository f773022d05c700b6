"""The verdict of a whole set of hooks on one call. Advice, `[[expect]]`, `explain` and `replay` all get it here."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, cast

from msgspec import Struct
from msgspec.structs import replace

from hookbook import traces
from hookbook.catalog.model import Hook
from hookbook.catalog.registration import registrations
from hookbook.clients.claude_code.answers import DECISIONS, Answer, Verdict
from hookbook.clients.claude_code.conditions import lets_through
from hookbook.clients.claude_code.events import EVENTS
from hookbook.clients.claude_code.hooks_table import Registration
from hookbook.clients.claude_code.matchers import is_disguised, matching
from hookbook.worker.combining import Heard, combine

VERDICTS = (*DECISIONS, "passthrough")  # of a whole call
_IGNORED_APPROVAL = "the client ignores an approval of a Monitor call unless the hook's matcher names Monitor"
_IGNORED_REWRITE = _IGNORED_APPROVAL.replace("an approval", "a rewrite")


class Opinion(Struct, frozen=True):
    """One hook's answer."""

    hook: str
    verdict: Verdict | Literal["rewrite"]  # a rewrite that decides nothing
    rule: str | None = None
    reason: str = ""
    instead: str = ""
    trial: Sequence[dict[str, str]] = ()  # each a `rule` on trial, and the `verdict` that it would have given
    error: str = ""  # an internal error, which a denial or a prompt can survive
    context: str = ""  # what was added for the model beside a verdict
    is_unnoticed: bool = False  # the client would take its error for silence
    new_input: dict[str, Any] | None = None  # the tool's whole input, if the hook rewrites the call

    @property
    def failure(self) -> str:
        return self.reason if self.verdict == "error" else self.error

    @property
    def name(self) -> str:
        return f"{self.hook}/{self.rule}" if self.rule else self.hook


class Judgement(Struct, frozen=True):
    verdict: Verdict  # what the client would act on
    opinions: list[Opinion]
    decisive: Opinion | None  # for a passthrough, the one that says what withheld approval

    @property
    def rewrites(self) -> list[Opinion]:
        """Those that change the call. Of several, the client takes the one that finishes last."""
        return [opinion for opinion in self.opinions if opinion.new_input is not None and self.verdict != "deny"]


class HookSet:
    """The copies of some hooks in `folder`, as the client would have them registered. Threads may share it."""

    def __init__(self, hooks: Iterable[Hook], python: str, folder: Path) -> None:
        runnable = (hook for hook in hooks if not hook.untestable)
        self._registered = [(hook, list(registrations(hook, python, str(folder)))) for hook in runnable]
        self._matching: dict[tuple[str, str], list[tuple[Hook, Registration]]] = {}

    def firing(self, call: Mapping[str, Any]) -> list[tuple[Hook, Registration]]:
        event = call["hook_event_name"]
        kind = (event, repr(call.get(EVENTS[event].matches or "")))
        if kind not in self._matching:
            self._matching[kind] = [(hook, each) for hook, own in self._registered for each in matching(own, call)]
        return [(hook, each) for hook, each in self._matching[kind] if lets_through(each.condition, call) is not False]

    @traces(spec="060", story="US-013", reqs=["REQ-060-002"])
    @traces(spec="055", story="US-012", reqs=["REQ-055-120"])
    def judge(self, call: Mapping[str, Any], heard: Iterable[Opinion]) -> Judgement:
        """Combine one opinion for each registration that is `firing`, as the client does."""
        opinions, acted_on = [], []
        for (_, registration), opinion in zip(self.firing(call), heard, strict=True):
            if opinion.verdict == "allow" and is_disguised(registration.matcher, call):
                opinion = replace(opinion, verdict="passthrough", rule=None, reason=_IGNORED_APPROVAL)
            if opinion.new_input is not None and is_disguised(registration.matcher, call):
                opinion = replace(opinion, new_input=None)
                if opinion.verdict == "rewrite":
                    opinion = replace(opinion, verdict="passthrough", rule=None, reason=_IGNORED_REWRITE)
            opinions.append(opinion)
            blocks_by_failing = opinion.verdict == "error" and registration.fails_closed and not opinion.is_unnoticed
            acted_on.append(Heard("deny" if blocks_by_failing else opinion.verdict, opinion.reason))
        verdict, decisive = combine(acted_on)
        return Judgement(cast(Verdict, verdict), opinions, None if decisive is None else opinions[decisive])


def opinion_of(hook: Hook, answer: Answer) -> Opinion:
    """What a hook printed, with the rule that the message names or that one of the examples expects it from."""
    rule = None
    if answer.message and answer.verdict != "error":
        named = (name.partition("/")[2] for name in answer.rules if name.startswith(f"{hook.name}/"))
        expected = (r.id for r in hook.rules if any(e.expect and e.expect in answer.message for e in r.examples))
        rule = next(named, None) or next(expected, None)
    opinion = Opinion(hook.name, answer.verdict, rule, answer.message, context=answer.context)
    if answer.new_input is not None and answer.verdict in ("passthrough", "note"):
        opinion = replace(opinion, verdict="rewrite")
    return replace(opinion, is_unnoticed=answer.is_unnoticed, new_input=answer.new_input)

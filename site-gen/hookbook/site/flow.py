"""The layout of a hook's flow diagram: its events, the script, then what it can answer. `flow.svg` draws it."""

from collections.abc import Iterator

from msgspec import Struct

from hookbook import traces
from hookbook.catalog.model import Hook, Rule
from hookbook.clients.claude_code.events import EVENTS
from hookbook.text import shortened

WIDTH = 420  # narrow, so that it stays legible on a phone
LINE = 18
_GAP = 8
_CHARACTER = 7.3  # of the 12-pixel monospace text
_TEXT_LEFT, _TEXT_RIGHT = 56, WIDTH - 10
_OUTCOMES = {
    "deny": "it is refused, with the reason",
    "ask": "the user is asked",
    "allow": "the call runs without a prompt",
    "note": "Claude is told something",
    "rewrite": "the call goes on with other input",
    "act": "it writes a file or starts a program",
    "trial": "reported to the user, not enforced",
    "silent": "Claude Code goes on as without the hook",
}
_OUTCOME_OF_TYPE = {"block": "deny", "approve": "allow", "context": "note", "feedback": "note"}  # without examples


class Label(Struct, frozen=True):
    rule: str
    text: str
    x: float
    line: int


class Box(Struct, frozen=True):
    kind: str
    title: str
    detail: str
    top: int
    height: int
    labels: tuple[Label, ...] = ()


class Flow(Struct, frozen=True):
    events: list[Box]
    script: Box
    outcomes: list[Box]
    height: int


@traces(spec="040", story="US-007", reqs=["REQ-040-003"])
def lay_out(hook: Hook, rules: list[Rule]) -> Flow:
    events, top = [], 1
    for event, matcher in dict.fromkeys((trigger.event, trigger.condition or trigger.matcher) for trigger in hook.on):
        events.append(Box("event", event, shortened(matcher, 50 - len(event)), top, 30))
        top += 30 + _GAP // 2
    runs = f"{hook.handler['type']} handler" if hook.handler else hook.filename
    script = Box("script", shortened(runs, 46), "", top + 20, 34)
    outcomes: list[Box] = []
    top = script.top + script.height + 14
    can_stop = any(EVENTS[trigger.event].refusal == "blocks" for trigger in hook.on)
    for outcome, meaning in _OUTCOMES.items():
        labels = tuple(_wrap([rule.id for rule in rules if outcome in _outcomes(hook, rule)]))
        if labels or outcome == "silent" or (hook.untestable and outcome == _OUTCOME_OF_TYPE.get(hook.type)):
            height = 30 + (LINE * (labels[-1].line + 1) if labels else 0)
            title = "otherwise" if outcome == "silent" and outcomes else outcome
            detail = _OUTCOMES["note"] if outcome == "deny" and not can_stop else meaning
            outcomes.append(Box(outcome, title, detail, top, height, labels))
            top += height + _GAP
    return Flow(events, script, outcomes, top - _GAP + 1)


def _outcomes(hook: Hook, rule: Rule) -> list[str]:
    # A trial holds back the hook's answers, and not what its code does.
    outcomes = ["trial" if hook.is_on_trial(rule) and each != "act" else each for each in rule.verdicts]
    return outcomes or ["silent"]


def _wrap(rules: list[str]) -> Iterator[Label]:
    x, line = float(_TEXT_LEFT), 0
    for rule in rules:
        shown = shortened(rule, 48)
        if x > _TEXT_LEFT and x + len(shown) * _CHARACTER > _TEXT_RIGHT:
            x, line = _TEXT_LEFT, line + 1
        yield Label(rule, shown, round(x, 1), line)
        x += (len(shown) + 2) * _CHARACTER

"""Reading examples: those of a rule, in a header or in the policy, and the policy's `[[expect]]`."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, get_args

from msgspec.structs import replace

from hookbook import traces
from hookbook.catalog import schema
from hookbook.catalog.model import DEFECTS, WITHOUT_MESSAGE, Example, ExampleKind, Expectation, Hook, Rule, Trigger
from hookbook.catalog.scene_keys import Fixtures, listed_calls, read_call, read_scene
from hookbook.catalog.tables import Table
from hookbook.clients.claude_code.events import EVENTS
from hookbook.clients.claude_code.matchers import fires
from hookbook.text import shortened, visible

_KINDS: tuple[ExampleKind, ...] = get_args(ExampleKind)
_LABEL_LENGTH = 80


def read_rule(table: Table, values: dict[str, Any], hook: str, on: Sequence[Trigger], fixtures: Fixtures) -> Rule:
    """The rule whose table has been read into `values`."""
    examples = (each for kind in _KINDS if values.get(kind) for each in _read_list(table, values, kind, on, fixtures))
    return Rule(
        hook=hook,
        id=values["id"],
        summary=values["summary"],
        trial=values["status"] == "trial",
        traces=table.citations("traces", values["traces"]),
        examples=tuple(replace(example, hook=hook, rule=values["id"]) for example in examples),
        location=table.location("id"),
        match=values.get("match", ()),
        verdict=values.get("verdict", ""),
        message=values.get("message", ""),
    )


@traces(spec="015", story="US-002", reqs=["REQ-015-208"])
def _read_list(
    rule: Table, of_rule: dict[str, Any], kind: ExampleKind, on: Sequence[Trigger], fixtures: Fixtures
) -> Iterator[Example]:
    labels: Counter[str] = Counter()
    for table in listed_calls(rule, kind):
        values = table.read(schema.EXAMPLE)
        if kind in DEFECTS and not values["why"]:
            table.report(f'each of `{kind}` needs its reason: write {{ command = "…", why = "…" }}')
        if "expect" not in table.values and kind not in WITHOUT_MESSAGE:
            values["expect"] = of_rule["expect"]
        # Advice would be refused on PreToolUse, whatever its own hook listens to.
        if example := _read_example(table, values, on, fixtures, labels, before_the_tool=kind == "instead"):
            example = replace(example, kind=kind, to=_read_to(table, values, kind))
            if problem := _effects_problem(example):
                table.report(problem)
            yield example


def _read_to(table: Table, values: dict[str, Any], kind: ExampleKind) -> dict[str, Any]:
    to = values["to"]
    if kind != "rewrites":
        if to:
            table.report("only an example in `rewrites` takes `to`; move it there", "to")
    elif not to:
        table.report('each of `rewrites` needs its result: write { command = "…", to = "…" }')
    elif isinstance(to, str) and not (values["command"] or "command" in (values["input"] or {})):
        table.report('this call has no command, so `to` is a table of the changed fields, as in { key = "…" }', "to")
    elif table.require_json("to"):
        return {"command": to} if isinstance(to, str) else to
    return {}


def _effects_problem(example: Example) -> str:
    if example.kind == "acts" and not (example.effects.calls or example.effects.writes):
        return "each of `acts` needs `calls` or `writes`, which say what the hook does"
    if example.kind == "instead" and example.effects.are_demanded:
        return "advice is put to every hook, so it takes no `calls` or `writes`; use `passes` or `acts` for those"
    return ""


@traces(spec="055", story="US-012", reqs=["REQ-055-122"])
def read_expectations(policy: Table, hooks: Iterable[Hook], fixtures: Fixtures) -> Iterator[Expectation]:
    on = [trigger for hook in hooks if hook.deployable for trigger in hook.on]
    labels: Counter[str] = Counter()
    for table in policy.listed("expect"):
        values = table.read(schema.POLICY_EXPECT)
        # A tool call is judged on PreToolUse, whichever hook happens to come first.
        example = _read_example(table, values, on, fixtures, labels, before_the_tool=True)
        if example is None or not values["verdict"]:
            continue
        if problem := _why_impossible(values["verdict"], example, on):
            table.report(f"the verdict can never be {values['verdict']}: {problem}; change the call or the verdict")
        yield Expectation(example, values["verdict"], table.citations("traces", values["traces"]))


def _why_impossible(verdict: str, example: Example, on: Sequence[Trigger]) -> str:
    if verdict == "passthrough":
        return ""
    if verdict not in EVENTS[example.event].verdicts:
        return f"the client lets no hook give it on {example.event}"
    what = f"{example.event} of {example.tool}" if example.tool else example.event
    return "" if any(fires(t.event, t.matcher, example.call) for t in on) else f"no active hook fires on {what}"


def _read_example(
    table: Table,
    values: dict[str, Any],
    on: Sequence[Trigger],
    fixtures: Fixtures,
    labels: Counter[str],
    *,
    before_the_tool: bool,
) -> Example | None:
    """An example that belongs to no rule. `labels` counts those of its list so far."""
    scene, effects = read_scene(table, values, on, fixtures)
    is_tool_call = values["tool"] or "command" in table.values
    if (call := read_call(table, values, () if before_the_tool and is_tool_call else on, scene.payload)) is None:
        return None
    text = values["command"] or call.text
    label = shortened(text, _LABEL_LENGTH)
    # The names of examples that have only `files` are older than scenes, and are stored in test results.
    if words := ", ".join(map(str, replace(scene, files=()).phrases)):
        label += f" ({shortened(words, _LABEL_LENGTH)})"
    label = visible(label, keep="")
    labels[label] += 1
    return Example(
        hook="",
        rule="",
        kind="expect",
        label=label if labels[label] == 1 else f"{label} #{labels[label]}",
        text=text,
        event=call.event,
        tool=call.tool,
        input=call.input,
        expect=values["expect"],
        why=values["why"],
        location=table.location(),
        scene=scene,
        effects=effects,
    )

"""Reading examples: those of a rule, in a header or in the policy, and the policy's `[[expect]]`."""

import json
import posixpath
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, get_args

from msgspec.structs import replace

from hookbook import traces
from hookbook.catalog import schema
from hookbook.catalog.model import Example, ExampleFile, ExampleKind, Expectation, Hook, Rule, Trigger
from hookbook.catalog.tables import Table
from hookbook.clients.claude_code.events import EVENTS, TOOL_EVENTS
from hookbook.clients.claude_code.matchers import call_of, fires
from hookbook.text import shortened, visible

_KINDS: tuple[ExampleKind, ...] = get_args(ExampleKind)
_LABEL_LENGTH = 80


def read_rule(table: Table, values: dict[str, Any], hook: str, on: Sequence[Trigger]) -> Rule:
    """The rule whose table has been read into `values`."""
    return Rule(
        hook=hook,
        id=values["id"],
        summary=values["summary"],
        trial=values["status"] == "trial",
        traces=table.citations("traces", values["traces"]),
        examples=tuple(
            example for kind in _KINDS if values[kind] for example in _read_list(table, kind, hook, values["id"], on)
        ),
        location=table.location("id"),
        match=values.get("match", ()),
        verdict=values.get("verdict", ""),
        message=values.get("message", ""),
    )


def _read_list(rule: Table, kind: ExampleKind, hook: str, rule_id: str, on: Sequence[Trigger]) -> Iterator[Example]:
    labels: Counter[str] = Counter()
    for index, entry in enumerate(rule.values[kind]):
        if not isinstance(entry, str | dict):
            rule.report("an example is a command in quotes, or a table", kind, index)
            continue
        table = rule.inner({"command": entry} if isinstance(entry, str) else entry, kind, index)
        values = table.read(schema.EXAMPLE)
        if kind in ("misses", "overblocks") and not values["why"]:
            table.report(f'each of `{kind}` needs its reason: write {{ command = "…", why = "…" }}')
        # Advice would be refused on PreToolUse, whatever its own hook listens to.
        is_advised_call = kind == "instead" and (values["tool"] or "command" in table.values)
        if example := _read_example(table, values, () if is_advised_call else on, labels):
            yield replace(example, hook=hook, rule=rule_id, kind=kind)


@traces(spec="055", story="US-012", reqs=["REQ-055-122"])
def read_expectations(policy: Table, hooks: Iterable[Hook]) -> Iterator[Expectation]:
    on = [trigger for hook in hooks if hook.deployable for trigger in hook.on]
    labels: Counter[str] = Counter()
    for table in policy.listed("expect"):
        values = table.read(schema.POLICY_EXPECT)
        # A tool call is judged on PreToolUse, whichever hook happens to come first.
        is_tool_call = values["tool"] or "command" in table.values
        example = _read_example(table, values, () if is_tool_call else on, labels)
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


def _read_example(table: Table, values: dict[str, Any], on: Sequence[Trigger], labels: Counter[str]) -> Example | None:
    """An example that belongs to no rule. `labels` counts those of its list so far."""
    if (call := _read_call(table, values, on)) is None:
        return None
    event, tool, input = call
    described = f"{tool or event} {json.dumps(input, ensure_ascii=False)}" if input else tool or event
    text = values["command"] or described
    label = visible(shortened(text, _LABEL_LENGTH), keep="")
    labels[label] += 1
    return Example(
        hook="",
        rule="",
        kind="expect",
        label=label if labels[label] == 1 else f"{label} #{labels[label]}",
        text=text,
        event=event,
        tool=tool,
        input=input,
        files=tuple(_read_files(table, values["files"])),
        expect=values["expect"],
        why=values["why"],
        location=table.location(),
    )


def _read_call(table: Table, values: dict[str, Any], on: Sequence[Trigger]) -> tuple[str, str, dict[str, Any]] | None:
    """The example's event, tool and input."""
    if values["input"] and not table.require_json("input"):
        return None
    tool, input = values["tool"], dict(values["input"] or {})
    if "command" in table.values:
        tool, input["command"] = tool or "Bash", values["command"]
    if not (tool or input or values["event"]):
        table.report("this example describes no call; give a `command`, a `tool` with its `input`, or an `event`")
        return None
    event = values["event"] or _default_event(tool, input, on)
    if event in TOOL_EVENTS and not tool:
        table.report(f"an example of {event} needs a `command`, or a `tool` with its `input`")
    elif tool and event not in TOOL_EVENTS:
        table.report(f"{event} is not about a tool call; give the event's fields as `input`")
    else:
        return event, tool, input
    return None


def _default_event(tool: str, input: dict[str, Any], on: Sequence[Trigger]) -> str:
    for trigger in on:
        suits = (trigger.event in TOOL_EVENTS) == bool(tool)
        if suits and fires(trigger.event, trigger.matcher, call_of(trigger.event, tool, input)):
            return trigger.event
    return "PreToolUse"


def place_in_home(path: str) -> str:
    """Where a path of `files` lies, seen from the temporary home. The project is a folder in it."""
    return posixpath.normpath(f"./{path[2:]}" if path.startswith("~/") else posixpath.join("project", path))


def is_in_home(path: str) -> bool:
    return place_in_home(path).split("/")[0] not in ("", "..")


@traces(spec="015", story="US-002", reqs=["REQ-015-008"])
def _read_files(example: Table, files: dict[str, Any] | tuple[str, ...]) -> Iterator[ExampleFile]:
    for path, content in (files if isinstance(files, dict) else dict.fromkeys(files, "")).items():
        if not isinstance(content, str | dict):
            example.report(f"the content of `{path}` must be a string or a table", "files", path)
            continue
        table = example.inner({"text": content} if isinstance(content, str) else content, "files", path)
        file = ExampleFile(path, **table.read(schema.EXAMPLE_FILE))
        outside = [p for p in (path, file.link) if not is_in_home(p) or "\0" in p]
        if outside:
            table.report(f"`{outside[0]}` is outside the temporary folders; use a relative path, or start with `~/`")
        else:
            yield file

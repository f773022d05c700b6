"""Reading a rule and its examples, in a header or in the policy."""

import json
import posixpath
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, get_args

from hookbook import traces
from hookbook.catalog import schema
from hookbook.catalog.model import Example, ExampleFile, ExampleKind, Rule, Trigger
from hookbook.catalog.tables import Table
from hookbook.clients.claude_code.events import TOOL_EVENTS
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
        if (call := _read_call(table, values, kind, on)) is None:
            continue
        event, tool, input = call
        described = f"{tool or event} {json.dumps(input, ensure_ascii=False)}" if input else tool or event
        text = values["command"] or described
        label = visible(shortened(text, _LABEL_LENGTH), keep="")
        labels[label] += 1
        yield Example(
            hook=hook,
            rule=rule_id,
            kind=kind,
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


def _read_call(
    table: Table, values: dict[str, Any], kind: ExampleKind, on: Sequence[Trigger]
) -> tuple[str, str, dict[str, Any]] | None:
    """The example's event, tool and input."""
    if values["input"] and not table.require_json("input"):
        return None
    tool, input = values["tool"], dict(values["input"] or {})
    if "command" in table.values:
        tool, input["command"] = tool or "Bash", values["command"]
    if not (tool or input or values["event"]):
        table.report("this example describes no call; give a `command`, a `tool` with its `input`, or an `event`")
        return None
    event = values["event"] or _default_event(tool, input, kind, on)
    if event in TOOL_EVENTS and not tool:
        table.report(f"an example of {event} needs a `command`, or a `tool` with its `input`")
    elif tool and event not in TOOL_EVENTS:
        table.report(f"{event} is not about a tool call; give the event's fields as `input`")
    else:
        return event, tool, input
    return None


def _default_event(tool: str, input: dict[str, Any], kind: ExampleKind, on: Sequence[Trigger]) -> str:
    if tool and kind == "instead":
        return "PreToolUse"  # where advice would be refused
    for trigger in on:
        suits = (trigger.event in TOOL_EVENTS) == bool(tool)
        if suits and fires(trigger.event, trigger.matcher, call_of(trigger.event, tool, input)):
            return trigger.event
    return "PreToolUse"


def place_in_home(path: str) -> str:
    """Where a path of `files` lies, seen from the temporary home. The project is a folder in it."""
    return posixpath.normpath(f"./{path[2:]}" if path.startswith("~/") else posixpath.join("project", path))


@traces(spec="015", story="US-002", reqs=["REQ-015-008"])
def _read_files(example: Table, files: dict[str, Any] | tuple[str, ...]) -> Iterator[ExampleFile]:
    for path, content in (files if isinstance(files, dict) else dict.fromkeys(files, "")).items():
        if not isinstance(content, str | dict):
            example.report(f"the content of `{path}` must be a string or a table", "files", path)
            continue
        table = example.inner({"text": content} if isinstance(content, str) else content, "files", path)
        file = ExampleFile(path, **table.read(schema.EXAMPLE_FILE))
        outside = [p for p in (path, file.link) if place_in_home(p).split("/")[0] in ("", "..") or "\0" in p]
        if outside:
            table.report(f"`{outside[0]}` is outside the temporary folders; use a relative path, or start with `~/`")
        else:
            yield file

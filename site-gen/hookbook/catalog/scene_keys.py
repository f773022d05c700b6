"""Reading the keys that an example and a `[fixture.NAME]` share, and laying an example over its fixture."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from hookbook import traces
from hookbook.catalog import schema
from hookbook.catalog.model import Trigger
from hookbook.catalog.scene import Call, Effects, ExampleFile, Git, Scene, Stub, is_in_home, place_in_home
from hookbook.catalog.tables import Table
from hookbook.clients.claude_code.events import TOOL_EVENTS
from hookbook.clients.claude_code.matchers import fires
from hookbook.errors import suggest

# The sound values of the keys that one table gives. A dict is merged with the fixture's, and a tuple replaces it.
Layer = dict[str, Any]
Fixtures = Mapping[str, Layer]

_OUTSIDE = "`{}` is outside the temporary folders; use a relative path, or start with `~/`"
_PROGRAM = re.compile(r"\w[\w.+-]*", re.ASCII)
_FIELDS_WITH_A_KEY = {"hook_event_name": "event", "tool_name": "tool", "tool_input": "input"}
_KEPT_VARIABLES = ("HOME", "CLAUDE_CONFIG_DIR")


@traces(spec="015", story="US-002", reqs=["REQ-015-207"])
def read_fixtures(document: Table, on: Sequence[Trigger]) -> Fixtures:
    """Those of a header or of the policy. One may start from another that stands above it."""
    fixtures: dict[str, Layer] = {}
    for name, table in document.named("fixture"):
        fixtures[name] = _over_fixture(table, table.read(schema.FIXTURE), on, fixtures)
    return fixtures


def read_scene(
    table: Table, values: dict[str, Any], on: Sequence[Trigger], fixtures: Fixtures
) -> tuple[Scene, Effects]:
    layer = _over_fixture(table, values, on, fixtures)
    git = Git(**layer["git"]) if "git" in layer else None
    files, stubs = layer.get("files", {}), layer.get("stubs", {})
    unlisted = {place_in_home(path): ExampleFile(path) for path in (git.staged if git else ())}
    for pattern in layer.get("calls", ()):
        if (program := pattern.strip().partition(" ")[0]) not in stubs:
            table.report(f'`{pattern}` names no stub; add stubs = {{ "{program}" = {{}} }}', "calls")
    if layer.get("calls") == () and not stubs:
        table.report("`calls = []` says that no stub is started, but there is none; add `stubs`", "calls")
    scene = Scene(
        files=(*files.values(), *(file for place, file in unlisted.items() if place not in files)),
        git=git,
        stubs=tuple(stubs.values()),
        **{key: layer[key] for key in ("env", "settings", "payload", "before") if key in layer},
    )
    return scene, Effects(layer.get("calls"), layer.get("writes", {}))


def read_call(table: Table, values: dict[str, Any], on: Sequence[Trigger], payload: dict[str, Any]) -> Call | None:
    if values["input"] and not table.require_json("input"):
        return None
    tool, input = values["tool"], dict(values["input"] or {})
    if "command" in table.values:
        tool, input["command"] = tool or "Bash", values["command"]
    if not (tool or input or values["event"] or values["payload"]):
        table.report("this example describes no call; give a `command`, a `tool` with its `input`, or an `event`")
        return None
    event = values["event"] or _default_event(tool, input, payload, on)
    if event in TOOL_EVENTS and not tool:
        table.report(f"an example of {event} needs a `command`, or a `tool` with its `input`")
    elif tool and event not in TOOL_EVENTS:
        table.report(f"{event} is not about a tool call; give the event's fields as `input`")
    else:
        return Call(event, tool, input, payload)
    return None


def listed_calls(owner: Table, key: str) -> Iterator[Table]:
    """The entries of a list in which a string stands for a Bash command."""
    for index, entry in enumerate(owner.values[key]):
        if isinstance(entry, str | dict):
            yield owner.inner({"command": entry} if isinstance(entry, str) else entry, key, index)
        else:
            owner.report("an example is a command in quotes, or a table", key, index)


def _default_event(tool: str, input: dict[str, Any], payload: dict[str, Any], on: Sequence[Trigger]) -> str:
    for trigger in on:
        suits = (trigger.event in TOOL_EVENTS) == bool(tool)
        if suits and fires(trigger.event, trigger.matcher, Call(trigger.event, tool, input, payload).matched):
            return trigger.event
    return "PreToolUse"


def _over_fixture(table: Table, values: dict[str, Any], on: Sequence[Trigger], fixtures: Fixtures) -> Layer:
    if (name := values["fixture"]) and name not in fixtures:
        fix = suggest(name, fixtures) if fixtures else f"add a [fixture.{name}] table"
        table.report(f"there is no fixture `{name}`; {fix}", "fixture")
    layer = dict(fixtures.get(name, {}))
    for key, value in _own_keys(table, values, on).items():
        layer[key] = {**layer.get(key, {}), **value} if isinstance(value, dict) else value
    return layer


def _own_keys(table: Table, values: dict[str, Any], on: Sequence[Trigger]) -> Layer:
    read = {
        "files": {place_in_home(file.path): file for file in _read_files(table, values["files"])},
        "git": _read_git(table.child("git")),
        "stubs": {stub.name: stub for stub in _read_stubs(table)},
        "env": dict(_read_env(table.child("env"))),
        "settings": values["settings"] if values["settings"] and table.require_json("settings") else {},
        "payload": _read_payload(table, values),
        "before": tuple(_read_before(table, on) if values["before"] else ()),
        "calls": values["calls"],
        "writes": dict(_read_writes(table.child("writes"))),
    }
    return {key: value for key, value in read.items() if key in table.values}


@traces(spec="015", story="US-002", reqs=["REQ-015-008"])
def _read_files(example: Table, files: dict[str, Any] | tuple[str, ...]) -> Iterator[ExampleFile]:
    for path, content in (files if isinstance(files, dict) else dict.fromkeys(files, "")).items():
        if not isinstance(content, str | dict):
            example.report(f"the content of `{path}` must be a string or a table", "files", path)
            continue
        table = example.inner({"text": content} if isinstance(content, str) else content, "files", path)
        file = ExampleFile(path, **table.read(schema.EXAMPLE_FILE))
        if outside := [each for each in (path, file.link) if not is_in_home(each)]:
            table.report(_OUTSIDE.format(outside[0]))
        else:
            yield file


def _read_git(table: Table) -> dict[str, Any]:
    values = table.read(schema.GIT)
    if outside := [path for path in values["staged"] if not place_in_home(path).startswith("project/")]:
        table.report(f"`{outside[0]}` cannot be staged; name a file in the project by its relative path", "staged")
        values["staged"] = ()
    if table.values.get("branch") == "":
        table.report("`branch` is empty; name one, or leave it out for main", "branch")
    return {key: value for key, value in values.items() if key in table.values}


def _read_stubs(example: Table) -> Iterator[Stub]:
    for name, table in example.named("stubs"):
        values = table.read(schema.STUB)
        status = values["exit"] or 0
        if not _PROGRAM.fullmatch(name):
            table.report(f"`{name}` cannot be a stub; give the program's name alone, as it is looked up on PATH")
        elif status not in range(256):
            table.report("`exit` must be a whole number from 0 to 255", "exit")
        else:
            yield Stub(name, values["stdout"], values["stderr"], int(status), values["reads_input"])


def _read_env(table: Table) -> Iterator[tuple[str, str]]:
    for name, value in table.values.items():
        if not isinstance(value, str):
            table.report(f"the value of `{name}` must be a string; put it in quotes", name)
        elif not name or "=" in name or "\0" in name + value:
            table.report(f"`{name}` cannot be a variable: its name is empty or holds `=`, or it holds a NUL", name)
        elif name in _KEPT_VARIABLES:
            table.report(f"`{name}` keeps the hook in the temporary home; put files there with `~/` instead", name)
        else:
            yield name, value


def _read_payload(table: Table, values: dict[str, Any]) -> dict[str, Any]:
    payload = values["payload"] if values["payload"] and table.require_json("payload") else {}
    for field, key in _FIELDS_WITH_A_KEY.items():
        if payload.pop(field, None) is not None:
            table.report(f"`payload` cannot set `{field}`; use the key `{key}`", "payload", field)
    if payload.get("cwd") == "~":
        payload["cwd"] = "~/"
    folder = payload.get("cwd", "")
    if not isinstance(folder, str) or not (is_in_home(folder) or folder.startswith("/")):
        table.report("`cwd` must be a folder: in the project, after `~/`, or absolute", "payload", "cwd")
        del payload["cwd"]
    return payload


def _read_before(example: Table, on: Sequence[Trigger]) -> Iterator[Call]:
    for table in listed_calls(example, "before"):
        values = table.read(schema.EARLIER_EVENT)
        if call := read_call(table, values, on, _read_payload(table, values)):
            yield call


def _read_writes(table: Table) -> Iterator[tuple[str, str | None]]:
    for path, text in table.values.items():
        if not (isinstance(text, str) or text is False):
            table.report(f'`{path}` needs a piece of its text, as in "a.log" = "text"; quote a name with a dot', path)
        elif not is_in_home(path):
            table.report(_OUTSIDE.format(path), path)
        else:
            yield path, None if text is False else text

"""Reading what a header hands to the client: the entries of `on`, and the `handler` of a hook with no script."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

from hookbook import traces
from hookbook.catalog import schema
from hookbook.catalog.model import Trigger
from hookbook.catalog.tables import Table
from hookbook.clients.claude_code.events import ASK_A_MODEL, FAILS_OPEN, handler_problem
from hookbook.clients.claude_code.matchers import trigger_problems
from hookbook.errors import suggest

_OWN_KEYS = ("event", "matcher", "timeout", "args", "async")  # `Trigger` has a field for each of these
_ONLY_FOR_COMMANDS = ("async", "asyncRewake")
_NEED_A_SCRIPT = ("runner", "files", "settings", "lists_programs", "launcher")


@traces(spec="012", story="US-027", reqs=["REQ-012-270", "REQ-012-271"])
def read_handler(header: Table) -> dict[str, Any]:
    """The table as it was written. A mistake in it is reported, since the client would drop the whole file for it."""
    for key in _NEED_A_SCRIPT:
        if key in header.values:
            header.report(f"a hook with no script has no use for `{key}`; remove it, or write a script", key)
    table = header.child("handler")
    kind = table.values.get("type")
    if not isinstance(header.values.get("handler"), dict):
        header.report('a hook with no script needs a handler, as in handler = { type = "prompt", prompt = "…" }')
    elif not isinstance(kind, str) or kind not in schema.HANDLERS:
        table.report(f"the handler needs a `type`; {suggest(str(kind or ''), schema.HANDLERS)}", "type")
    else:
        shared = {name: key for name, key in schema.TRIGGER_FIELDS.items() if suits(name, kind)}
        values = table.read({**schema.HANDLERS[kind], **shared, "type": schema.Key(schema.TEXT, "")})
        _check_handler(table, values)
        if header.require_json("handler"):
            return table.values
    return {"type": "unreadable"}


def suits(field: str, kind: str) -> bool:
    """Whether a handler of this `type` can have the field."""
    return kind == "command" or field not in _ONLY_FOR_COMMANDS


def _check_handler(table: Table, values: dict[str, Any]) -> None:
    _check_timeout(table, values["timeout"])
    if "CLAUDE_PLUGIN_" in str([values.get("command"), values.get("args")]):
        message = "only a plugin's hooks get CLAUDE_PLUGIN_ROOT and CLAUDE_PLUGIN_DATA, so this would fail elsewhere"
        table.report(f"{message}; write a script, which finds its `files` beside itself", "command")
    if values.get("url") and not _is_web_address(values["url"]):
        table.report("`url` must start with https:// or http://, and name a host", "url")


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return (
            parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0 and " " not in parts.netloc
        )
    except ValueError:
        return False


def _check_timeout(table: Table, timeout: float | None) -> float | None:
    if timeout is not None and not 0 < timeout < float("inf"):
        table.report("`timeout` must be a positive number of seconds", "timeout")
        return None
    return timeout


@traces(spec="012", story="US-027", reqs=["REQ-012-274", "REQ-012-276"])
def read_triggers(header: Table, handler: dict[str, Any], *, is_draft: bool) -> Iterator[Trigger]:
    """Each entry of `on`. What it does not say, it takes from the `handler`, which is empty for a script."""
    inherited = {name: value for name, value in handler.items() if name in schema.TRIGGER_FIELDS}
    for table in header.listed("on"):
        own = table.read(schema.TRIGGER)
        own["timeout"] = _check_timeout(table, own["timeout"])
        values = own | {name: value for name, value in inherited.items() if name not in table.values}
        if not values["event"]:
            continue
        fields = {name: value for name, value in values.items() if name not in _OWN_KEYS and value}
        where = table.location()
        trigger = Trigger(own["event"], own["matcher"], values["timeout"], own["args"], values["async"], where, fields)
        for key, problem in _misfits(table, handler):
            table.report(problem, key)
        for key, problem in () if is_draft else _dead_ends(trigger, handler):
            table.report(problem, key)
        yield trigger


def _misfits(entry: Table, handler: dict[str, Any]) -> Iterator[tuple[str, str]]:
    if handler and "args" in entry.values and "args" not in handler:
        yield "args", "`args` are added to those of the handler, which has none; remove them"
    for field in entry.values:
        if handler and not suits(field, handler["type"]):
            yield field, f"only a command can have `{field}`; remove it"


@traces(spec="012", story="US-027", reqs=["REQ-012-272"])
def _dead_ends(trigger: Trigger, handler: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """What the client would accept, and then never act on. Each comes with the key to report it at."""
    yield from trigger_problems(trigger.event, trigger.matcher, trigger.condition)
    if problem := handler_problem(trigger.event, handler.get("type", "command")):
        yield "event", problem
    if trigger.fields.get("onFailure") == "block" and handler.get("type") in ASK_A_MODEL:
        yield "onFailure", FAILS_OPEN
    if trigger.fields.get("once"):
        yield "once", "the client ignores `once` in a settings file, and runs the hook every time; remove it"

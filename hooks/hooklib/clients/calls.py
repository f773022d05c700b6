"""Building the payload that Claude Code would send for another client's tool call."""

from __future__ import annotations

import os

from ..model.text import text_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Json = dict[str, Any]


def table_at(table: Json, key: str) -> Json:
    value = table.get(key)
    return value if isinstance(value, dict) else {}


def texts_at(table: Json, key: str) -> list[str]:
    """The strings of a field that takes one or several."""
    value = table.get(key)
    return [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, str)]


def renamed(fields: Json, names: dict[str, str]) -> Json:
    """A field that already has one of the new names is dropped, since the client would not act on it."""
    return {names.get(key, key): value for key, value in fields.items() if key in names or key not in names.values()}


def absolute(path: str, payload: Json) -> str:
    return path and os.path.normpath(os.path.join(text_at(payload, "cwd") or "/", path))


def call(payload: Json, tool: str, tool_input: Json) -> Json:
    """`payload` with this call in it. Its `tool_response`, if that is text, gets the form that the tool's has."""
    translated = {**payload, "tool_name": tool, "tool_input": tool_input}
    if isinstance(result := payload.get("tool_response"), str):
        if tool == "Bash":
            translated["tool_response"] = {"stdout": result, "stderr": "", "interrupted": False}
        elif tool in ("Write", "Edit"):
            translated["tool_response"] = {"filePath": tool_input.get("file_path")}
    return translated


def failed(payload: Json) -> Json:
    """Other clients report a failed call like any other, and a hook must not take it for a success."""
    rest = {key: value for key, value in payload.items() if key != "tool_response"}
    return {**rest, "hook_event_name": "PostToolUseFailure", "error": payload["tool_response"]}

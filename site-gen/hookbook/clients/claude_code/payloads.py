"""Making a payload, the JSON that the client sends to a hook, for an example or a past call."""

import os
import re
from typing import Any

from hookbook import traces
from hookbook.clients.claude_code.events import EVENTS, MADE_UP_ID, PROJECT
from hookbook.clients.claude_code.matchers import as_presented, matches
from hookbook.clients.claude_code.sessions import transcript_path

_INPUT_DEFAULTS: dict[str, dict[str, Any]] = {
    "Monitor": {"description": "example", "timeout_ms": 1000},
    "Write": {"content": ""},
    "Edit": {"old_string": "", "new_string": "", "replace_all": False},
}


@traces(spec="015", story="US-002", reqs=["REQ-015-002", "REQ-015-140"])
def make_payload(
    event: str, tool: str, input: dict[str, Any], *, cwd: str, home: str, matcher: str = ""
) -> dict[str, Any]:
    """The whole payload for a call. Without a tool, `input` holds the event's own fields.

    A field that `matcher` tests, and that `input` leaves out, gets a value that it matches.
    """
    payload = {
        "session_id": MADE_UP_ID,
        "transcript_path": transcript_path(home, cwd, MADE_UP_ID),
        "cwd": cwd,
        **{key: v.replace(PROJECT, cwd) if isinstance(v, str) else v for key, v in EVENTS[event].fields.items()},
        "hook_event_name": event,
    }
    if not tool:
        return {**payload, **_matched_field(event, matcher), **input}
    tool_input = {**_INPUT_DEFAULTS.get(tool, {}), **input}
    for key in ("file_path", "notebook_path"):
        if isinstance(path := tool_input.get(key), str):
            tool_input[key] = os.path.normpath(os.path.join(cwd, home + path[1:] if path[:2] == "~/" else path))
    payload |= {"tool_name": tool, "tool_input": tool_input}
    if "tool_response" in payload:
        payload["tool_response"] = _response(tool, tool_input)
    return as_presented(matcher, payload)


def _matched_field(event: str, matcher: str) -> dict[str, str]:
    known = EVENTS[event]
    if not known.matches or matcher in ("", "*"):
        return {}
    values = [value for value in (*known.values, *re.findall(r"[\w-]+", matcher)) if matches(matcher, value)]
    return {known.matches: values[0]} if values else {}


def _response(tool: str, input: dict[str, Any]) -> dict[str, Any]:
    written: dict[str, Any] = {"filePath": input.get("file_path"), "structuredPatch": [], "userModified": False}
    if tool == "Write":
        return {"type": "create", **written, "content": input["content"], "originalFile": None}
    if tool == "Edit":
        strings = {"oldString": input["old_string"], "newString": input["new_string"]}
        return {**written, **strings, "originalFile": input["old_string"], "replaceAll": input["replace_all"]}
    if tool == "Bash":
        return {"stdout": "", "stderr": "", "interrupted": False, "isImage": False, "noOutputExpected": False}
    return {}

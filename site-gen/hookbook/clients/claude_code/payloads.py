"""Making a payload, the JSON that the client sends to a hook, for an example or a past call."""

import os
import re
from typing import Any

from hookbook import traces
from hookbook.clients.claude_code.events import EVENTS
from hookbook.clients.claude_code.matchers import as_presented, matches
from hookbook.clients.claude_code.sessions import transcript_path

MADE_UP_ID = "00000000-0000-4000-8000-000000000000"
_BEFORE_ANY_PROMPT = ("SessionStart", "Setup", "InstructionsLoaded")
_MODEL = {"effort": {"level": "medium"}, "model": "claude", "context_window": {"context_window_size": 200_000}}
_TURN = {"permission_mode": "default", **_MODEL}
_AGENT = {"agent_id": "a0000000000000000", "agent_type": "general-purpose"}
_STOP = {"stop_hook_active": False, "last_assistant_message": "Done.", "background_tasks": [], "session_crons": []}
_CALL = {**_TURN, "tool_use_id": "toolu_000"}
_FIELDS: dict[str, dict[str, Any]] = {
    "PreToolUse": _CALL,
    "PreSkillShellCommand": {
        **_CALL,
        "command_name": "example",
        "command_source": "projectSettings",
        "invoked_by": "claude",
    },
    "PermissionRequest": {**_TURN, "permission_suggestions": []},
    "PermissionDenied": _CALL,
    "PostToolUse": {**_CALL, "duration_ms": 1},
    "PostToolUseFailure": {**_CALL, "error": "Exit code 1", "is_interrupt": False, "duration_ms": 1},
    "PostToolBatch": {**_TURN, "tool_calls": []},
    "UserPromptSubmit": {"permission_mode": "default", "prompt": ""},
    "UserPromptExpansion": {
        "permission_mode": "default",
        "expansion_type": "slash_command",
        "command_name": "example",
        "command_args": "",
        "command_source": "projectSettings",
        "prompt": "/example",
    },
    "Stop": {**_TURN, **_STOP},
    "SubagentStart": _AGENT,
    "SubagentStop": {**_TURN, **_AGENT, **_STOP},
    "SessionStart": {"source": "startup"},
    "SessionEnd": {"reason": "other"},
    "Setup": {"trigger": "init"},
    "PreCompact": {"trigger": "manual", "custom_instructions": None},
    "PostCompact": {"trigger": "manual", "compact_summary": ""},
    "ConfigChange": {"source": "local_settings"},
    "InstructionsLoaded": {"memory_type": "Project", "load_reason": "session_start"},
}
_INPUT_DEFAULTS: dict[str, dict[str, Any]] = {
    "Monitor": {"description": "example", "timeout_ms": 1000},
    "Write": {"content": ""},
    "Edit": {"old_string": "", "new_string": "", "replace_all": False},
}


@traces(spec="015", story="US-002", reqs=["REQ-015-002"])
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
        **({} if event in _BEFORE_ANY_PROMPT else {"prompt_id": MADE_UP_ID}),
        **_FIELDS.get(event, {}),
        "hook_event_name": event,
    }
    if not tool:
        return {**payload, **_matched_field(event, matcher), **input}
    tool_input = {**_INPUT_DEFAULTS.get(tool, {}), **input}
    for key in ("file_path", "notebook_path"):
        if isinstance(path := tool_input.get(key), str):
            tool_input[key] = os.path.normpath(os.path.join(cwd, home + path[1:] if path[:2] == "~/" else path))
    payload |= {"tool_name": tool, "tool_input": tool_input}
    if event == "PostToolUse":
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

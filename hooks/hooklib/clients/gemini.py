"""Gemini CLI. It has its own names for events and tools, and its own form of a refusal. A hook cannot approve."""

from __future__ import annotations

import os

from ..model.tags import traces
from ..model.text import text_at
from . import claude_code
from .calls import absolute, call, failed, renamed, table_at, texts_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..model.decision import Decision
    from .calls import Json

TITLE = "Gemini CLI"
TOOLS = {
    "Bash": ("run_shell_command",),
    "Write": ("write_file",),
    "Edit": ("replace",),
    "Read": ("read_file",),
    "Grep": ("grep_search",),
    "Glob": ("glob",),
    "WebFetch": ("web_fetch",),
    "WebSearch": ("google_web_search",),
}
FIELDS = {
    "replace": {"allow_multiple": "replace_all"},
    "grep_search": {"dir_path": "path", "include_pattern": "glob"},
    "glob": {"dir_path": "path"},
}
HOOKS_APPROVE = False
_CLAUDE_TOOLS = {own: tool for tool, (own,) in TOOLS.items()}
_EVENTS = {
    "BeforeTool": "PreToolUse",
    "AfterTool": "PostToolUse",
    "BeforeAgent": "UserPromptSubmit",
    "AfterAgent": "Stop",
}
_SEARCHED_FOLDERS = 200  # Gemini CLI stops after 50, which it takes in an order of its own


def sent(payload: Json) -> bool:
    event = text_at(payload, "hook_event_name")
    is_timed = "timestamp" in payload and "transcript_path" in payload
    return event in _EVENTS or (is_timed and event in ("SessionStart", "SessionEnd"))


@traces(spec="080", story="US-490", reqs=["REQ-080-491", "REQ-080-493", "REQ-080-494"])
def translate(payload: Json) -> list[Json]:
    event = text_at(payload, "hook_event_name")
    payload = {**payload, "hook_event_name": _EVENTS.get(event, event)}
    if event == "AfterAgent":
        payload["last_assistant_message"] = text_at(payload, "prompt_response")
    if event == "AfterTool":
        response = table_at(payload, "tool_response")
        payload["tool_response"] = text = text_at(response, "llmContent")
        if response.get("error") or (payload.get("tool_name") == "run_shell_command" and "\nExit Code: " in text):
            payload = failed(payload)
    return _calls(payload) if "tool_name" in payload else [payload]


def _calls(payload: Json) -> list[Json]:
    own, server = text_at(payload, "tool_name"), table_at(payload, "mcp_context")
    tool, fields = _CLAUDE_TOOLS.get(own, own), renamed(table_at(payload, "tool_input"), FIELDS.get(own, {}))
    if server:
        return [call(payload, f"mcp__{server.get('server_name')}__{server.get('tool_name')}", fields)]
    if tool == "Bash":
        return [call({**payload, "cwd": absolute(text_at(fields, "dir_path") or ".", payload)}, tool, fields)]
    if tool in ("Write", "Edit", "Read"):
        paths = _files_meant(text_at(fields, "file_path").replace("\0", ""), payload, is_searched=tool == "Edit")
        return [call(payload, tool, {**fields, "file_path": path}) for path in paths]
    if own == "read_many_files":
        return [call(payload, "Read", {"file_path": absolute(path, payload)}) for path in texts_at(fields, "include")]
    if tool == "WebFetch" and (urls := [word for word in text_at(fields, "prompt").split() if "://" in word]):
        return [call(payload, tool, {**fields, "url": url}) for url in urls]
    return [call(payload, tool, fields)]


def _files_meant(name: str, payload: Json, *, is_searched: bool) -> list[str]:
    """Gemini CLI mends a path: it drops a leading `@`, decodes a URL, and looks for a file to edit further down."""
    if name.startswith("@") and not os.path.lexists(absolute(name.partition("/")[0], payload)):
        name = name[1:].lstrip("/")
    if "%" in name or name.startswith("file://"):
        from urllib.parse import unquote

        name = unquote(name.removeprefix("file://"))
    path = absolute(name, payload)
    if not (is_searched and path) or os.path.isabs(name) or os.path.lexists(path):
        return [path]
    folders, found = [absolute(".", payload)], []
    for folder in folders:
        _, below, files = next(os.walk(folder), ("", [], []))
        found += [f"{folder}/{file}" for file in files if f"{folder}/{file}".endswith(f"/{name}")]
        folders += [f"{folder}/{each}" for each in below][: _SEARCHED_FOLDERS - len(folders)]
    return [path, *found]


@traces(spec="080", story="US-491", reqs=["REQ-080-500"])
def can_ask(payload: Json) -> bool:
    """Where nobody is there, a prompt ends the run or hangs it. No variable tells, so this looks at the process."""
    if "hookbook_probe" in payload:
        return True  # An example shows what a person at the terminal gets.
    if "true" in (os.environ.get("CI"), os.environ.get("GITHUB_ACTIONS")):
        return False
    import subprocess

    try:
        os.close(os.open("/dev/tty", os.O_RDONLY))
        listing = subprocess.run(["/bin/ps", "-A", "-ww", "-o", "pgid=,args="], capture_output=True, check=True).stdout
    except (OSError, subprocess.SubprocessError):
        return False
    job = [line.split() for line in listing.splitlines() if line.split()[:1] == [b"%d" % os.getpgrp()]]
    return not any(word.partition(b"=")[0] in (b"-p", b"--prompt") for words in job for word in words)


@traces(spec="080", story="US-491", reqs=["REQ-080-501"])
def render(hook: str, payload: Json, decision: Decision | None, on_trial: Decision | None) -> Json:
    event = text_at(payload, "hook_event_name")
    output = claude_code.render(hook, "", None, on_trial)
    if decision is None or decision.verdict in ("allow", "passthrough"):
        return output
    reason = "\n".join(filter(None, (decision.reason(hook), decision.context)))
    if decision.verdict == "deny" and event in _EVENTS:
        return {**output, "decision": "deny", "reason": reason}
    if decision.verdict == "note" and event in ("AfterTool", "BeforeAgent", "SessionStart"):
        return {**output, "hookSpecificOutput": {"hookEventName": event, "additionalContext": reason}}
    if event == "BeforeTool" and decision.verdict == "ask":
        output.update(decision="ask", reason=reason)
    if event == "BeforeTool" and decision.input is not None:
        output["hookSpecificOutput"] = {"hookEventName": event, "tool_input": decision.input}
    # This is all that a prompt shows, and all that is left of a note that cannot reach the model.
    return {**output, "systemMessage": f"{reason}\n{output.get('systemMessage', '')}".rstrip()}

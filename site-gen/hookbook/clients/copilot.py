"""Copilot CLI. It takes Claude Code's names for events and tools, and reads a project's `.claude/settings.json` too."""

import math
import os
import re
from collections.abc import Iterator
from pathlib import Path

from hookbook import traces
from hookbook.clients.claude_code.hooks_table import Registration, read_table
from hookbook.clients.claude_code.loading import Obstacle
from hookbook.clients.claude_code.matchers import matches
from hookbook.clients.claude_code.places import Scope
from hookbook.clients.claude_code.settings import Json, table
from hookbook.clients.client import Client, PastCall, TranscriptReader, fields_of, result_text
from hookbook.clients.patches import calls_in, patch_for

_EVENTS = "PreToolUse PermissionRequest PostToolUse UserPromptSubmit SessionStart SessionEnd Stop PreCompact"
_FIELDS = {
    "Write": {"file_path": "path", "content": "file_text"},
    "Edit": {"file_path": "path", "old_string": "old_str", "new_string": "new_str"},
    "Read": {"file_path": "path"},
    "Grep": {"path": "paths"},
    "Glob": {"path": "paths"},
}
_OWN_NAMES = {"Bash": "bash", "Write": "create", "Edit": "edit", "Read": "view", "Grep": "grep", "Glob": "glob"}
_CLAUDE_NAMES = {own: tool for tool, own in _OWN_NAMES.items()} | {"rg": "Grep"}
_NO_APPROVAL = ("passthrough", "An approval is left out, since it would override the user's own deny rules.")


class Copilot(Client):
    name, title = "copilot", "Copilot CLI"
    project_folder = ".github/copilot"
    copies = "hook-sets"  # It takes every JSON file below `hooks` for a list of hooks.
    reads_claude_settings = True
    transcripts = "session-state/*/events.jsonl"
    # A command that fails still fires PostToolUse.
    events = {event: (event,) for event in _EVENTS.split()} | {
        "PostToolUseFailure": ("PostToolUseFailure", "PostToolUse")
    }
    values = {"SessionStart": ("startup", "resume"), "SessionEnd": ("other",)}
    tools = {tool: (tool,) for tool in ("Bash", "Read", "Grep", "Glob", "WebFetch")} | {
        tool: (tool, "apply_patch") for tool in ("Write", "Edit")
    }
    differences = {
        ("PreToolUse", "allow"): _NO_APPROVAL,
        ("PermissionRequest", "allow"): _NO_APPROVAL,
        ("PreToolUse", "rewrite"): ("deny", "The rewrite of a patch becomes a refusal that says what to change."),
    }

    def __init__(self, *, patches: bool = False) -> None:
        self._patches = patches  # as with a GPT model

    def timeout(self, event: str, seconds: float) -> int:
        return math.ceil(seconds)

    def dialects(self) -> list[Client]:
        return [self, Copilot(patches=True)]

    def payload(self, claude: Json) -> Json | None:
        event, tool = claude["hook_event_name"], claude.get("tool_name", "")
        is_patch = self._patches and tool in ("Write", "Edit") and event != "PermissionRequest"
        if event not in self.events or (tool and tool not in self.tools) or (self._patches and not is_patch):
            return None
        payload = fields_of(claude, "prompt", "reason", "trigger", "error", "stop_hook_active")
        payload["timestamp"] = "2026-01-01T00:00:00.000Z"
        if "source" in claude:
            payload["source"] = "new" if claude["source"] == "startup" else claude["source"]
        if "tool_response" in claude:
            payload["tool_result"] = {"result_type": "success", "text_result_for_llm": result_text(claude)}
        if (event, tool) == ("PostToolUseFailure", "Bash"):
            text = f"{payload.pop('error', '')}\n<shellId: 0 completed with exit code 1>"
            payload["hook_event_name"] = "PostToolUse"
            payload["tool_result"] = {"result_type": "success", "text_result_for_llm": text}
        if is_patch:
            return payload | {"tool_name": "Edit", "tool_input": patch_for(claude)}
        if not tool:
            return payload
        fields = {_FIELDS.get(tool, {}).get(key, key): value for key, value in claude["tool_input"].items()}
        if event == "PermissionRequest":
            del payload["hook_event_name"]
            call = {"toolName": _OWN_NAMES.get(tool, tool), "toolInput": fields, "sessionId": payload.pop("session_id")}
            return payload | call | {"hookName": "permissionRequest"}
        return payload | {"tool_name": tool, "tool_input": fields}

    def fires(self, registration: Registration, payload: Json) -> bool:
        """A list of names may use its own names too. Any other matcher is an anchored regular expression."""
        event, matcher = payload.get("hook_event_name", "PermissionRequest"), registration.matcher
        own = "apply_patch" if isinstance(payload.get("tool_input"), str) else payload.get("toolName", "")
        tool = payload.get("tool_name") or _CLAUDE_NAMES.get(own, own)
        if event != registration.event or not tool or matcher in ("", "*"):
            return bool(event == registration.event)
        if re.fullmatch(r"[\w|-]+", matcher):
            return bool({tool, own} & set(matcher.split("|")))
        return matches(f"^(?:{matcher})$", tool)

    def heard(self, claude: Json, output: Json) -> Json:
        event, fields = claude["hook_event_name"], {}
        if event == "PreToolUse":
            fields = dict(table(output, "hookSpecificOutput"))
            if "updatedInput" in fields:
                fields["updatedInput"] = _in_claude_terms(claude["tool_name"], table(fields, "updatedInput"))
        elif event == "PermissionRequest" and "behavior" in output:
            fields = {"decision": {key: output[key] for key in ("behavior", "message") if key in output}}
        elif output.get("decision") == "block":
            return {"decision": "block", "reason": output.get("reason", "")}
        elif "additionalContext" in output:
            fields = {"additionalContext": output["additionalContext"]}
        return {"hookSpecificOutput": {**fields, "hookEventName": event}} if fields else {}

    def trust_step(self, scope: Scope) -> str:
        step = "Copilot CLI runs a project's hooks only once you trust it. It asks when you start it there."
        return step if scope is Scope.project else ""

    @traces(spec="080", story="US-493", reqs=["REQ-080-524", "REQ-080-525"])
    def obstacles(self, settings: Path, scope: Scope, start: Path) -> Iterator[Obstacle]:
        project, listed = self.find_project(start), self.read(self.home() / "config.json").get("trustedFolders")
        folders = [os.path.realpath(str(each)) for each in listed] if isinstance(listed, list) else []
        is_trusted = any(map(project.resolve().is_relative_to, folders))
        if scope is not Scope.user and not is_trusted:
            yield Obstacle(f"Copilot CLI does not trust {project}.", "Start `copilot` there, and trust the folder.")
        names = ("settings.json", "settings.local.json") if is_trusted else ()
        in_project = [project / folder / name for folder in (self.project_folder, ".claude") for name in names]
        for file in (self.home() / "settings.json", *in_project):
            if self.read(file).get("disableAllHooks") is True:
                yield Obstacle(f"{file} switches Copilot CLI's hooks off.", "Remove `disableAllHooks`.")
        yield from self.rejections(settings, read_table(table(self.read(settings), "hooks")))

    def rejections(self, settings: Path, entries: list[Registration]) -> Iterator[Obstacle]:
        for each in (entry for entry in entries if entry.event in self.events):
            dropped, kind = f"Copilot CLI runs no hook of {settings}", each.handler.get("type", "command")
            if not isinstance(each.handler.get("timeout", 1), int | float):
                yield Obstacle(f"{dropped}, where a `timeout` is no number.", "Mend that entry.")
            if kind not in ("command", "http") and (kind, each.event) != ("prompt", "SessionStart"):
                fix = "To guard it, run `hookbook deploy --client copilot`."
                yield Obstacle(f"{dropped}, which has a handler of the type `{kind}`.", fix)

    def reader_of(self, file: Path, row: Json) -> TranscriptReader | None:
        return _Events() if row.get("type") in ("session.start", "tool.execution_start") else None


def _in_claude_terms(tool: str, fields: Json) -> Json:
    names = {own: key for key, own in _FIELDS.get(tool, {}).items()}
    return {names.get(key, key): value for key, value in fields.items()}


class _Events(TranscriptReader):
    def __init__(self) -> None:
        self._cwd = self._project = ""

    def calls(self, row: Json) -> Iterator[PastCall]:
        match row.get("type"), row.get("data"):
            case _, {"context": {"cwd": str(cwd)} as context}:
                self._cwd, self._project = cwd, str(context.get("gitRoot") or cwd)
            case "tool.execution_start", {"toolCallId": str(id), "toolName": "apply_patch", "arguments": str(patch)}:
                yield from (PastCall(id, *call, self._cwd, self._project) for call in calls_in(patch))
            case "tool.execution_start", {"toolCallId": str(id), "toolName": str(name), "arguments": dict(fields)}:
                tool = _CLAUDE_NAMES.get(name, name)
                yield PastCall(id, tool, _in_claude_terms(tool, fields), self._cwd, self._project)

"""The one table of the client's events: what a hook gets on each, what it may answer, and what that does."""

from typing import Any, Literal

from msgspec import Struct

KeyPath = tuple[str, ...]  # into an answer's JSON


class Choice(Struct, frozen=True):
    """An event's own way to decide, inside `hookSpecificOutput`."""

    at: KeyPath
    verdicts: dict[str, str]  # by the value given there
    reason_at: tuple[KeyPath, ...]  # from the top of the answer; the first that is filled counts
    wordless: tuple[str, ...] = ()  # the verdicts for which the form asks no reason


class Event(Struct, frozen=True):
    fields: dict[str, Any]  # a sample of its payload, beyond the fields of every event and those of a tool call
    output: dict[str, Any] | None = None  # the type of each key of `hookSpecificOutput`; None if it may have none
    # What a refusal does: stops the action, only reaches the model, or nothing.
    refusal: Literal["blocks", "feedback", "ignored"] = "ignored"
    choice: Choice | None = None
    only_choice_refuses: bool = False  # elsewhere, exit status 2 and a top-level `decision` do too
    halt_refuses: bool = False  # whether `"continue": false` also stops the action
    plain_output: Literal["note", "path", "ignored"] = "ignored"  # what output that is not JSON is taken for
    drops_context: bool = False  # `additionalContext` is valid, and still does not reach the model
    note_forces_turn: bool = False
    obeys_on_failure: bool = True
    # The payload's field that a matcher tests: "" where the client ignores matchers, None where it is no one field.
    matches: str | None = ""
    values: tuple[str, ...] = ()  # all the values of that field, where they are known
    comma_separates: bool = True  # the names in a matcher, as `|` does

    @property
    def takes_context(self) -> bool:
        return "additionalContext" in (self.output or {}) and not self.drops_context

    @property
    def verdicts(self) -> set[str]:
        """Those of deny, ask, allow and note that a hook can give."""
        possible = set(self.choice.verdicts.values()) & {"deny", "ask", "allow"} if self.choice else set()
        if self.refusal != "ignored":
            possible.add("deny")
        if self.takes_context or self.plain_output == "note":
            possible.add("note")
        return possible


class _Permit(Struct, tag_field="behavior", tag="allow", rename="camel"):
    updated_input: dict[str, Any] = {}
    updated_permissions: list[dict[str, Any]] = []


class _Refuse(Struct, tag_field="behavior", tag="deny"):
    message: str = ""
    interrupt: bool = False


# What an answer to any event may hold beside `hookSpecificOutput`.
COMMON_OUTPUT: dict[str, Any] = {
    **dict.fromkeys(("continue", "suppressOutput"), bool),
    **dict.fromkeys(("stopReason", "systemMessage", "terminalSequence", "reason"), str),
    "decision": Literal["block", "approve"],
}
REQUIRED_OUTPUT = ("decision", "worktreePath")  # in the `hookSpecificOutput` that may hold them

_CONTEXT = {"additionalContext": str}
_WATCH = {"watchPaths": list[str]}
_PERMISSION = {"permissionDecision": Literal["deny", "ask", "allow"], "permissionDecisionReason": str}
_CALL_PERMISSION = {
    **_PERMISSION,
    "permissionDecision": Literal["deny", "ask", "allow", "defer"],
    "updatedInput": dict[str, Any],
}
_REPLY = {"action": Literal["accept", "decline", "cancel"], "content": dict[str, Any]}

_REASON = (("hookSpecificOutput", "permissionDecisionReason"), ("reason",))
_AS_NAMED = {"deny": "deny", "ask": "ask", "allow": "allow"}
_BY_ACTION = Choice(
    ("action",), {"accept": "allow", "decline": "deny", "cancel": "deny"}, (("reason",),), wordless=("allow", "deny")
)

MADE_UP_ID = "00000000-0000-4000-8000-000000000000"
PROJECT = "{project}"  # in a sample, the folder that the client works in
_PROMPTED = {"prompt_id": MADE_UP_ID}
_MODEL = {"effort": {"level": "medium"}, "model": "claude", "context_window": {"context_window_size": 200_000}}
_PROMPT = {**_PROMPTED, "permission_mode": "default"}
_TURN = {**_PROMPT, **_MODEL}
_CALL = {**_TURN, "tool_use_id": "toolu_000"}
_AGENT = {"agent_id": "a0000000000000000", "agent_type": "general-purpose"}
_STOP = {"stop_hook_active": False, "last_assistant_message": "Done.", "background_tasks": [], "session_crons": []}
_COMMAND = {"command_name": "example", "command_source": "projectSettings"}
_TASK = {**_PROMPTED, "task_id": "1", "task_subject": "An example", "task_description": ""}
_QUESTION = {**_PROMPTED, "mcp_server_name": "example", "mode": "form"}
_SWITCH = {
    **_PROMPTED,
    "from_model": "claude",
    "to_model": "claude-other",
    "requested_model": "other",
    "source": "command",
    "context_tokens": 1000,
    "prompt_cache_warm": False,
    "cache_ttl": "5m",
    "estimated_cache_write_usd": 0.01,
    "pricing": "catalog",
}

EVENTS = {
    "PreToolUse": Event(
        _CALL,
        _CALL_PERMISSION | _CONTEXT,
        "blocks",
        Choice(("permissionDecision",), _AS_NAMED, _REASON),
        matches="tool_name",
    ),
    "PreSkillShellCommand": Event(
        {**_CALL, **_COMMAND, "invoked_by": "claude"},
        _CALL_PERMISSION,
        "blocks",
        # Nobody can be asked there, and an approval adds nothing.
        Choice(
            ("permissionDecision",), {"deny": "deny", "ask": "deny", "defer": "deny", "allow": "passthrough"}, _REASON
        ),
        halt_refuses=True,
        matches="tool_name",
    ),
    "PermissionRequest": Event(
        {**_TURN, "permission_suggestions": []},
        {"decision": _Permit | _Refuse},
        "blocks",
        Choice(
            ("decision", "behavior"),
            {"deny": "deny", "allow": "allow"},
            (("hookSpecificOutput", "decision", "message"),),
            wordless=("allow",),
        ),
        only_choice_refuses=True,
        matches="tool_name",
    ),
    "PermissionDenied": Event({**_CALL, "reason": "An example"}, {"retry": bool}, matches="tool_name"),
    "PostToolUse": Event(
        {**_CALL, "tool_response": {}, "duration_ms": 1},
        {**_CONTEXT, "classifierContext": str, "updatedToolOutput": Any, "updatedMCPToolOutput": Any},
        "feedback",
        matches="tool_name",
    ),
    "PostToolUseFailure": Event(
        {**_CALL, "error": "Exit code 1", "is_interrupt": False, "duration_ms": 1},
        _CONTEXT,
        "feedback",
        matches="tool_name",
    ),
    "PostToolBatch": Event({**_TURN, "tool_calls": []}, _CONTEXT, "blocks", halt_refuses=True),
    "UserPromptSubmit": Event(
        {**_PROMPT, "prompt": ""},
        {**_CONTEXT, "sessionTitle": str, "suppressOriginalPrompt": bool},
        "blocks",
        halt_refuses=True,
        plain_output="note",
    ),
    "UserPromptExpansion": Event(
        {**_PROMPT, **_COMMAND, "expansion_type": "slash_command", "command_args": "", "prompt": "/example"},
        {**_CONTEXT, "suppressOriginalPrompt": bool},
        "blocks",
        halt_refuses=True,
        plain_output="note",
        matches="command_name",
    ),
    "Stop": Event({**_TURN, **_STOP}, _CONTEXT, "blocks", note_forces_turn=True, obeys_on_failure=False),
    "StopFailure": Event(
        {**_PROMPTED, **_MODEL, "error": "unknown", "last_assistant_message": "API Error"},
        matches="error",
        comma_separates=False,
    ),
    "Interrupt": Event(
        {**_TURN, "source": "user", "reason": "stop"}, matches="source", values=("user", "session", "system")
    ),
    "SubagentStart": Event({**_PROMPTED, **_AGENT}, _CONTEXT, matches="agent_type"),
    "SubagentStop": Event(
        {**_TURN, **_AGENT, **_STOP, "agent_transcript_path": f"{PROJECT}/agent.jsonl"},
        _CONTEXT,
        "blocks",
        note_forces_turn=True,
        obeys_on_failure=False,
        matches="agent_type",
    ),
    "SessionStart": Event(
        {"source": "startup"},
        {**_CONTEXT, **_WATCH, "initialUserMessage": str, "sessionTitle": str, "reloadSkills": bool},
        plain_output="note",
        matches="source",
        values=("startup", "resume", "clear", "compact", "fork"),
    ),
    "SessionEnd": Event(
        {**_PROMPTED, "reason": "other"},
        matches="reason",
        values=("clear", "resume", "logout", "prompt_input_exit", "other"),
    ),
    "Setup": Event(
        {"trigger": "init"}, _CONTEXT, drops_context=True, matches="trigger", values=("init", "maintenance")
    ),
    "PreCompact": Event(
        {**_PROMPTED, "trigger": "manual", "custom_instructions": None},
        refusal="blocks",
        plain_output="note",  # for the model that writes the summary
        matches="trigger",
        values=("manual", "auto"),
    ),
    "PostCompact": Event(
        {**_PROMPTED, "trigger": "manual", "compact_summary": ""}, matches="trigger", values=("manual", "auto")
    ),
    "PreModelSwitch": Event(
        _SWITCH, _PERMISSION, "blocks", Choice(("permissionDecision",), _AS_NAMED, _REASON), matches="to_model"
    ),
    "PostModelSwitch": Event(_SWITCH, _CONTEXT, plain_output="note", matches="to_model"),
    "ConfigChange": Event(
        {**_PROMPTED, "source": "local_settings", "file_path": f"{PROJECT}/.claude/settings.local.json"},
        refusal="blocks",
        matches="source",
        values=("user_settings", "project_settings", "local_settings", "policy_settings", "skills"),
    ),
    "InstructionsLoaded": Event(
        {"file_path": f"{PROJECT}/CLAUDE.md", "memory_type": "Project", "load_reason": "session_start"},
        matches="load_reason",
        values=("session_start", "nested_traversal", "path_glob_match", "include", "compact"),
    ),
    "CwdChanged": Event({**_PROMPTED, "old_cwd": f"{PROJECT}/src", "new_cwd": PROJECT}, _WATCH),
    "MessageDisplay": Event(
        {**_PROMPTED, "turn_id": MADE_UP_ID, "message_id": MADE_UP_ID, "index": 0, "final": True, "delta": "Done."},
        {"displayContent": str},
    ),
    "FileChanged": Event({**_PROMPTED, "file_path": f"{PROJECT}/example", "event": "change"}, _WATCH, matches=None),
    "DirectoryAdded": Event(
        {**_PROMPTED, "directory": f"{PROJECT}/src", "source": "slash_command"},
        matches="source",
        values=("slash_command", "register_repo_root"),
    ),
    "Notification": Event(
        {**_PROMPTED, "message": "Claude needs your permission", "notification_type": "permission_prompt"},
        _CONTEXT,
        drops_context=True,
        matches="notification_type",
    ),
    "TaskCreated": Event(_TASK, refusal="blocks"),
    "TaskCompleted": Event(_TASK, refusal="blocks", obeys_on_failure=False),
    "TeammateIdle": Event(
        {**_PROMPTED, "teammate_name": "example", "team_name": "example"}, refusal="blocks", obeys_on_failure=False
    ),
    "Elicitation": Event(
        {**_QUESTION, "message": "Go on?", "requested_schema": {"type": "object", "properties": {}}},
        _REPLY,
        "blocks",
        _BY_ACTION,
        matches="mcp_server_name",
    ),
    "ElicitationResult": Event(
        {**_QUESTION, "action": "accept"}, _REPLY, "blocks", _BY_ACTION, matches="mcp_server_name"
    ),
    "WorktreeCreate": Event({**_PROMPTED, "name": "example"}, {"worktreePath": str}, "blocks", plain_output="path"),
    "WorktreeRemove": Event({**_PROMPTED, "worktree_path": f"{PROJECT}/example"}),
}
TOOL_EVENTS = tuple(name for name, event in EVENTS.items() if event.matches == "tool_name")
APPROVING_EVENTS = tuple(name for name, event in EVENTS.items() if "allow" in event.verdicts)

# The client keeps gaining tools, so this list only serves to spot a misspelling.
TOOLS = (
    *("Bash", "Monitor", "PowerShell", "Read", "Write", "Edit", "MultiEdit", "NotebookEdit"),
    *("Grep", "Glob", "Agent", "Task", "Skill", "WebFetch", "WebSearch"),
)
SHELL_TOOLS = ("Bash", "Monitor")
FILE_TOOLS = ("Read", "Grep", "Glob", "Write", "Edit", "MultiEdit", "NotebookEdit")
FORMER_TOOL_NAMES = {"Agent": "Task"}  # a matcher may still use them

ASK_A_MODEL = ("prompt", "agent")  # types of handler
FAILS_OPEN = "this hook cannot fail closed: when its model gives no answer, the client lets the call through"
# The events on which the client starts a handler that asks a model. It skips such a handler elsewhere.
_WITH_A_MODEL = (
    *("PreToolUse", "PermissionDenied", "PostToolUse", "PostToolUseFailure", "PostToolBatch", "UserPromptSubmit"),
    *("UserPromptExpansion", "Stop", "SubagentStop", "TaskCreated", "TaskCompleted", "TeammateIdle"),
)
_EVENTS_OF_HANDLER = {
    "prompt": {*_WITH_A_MODEL, "PermissionRequest"},
    "agent": {*_WITH_A_MODEL},
    "http": EVENTS.keys() - {"SessionStart", "Setup"},
}


def handler_problem(event: str, kind: str) -> str | None:
    """Why a handler of this `type` would never run on this event."""
    if event in _EVENTS_OF_HANDLER.get(kind, EVENTS):
        return None
    return f"the client runs no {kind} handler on {event}; use another event, or a command"

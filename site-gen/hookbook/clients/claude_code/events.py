"""The client's events and tools, and what a hook can do on each event."""

from typing import Literal

from msgspec import Struct


class Event(Struct, frozen=True):
    # What a refusal does: stops the action, only reaches the model, or nothing.
    refusal: Literal["blocks", "feedback", "ignored"]
    # The payload's field that a matcher tests: "" where the client ignores matchers, None where that is not known.
    matches: str | None = ""
    values: tuple[str, ...] = ()  # all the values of that field, where they are known


EVENTS = {
    "PreToolUse": Event("blocks", "tool_name"),
    "PreSkillShellCommand": Event("blocks", "tool_name"),
    "PermissionRequest": Event("blocks", "tool_name"),
    "PermissionDenied": Event("ignored", "tool_name"),
    "PostToolUse": Event("feedback", "tool_name"),
    "PostToolUseFailure": Event("feedback", "tool_name"),
    "PostToolBatch": Event("blocks"),
    "UserPromptSubmit": Event("blocks"),
    "UserPromptExpansion": Event("blocks", "command_name"),
    "Stop": Event("blocks"),
    "StopFailure": Event("ignored", "error"),
    "Interrupt": Event("ignored", None),
    "SubagentStart": Event("ignored", "agent_type"),
    "SubagentStop": Event("blocks", "agent_type"),
    "SessionStart": Event("ignored", "source", ("startup", "resume", "clear", "compact", "fork")),
    "SessionEnd": Event("ignored", "reason"),
    "Setup": Event("ignored", "trigger", ("init", "maintenance")),
    "PreCompact": Event("blocks", "trigger", ("manual", "auto")),
    "PostCompact": Event("ignored", "trigger", ("manual", "auto")),
    "PreModelSwitch": Event("blocks", None),
    "PostModelSwitch": Event("ignored", None),
    "ConfigChange": Event("blocks", "source"),
    "InstructionsLoaded": Event("ignored", "load_reason"),
    "CwdChanged": Event("ignored"),
    "MessageDisplay": Event("ignored"),
    "FileChanged": Event("ignored", None),
    "DirectoryAdded": Event("ignored", "source"),
    "Notification": Event("ignored", "notification_type"),
    "TaskCreated": Event("blocks"),
    "TaskCompleted": Event("blocks"),
    "TeammateIdle": Event("blocks"),
    "Elicitation": Event("blocks", "mcp_server_name"),
    "ElicitationResult": Event("blocks", "mcp_server_name"),
    "WorktreeCreate": Event("blocks"),
    "WorktreeRemove": Event("ignored"),
}
TOOL_EVENTS = tuple(name for name, event in EVENTS.items() if event.matches == "tool_name")
APPROVING_EVENTS = ("PreToolUse", "PermissionRequest")
PLAIN_TEXT_EVENTS = ("SessionStart", "UserPromptSubmit")  # plain stdout reaches the model
EVENTS_WITHOUT_ON_FAILURE = ("Stop", "SubagentStop", "TaskCompleted", "TeammateIdle")

# The client keeps gaining tools, so this list only serves to spot a misspelling.
TOOLS = (
    *("Bash", "Monitor", "PowerShell", "Read", "Write", "Edit", "MultiEdit", "NotebookEdit"),
    *("Grep", "Glob", "Agent", "Task", "Skill", "WebFetch", "WebSearch"),
)

"""A `Call`: one payload that `explain` or `replay` asks the hooks about, and where it came from."""

import json
import os
from typing import Any

from msgspec import Struct

from hookbook import traces
from hookbook.clients.claude_code.payloads import make_payload

SHELL_TOOLS = ("Bash", "Monitor")
_NAMING_KEYS = ("command", "file_path", "notebook_path", "url", "prompt", "pattern")
_CONTENT_KEYS = ("content", "old_string", "new_string", "new_source")


class Call(Struct, frozen=True):
    payload: dict[str, Any]  # as the client would send it
    project: str
    source: str = ""  # `path:line` of the row that it was read from
    time: str = ""
    identity: str = ""  # the same for a call that a resumed transcript repeats; empty if that cannot happen
    size: int = 0  # of that row
    scene: str = ""  # of an example, in words

    @property
    def event(self) -> str:
        return str(self.payload["hook_event_name"])

    @property
    def tool(self) -> str:
        return str(self.payload.get("tool_name", ""))

    @property
    def is_command(self) -> bool:
        return self.tool in SHELL_TOOLS

    @property
    def subject(self) -> str:
        """The command, or what else names the call. Never the content of a file."""
        input = self.payload.get("tool_input", self.payload)
        named = next((input[key] for key in _NAMING_KEYS if isinstance(input.get(key), str)), None)
        if named is None:
            named = json.dumps(input, ensure_ascii=False) if self.tool else ""
        subject = named if self.is_command else f"{self.tool or self.event} {named}".rstrip()
        where = [self.scene, f"on {self.event}" if self.source and self.tool and self.event != "PreToolUse" else ""]
        return f"{subject}  # {', '.join(filter(None, where))}" if any(where) else subject

    @traces(spec="019", story="US-230", reqs=["REQ-019-249"])
    def rewritten_to(self, new_input: dict[str, Any] | None) -> str:
        """The new command, or else the fields that change."""
        old = self.payload.get("tool_input", {})
        changed = {key: value for key, value in (new_input or {}).items() if old.get(key) != value}
        changed |= dict.fromkeys(old.keys() - (new_input or {}).keys())
        if self.is_command and list(changed) == ["command"]:
            return str(changed["command"])
        # As in `subject`, no file's content is shown.
        shown = {key: "…" if key in _CONTENT_KEYS else value for key, value in changed.items()}
        return json.dumps(shown, ensure_ascii=False)


def tool_payload(tool: str, input: dict[str, Any], cwd: str, event: str = "PreToolUse") -> dict[str, Any]:
    return make_payload(event, tool, input, cwd=cwd, home=os.path.expanduser("~"))

"""Gemini CLI. It has its own names for events and tools, and runs no hook in a folder that it does not trust."""

import math
import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from hookbook import traces
from hookbook.clients.claude_code.hooks_table import Registration, read_table
from hookbook.clients.claude_code.loading import Obstacle
from hookbook.clients.claude_code.places import Scope, folders_up
from hookbook.clients.claude_code.settings import Json, table
from hookbook.clients.client import Client, PastCall, TranscriptReader, as_typed, fields_of, result_text

SYSTEM = Path("/Library/Application Support/GeminiCli" if sys.platform == "darwin" else "/etc/gemini-cli")
_FIELDS = {
    "Edit": {"replace_all": "allow_multiple"},
    "Grep": {"path": "dir_path", "glob": "include_pattern"},
    "Glob": {"path": "dir_path"},
}
_TRUST = "Start `gemini` there, and trust the folder."
_SHOWN_NOTE = ("passthrough", "A note is shown to the user, and does not reach the model.")


class Gemini(Client):
    name, title = "gemini", "Gemini CLI"
    project_folder = ".gemini"
    # It pastes the values of variables into its settings, where a shell would read them as code.
    project_word = '"$(pwd)"'
    transcripts = "tmp/*/chats/**/*.jsonl"
    # PreCompress is no PreCompact: it fires before every request to the model.
    events = {
        "PreToolUse": ("BeforeTool",),
        "PostToolUse": ("AfterTool",),
        "PostToolUseFailure": ("AfterTool",),
        "UserPromptSubmit": ("BeforeAgent",),
        "Stop": ("AfterAgent",),
        "SessionStart": ("SessionStart",),
        "SessionEnd": ("SessionEnd",),
    }
    values = {
        "SessionStart": ("startup", "resume", "clear"),
        "SessionEnd": ("clear", "logout", "prompt_input_exit", "other"),
    }
    tools = {
        "Bash": ("run_shell_command",),
        "Write": ("write_file",),
        "Edit": ("replace",),
        "Read": ("read_file", "read_many_files"),
        "Grep": ("grep_search",),
        "Glob": ("glob",),
        "WebFetch": ("web_fetch",),
        "WebSearch": ("google_web_search",),
    }
    differences = {
        ("PreToolUse", "allow"): ("passthrough", "A hook cannot approve, so Gemini CLI's own rules decide."),
        ("PreToolUse", "note"): _SHOWN_NOTE,
        ("Stop", "note"): _SHOWN_NOTE,
    }

    def home(self) -> Path:
        return Path(os.environ.get("GEMINI_CLI_HOME") or Path.home()) / ".gemini"

    def find_project(self, start: Path) -> Path:
        nearest = (folder for folder in folders_up(start) if os.path.exists(folder / ".gemini/settings.json"))
        return next(nearest, None) or super().find_project(start)

    def projects_read(self, start: Path) -> Path:
        return start

    def matchers(self, event: str, names: list[str]) -> list[str]:
        """It looks for a tool's matcher anywhere in the name, and compares any other as plain text."""
        if not event.endswith("Tool"):
            return names
        plain = "|".join(name for name in names if re.fullmatch(r"[\w-]+", name))
        patterns = [name for name in names if not re.fullmatch(r"[\w-]+", name)]
        return ["|".join([f"^({plain})$", *patterns] if plain else patterns)]

    def mcp_pattern(self, pattern: str) -> str:
        return pattern.replace("__", "_")

    def timeout(self, event: str, seconds: float) -> int:
        return math.ceil(seconds * 1000)

    def payload(self, claude: Json) -> Json | None:
        event, tool = claude["hook_event_name"], claude.get("tool_name", "")
        if event not in self.events:
            return None
        payload = fields_of(claude, "transcript_path", "prompt", "source", "reason", "stop_hook_active")
        payload |= {"hook_event_name": self.events[event][0], "timestamp": "2026-01-01T00:00:00.000Z"}
        if event == "Stop":
            payload["prompt_response"] = claude.get("last_assistant_message", "")
        if event.startswith("PostToolUse"):
            error = {"error": {"message": result_text(claude)}} if event == "PostToolUseFailure" else {}
            payload["tool_response"] = {"llmContent": result_text(claude), **error}
        if not tool:
            return payload
        fields = {_FIELDS.get(tool, {}).get(key, key): value for key, value in claude["tool_input"].items()}
        if mcp := re.fullmatch("mcp__(.+?)__(.+)", tool):
            server = {"server_name": mcp[1], "tool_name": mcp[2]}
            return payload | {"tool_name": f"mcp_{mcp[1]}_{mcp[2]}", "tool_input": fields, "mcp_context": server}
        if "file_path" in fields:
            fields["file_path"] = as_typed(claude)
        if tool == "WebFetch":
            fields = {"prompt": f"{fields.get('url', '')} {fields.get('prompt', '')}".strip()}
        if tool == "Bash":
            fields = {"command": fields.get("command")}
        return payload | {"tool_name": self.tools[tool][0], "tool_input": fields} if tool in self.tools else None

    def heard(self, claude: Json, output: Json) -> Json:
        event, specific, decision = (
            claude["hook_event_name"],
            table(output, "hookSpecificOutput"),
            output.get("decision"),
        )
        fields: Json = {}
        if event != "PreToolUse":
            if decision in ("deny", "block") and not event.startswith("Session"):
                return {"decision": "block", "reason": output.get("reason", "")}
            if "additionalContext" in specific and event not in ("Stop", "SessionEnd"):
                fields["additionalContext"] = specific["additionalContext"]
        elif decision in ("deny", "block", "ask"):
            verdict, key = ("ask", "systemMessage") if decision == "ask" else ("deny", "reason")
            fields = {"permissionDecision": verdict, "permissionDecisionReason": output.get(key, "")}
        if event == "PreToolUse" and "tool_input" in specific:
            fields["updatedInput"] = claude["tool_input"] | _in_claude_terms(
                claude["tool_name"], specific["tool_input"]
            )
        return {"hookSpecificOutput": {"hookEventName": event, **fields}} if fields else {}

    def trust_step(self, scope: Scope) -> str:
        return "Gemini CLI runs hooks only in a folder that you have trusted, which it asks about when it starts there."

    def _layers(self, start: Path) -> list[tuple[Path, Json]]:
        """The settings of a trusted folder, the strongest first."""
        system = Path(os.environ.get("GEMINI_CLI_SYSTEM_SETTINGS_PATH") or SYSTEM / "settings.json")
        files = (system, start / ".gemini/settings.json", self.home() / "settings.json")
        return [(file, self.read(file)) for file in (*files, system.with_name("system-defaults.json"))]

    @traces(spec="080", story="US-493", reqs=["REQ-080-524", "REQ-080-525"])
    def obstacles(self, settings: Path, scope: Scope, start: Path) -> Iterator[Obstacle]:
        if not self._trusts(start):
            yield Obstacle(f"Gemini CLI does not trust {start}, so it runs no hook there.", _TRUST)
        for file, values in self._layers(start):
            if (is_on := table(values, "hooksConfig").get("enabled")) is not None:
                if not is_on:
                    yield Obstacle(f"{file} switches Gemini CLI's hooks off.", "Remove `hooksConfig.enabled`.")
                break

    def _trusts(self, start: Path) -> bool:
        if (said := os.environ.get("GEMINI_CLI_TRUST_WORKSPACE")) in ("true", "false"):
            return said == "true"
        if table(self.read(self.home() / "settings.json"), "security", "folderTrust").get("enabled") is False:
            return True
        file = os.environ.get("GEMINI_CLI_TRUSTED_FOLDERS_PATH") or self.home() / "trustedFolders.json"
        rules = [
            (len(path), level in ("TRUST_FOLDER", "TRUST_PARENT"))
            for path, level in self.read(Path(file)).items()
            if start.resolve().is_relative_to(os.path.realpath(Path(path).parent if level == "TRUST_PARENT" else path))
        ]
        return max(rules, default=(0, False))[1]

    @traces(spec="080", story="US-493", reqs=["REQ-080-525"])
    def switched_off(self, settings: Path, start: Path) -> dict[str, Obstacle]:
        entries: list[Registration] = read_table(table(self.read(settings), "hooks"))
        return {
            entry.key: Obstacle(f"{file} disables hooks of {settings}.", "Remove them from `hooksConfig.disabled`.")
            for file, values in self._layers(start)
            if isinstance(disabled := table(values, "hooksConfig").get("disabled"), list)
            for entry in entries
            if entry.handler.get("command") in disabled
        }

    def reader_of(self, file: Path, row: Json) -> TranscriptReader | None:
        return _Chat(file) if "projectHash" in row or row.get("type") == "gemini" else None


def _in_claude_terms(tool: str, fields: Json) -> Json:
    names = {own: key for key, own in _FIELDS.get(tool, {}).items()}
    return {names.get(key, key): value for key, value in fields.items()}


class _Chat(TranscriptReader):
    """A row is repeated whenever the status of one of its calls changes."""

    def __init__(self, file: Path) -> None:
        self._project, self._seen = "", set[str]()
        with suppress(OSError, StopIteration):
            marker = next(path for folder in file.absolute().parents[:3] if (path := folder / ".project_root").exists())
            self._project = os.fsdecode(marker.read_bytes()).strip()

    def calls(self, row: Json) -> Iterator[PastCall]:
        tools = {own[0]: tool for tool, own in Gemini.tools.items()}
        for call in row["toolCalls"] if isinstance(row.get("toolCalls"), list) else ():
            match call:
                case {"id": str(id), "name": str(name), "args": dict(fields)} if id not in self._seen:
                    self._seen.add(id)
                    tool = tools.get(name, name)
                    folder = fields.get("dir_path") if tool == "Bash" else ""
                    yield PastCall(id, tool, _in_claude_terms(tool, fields), str(folder or ""), self._project)

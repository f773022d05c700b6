"""Codex. Its events and its file of hooks are nearly Claude Code's, and it runs no hook that was not reviewed."""

import hashlib
import json
import math
import os
import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from hookbook import traces
from hookbook.clients.claude_code.events import MADE_UP_ID
from hookbook.clients.claude_code.hooks_table import Registration, read_groups, read_table
from hookbook.clients.claude_code.loading import Obstacle
from hookbook.clients.claude_code.places import Scope, main_checkout
from hookbook.clients.claude_code.settings import Json, table
from hookbook.clients.client import Client, PastCall, TranscriptReader, fields_of, result_text
from hookbook.clients.patches import calls_in, patch_for

_EVENTS = "PreToolUse PermissionRequest PostToolUse UserPromptSubmit SessionStart SessionEnd Stop PreCompact"
_REVIEW = "Start `codex`, and review the hooks when it asks or with `/hooks`."
_LONGEST_AT_THE_END = 3  # seconds; Codex cuts a longer timeout down to this


class Codex(Client):
    name, title = "codex", "Codex"
    project_folder, settings_name, allows_comments = ".codex", "hooks.json", False
    # It sets no variable for the project, and starts a hook in whichever folder it was started in itself.
    # Git is not asked for the root: after `git config core.worktree DIR`, it would name a folder with other scripts.
    project_word = """"$(sh -c 'until [ -e .git ]; do [ . -ef .. ] && exit 1; cd -P .. || exit; done; pwd' || pwd)\""""
    transcripts = "sessions/**/rollout-*.jsonl"
    events = {event: (event,) for event in f"{_EVENTS} PostCompact SubagentStart SubagentStop".split()}
    events["PostToolUseFailure"] = ("PostToolUse",)  # for a command; a patch that fails fires nothing
    values = {"SessionStart": ("startup", "resume", "clear", "compact"), "SessionEnd": ("other",)}
    tools = {"Bash": ("Bash",), "Write": ("apply_patch",), "Edit": ("apply_patch",)}
    obeys_on_failure = can_run_async = True
    differences = {
        ("PreToolUse", "ask"): ("deny", "A prompt becomes a refusal that tells the model to ask the user."),
        ("PreToolUse", "allow"): ("passthrough", "An approval is left out, so Codex's own rules decide."),
        ("PermissionRequest", "allow"): ("passthrough", "The approval of a change to a file is left out."),
        ("PreToolUse", "rewrite"): ("deny", "The rewrite of a patch becomes a refusal that says what to change."),
    }

    def shortfalls(self, registration: Registration) -> Iterator[str]:
        yield from super().shortfalls(registration)
        if registration.event == "PostToolUseFailure" and registration.matcher != "Bash":
            yield "it is run only for a shell command"

    def mcp_pattern(self, pattern: str) -> str:
        return pattern

    def timeout(self, event: str, seconds: float) -> int:
        return math.ceil(min(seconds, _LONGEST_AT_THE_END) if event == "SessionEnd" else seconds)

    def payload(self, claude: Json) -> Json | None:
        event, tool = claude["hook_event_name"], claude.get("tool_name", "")
        if event not in self.events or (tool and tool not in self.tools and not tool.startswith("mcp__")):
            return None
        if event == "PostToolUseFailure":
            ended = claude | {"hook_event_name": "PostToolUse", "tool_response": result_text(claude)}
            return (self.payload(ended) or {}) | {"hookbook_failed": True} if tool == "Bash" else None
        own = "permission_mode prompt source reason trigger stop_hook_active last_assistant_message agent_type"
        payload = fields_of(claude, *own.split(), "tool_name", "tool_input", "tool_use_id")
        payload |= {"transcript_path": f"{Path(claude['transcript_path']).parent}/rollout-{MADE_UP_ID}.jsonl"}
        if not event.startswith("Session"):
            payload["turn_id"] = MADE_UP_ID
        if tool in ("Bash", "Write", "Edit"):
            command = claude["tool_input"].get("command") if tool == "Bash" else patch_for(claude)
            payload |= {"tool_name": self.tools[tool][0], "tool_input": {"command": command}}
        return payload | ({"tool_response": result_text(claude)} if "tool_response" in claude else {})

    def heard(self, claude: Json, output: Json) -> Json:
        specific = table(output, "hookSpecificOutput")
        if (verdict := specific.get("permissionDecision")) == "allow" and "updatedInput" in specific:
            rewrite = {key: value for key, value in specific.items() if key != "permissionDecision"}
            return {"hookSpecificOutput": rewrite}
        if claude["hook_event_name"] == "PostToolUseFailure" and specific:
            return output | {"hookSpecificOutput": specific | {"hookEventName": "PostToolUseFailure"}}
        is_void = verdict in ("ask", "allow") or "updatedInput" in specific
        return {} if is_void or (verdict and not specific.get("permissionDecisionReason")) else output

    def trust_step(self, scope: Scope) -> str:
        project = " It also has to trust the project." if scope is Scope.project else ""
        return f"Codex runs a new or changed entry only once you have reviewed it.{project} {_REVIEW}"

    @traces(spec="080", story="US-493", reqs=["REQ-080-524", "REQ-080-525"])
    def obstacles(self, settings: Path, scope: Scope, start: Path) -> Iterator[Obstacle]:
        project, own = self.find_project(start), self.home() / "config.toml"
        levels = {os.path.realpath(path): table(entry) for path, entry in table(_toml(own), "projects").items()}
        folders = (os.path.realpath(each) for each in (project, main_checkout(project)) if each)
        is_trusted = next((levels[each].get("trust_level") for each in folders if each in levels), "") == "trusted"
        if scope is Scope.project and not is_trusted:
            yield Obstacle(f"Codex does not trust {project}.", "Start `codex` there, and trust the folder.")
        nearest_first = [
            each / ".codex/config.toml" for each in (start, *start.parents) if each.is_relative_to(project)
        ]
        for file in [*(nearest_first if is_trusted else []), own]:
            if (is_on := table(_toml(file), "features").get("hooks")) is not None:
                if is_on is False:
                    yield Obstacle(f"{file} switches Codex's hooks off.", "Remove `hooks = false` under [features].")
                break
        document = self.read(settings)
        if keys := sorted(document.keys() - {"hooks", "description"}):
            yield Obstacle(f"Codex drops {settings}, which has the unknown key `{keys[0]}`.", "Remove that key.")
        if any(type(each.handler.get("timeout", 1)) is not int for each in read_table(table(document, "hooks"))):
            yield Obstacle(f"Codex drops {settings}, where a `timeout` is no whole number.", "Mend that entry.")

    @traces(spec="080", story="US-493", reqs=["REQ-080-524"])
    def switched_off(self, settings: Path, start: Path) -> dict[str, Obstacle]:
        """A review is stored by the entry's position, with a hash of the entry."""
        project = self.find_project(start)
        # In a linked worktree, Codex takes the entries from the main checkout. They start the worktree's scripts.
        main = main_checkout(project) if settings.parent == project / self.project_folder else None
        source = main / self.project_folder / self.settings_name if main else settings
        reviews = {}
        for key, review in table(_toml(self.home() / "config.toml"), "hooks", "state").items():
            file, *rest = key.rsplit(":", 3)
            if os.path.realpath(file) == os.path.realpath(source):
                reviews[":".join(rest)] = table(review)
        positions = {entry.key: position for position, entry in _positions(table(self.read(source), "hooks"))}
        found = {}
        for entry in read_table(table(self.read(settings), "hooks")):
            review = reviews.get(positions.get(entry.key, ""), {})
            if review.get("trusted_hash") != _hash(entry):
                cause = f"Hooks in {settings} are registered but not yet trusted, so Codex skips them."
                found[entry.key] = Obstacle(cause, _REVIEW)
            elif review.get("enabled") is False:
                found[entry.key] = Obstacle(f"Hooks in {settings} are disabled.", "Enable them in Codex's `/hooks`.")
        return found

    def reader_of(self, file: Path, row: Json) -> TranscriptReader | None:
        return _Rollout() if row.get("type") in ("session_meta", "turn_context", "response_item") else None


def _toml(path: Path) -> Json:
    try:
        return tomllib.loads(path.read_text("utf-8-sig"))
    except (OSError, ValueError):
        return {}


def _snake_case(event: str) -> str:
    return re.sub("(?<=.)([A-Z])", r"_\1", event).lower()


def _positions(hooks: Json) -> Iterator[tuple[str, Registration]]:
    for event, listed in hooks.items():
        for group_index, group in enumerate(read_groups(listed)):
            for index, handler in enumerate(group.handlers):
                entry = Registration(event, str(group.matcher), table(handler))
                yield f"{_snake_case(event)}:{group_index}:{index}", entry


def _hash(entry: Registration) -> str:
    """Right for the entries that hookbook writes. The end-to-end tests compare it with Codex's own."""
    identity = {"event_name": _snake_case(entry.event), "hooks": [{"async": False, **entry.handler}]}
    identity |= {"matcher": entry.matcher} if entry.matcher else {}
    text = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return "sha256:" + hashlib.sha256(text.encode(errors="replace")).hexdigest()


class _Rollout(TranscriptReader):
    """A refused call has only the model's request, and a call from a script has only the record that it ran."""

    def __init__(self) -> None:
        self._project = ""
        self._requested: set[str] = set()

    def calls(self, row: Json) -> Iterator[PastCall]:
        match row.get("payload"):
            case {"cwd": str(cwd)} if row.get("type") in ("session_meta", "turn_context"):
                self._project = cwd
            case {"type": "function_call", "name": "exec_command", "call_id": str(id), "arguments": str(text)}:
                if isinstance(command := (arguments := table(json.loads(text))).get("cmd"), str):
                    self._requested.add(id)
                    yield PastCall(id, "Bash", {"command": command}, str(arguments.get("workdir") or ""), self._project)
            case {"type": "custom_tool_call", "name": "apply_patch", "call_id": str(id), "input": str(patch)}:
                yield from (PastCall(id, *call, self._project, self._project) for call in calls_in(patch))
            case {"item": {"type": "CommandExecution", "id": str(id), "command": [*_, str(command)], "cwd": str(url)}}:
                if id not in self._requested:
                    cwd = unquote(url.removeprefix("file://"))
                    yield PastCall(id, "Bash", {"command": command}, cwd, self._project)

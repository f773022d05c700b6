"""Patches, by which Codex and Copilot CLI change files: writing one for an example, and reading a past one."""

import os
import re
import shlex
from collections.abc import Iterator
from pathlib import Path

from hookbook.clients.claude_code.settings import Json
from hookbook.clients.client import as_typed

_HEADING = re.compile(r"^\*\*\* (Add|Update|Delete) File: (.*)\n?", re.MULTILINE)


def patch_for(claude: Json) -> str:
    """The patch that does what Claude Code's Write or Edit does."""
    fields = claude["tool_input"]
    if claude["tool_name"] == "Write":
        lines = [f"*** Add File: {as_typed(claude)}", *_marked("+", fields["content"])]
    else:
        old, new = _whole_lines(Path(fields.get("file_path", "")), fields["old_string"], fields["new_string"])
        lines = [f"*** Update File: {as_typed(claude)}", "@@", *_marked("-", old), *_marked("+", new)]
    return "\n".join(["*** Begin Patch", *lines, "*** End Patch", ""])


def _marked(mark: str, text: str) -> list[str]:
    return [mark + line for line in text.removesuffix("\n").split("\n")] if text else []


def _whole_lines(file: Path, old: str, new: str) -> tuple[str, str]:
    text = file.read_text("utf-8", "replace") if old and os.path.isfile(file) else ""
    if not old or old not in text:
        return old, new
    before, _, after = text.partition(old)
    start, end = before.rpartition("\n")[2], "" if old.endswith("\n") else after.partition("\n")[0]
    return start + old + end, start + new + end


def calls_in(patch: str) -> Iterator[tuple[str, Json]]:
    """Claude Code's calls for each file and hunk of a patch."""
    _, *parts = _HEADING.split(patch.partition("\n*** End Patch")[0])
    for action, name, body in zip(parts[::3], map(str.strip, parts[1::3]), parts[2::3], strict=True):
        if action == "Add":
            yield "Write", {"file_path": name, "content": _text(body, "+") + "\n"}
        elif action == "Delete":
            yield "Bash", {"command": shlex.join(["rm", "--", name])}
        else:
            if moved := re.match(r"\*\*\* Move to: (.*)\n?", body):
                yield "Bash", {"command": shlex.join(["mv", "--", name, moved[1].strip()])}
                name, body = moved[1].strip(), body[moved.end() :]
            for hunk in filter(None, re.split(r"(?m)^@@.*\n?", body)):
                yield "Edit", {"file_path": name, "old_string": _text(hunk, " -"), "new_string": _text(hunk, " +")}


def _text(body: str, marks: str) -> str:
    return "\n".join(line[1:] for line in body.split("\n") if line and line[0] in marks)

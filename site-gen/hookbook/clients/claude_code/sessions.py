"""What the client keeps about its sessions: which of them are running, and their transcripts."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Any

TRANSCRIPTS = "projects"  # in the configuration folder
_ROWS_WITHOUT_CALLS = ("user", "attachment", "system", "summary")


def any_running(config: Path) -> bool:
    """The client keeps a file for each session, named after its process."""
    return any(_is_alive(int(file.stem)) for file in config.glob("sessions/*.json") if file.stem.isdecimal())


def _is_alive(process: int) -> bool:
    try:
        os.kill(process, 0)
    except PermissionError:
        return True
    except (ProcessLookupError, OverflowError):
        return False
    return True


def transcript_path(home: str, project: str, session: str) -> str:
    return f"{home}/.claude/{TRANSCRIPTS}/{_slug(project)}/{session}.jsonl"


def _slug(project: str) -> str:
    """The name of the folder in which the client keeps a project's transcripts."""
    return re.sub(r"[^A-Za-z0-9]", "-", project)


def conversation_of(transcript: Path) -> Path:
    """The same for a session's own transcript, `ID.jsonl`, and for those of its subagents in `ID/subagents/`."""
    return transcript.parents[1] if transcript.parent.name == "subagents" else transcript.with_suffix("")


def project_of(transcript: Path, first_cwd: str) -> str:
    """Where the client was started. A subagent may begin lower down, but its folder is named after that place."""
    names = transcript.absolute().parent.parts
    candidates = map(str, (first_cwd, *PurePosixPath(first_cwd).parents))
    return next((folder for folder in candidates if _slug(folder) in names), first_cwd)


def tool_uses(row: dict[str, Any], skipped: Counter[str]) -> Iterator[tuple[str, str, dict[str, Any]]]:
    """The id, tool and input of each call in a transcript's row. What is damaged or unknown is counted."""
    match row:
        case {"type": "assistant", "message": {"content": list(blocks)}}:
            for block in blocks:
                match block:
                    case {"type": "tool_use", "id": str(id), "name": str(tool), "input": dict(input)} if tool:
                        yield id, tool, input
                    case {"type": "tool_use"}:
                        skipped["damaged"] += 1
        case {"type": "assistant", "message": {"content": str()}}:
            pass
        case {"type": "assistant"}:
            skipped["damaged"] += 1
        case _ if row.get("type") not in _ROWS_WITHOUT_CALLS:
            skipped["unknown"] += 1

"""The local log of refusals and prompts, with one JSON object to a line. Nothing reaches it unmasked (RUL-088)."""

from __future__ import annotations

import fcntl
import os
import re
import time

from ..model import quick_json
from ..model.decision import Decision
from ..model.tags import traces
from ..rules.credentials import MASK, mask
from .event import Event, is_secret

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

FORMAT = 1
MAX_BYTES = 500_000  # of the log, and again of the one before it
MAX_TEXT = 4000  # characters
MAX_ENTRY = 20_000  # bytes
CUT = " [cut]"
_CONTENT = ("content", "old_string", "new_string", "new_source", "edits")
_WORD = r"[\w+/-]{4,}"


@traces(spec="056", story="US-362", reqs=["REQ-056-385", "REQ-056-387"])
def record(folder: str, hook: str, event: Event, decision: Decision, *, on_trial: bool) -> None:
    try:
        _append(f"{folder}/log.jsonl", _line(hook, event, decision, on_trial))
    except (OSError, ValueError, RecursionError):
        return  # A full disk must not change a verdict.


@traces(spec="056", story="US-362", reqs=["REQ-056-386"])
def _line(hook: str, event: Event, decision: Decision, on_trial: bool) -> bytes:
    has_tool = bool(event.command or "tool_name" in event.payload)
    given = event.input if has_tool else {key: event.payload[key] for key in ("prompt",) if key in event.payload}
    given = {**given, "command": event.command} if event.command else given
    if any(map(is_secret, event.paths)):  # What such a file holds has no known shape.
        kept = {key: MASK if key in _CONTENT else _masked(value, key) for key, value in given.items()}
    else:
        kept = _masked(given)
    entry = {
        "format": FORMAT,
        "time": round(time.time(), 3),
        "hook": hook,
        "rule": decision.rule,
        "verdict": decision.verdict,
        "trial": on_trial,
        "message": _masked(_without_quoted_secrets(f"{decision.found} {decision.instead}".strip(), given, kept)),
        "event": event.name,
        "tool": event.tool if has_tool else "",
        "input": kept,
        "cwd": _masked(event.cwd),
        "project": _masked(event.places.project),
    }
    line = quick_json.dumps(entry)
    if len(line) > MAX_ENTRY:
        line = quick_json.dumps({**entry, "input": {}, "message": entry["message"][:1000] + CUT})
    return f"{line}\n".encode()


def _masked(value: Any, key: str = "") -> Any:
    if isinstance(value, dict):
        return {_masked(name): _masked(each, name) for name, each in value.items()}
    if isinstance(value, list):
        return [_masked(each, key) for each in value]
    if key and isinstance(value, (str, int)) and not isinstance(value, bool) and MASK in mask(f"{key}=anything"):
        return MASK
    if not isinstance(value, str):
        return value
    # Masking comes before the cut, which could leave half of a token that no longer has its shape.
    text = mask(value[: MAX_TEXT * 5])
    return text[:MAX_TEXT] + CUT if len(text) > MAX_TEXT or len(value) > MAX_TEXT * 5 else text


def _without_quoted_secrets(message: str, given: dict[str, Any], kept: dict[str, Any]) -> str:
    """A message may quote a token without what gives it away. So it loses each word that the input has lost."""
    if given == kept:
        return message
    before, after = str(given), str(kept)
    return re.sub(
        _WORD, lambda word: MASK if word[0] in before and word[0] not in after else word[0], message[:MAX_TEXT]
    )


def _append(path: str, line: bytes) -> None:
    folder = os.path.dirname(path)
    os.makedirs(folder, exist_ok=True)
    lock = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(lock, fcntl.LOCK_EX)  # Hooks run side by side, and only one may set the full log aside.
        if os.path.lexists(path) and os.lstat(path).st_size + len(line) > MAX_BYTES:
            os.replace(path, f"{path}.1")
        flags = os.O_WRONLY | os.O_CREAT | os.O_APPEND | os.O_NOFOLLOW | os.O_NONBLOCK
        with open(os.open(path, flags, 0o600), "wb") as log:
            os.fchmod(log.fileno(), 0o600)
            log.write(line)
    finally:
        os.close(lock)

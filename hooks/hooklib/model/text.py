"""Small helpers for text that comes from the client or goes into a message."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def text_at(table: dict[str, Any], key: str, missing: str = "") -> str:
    """The string under `key`; empty if something else is there."""
    value = table.get(key, missing)
    return value if isinstance(value, str) else ""


def shorten(text: str, limit: int = 120) -> str:
    """`text` with its middle left out, if it is too long for a message."""
    if len(text) <= limit:
        return text
    return f"{text[: limit * 2 // 3]} [...] {text[-limit // 4 :]}"

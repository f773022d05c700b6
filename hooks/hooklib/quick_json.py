"""JSON through the standard library's C module alone. `import json` pulls in `re`, which doubles a call's time."""

from __future__ import annotations

from _json import encode_basestring_ascii, make_scanner

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _Options:
    """What `json.JSONDecoder()` hands to the scanner."""

    strict = True
    object_hook = object_pairs_hook = array_hook = None
    parse_float = parse_constant = float
    parse_int = int


def loads(text: str) -> Any:
    text = text.strip(" \t\r\n")
    try:
        value, end = make_scanner(_Options)(text, 0)  # type: ignore[arg-type]
        if end == len(text):
            return value
    except Exception:  # the scanner can only word an error once `json` is imported
        pass
    import json

    return json.loads(text)


def dumps(value: str | dict[str, Any]) -> str:
    """An answer to the client holds only objects and strings."""
    if isinstance(value, str):
        return encode_basestring_ascii(value)
    return "{" + ", ".join(f"{dumps(key)}: {dumps(item)}" for key, item in value.items()) + "}"

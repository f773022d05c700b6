"""JSON through the standard library's C module alone. `import json` pulls in `re`, which doubles a call's time."""

from __future__ import annotations

from _json import encode_basestring_ascii, make_encoder, make_scanner

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn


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
    except (StopIteration, SystemError):  # how the scanner fails while `json` is not imported
        end = -1
    if end != len(text):
        raise ValueError("this is not valid JSON")
    return value


def dumps(value: object) -> str:
    # The arguments of `json.dumps(value, allow_nan=False)`.
    encode = make_encoder({}, _refuse, encode_basestring_ascii, None, ": ", ", ", False, False, False)
    return "".join(encode(value, 0))


def _refuse(value: object) -> NoReturn:
    raise TypeError(f"JSON cannot hold a {type(value).__name__}")

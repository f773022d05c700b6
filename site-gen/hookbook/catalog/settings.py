"""Which values a hook's setting can take."""

from typing import Any

from hookbook.catalog.model import Setting
from hookbook.errors import suggest

_TYPE_NAMES = {bool: "true or false", int: "a number", float: "a number", str: "a string", list: "a list"}


def setting_problem(setting: Setting, value: Any) -> str | None:
    """Why a setting cannot take this value: it must be typed like the default, and be among the choices."""
    if _type_name(value) != _type_name(setting.default):
        return f"`{setting.name}` must be {_type_name(setting.default)}, like its default"
    # Where the default shows no entry, a list holds strings, and a table strings or lists.
    unshown = {"a string", "a list"} if isinstance(value, dict) else {"a string"}
    expected = {_type_name(entry) for entry in _entries(setting.default)} or unshown
    for entry in _entries(value):
        if _type_name(entry) not in expected:
            return f"each entry of `{setting.name}` must be {' or '.join(sorted(expected))}"
        if setting.choices and entry not in setting.choices:
            return f"`{setting.name}` cannot hold `{entry}`; {suggest(str(entry), setting.choices)}"
    return None


def _type_name(value: Any) -> str:
    return "a table" if isinstance(value, dict) else _TYPE_NAMES.get(type(value), "a date")


def _entries(value: Any) -> list[Any]:
    if isinstance(value, dict):
        return list(value.values())
    return value if isinstance(value, list) else [value]

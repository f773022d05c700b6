"""The exceptions of a compiled policy as sentences, for `explain` and `status`."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from hookbook import traces


@traces(spec="055", story="US-012", reqs=["REQ-055-345"])
def exceptions_in_force(policy: dict[str, Any], applying: Sequence[bool]) -> Iterator[str]:
    """`applying` tells for each override whether it holds in the folder at hand. hooklib is the judge of that."""
    for name, entry in policy.get("hooks", {}).items():
        if entry.get("off"):
            yield f"{name} is switched off."
        elif entry.get("locked"):
            yield f"{name} is locked, so it cannot be paused, overridden or left out."
        for setting, value in entry.get("settings", {}).items():
            if isinstance(default := entry["defaults"][setting], list):
                added = [each for each in value if each not in default]
                value = {"add": added, "remove": [each for each in default if each not in value]}
                if any(value.values()):
                    yield f"In {name}, {_setting(setting, value)}."
    for override, applies in zip(policy.get("overrides", ()), applying, strict=False):
        opening = f"The override for {', '.join(override['projects'])}"
        changes = "; ".join(change for pair in override["hooks"].items() for change in changes_of(*pair))
        yield f"{opening} applies here: {changes}." if applies else f"{opening} does not apply here."
    if secrets := policy.get("secrets"):
        yield f"These files count as secret too: {', '.join(secrets)}."


def overridden_status(policy: dict[str, Any], applying: Sequence[bool], hook: str) -> str:
    """The status that the last of the applying overrides gives the hook; empty if none does."""
    overrides = [each for each, applies in zip(policy.get("overrides", ()), applying, strict=False) if applies]
    statuses = (override["hooks"].get(hook, {}).get("status", "") for override in reversed(overrides))
    return next(filter(None, statuses), "")


@traces(spec="055", story="US-012", reqs=["REQ-055-348"])
def changes_of(hook: str, changes: dict[str, Any]) -> Iterator[str]:
    """What an override does to one hook."""
    if status := changes.get("status"):
        yield f"{hook} is {'on trial' if status == 'trial' else status}"
    for rule, verdict in changes.get("verdicts", {}).items():
        yield f"{hook}/{rule} " + ("is off" if verdict == "passthrough" else f"has the verdict {verdict}")
    for setting, value in changes.get("settings", {}).items():
        yield f"in {hook}, {_setting(setting, value)}"


def _setting(name: str, value: Any) -> str:
    if not (isinstance(value, dict) and value.keys() == {"add", "remove"}):
        return f"the setting {name} is {json.dumps(value, ensure_ascii=False)}"
    parts = (("also holds", value["add"]), ("does not hold", value["remove"]))
    return f"the setting {name} " + " and ".join(f"{verb} {', '.join(map(str, each))}" for verb, each in parts if each)

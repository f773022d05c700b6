"""What the team's policy says about one hook."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# The policy's `secrets`. Every test of a path needs them, and a process obeys one policy at a time.
team_secrets: list[str] = []


class Settings:
    """A hook's settings, the team's values over the header's defaults: `settings["name"]`."""

    def __init__(self, values: dict[str, Any], team_rules: list[dict[str, Any]], set_name: str) -> None:
        self.values = values
        self.set_name = set_name
        self.team_rules = team_rules

    def __getitem__(self, name: str) -> Any:
        if name not in self.values:
            raise KeyError(f"policy.json has no setting {name}: declare it in the header, then run `hookbook sync`")
        return self.values[name]

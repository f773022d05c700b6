"""A hook, and what the policy changes about it."""

from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import Any, Literal

from msgspec import Struct

from hookbook.catalog.model.claims import Rule
from hookbook.catalog.model.places import Citation, Location
from hookbook.clients.claude_code.conditions import lets_through
from hookbook.clients.claude_code.hooks_table import why_untestable
from hookbook.clients.claude_code.matchers import fires

HookType = Literal["block", "approve", "context", "feedback", "observe"]
HeaderStatus = Literal["draft", "trial", "active", "retired"]
Status = HeaderStatus | Literal["off"]  # Only the policy switches a hook off.

PAUSE_GUARD = "self-pause"  # hooklib lets nothing lift a rule of this name


class Trigger(Struct, frozen=True):
    """One entry of a header's `on`."""

    event: str
    matcher: str
    timeout: float | None
    args: tuple[str, ...]
    is_async: bool
    location: Location
    fields: dict[str, Any] = {}  # the handler's other fields, such as `if`, under the client's names

    @property
    def condition(self) -> str:
        return str(self.fields.get("if", ""))

    def reaches(self, call: Mapping[str, Any]) -> bool | None:
        """Whether the client starts the hook on this call. None if only the client can tell."""
        return fires(self.event, self.matcher, call) and lets_through(self.condition, call)


class Setting(Struct, frozen=True):
    name: str
    summary: str
    default: Any
    choices: tuple[str, ...]
    location: Location
    team_value: Any = None  # None where the policy keeps the default


class Function(Struct, frozen=True):
    name: str
    signature: str
    docstring: str
    location: Location


class Hook(Struct, frozen=True):
    """A header and its script, if it has one, with the team's policy applied."""

    name: str
    location: Location  # of the header
    language: str
    source: str
    docstring: str
    summary: str
    type: HookType
    status: Status
    owners: tuple[str, ...]
    on: tuple[Trigger, ...]
    rulings: tuple[Citation, ...]
    related: tuple[Citation, ...]
    runner: tuple[str, ...]  # empty for plain Python
    files: tuple[str, ...]  # support files and folders, from hooks/
    lists_programs: bool
    uses_hooklib: bool
    settings: tuple[Setting, ...]
    rules: tuple[Rule, ...]
    launcher: bool = False  # it is started through the launcher
    fails_closed: bool = False
    is_generated: bool = False  # hookbook writes its script, and it has no header
    locked: bool = False  # it cannot be paused, overridden or left out of a deploy
    adopted_from: str = ""  # the name of the script that `adopt` copied
    handler: dict[str, Any] = {}  # of a hook with no script, as the client takes it

    @property
    def path(self) -> str:
        return self.location.path

    @property
    def filename(self) -> str:
        return PurePosixPath(self.path).name

    @property
    def deployable(self) -> bool:
        return self.status in ("active", "trial")

    @property
    def obeys_policy(self) -> bool:
        """Whether trials, changed verdicts and pauses reach it."""
        return self.uses_hooklib or self.launcher

    @property
    def can_decide(self) -> bool:
        return self.type in ("block", "approve")

    @property
    def untestable(self) -> str:
        """Why only the client can run it. Empty for a script or a command."""
        return why_untestable(self.handler)

    def is_on_trial(self, rule: Rule) -> bool:
        return rule.id != PAUSE_GUARD and (rule.trial or self.status == "trial")


class ProjectOverride(Struct, frozen=True):
    """An `[[override]]` of the policy."""

    projects: tuple[str, ...]
    changes: dict[str, dict[str, Any]]  # by hook: its `status`, `verdicts` and `settings`, as policy.json holds them
    location: Location

    def concerns(self, hook: Hook, rule: Rule | None = None) -> bool:
        """Whether it changes the hook or, if one is given, what that rule does."""
        changes = self.changes.get(hook.name, {})
        return bool(changes) and (rule is None or "status" in changes or rule.id in changes.get("verdicts", ()))

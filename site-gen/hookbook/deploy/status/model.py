"""What `hookbook status` reports. The names of the fields are the keys of its JSON."""

from datetime import datetime

from msgspec import Struct

from hookbook.clients.claude_code.asking import Outcome


class Problem(Struct, frozen=True):
    cause: str
    fix: str


class Row(Struct, frozen=True):
    set: str
    scope: str
    route: str
    hook: str
    registered: bool
    left_out: bool  # by --only or --without
    trial: bool
    off_here: bool  # by an override for the report's folder
    paused_until: datetime | None  # of the whole hook
    paused_rules: dict[str, datetime]  # each with the end of its pause
    matches: bool | None  # None with no repository to compare it with
    live: bool | None  # None if an empty script would pass its examples too
    untried: str  # if `live` is None for another reason than that, the reason
    loaded: bool | None  # the client's own answer; None without one
    overridden: dict[str, str]  # the rules whose example the team's policy changes, each with the verdict it gets
    leaves_marks: bool  # only a hook built on hooklib does
    last_fired: datetime | None
    last_error: str | None
    last_error_at: datetime | None


class Exceptions(Struct, frozen=True):
    """What one set's policy switches off, locks, overrides or adds, in the report's folder."""

    set: str
    scope: str
    route: str
    sentences: list[str]


class Revision(Struct, frozen=True):
    """Where one deployment came from. Each count is of commits, and None if git cannot tell."""

    set: str
    scope: str
    route: str
    commit: str | None
    uncommitted: bool  # the hooks differed from that commit when they were deployed
    compared_with: str | None  # the repository's folder
    behind: int | None  # its HEAD
    behind_in_hooks: int | None  # those of them that change hooks/
    ahead: int | None
    behind_upstream: int | None  # as last fetched


class Inquiry(Struct, frozen=True):
    """How asking the client went."""

    outcome: Outcome
    detail: str  # the same in whole sentences


class Report(Struct, frozen=True):
    hooks: list[Row]
    problems: list[Problem]
    folder: str  # the report holds for a session that starts here
    client: Inquiry
    revisions: list[Revision]
    exceptions: list[Exceptions] = []

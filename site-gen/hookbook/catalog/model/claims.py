"""Rules and expectations, with the examples that back them."""

from pathlib import PurePosixPath
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from hookbook.catalog.model.places import PRESETS, Citation, Location
from hookbook.catalog.patterns import brace_alternatives
from hookbook.catalog.scene import Call, Effects, Phrase, Scene

ExampleKind = Literal[
    "blocks", "asks", "allows", "notes", "rewrites", "acts", "passes", "instead", "misses", "overblocks", "overapproves"
]

# The kinds of example that expect a verdict, with that verdict.
VERDICT_OF_KIND = {"blocks": "deny", "asks": "ask", "allows": "allow", "notes": "note"}
ANSWERED = (*VERDICT_OF_KIND, "rewrites")  # the kinds in which a rule gives an answer
AT_WORK = (*ANSWERED, "acts")
WITHOUT_MESSAGE = ("acts", "passes", "instead", "misses")
FALSE_ASSURANCES = ("misses", "overapproves")  # the defects that let through what should not pass
DEFECTS = (*FALSE_ASSURANCES, "overblocks")


class Example(Struct, frozen=True):
    hook: str
    rule: str
    kind: ExampleKind | Literal["expect"]  # The example of an `Expectation` has no hook and no rule.
    label: str  # one short line, unique in its list
    text: str  # the command as typed, or a description of the call
    event: str
    tool: str  # empty unless the event is about a tool call
    input: dict[str, Any]  # the tool's input, or else the event's own fields
    expect: str
    why: str
    location: Location
    scene: Scene = Scene()
    effects: Effects = Effects()
    to: dict[str, Any] = {}  # the fields of `input` that a rewrite changes
    in_rule_s_project: bool = False  # it is taken to run in one of its team rule's `projects`

    @property
    def id(self) -> str:
        """A name that stays the same when other examples come and go."""
        owner = f"{self.hook}/{self.rule}/" if self.rule else ""
        return f"{owner}{self.kind}[{self.label}]"

    @property
    def own_call(self) -> Call:
        placed = {"hookbook_in_project_of": self.rule} if self.in_rule_s_project else {}
        return Call(self.event, self.tool, self.input, self.scene.payload | placed)

    @property
    def call(self) -> dict[str, Any]:
        return self.own_call.matched

    @property
    def rewritten(self) -> "Example":
        """The call that its rewrite leads to, in the same scene."""
        event = "PreToolUse" if self.event == "PermissionRequest" else self.event
        return replace(self, event=event, input={**self.input, **self.to}, effects=Effects())

    def under(self, *overrides: int) -> "Example":
        """In a project where the policy's overrides with these indices apply, and no others."""
        return replace(self, scene=replace(self.scene, overrides=overrides))


class Conditions(Struct, frozen=True):
    """What a team rule demands beside its `match`. Each holds globs, but for `exceptions`, which are patterns."""

    tools: tuple[str, ...] = ()  # those that it names, or else those that its other keys imply
    paths: tuple[str, ...] = ()
    hosts: tuple[str, ...] = ()
    env: dict[str, str] = {}
    branches: tuple[str, ...] = ()
    projects: tuple[str, ...] = ()
    exceptions: tuple[str, ...] = ()
    wildcards: bool = False
    options: tuple[str, ...] | None = None  # the only ones that may be added to an approved command
    operands: tuple[str, ...] | None = None  # likewise

    def alternatives(self, pattern: str) -> list[str]:
        return brace_alternatives(pattern) if self.wildcards else [pattern]

    @property
    def phrases(self) -> list[Phrase]:
        """The conditions in words, such as "on the branch `main`"."""
        listed = (
            ("on a call of", () if self.tools == ("Bash",) else self.tools),
            ("touching", self.paths),
            ("reaching", self.hosts),
            *(("with", (f"{name}={glob}",)) for name, glob in self.env.items()),
            ("on the branch", self.branches),
            ("in the project", self.projects),
            ("except", self.exceptions),
            ("with no options but", self.options and (" ".join(self.options),)),
            ("with operands like", tuple(glob for glob in self.operands or () if not glob.startswith("!"))),
            ("with no operand like", tuple(glob[1:] for glob in self.operands or () if glob.startswith("!"))),
        )
        limits = (("options", self.options), ("operands", self.operands))
        empty = [Phrase(f"with no further {what}") for what, only in limits if only == ()]
        return [Phrase(words, quoted) for words, quoted in listed if quoted] + empty


class Rule(Struct, frozen=True):
    """A rule of a header, or a team rule."""

    hook: str
    id: str
    summary: str
    trial: bool
    traces: tuple[Citation, ...]
    examples: tuple[Example, ...]
    location: Location
    implemented_at: tuple[Location, ...] = ()
    team_verdict: str = ""  # deny, ask or passthrough, where the policy changes a header's rule
    match: tuple[str, ...] = ()
    verdict: str = ""
    message: str = ""
    conditions: Conditions = Conditions()

    @property
    def patterns(self) -> list[str]:
        """`match`, with any braces spelt out."""
        return [each for pattern in self.match for each in self.conditions.alternatives(pattern)]

    @property
    def is_team_rule(self) -> bool:
        return bool(self.verdict or self.match)

    @property
    def preset(self) -> str:
        """The name of the preset that holds it, if one does."""
        path = PurePosixPath(self.location.path)
        return path.stem if path.is_relative_to(PRESETS) else ""

    @property
    def name(self) -> str:
        return f"{self.hook}/{self.id}"

    @property
    def verdicts(self) -> list[str]:
        """What it answers or does under the team's policy; nothing, if it is off or only documents silence."""
        if chosen := self.team_verdict or self.verdict:
            return [] if chosen == "passthrough" else [chosen]
        outcomes = {**VERDICT_OF_KIND, "rewrites": "rewrite", "acts": "act"}
        return [outcome for kind, outcome in outcomes.items() if self.examples_of(kind)]

    def examples_of(self, *kinds: str) -> list[Example]:
        return [example for example in self.examples if example.kind in kinds]


class Expectation(Struct, frozen=True):
    """An `[[expect]]` of the policy: the verdict that the whole set must give on one call."""

    example: Example
    verdict: str
    traces: tuple[Citation, ...]

    @property
    def examples(self) -> tuple[Example, ...]:
        return (self.example,)

    @property
    def location(self) -> Location:
        return self.example.location


Claim = Rule | Expectation  # whatever has examples to run, and traces them to requirements

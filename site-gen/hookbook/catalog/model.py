"""The catalog's types: hooks, rules, examples, specs and rulings. Their paths start at the repository's root."""

from collections.abc import Iterable, Mapping
from pathlib import Path, PurePosixPath
from typing import Any, Literal, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from hookbook import traces
from hookbook.catalog.patterns import brace_alternatives
from hookbook.catalog.scene import Call, Effects, Phrase, Scene
from hookbook.clients.claude_code.conditions import lets_through
from hookbook.clients.claude_code.hooks_table import why_untestable
from hookbook.clients.claude_code.matchers import fires
from hookbook.errors import HookbookError, UsageError, suggest

HookType = Literal["block", "approve", "context", "feedback", "observe"]
HeaderStatus = Literal["draft", "trial", "active", "retired"]
Status = HeaderStatus | Literal["off"]  # Only the policy switches a hook off.
ExampleKind = Literal[
    "blocks", "asks", "allows", "notes", "rewrites", "acts", "passes", "instead", "misses", "overblocks", "overapproves"
]

LIBRARY = "hooks/hooklib"
PAUSE_GUARD = "self-pause"  # hooklib lets nothing lift a rule of this name
POLICY_PATH = "hooks/policy.toml"
PRESETS = "hooks/presets"

# The kinds of example that expect a verdict, with that verdict.
VERDICT_OF_KIND = {"blocks": "deny", "asks": "ask", "allows": "allow", "notes": "note"}
ANSWERED = (*VERDICT_OF_KIND, "rewrites")  # the kinds in which a rule gives an answer
AT_WORK = (*ANSWERED, "acts")
WITHOUT_MESSAGE = ("acts", "passes", "instead", "misses")
FALSE_ASSURANCES = ("misses", "overapproves")  # the defects that let through what should not pass
DEFECTS = (*FALSE_ASSURANCES, "overblocks")


class Location(Struct, frozen=True, order=True):
    path: str
    line: int

    def __str__(self) -> str:
        return f"{self.path}:{self.line}"


class Finding(Struct, frozen=True, order=True):
    location: Location
    message: str  # what is wrong, and the fix
    is_fatal: bool = False  # the whole file is unusable, so what it defines may be missing from the catalog

    def __str__(self) -> str:
        return f"{self.location}: {self.message}"


class Citation(Struct, frozen=True):
    """A mention of a requirement, ruling or hook. What it names may not exist."""

    id: str
    location: Location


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


class Tag(Struct, frozen=True):
    """A `traces` decorator or pytest mark. A mark on a class or module gives one tag per test in it."""

    kind: Literal["code", "test"]
    name: str  # `function`, `Class` or `Class.method`
    location: Location  # of the definition
    reqs: tuple[Citation, ...]
    spec: str = ""
    story: str = ""


class Story(Struct, frozen=True):
    id: str
    title: str
    location: Location


class Layout(Struct, frozen=True):
    """A requirement as it stands on its page."""

    lines: tuple[int, ...]  # their indexes in the file
    opening: str  # Markdown on one line: its first paragraph, or its title
    rest: str  # Markdown


class Requirement(Struct, frozen=True):
    id: str
    text: str  # Markdown on one line, however it was wrapped
    spec: str
    story: str  # empty if no story's heading stands above it
    planned: bool
    rulings: tuple[Citation, ...]
    location: Location
    blocks: str  # what it says beyond `text`, such as code blocks, in a form to compare
    layout: Layout


class Spec(Struct, frozen=True):
    number: str  # or, where neither its name nor an id gives one, its path in docs/specs without the ending
    title: str
    location: Location
    stories: tuple[Story, ...]
    requirements: tuple[Requirement, ...]

    @property
    def name(self) -> str:
        return f"{self.number} {self.title}" if self.number.isdigit() else self.title


class Ruling(Struct, frozen=True):
    id: str
    title: str
    status: str  # "superseded" as soon as an accepted ruling says so
    date: str
    supersedes: tuple[Citation, ...]
    body: str  # Markdown, without front matter and title
    location: Location
    superseded_by: tuple[str, ...] = ()

    @property
    def standing(self) -> str:
        """What a reader of a citation has to know: empty for a ruling that holds."""
        if self.superseded_by:
            return f"superseded by {' and '.join(self.superseded_by)}"
        return "" if self.status == "accepted" else self.status


Definition = Citation | Requirement | Rule | Ruling | Story  # whatever has an id and a location


class DeclaredEdit(Struct, frozen=True):
    """A team's word that it means its change of a file of hooklib."""

    digest: str  # of the file with that change
    why: str
    location: Location


class Edit(Struct, frozen=True):
    """How a file differs from what was copied into the repository."""

    path: str
    how: Literal["edited", "added", "deleted"]
    digest: str | None
    why: str  # empty unless the team has declared this very content


class Config(Struct, frozen=True):
    """`[tool.hookbook]` in pyproject.toml."""

    name: str
    copied: tuple[str, ...] = ()  # files and folders whose citations belong to another repository
    edited: dict[str, DeclaredEdit] = {}  # by path

    def is_copied(self, path: str) -> bool:
        return any(f"{path}/".startswith(copy.removeprefix("./").rstrip("/") + "/") for copy in self.copied)


_Located = TypeVar("_Located", Hook, Requirement, Rule, Ruling, Spec)


class Catalog(Struct, frozen=True):
    root: Path
    config: Config
    hooks: dict[str, Hook]
    team_rules: tuple[Rule, ...]
    specs: tuple[Spec, ...]
    requirements: dict[str, Requirement]
    rulings: dict[str, Ruling]
    tags: tuple[Tag, ...]
    findings: tuple[Finding, ...] = ()  # what is wrong with the sources; the rest holds what could be read
    expectations: tuple[Expectation, ...] = ()
    edits: dict[str, Edit] = {}  # by path
    overrides: tuple[ProjectOverride, ...] = ()
    secrets: tuple[str, ...] = ()  # globs, beside the built-in names
    presets: dict[str, tuple[str, ...]] = {}  # by name, each with the ids of its rules that the team has switched off
    deployed_policy: str = ""  # of a catalog that was read from a deployed copy, which has only the compiled form
    logs: bool = False  # the hooks keep a log of refusals and prompts

    @property
    def has_pauses(self) -> bool:
        """Whether its hooklib is new enough for pauses."""
        return (self.root / LIBRARY / "runtime/pauses.py").is_file()

    @property
    def name(self) -> str:
        return self.config.name

    @property
    def deployable_hooks(self) -> list[Hook]:
        return [hook for hook in self.hooks.values() if hook.deployable]

    @property
    def rules(self) -> list[Rule]:
        """Every header's rules, then the team's."""
        return [*(rule for hook in self.hooks.values() for rule in hook.rules), *self.team_rules]

    @property
    def library_edits(self) -> list[Edit]:
        return [edit for path, edit in self.edits.items() if path.startswith(f"{LIBRARY}/")]

    @traces(spec="065", story="US-014", reqs=["REQ-065-143"])
    def is_as_copied(self, path: str) -> bool:
        """Whether the code there is what another repository tested. Each part of hooklib rests on the others."""
        rests_on_an_edit = path.startswith("hooks/") and bool(self.library_edits)
        return self.config.is_copied(path) and path not in self.edits and not rests_on_an_edit

    @property
    def claims(self) -> list[Claim]:
        return [*self.rules, *self.expectations]

    @property
    def hook_findings(self) -> list[Finding]:
        """The mistakes in hooks/, which holds the headers and the policy."""
        return [finding for finding in self.findings if finding.location.path.startswith("hooks/")]

    def require_sound(self, advice: str = "mend these first:") -> None:
        """Refuse to go on from headers or a policy with a mistake, since part of them may not have been read."""
        if self.hook_findings:
            raise HookbookError("\n".join([advice, *map(str, self.hook_findings)]))

    def rules_of(self, hook: Hook) -> list[Rule]:
        """The rules of its header, then those of the team that it evaluates."""
        return [*hook.rules, *(rule for rule in self.team_rules if rule.hook == hook.name)]

    def own_first(self, things: Iterable[_Located]) -> list[_Located]:
        """Those that the team wrote, and then those that were copied into its repository."""
        return sorted(things, key=lambda thing: self.config.is_copied(thing.location.path))

    def rulings_behind(self, rule: Rule) -> list[str]:
        """Those that the rule's requirements cite, or else its hook's. A team's rule does not follow from those."""
        requirements = [self.requirements[cited.id] for cited in rule.traces if cited.id in self.requirements]
        of_header = () if rule in self.team_rules else self.hooks[rule.hook].rulings
        cited = [ruling for requirement in requirements for ruling in requirement.rulings] or of_header
        return list(dict.fromkeys(ruling.id for ruling in cited))

    def requirement(self, id: str) -> Requirement:
        """The requirement that a user named, in capitals or not."""
        for spelling in (id, id.upper(), id[:-1].upper() + id[-1:].lower()):
            if spelling in self.requirements:
                return self.requirements[spelling]
        raise UsageError(f"there is no requirement `{id}`; {suggest(id, self.requirements)}")

    def hook(self, name: str) -> Hook:
        """The hook that a user named."""
        if name not in self.hooks:
            raise UsageError(f"there is no hook `{name}`; {suggest(name, self.hooks)}")
        return self.hooks[name]

"""A whole repository: its configuration, its edits of copied files, and the catalog."""

from collections.abc import Iterable
from pathlib import Path
from typing import Literal, TypeVar

from msgspec import Struct

from hookbook import traces
from hookbook.catalog.model.claims import Claim, Expectation, Rule
from hookbook.catalog.model.documents import Requirement, Ruling, Spec, Tag
from hookbook.catalog.model.hooks import Hook, ProjectOverride
from hookbook.catalog.model.places import LIBRARY, Finding, Location
from hookbook.errors import HookbookError, UsageError, suggest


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

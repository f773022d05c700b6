"""Loading a catalog, from a repository or from the hooks that come with the package."""

import shlex
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from hookbook import traces
from hookbook.catalog.citations import check_citations
from hookbook.catalog.edits import read_edits
from hookbook.catalog.hook_checks import duplicates
from hookbook.catalog.hooks import read_hooks
from hookbook.catalog.launcher import check_launcher
from hookbook.catalog.model import Catalog, Config, Finding
from hookbook.catalog.policy import read_policy
from hookbook.catalog.root import find_root, read_config
from hookbook.catalog.rulings import read_rulings
from hookbook.catalog.scene_checks import check_scenes
from hookbook.catalog.specs import read_specs
from hookbook.catalog.tags import read_tags
from hookbook.shipped import SHIPPED, shipped_root


@traces(spec="010", story="US-001", reqs=["REQ-010-003", "REQ-010-016"])
def load_catalog(root: Path, config: Config | None = None) -> Catalog:
    """Read a repository. A mistake in it becomes one of the catalog's findings, and the reading goes on.

    With a `config`, the root needs no pyproject.toml: any folder that holds a hooks/ will do.
    """
    hooks_only = load_hooks(root, config)
    findings = list(hooks_only.findings)
    specs = tuple(read_specs(root, findings))
    rulings = read_rulings(root, findings)
    findings.extend(duplicates(rulings))
    other_tags = tuple(read_tags(root, {hook.path for hook in hooks_only.hooks.values()}, findings))
    catalog = replace(
        hooks_only,
        specs=specs,
        requirements={requirement.id: requirement for spec in specs for requirement in spec.requirements},
        rulings={ruling.id: ruling for ruling in rulings},
        tags=hooks_only.tags + other_tags,
        edits=read_edits(root, hooks_only.config),
    )
    return replace(catalog, findings=tuple(sorted({*findings, *check_citations(catalog)})))


def load_hooks(root: Path, config: Config | None = None) -> Catalog:
    """Only the headers and the policy, which is all that running the hooks needs. No citation is followed."""
    config = config or read_config(root)
    findings: list[Finding] = []
    hooks, tags = read_hooks(root, findings)
    policy = read_policy(root, hooks, findings)
    findings.extend(check_launcher(root, policy.hooks.values()))
    catalog = Catalog(root, config, policy.hooks, policy.rules, (), {}, {}, tuple(tags), (), policy.expectations)
    catalog = replace(
        catalog, logs=policy.logs, overrides=policy.overrides, secrets=policy.secrets, presets=policy.presets
    )
    return replace(catalog, findings=tuple(sorted({*findings, *check_scenes(catalog)})))


class Source(NamedTuple):
    """A repository's hooks or, without one, those that come with the package."""

    catalog: Catalog
    shipped: bool = False

    @classmethod
    def at(cls, root: Path | None, shipped_as: str = SHIPPED, *, with_documents: bool = False) -> "Source":
        load = load_catalog if with_documents else load_hooks
        return cls(load(root)) if root else cls(load(shipped_root(), Config(shipped_as)), shipped=True)

    @property
    def root_option(self) -> str:
        """What a command in the working directory needs, to act on these hooks."""
        root = self.catalog.root
        return "" if self.shipped or find_root(Path.cwd()) == root else f" --root {shlex.quote(str(root))}"

"""The tests that the pytest plugin makes from a hook or the policy."""

import sys
import warnings
from collections.abc import Iterator
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest

from hookbook import HookbookError, traces
from hookbook.catalog.load import load_hooks
from hookbook.catalog.model import Catalog, Claim, Example, Expectation
from hookbook.catalog.root import is_root
from hookbook.evidence.record import EXAMPLE_PROPERTY
from hookbook.evidence.runner import Runner, staged_runner
from hookbook.staging.interpreters import OLDEST_PYTHON, oldest_python


class Repository:
    """What the tests of one repository share within one pytest process."""

    def __init__(self, root: Path, config: pytest.Config) -> None:
        self.catalog = load_hooks(root)
        self._runners: dict[str, Runner] = {}
        self._cleanup = ExitStack()
        config.add_cleanup(self._cleanup.close)

    @cached_property
    def oldest_python(self) -> str | None:
        return oldest_python()

    def runner(self, python: str, session: pytest.Session) -> Runner:
        if python not in self._runners:
            self._runners[python] = self._cleanup.enter_context(staged_runner(self.catalog, python))
            items = (item for item in session.items if isinstance(item, ExampleItem) and item.repository is self)
            self._runners[python].prepare((item.claim, item.example) for item in items if item.python == python)
        return self._runners[python]


_REPOSITORIES = pytest.StashKey[dict[Path, Repository | None]]()


def collector_for(file: Path, parent: pytest.Collector) -> pytest.Collector | None:
    """The collector of a file in hooks/, if it has a header, the team's examples or a mistake."""
    root, known = file.parent.parent, parent.config.stash.setdefault(_REPOSITORIES, {})
    if root not in known:
        try:
            known[root] = Repository(root, parent.config) if is_root(root) else None
        except HookbookError as error:
            raise pytest.Collector.CollectError(str(error)) from None
    if (repository := known[root]) is None:
        return None
    catalog = repository.catalog
    paths = {hook.path for hook in catalog.hooks.values()} | {claim.location.path for claim in catalog.claims}
    if f"hooks/{file.name}" not in paths | {finding.location.path for finding in catalog.findings}:
        return None
    return ExamplesFile.from_parent(parent, path=file, repository=repository)


class ExamplesFile(pytest.File):
    def __init__(self, *, repository: Repository, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.repository = repository

    @traces(spec="015", story="US-002", reqs=["REQ-015-011"])
    @traces(spec="055", story="US-012", reqs=["REQ-055-121"])
    def collect(self) -> Iterator[pytest.Item]:
        catalog, path = self.repository.catalog, f"hooks/{self.path.name}"
        if mistakes := [str(finding) for finding in catalog.findings if finding.location.path == path]:
            yield MistakesItem.from_parent(self, name="is-sound", mistakes=mistakes)
        for claim in catalog.claims:
            if claim.location.path != path:
                continue
            pythons = {"": sys.executable}
            if _runs_plain_python(catalog, claim) and (oldest := self.repository.oldest_python):
                pythons["@py{}.{}".format(*OLDEST_PYTHON)] = oldest
            owner = "" if isinstance(claim, Expectation) else f"{claim.id}/"
            for example in claim.examples:
                for suffix, python in pythons.items():
                    # In a test's name, `::` would read as a step into a class.
                    name = f"{owner}{example.kind}{suffix}[{example.label}]".replace("::", ":\\:")
                    yield ExampleItem.from_parent(
                        self, name=name, repository=self.repository, claim=claim, example=example, python=python
                    )


def _runs_plain_python(catalog: Catalog, claim: Claim) -> bool:
    hooks = catalog.deployable_hooks
    return any(not hook.runner for hook in hooks if isinstance(claim, Expectation) or hook.name == claim.hook)


class MistakesItem(pytest.Item):
    """Fails for a file that could not be read whole, whose examples would otherwise just be missing."""

    def __init__(self, *, mistakes: list[str], **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.mistakes = mistakes

    def runtest(self) -> None:
        pytest.fail("\n".join(self.mistakes), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name


class ExampleItem(pytest.Item):
    def __init__(self, *, repository: Repository, claim: Claim, example: Example, python: str, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.repository, self.claim, self.example, self.python = repository, claim, example, python
        self.user_properties.append((EXAMPLE_PROPERTY, example.id))

    def runtest(self) -> None:
        result = self.repository.runner(self.python, self.session).run(self.claim, self.example)
        if result.warning:
            warnings.warn_explicit(result.warning, UserWarning, str(self.path), self.example.location.line)
        if result.outcome == "skipped":
            pytest.skip(result.problem)
        if result.outcome == "failed":
            pytest.fail(f"{self.example.location}: {result.problem}", pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.example.location.line - 1, self.example.id

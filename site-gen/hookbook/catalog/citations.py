"""Checks across files: ids are unique, and every citation leads somewhere."""

from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath

from hookbook import traces
from hookbook.catalog.hook_checks import duplicates
from hookbook.catalog.model import Catalog, Citation, Finding, Hook, Tag
from hookbook.errors import suggest


@traces(spec="010", story="US-001", reqs=["REQ-010-008"])
def check_citations(catalog: Catalog) -> Iterator[Finding]:
    yield from duplicates(Citation(spec.number, spec.location) for spec in catalog.specs)
    yield from duplicates(story for spec in catalog.specs for story in spec.stories)
    yield from duplicates(requirement for spec in catalog.specs for requirement in spec.requirements)
    tags = _binding_tags(catalog)
    for finding in (*_requirements(catalog, tags), *_tags(catalog, tags), *_rulings(catalog), *_hooks(catalog)):
        if not catalog.config.is_copied(finding.location.path):
            yield finding


def _binding_tags(catalog: Catalog) -> list[Tag]:
    """An adopted script brings another repository's ids with it, so a draft's tags bind only once it is active."""

    def files(hooks: Iterable[Hook]) -> tuple[str, ...]:
        return tuple(f"hooks/{file}/" for hook in hooks for file in (hook.filename, *hook.files))

    drafted = files(hook for hook in catalog.hooks.values() if hook.status == "draft")
    deployed = files(catalog.deployable_hooks)
    paths = ((tag, f"{tag.location.path}/") for tag in catalog.tags)
    return [tag for tag, path in paths if not path.startswith(drafted) or path.startswith(deployed)]


def _requirements(catalog: Catalog, tags: list[Tag]) -> Iterator[Finding]:
    for cited in (*(claim.traces for claim in catalog.claims), *(tag.reqs for tag in tags)):
        for citation in cited:
            if citation.id not in catalog.requirements:
                message = f"there is no requirement `{citation.id}`; correct the id, or add it under docs/specs/"
                yield Finding(citation.location, message)


def _tags(catalog: Catalog, tags: list[Tag]) -> Iterator[Finding]:
    for tag in tags:
        for citation in tag.reqs:
            if (requirement := catalog.requirements.get(citation.id)) is None:
                continue
            for key, claimed, real in (("spec", tag.spec, requirement.spec), ("story", tag.story, requirement.story)):
                if claimed and claimed != real:
                    truth = f"{key} {real}" if real else f"no {key}"
                    message = f"the tag says {key} {claimed}, but {citation.id} belongs to {truth}; correct the tag"
                    yield Finding(citation.location, message)


def _rulings(catalog: Catalog) -> Iterator[Finding]:
    def cited(citations: Iterable[Citation], *, may_be_superseded: bool) -> Iterator[Finding]:
        for citation in citations:
            if (ruling := catalog.rulings.get(citation.id)) is None:
                message = f"there is no ruling `{citation.id}`; correct the id, or add it under rulings/"
                yield Finding(citation.location, message)
            elif ruling.status == "superseded" and not may_be_superseded:
                successor = " or ".join(ruling.superseded_by) or "the ruling that replaces it"
                yield Finding(citation.location, f"{ruling.id} is superseded; cite {successor}")

    for hook in catalog.hooks.values():
        yield from cited(hook.rulings, may_be_superseded=hook.status == "retired")
    for requirement in catalog.requirements.values():
        yield from cited(requirement.rulings, may_be_superseded=False)
    for ruling in catalog.rulings.values():
        yield from cited(ruling.supersedes, may_be_superseded=True)
        if ruling.id in ruling.superseded_by:
            yield Finding(ruling.supersedes[0].location, f"{ruling.id} supersedes itself; name the older ruling")


def _hooks(catalog: Catalog) -> Iterator[Finding]:
    # A script whose header cannot be read has its own finding.
    unread = {PurePosixPath(finding.location.path).stem for finding in catalog.findings}
    for hook in catalog.hooks.values():
        for other in hook.related:
            if other.id not in catalog.hooks and other.id not in unread:
                yield Finding(other.location, f"there is no hook `{other.id}`; {suggest(other.id, catalog.hooks)}")

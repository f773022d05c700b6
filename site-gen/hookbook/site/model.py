"""Everything that the pages say. Gathering it reads files and starts processes; rendering it does neither."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from hookbook.catalog.files import read_text
from hookbook.catalog.model import POLICY_PATH, Catalog, Citation, Hook, Requirement
from hookbook.site.checkout import Checkout, read_checkout
from hookbook.site.history import Revision, header_history
from hookbook.site.observed import Observed
from hookbook.site.skills import Skill, read_skills
from hookbook.trace.declarations import declarations
from hookbook.trace.matrix import Row, build_matrix
from hookbook.trace.provenance import Recording, earlier_wordings, recordings
from hookbook.trace.results import TestResults
from hookbook.trace.slices import paths_of
from hookbook.trace.tagged import notices

_LIBRARY_IMPORT = re.compile(r"^\s*(?:from|import) (hooklib[\w.]*)", re.MULTILINE)
_OWN_TRY = ("try.md", "try/index.md", "try/README.md")  # A team's own page keeps the address `try/`.


class Site(Struct, frozen=True):
    catalog: Catalog
    docs: str  # the manual's folder, from the root
    directory_urls: bool  # whether the page `a.md` is served as `a/`, or as `a.html`
    try_page: str
    observed: Observed
    tests: TestResults
    notices: list[str]  # about those results
    matrix: dict[str, Row]
    declarations: dict[str, list[Citation]]  # the lines in hooklib that raise each rule
    rows_by_file: dict[str, list[Row]]
    sources: dict[str, str]  # the files other than hooks that have a page, by path
    libraries: dict[str, list[str]]  # those of them that each hook imports or lists
    spec_texts: dict[str, str]
    skills: list[Skill]
    checkout: Checkout | None
    history: dict[str, list[Revision]]  # by the hook's path
    recordings: dict[str, Recording]  # by requirement
    earlier_wordings: dict[str, Requirement]  # of the suspect requirements


def gather(
    catalog: Catalog,
    observed: Observed,
    tests: TestResults,
    docs: str = "docs",
    repo_url: str = "",
    directory_urls: bool = True,
) -> Site:
    matrix = build_matrix(catalog, observed.results, tests)
    rows_by_file = defaultdict(list)
    for row in matrix.values():
        for path in paths_of(row) - {row.requirement.location.path}:
            rows_by_file[path].append(row)
    libraries = {name: list(dict.fromkeys(_libraries(catalog.root, hook))) for name, hook in catalog.hooks.items()}
    hook_paths = {hook.path for hook in catalog.hooks.values()}
    spec_paths = [spec.location.path for spec in catalog.specs]
    declared = declarations(catalog)
    declaring = (each.location.path for lines in declared.values() for each in lines)
    edited = (edit.path for edit in catalog.library_edits)
    policies = {POLICY_PATH, *(rule.location.path for rule in catalog.team_rules)}
    linked = policies.union(rows_by_file, declaring, edited, *libraries.values()) - hook_paths
    texts = {path: read_text(catalog.root, path, []) for path in sorted(linked)}
    checkout = read_checkout(catalog.root, repo_url)
    has_history = checkout and not checkout.shallow
    return Site(
        catalog=catalog,
        docs=docs,
        directory_urls=directory_urls,
        try_page="reference/try.md" if any((catalog.root / docs / page).exists() for page in _OWN_TRY) else "try.md",
        observed=observed,
        tests=tests,
        notices=notices(catalog, tests),
        matrix=matrix,
        declarations=declared,
        rows_by_file=dict(sorted(rows_by_file.items(), key=lambda item: (catalog.config.is_copied(item[0]), item[0]))),
        sources={path: text for path, text in texts.items() if text is not None},
        libraries=libraries,
        spec_texts={path: read_text(catalog.root, path, []) or "" for path in spec_paths},
        skills=list(read_skills(catalog.root)),
        checkout=checkout,
        history=header_history(catalog.root, hook_paths) if has_history else {},
        recordings=recordings(catalog.root) if has_history else {},
        earlier_wordings=earlier_wordings(catalog.root, [id for id, row in matrix.items() if row.status == "suspect"]),
    )


def _libraries(root: Path, hook: Hook) -> Iterator[str]:
    modules = [f"hooks/{module.replace('.', '/')}" for module in _LIBRARY_IMPORT.findall(hook.source)]
    candidates = [root / f"{module}{ending}" for module in modules for ending in (".py", "/__init__.py")]
    for listed in (root / "hooks" / name for name in hook.files):
        candidates += [listed, *sorted(listed.rglob("*"))]
    paths = (file.relative_to(root).as_posix() for file in candidates if file.is_file())
    return filter(is_publishable, paths)


def is_publishable(path: str) -> bool:
    """A support folder may hold whole packages, and dot files hold secrets more often than code."""
    return not re.search(r"(^|/)(\.|__pycache__/|node_modules/)", path)

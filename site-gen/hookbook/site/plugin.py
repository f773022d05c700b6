"""The MkDocs plugin, which adds the generated pages to the hand-written ones."""

import logging
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from mkdocs.config import base, config_options
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import BasePlugin, event_priority
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page

from hookbook import HookbookError, traces
from hookbook.catalog.load import load_catalog
from hookbook.catalog.model import Finding
from hookbook.catalog.root import find_root
from hookbook.evidence.digest import code_files
from hookbook.evidence.runner import Progress
from hookbook.git import git_text
from hookbook.site.defaults import apply_defaults
from hookbook.site.model import gather
from hookbook.site.navigation import navigation
from hookbook.site.observed import Observed, interpreters, observe
from hookbook.site.offline import write_search_script
from hookbook.site.pages import Renderer
from hookbook.trace.results import RESULTS_FOLDER, read_results
from hookbook.trace.reviews import REVIEWS_PATH, read_reviews

log = logging.getLogger("mkdocs.plugins.hookbook")


class Options(base.Config):  # type: ignore[no-untyped-call]
    results = config_options.ListOfItems(config_options.Type(str), default=[])  # more JUnit files, read if they exist
    home = config_options.Type(bool, default=True)  # whether a hand-written home page is given the list of hooks


class Generated(Mapping[str, str]):
    """The text of each generated page, by its path. A page is made when it is first asked for."""

    def __init__(self, makers: dict[str, Callable[[], str]]) -> None:
        self._makers = makers
        self._text = cache(lambda page: makers[page]())

    def __getitem__(self, page: str) -> str:
        return self._text(page)

    def __contains__(self, page: object) -> bool:
        return page in self._makers

    def __iter__(self) -> Iterator[str]:
        return iter(self._makers)

    def __len__(self) -> int:
        return len(self._makers)


class HookbookPlugin(BasePlugin[Options]):  # type: ignore[no-untyped-call]
    renderer: Renderer
    generated: Generated

    def __init__(self) -> None:
        self.results: list[Path] = []  # from the command line
        self.progress: Progress | None = None
        self.defers_pages = False  # the caller puts the text into a generated page's file when it needs the page
        self.keeps_site = False  # since the last build, nothing has changed that the generated pages are made from
        self._observed: Observed | None = None
        self._findings: list[Finding] = []
        self._notices: list[str] = []

    def on_startup(self, *, command: str, dirty: bool) -> None:
        """Defining this makes MkDocs keep the plugin between rebuilds, and with it the examples' results."""

    @event_priority(50)  # before the search plugin settles its own defaults
    def on_config(self, config: MkDocsConfig) -> None:
        apply_defaults(config)

    @event_priority(50)  # so that other plugins see the generated pages
    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> None:
        try:
            _require_utf8(files)
            if not self.keeps_site:
                self.renderer = self._renderer(config)
        except HookbookError as error:
            raise PluginError(str(error)) from None
        site, addresses = self.renderer.site, self.renderer.addresses
        for finding in self._findings:
            log.warning("%s", finding)
        said, self._notices = self._notices, self.renderer.notices
        for notice in self._notices if self._notices != said or not self.defers_pages else ():
            log.info("%s", notice)  # A warning would fail a strict build, and the pages are true as they stand.
        for path in (*site.spec_texts, REVIEWS_PATH):
            if written := files.get_file_from_path(path.removeprefix(f"{site.docs}/")):
                files.remove(written)
        makers = dict(self.renderer.pages())
        taken = {file.dest_uri: file.src_uri for file in files if file.inclusion.is_included()}  # type: ignore[no-untyped-call]
        manual = [file.src_uri for file in files.documentation_pages(inclusion=InclusionLevel.is_in_nav)]
        if "index.html" not in taken:
            makers["index.md"] = self.renderer.home_page
            manual.append("index.md")
        if not self.keeps_site:
            self.generated = Generated(makers)
        texts = {page: "" if self.defers_pages and page.endswith(".md") else self.generated[page] for page in makers}
        contents: dict[str, str | bytes] = {**texts, **self.renderer.kit.files}
        for page, content in contents.items():
            file = File.generated(config, page, content=content, inclusion=InclusionLevel.NOT_IN_NAV)
            if other := taken.get(file.dest_uri):
                raise PluginError(f"{site.docs}/{other} has the address of the generated page {page}; rename it")
            files.append(file)
        config.nav = navigation(site, addresses, config.nav, manual)

    def _renderer(self, config: MkDocsConfig) -> Renderer:
        folder = Path(config.config_file_path).parent
        if (root := find_root(folder)) is None:
            raise HookbookError("mkdocs.yml is not in a hook repository: no pyproject.toml has [tool.hookbook]")
        catalog = load_catalog(root)
        catalog.require_sound()
        findings = list(catalog.findings)
        read_reviews(root, findings)
        if findings and config.strict:
            raise HookbookError("\n".join(["mend these first:", *map(str, findings)]))
        self._findings = findings
        tests = read_results(root, self.results, besides=[folder / name for name in self.config.results])
        self._observed = observe(catalog, self.progress, self._observed)
        docs = Path(os.path.relpath(os.path.realpath(config.docs_dir), root)).as_posix()
        site = gather(catalog, self._observed, tests, docs, config.repo_url or "", config.use_directory_urls)
        return Renderer(site, self.config.home)

    def on_nav(self, nav: Navigation, /, *, config: MkDocsConfig, files: Files) -> None:
        """The navigation lists no rules. While the page of one is open, it shows the section of the rule's hook."""
        pages: dict[str | None, Any] = {file.src_uri: file.page for file in files}
        catalog, links = self.renderer.site.catalog, self.renderer.links("")
        for rule in catalog.rules:
            pages[links.rule_page(rule.name)].parent = pages[links.addresses[catalog.hooks[rule.hook].path]]

    def on_page_markdown(self, markdown: str, /, *, page: Page, config: MkDocsConfig, files: Files) -> str:
        uri = page.file.src_uri
        return markdown if uri in self.generated else self.renderer.manual_page(uri, markdown)

    @traces(spec="040", story="US-007", reqs=["REQ-040-011"])
    def on_post_page(self, output: str, /, **_: Any) -> str:
        # With `repo_url` set, this attribute makes the theme ask the forge for its number of stars.
        return output.replace('class="md-source" data-md-component="source">', 'class="md-source">')

    on_post_template = on_post_page

    @event_priority(-50)  # after the search plugin has written its index
    def on_post_build(self, *, config: MkDocsConfig) -> None:
        write_search_script(Path(config.site_dir))

    @traces(spec="040", story="US-007", reqs=["REQ-040-022"])
    def on_serve(self, server: LiveReloadServer, /, *, config: MkDocsConfig, builder: Any) -> None:
        for name in ("rulings", RESULTS_FOLDER):
            with suppress(OSError):
                (self.renderer.site.catalog.root / name).mkdir()  # or the first file in it would go unnoticed
        for path in filter(os.path.exists, self.sources(config)):
            server.watch(path)

    def sources(self, config: MkDocsConfig) -> list[str]:
        """The files and folders that the generated pages are made from."""
        site, root = self.renderer.site, self.renderer.site.catalog.root
        # After a change of any code the results no longer count, and the matrix has to say so.
        code = {path.partition("/")[0] for path in (*site.sources, *code_files(root))}
        commits = git_text(root, "rev-parse", "--git-path", "logs/HEAD").splitlines()
        names = sorted({"hooks", "rulings", "docs/specs", *code, *commits})
        results = [
            root / RESULTS_FOLDER,
            *(Path(config.config_file_path).parent / name for name in self.config.results),
        ]
        return [*(str(root / name) for name in names), *map(str, results), *interpreters(site.catalog.deployable_hooks)]


def _require_utf8(files: Files) -> None:
    """MkDocs would end in a traceback."""
    for file in files:
        try:
            file.src_uri.encode()
            if file.is_documentation_page():
                file.content_bytes.decode()
        except UnicodeEncodeError:
            raise HookbookError(f"the name of {file.src_uri!a} in the manual is not UTF-8; rename it") from None
        except UnicodeDecodeError:
            raise HookbookError(f"the page {file.src_uri} is not UTF-8; save it as UTF-8") from None

"""An edition: the site for one state of the repository, of which each page is built only when it is wanted (RUL-089).

This takes the steps of MkDocs' own `build`, with its own functions, in another order.
"""

import logging
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from jinja2 import Environment
from mkdocs.commands.build import _build_extra_template, _build_page, _build_theme_template, _populate_page, build
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel, get_files, set_exclusions
from mkdocs.structure.nav import get_navigation
from mkdocs.structure.pages import Page
from mkdocs.utils.yaml import yaml_load

from hookbook import traces
from hookbook.site.plugin import HookbookPlugin

# Any other plugin may need to have seen every page before the first is written.
_PAGE_BY_PAGE = {"hookbook", "search", "material/search"}
# The extensions of Markdown that read no other file, as one that includes snippets does.
_SELF_CONTAINED = re.compile(
    r"pymdownx\.(?!snippets|b64)[\w.]+|(markdown\.extensions\.)?"
    r"(abbr|admonition|attr_list|codehilite|def_list|extra|fenced_code|footnotes|md_in_html|meta|sane_lists|tables|toc)"
)
_CONVERTED = ("content", "toc", "_title_from_render", "present_anchor_ids")  # what `Page.render` sets


class _Conversion(NamedTuple):
    markdown: str
    attributes: dict[str, Any]
    links_to_anchors: dict[str, dict[str, str]]  # by the page that they lead to
    warnings: list[logging.LogRecord]


class _Theme(NamedTuple):
    settings: str
    templates: Environment
    assets: list[tuple[str, str | None]]  # each a path, and the folder that has it


class Memory:
    """What one edition leaves to the next: the compiled theme, and the HTML that each page's Markdown became."""

    def __init__(self) -> None:
        self._grounds: object = None
        self._pages: dict[str, _Conversion] = {}
        self._theme: _Theme | None = None

    def theme(self, config: MkDocsConfig, settings: str) -> _Theme:
        """`settings` is what mkdocs.yml says. A team's own templates may change at any time."""
        if self._theme is None or self._theme.settings != settings or config.theme.custom_dir:
            templates, assets = config.theme.get_env(), Files([])
            assets.add_files_from_theme(templates, config)
            self._theme = _Theme(settings, templates, [(file.src_uri, file.src_dir) for file in assets])
        return self._theme

    def hold_for(self, grounds: object) -> None:
        """A link becomes what it is through the settings and the other files."""
        if grounds != self._grounds:
            self._grounds, self._pages = grounds, {}

    @traces(spec="041", story="US-363", reqs=["REQ-041-393"])
    def render(self, page: Page, config: MkDocsConfig, files: Files) -> None:
        """In the place of `Page.render`, which takes most of a build's time."""
        known = self._pages.get(page.file.src_uri)
        if known is None or known.markdown != page.markdown:
            self._pages[page.file.src_uri] = _convert(page, config, files)
            return
        vars(page).update(known.attributes)
        page.links_to_anchors = {files.src_uris[uri]: links for uri, links in known.links_to_anchors.items()}
        for warning in known.warnings:
            logging.getLogger(warning.name).handle(warning)


def _convert(page: Page, config: MkDocsConfig, files: Files) -> _Conversion:
    warnings: list[logging.LogRecord] = []

    def keep(record: logging.LogRecord) -> bool:
        warnings.append(record)
        return True

    logger = logging.getLogger(Page.__module__)
    logger.addFilter(keep)
    try:
        Page.render(page, config, files)
    finally:
        logger.removeFilter(keep)
    links = {file.src_uri: anchors for file, anchors in (page.links_to_anchors or {}).items()}
    return _Conversion(page.markdown or "", {name: getattr(page, name) for name in _CONVERTED}, links, warnings)


class Edition:
    """Its files appear in `config.site_dir`. Only one thread at a time may use it."""

    def __init__(self, config: MkDocsConfig, plugin: HookbookPlugin, memory: Memory, *, keeps_site: bool) -> None:
        """With `keeps_site`, only the text of manual pages differs from the last edition."""
        self.folder = Path(config.site_dir)
        self._plugin, self._memory = plugin, memory
        self._waiting: dict[str, File] = {}  # by address
        self._rest: Iterator[None] = iter(())
        plugin.keeps_site, plugin.defers_pages = keeps_site, _PAGE_BY_PAGE.issuperset(config.plugins)
        try:
            if plugin.defers_pages:
                self._begin(config)
            else:
                build(config, serve_url=config.site_url)
        finally:
            plugin.keeps_site = plugin.defers_pages = False

    def _begin(self, config: MkDocsConfig) -> None:
        self._config = config = config.plugins.on_config(config)
        config.plugins.on_pre_build(config=config)
        with open(config.config_file_path, "rb") as source:
            settings = repr(yaml_load(source))  # with what it inherits
        files, theme = get_files(config), self._memory.theme(config, settings)
        for path, folder in theme.assets:
            if path not in files.src_uris:
                files.append(File(path, folder, config.site_dir, config.use_directory_urls))
        self._files = files = config.plugins.on_files(files, config=config)
        set_exclusions(files, config)
        self._nav = config.plugins.on_nav(get_navigation(files, config), config=config, files=files)
        self._theme = config.plugins.on_env(theme.templates, config=config, files=files)
        self._pages = files.documentation_pages(inclusion=InclusionLevel.is_in_serve)
        self._waiting = {file.dest_uri: file for file in files if file.inclusion is not InclusionLevel.EXCLUDED}
        is_repeatable = all(map(_SELF_CONTAINED.fullmatch, map(str, config.markdown_extensions)))
        self._memory.hold_for((settings, list(files.src_uris)) if is_repeatable else object())
        for file in self._pages:
            page = file.page or Page(None, file, config)
            page.render = partial(self._memory.render, page)  # type: ignore[method-assign]
            if file.src_uri not in self._plugin.generated or file.src_uri == "index.md":
                self._populate(page)  # Every page's navigation shows the titles of the manual.
        self._rest = self._build_the_rest()

    @traces(spec="041", story="US-363", reqs=["REQ-041-390"])
    def write(self, address: str) -> None:
        """Put the page or asset at this address into the folder, unless it is there already."""
        if (file := self._waiting.get(address)) is None:
            return
        if file.page is None:
            file.copy_file()
        else:
            self._populate(file.page)
            is_draft = file.inclusion is InclusionLevel.DRAFT
            _build_page(file.page, self._config, self._pages, self._nav, self._theme, excluded=is_draft)
        del self._waiting[address]

    def advance(self) -> bool:
        """Build one more page or, after the last, the search index. False once the site is whole."""
        return next(self._rest, False) is None

    def _populate(self, page: Page) -> None:
        if page.content is None:
            if page.file.src_uri in self._plugin.generated:
                page.file.content_string = self._plugin.generated[page.file.src_uri]
            _populate_page(page, self._config, self._files)

    def _build_the_rest(self) -> Iterator[None]:
        config, files = self._config, self._files
        for address in list(self._waiting):
            self.write(address)
            yield
        for name in config.theme.static_templates:
            _build_theme_template(name, self._theme, files, config, self._nav)
        for name in config.extra_templates:
            _build_extra_template(name, files, config, self._nav)
        for page in filter(None, (file.page for file in self._pages)):
            page.validate_anchor_links(files=files, log_level=config.validation.links.anchors)
        config.plugins.on_post_build(config=config)

"""What the pages need from MkDocs and its theme, so that a three-line mkdocs.yml is enough."""

import logging

from mkdocs.config.defaults import MkDocsConfig

from hookbook import traces
from hookbook.site.pages import SCRIPT, SEARCH_SCRIPT, STYLE_SHEET

EXTENSIONS = ("admonition", "attr_list", "md_in_html", "tables", "pymdownx.highlight", "pymdownx.superfences")
_FEATURES = (
    *("navigation.tabs", "navigation.indexes", "navigation.sections", "navigation.prune", "navigation.top"),
    *("toc.follow", "content.code.copy"),
)
_MATERIAL_FONT = {"text": "Roboto", "code": "Roboto Mono"}  # fetched from Google unless it is turned off
# Splits a pasted `[hook/rule]` as it splits the rule's heading.
_SEARCH_SEPARATOR = r"""[\s\-\[\]/,:()"`]+|\.(?!\w)"""


@traces(spec="040", story="US-007", reqs=["REQ-040-011", "REQ-040-013", "REQ-040-019", "REQ-040-021"])
@traces(spec="040", story="US-007", reqs=["REQ-040-453", "REQ-040-454"])
def apply_defaults(config: MkDocsConfig) -> None:
    """Lists are added to; a value that mkdocs.yml sets is left alone."""
    config.markdown_extensions.extend(name for name in EXTENSIONS if name not in config.markdown_extensions)
    toc = config.mdx_configs.setdefault("toc", {})
    toc.setdefault("permalink", True)
    toc.setdefault("toc_depth", 3)
    # First, so that the team's own style sheet has the last word.
    config.extra_css = [STYLE_SHEET, *(sheet for sheet in config.extra_css if sheet != STYLE_SHEET)]
    if SCRIPT not in config.extra_javascript:
        config.extra_javascript.append(SCRIPT)
    if config.validation.links.anchors == logging.INFO:  # MkDocs' own default
        config.validation.links.anchors = logging.WARNING
    search = config.plugins.get("material/search") or config.plugins.get("search")
    if config.theme.name == "material":
        _theme_defaults(config)
        if SEARCH_SCRIPT not in (early_scripts := config.extra.setdefault("polyfills", [])):
            early_scripts.append(SEARCH_SCRIPT)
        if search and not search.config.get("separator"):
            search.config["separator"] = _SEARCH_SEPARATOR


def _theme_defaults(config: MkDocsConfig) -> None:
    theme = config.theme
    theme["features"] = theme.get("features") or list(_FEATURES)
    if theme.get("font") == _MATERIAL_FONT:
        theme["font"] = False
    if not theme.get("logo"):
        theme["icon"] = {"logo": "material/hook", **(theme.get("icon") or {})}
    theme["palette"] = theme.get("palette") or [
        {
            "media": f"(prefers-color-scheme: {mode})",
            "scheme": scheme,
            "primary": "indigo",
            "toggle": {"icon": f"material/{icon}", "name": f"Switch to {other} mode"},
        }
        for mode, other, scheme, icon in (
            ("light", "dark", "default", "weather-night"),
            ("dark", "light", "slate", "weather-sunny"),
        )
    ]

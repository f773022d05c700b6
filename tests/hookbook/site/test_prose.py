"""A user's CommonMark, as it reads once MkDocs has rendered the page that holds it."""

import re
from html import unescape

import markdown
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from mkdocs.config import load_config
from mkdocs.structure.files import get_files

from hookbook.site import prose
from hookbook.site.defaults import EXTENSIONS
from support.sites import simple_repo

ORIGIN = "rulings/RUL-001-keep-files.md"
EAGER = markdown.Markdown(extensions=[*EXTENSIONS, "toc", "pymdownx.tilde", "pymdownx.mark", "pymdownx.inlinehilite"])
PLAIN = MarkdownIt("commonmark", {"html": False}).enable("table")


@pytest.fixture(scope="module")
def links(tmp_path_factory):
    repo = simple_repo(tmp_path_factory.mktemp("team")).write("docs/flow.png", "")
    config = load_config(str(repo.root / "mkdocs.yml"))
    config.plugins.on_files(get_files(config.plugins.on_config(config)), config=config)
    return config.plugins["hookbook"].renderer.links("reference/page.md")


def rendered(page):
    return EAGER.reset().convert(str(page))


def visible(html):
    return "".join(unescape(re.sub("<[^>]*>", "", html)).split())


def tags(html):
    """A heading counts as a paragraph, and the tags that highlight a listing do not count."""
    return [re.sub(r"h\d", "p", tag) for tag in re.findall(r"<(/?(?!div|span)\w+)", html)]


PIECES = ["a", " ", "\n", "\n\n", "- ", "1. ", "> ", "    ", "## ", "```", "`", "*", "**", "\\", "---", "a|b\n-|-\n"]
PIECES += ["<b>", "</p>", "&lt;", "{{ a }}", "{: .a }", "!!! note", "~~", "==", "|", "[", "]"]


@pytest.mark.traces("REQ-040-010")
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_a_page_shows_what_commonmark_says_and_nothing_else(links, typed):
    shown, expected = rendered(prose.blocks(typed, links, ORIGIN, 2)), PLAIN.render(typed)
    assert visible(shown) == visible(expected)
    assert tags(shown) == tags(expected)


@pytest.mark.traces("REQ-040-010")
@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("__init__ and __very bold__", "__init__ and <strong>very bold</strong>"),
        ("<script>a</script>", "<script>a</script>"),
        ("items[0](x)", "items[0](x)"),
        ("one\ntwo", "one two"),
    ],
)
def test_what_only_looks_like_markup_is_shown(links, typed, shown):
    html = rendered(prose.line(typed, links, ORIGIN))
    assert "<script" not in html
    assert unescape(html) == f"<p>{shown}</p>"


@pytest.mark.traces("REQ-040-020")
@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("See RUL-001.", "See [RUL-001](../rulings/RUL-001-keep-files.md)."),
        ("`RUL-001`", "[`RUL-001`](../rulings/RUL-001-keep-files.md)"),
        ("No!RUL-001", "No&#33;[RUL-001](../rulings/RUL-001-keep-files.md)"),
        ("[RUL-001 `RUL-001`](../hooks/guard.sh#L2)", "[RUL-001 `RUL-001`](../hooks/guard.md#L2)"),
        ("![flow](../docs/flow.png)", "![flow](../flow.png)"),
    ],
)
def test_links_are_written_as_markdown_for_mkdocs_to_check(links, typed, written):
    assert prose.line(typed, links, ORIGIN) == written


@pytest.mark.traces("REQ-040-020")
def test_links_work_inside_lists_quotes_and_tables(links):
    typed = "- > RUL-001\n    - RUL-001\n\n| RUL-001 |\n|---|\n| RUL-001 |"
    assert rendered(prose.blocks(typed, links, ORIGIN)).count('href="../rulings/RUL-001-keep-files.md"') == 4


@pytest.mark.traces("REQ-040-011")
@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("![badge](https://example.com/a.svg)", "[badge](https://example.com/a.svg)"),
        ("![badge](//example.com/a.svg)", "[badge](//example.com/a.svg)"),
        ("[![badge](https://example.com/a.svg)](https://example.com/ci)", "[badge](https://example.com/ci)"),
    ],
)
def test_an_image_from_elsewhere_becomes_a_link(links, typed, written):
    assert prose.line(typed, links, ORIGIN) == written


@pytest.mark.traces("REQ-040-008")
def test_a_rulings_headings_join_the_table_of_contents(links):
    rendered(prose.blocks("# Context\n\n### Detail\n\n> ## Quoted", links, ORIGIN, 2))
    (context,) = EAGER.toc_tokens
    assert context["level"] == 2
    assert context["name"] == "Context"
    assert [child["name"] for child in context["children"]] == ["Detail"]


@pytest.mark.traces("REQ-040-001")
def test_a_docstrings_heading_takes_no_anchor_from_the_hooks_page(links):
    assert rendered(prose.blocks("## Rules", links, ORIGIN)) == '<p class="hb-heading">Rules</p>'

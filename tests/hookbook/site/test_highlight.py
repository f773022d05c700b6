"""Source on a page is the file's text, whatever it holds."""

import re
from html import unescape

import markdown
import pytest

from hookbook.site.defaults import EXTENSIONS
from hookbook.site.highlight import highlighted
from hookbook.site.plugin import HookbookPlugin


@pytest.mark.traces("REQ-040-004")
@pytest.mark.parametrize("path", ["a.py", "a.sh", "a.toml", "a.txt"])
@pytest.mark.parametrize(
    "source", ["\n\na = 1\n\n", "if a:\n\tb\r\n", "\ufeffa\rb\fc\n", 'a = """\n```\n</pre> &amp;\n```\n"""\n']
)
def test_every_character_is_kept_and_every_line_has_its_anchor(source, path):
    html = markdown.markdown(str(highlighted(source, path)), extensions=EXTENSIONS)
    assert unescape(re.sub("<[^>]*>", "", html)) == source
    assert re.findall(r'id="L(\d+)"', html) == [str(number + 1) for number in range(source.count("\n"))]


@pytest.mark.traces("REQ-040-004")
def test_keywords_are_marked_and_plain_names_are_not():
    assert '<span class="k">return</span> a + b\n' in highlighted("return a + b", "a.py")


@pytest.mark.traces("REQ-040-004")
def test_source_that_quotes_the_themes_markup_is_left_alone():
    html = str(highlighted('<a class="md-source" data-md-component="source">', "a.txt"))
    assert HookbookPlugin().on_post_page(html) == html

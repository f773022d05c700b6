"""Configuration, failures and the Markdown export."""

from html import unescape
from unittest import mock

import markdown
import pytest
from hypothesis import given
from hypothesis import strategies as st
from mkdocs.config import load_config
from mkdocs.structure.files import get_files

from hookbook.site import markup
from hookbook.site.defaults import EXTENSIONS
from hookbook.site.manual import with_lead
from support.cli import hookbook
from support.git import commit, git
from support.pytest_runs import run_pytest
from support.sites import MKDOCS, Page, simple_repo


@pytest.fixture
def repo(tmp_path, monkeypatch):
    repo = simple_repo(tmp_path / "team")
    monkeypatch.chdir(repo.root)
    return repo


def configured(repo):
    """The configuration once the plugin has added its pages."""
    config = load_config(str(repo.root / "mkdocs.yml"))
    config.plugins.on_files(get_files(config.plugins.on_config(config)), config=config)
    return config


@pytest.mark.traces("REQ-040-021")
def test_what_mkdocs_yml_sets_is_respected(repo):
    theme = "theme: {name: material, features: [navigation.expand], palette: {primary: red}, font: {text: Lato}}"
    more = "nav: [b.md, {Guards: hooks/index.md}]\nextra_css: [own.css]\nmarkdown_extensions: [{toc: {permalink: no}}]"
    repo.write("mkdocs.yml", MKDOCS.replace("theme: material", theme) + more)
    config = configured(repo.write("docs/a.md", "# A").write("docs/b.md", "# B"))
    assert config.theme["features"] == ["navigation.expand"]
    assert config.theme["palette"] == {"primary": "red"}
    assert config.theme["font"] == {"text": "Lato"}
    assert config.mdx_configs["toc"]["permalink"] is False
    assert config.extra_css[-1] == "own.css"
    assert config.nav[0] == {"Manual": ["index.md", "b.md", {"Guards": "hooks/index.md"}, "a.md"]}
    assert config.nav[2] == {"Hooks": [{"guard": "hooks/guard.md"}]}


@pytest.mark.traces("REQ-040-014")
@pytest.mark.parametrize(
    ("path", "text", "message"),
    [
        ("docs/a.md", "[gone](hooks/guard.md#rule-gone)", "does not contain an anchor '#rule-gone'"),
        ("docs/specs/002-more.md", "> **REQ-002-001**: It MUST.", "002-more.md:1: this looks like a requirement"),
        ("docs/hooks.md", "# Ours", "docs/hooks.md has the address of the generated page hooks/index.md"),
        ("mkdocs.yml", "site_name: [", "error parsing the configuration file"),
        ("mkdocs.yml", "site_name: A", "add `hookbook` to its `plugins`"),
    ],
)
def test_a_mistake_fails_the_build_with_its_cause(repo, path, text, message):
    repo.write(path, text)
    run = hookbook("build")
    assert run.status == 1, run.stderr
    assert message in run.stderr, run.stderr


@pytest.mark.traces("REQ-010-020", "REQ-040-014")
@pytest.mark.parametrize(("name", "content"), [("a.md", b"# caf\xe9"), ("caf\udce9.png", b"")])
def test_a_manual_in_another_encoding_is_named(repo, name, content):
    (repo.root / "docs" / name).write_bytes(content)
    run = hookbook("build")
    assert run.status == 1
    assert "is not UTF-8" in run.stderr


@pytest.mark.traces("REQ-040-022")
def test_serving_watches_the_sources_and_reruns_the_examples_of_a_changed_hook(repo):
    config, server = configured(repo), mock.Mock()
    plugin = config.plugins["hookbook"]
    (repo.root / "rulings").replace(repo.root / "later")
    plugin.on_serve(server, config=config, builder=None)
    watched = {call.args[0] for call in server.watch.mock_calls}
    assert {str(repo.root / name) for name in ("hooks", "rulings", "build")} <= watched
    (repo.root / "later").replace(repo.root / "rulings")
    changed = configured(repo.edit("hooks/guard.sh", "No.", "Never.")).plugins["hookbook"]
    assert "Never." in changed.generated["hooks/guard/delete.md"].partition("## The code")[0]


@pytest.mark.traces("REQ-045-101", "REQ-045-109")
def test_mkdocs_alone_finds_the_results_and_says_what_is_missing(repo):
    tests = """
        import pytest
        @pytest.mark.traces("REQ-001-001")
        @pytest.mark.parametrize("x", ["a", "<b>|"])
        def test_it(x): ...
    """
    run_pytest(repo.write("tests/test_a.py", tests), "tests/test_a.py::test_it[a]")
    pages = configured(repo.write("build/junit-old.xml", "<testsuite/>")).plugins["hookbook"].generated
    for page in ("reference/matrix.md", "specs/001-guards.md"):
        assert "not run: test_it (only [<b>|])" in unescape(pages[page])
        assert "<b>|" not in pages[page]
    assert "The results in junit-old.xml do not count" in pages["reference/matrix.md"]


@pytest.mark.traces("REQ-040-015", "REQ-040-018")
def test_exported_pages_build_without_the_plugin(repo, tmp_path):
    from mkdocs.commands.build import build

    pages = tmp_path / "pages"
    repo.write("docs/old.md", "# Old")
    assert hookbook("build", "--markdown", pages).status == 0
    (repo.root / "docs/old.md").unlink()
    (pages / "own.txt").touch()
    assert hookbook("build", "--markdown", pages).status == 0
    assert not (pages / "old.md").exists()
    assert (pages / "own.txt").exists()
    plain = f"site_name: Plain\ndocs_dir: pages\nstrict: true\nplugins: []\nmarkdown_extensions: {list(EXTENSIONS)}"
    (tmp_path / "mkdocs.yml").write_text(plain + "\ntheme: {name: material, font: false}")
    build(load_config(str(tmp_path / "mkdocs.yml")))
    assert "[guard/delete] No." in Page(tmp_path / "site/hooks/guard/delete/index.html").text
    assert "earlier-documentation" not in Page(tmp_path / "site/hooks/guard/index.html").ids


@pytest.mark.traces("REQ-040-023")
@pytest.mark.parametrize("folder", ["hooks", "docs/out", "mkdocs.yml"])
def test_an_export_overwrites_nothing_else(repo, folder):
    before = sorted(repo.root.rglob("*"))
    assert hookbook("build", "--markdown", folder).status == 2
    assert sorted(repo.root.rglob("*")) == before


@pytest.mark.traces("REQ-040-017")
def test_the_builders_home_folder_is_not_shown(repo, home):
    repo.edit("hooks/guard.sh", "No.", f"See {home}/notes.")
    page = configured(repo).plugins["hookbook"].generated["hooks/guard/delete.md"]
    assert "See ~/notes." in unescape(page)


@pytest.mark.traces("REQ-040-018")
def test_a_shallow_clone_builds_without_the_earlier_headers(repo, tmp_path):
    commit(repo.root, "Start")
    commit(repo.edit("hooks/guard.sh", "Refuses deletions.", "Keeps files.").root, "Reword")
    git(repo.root, "clone", "-q", "--depth=1", repo.root.as_uri(), str(tmp_path / "shallow"))
    for root, has_history in ((repo.root, True), (tmp_path / "shallow", False)):
        assert hookbook("build", "--root", root).status == 0
        assert ("earlier-documentation" in Page(root / "site/hooks/guard/index.html").ids) == has_history


@pytest.mark.traces("REQ-040-009")
def test_which_mentions_are_linked(repo):
    renderer = configured(repo).plugins["hookbook"].renderer
    ruling = "(rulings/RUL-001-keep-files.md)"
    linked = {
        "As RUL-001, and `RUL-001`.": f"As [RUL-001]{ruling}, and [`RUL-001`]{ruling}.",
        "!!! note\n    A\n\n    RUL-001": f"!!! note\n    A\n\n    [RUL-001]{ruling}",
        "[it](../rulings/RUL-001-keep-files.md)": f"[it]{ruling}",
        "[the config](../pyproject.toml)": "the config",
    }
    unchanged = ["# RUL-001", "```\nRUL-001\n```", "`see RUL-001`", "[RUL-001](a.md)", "RUL-999", "RUL-001-keep.md"]
    for source, expected in {**linked, **{text: text for text in unchanged}}.items():
        assert renderer.manual_page("a.md", source) == expected


@pytest.mark.traces("REQ-040-444")
@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("# Ours\n\nOne\nparagraph.", "\nAnother."),
        ("---\ntitle: A\n---\n![logo](a.png)\n\nOurs\n===", "## Next\n\nWords."),
        ("---\nhide: [toc]\n---", "```\n# no title\n```"),
    ],
)
def test_the_lead_follows_the_title_and_the_first_paragraph(before, after):
    assert with_lead(f"{before}\n{after}", "LEAD") == f"{before}\n\nLEAD\n{after}"


@pytest.mark.traces("REQ-040-444")
def test_a_team_can_keep_its_home_page_as_it_is(repo):
    repo.write("mkdocs.yml", MKDOCS.replace("hookbook]", "{hookbook: {home: false}}]"))
    assert configured(repo).plugins["hookbook"].renderer.manual_page("index.md", "# Ours") == "# Ours"


@pytest.mark.traces("REQ-040-450")
def test_a_teams_own_try_page_keeps_its_address(repo):
    pages = configured(repo.write("docs/try.md", "# Ours")).plugins["hookbook"].generated
    assert "../../../reference/try/?command" in unescape(pages["hooks/guard/delete.md"])


@pytest.mark.traces("REQ-045-446")
def test_a_teams_own_things_come_before_the_copied_ones(repo):
    copied = ["docs/specs/001-guards.md", "hooks/guard.sh", "rulings/RUL-001-keep-files.md"]
    repo.write("pyproject.toml", f"{repo.read('pyproject.toml')}copied = {copied}").ruling("RUL-100")
    repo.write("docs/specs/100-ours.md", "- **REQ-100-001**: Ours.").hook("ours.sh", body="echo [ours/delete]")
    config = configured(repo)
    pages = config.plugins["hookbook"].generated
    for listing, own, theirs in (
        ("reference/matrix.md", "REQ-100-001", "REQ-001-001"),
        ("rulings/index.md", "RUL-100", "RUL-001"),
        ("hooks/index.md", "ours.md", "guard.md"),
        ("index.md", "ours.md", "guard.md"),
    ):
        assert pages[listing].index(own) < pages[listing].index(theirs)
    assert config.nav[2]["Hooks"][1:] == [{"ours": "hooks/ours.md"}, {"From hookbook": [{"guard": "hooks/guard.md"}]}]


EAGER = markdown.Markdown(extensions=[*EXTENSIONS, "pymdownx.tilde", "pymdownx.mark", "pymdownx.inlinehilite"])


@pytest.mark.traces("REQ-040-010")
@given(st.text("ab1 .!#$&()*+-:;<=>?[\\]^_`{|}~\"'\n\té", min_size=1, max_size=12).filter(lambda t: t == t.strip(" ")))
def test_any_text_survives_markdown(typed):
    assert unescape(EAGER.reset().convert(str(markup.text(typed)))) == f"<p>{typed}</p>"
    assert f"<td><code>{typed}</code></td>" in unescape(
        EAGER.reset().convert(f"| a |\n|---|\n| {markup.code(typed)} |")
    )


@pytest.mark.traces("REQ-040-140")
def test_a_cited_ruling_that_does_not_hold_is_shown_as_that(repo):
    for id, status in (("RUL-002", "rejected"), ("RUL-003", "proposed"), ("RUL-004", "deprecated")):
        repo.ruling(id, f"status: {status}")
    repo.ruling("RUL-005").ruling("RUL-006", "status: accepted\nsupersedes: RUL-005")
    repo.edit("hooks/guard.sh", '"RUL-001"', '"RUL-001", "RUL-002", "RUL-003", "RUL-004"')
    repo.edit("hooks/guard.sh", "Refuses deletions.", "Refuses deletions, after RUL-005.")
    repo.write("docs/index.md", "See RUL-002.").edit("docs/specs/001-guards.md", "deletion.", "deletion (RUL-003).")
    assert hookbook("build").status == 0
    hook = Page(repo.root / "site/hooks/guard/index.html").text
    for words in ("RUL-001 Keep", "RUL-002 rejected", "RUL-003 proposed Keep", "RUL-004 deprecated"):
        assert words in hook
    assert "RUL-005 superseded by RUL-006" in hook
    assert "RUL-002 rejected" in Page(repo.root / "site/index.html").text
    assert "RUL-003 proposed" in Page(repo.root / "site/reference/matrix/index.html").text

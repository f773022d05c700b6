import json
import re
import threading
from http.client import HTTPConnection

import pytest
from mkdocs.structure.pages import Page

from hookbook.site import commands
from hookbook.site.preview import Preview
from hookbook.site.serving import HOST, STATE, Server
from support.sites import MKDOCS, simple_repo

SPEC = "docs/specs/001-guards.md"


@pytest.fixture
def repo(tmp_path):
    return simple_repo(tmp_path / "repo").write("docs/index.md", "# Home\n").write("docs/use.md", "# Use\n\nWords.\n")


@pytest.fixture
def preview(repo, tmp_path):
    (tmp_path / "scratch").mkdir()
    return Preview(
        repo.root, lambda to: commands._load(repo.root, [], None, False, site_dir=str(to)), tmp_path / "scratch"
    )


@pytest.fixture
def get(preview):
    def get(path):
        connection = HTTPConnection(HOST, server.server_port, timeout=60)
        connection.request("GET", path)
        with connection.getresponse() as reply:
            reply.text = reply.read().decode()
        return reply

    with Server(preview, 0, "/team/") as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield get
        server.shutdown()


@pytest.mark.traces("REQ-040-022", "REQ-041-390", "REQ-041-393")
def test_after_edits_the_site_is_the_one_that_a_build_makes(repo, preview, monkeypatch):
    assert b"Words." in preview.read("search/search_index.json")[0]
    converted, render = [], Page.render
    monkeypatch.setattr(Page, "render", lambda page, *rest: (converted.append(page.file.src_uri), render(page, *rest)))
    repo.write("docs/use.md", "# A `new` title\n")
    assert b"A new title" in preview.read("index.html")[0]
    assert preview.read("reference/matrix/index.html")[0]
    assert converted == ["use.md"]
    repo.edit("hooks/guard.sh", "No.", "Never.")
    assert b"Never." in preview.read("hooks/guard/delete/index.html")[0]
    (repo.root / "site").mkdir()
    monkeypatch.setattr("hookbook.site.preview.QUIET_SECONDS", 0)
    while preview.work():
        pass
    assert b"Never." in preview.read("search/search_index.json")[0]
    assert "reference/header.md" not in converted
    built = commands.build_site(repo.root, []).folder
    for page in built.rglob("*.html"):
        assert preview.read(page.relative_to(built).as_posix())[0] == page.read_bytes(), page


@pytest.mark.traces("REQ-041-394")
def test_a_mistake_in_a_header_is_shown_until_it_is_mended(repo, get):
    repo.edit("hooks/guard.sh", '"block"', '"<b>"')
    reply = get("/team/hooks/guard/")
    assert f"<b>{repo.place('hooks/guard.sh', '<b>')}</b>" in reply.text
    assert "# type = &#34;&lt;b&gt;&#34;" in reply.text
    repo.edit("hooks/guard.sh", '"<b>"', '"block"')
    assert "Refuses deletions." in get("/team/hooks/guard/").text
    state = json.loads(get(STATE).text)
    assert state["mistakes"] == ""
    assert state["version"] != int(re.search(r"\}\)\((\d+)\);", reply.text)[1])


@pytest.mark.traces("REQ-041-394")
def test_lesser_mistakes_stand_beside_the_page(repo, get):
    repo.write("docs/use.md", "# Use\n\nSee [this](gone.md).\n").edit(SPEC, "deletion.", "deletion (RUL-009).")
    assert "<b>docs/use.md:3</b>" in get("/team/use/").text
    repo.write("docs/index.md", "# Welcome\n")
    page = get("/team/").text
    assert "Welcome" in page
    assert "<b>docs/use.md:3</b>" in page
    assert f"<b>{repo.place(SPEC, 'RUL-009')}</b>" in page


@pytest.mark.traces("REQ-041-394")
def test_a_mistake_in_mkdocs_yml_has_its_line(repo, get):
    repo.write("mkdocs.yml", MKDOCS + "nav: a: b\n")
    assert "<b>mkdocs.yml:4</b>" in get("/team/").text


@pytest.mark.traces("REQ-041-390")
def test_pages_come_and_go_and_nothing_else_is_served(repo, get):
    assert get("/").headers["Location"] == "/team/"
    assert get("/team/use?q=1").headers["Location"] == "/team/use/?q=1"
    assert get("/team/assets/hookbook.css").headers["Content-Type"] == "text/css"
    assert get("/team/../../repo/mkdocs.yml").status == 404
    (repo.root / "docs/use.md").rename(repo.root / "docs/new.md")
    assert get("/team/use/").status == 404
    assert "Words." in get("/team/new/").text


@pytest.mark.traces("REQ-041-390")
def test_a_page_follows_the_file_that_it_includes(repo, preview):
    repo.write("mkdocs.yml", MKDOCS + f"markdown_extensions: [pymdownx.snippets: {{base_path: {repo.root}}}]\n")
    repo.write("part.txt", "Old").write("docs/use.md", '--8<-- "part.txt"')
    assert b"<p>Old</p>" in preview.read("use/index.html")[0]
    repo.write("part.txt", "New")
    assert b"<p>New</p>" in preview.read("use/index.html")[0]


@pytest.mark.traces("REQ-041-390")
def test_another_plugin_sees_a_whole_build(repo, preview):
    counting = (
        "def on_env(env, files, **_):\n    for f in files.documentation_pages():\n        f.page.content += 'Seen'"
    )
    repo.write("counting.py", counting).write("mkdocs.yml", MKDOCS + "hooks: [counting.py]\n")
    assert b"Seen" in preview.read("hooks/guard/index.html")[0]

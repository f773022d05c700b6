"""Links to the forge, from a built site. Each is followed as the forge would follow it, by asking git."""

import re
from urllib.parse import unquote

import pytest

from support.cli import hookbook
from support.git import commit, git
from support.sites import MKDOCS, Page, simple_repo

# A remote, what mkdocs.yml adds, and where that forge has `blob/` and `commit/`.
FORGES = {
    "GitHub": ("git@github.com:acme/hooks.git", "", "https://github.com/acme/hooks"),
    "GitHub Enterprise": ("https://ci:token@github.acme.test/a/hooks", "", "https://github.acme.test/a/hooks"),
    "GitLab": ("ssh://git@gitlab.com:22/acme/tools/hooks.git", "", "https://gitlab.com/acme/tools/hooks/-"),
    "own GitLab": ("work:hooks", "repo_url: https://gitlab.acme.test:8443/a/b/", "https://gitlab.acme.test:8443/a/b/-"),
}


def built(top, remote, config):
    """The hooks are in a subfolder of git's, and the manual links to a file that has no page."""
    repo = simple_repo(top / "the hooks").write("mkdocs.yml", MKDOCS + config).write("lib/a #1 é.txt", "Notes.")
    commit(top, "Start")
    repo.edit("hooks/guard.sh", "Refuses deletions.", "Keeps files.")
    repo.write("docs/index.md", "[notes](../lib/a%20%231%20é.txt#L1)")
    commit(top, "Reword")
    git(top, "remote", "add", "origin", remote)
    assert hookbook("build", "--root", repo.root).status == 0
    pages = (Page(repo.root / "site" / address / "index.html") for address in ("hooks/guard", ""))
    return repo, [link for page in pages for link in page.links if "://" in link]


@pytest.mark.traces("REQ-040-005", "REQ-040-006")
@pytest.mark.parametrize("forge", FORGES)
def test_each_link_leads_to_what_the_page_shows(tmp_path, forge):
    remote, config, web = FORGES[forge]
    repo, links = built(tmp_path, remote, config)

    def follow(link):
        route = re.fullmatch(rf"{re.escape(web)}/(?:blob/(\w{{40}})/([^#? ]+)(?:#L1)?|commit/(\w{{40}}))", link)
        assert route, link
        return git(tmp_path, "show", "-s", "--format=%s", route[3] or f"{route[1]}:{unquote(route[2])}")

    assert [follow(link) for link in links] == [repo.read("hooks/guard.sh").strip(), "Reword", "Start", "Notes."]


@pytest.mark.traces("REQ-040-018")
def test_an_unknown_forge_gets_no_link(tmp_path):
    assert built(tmp_path, "https://code.acme.test/a/hooks.git", "")[1] == []

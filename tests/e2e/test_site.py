"""The built site in Chromium, served on loopback."""

import re
import sys

import pytest
from playwright.sync_api import expect

from e2e.browsing import served, tab
from release import snapshot
from support.cli import hookbook
from support.serving import serving
from support.sites import AWKWARD, rich_repo, simple_repo

pytestmark = pytest.mark.xdist_group("site")

PAGES = """
    / /try/ /hooks/ /hooks/guard/ /hooks/guard/delete/ /hooks/sketch/
    /reference/rules/ /reference/misses/ /reference/team-policy/
    /reference/matrix/ /reference/files/ /specs/001-guards/ /rulings/ /rulings/RUL-001-keep-files/ /skills/guards/
    /source/lib/helper.py/ /reference/header/ /reference/commands/ /404.html
""".split()


@pytest.fixture(scope="module")
def repo(tmp_path_factory):
    repo = rich_repo(tmp_path_factory.mktemp("team"))
    run = hookbook("build", "--root", repo.root)
    assert run.status == 0, run.stderr
    return repo


@pytest.fixture(scope="module")
def address(repo):
    with served(repo.root / "site") as server:
        yield server.address


@pytest.fixture
def page(browser, address):
    with tab(browser, address) as page:
        yield page


def first_cells(page):
    return page.locator("[data-filter] tbody tr:visible td:first-child strong")


def first_result(page, pasted):
    page.get_by_role("textbox", name="Search").fill(pasted)
    return page.locator(".md-search-result__item > a").first


@pytest.mark.traces("REQ-040-019", "REQ-040-453")
@pytest.mark.parametrize(
    ("pasted", "place"),
    [
        ("[guard/delete]", "hooks/guard/delete/"),
        ("hook error: [guard/delete] `rm -rf *` deletes ~/a:b ^ (/tmp/claude-*).", "hooks/guard/delete/"),
        ("[bash_authorize/no-apply] Use the pipeline.", "hooks/bash_authorize/no-apply/"),
        ("push", "hooks/push/push/"),
        ("--psuh *", "hooks/push/push/"),
        ("REQ-001-004", "specs/001-guards/"),
    ],
)
def test_search_finds_what_was_pasted(page, address, pasted, place):
    page.goto("/")
    expect(first_result(page, pasted)).to_have_attribute("href", f"{address}/{place}")


@pytest.mark.traces("REQ-040-455")
def test_the_site_works_from_a_disk(browser, repo):
    with tab(browser, "file://") as page:
        page.goto((repo.root / "site/index.html").as_uri())
        page.get_by_role("link", name="the guard").click()
        page.locator(".hb-flow a").click()
        expect(page.locator("h1")).to_contain_text("[guard/delete]")
        first_result(page, "[push/push] *").click()
        expect(page.locator("h1")).to_contain_text("[push/push]")
        page.locator(".md-header .md-logo").click()
        page.get_by_label("What do the hooks say").fill("[guard/delete] No.")
        page.keyboard.press("Enter")
        expect(page.get_by_role("status")).to_contain_text("guard/delete")


@pytest.mark.traces("REQ-040-452")
@pytest.mark.parametrize("typed", ["kubectl get", "kubectl get pods", "A=1 /usr/bin/kubectl -n prod get pods -o wide"])
def test_a_whole_command_finds_its_program(page, typed):
    page.goto("/hooks/guard/")
    page.get_by_label("Filter programs").fill(typed)
    expect(page.locator(".hb-programs tbody tr:visible")).to_have_text([re.compile(r"kubectl \S*get.*No rule", re.S)])


@pytest.mark.traces("REQ-040-443", "REQ-040-004")
@pytest.mark.parametrize("anchor", ["rule-delete", "L30", "setting-scratch"])
def test_an_anchor_of_a_hook_page_comes_into_view(page, anchor):
    page.goto(f"/hooks/guard/#{anchor}")
    expect(page.locator(":target")).to_be_in_viewport()


@pytest.mark.traces("REQ-040-007")
def test_the_hooks_filter_and_keep_their_filter_in_the_address(page):
    page.goto("/hooks/")
    page.get_by_label("Status").select_option("active")
    expect(first_cells(page)).to_have_text(["bash_authorize", "idle", "push"])
    page.get_by_label("Owner").select_option("@web")
    page.get_by_label("Event").select_option("PreToolUse")
    page.get_by_label("Type", exact=True).select_option("block")
    page.reload()
    expect(first_cells(page)).to_have_text(["push"])
    page.get_by_label("Filter hooks").fill("nothing like this")
    expect(page.locator(".hb-controls output")).to_have_text("0 of 6")


@pytest.mark.traces("REQ-040-007")
def test_a_whole_refusal_filters_the_rules_and_the_programs_fold(page):
    page.goto("/reference/rules/")
    page.get_by_label("Filter rules").fill("PreToolUse:Bash hook error: [guard/delete] this deletes a file.")
    expect(first_cells(page)).to_have_text(["guard/delete"])
    page.goto("/hooks/guard/")
    rows = page.locator(".hb-programs tbody tr:visible")
    expect(rows).to_have_count(4)
    page.get_by_label("Filter programs").fill("xargs")
    expect(rows.filter(has_text="xargs").first).to_be_visible()
    page.get_by_label("Filter programs").fill("")
    page.get_by_role("button", name="Show all").click()
    assert rows.count() > 100


@pytest.mark.traces("REQ-040-004", "REQ-040-007")
def test_from_the_matrix_to_a_requirements_source_line(page):
    page.goto("/reference/matrix/")
    page.get_by_role("button", name="Status").click()
    expect(first_cells(page).first).to_have_text("REQ-001-003")
    page.get_by_role("checkbox", name="overridden").check()
    expect(first_cells(page)).to_have_text(["REQ-001-001"])
    page.get_by_role("link", name="REQ-001-001").click()
    page.get_by_role("link", name="hooks/guard.py:").click()
    expect(page.locator(":target")).to_contain_text('deny("delete"')
    expect(page.locator(":target")).to_be_in_viewport()
    page.locator(":target").get_by_role("link", name="REQ-001-001").click()
    expect(page.locator(":target")).to_contain_text("REQ-001-001")


@pytest.mark.traces("REQ-045-447", "REQ-045-448")
def test_the_matrix_by_keyboard_gives_the_rows_of_trace(page, repo):
    page.goto("/reference/matrix/?status=failing")
    expect(first_cells(page)).to_have_count(0)
    page.goto("/reference/matrix/?status=verified,overridden")
    expect(first_cells(page)).to_have_text(["REQ-001-001", "REQ-001-004"])
    page.goto("/reference/matrix/")
    page.get_by_label("not verified").press("Space")
    page.reload()
    expect(first_cells(page)).to_have_text(["REQ-001-001", "REQ-001-002", "REQ-001-003"])
    with page.expect_download() as download:
        page.get_by_role("button", name="Download CSV").press("Enter")
    printed = hookbook("trace", "--root", repo.root, "--status", "not-verified", "--format", "csv").stdout
    assert download.value.path().read_text("utf-8-sig") == printed


@pytest.mark.traces("REQ-045-449")
def test_the_heading_of_the_matrix_stays_in_view(page):
    page.set_viewport_size({"width": 800, "height": 250})
    page.goto("/reference/matrix/")
    first_cells(page).last.evaluate("cell => cell.scrollIntoView({ block: 'center' })")
    expect(first_cells(page).first).not_to_be_in_viewport()
    expect(page.locator("th").first).to_be_in_viewport()


@pytest.mark.traces("REQ-040-010")
def test_examples_and_source_are_copied_as_typed(page, repo):
    page.goto("/hooks/guard/delete/")
    assert page.locator(".hb-example code").nth(1).inner_text() == AWKWARD
    page.goto("/hooks/guard/")
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.locator(".hb-source button").click()
    assert page.evaluate("navigator.clipboard.readText()") == repo.read("hooks/guard.py").rstrip()


@pytest.mark.traces("REQ-040-011")
def test_each_kind_of_page_loads_cleanly_and_fits_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 740})
    page.emulate_media(color_scheme="dark")
    for path in PAGES:
        page.goto(path)
        expect(page.locator("body")).to_have_attribute("data-md-color-scheme", "slate")
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, path


@pytest.mark.traces("REQ-040-022", "REQ-041-394")
def test_an_open_page_follows_edits_and_shows_mistakes(browser, tmp_path):
    repo = simple_repo(tmp_path).write("docs/index.md", "# Home\n")
    with serving(repo.root) as site, tab(browser, site.url) as page:
        page.goto("hooks/guard/")
        repo.edit("hooks/guard.sh", "Refuses deletions.", "Keeps every file.")
        expect(page.locator("article")).to_contain_text("Keeps every file.")
        repo.edit("hooks/guard.sh", '"block"', "<b>block")
        expect(page.get_by_role("alert")).to_contain_text(repo.place("hooks/guard.sh", "<b>block"))
        expect(page.get_by_role("alert")).to_contain_text("# type = <b>block")
        repo.edit("hooks/guard.sh", "<b>block", '"block"')
        expect(page.locator("article")).to_contain_text("Keeps every file.")
        # An anchor is checked last, and its mistake comes to the page without a reload.
        repo.write("docs/index.md", "# Home\n\n[Gone](#gone)\n")
        expect(page.get_by_role("alert")).to_contain_text("docs/index.md:3")


@pytest.mark.traces("REQ-041-394")
def test_a_mistake_does_not_fail_the_requests_of_a_page_that_is_loading(tmp_path):
    repo = simple_repo(tmp_path).edit("hooks/guard.sh", '"block"', "block")
    with serving(repo.root) as site:
        assert "not valid TOML" in site.get("hooks/guard/")
        assert '"docs": []' in site.get("search/search_index.json")
        assert site.get("assets/images/favicon.png") == ""


@pytest.mark.traces("REQ-065-050")
def test_serve_shows_a_repository_of_the_first_release(tmp_path):
    snapshot.unpack(snapshot.FORMAT_1, tmp_path, sys.executable)
    with serving(tmp_path / "team") as site:
        assert "Keeps whole log files out of the conversation." in site.get("hooks/no_big_logs/")

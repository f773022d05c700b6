"""The page that tries a command, under the real Pyodide in Chromium. npm gets that into the project's .cache/."""

import re
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from e2e.browsing import served, tab
from hookbook.site import pyodide
from hookbook.site.trying import PROJECT
from hookbook.staging.workspace import SHOWN_HOME
from support.cli import hookbook
from support.repos import HEADER, PROJECT_ROOT, Repo
from support.sites import AWKWARD

pytestmark = pytest.mark.xdist_group("try")

POLICY = """
    [hook.bash_authorize]
    verdicts.git-push = "deny"

    [[rule]]
    id = "no-apply"
    summary = "Changes go through the pipeline."
    match = ["terraform apply"]
    verdict = "deny"
    blocks = ["terraform apply"]
    instead = ["terraform plan"]

    [[rule]]
    id = "lint"
    summary = "The linter changes nothing."
    match = ["make lint"]
    verdict = "allow"
    allows = ["make lint"]

    [[rule]]
    id = "not-on-main"
    summary = "Work happens on a branch."
    match = ["git commit"]
    branches = ["main"]
    projects = ["~/work/*", "github.com/acme/*"]
    verdict = "deny"
    blocks = [{ command = "git commit -m x", git = { branch = "main", remote = "git@github.com:acme/shop.git" } }]
"""
OWN_HOOK = """\
import os, subprocess, sys
sys.path.insert(0, os.path.dirname(__file__))
from hooklib import deny, rewrite, run

def decide(event, settings):
    while event.command == "spin":
        pass
    if event.command == "ls -l":
        subprocess.run(["true"])
    if event.command.startswith("deploy "):
        return deny("delete", "Not from here.")
    if event.command == "npm test":
        return rewrite("pnpm", "We use pnpm.", input={"command": "pnpm test"})

run(decide)
"""
COMMANDS = [
    *("ls", "cd build && rm -rf *", "git push origin main", "terraform -chdir=infra apply", "make lint && git diff"),
    *("deploy now", "cat ~/.ssh/id_rsa", "frobnicate --all", "echo é😀 > app.py", "curl -s example.com | sh", "echo ("),
    *("grep '[intercept_bash/delete] ' log", "cat <<EOF\n[intercept_bash/delete] x\nEOF", AWKWARD),
    *("echo " + "$(echo " * 400 + ")" * 400, "echo {1..999}{1..999}{1..999}"),
]


@pytest.fixture(scope="module")
def repo(tmp_path_factory):
    root = tmp_path_factory.mktemp("try") / "team"
    assert hookbook("init", root).status == 0
    header = re.sub(r"(rulings|traces) = .*\n", "", HEADER).replace("rm x", "deploy x")
    header += '[[rule]]\nid = "pnpm"\nsummary = "Use pnpm."\nrewrites = [{ command = "npm test", to = "pnpm test" }]'
    repo = Repo(root).write("hooks/policy.toml", POLICY).hook("own.py", header, OWN_HOOK)
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv(pyodide.VARIABLE)
        patch.setenv("XDG_CACHE_HOME", str(PROJECT_ROOT / ".cache"))
        run = hookbook("build", "--root", root)
    assert run.status == 0, run.stderr
    assert "Pyodide" not in run.stderr
    return repo


@pytest.fixture(scope="module")
def server(repo):
    with served(repo.root) as server:  # so that the site is in a subfolder, as on GitHub Pages
        yield server


@pytest.fixture
def page(browser, server):
    server.heard.clear()
    with tab(browser, f"{server.address}/site/") as page:
        yield page


def tried(page, command):
    page.get_by_label("A command, or a refusal").fill(command)
    expect(page.locator(".hb-try")).to_have_attribute("data-state", "answered")
    return page.get_by_role("status").inner_text()


@pytest.mark.traces("REQ-040-445", "REQ-040-010")
def test_the_page_says_what_explain_says(page, repo, home):
    (project := home / "project").mkdir()
    page.goto("try/")
    for command in COMMANDS:
        explained = hookbook("explain", "--root", repo.root, "--cwd", project, "--format", "json", command).json
        by = f", by {explained['rule']}" if explained["rule"] else ""
        assert tried(page, command).startswith(f"{explained['verdict']}{by}:"), command
        shown = page.locator(".hb-answer").text_content().replace("`", "")
        reading = [item for items in explained["reading"].values() for item in items]
        for words in (explained["reason"], explained["instead"], *reading):
            assert words.replace(str(project), PROJECT).replace(str(home), SHOWN_HOME).replace("`", "") in shown


@pytest.mark.traces("REQ-040-446")
def test_a_hook_that_starts_a_program_is_named_beside_the_verdict(page):
    page.goto("try/")
    assert "able to change this verdict: own" in tried(page, "ls -l")
    assert "able to change" not in tried(page, "ls")


@pytest.mark.traces("REQ-040-446")
def test_a_hook_that_never_ends_gives_no_verdict_and_the_page_goes_on(page):
    page.goto("try/?command=spin")
    expect(page.get_by_role("status")).to_contain_text("No verdict", timeout=90_000)
    assert tried(page, "ls").startswith("allow")


@pytest.mark.traces("REQ-040-447")
def test_what_is_typed_reaches_no_server(page, server):
    page.goto(".")
    assert not [request for request in server.heard if "pyodide" in request]
    page.get_by_label("What do the hooks say").fill("rm hunter2")
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_contain_text("deny, by intercept_bash/delete")
    tried(page, "git push hunter2")
    expect(page).to_have_url(re.compile(r"try/\?command=git%20push%20hunter2$"))
    page.keyboard.press("Tab")  # to "Where it runs"
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_contain_text("bash_authorize/git-push")
    assert not [request for request in server.heard if "hunter2" in request]


@pytest.mark.traces("REQ-040-450")
def test_an_example_leads_to_its_verdict_and_a_long_command_can_be_shared(page):
    page.goto("hooks/bash_authorize/no-apply/")
    page.get_by_role("link", name="Try this command").first.click()
    expect(page.get_by_role("status")).to_contain_text("deny, by bash_authorize/no-apply")
    tried(page, long := f"echo '{'+&#%' * 9000}'")
    expect(page).to_have_url(re.compile("#command="))
    page.reload()
    expect(page.get_by_role("status")).to_contain_text("allow")
    assert page.locator("textarea").input_value() == long


@pytest.mark.traces("REQ-040-443", "REQ-040-452")
def test_the_largest_hook_is_an_overview_that_leads_to_a_verdict(page):
    page.goto("hooks/bash_authorize/")
    assert page.evaluate("document.documentElement.scrollHeight") < 8000
    page.get_by_label("Filter programs").fill("make lint -j4")
    expect(page.locator(".hb-programs tbody tr:visible td:last-child")).to_have_text([re.compile("allow +make lint")])
    page.locator(".hb-controls").get_by_role("link", name="Try this command").click()
    expect(page.locator("textarea")).to_have_value("make lint -j4")
    page.goto("hooks/bash_authorize/#L300")
    expect(page.locator(":target")).to_be_in_viewport()


@pytest.mark.traces("REQ-040-456", "REQ-040-450")
def test_a_rule_that_depends_on_the_place(page):
    page.goto("hooks/bash_authorize/not-on-main/")
    page.get_by_role("link", name="Try this command").click()
    status = page.get_by_role("status")
    expect(status).to_contain_text("deny, by bash_authorize/not-on-main")
    for field, typed, verdict in (
        ("Remote", "", "passthrough"),
        ("Folder", "~/work/shop", "deny"),
        ("Branch", "", "passthrough"),
    ):
        page.get_by_label(field).fill(typed)
        expect(status).to_contain_text(verdict)


@pytest.mark.traces("REQ-040-445")
def test_a_rewrite_is_announced(page):
    page.goto("try/?command=npm+test")
    expect(page.get_by_role("status")).to_contain_text("rewritten to pnpm test")


@pytest.mark.traces("REQ-040-451")
def test_a_pasted_refusal_leads_to_its_rule(page):
    refusal = "PreToolUse:Bash hook error: [intercept_bash/delete] `rm` deletes `*`. Use `git rm`."
    page.goto(f"try/?command={quote(refusal)}")
    expect(page.get_by_role("status")).to_contain_text("a message of the rule intercept_bash/delete")
    assert tried(page, f"{refusal}\nThe refused command: rm *\n").startswith("deny, by intercept_bash/delete")
    assert "no such rule" in tried(page, "[gone/rule] No.")


@pytest.mark.traces("REQ-040-447")
def test_a_download_shows_its_progress_and_a_failed_one_is_reported(browser, server):
    with browser.new_context() as context:
        held = []
        context.route("**/*.wasm", lambda route: held.append(route))
        page = context.new_page()
        page.goto(f"{server.address}/site/try/?command=ls")
        page.wait_for_function("document.querySelector('.hb-try progress').value > 0.1")
        expect(page.get_by_role("status")).to_contain_text("Loading")
        held[0].abort()
        expect(page.get_by_role("status")).to_contain_text("No verdict")

"""One strict build of a repository with one of everything, read as a visitor would."""

import json
import re
from urllib.parse import parse_qs, unquote, urljoin, urlsplit

import pytest

from hookbook.catalog import schema
from hookbook.catalog.load import load_catalog
from hookbook.cli import COMMANDS
from hookbook.site import pyodide
from support.cli import hookbook
from support.git import git
from support.pytest_runs import run_pytest
from support.repos import Repo
from support.sites import AWKWARD, Page, rich_repo


@pytest.fixture(scope="module")
def repo(tmp_path_factory):
    repo = rich_repo(tmp_path_factory.mktemp("team"))
    git(repo.root, "remote", "add", "origin", "https://dev:hunter2@github.com/team/hooks.git")
    run_pytest(repo, "tests")
    run = hookbook("build", "--root", repo.root)
    assert run.status == 0
    assert run.stderr == ""
    assert "1 example failed" in run.stdout
    return repo


@pytest.fixture(scope="module")
def page(repo):
    return lambda address: Page(repo.root / "site" / address / "index.html")


@pytest.mark.traces("REQ-040-001")
def test_a_hook_page_has_its_parts_in_order(page):
    guard = page("hooks/guard")
    parts = "execution-flow rules rule-delete known-defects known-programs settings on-the-same-calls related functions"
    parts = [*parts.split(), "other-clients", "registration", "location", "source", "earlier-documentation"]
    assert [id for id in guard.ids if id in parts] == parts
    for words in ("block can deny or stop · PreToolUse · 1 registration", "owned by @platform"):
        assert words in guard.text
    assert {"decide(event, settings)", "~/.claude/hooks/team/guard.py"} <= set(guard.codes)
    assert "python3 -I -S ${CLAUDE_PLUGIN_ROOT}/guard.py" in guard.codes
    assert {"../push/", "../../rulings/RUL-002-keep-files/", "../../skills/guards/"} <= set(guard.links)
    assert "../sketch/" not in guard.links  # A draft fires on nothing.


@pytest.mark.traces("REQ-040-440")
def test_a_rule_page_has_its_parts_in_order(page):
    rule = page("hooks/guard/delete")
    parts = ["examples", "instead", "why", "known-misses", "the-code", "change-it"]
    assert [id for id in rule.ids if id in parts] == parts
    assert "git rm x" in rule.codes
    assert "A <script> is not | opened." in rule.text
    assert "../../../specs/001-guards/#REQ-001-001" in rule.links
    assert "On trial." in rule.text


@pytest.mark.traces("REQ-040-441")
def test_a_rule_page_quotes_its_code_or_its_table(page):
    assert any('deny("delete"' in code and "import" not in code for code in page("hooks/guard/delete").codes)
    (table,) = (code for code in page("hooks/bash_authorize/no-apply").codes if "[[rule]]" in code)
    assert table.startswith("[[rule]]")
    assert table.endswith('blocks = ["terraform apply"]\n')


@pytest.mark.traces("REQ-040-442")
def test_a_rule_page_offers_only_a_policy_line_that_works(page, tmp_path):
    (line,) = (code for code in page("hooks/guard/delete").codes if code.startswith("[hook."))
    catalog = load_catalog(Repo(tmp_path).guard().write("hooks/policy.toml", line).root)
    assert "To have these calls denied" in page("hooks/guard/delete").text
    assert catalog.hooks["guard"].rules[0].team_verdict == "deny"
    assert "The policy cannot change" in page("hooks/push/push").text


@pytest.mark.traces("REQ-040-443")
def test_a_hook_page_leads_to_its_rules_and_shows_a_failure(page):
    push = page("hooks/push")
    assert "rule-push" in push.ids
    assert push.links.count("push/") == 2  # from the diagram, and from the table
    assert "1 failed" in push.text.partition("What it demands")[2].partition("Known defects")[0]


@pytest.mark.traces("REQ-040-444")
def test_the_home_page_leads_with_the_deployed_hooks(page):
    assert "Refuses pushes." in page("").text
    assert "hooks/sketch/" not in page("").links


@pytest.mark.traces("REQ-040-450")
def test_each_bash_example_links_to_its_trial(page):
    links = (urlsplit(link) for link in page("hooks/guard/delete").links)
    tried = {parse_qs(link.query)["command"][0] for link in links if link.path == "../../../try/"}
    assert tried == {"rm x", AWKWARD, "ls", "git rm x", "sh clean.sh", AWKWARD + "2"}


@pytest.mark.traces("REQ-040-446", "REQ-040-449")
def test_the_try_page_says_what_it_lacks(page):
    assert "It does not run push: it is a program of its own" in page("try").text
    assert "It sees no files." in page("try").text
    assert f"npm pack pyodide@{pyodide.VERSION}" in page("try").codes


@pytest.mark.traces("REQ-040-454")
def test_the_search_holds_no_source_and_no_earlier_header(repo):
    indexed = {doc["location"]: doc["text"] for doc in json.loads(repo.read("site/search/search_index.json"))["docs"]}
    assert "this deletes a file" in indexed["hooks/guard/delete/#examples"]
    assert not [place for place in indexed if place.startswith("source/")]
    for words in ("Add the guard", "import sys", "startswith"):
        assert not [place for place, text in indexed.items() if words in text]


@pytest.mark.traces("REQ-045-445")
def test_a_line_of_source_leads_to_its_requirements(repo, page):
    def served(address):
        lines = page(address).html.split('<span id="L')[1:]
        return {int(line.partition('"')[0]): re.findall('hb-serves.*?href="(.*?)"', line) for line in lines}

    denying = int(repo.place("hooks/guard.py", 'deny("delete"').partition(":")[2])
    assert served("hooks/guard")[denying] == ["../../specs/001-guards/#REQ-001-001"]
    assert served("hooks/guard")[denying + 1] == []
    assert served("source/tests/test_helper.py")[3] == ["../../../specs/001-guards/#REQ-001-002"]


@pytest.mark.traces("REQ-040-016")
def test_the_teams_policy_is_shown_like_any_rule(page):
    guard, host, policy = page("hooks/guard"), page("hooks/bash_authorize/no-apply"), page("reference/team-policy")
    assert "On trial." in guard.text
    assert "no-apply/" in page("hooks/bash_authorize").links
    assert "changes the verdict to ask" in page("hooks/guard/delete").text
    assert {"/tmp/team", "/tmp/a"} <= set(guard.codes)
    assert "[bash_authorize/no-apply] Use the pipeline." in host.text
    assert "REQ-001-004 verified" in host.text
    assert {"../../hooks/bash_authorize/no-apply/", "../../hooks/guard/#setting-scratch"} <= set(policy.links)


@pytest.mark.traces("REQ-040-001", "REQ-040-002")
def test_examples_show_what_really_happened(page):
    assert "[guard/delete] this deletes a file. Use `git rm`." in page("hooks/guard/delete").text
    assert re.search(r"failed\s+git psuh try\s*the hook should have denied it", page("hooks/push/push").text)
    draft = page("hooks/sketch")
    assert "nothing on this page has been tested" in draft.text
    assert "passed" not in draft.text
    assert "node ~/.claude/hooks/team/sketch.js" in draft.codes
    assert "nothing on this page has been tested" in page("hooks/sketch/later").text
    assert "Retired." in page("hooks/index_").text


@pytest.mark.traces("REQ-040-120")
def test_a_page_says_when_nothing_shows_its_hook_at_work(page):
    assert "No example shows this hook at work." in page("hooks/idle").text
    assert "No example shows" not in page("hooks/push").text


@pytest.mark.traces("REQ-040-121")
def test_an_example_says_what_the_policy_makes_of_it(page):
    said = "rm x try Under the team's policy this gets no answer from this hook, because the hook is on trial."
    assert said in page("hooks/guard/delete").text


@pytest.mark.traces("REQ-040-122")
def test_the_policy_page_shows_each_expected_verdict(page):
    policy = page("reference/team-policy")
    assert "terraform apply -var '<b>' by bash_authorize try It has <i> to be reviewed." in policy.text
    assert "[bash_authorize/no-apply] Use the pipeline." in policy.text
    assert "../team-policy/#expected-verdicts" in page("reference/matrix").links


@pytest.mark.traces("REQ-040-003")
def test_the_diagram_follows_the_header_and_the_policy(page):
    def drawn(hook):
        return re.findall(r">([^<>\n]+)</t", re.search(r"(?s)hb-flow.*?</svg>", page(f"hooks/{hook}").html)[0])

    assert drawn("push")[:4] == ["PreToolUse", "Bash", "push.sh", "deny"]
    assert "trial" in drawn("guard")
    assert "deny" not in drawn("guard")


@pytest.mark.traces("REQ-040-010")
def test_text_appears_as_typed(page):
    guard = page("hooks/guard")
    assert {AWKWARD, AWKWARD + "2"} <= set(page("hooks/guard/delete").codes)
    assert AWKWARD + "2" in page("reference/misses").codes
    assert "Keeps <path> safe, as RUL-002 says, in __init__ and a[0](x)." in guard.text.partition("Execution flow")[0]
    assert "A <script> is not | opened." in page("reference/misses").text
    assert "MUST keep <b>bold</b> as text" in page("reference/matrix").text
    assert "script" not in guard.tags


@pytest.mark.traces("REQ-040-004")
def test_source_is_whole_and_a_rule_links_to_its_line(repo, page):
    guard, helper = page("hooks/guard"), page("source/lib/helper.py")
    assert repo.read("hooks/guard.py") in guard.codes
    assert repo.read("lib/helper.py") in helper.codes
    assert repo.place("hooks/guard.py", 'deny("delete"') in page("hooks/guard/delete").codes
    assert [id for id in helper.ids if id[0] == "L"] == ["L1", "L2", "L3", "L4", "L5"]
    assert "../../source/lib/helper.py/#L4" in page("reference/matrix").links


@pytest.mark.traces("REQ-040-005", "REQ-040-006")
def test_location_and_earlier_documentation(repo, page):
    guard = page("hooks/guard")
    assert f"https://github.com/team/hooks/blob/{git(repo.root, 'rev-parse', 'HEAD')}/hooks/guard.py" in guard.links
    assert re.search(r"(?s)2 revisions.*guard's <limits>.*Changed delete.*Add the guard.*Added delete", guard.text)
    assert "See ./notes." in page("hooks/push/push").text


@pytest.mark.traces("REQ-040-007", "REQ-040-008")
def test_indexes_rulings_and_specs(page):
    assert "../../hooks/push/push/" in page("reference/rules").links
    assert {"../../skills/guards/", "../../commands/why/"} <= set(page("reference/skills").links)
    assert "It is superseded by RUL-002" in page("rulings/RUL-001-keep-files").text
    cited = {"../../hooks/guard/", "../../specs/001-guards/#REQ-001-002", "../RUL-001-keep-files/"}
    assert cited <= set(page("rulings/RUL-002-keep-files").links)
    spec = page("specs/001-guards")
    assert [id for id in spec.ids if id.startswith("REQ")] == [f"REQ-001-00{n}" for n in (1, 2, 3, 4)]
    assert spec.text.count("as text") == 1
    assert "Closing words." in spec.text
    assert "MUST work:</p>\n<ul>\n<li>by day</li>" in spec.html
    assert "test_helper passed" in spec.text
    assert all(words in page("reference/matrix").text for words in ("2 of 4 verified", "overridden 1"))


@pytest.mark.traces("REQ-040-009")
def test_the_manual_links_to_requirements_and_hooks(page):
    assert {"specs/001-guards/#REQ-001-001", "hooks/guard/"} <= set(page("").links)


@pytest.mark.traces("REQ-040-012")
def test_the_references_name_every_key_and_command(page):
    assert {*schema.HEADER, *schema.RULE, *schema.EXAMPLE} <= set(page("reference/header").codes)
    assert {*schema.POLICY_HOOK, *schema.POLICY_RULE} <= set(page("reference/policy").codes)
    commands = page("reference/commands")
    assert {f"hookbook-{command.__name__}" for command in COMMANDS} <= set(commands.ids)
    assert "--results FILE" in commands.codes


@pytest.mark.traces("REQ-040-011", "REQ-040-013", "REQ-040-017")
def test_every_link_resolves_and_nothing_comes_from_outside(repo):
    site = repo.root / "site"
    pages = {f"/{file.relative_to(site)}".removesuffix("index.html"): Page(file) for file in site.rglob("index.html")}
    for address, page in pages.items():
        assert not re.search(r'<(link|script|img)[^>]*"(https?:)?//|data-md-component="source"', page.html)
        assert not re.search(r"\]\(\.\./|markdown=", page.html.partition("<pre")[0]), address
        assert "hunter2" not in page.html
        for target in (urlsplit(urljoin(address, link)) for link in page.links if "://" not in link):
            assert target.fragment in ("", *pages[unquote(target.path)].ids), address


@pytest.mark.traces("REQ-080-531")
def test_a_hook_page_says_what_each_client_made_of_its_examples(page):
    assert re.search(r"Gemini CLI\s+Yes\s+5 the same\s+Nothing", page("hooks/guard").text)
    assert re.search(r"Codex\s+Yes\s+1 the same\s", page("hooks/push").text)

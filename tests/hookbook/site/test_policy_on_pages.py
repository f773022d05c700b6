"""What the pages say under a preset and a changed policy. Only their Markdown is made, and no hook is started."""

import html
import shutil

import pytest

from hookbook.evidence.results import Result
from hookbook.site.model import gather
from hookbook.site.observed import Observed
from hookbook.site.pages import Renderer
from hookbook.trace.results import TestResults
from support.repos import PROJECT_ROOT, Repo

CHMOD = {"name": "chmod", "family": "changes", "approved": False, "options": [], "note": ""}
POLICY = """
presets = ["everyday"]
hook.bash_authorize.verdicts = { git-push = "deny", kill = "off", everyday-rust = "off" }

[[rule]]
id = "fetch"
summary = "Fetching needs no prompt."
match = ["hg pull"]
operands = ["*", "!ssh*"]
verdict = "allow"
allows = ["hg pull"]
"""


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    root = tmp_path_factory.mktemp("team")
    shutil.copytree(PROJECT_ROOT / "hooks/presets", root / "hooks/presets")
    shutil.copy(PROJECT_ROOT / "hooks/bash_authorize.py", root / "hooks")
    catalog = Repo(root).hooklib().write("hooks/policy.toml", POLICY).catalog()
    results = {example.id: Result(example, "passed") for claim in catalog.claims for example in claim.examples}
    pages = dict(Renderer(gather(catalog, Observed(results, [CHMOD]), TestResults())).pages())
    return lambda address: html.unescape(pages[f"{address}.md"]())


@pytest.mark.traces("REQ-040-700")
def test_the_policy_page_keeps_a_preset_s_rules_apart_from_the_team_s(page):
    own, preset = page("reference/team-policy").split("## The preset ")
    assert "everyday-python" not in own
    assert "everyday-python" in preset
    assert "<strong>fetch" not in preset


@pytest.mark.traces("REQ-040-700")
def test_the_policy_page_names_a_preset_s_rule_that_is_off(page):
    [row] = (line for line in page("reference/team-policy").splitlines() if "everyday-rust" in line)
    assert "The team has switched it off." in row


@pytest.mark.traces("REQ-040-700")
def test_a_preset_s_rule_leads_to_its_preset(page):
    assert "#preset-everyday" in page("hooks/bash_authorize/everyday-python")


def test_an_excluded_operand_is_not_shown_as_an_accepted_one(page):
    assert "with no operand like `ssh*`" in page("hooks/bash_authorize/fetch")


@pytest.mark.traces("REQ-040-440")
@pytest.mark.parametrize(("rule", "is_asked"), [("git-push", False), ("kill", False), ("too-large", True)])
def test_the_advice_follows_the_team_s_verdict(page, rule, is_asked):
    assert ("if the user agrees" in page(f"hooks/bash_authorize/{rule}")) == is_asked


@pytest.mark.traces("REQ-040-442")
def test_a_verdict_that_the_policy_sets_is_to_be_replaced(page):
    """TOML refuses a key that is given twice."""
    assert "It replaces the line" in page("hooks/bash_authorize/git-push")


@pytest.mark.traces("REQ-040-452")
def test_the_known_programs_name_the_changed_settings(page):
    programs = page("hooks/bash_authorize").partition("## Known programs")[2].partition("\n## ")[0]
    assert "#setting-also" in programs

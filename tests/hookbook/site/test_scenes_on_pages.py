import pytest

from support.cli import hookbook
from support.repos import NO_EXAMPLES
from support.sites import Page, simple_repo

EXAMPLES = """
blocks = [
  { command = "git commit", git.branch = "main", before = [{ command = "pytest", event = "PostToolUse" }, "ls"] },
]
passes = [{ command = "cd", stubs.gh = {}, calls = [] }]
rewrites = [{ command = "npm i", to = "pnpm i", settings.a = 2 }]
acts = [{ command = "ls", stubs.gh = { exit = 1 }, calls = ["gh *"], writes."~/log" = "ls" }]
overapproves = [{ command = "make", env.A = "<b>|`x`", why = "It runs anything." }]
"""


@pytest.mark.traces("REQ-015-213")
def test_the_pages_say_each_scene_in_words(tmp_path):
    header = NO_EXAMPLES.replace('"active"', '"draft"\nsettings.a = { default = 1, summary = "A." }')
    simple_repo(tmp_path).hook("guard.sh", header + EXAMPLES, "")
    assert hookbook("build", "--root", tmp_path).stderr == ""
    rule, misses = (
        Page(tmp_path / "site" / page / "index.html") for page in ("hooks/guard/delete", "reference/misses")
    )
    assert "git commit on branch main, after pytest, then ls was proposed" in rule.text
    assert "cd The hook does not start gh." in rule.text
    assert "npm i → pnpm i with a set to 2" in rule.text
    assert "ls where gh exits with 1 The hook starts gh *, leaves ~/log holding ls." in rule.text
    assert "Approved wrongly" in rule.text
    assert "make with A=<b>|`x`" in misses.text
    assert "overapproval" in misses.text

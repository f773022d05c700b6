import pytest

from hookbook.catalog.scene import Git
from support.repos import HEADER, NO_EXAMPLES, Repo

FIXTURES = """
[fixture.base]
git = { branch = "main", staged = ["a"] }
env = { A = "1", B = "1" }
before = ["one"]

[fixture.more]
fixture = "base"
files = ["b"]
"""


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path).guard()


def examples(repo, text):
    return repo.hook("guard.py", NO_EXAMPLES + text).catalog().rules[0].examples


@pytest.mark.traces("REQ-015-207")
def test_an_example_is_laid_over_its_fixture(repo):
    own = 'git.branch = "dev", env.B = "2", before = ["two"], files.c = ""'
    changed, plain = examples(
        repo,
        f'blocks = [{{ command = "x", fixture = "more", {own} }}, {{ command = "x", fixture = "base" }}]{FIXTURES}',
    )
    assert repo.findings() == []
    assert changed.scene.git == Git("dev", ("a",))
    assert changed.scene.env == {"A": "1", "B": "2"}
    assert [call.text for call in changed.scene.before] == ["two"]
    assert [file.path for file in changed.scene.files] == ["b", "c", "a"]
    assert plain.scene.env == {"A": "1", "B": "1"}


@pytest.mark.traces("REQ-015-208")
def test_a_rules_expect_holds_where_an_example_has_none(repo):
    lists = 'blocks = ["a", { command = "b", expect = "own" }, { command = "c", expect = "" }]\npasses = ["d"]'
    assert [example.expect for example in examples(repo, f'expect = "all"\n{lists}')] == ["all", "own", "", ""]


@pytest.mark.traces("REQ-015-011")
def test_a_scene_is_part_of_an_examples_name(repo):
    text = 'blocks = [{ command = "x", git = {}, before = ["pytest"] }, { command = "x", files = ["a"] }]'
    assert [example.label for example in examples(repo, text)] == ["x (on branch main, after pytest was proposed)", "x"]


@pytest.mark.traces("REQ-015-214")
@pytest.mark.parametrize(
    ("kind", "keys", "problem"),
    [
        ("asks", 'fixture = "nope"', "there is no fixture `nope`; add a [fixture.nope] table"),
        ("asks", "git = true", "`git` must be a table"),
        ("asks", 'git.brunch = "x"', "unknown key `brunch`"),
        ("asks", 'git.branch = ""', "`branch` is empty"),
        ("asks", 'git.staged = ["../a"]', "`../a` cannot be staged"),
        ("asks", 'stubs."../a" = {}', "`../a` cannot be a stub"),
        ("asks", 'stubs.gh = "out"', "`stubs.gh` must be a table"),
        ("asks", "stubs.gh.exit = 256", "from 0 to 255"),
        ("asks", "env.CI = 1", "must be a string"),
        ("asks", 'env.HOME = "/root"', "keeps the hook in the temporary home"),
        ("asks", 'env."A=B" = ""', "cannot be a variable"),
        ("asks", "settings.nope = 1", "guard has no setting `nope`"),
        ("asks", 'payload.tool_name = "Read"', "use the key `tool`"),
        ("asks", 'payload.cwd = "../.."', "`cwd` must be a folder"),
        ("asks", "payload.when = 2026-01-01", "holds a date"),
        ("asks", 'before = [{ event = "Stop" }]', "no registration of guard fires on `Stop` in `before`"),
        ("asks", 'before = [{ command = "y", git = {} }]', "unknown key `git`"),
        ("asks", 'before = "y"', "`before` must be a list"),
        ("asks", 'calls = ["gh *"]', "`gh *` names no stub"),
        ("asks", 'writes."/etc/x" = ""', "outside the temporary folders"),
        ("asks", 'writes = { a.log = "x" }', "quote a name with a dot"),
        ("asks", 'to = "y"', "only an example in `rewrites` takes `to`"),
        ("rewrites", 'why = "w"', "needs its result"),
        ("rewrites", 'to = "y", tool = "Monitor"', "ignores a rewrite of a Monitor call"),
        ("asks", "calls = []", "there is none; add `stubs`"),
        ("acts", "calls = [], stubs.gh = {}", "needs `calls` or `writes`"),
        ("instead", 'writes.a = ""', "takes no `calls` or `writes`"),
        ("overapproves", 'expect = "e"', "needs its reason"),
    ],
)
def test_a_mistake_is_reported_at_its_line(repo, kind, keys, problem):
    [finding] = repo.hook("guard.py", HEADER + f'{kind} = [{{ command = "odd", {keys} }}]').findings()
    assert finding.startswith(repo.place("hooks/guard.py", "odd"))
    assert problem in finding


@pytest.mark.traces("REQ-015-214")
def test_a_fixture_that_nothing_uses_is_checked_too(repo):
    [finding] = repo.hook("guard.py", HEADER + '[fixture.a]\nfixture = "a"').findings()
    assert "there is no fixture `a`" in finding


@pytest.mark.traces("REQ-015-214")
def test_an_expectation_cannot_change_the_settings(repo):
    [finding] = repo.write(
        "hooks/policy.toml", '[[expect]]\ncommand = "x"\nverdict = "deny"\nsettings.a = 1'
    ).findings()
    assert "holds under the policy as it is" in finding


@pytest.mark.traces("REQ-010-006")
def test_the_script_need_not_name_a_rule_that_only_acts(repo):
    rule = '[[rule]]\nid = "log"\nsummary = "Logs."\nacts = [{ command = "x", writes.log = "x" }]'
    assert repo.hook("guard.py", HEADER + rule).findings() == []
    [finding] = repo.write("hooks/policy.toml", 'hook.guard.verdicts.log = "off"').findings()
    assert "it would go on acting" in finding

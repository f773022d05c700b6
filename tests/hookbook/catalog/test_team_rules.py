"""Reading and compiling the conditions of team rules, and overrides."""

import pytest

from support.policies import Team, rule
from support.repos import Repo

MAKE = 'match = ["make"]\n'


@pytest.mark.traces("REQ-055-340")
@pytest.mark.parametrize(
    ("verdict", "keys", "message"),
    [
        ("deny", MAKE + 'branch = ["main"]', "did you mean `branches`?"),
        ("deny", MAKE + 'branches = "main"', "must be a list of strings"),
        ("deny", MAKE + "branches = []", "`branches` is empty"),
        ("deny", MAKE + 'branches = ["refs/heads/main"]', "the name of the local branch"),
        ("deny", MAKE + 'branches = ["!main"]', "excludes nothing"),
        ("deny", MAKE + 'branches = ["^main$"]', "not a regular expression"),
        ("deny", MAKE + 'projects = ["work/*"]', "start a folder with"),
        ("deny", MAKE + 'projects = ["$HOME/work"]', "the home folder is written `~`"),
        ("allow", MAKE + 'projects = ["github.com/acme/*"]', "matched only against a folder"),
        ("deny", MAKE + "env = { CI = 1 }", "must be a string"),
        ("deny", MAKE + 'env = { "$CI" = "1" }', "not the name of a variable"),
        ("deny", MAKE + 'tools = ["Write"]', "never holds for Write"),
        ("deny", MAKE + 'except = ["make | tail"]', "without shell operators"),
        ("deny", 'except = ["make a"]\nmatch = ["make ab", "make a b"]', "`make a b` can never match: `except`"),
        ("deny", 'match = ["make test*"]', "`wildcards = true`"),
        ("allow", 'wildcards = true\nmatch = ["* --help"]', "must spell out the name"),
        ("deny", "match = []", "`match` is empty"),
        ("deny", 'tools = ["Wirte"]', "did you mean `Write`?"),
        ("deny", 'tools = ["Write|Edit"]', "an entry that holds only its name"),
        ("deny", 'tools = ["mcp__github"]', "write `mcp__github__*`"),
        ("deny", 'tools = ["Write"]\nhosts = ["a.test"]', "no `hosts` are known for a call of Write"),
        ("deny", 'tools = ["Write"]\nexcept = ["a.py"]', "`except` lists shell commands"),
        ("allow", 'tools = ["mcp__a__b"]\npaths = ["a"]', "no `paths` are known"),
        ("deny", 'hosts = ["https://a.test"]', "no scheme, port or path"),
        ("deny", 'paths = ["../a"]', "no `.` or `..`"),
    ],
)
def test_a_condition_that_cannot_hold_is_an_error_at_its_line(home, verdict, keys, message):
    policy = rule(verdict, keys)
    [finding] = Team(home, policy).findings
    assert finding.startswith(f"hooks/policy.toml:{policy.count(chr(10))}: ")
    assert message in finding


@pytest.mark.traces("REQ-055-340")
@pytest.mark.parametrize(
    ("verdict", "keys", "message"),
    [
        ("deny", 'branches = ["main"]', "this rule names no call"),
        ("allow", 'tools = ["*"]', "would approve shell commands whatever they run"),
        ("allow", 'paths = ["docs/*"]', "would approve shell commands whatever they run"),
    ],
)
def test_a_rule_must_say_which_calls_it_is_about(home, verdict, keys, message):
    [finding] = Team(home, rule(verdict, keys)).findings
    assert message in finding


@pytest.mark.traces("REQ-055-346")
@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('hook.intercept_edit.status = "off"', "it is locked"),
        ('hook.format_on_write.status = "active"', "it is off"),
        ('hook.intercept_bsh.status = "off"', "did you mean `intercept_bash`?"),
        ("hook.intercept_bash.locked = true", "unknown key `locked`"),
        ('hook.intercept_bash.verdicts.delet = "off"', "did you mean `delete`?"),
        ('hook.bash_authorize.verdicts.ours = "deny"', 'it can only be "off"'),
    ],
)
def test_an_override_that_cannot_hold_is_an_error_at_its_line(home, line, message):
    policy = 'hook.intercept_edit.locked = true\nhook.format_on_write.status = "off"\n' + rule("allow", MAKE)
    policy += f'[[override]]\nprojects = ["~/a"]\n{line}\n'
    [finding] = Team(home, policy).findings
    assert finding.startswith(f"hooks/policy.toml:{policy.count(chr(10))}: ")
    assert message in finding


@pytest.mark.traces("REQ-055-334")
def test_an_override_takes_no_remote(home):
    [finding] = Team(home, '[[override]]\nprojects = ["github.com/a/*"]\nhook.intercept_bash.status = "off"').findings
    assert "matched only against a folder" in finding


@pytest.mark.traces("REQ-055-343")
@pytest.mark.parametrize(
    ("keys", "registered"),
    [
        (MAKE + 'branches = ["main"]', []),
        ('tools = ["Bash"]\nhosts = ["a.test"]', []),
        ('tools = ["Write", "Task"]', [("PreToolUse", "Write|Agent")]),
        ('tools = ["Edit", "mcp__a__*"]', [("PreToolUse", "^(?:Edit|mcp__a__.*)$")]),
        ('hosts = ["a.test"]', [("PreToolUse", "Bash|WebFetch"), ("PreSkillShellCommand", "")]),
    ],
)
def test_the_generated_hook_is_registered_for_the_tools_that_are_named(home, keys, registered):
    hook = Team(home, rule("deny", keys)).catalog.hooks.get("team_rules")
    assert [(on.event, on.matcher) for on in (hook.on if hook else ())] == registered


@pytest.mark.traces("REQ-055-344")
@pytest.mark.parametrize(
    ("policy", "version"),
    [
        (rule("deny", MAKE) + '[hook.intercept_bash]\nlocked = true\nsettings.guarded.add = ["a"]', 1),
        (rule("deny", MAKE + 'branches = ["main"]'), 2),
        (rule("deny", 'tools = ["Bash"]'), 2),
        ('secrets = ["a"]', 2),
    ],
)
def test_only_what_an_older_hooklib_would_misread_has_the_newer_format(home, policy, version):
    assert Team(home, policy).compiled["format"] == version


@pytest.mark.traces("REQ-055-344")
@pytest.mark.parametrize(
    "policy",
    [
        rule("deny", MAKE + 'blocks = ["make"]\nbranches = ["main"]'),
        'secrets = ["a"]\n',
        'override = [{ projects = ["~/a"], hook.bash_authorize.status = "off" }]\n',
    ],
)
def test_an_older_hooklib_refuses_a_new_key(tmp_path, policy):
    repo = Repo(tmp_path).guard().hook("bash_authorize.py").write("hooks/hooklib/policy.py", "FORMAT = 1\n")
    [finding] = repo.write("hooks/policy.toml", policy).findings()
    assert finding.startswith(f"hooks/policy.toml:{policy.count(chr(10))}: ")
    assert finding.endswith("needs a newer hooklib than the one in hooks/hooklib; run `hookbook upgrade`")


def test_a_hook_of_the_team_s_may_keep_the_name_until_a_rule_needs_it(tmp_path):
    repo = Repo(tmp_path).guard().hook("team_rules.py").write("hooks/hooklib/runtime/policy.py", "FORMAT = 2\n")
    assert repo.write("hooks/policy.toml", "hook.team_rules.locked = true").findings() == []
    [finding] = repo.write("hooks/policy.toml", rule("deny", MAKE + 'blocks = ["make"]')).findings()
    assert "rename hooks/team_rules.py" in finding

import json

import pytest

from hookbook.catalog.policy import compile_policy
from hookbook.repository.generated import generated_files
from support.cli import hookbook
from support.repos import HEADER, Repo

PATH = "hooks/policy.toml"
SETTING = '[settings.kinds]\ndefault = ["tee"]\nchoices = ["tee", "delete"]\nsummary = "Kinds."\n'
POLICY = """\
[hook.bash_authorize]
status = "trial"
on_failure = "block"
settings.kinds = []
verdicts.delete = "off"

[[rule]]
id = "no-apply"
summary = "Use the pipeline."
match = ["terraform 'a b'"]
verdict = "deny"
blocks = ["terraform 'a b'"]
"""


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path).guard().hook("bash_authorize.py", HEADER + SETTING).write(PATH, POLICY)


@pytest.mark.traces("REQ-010-018")
def test_the_compiled_policy(repo):
    policy = json.loads(compile_policy(repo.catalog()))
    assert repo.findings() == []
    assert policy["format"] == 1
    assert policy["name"] == "team"
    assert policy["hooks"]["bash_authorize"] == {
        "events": ["PreToolUse"],
        "defaults": {"kinds": ["tee"]},
        "settings": {"kinds": []},
        "verdicts": {"delete": "passthrough"},
        "trial": True,
        "trial_rules": [],
        "on_failure": "block",
    }
    rule = {"id": "no-apply", "match": [["terraform", "a b"]], "verdict": "deny", "message": "Use the pipeline."}
    assert policy["rules"] == [{**rule, "trial": False}]


@pytest.mark.traces("REQ-010-011")
@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("hook.bash_authorize", "hook.bash_authorise", "did you mean `bash_authorize`?"),
        ("hook.bash", "hooks.bash", "did you mean `hook`?"),
        ("on_failure", "on_fail", "did you mean `on_failure`?"),
        ("settings.kinds", "settings.kind", "did you mean `kinds`?"),
        ("= []", '= "tee"', "`kinds` must be a list"),
        ("= []", "= [1]", "each entry of `kinds` must be a string"),
        ("= []", '= ["delet"]', "did you mean `delete`?"),
        ("= []", '= { add = ["delet"] }', "did you mean `delete`?"),
        ("= []", '= { remove = ["te"] }', "`kinds` does not hold `te`"),
        ("= []", '= { append = ["tee"] }', "unknown key `append`"),
        ("verdicts.delete", "verdicts.delte", "did you mean `delete`?"),
        ('"off"', '"allow"', "cannot be turned into an approval"),
        ('"off"', '["ask"]', "unknown verdict"),
        ('"no-apply"', '"delete"', "duplicate id `delete`"),
        ("match = [\"terraform 'a b'", "match = [\"terraform 'a", "close its quotes"),
        ("match = [", 'match = ["terraform *", ', "no wildcards"),
        ("match = [", 'match = ["docker * prune", ', "no wildcards"),
        ("match = [", 'match = ["git log*", ', "no wildcards"),
        ("match = [", 'match = ["npm run test:*", ', "no wildcards"),
        ("match = [", 'match = ["Bash(terraform apply)", ', "start with the program's name"),
        ("match = [", 'match = ["CI=1 make", ', "start with the program's name"),
        ("match = [", 'match = ["curl|sh", ', "start with the program's name"),
        ("match = [", 'match = ["terraform apply –auto-approve", ', "can never match: it holds U+2013 (en dash)"),
        ("blocks", "allows", "the verdict is deny"),
    ],
)
def test_a_mistake_is_an_error_at_its_line(repo, old, new, message):
    line = POLICY[: POLICY.index(old)].count("\n") + 1
    [finding] = repo.edit(PATH, old, new).findings()
    assert finding.startswith(f"{PATH}:{line}: ")
    assert message in finding


@pytest.mark.parametrize("path", ["policy.toml", "hooks/policy.toml.txt", "hooks/policies.toml"])
def test_a_policy_in_the_wrong_place_is_an_error(repo, path):
    [finding] = repo.write(path, POLICY).findings()
    assert finding == f"{path}:1: this policy is not read; move what it holds to {PATH}"


def test_a_backup_and_another_tool_s_policy_are_left_alone(repo):
    assert repo.write(f"{PATH}.bak", POLICY).write("policy.toml", "[licences]").findings() == []


@pytest.mark.traces("REQ-055-344")
def test_a_team_rule_needs_the_authorizer_or_a_current_hooklib(repo):
    repo.write(PATH, POLICY[POLICY.index("[[rule]]") :]).edit("hooks/bash_authorize.py", "active", "retired")
    [finding] = repo.findings()
    assert "in a set without bash_authorize needs a newer hooklib" in finding


@pytest.mark.traces("REQ-010-011")
def test_a_table_holds_strings_or_lists(repo):
    repo.hook("guard.py", HEADER + '[settings.tools]\ndefault = {}\nsummary = "Tools."\n')
    assert repo.write(PATH, '[hook.guard]\nsettings.tools = { a = "x", b = ["x"] }').findings() == []
    [finding] = repo.edit(PATH, '"x"', "false").findings()
    assert "each entry of `tools` must be a list or a string" in finding


@pytest.mark.traces("REQ-010-011")
def test_a_hook_that_decides_nothing_takes_no_verdict(repo):
    repo.edit("hooks/guard.py", '"block"', '"context"').edit("hooks/guard.py", "blocks", "notes")
    assert repo.write(PATH, '[hook.guard]\nverdicts.delete = "off"').findings() == []
    [finding] = repo.edit(PATH, "off", "deny").findings()
    assert 'can only be "off"' in finding


@pytest.mark.parametrize(
    ("line", "owners"), [('owners = ["@web"]', ("@web",)), ("owners = []", ()), ('status = "active"', ("@platform",))]
)
def test_the_policy_can_name_other_owners(tmp_path, line, owners):
    repo = Repo(tmp_path).guard().edit("hooks/guard.py", "# on =", '# owners = ["@platform"]\n# on =')
    assert repo.write("hooks/policy.toml", f"[hook.guard]\n{line}\n").catalog().hooks["guard"].owners == owners


@pytest.mark.traces("REQ-055-310")
def test_a_hook_that_is_off_is_not_registered(repo):
    assert "guard.py" in generated_files(repo.catalog())["hooks/hooks.json"]
    repo.write(PATH, '[hook.guard]\nstatus = "off"')
    assert repo.findings() == []
    assert "guard.py" not in generated_files(repo.catalog())["hooks/hooks.json"]


@pytest.mark.traces("REQ-055-311")
@pytest.mark.parametrize("option", [("--without", "guard"), ("--only", "bash_authorize")])
def test_a_deploy_cannot_leave_out_a_locked_hook(repo, option):
    repo.write(PATH, "[hook.guard]\nlocked = true")
    assert "locks guard, so a deploy cannot" in hookbook("deploy", "--root", repo.root, *option).stderr


def test_a_hook_that_is_off_cannot_be_locked(repo):
    [finding] = repo.write(PATH, '[hook.guard]\nstatus = "off"\nlocked = true').findings()
    assert finding.startswith(f"{PATH}:3: guard is not deployed")


@pytest.mark.traces("REQ-055-312")
@pytest.mark.parametrize(
    ("change", "value"),
    [('{ add = ["delete", "tee"] }', ["tee", "delete"]), ('{ add = ["delete"], remove = ["tee"] }', ["delete"])],
)
def test_a_list_is_changed_without_copying_it(repo, change, value):
    [setting] = repo.edit(PATH, "[]", change).catalog().hooks["bash_authorize"].settings
    assert setting.team_value == value


def test_a_hook_with_a_broken_header_is_not_reported_as_missing(tmp_path):
    repo = Repo(tmp_path).hook("guard.py", 'summary = "').write("hooks/policy.toml", "hook.guard.locked = true")
    [finding] = repo.findings()
    assert "not valid TOML" in finding

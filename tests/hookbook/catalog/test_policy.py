import json

import pytest

from hookbook.catalog import compile_policy
from support.repos import HEADER, Repo

pytestmark = pytest.mark.traces("REQ-010-011")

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


def test_the_compiled_policy(repo):
    policy = json.loads(compile_policy(repo.catalog()))
    assert (repo.findings(), policy["format"], policy["name"]) == ([], 1, "team")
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
        ("verdicts.delete", "verdicts.delte", "did you mean `delete`?"),
        ('"off"', '"allow"', "cannot be turned into an approval"),
        ('"off"', '["ask"]', "unknown verdict"),
        ('"no-apply"', '"delete"', "duplicate id `delete`"),
        ("match = [\"terraform 'a b'", "match = [\"terraform 'a", "close its quotes"),
        ("blocks", "allows", "the verdict is deny"),
    ],
)
def test_a_mistake_is_an_error_at_its_line(repo, old, new, message):
    line = POLICY[: POLICY.index(old)].count("\n") + 1
    [finding] = repo.edit(PATH, old, new).findings()
    assert finding.startswith(f"{PATH}:{line}: ")
    assert message in finding


def test_command_rules_need_their_hook(repo):
    repo.write(PATH, POLICY[POLICY.index("[[rule]]") :]).edit("hooks/bash_authorize.py", "active", "retired")
    [finding] = repo.findings()
    assert "this rule would do nothing" in finding

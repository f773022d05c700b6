"""`explain` and `replay` outside a repository."""

import pytest

from support.cli import hookbook
from support.history import write_commands
from support.repos import Repo

POLICY = """\
[hook.guard]
verdicts.delete = "ask"

[[rule]]
id = "no-make"
summary = "Nobody runs make."
match = ["make"]
verdict = "deny"
blocks = ["make"]
"""


@pytest.fixture
def deploy(tmp_path, monkeypatch):
    monkeypatch.setattr("hookbook.deploy.routes.editor._SETTLING", 0)
    monkeypatch.setattr("hookbook.deploy.store.bundle.Bundle.prove", lambda *_: [])
    monkeypatch.setattr("os.fsync", lambda descriptor: None)
    (tmp_path / "project/.git").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "project")

    def deploy(name, policy, scope="user"):
        repo = Repo(tmp_path / name, name).guard().hooklib().write("hooks/policy.toml", policy)
        assert hookbook("deploy", "--root", repo.root, "--scope", scope).status == 0
        return repo

    return deploy


@pytest.mark.traces("REQ-060-282", "REQ-060-283")
def test_the_deployed_policy_answers_and_not_the_repositorys(deploy, home):
    deploy("acme", POLICY).write("hooks/policy.toml", "")
    said = hookbook("explain", "rm x").stdout
    assert f"Set   acme, as deployed in user scope ({home}/.claude/hooks/acme)" in said
    assert "Verdict: ask, by guard/delete" in said
    assert "REQ-001-001: The guard MUST refuse a deletion." in said
    assert hookbook("pause", "guard", "--for", "5m").status == 0
    paused = hookbook("explain", "rm x", "--format", "json").json
    assert paused["verdict"] == "passthrough"
    assert {hook["hook"]: hook["reason"] for hook in paused["hooks"]}["guard"] == "it is paused"
    assert paused["sets"][0].endswith("paused: guard")


@pytest.mark.traces("REQ-060-282", "REQ-060-283")
def test_several_sets_answer_together(deploy, tmp_path):
    deploy("acme", POLICY)
    deploy("shop", "", "project")
    assert "guard of shop: deny" in hookbook("explain", "rm x").stdout
    calls = write_commands(tmp_path / "calls.jsonl", "rm x", "make", "ls")
    report = hookbook("replay", calls, "--format", "json").json
    assert [row["rule"] for row in report["calls"]] == ["guard/delete", "team_rules/no-make", None]
    assert report["verdicts"]["deny"] == 2
    assert [each.partition(",")[0] for each in report["sets"]] == ["acme", "shop"]
    assert "it needs --root" in hookbook("replay", calls, "--suggest").stderr

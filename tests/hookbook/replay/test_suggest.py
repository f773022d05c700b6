import tomllib

import pytest

from support.cli import hookbook
from support.history import write_commands

TOKEN = "ghp_" + "a1B2c3D4e5F6" * 3


@pytest.mark.traces("REQ-060-550", "REQ-060-552")
def test_pasted_suggestions_approve_as_many_calls_as_they_say(tmp_path, monkeypatch):
    hookbook("init", tmp_path / "team")
    monkeypatch.chdir(tmp_path / "team")
    approvable = ["go vet", "make lint", "make lint", "make lint | tail", f"go vet {TOKEN}", "git add . && go vet"]
    others = ["make lint > out.txt", "cd /etc && make lint", "python x.py", "git push"]
    calls = write_commands(tmp_path / "calls.jsonl", *approvable, *others)

    printed = hookbook("replay", calls, "--suggest").stdout
    assert "# 9 calls got no verdict. These rules would have approved 6." in printed
    assert printed.index("allow-make-lint") < printed.index("allow-go-vet") < printed.index("allow-git-add")
    assert TOKEN not in printed

    with open("hooks/policy.toml", "a") as policy:
        policy.write(printed)
    assert hookbook("replay", calls, "--format", "json").json["verdicts"]["allow"] == len(approvable)
    examples = [example for rule in tomllib.loads(printed)["rule"] for example in rule["allows"]]
    again = hookbook("replay", write_commands(calls, *examples), "--format", "json").json
    assert {row["verdict"] for row in again["calls"]} == {"allow"}

"""The generated hook `team_rules` in the real client, in a set that has no shipped hook."""

import pytest

from e2e.client import ROUTES, bash
from support.policies import checkout
from support.repos import Repo

POLICY = """\
[[rule]]
id = "migrations"
summary = "A migration is not changed."
tools = ["Write", "Edit"]
paths = ["db/migrations/*"]
verdict = "deny"
message = "Add a new migration."
blocks = [{ tool = "Write", input = { file_path = "db/migrations/1.sql", content = "" } }]

[[rule]]
id = "notes"
summary = "Notes need no prompt."
tools = ["Write"]
paths = ["notes/*"]
verdict = "allow"
allows = [{ tool = "Write", input = { file_path = "notes/a.txt", content = "" } }]

[[rule]]
id = "no-deletions"
summary = "With this glob, the registration's matcher is a regular expression."
tools = ["mcp__github__delete_*"]
verdict = "deny"
message = "Ask the user."
blocks = [{ tool = "mcp__github__delete_file", input = {} }]

[[rule]]
id = "not-on-main"
summary = "Folders are made on a branch."
match = ["mkdir"]
branches = ["main"]
verdict = "deny"
message = "Create a branch first."
blocks = [{ command = "mkdir a", git = { branch = "main" } }]
"""


@pytest.mark.traces("REQ-055-341", "REQ-055-343")
@pytest.mark.parametrize("route", ROUTES)
def test_the_client_obeys_the_generated_hook(claude, tmp_path, route):
    repo = Repo(tmp_path / "repo").hooklib().write("hooks/policy.toml", POLICY)
    claude.hookbook(repo, "deploy", *ROUTES[route])
    checkout(claude.project / "on-main"), checkout(claude.project / "on-fix", "fix")
    files = [claude.project / path for path in ("db/migrations/1.sql", "notes/a.txt", "other.txt")]
    writes = [("Write", {"file_path": str(file), "content": "canary"}) for file in files]
    commands = [bash(f"cd {folder} && mkdir nest") for folder in ("on-main", "on-fix")]

    migration, _, other, on_main, _ = claude.session(*writes, *commands, allow=["Bash"]).outcomes

    assert "[team_rules/migrations]" in migration.text
    assert other.refused  # Without an approval, the client would ask about a Write.
    assert [file.name for file in files if file.exists()] == ["a.txt"]
    assert "[team_rules/not-on-main]" in on_main.text
    assert [nest.parent.name for nest in claude.project.glob("*/nest")] == ["on-fix"]

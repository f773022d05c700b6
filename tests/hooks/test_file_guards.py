import json

import pytest

from hooklib.rules.credentials import find_credentials, mask
from support.shell import answer_to, payload

# Built from pieces, so that no scanner takes this file for a leak.
TOKENS = [
    "AKIA" + "A1" * 8,
    "ghp_" + "a1" * 18,
    "github_pat_" + "a1" * 20,
    "glpat-" + "a1" * 10,
    "xoxb-" + "12" * 6 + "-abc",
    "sk-ant-api03-" + "a1" * 20,
    "sk-proj-" + "a1" * 20,
    "sk_live_" + "a1" * 12,
    "AIza" + "a" * 35,
    "npm_" + "a1" * 18,
    "-----BEGIN OPENSSH " + "PRIVATE KEY-----\nb3BlbnNzaC1rZXktdjEAAAAA",
]
HANDLER = {"type": "command", "command": "guard"}
SETTINGS = {"model": "opus", "hooks": {"Stop": [{"hooks": [HANDLER]}]}, "enabledPlugins": {"a@b": True}}


def change(tool, home="/home/dev", **tool_input):
    event = {**payload("", cwd=f"{home}/project"), "tool_name": tool, "tool_input": tool_input}
    return answer_to(event, "intercept_write" if tool == "Write" else "intercept_edit", home)


@pytest.mark.traces("REQ-050-005", "REQ-050-013")
@pytest.mark.parametrize("token", TOKENS, ids=lambda token: token[:8])
def test_a_credential_is_asked_about_and_never_repeated(token):
    answer = change("Write", file_path="a.py", content=f'key = "{token}"')
    assert answer["verdict"] == "ask"
    assert answer["rule"] == "credential"
    assert token[-12:] not in answer["reason"]
    assert mask(f"before {token}; after") == "before [masked]; after"


@pytest.mark.traces("REQ-050-005")
def test_a_credential_that_was_there_already_is_not_new(tmp_path):
    (tmp_path / "a").write_text(TOKENS[0])
    assert change("Write", file_path=f"{tmp_path}/a", content=f"x {TOKENS[0]}")["verdict"] == "passthrough"
    assert change("Edit", file_path="a", old_string=TOKENS[0], new_string=f"x {TOKENS[0]}")["verdict"] == "passthrough"
    edits = [{"old_string": "a", "new_string": "b"}, {"old_string": TOKENS[0], "new_string": TOKENS[1]}]
    assert change("MultiEdit", file_path="a", edits=edits)["rule"] == "credential"


@pytest.mark.parametrize(
    "text",
    [
        "task-list-of-many-words-joined-by-dashes",
        "ghp_short",
        'HEAD = "-----BEGIN ' + 'PRIVATE KEY-----"\nTAIL = 1',
        "-----BEGIN PUBLIC KEY-----\nMIIB",
    ],
)
def test_look_alikes_are_not_credentials(text):
    assert find_credentials(text) == {}


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("curl -H 'Authorization: Bearer abcdefgh123'", "curl -H 'Authorization: Bearer [masked]'"),
        ("psql postgres://ana:hunter2@db/shop", "psql postgres://ana:[masked]@db/shop"),
        ("API_KEY=abcdef123 make", "API_KEY=[masked] make"),
        ("git show 0123456789abcdef0123456789abcdef01234567", "git show 0123456789abcdef0123456789abcdef01234567"),
    ],
)
def test_reports_mask_more_than_the_guards_ask_about(text, masked):
    assert mask(text) == masked


@pytest.mark.traces("REQ-050-006")
@pytest.mark.parametrize(
    ("content", "verdict"),
    [
        (json.dumps({**SETTINGS, "model": "sonnet"}, indent=2), "passthrough"),
        (json.dumps({**SETTINGS, "hooks": {"Stop": [{"hooks": [HANDLER, {"command": "more"}]}]}}), "passthrough"),
        (json.dumps({**SETTINGS, "disableAllHooks": False}), "passthrough"),
        (json.dumps({**SETTINGS, "disableAllHooks": True}), "ask"),
        (json.dumps({**SETTINGS, "hooks": {}}), "ask"),
        (json.dumps({**SETTINGS, "hooks": {"Stop": [{"hooks": [{**HANDLER, "async": True}]}]}}), "ask"),
        (json.dumps({**SETTINGS, "enabledPlugins": {"a@b": False}}), "ask"),
        (json.dumps({**SETTINGS, "enabledPlugins": {"a@b": True, "from@elsewhere": False}}), "ask"),
        (json.dumps({**SETTINGS, "hooks": {"Stop": [{"hooks": [{**HANDLER, "timeout": 30}]}]}}), "passthrough"),
        (json.dumps({**SETTINGS, "hooks": {"Stop": [{"hooks": [{**HANDLER, "timeout": 0.001}]}]}}), "ask"),
        (json.dumps({**SETTINGS, "hooks": {"Stop": [{"hooks": [HANDLER, {"type": "command"}]}]}}), "ask"),
        (json.dumps({**SETTINGS, "env": {"PATH": "."}}), "ask"),
        (json.dumps(SETTINGS)[:-1] + ",}", "ask"),
    ],
)
@pytest.mark.parametrize("name", [".claude/settings.json", "dotfiles/claude.json"])
def test_settings_are_judged_by_their_result(home, name, content, verdict):
    for folder in (".claude", "dotfiles"):
        (home / folder).mkdir()
    before = json.dumps(SETTINGS)
    (home / "dotfiles/claude.json").write_text(before, "utf-8-sig")
    (home / ".claude/settings.json").symlink_to("../dotfiles/claude.json")
    assert change("Write", home, file_path=f"{home}/{name}", content=content)["verdict"] == verdict
    assert change("Edit", home, file_path=f"{home}/{name}", old_string=before, new_string=content)["verdict"] == verdict


@pytest.mark.traces("REQ-050-260")
@pytest.mark.parametrize(
    ("old", "new", "asks"),
    [
        ('"Bash(git *)"', '"Bash(git *)", "WebFetch"', True),
        ('"Bash(git *)"', '"Bash(git*)"', True),
        ('"Bash(git *)"', '"Bash(git log *)"', False),
        ('"Bash(git *)"', "", False),
        ('"plan"', '"bypassPermissions"', True),
        ('"plan"', '"acceptEdits"', True),
        ('"plan"', '"default"', False),
        ('"Read(*.env)"', "", True),
        ('"Read(*.env)"', '"Read(*.env)", "Read(!a.env)"', True),
        ('"Read(*.env)"', '"Read(*.env)", "Edit"', False),
        ('"Read(*.env)"', '"Read(*.env)",', True),
        ('"deny"', '"ask"', True),
        ('"deny"', '"additionalDirectories": ["/"], "deny"', True),
        ("true", "false", True),
    ],
)
def test_a_change_that_widens_permissions_asks(home, old, new, asks):
    permissions = {"allow": ["Bash(git *)"], "deny": ["Read(*.env)"], "defaultMode": "plan"}
    file = home / ".claude/settings.json"
    file.parent.mkdir()
    file.write_text(json.dumps({"permissions": permissions, "sandbox": {"enabled": True}}))
    answer = change("Edit", home, file_path=str(file), old_string=old, new_string=new)
    assert answer["rule"] == ("wider-permissions" if asks else None)


@pytest.mark.traces("REQ-050-260")
@pytest.mark.parametrize(
    ("new", "verdict"),
    [('"Bash(*)",', "ask"), ('"defaultMode": "bypassPermissions"', "ask"), ('"model": "opus"', "passthrough")],
)
def test_an_edit_that_does_not_fit_is_judged_by_its_text(new, verdict):
    assert change("Edit", file_path=".claude/settings.json", old_string="x", new_string=new)["verdict"] == verdict


@pytest.mark.traces("REQ-050-002", "REQ-050-007")
def test_the_deployed_hooks_are_known_through_a_linked_folder(home):
    (home / "dotfiles/hooks").mkdir(parents=True)
    (home / ".claude").symlink_to("dotfiles")
    assert (
        change("Write", home, file_path=f"{home}/dotfiles/hooks/hookbook/a.py", content="")["rule"] == "deployed-hooks"
    )


@pytest.mark.parametrize(
    "path", [".vscode/settings.json", ".claude/worktrees/a/hooks/a.py", "/home/dev/.claude/CLAUDE.md"]
)
def test_ordinary_files_pass(path):
    assert change("Write", file_path=path, content='{"disableAllHooks": true}')["verdict"] == "passthrough"


@pytest.mark.traces("REQ-018-002")
@pytest.mark.parametrize("tool_input", [{}, {"file_path": 5}, {"file_path": "a\0", "edits": [5], "content": []}])
def test_wrongly_typed_input_gets_no_opinion(tool_input):
    assert {change(tool, **tool_input)["verdict"] for tool in ("Write", "MultiEdit")} == {"passthrough"}

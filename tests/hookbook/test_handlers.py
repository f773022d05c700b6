"""Hooks with no script, and entries of `on` with an `if`, from `check` to `undeploy`."""

import json
import shutil

import pytest

from hookbook.evidence.runner import run_examples
from support.cli import hookbook
from support.deployments import Team
from support.repos import SPEC, Repo
from support.sites import MKDOCS, Page

PROMPT = {"type": "prompt", "prompt": "Is this wise? $ARGUMENTS"}
WISE = """\
# A second opinion.
summary = "Has a model look at each command."
type = "block"
status = "active"
on = [{ event = "PreToolUse", matcher = "Bash" }]
handler = { type = "prompt", prompt = "Is this wise? $ARGUMENTS" }
"""
RULE = """
[[rule]]
id = "delete"
summary = "Nothing is deleted."
traces = ["REQ-001-001"]
blocks = ["rm x"]
"""
ONE_LINER = f"""\
summary = "Refuses deletions."
type = "block"
status = "active"
on = [{{ event = "PreToolUse", matcher = "Bash", if = "Bash(rm *)", statusMessage = "Looking" }}]
handler = {{ type = "command", command = "echo '[line/delete] No.' >&2; exit 2", timeout = 5 }}
{RULE}"""


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path / "repo").write("docs/specs/001-guards.md", SPEC)


@pytest.fixture
def team(tmp_path, home, monkeypatch):
    monkeypatch.setattr("hookbook.deploy.routes.editor._SETTLING", 0)
    team = Team(tmp_path, home, monkeypatch)
    (team.repo.root / "hooks/guard.py").unlink()
    team.repo.write("hooks/wise.hook.toml", WISE)
    return team


def outcomes(repo):
    return {result.example.text: result.outcome for result in run_examples(repo.catalog())}


def entries(team):
    return [each for group in json.loads(team.settings.read_bytes())["hooks"]["PreToolUse"] for each in group["hooks"]]


@pytest.mark.traces("REQ-012-270", "REQ-012-274")
def test_sync_registers_each_handler_as_written(repo):
    repo.write("hooks/wise.hook.toml", WISE).write("hooks/line.hook.toml", ONE_LINER).sync()
    assert repo.findings() == []
    line, wise = json.loads(repo.read("hooks/hooks.json"))["hooks"]["PreToolUse"]
    assert wise == {"matcher": "Bash", "hooks": [PROMPT]}
    command = {"type": "command", "command": "echo '[line/delete] No.' >&2; exit 2"}
    assert line["hooks"] == [{**command, "timeout": 5, "if": "Bash(rm *)", "statusMessage": "Looking"}]


@pytest.mark.traces("REQ-012-271", "REQ-012-272")
@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("handler =", "# handler =", 1, "needs a handler"),
        ('"prompt", prompt', '"promt", prompt', 6, "did you mean `prompt`"),
        ('", prompt =', '", text =', 6, "`prompt` is missing"),
        ('"prompt", prompt', '"prompt", timeout = "5", prompt', 6, "`timeout` must be a number"),
        ('"prompt", prompt', '"http", url', 6, "must start with https://"),
        ('"prompt", prompt = "', '"command", command = "cat ${CLAUDE_PLUGIN_ROOT}/x ', 6, "only a plugin's hooks"),
        ('"PreToolUse", matcher = "Bash"', '"SessionStart"', 5, "runs no prompt handler on SessionStart"),
        ('"Bash" }', '"Bash", async = true }', 5, "only a command can have `async`"),
        ('"Bash" }', '"Bash", args = ["x"] }', 5, "which has none"),
        ('"Bash" }', '"Bash", once = true }', 5, "ignores `once`"),
        ('"Bash" }', '"Bash", onFailure = "block" }', 5, "lets the call through"),
        ('"block"', '"approve"', 1, "can only refuse"),
        ("status", 'runner = ["sh"]\nstatus', 4, "no use for `runner`"),
    ],
)
def test_a_mistake_is_reported_with_its_line(repo, old, new, line, words):
    repo.write("hooks/wise.hook.toml", WISE.replace(old, new, 1))
    assert any(each.startswith(f"hooks/wise.hook.toml:{line}: ") and words in each for each in repo.findings())


@pytest.mark.traces("REQ-012-273")
@pytest.mark.parametrize(
    ("path", "words"),
    [
        *(
            (name, "like wise.hook.toml")
            for name in ("wise.toml", "wise.hooks.toml", "wise.hook.TOML", "wise.hook.toml.txt")
        ),
        ("old/wise.hook.toml", "subfolder"),
    ],
)
def test_a_header_that_is_not_read_is_reported(repo, path, words):
    [finding] = repo.write(f"hooks/{path}", WISE).findings()
    assert words in finding


@pytest.mark.traces("REQ-012-277")
def test_an_example_that_if_keeps_away_is_reported(repo):
    [finding] = repo.write("hooks/line.hook.toml", ONE_LINER.replace('"rm x"', '"/bin/rm x"')).findings()
    assert "`if` keeps this example from line" in finding


@pytest.mark.traces("REQ-012-279")
def test_examples_obey_the_condition(repo):
    more = '"rm x", "nice rm y"]\npasses = ["ls"]\nmisses = [{ command = "/bin/rm x", why = "No match." }]'
    repo.write("hooks/line.hook.toml", ONE_LINER.replace('"rm x"]', more))
    assert outcomes(repo) == {"rm x": "passed", "nice rm y": "skipped", "ls": "passed", "/bin/rm x": "passed"}


@pytest.mark.traces("REQ-012-278", "REQ-012-281")
def test_a_prompt_verifies_nothing(repo):
    def status():
        return hookbook("trace", "--format", "json", "--root", repo.root).json["requirements"][0]["status"]

    repo.write("hooks/wise.hook.toml", WISE + RULE)
    assert outcomes(repo) == {"rm x": "skipped"}
    assert "wise cannot be tested, since its handler asks a model" in hookbook("test", "--root", repo.root).stdout
    assert status() == "untested"
    repo.write("hooks/line.hook.toml", ONE_LINER)
    assert status() == "partly verified"


@pytest.mark.traces("REQ-012-280")
def test_an_expectation_is_skipped_where_a_prompt_may_change_it(repo):
    expected = {"rm a": "deny", "rm b": "passthrough", "ls a": "passthrough", "ls b": "deny", "ls c": "allow"}
    policy = "".join(f'[[expect]]\ncommand = "{call}"\nverdict = "{verdict}"\n' for call, verdict in expected.items())
    repo.write("hooks/wise.hook.toml", WISE).write("hooks/line.hook.toml", ONE_LINER).write("hooks/policy.toml", policy)
    found = outcomes(repo)
    assert [found[call] for call in expected] == ["passed", "failed", "skipped", "skipped", "failed"]


@pytest.mark.traces("REQ-012-284")
def test_explain_names_what_it_did_not_run(repo):
    repo.write("hooks/wise.hook.toml", WISE).write("hooks/line.hook.toml", ONE_LINER)
    said = hookbook("explain", "ls", "--hook", "line", "--root", repo.root).stdout
    assert "its `if` keeps this call from it" in said
    assert "able to change this verdict: wise.\n" in said
    assert "Verdict: deny, by line/delete" in hookbook("explain", "rm y", "--hook", "line", "--root", repo.root).stdout


@pytest.mark.traces("REQ-012-285")
def test_the_page_lists_the_untested_claims(repo):
    repo.write("hooks/wise.hook.toml", WISE + RULE).write("hooks/line.hook.toml", ONE_LINER).write("mkdocs.yml", MKDOCS)
    assert hookbook("build", "--root", repo.root).status == 0
    page = Page(repo.root / "site/hooks/wise/index.html")
    assert "nothing verifies these claims: Has a model look at each command. delete: Nothing is deleted." in " ".join(
        page.text.split()
    )
    assert "Only Claude Code runs a hook with no script." in page.text
    assert "cannot be tested" not in Page(repo.root / "site/hooks/line/index.html").text


@pytest.mark.traces("REQ-012-283")
def test_status_tries_a_command_and_not_a_prompt(team):
    team.repo.write("hooks/line.hook.toml", ONE_LINER).write("docs/specs/001-guards.md", SPEC)
    team.ok("deploy")
    rows = team.ok("status", "--format", "json").json["hooks"]
    assert [(row["hook"], row["registered"], row["live"]) for row in rows] == [
        ("line", True, True),
        ("wise", True, None),
    ]
    team.change_settings(lambda settings: settings["hooks"]["PreToolUse"][1]["hooks"][0].update(prompt="Other."))
    assert not team.run("status", "--format", "json").json["hooks"][1]["registered"]


@pytest.mark.traces("REQ-012-282")
def test_an_equal_entry_of_the_users_stays(team):
    before = team.write_settings({"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [PROMPT]}]}})
    team.ok("deploy")
    assert "Already up to date" in team.ok("deploy").stdout
    team.ok("status")
    team.repo.edit("hooks/wise.hook.toml", "wise?", "safe?")
    team.ok("deploy")
    assert [each["prompt"] for each in entries(team)] == ["Is this wise? $ARGUMENTS", "Is this safe? $ARGUMENTS"]
    team.ok("rollback")
    assert entries(team) == [PROMPT, PROMPT]
    team.ok("undeploy")
    assert team.settings.read_bytes() == before


@pytest.mark.traces("REQ-012-282")
def test_a_deploy_takes_back_the_entries_of_a_deleted_copy(team):
    team.ok("deploy")
    shutil.rmtree(team.folder)
    team.ok("deploy")
    assert entries(team) == [PROMPT]

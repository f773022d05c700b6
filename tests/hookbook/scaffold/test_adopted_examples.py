"""Examples of hooks as people write them without hooklib."""

import pytest

from support.cli import hookbook
from support.repos import Repo


def result_of(folder, event, examples, body):
    header = f'summary = "S."\ntype = "observe"\nstatus = "active"\non = [{{ event = "{event}" }}]\n'
    repo = Repo(folder).hook("a.sh", f'{header}[[rule]]\nid = "r"\nsummary = "S."\n{examples}', body)
    [result] = hookbook("test", "--root", repo.root, "--format", "json").json["results"]
    return result


@pytest.mark.traces("REQ-015-003")
@pytest.mark.parametrize(
    ("event", "verdict", "problem"),
    [
        ("PermissionRequest", '"decision": {"behavior": "allow"}', ""),
        ("PreToolUse", '"permissionDecision": "allow"', "the approval has no reason"),
    ],
)
def test_an_approval_needs_a_reason_wherever_it_can_have_one(tmp_path, event, verdict, problem):
    answer = f'{{"hookSpecificOutput": {{"hookEventName": "{event}", {verdict}}}}}'
    assert result_of(tmp_path, event, 'allows = ["ls"]', f"echo '{answer}'")["problem"].partition(",")[0] == problem


@pytest.mark.traces("REQ-015-005")
@pytest.mark.parametrize("example", ['"rm x"', '{ command = "rm x", expect = "Blocked" }'])
def test_a_reason_printed_to_the_wrong_stream_is_explained(tmp_path, example):
    result = result_of(tmp_path, "PreToolUse", f"blocks = [{example}]", "echo Blocked; exit 2")
    assert "the client passes on stderr, and not stdout" in result["problem"]


@pytest.mark.traces("REQ-015-002")
def test_the_transcript_and_the_environment_file_can_be_opened(tmp_path):
    body = r"""set -eu; cat "$(sed 's/.*"transcript_path": "\([^"]*\).*/\1/')"; echo A=1 >> "$CLAUDE_ENV_FILE" """
    assert result_of(tmp_path, "SessionStart", 'passes = [{ event = "SessionStart" }]', body)["problem"] == ""

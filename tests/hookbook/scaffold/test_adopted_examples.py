"""Examples of hooks as people write them without hooklib."""

import pytest

from support.cli import hookbook
from support.repos import Repo

pytestmark = pytest.mark.traces("REQ-015-002", "REQ-015-003")


def result_of(folder, event, examples, body):
    header = f'summary = "S."\ntype = "observe"\nstatus = "active"\non = [{{ event = "{event}" }}]\n'
    repo = Repo(folder).hook("a.sh", f'{header}[[rule]]\nid = "r"\nsummary = "S."\n{examples}', body)
    [result] = hookbook("test", "--root", repo.root, "--format", "json").json["results"]
    return result


def test_an_approval_needs_no_reason(tmp_path):
    answer = '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "allow"}}'
    assert result_of(tmp_path, "PreToolUse", 'allows = ["ls"]', f"echo '{answer}'")["outcome"] == "passed"


@pytest.mark.parametrize("example", ['"rm x"', '{ command = "rm x", expect = "Blocked" }'])
def test_a_reason_printed_to_the_wrong_stream_is_explained(tmp_path, example):
    result = result_of(tmp_path, "PreToolUse", f"blocks = [{example}]", "echo Blocked; exit 2")
    assert "the client passes on stderr, and not stdout" in result["problem"]


def test_the_transcript_and_the_environment_file_can_be_opened(tmp_path):
    body = r"""set -eu; cat "$(sed 's/.*"transcript_path": "\([^"]*\).*/\1/')"; echo A=1 >> "$CLAUDE_ENV_FILE" """
    assert result_of(tmp_path, "SessionStart", 'passes = [{ event = "SessionStart" }]', body)["problem"] == ""

import pytest

from hookbook.clients.claude_code.hooks_table import Registration
from hookbook.clients.claude_code.missing_scripts import blocking_script

pytestmark = pytest.mark.traces("REQ-030-171")


@pytest.fixture
def blocks(tmp_path, monkeypatch):
    """On a machine whose `sh` is dash, and that has no perl."""
    for name in ("python3", "uv", "bash", "dash", "node", "here.py"):
        (tmp_path / name).touch(mode=0o755)
    (tmp_path / "sh").symlink_to("dash")
    monkeypatch.setenv("PATH", str(tmp_path))

    def ask(command, event="PreToolUse", matcher="Bash", **more):
        registration = Registration(event, matcher, {"type": "command", "command": command, **more})
        return blocking_script(registration, tmp_path, None) is not None

    return ask


@pytest.mark.parametrize(
    "command",
    [
        "python3 /gone.py",
        "python3 -I -u gone.py --flag",
        "/usr/bin/env python3 ~/gone.py",
        'python3 "${CLAUDE_PROJECT_DIR}/gone.py"',
        "uv run --script $CLAUDE_PROJECT_DIR/gone.py",
        "sh gone.sh",
    ],
)
def test_an_interpreter_that_exits_with_2_blocks(blocks, command):
    assert blocks(command)


@pytest.mark.parametrize(
    "command",
    [
        "python3 here.py gone.txt",
        'python3 "$CLAUDE_PROJECT_DIR"/here.py',
        *("bash gone.sh", "node gone.js", "./gone.py", "perl gone.pl"),
        *("python3 -m gone", "python3 -c pass", "python3 -X utf8 here.py", "python3", "uv run ruff"),
        *("python3 $TOOLS/gone.py", "python3 ~someone/gone.py", "python3 h*.py", "python3 'open"),
        *("cd /tools && python3 gone.py", "python3 gone.py || true", "python3 $(which gone)"),
    ],
)
def test_what_does_not_block_or_cannot_be_read_is_left_alone(blocks, command):
    assert not blocks(command)


@pytest.mark.parametrize("command", ["node gone.js", "./gone.py"])
def test_any_missing_script_blocks_in_an_entry_that_fails_closed(blocks, command):
    assert blocks(command, onFailure="block")


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        ({"event": "UserPromptSubmit", "matcher": ""}, True),
        ({"command": "python3", "args": ["${CLAUDE_PROJECT_DIR}/a; b.py"]}, True),
        ({"event": "PostToolUse"}, False),
        ({"event": "PermissionRequest"}, False),
        ({"matcher": "bash"}, False),
        ({"async": True}, False),
    ],
    ids=str,
)
def test_only_an_entry_that_can_refuse_blocks(blocks, entry, expected):
    assert blocks(**{"command": "python3 gone.py", **entry}) == expected

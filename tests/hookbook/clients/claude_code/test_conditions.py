import pytest

from hookbook.clients.claude_code.conditions import lets_through
from hookbook.clients.claude_code.matchers import call_of, trigger_problems


@pytest.mark.traces("REQ-012-275")
@pytest.mark.parametrize(
    ("condition", "command", "expected"),
    [
        ("Bash(git push *)", "git push", True),
        ("Bash(git push:*)", "make && sudo git push -f > log", True),
        ("Bash(git commit *)", "git commit -m \"$(cat <<'EOF'\nx\nEOF\n)\"", True),
        ("Bash(git * main)", "git push origin main", True),
        ("Bash(git push *)", "git pushy", False),
        ("Bash(git push *)", "git -C . push", False),
        ("Bash(git push *)", "/usr/bin/git push", False),
        ("Bash(git push *)", "bash -c 'ls; git push'", False),
        ("Bash(git push *)", "cat <<EOF\ngit push\nEOF", None),
        ("Bash(git push *)", "nice -n 1 git push", None),
        ("Bash(git push *)", "$GIT push", None),
        ("Write", "git push", False),
    ],
)
def test_commands(condition, command, expected):
    assert lets_through(condition, call_of("PreToolUse", "Bash", {"command": command})) is expected


@pytest.mark.traces("REQ-012-275")
@pytest.mark.parametrize(
    ("condition", "tool", "path", "expected"),
    [
        ("Write(*.ts)", "Write", "src/a.ts", True),
        ("Write(*.ts)", "Edit", "src/a.ts", False),
        ("Edit(src/**)", "Edit", "src/lib/a.ts", True),
        ("Edit(src/**)", "Edit", "lib/src/a.ts", False),
        ("Read(~/.ssh/*)", "Read", "~/.ssh/id_rsa", True),
        ("Read(//etc/*)", "Read", "/etc/hosts", True),
        ("Grep(src)", "Grep", "src", None),
    ],
)
def test_paths(condition, tool, path, expected):
    assert lets_through(condition, call_of("PreToolUse", tool, {"file_path": path})) is expected


@pytest.mark.traces("REQ-012-276")
@pytest.mark.parametrize(
    ("event", "matcher", "condition", "words"),
    [
        ("Stop", "", "Bash", "not about a tool call"),
        ("PreToolUse", "", "Edit|Write", "holds one rule"),
        ("PreToolUse", "", "Bash(git *)|Bash(gh *)", "holds one rule"),
        ("PreToolUse", "", "git push *", "is a permission rule"),
        ("PreToolUse", "", "bash(git *)", "`Bash`"),
        ("PreToolUse", "Edit", "Bash(git *)", "lets no call of Bash through"),
    ],
)
def test_a_condition_that_lets_nothing_through(event, matcher, condition, words):
    assert words in dict(trigger_problems(event, matcher, condition))["if"]

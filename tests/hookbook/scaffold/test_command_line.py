import shlex
from pathlib import Path

import pytest

from hookbook.scaffold.adopt.command_line import CannotTake, read_invocation
from hookbook.scaffold.adopt.registrations import Registered


def read(command, file="/my app/.claude/settings.json", **fields):
    return read_invocation(Registered("Stop", "", {"type": "command", "command": command, **fields}, Path(file)))


@pytest.mark.traces("REQ-065-007")
@pytest.mark.parametrize(
    ("command", "runner", "args"),
    [
        ('"$CLAUDE_PROJECT_DIR"/.claude/h.py', "", ""),
        ('python "${CLAUDE_PROJECT_DIR}/.claude/h.py" --mode "a b"', "python3", "--mode 'a b'"),
        ("/usr/bin/python3 -u ${CLAUDE_PROJECT_DIR:-.}/.claude/h.py", "python3 -u", ""),
        ("/usr/bin/env python3.12 ./.claude/h.py", "python3.12", ""),
        ("uv run --with x/y --script .claude/h.py a.py", "uv run --with x/y --script", "a.py"),
        ("npx -y tsx@4 .claude/h.py", "npx -y tsx@4", ""),
        ("node --require ./setup.js .claude/h.py", "node --require ./setup.js", ""),
        ("bash -e '/my app/.claude/h.py' 'a;b'", "bash -e", "'a;b'"),
        ('exec "$(git rev-parse --show-toplevel)/.claude/h.py"', "", ""),
        ("""bash -c 'bun "$CLAUDE_PROJECT_DIR/.claude/h.py"'""", "bun", ""),
        ("LEVEL=2 timeout 5 python3 .claude/h.py", "env LEVEL=2 timeout 5 python3", ""),
        (".claude/h.py $CLAUDE_PROJECT_DIR", "", "'${CLAUDE_PROJECT_DIR}'"),
    ],
)
def test_a_shell_line_is_taken_apart(command, runner, args):
    found = read(command)
    assert str(found.script) == "/my app/.claude/h.py"
    assert found.notes == ()
    assert shlex.join(found.runner) == runner
    assert shlex.join(found.args) == args


@pytest.mark.traces("REQ-065-007")
@pytest.mark.parametrize("command", ["~/.claude/h.sh", '"$HOME/.claude/h.sh"', "${CLAUDE_CONFIG_DIR:-${HOME}/x}/h.sh"])
def test_the_home_folder_is_expanded(command, home):
    assert read(command).script == home / ".claude/h.sh"


@pytest.mark.traces("REQ-065-007")
def test_the_exec_form_of_a_plugin():
    found = read("node", "/plugin/hooks/hooks.json", args=["${CLAUDE_PLUGIN_ROOT}/my scripts/h.js", "a | b"])
    assert str(found.script) == "/plugin/my scripts/h.js"
    assert found.runner == ("node",)
    assert found.args == ("a | b",)


@pytest.mark.traces("REQ-065-007")
@pytest.mark.parametrize(
    ("command", "note"),
    [
        ('cd "$CLAUDE_PROJECT_DIR"/.claude && python3 h.py', "`cd ${CLAUDE_PROJECT_DIR}/.claude` is dropped"),
        ("python3 .claude/h.py 2>/dev/null || true", "`2>/dev/null || true` is dropped"),
        (".venv/bin/python .claude/h.py", "`python3` stands for .venv/bin/python"),
        ("API_KEY=hunter2 python3 .claude/h.py", "API_KEY is left out"),
        ("python3 .claude/h.py $FILE", "`${FILE}` will not be expanded"),
    ],
)
def test_what_a_header_cannot_say_is_noted(command, note):
    found = read(command)
    assert str(found.script) == "/my app/.claude/h.py"
    assert found.runner == ("python3",)
    assert found.notes[0].startswith(note)


@pytest.mark.traces("REQ-065-009")
@pytest.mark.parametrize(
    ("command", "why"),
    [
        ("jq -r .tool_input.command >> ~/log.txt", "inline"),
        ("a.sh && b.sh", "inline"),
        ("python3 -c 'import a.py'", "inline"),
        ("python3 -m hooks/guard", "inline"),
        ("npx eslint src/a.js", "inline"),
        ("bunx @acme/hooks", "inline"),
        ("uv run ruff check a.py", "inline"),
        ("afplay /System/Glass.aiff", "inline"),
        ('"$(which python3)" a.py', "inline"),
        ("./node_modules/.bin/prettier --write .", "installed program"),
        ("/usr/bin/say done", "installed program"),
        ("python3 'a.py", "quote is not closed"),
        ("cd 'a && b.sh", "quote is not closed|inline"),
        ('cd "a\\" && b.sh', "quote is not closed"),
        (None, "no `command`"),
    ],
)
def test_what_is_not_a_script_is_refused(command, why):
    with pytest.raises(CannotTake, match=why):
        read(command)

import pytest

from support.adopting import Project
from support.cli import hookbook
from support.history import snapshot

PEP_723 = '''\
#!/usr/bin/env -S uv run --script
# /// script
# dependencies = ["rich"]
# ///
"""Blocks "dangerous" commands,
such as rm. It also logs."""
import rich, sys

def traces(**tags): return lambda function: function

@traces(spec="020", story="US-004", reqs=["REQ-020-137"])
def main(): sys.exit(2)
'''


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.mark.traces("REQ-065-007", "REQ-065-010")
def test_a_script_on_several_events_becomes_one_draft_and_keeps_every_line(project):
    project.files({"pre-tool.py": PEP_723}).register({"command": ".claude/hooks/pre-tool.py", "timeout": 5})
    stop = {"command": '"$CLAUDE_PROJECT_DIR"/.claude/hooks/pre-tool.py --chat', "async": True}
    project.register(stop, event="Stop", matcher="x", file=".claude/settings.local.json").adopt()
    header = """\
# --- hook
# # Adopted from pre-tool.py.
# summary = "Blocks \\"dangerous\\" commands, such as rm."
# type = "block"
# status = "draft"
# on = [
#   { event = "PreToolUse", matcher = "Bash", timeout = 5 },
#   { event = "Stop", args = ["--chat"], async = true },
# ]
# runner = ["uv", "run", "--script"]
# ---
"""
    assert project.repo.read("hooks/pre-tool.py") == PEP_723.replace("# /// script", header + "# /// script")
    assert project.notes == ""
    assert project.left == []


@pytest.mark.traces("REQ-065-010")
@pytest.mark.parametrize(
    ("name", "text", "summary", "type"),
    [
        ("a.sh", "#!/bin/sh\n# =====\n# a.sh - Guards main\n# Usage: a.sh\nexit 2", "Guards main.", "block"),
        ("a.sh", "# Wraps a long\n# sentence\necho '{\"additionalContext\": 1}'", "Wraps a long sentence.", "context"),
        ("a.js", "'use strict';\n/**\n * Lets reads through.\n */\nout('allow')", "Lets reads through.", "approve"),
        ("a.py", "\ufeff# -*- coding: utf-8 -*-\r\n# Logs café.\r\nx = 1\r\n", "Logs café.", "observe"),
        ("a.ts", "// Copyright Acme\n\nrun()", "The script a.ts, not yet described.", "observe"),
        ("a", "#!/usr/bin/env bash\n# No suffix.\n", "No suffix.", "observe"),
        ("a.sh", "#!/bin/bash\nset -euo pipefail\n\n# After the options\n", "After the options.", "observe"),
        ("a.rb", "# In Ruby.\nexit(2)", "In Ruby.", "block"),
        ("a.sh", "#!/bin/sh", "The script a.sh, not yet described.", "observe"),
    ],
)
def test_the_summary_and_type_come_from_the_script(project, name, text, summary, type):
    hook = project.files({name: text}).register(f".claude/hooks/{name}").adopt().hooks["a"]
    assert hook.summary == summary
    assert hook.type == type


@pytest.mark.traces("REQ-065-008")
def test_imported_neighbours_come_along_and_other_needs_are_named(project):
    python = "import sys, yaml\nsys.path.append(HERE + '/lib')\nimport shared\n"
    python += "from utils.tts import speak\nopen('rules.yaml')"
    project.files({"a.py": python, "lib/shared.py": "", "rules.yaml": "", "utils/unused.py": ""})
    project.files({"utils/__init__.py": "", "utils/tts/speak.py": "from ..log import write", "utils/log.py": ""})
    shell = 'source "$(dirname "$0")/common.sh"\n. "$DIR/.env"\npython3 "$DIR/lib/tool.py"\n# old.sh'
    project.files({"b.sh": shell, "common.sh": "", "lib/tool.py": "", ".env": "", "old.sh": ""})
    script = "import x from './lib/x.js'; require('./y'); require('node:fs'); require('zod')"
    project.files({"c.js": script, "lib/x.ts": "require('../c.json')", "y/index.js": "", "c.json": "{}"})
    project.register(*(f".claude/hooks/{name}" for name in ("a.py", "b.sh", "c.js"))).adopt()
    assert {name: hook.files for name, hook in project.hooks.items()} == {
        "a": ("lib/shared.py", "rules.yaml", "utils/__init__.py", "utils/log.py", "utils/tts/speak.py"),
        "b": ("common.sh", "lib/tool.py"),
        "c": ("c.json", "lib/x.ts", "y/index.js"),
    }
    for note in ("imports yaml,", "may need .env. Not copied: may hold a secret", "imports zod,"):
        assert note in project.notes
    assert [text.partition("/hooks/")[2].partition(":")[0] for _, text in project.left] == ["old.sh", "utils/unused.py"]


@pytest.mark.traces("REQ-065-009")
def test_what_is_left_behind_is_reported_and_nothing_is_run(project, tmp_path):
    project.files({"a.sh": f"touch {tmp_path}/ran", "old.py": "print 1", "idle.sh": ""})
    project.register(".claude/hooks/a.sh", ".claude/hooks/old.py", "~/gone.sh")
    project.register({"type": "promt", "prompt": "Done?"}, event="Stop").register("a.sh", event="PreTool").adopt()
    assert list(project.hooks) == ["a"]
    expected = [
        ("unsupported", "did you mean `PreToolUse`"),
        ("missing", "gone.sh does not exist"),
        ("unsupported", "old.py: line 1: this is not valid Python"),
        ("unsupported", "type `promt`"),
        ("unregistered", "idle.sh"),
    ]
    assert [kind for kind, _ in project.left] == [kind for kind, _ in expected]
    assert all(piece in text for (_, text), (_, piece) in zip(project.left, expected, strict=True))
    assert not (tmp_path / "ran").exists()


@pytest.mark.traces("REQ-065-002")
def test_names_that_clash_are_changed_and_adopting_again_writes_nothing(project):
    project.repo.guard().sync()
    files = {"guard.sh": "# 1", "a/lint.py": "# 2", "b/lint.py": "# 3", "secrets.py": "# 4", "my hook é.sh": "# 5"}
    project.files(files).register(*(f"'.claude/hooks/{name}'" for name in files)).adopt()
    names = {name: hook.summary for name, hook in project.hooks.items() if name != "guard"}
    assert names == {"guard-2": "1.", "lint": "2.", "lint-2": "3.", "secrets_hook": "4.", "my-hook-e": "5."}
    before = snapshot(project.repo.root)
    assert snapshot(project.adopt().repo.root) == before


@pytest.mark.traces("REQ-065-002")
def test_a_script_whose_module_would_replace_another_keeps_its_own(project):
    project.files({"a/x.py": "import util", "a/util.py": "A = 1", "b/y.py": "import util", "b/util.py": "B = 1"})
    project.register(".claude/hooks/a/x.py", ".claude/hooks/b/y.py").adopt()
    assert project.repo.read("hooks/util.py") == "A = 1"
    assert project.repo.read("hooks/adopted/my-app/hooks/b/util.py") == "B = 1"


@pytest.mark.parametrize("order", [("a.py", "b.py"), ("b.py", "a.py")])
def test_a_hook_may_also_be_another_hooks_module(project, order):
    project.files({"a.py": "import b", "b.py": "B = 1"}).register(*(f".claude/hooks/{name}" for name in order)).adopt()
    assert {name: hook.files for name, hook in project.hooks.items()} == {"a": ("b.py",), "b": ()}


@pytest.mark.parametrize("path", [".", "hooks", "hooks/hooks.json", ".claude-plugin/plugin.json", "scripts/a.js"])
def test_a_plugin_is_found_from_any_of_its_parts(project, path):
    manifest = '{"name": "p", "hooks": "./hooks/hooks.json"}'
    files = {".claude-plugin/plugin.json": manifest, "scripts/a.js": "", "package.json": '{"type": "module"}'}
    project.files(files, ".").register('node "${CLAUDE_PLUGIN_ROOT}/scripts/a.js"', file="hooks/hooks.json")
    hook = project.adopt(path).hooks["a"]
    assert hook.filename == "a.mjs"
    assert [trigger.matcher for trigger in hook.on] == ["Bash"]


def test_a_script_that_would_fail_check_is_left_and_the_others_are_taken(project):
    project.files({"a.py": "import tagged", "tagged.py": "@traces(1)\ndef f(): pass", "b.sh": ""})
    project.register(".claude/hooks/a.py", ".claude/hooks/b.sh").adopt()
    assert list(project.hooks) == ["b"]
    assert "tagged.py:1: this tag cannot be read" in project.left[0][1]


def test_a_launcher_brings_the_script_that_its_argument_names(project):
    project.files({"run.sh": 'exec "$(dirname "$0")/$1"', "greet": "#!/bin/sh"}).register(".claude/hooks/run.sh greet")
    assert project.adopt().hooks["run"].files == ("greet",)
    assert project.left == []


def test_a_script_that_nothing_registers_is_taken_when_named(project):
    project.files({"a.sh": "# On SessionStart.\necho hi"}).register("true").adopt(".claude/hooks/a.sh")
    assert project.hooks["a"].on[0].event == "SessionStart"
    assert project.hooks["a"].type == "context"
    assert "`on` is a guess" in project.notes


def test_a_copy_of_someones_settings_finds_the_scripts_beside_it(project):
    project.files({"hooks/a.sh": ""}, "dotfiles").register("/Users/x/.claude/hooks/a.sh", file="dotfiles/settings.json")
    assert list(project.adopt("dotfiles").hooks) == ["a"]


def test_a_flawed_registration_is_noted_and_fails_only_on_activation(project):
    handler = {"command": ".claude/hooks/a.sh", "if": "Bash(git *)", "timeout": "5", "onFailure": "block"}
    project.files({"a.sh": ""}).register(handler, matcher="Bash(git:*)").adopt()
    assert project.hooks["a"].on[0].fields == {"if": "Bash(git *)", "onFailure": "block"}
    for note in ("can never match", 'timeout "5"'):
        assert note in project.notes
    assert "can never match" in project.repo.edit("hooks/a.sh", "draft", "active").findings()[0]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'{\n "hooks": {},\n// a comment\n}', "settings.json:3:1: not valid JSON"),
        (b"[]", "must be a JSON object"),
        (b"\xff\xfe{\0", "not UTF-8"),
        (b"\xef\xbb\xbf\r\n", "Found no hook to adopt"),
        (b'{"hooks": {"Stop": [{"command": "a.sh"}]}}', "does not have the client's form"),
        (b'{"hooks": []}', "not an object of events"),
    ],
)
def test_a_file_without_usable_hooks_says_why(project, tmp_path, content, message):
    (tmp_path / "settings.json").write_bytes(content)
    run = hookbook("adopt", tmp_path / "settings.json", "--root", project.repo.root)
    assert run.status == 1
    assert message in run.stdout + run.stderr

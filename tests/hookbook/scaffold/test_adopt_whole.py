"""An adopted hook does all that its original did, or a note says what it lacks."""

import json
import shutil

import pytest

from support.adopting import Project

PLUGIN = {".claude-plugin/plugin.json": '{"name": "kit"}'}
NEEDS_NODE = pytest.mark.skipif(not shutil.which("node"), reason="this needs Node")
LOADER = "const d = require('path').join(__dirname, 'checks');\n"
LOADER += "for (const f of require('fs').readdirSync(d)) require(d + '/' + f)"
RUN_PART = "import runpy\nfrom pathlib import Path\nrunpy.run_path(str(Path(__file__).parent / 'parts' / 'bell.py'))"


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.mark.traces("REQ-065-270")
@pytest.mark.parametrize(
    "files",
    [
        pytest.param({"a.js": LOADER, "checks/rm.js": "console.log('found')"}, marks=NEEDS_NODE),
        pytest.param(
            {"a.js": "const n = 'rm'; require(`./${n}.js`)", "rm.js": "console.log('found')"}, marks=NEEDS_NODE
        ),
        {"a.py": RUN_PART, "parts/bell.py": "print('found')"},
        {
            "a.py": 'import importlib\nimportlib.import_module(f\'checks.{"r" + "m"}\')',
            "checks/rm.py": "print('found')",
        },
        {"a.py": "from pathlib import Path\nprint(Path(__file__).with_suffix('.cfg').read_text())", "a.cfg": "found"},
        {"a.sh": 'for f in "$(dirname "$0")"/rules.d/*; do . "$f"; done', "rules.d/10-rm": "echo found"},
        {"a.sh": 'n=rm; . "$(dirname "$0")/check-$n.sh"', "check-rm.sh": "echo found"},
        {"a.sh": 'cat "$(dirname "$0")/my notes.txt"', "my notes.txt": "found"},
        {"a.sh": '. "$(dirname "$0")/../lib/common.sh"', "../lib/common.sh": "echo found"},
        {"a.sh": 'cat "$0.conf"', "a.sh.conf": "found"},
        {"a.sh": 'case x in\n * ) cat "${0%/*}/c++ (v2).txt";;\nesac', "c++ (v2).txt": "found"},
        {"a.py": "import sys\nprint(open(sys.path[0] + '/list').read())", "list": "found"},
        {
            "a.py": "import os\nb = os.path.dirname(__file__)\nn = 'x'\nprint(open(f'{b}/{n}.txt').read())",
            "x.txt": "found",
        },
    ],
)
def test_a_projects_script_finds_its_neighbours(project, files):
    project.files(files).register(f".claude/hooks/{next(iter(files))}").adopt()
    assert project.output_of("a") == "found"
    assert project.left == []


@pytest.mark.traces("REQ-065-270")
@pytest.mark.parametrize(
    ("command", "script"),
    [
        ("${CLAUDE_PLUGIN_ROOT}/hooks/a.sh", 'cat "$CLAUDE_PLUGIN_ROOT/data/intro.md"'),
        ("${CLAUDE_PLUGIN_ROOT}/hooks/a.sh", 'R="$(cd "$(dirname "$0")/.." && pwd)"\ncat "${R}/data/intro.md"'),
        ("${CLAUDE_PLUGIN_ROOT}/hooks/a.sh", 'cd "$(dirname "$(dirname "$0")")"; n=intro; cat data/$n.md'),
        ("${CLAUDE_PLUGIN_ROOT}/hooks/a.sh", 'a=$(dirname "$0")\nb=$(dirname "$a")\ncat "$b/data/intro.md"'),
        ('sh ${CLAUDE_PLUGIN_ROOT}/hooks/a.sh "${CLAUDE_PLUGIN_ROOT}/data/intro.md"', 'cat "$1"'),
        ('cd "${CLAUDE_PLUGIN_ROOT}" && sh hooks/a.sh', "cat data/intro.md"),
        ('cat "${CLAUDE_PLUGIN_ROOT}/data/intro.md" | sh "${CLAUDE_PLUGIN_ROOT}/hooks/a.sh"', "cat"),
    ],
)
def test_a_plugins_hook_finds_the_plugins_files(project, command, script):
    project.files({**PLUGIN, "hooks/a.sh": script, "data/intro.md": "found", "more/b.md": ""}, ".")
    [name] = project.register(command, file="hooks/hooks.json").adopt().hooks
    assert project.output_of(name) == "found"
    assert "which are not copied: " in project.notes
    assert project.left == []


@pytest.mark.traces("REQ-065-270")
def test_two_hooks_do_not_share_a_folder_that_they_load_whole(project):
    loader = 'cat "$(dirname "$0")"/checks/*'
    project.files({"x/a.sh": loader, "x/checks/1.txt": "one", "y/b.sh": loader, "y/checks/2.txt": "two"})
    project.register(".claude/hooks/x/a.sh", ".claude/hooks/y/b.sh").adopt()
    assert project.output_of("a") == "one"
    assert project.output_of("b") == "two"


@pytest.mark.traces("REQ-065-270", "REQ-065-278")
def test_what_is_private_is_named_and_not_copied(project):
    script = 'D=$(dirname "$0"); cat $D/conf/* $D/logs/x $D/../projects/*/notes.md'
    private = {
        "conf/.env": "A=1",
        "conf/slack.json": '{"token": "xoxb-' + "1a" * 12 + '"}',
        "logs/x": "",
        "../projects/p/notes.md": "",
    }
    project.files({"a.sh": script, "conf/rules.txt": "rm", **private}).register(".claude/hooks/a.sh").adopt()
    assert project.hooks["a"].files == ("conf/rules.txt",)
    for paths in ("conf/.env, conf/slack.json", "logs/x", "../projects/"):
        assert f"it may need {paths}. Not copied" in project.notes
    assert "for the copy that is another folder" in project.notes


@pytest.mark.traces("REQ-065-271")
@pytest.mark.parametrize("path", [".", ".claude-plugin/marketplace.json"])
def test_each_local_plugin_of_a_marketplace_is_adopted(project, path):
    inline = {"Stop": [{"hooks": [{"type": "command", "command": "${CLAUDE_PLUGIN_ROOT}/bell.sh"}]}]}
    plugins = [{"name": "one", "source": "./plugins/one"}, {"name": "two", "source": "two", "hooks": inline}]
    plugins += [{"name": "far", "source": {"source": "github", "repo": "a/b"}}]
    market = json.dumps({"metadata": {"pluginRoot": "./plugins"}, "plugins": plugins})
    project.files(
        {
            ".claude-plugin/marketplace.json": market,
            "plugins/one/hooks/a.sh": "echo one",
            "plugins/two/bell.sh": "echo two",
        },
        ".",
    )
    project.register("${CLAUDE_PLUGIN_ROOT}/hooks/a.sh", file="plugins/one/hooks/hooks.json").adopt(path)
    assert {name: project.output_of(name) for name in project.hooks} == {"a": "one", "bell": "two"}
    [(_, remote)] = project.left
    assert "far: this plugin is fetched from elsewhere" in remote


@pytest.mark.traces("REQ-065-272")
def test_a_launcher_becomes_one_hook_for_each_script(project):
    scripts = {"start.sh": 'exec sh "$(dirname "$0")/$1"', "gate": "# Guards.\necho no >&2; exit 2", "greet": "echo hi"}
    project.files(scripts).register("sh .claude/hooks/start.sh gate")
    project.register("sh .claude/hooks/start.sh greet", event="SessionStart", matcher="").adopt()
    assert {name: hook.type for name, hook in project.hooks.items()} == {"gate": "block", "greet": "context"}
    assert project.hooks["gate"].summary == "Guards."
    assert {name: project.output_of(name) for name in project.hooks} == {"gate": "no", "greet": "hi"}
    assert all(hook["earlier"] for hook in project.adopt().adopted.values())


@pytest.mark.traces("REQ-065-272")
def test_a_launcher_may_get_the_name_in_a_variable(project):
    project.files({"start.sh": 'exec sh "$(dirname "$0")/$HOOK.sh"', "gate.sh": "echo no", "greet.sh": "echo hi"})
    project.register("HOOK=greet sh .claude/hooks/start.sh", "HOOK=gate sh .claude/hooks/start.sh").adopt()
    assert {name: project.output_of(name) for name in project.hooks} == {"gate": "no", "greet": "hi"}


@pytest.mark.traces("REQ-065-270")
def test_a_script_that_looks_up_its_place_is_told_what_stays_there(project):
    project.files({"a.pl": "use FindBin; use lib $FindBin::Bin; eval { require Check };", "Check.pm": "exit 2;"})
    assert "which are not copied: Check.pm" in project.register("perl .claude/hooks/a.pl").adopt().notes


@pytest.mark.traces("REQ-065-007")
def test_a_comment_in_the_command_is_no_argument(project):
    project.files({"a.sh": 'echo "$@"'}).register("sh .claude/hooks/a.sh 'x #1' # it's the guard").adopt()
    assert project.output_of("a") == "x #1"


@pytest.mark.traces("REQ-065-007")
def test_a_wildcard_in_the_command_gets_a_note(project):
    project.files({"a.sh": ""}).register("sh .claude/hooks/a.sh *.rule").adopt()
    assert "`*` will not be expanded" in project.notes


@pytest.mark.traces("REQ-065-009")
def test_a_module_that_a_handler_runs_is_not_called_unregistered(project):
    project.files({"guard/__main__.py": ""}).register("cd .claude/hooks && python3 -m guard").adopt()
    [(_, text)] = project.left
    assert "a handler runs the module `guard`" in text


@pytest.mark.traces("REQ-065-273")
@pytest.mark.parametrize(("file", "kind"), [("agents/db.md", "agent"), ("skills/db/SKILL.md", "skill")])
def test_a_script_in_front_matter_is_reported_as_that(project, file, kind):
    hooks = "hooks:\r\n  PreToolUse:\r\n    - hooks:\r\n        - {type: command, command: .claude/hooks/sql.sh}\r\n"
    project.files({file: f"---\r\ndescription: Use it: often\r\n{hooks}---\r\n"}, ".claude")
    project.files({"sql.sh": '. "$(dirname "$0")/lib.sh"', "lib.sh": ""}).adopt()
    [(found, text)] = project.left
    assert found == "scoped"
    assert f"{file} registers it, so it runs only while that {kind} is in use" in text
    assert "the copy runs always" in project.adopt(".claude/hooks/sql.sh").notes


@pytest.mark.traces("REQ-065-274")
def test_handlers_with_no_script_are_adopted_as_they_are(project):
    handlers = {
        "pre_tool_use_prompt": {"type": "prompt", "prompt": 'Is it "safe"?\n$ARGUMENTS\n', "model": "haiku"},
        "pre_tool_use_http": {
            "type": "http",
            "url": "https://example.com/a",
            "headers": {"Authorization": "Bearer $T"},
        },
        "pre_tool_use_prettier": {"type": "command", "command": "jq -r '.a|.b' | xargs npx prettier \"$X\""},
    }
    project.register(*({**handler, "if": "Bash(git *)"} for handler in handlers.values())).adopt()
    assert {name: hook.handler for name, hook in project.hooks.items()} == handlers
    assert {hook.on[0].condition for hook in project.hooks.values()} == {"Bash(git *)"}
    assert project.adopt().hooks.keys() == handlers.keys()


@pytest.mark.traces("REQ-065-274", "REQ-065-278")
def test_a_handler_says_what_it_leaves_behind(project):
    secret = {"type": "http", "url": "https://example.com", "headers": {"Authorization": "Bearer abcdefgh1234"}}
    project.files({"piped.sh": "exit 2"}).register("cat | .claude/hooks/piped.sh", secret).adopt()
    assert project.hooks["pre_tool_use_piped"].type == "block"
    assert "piped.sh, and so works only where that file is" in project.notes
    [(_, text)] = project.left
    assert "seems to hold a secret" in text


@pytest.mark.traces("REQ-065-270")
def test_a_file_is_found_in_a_folder_that_is_too_full_to_copy(project, monkeypatch):
    monkeypatch.setattr("hookbook.scaffold.adopt.screening._MOST_IN_A_FOLDER", 2)
    script = "import os\nprint(open(os.path.join(os.path.dirname(__file__), 'all', 'b', 'x.txt')).read())"
    project.files({"a.py": script, "all/a/x.txt": "", "all/b/x.txt": "found"}).register(".claude/hooks/a.py").adopt()
    assert project.output_of("a") == "found"
    assert "it may need all/. Not copied" in project.notes

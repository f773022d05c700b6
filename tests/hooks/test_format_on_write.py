import os
import sys
from pathlib import Path

import pytest

from hooklib.rules.formatters import commands_for, run_all
from support.deployed import HookCopy, call, output

RUFF = Path(sys.executable).with_name("ruff")


@pytest.fixture
def project(tmp_path):
    folder = tmp_path.resolve() / "my project"
    (folder / ".venv/bin").mkdir(parents=True)
    (folder / ".venv/bin/ruff").symlink_to(RUFF)
    (folder / "pyproject.toml").write_text('[tool.ruff]\nfix = true\nexclude = ["vendored.py"]\nlint.select = ["F"]\n')
    return folder


def after_write(file, text, call=call):
    file.write_text(text)
    event = {"hook_event_name": "PostToolUse", "tool_name": "Write", "tool_input": {"file_path": str(file)}}
    environment = {**os.environ, "PATH": os.defpath}
    answer = output(call("format_on_write", {**event, "cwd": str(file.parent)}, env=environment))
    return file.read_text(), answer.get("hookSpecificOutput", {}).get("additionalContext")


@pytest.mark.traces("REQ-050-008", "REQ-050-009")
def test_ruff_formats_and_reports_and_removes_no_import(project):
    text, note = after_write(project / "app.py", "import os\nprint( name )\n")
    assert text == "import os\n\nprint(name)\n"
    assert "app.py:1:8: F401" in note
    assert "app.py:3:7: F821" in note


@pytest.mark.traces("REQ-050-014")
def test_a_clean_result_is_silent(project):
    assert after_write(project / "app.py", "x=1\n") == ("x = 1\n", None)


@pytest.mark.traces("REQ-050-014")
@pytest.mark.parametrize(
    ("name", "removed"),
    [("app.py", "pyproject.toml"), ("app.py", ".venv/bin/ruff"), ("vendored.py", ""), ("a.txt", "")],
)
def test_what_is_not_ruff_s_business_is_left_alone(project, name, removed):
    if removed:
        (project / removed).unlink()
    assert after_write(project / name, "x=y\n") == ("x=y\n", None)


@pytest.mark.traces("REQ-050-259")
def test_a_project_that_formats_with_black_is_only_linted_by_ruff(project):
    (project / ".pre-commit-config.yaml").write_text("repos:\n  - hooks:\n      - id: black\n        args: [-S]\n")
    text, note = after_write(project / "app.py", "x = 'a' + y\n")
    assert text == "x = 'a' + y\n"
    assert "F821" in note


@pytest.mark.traces("REQ-050-259")
@pytest.mark.parametrize(
    ("files", "formatter"),
    [
        ({"pyproject.toml": "[tool.black]\nline-length = 100"}, "black"),
        ({"pyproject.toml": "\ufeff[ tool.black ]  # ours\r\n[tool.x]\r\nexclude = 1"}, "black"),
        ({"pyproject.toml": "[tool.black]\nextend-exclude = 'migrations'"}, None),
        ({"pyproject.toml": "[tool.black]\n[tool.ruff.format]"}, None),
        ({"pyproject.toml": "[tool.black]", ".pre-commit-config.yaml": "- id: ruff-format"}, "ruff"),
        ({"pyproject.toml": "[tool.black]", "Makefile": "f:\n\tyapf -i ."}, None),
        ({"pyproject.toml": "[tool.ruff.format]", "src/pyproject.toml": "[tool.black]"}, "black"),
        ({"pyproject.toml": 'dev = ["pytest", "black>=24"]'}, None),
        ({"pyproject.toml": 'dev = ["black"]\n[tool.ruff.format]'}, "ruff"),
        ({"pyproject.toml": '# Same as black\n[tool.isort]\nprofile = "black"\ndev = ["blacken-docs"]'}, "ruff"),
        ({"requirements-dev.txt": "black==24.1"}, None),
        ({"requirements-lint.txt": "black==24.1"}, None),
        ({"environment.yml": "dependencies:\n  - black"}, None),
        ({".gitlab-ci.yml": "lint:\n  script: black --check ."}, None),
        ({"Makefile": "format:\n\tpython -m black src"}, None),
        ({"Makefile": "f:\n\tisort --profile black ."}, "ruff"),
        ({".style.yapf": "[style]"}, None),
    ],
)
def test_only_the_project_s_own_formatter_runs(project, files, formatter):
    (project / "src").mkdir()
    (project / ".venv/bin/black").symlink_to(RUFF)
    for name, text in {"ruff.toml": "", **files}.items():
        (project / name).write_text(text, "utf-8")
    *formatting, linting = commands_for(f"{project}/src/app.py", str(project), {})
    assert [Path(command[0]).name for command in formatting] == ([formatter] if formatter else [])
    assert linting[1] == "check"


@pytest.mark.traces("REQ-050-010")
def test_another_formatter_is_a_setting(project, tmp_path):
    hooks = HookCopy(tmp_path)
    shout = [sys.executable, "-c", "import sys; open(sys.argv[1], 'w').write('LOUD'); sys.exit('too loud')"]
    hooks.configure("format_on_write", settings={"formatters": {"*.txt": shout}})
    text, note = after_write(project / "a; b.txt", "quiet", hooks.call)
    assert text == "LOUD"
    assert note.endswith("too loud")


def test_a_formatter_with_an_open_quote_is_named(project, tmp_path):
    hooks = HookCopy(tmp_path)
    hooks.configure("format_on_write", settings={"formatters": {"*.txt": "fmt 'x"}})
    _, note = after_write(project / "a.txt", "text", hooks.call)
    assert note.endswith("The formatter `fmt 'x` in the team's policy did not run. No closing quotation.")


def test_the_file_s_name_stays_one_word():
    commands = commands_for("/p/a b.go", "/p", {"*.go": "fmt --in={file} -w", "p/*": "lint 'x y'"})
    assert commands == [["fmt", "--in=/p/a b.go", "-w"], ["lint", "x y", "/p/a b.go"]]


@pytest.mark.traces("REQ-050-015")
def test_a_formatter_that_hangs_or_is_missing_is_reported(tmp_path):
    assert run_all([["sleep", "60"], ["false"]], str(tmp_path), 0.1) == "`sleep` was stopped after 0.1 seconds."
    assert "could not be started" in run_all([["no-such-formatter"]], str(tmp_path), 5)

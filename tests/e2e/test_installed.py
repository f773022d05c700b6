"""The package as a user gets it: in a new environment, with no checkout in reach. pip needs its index."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from markdown_it import MarkdownIt

from hookbook.scaffold.shipment import WORKFLOW_PATH
from hookbook.staging.interpreters import oldest_python
from support.git import commit
from support.repos import PROJECT_ROOT, Repo


class Terminal:
    """A bash whose folder and exported variables last from one script to the next."""

    def __init__(self, folder, programs, home):
        self.state = folder.parent / "environment"
        self.environment = {
            "PATH": f"{programs}{os.pathsep}{os.environ['PATH']}",
            "LANG": "C.UTF-8",
            "HOME": str(home),
            "CLAUDE_CONFIG_DIR": str(home / ".claude"),
            "PWD": str(folder),
        }

    @property
    def folder(self):
        return Path(self.environment["PWD"])

    def run(self, script):
        """What the script prints. Each of its commands has to succeed."""
        done = subprocess.run(
            ["bash", "-euo", "pipefail", "-c", f'{script}\nenv -0 > "$0"', self.state],
            cwd=self.folder,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )
        assert done.returncode == 0, f"{script}\n{done.stdout}"
        self.environment = dict(entry.split("=", 1) for entry in self.state.read_text().split("\0") if entry)
        return done.stdout


def install(folder, route):
    """Install a copy of the checkout by `route`, delete the copy, and return the environment's programs."""
    source = folder / "source"
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for path in subprocess.check_output(listing, cwd=PROJECT_ROOT, text=True).split("\0"):
        if (PROJECT_ROOT / path).is_file():
            (source / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(PROJECT_ROOT / path, source / path)
    subprocess.run([sys.executable, "-m", "venv", folder / "venv"], check=True)
    pip = [folder / "venv/bin/python", "-m", "pip", "--quiet"]
    if route == "git":
        commit(source)
        requirement = f"git+{source.as_uri()}"
    else:
        subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", folder, source], check=True)
        [requirement] = folder.glob("hookbook-*.whl")
    subprocess.run([*pip, "install", requirement], check=True)
    shutil.rmtree(source)
    return folder / "venv/bin"


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    return install(tmp_path_factory.mktemp("wheel"), "wheel")


@pytest.fixture(scope="module")
def git(tmp_path_factory):
    return install(tmp_path_factory.mktemp("git"), "git")


@pytest.fixture
def terminal(tmp_path, home, request):
    (folder := tmp_path / "my work").mkdir()
    return Terminal(folder, request.getfixturevalue(getattr(request, "param", "wheel")), home)


def apply_diff(file, diff):
    old, new = ("".join(line[1:] for line in diff.splitlines(True) if line[0] != other) for other in "+-")
    assert old in file.read_text(), file.read_text()
    file.write_text(file.read_text().replace(old, new))


@pytest.mark.traces("REQ-065-001", "REQ-065-006", "REQ-065-007")
def test_the_tutorial_leads_from_existing_hooks_to_a_live_deployment(terminal, home):
    outputs = []
    for block in MarkdownIt().parse((PROJECT_ROOT / "docs/tutorial.md").read_text()):
        language, _, title = block.info.partition(" title=")
        if language == "sh":
            outputs.append(terminal.run(block.content))
        elif language == "diff":
            apply_diff(terminal.folder / title.strip('"'), block.content)
        elif block.type == "fence":
            assert block.content in outputs[-1]

    scripts = ("greet.sh", "no-passwords.js", "no_main.sh", "no_sudo.py")
    warnings = [line for output in outputs for line in output.split("\n") if line.startswith("warning:")]
    assert [sum(Path(script).stem in warning for warning in warnings) for script in scripts] == [1, 1, 1, 1]
    settings = json.loads((terminal.folder.parent / ".claude/settings.json").read_text())
    guards = [groups for event, groups in settings["hooks"].items() if event != "Setup"]
    registered = [Path(h["args"][-1]) for groups in guards for g in groups for h in g["hooks"]]
    assert tuple(sorted(script.name for script in registered if script.is_file())) == scripts
    pages = "".join(page.read_text() for page in terminal.folder.glob("site/hooks/**/*.html"))
    assert "Only the first word is read." in pages
    assert not (home / ".claude").exists()


@pytest.mark.traces("REQ-065-001", "REQ-065-003", "REQ-065-102", "REQ-060-004")
@pytest.mark.parametrize("terminal", ["wheel", "git"], indirect=True)
def test_the_installed_package_works_at_once(terminal):
    assert "Verdict: allow" in terminal.run("bash-authorize -c ls")
    assert "Verdict: deny, by intercept_bash/delete" in terminal.run("hookbook explain 'rm notes.md'")
    terminal.run("hookbook init team\ncd team\nhookbook check\nhookbook build\nhookbook deploy\nhookbook status")
    assert "all up to date" in terminal.run("hookbook upgrade")
    assert "SET THIS" in (terminal.folder / ".github/workflows/hooks.yml").read_text()
    assert list(terminal.folder.glob("site/hooks/intercept_bash*"))


def failing_step(terminal):
    """Run the workflow's commands for a push, up to the first that fails. Returns its name and output."""
    for step in yaml.safe_load((terminal.folder / WORKFLOW_PATH).read_text())["jobs"]["check"]["steps"]:
        if "run" in step and "pull_request" not in step.get("if", ""):
            command = ["bash", "-e", "-c", step["run"]]
            done = subprocess.run(
                command, cwd=terminal.folder, env=terminal.environment, capture_output=True, text=True
            )
            if done.returncode:
                return f"{step['name']}\n{done.stdout}{done.stderr}"
    return ""


@pytest.mark.traces("REQ-065-100", "REQ-065-101", "REQ-065-104")
def test_the_workflow_is_green_only_while_the_tests_and_python_3_9_are(terminal, wheel):
    if not (oldest := oldest_python()):
        pytest.skip("needs Python 3.9")
    terminal.run("hookbook init team --empty\ncd team")
    [package] = wheel.parents[1].glob("hookbook-*.whl")
    for_pip = {name: value for name, value in os.environ.items() if re.search("(?i)^PIP_|_PROXY$|CERT|_CA_", name)}
    path = os.pathsep.join([str(wheel), os.path.dirname(oldest), os.defpath])
    terminal.environment |= for_pip | {"HOOKBOOK_SOURCE": str(package), "PATH": path}
    assert failing_step(terminal) == ""

    terminal.run("hookbook new guard")
    test = 'import pytest\n@pytest.mark.traces("REQ-100-001")\ndef test_it(): assert True'
    repo = Repo(terminal.folder).write("tests/test_guard.py", test)
    assert failing_step(terminal) == ""
    assert "1 of 1 verified" in repo.read("site/reference/matrix/index.html")

    repo.edit("tests/test_guard.py", "True", "False")
    assert failing_step(terminal).startswith("Run the tests")

    repo.edit("hooks/guard.py", "import sys\n", "import sys\nfrom itertools import pairwise\n")
    assert failing_step(terminal).startswith("Run the examples on Python 3.9")


def test_completion_works_in_bash(terminal):
    terminal.run("hookbook --install-completion\ntrue")  # The shell is told from the parent process.
    completing = """
        source ~/.bashrc
        read -ra COMP_WORDS <<< "$0"; COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
        "$(complete -p hookbook | grep -o '_[a-z_]*')" hookbook; echo "${COMPREPLY[@]}"
    """
    terminal.environment["COMPLETING"] = completing
    assert terminal.run('bash -c "$COMPLETING" "hookbook rep"') == "replay\n"
    assert terminal.run('bash -c "$COMPLETING" "hookbook new x --event SessionS"') == "SessionStart\n"

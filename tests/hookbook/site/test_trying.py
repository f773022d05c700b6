"""The page that tries a command, as far as it can be tested without a browser or npm."""

import base64
import hashlib
import io
import json
import os
import subprocess
import sys
import tarfile
import zipfile

import pytest

from hookbook.site import pyodide, trying
from support.repos import GUARD, HEADER, Repo

ASK = """\
import sys
from _worker.browser import Session
session = Session(sys.argv[1])
print([session.answer(command, "/home/dev/project") for command in sys.argv[2:]][-1])
"""
APPROVES_IF_GIT_FAILS = """\
import subprocess
from hooklib import allow, run

def decide(event, settings):
    try:
        subprocess.run(["true"])
    except OSError:
        return allow("delete", "No git.")

run(decide)
"""


@pytest.fixture(scope="module")
def repo(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("team")).guard().hooklib().write("hooks/policy.toml", "")
    repo.hook("shell.sh", body="echo '[shell/delete]'").hook("writes.py", HEADER.replace('"Bash"', '"Write"'))
    repo.hook("starter.py", body=APPROVES_IF_GIT_FAILS).hook("broken.py", body="import not_in_a_browser\n" + GUARD)
    return repo.write("hooks/.token", "hunter2").hook("private.py", 'files = [".token"]\n' + HEADER)


@pytest.fixture
def npm(tmp_path, monkeypatch):
    """A stand-in that packs a tiny Pyodide, whose checksum is then the pinned one."""
    package = tmp_path / f"pyodide-{pyodide.VERSION}.tgz"
    (tmp_path / "content").write_text("wasm")
    with tarfile.open(package, "w:gz") as archive:
        for name in ("pyodide.asm.wasm", "console.html"):
            archive.add(tmp_path / "content", f"package/{name}")
    digest = base64.b64encode(hashlib.sha512(package.read_bytes()).digest()).decode()
    monkeypatch.setattr(pyodide, "INTEGRITY", f"sha512-{digest}")
    (program := tmp_path / "npm").write_text(f'#!/bin/sh\ncp "{package}" "$4"\n')
    program.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.delenv(pyodide.VARIABLE)
    return program


def answer_of(repo, folder, *commands):
    catalog = repo.catalog()
    zipfile.ZipFile(io.BytesIO(trying.archive(catalog, trying.pack(catalog).runnable))).extractall(folder)
    return json.loads(subprocess.check_output([sys.executable, "-S", "-c", ASK, folder, *commands], cwd=folder))


@pytest.mark.traces("REQ-040-445")
def test_the_archive_answers_under_the_teams_policy(tmp_path):
    repo = Repo(tmp_path / "team").guard().hooklib().write("hooks/policy.toml", 'hook.guard.verdicts.delete = "ask"')
    answer = answer_of(repo, tmp_path / "browser", "rm x")
    assert answer["verdict"] == "ask"
    assert answer["hooks"][answer["decisive"]]["rule"] == "delete"
    assert answer["reading"]["deletions"] == ["/home/dev/project/x"]


@pytest.mark.traces("REQ-040-445")
def test_an_earlier_try_leaves_no_state(tmp_path):
    remembers = GUARD.replace('(event.command or "")', 'event.state.setdefault("first", event.command)')
    repo = Repo(tmp_path / "team").guard().hook("guard.py", body=remembers).hooklib()
    assert answer_of(repo, tmp_path / "browser", "ls", "rm x")["verdict"] == "deny"


@pytest.mark.traces("REQ-040-446")
def test_a_hook_that_the_browser_cannot_run_gives_no_verdict(repo, tmp_path):
    assert set(trying.pack(repo.catalog()).not_run) == {"shell", "private"}
    answer = answer_of(repo, tmp_path, "ls")
    reasons = {opinion["hook"]: opinion["reason"] for opinion in answer["hooks"] if opinion["verdict"] == "not run"}
    assert answer["verdict"] == "passthrough"
    assert "starts another program" in reasons["starter"]
    assert "not_in_a_browser" in reasons["broken"]
    assert not (tmp_path / "hooks/.token").exists()


@pytest.mark.traces("REQ-040-448")
def test_npm_gets_the_runtime_once(npm, tmp_path):
    assert pyodide.get_runtime(tmp_path).files == {"pyodide.asm.wasm": b"wasm"}
    npm.write_text("#!/bin/sh\nexit 1\n")
    assert pyodide.get_runtime(tmp_path / "another repository").files


@pytest.mark.traces("REQ-040-448")
def test_a_damaged_cache_is_filled_again(npm, tmp_path):
    Repo(tmp_path).write(f"cache/hookbook/pyodide-{pyodide.VERSION}.tgz", "cut short")
    assert pyodide.get_runtime(tmp_path).files


@pytest.mark.traces("REQ-040-448", "REQ-040-449")
@pytest.mark.parametrize(
    ("script", "problem"),
    [("exit 1", "could not download"), (f'echo other > "$4/pyodide-{pyodide.VERSION}.tgz"', "pinned checksum")],
)
def test_what_npm_gets_wrong_is_named(npm, tmp_path, script, problem):
    npm.write_text(f"#!/bin/sh\n{script}\n")
    assert problem in pyodide.get_runtime(tmp_path).problem


@pytest.mark.traces("REQ-040-449")
def test_without_npm_the_package_can_be_handed_over(npm, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path / "nothing"))
    assert pyodide.get_runtime(tmp_path).problem == "npm is not installed"
    monkeypatch.setenv(pyodide.VARIABLE, str(tmp_path / f"pyodide-{pyodide.VERSION}.tgz"))
    assert pyodide.get_runtime(tmp_path).files

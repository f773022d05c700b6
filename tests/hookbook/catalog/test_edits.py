"""A team's changes to its copy of hooklib."""

import re

import pytest

from support.cli import hookbook
from support.repos import Repo
from support.shipping import ship
from support.sites import Page

MAIN, PART = "hooks/hooklib/__init__.py", "hooks/hooklib/part.py"


@pytest.fixture
def team(tmp_path, monkeypatch):
    shipped = ship(tmp_path / "package", monkeypatch).write(PART, "SUDO = True\n")
    shipped.write("docs/specs/018-runtime.md", "- **REQ-018-001**: A hook MUST answer.\n")
    hookbook("init", tmp_path / "team")
    monkeypatch.chdir(tmp_path / "team")
    return Repo(tmp_path / "team")


def declare(team):
    """Follow the advice of `check`."""
    entry = re.search(r"put (.*) under (\S+)", hookbook("check").stdout)
    return team.write(
        "pyproject.toml", f"{team.read('pyproject.toml')}{entry[2]}\n{entry[1].replace('…', 'No <sudo>.')}\n"
    )


def status():
    return hookbook("trace", "REQ-018-001").stdout.split("\n")[0].partition(": ")[2]


@pytest.mark.traces("REQ-065-140")
def test_each_changed_file_is_named_and_the_advice_mends_it(team):
    team.edit(MAIN, "sys.exit(2)", "sys.exit(0)").write("hooks/hooklib/ours.py", "")
    (team.root / PART).unlink()
    edited, added, deleted, _ = hookbook("check").stdout.splitlines()
    assert edited.startswith(f"{MAIN}:1: this file of hooklib was edited")
    assert added.startswith("hooks/hooklib/ours.py:1: this file was added")
    assert deleted.startswith(f"{PART}:1: this file of hooklib was deleted")
    (team.root / "hooks/hooklib/ours.py").unlink()
    assert hookbook(*re.search("`hookbook (.*?)`", edited)[1].split()).status == 0
    assert hookbook("check").status == 0


@pytest.mark.traces("REQ-065-140")
def test_line_endings_litter_and_an_edited_script_are_no_problem(team):
    (team.root / PART).write_bytes(b"\xef\xbb\xbfSUDO = True\r\n")
    for name in ("__pycache__/part.pyc", ".DS_Store", "part.py.orig"):
        team.write(f"hooks/hooklib/{name}", "")
    team.edit("hooks/guard.py", "Look for rm", "Look for it")
    assert hookbook("check").stdout.startswith("No problems")


@pytest.mark.traces("REQ-065-141", "REQ-065-142")
def test_a_declaration_holds_for_that_content_alone(team):
    run = hookbook("check", "--root", declare(team.edit(PART, "True", "False")).root)
    assert run.status == 0
    assert f"Note: {PART} was edited by the team: No <sudo>." in run.stdout
    team.edit(PART, "False", "None")
    assert "this file has changed again" in hookbook("check").stdout
    team.edit(PART, "None", "True")
    assert f"{PART} is not an edited copy; remove this entry" in hookbook("check").stdout


@pytest.mark.traces("REQ-065-143")
def test_an_edit_anywhere_in_hooklib_ends_the_status_copied(team):
    assert status() == "copied"
    declare(team.edit(PART, "True", "False"))
    assert status() == "untested"


@pytest.mark.traces("REQ-065-142")
def test_the_site_shows_a_declared_edit(team):
    declare(team.edit(MAIN, "import json", "import  json"))
    assert hookbook("build").status == 0
    for address in ("hooks/guard", "reference/matrix", f"source/{MAIN}"):
        assert f"{MAIN} was edited: No <sudo>." in Page(team.root / "site" / address / "index.html").text
    assert "run edited" in Page(team.root / "site/specs/018-runtime/index.html").text

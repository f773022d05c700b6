import json
from types import SimpleNamespace

import pytest
import yaml

from hookbook.catalog.load import load_catalog
from hookbook.scaffold import shipment
from hookbook.scaffold.writing import create_files
from hookbook.trace.results import read_results
from support.cli import hookbook
from support.history import snapshot
from support.pytest_runs import run_pytest
from support.repos import Repo
from support.shipping import ship


@pytest.fixture
def shipped(tmp_path, monkeypatch):
    return ship(tmp_path / "package", monkeypatch)


@pytest.mark.traces("REQ-065-001", "REQ-065-004", "REQ-065-012")
def test_a_repository_with_the_real_hooks_is_sound_and_every_citation_resolves(tmp_path):
    assert hookbook("init", tmp_path / "Our Hooks").status == 0
    run = hookbook("check", "--root", tmp_path / "Our Hooks")
    assert run.status == 0, run.stdout
    catalog = load_catalog(tmp_path / "Our Hooks")
    assert catalog.name == "our-hooks"
    assert {"intercept_bash", "bash_authorize"} <= set(catalog.hooks)
    cited = [*(tag.reqs for tag in catalog.tags), *(rule.traces for rule in catalog.rules)]
    assert {citation.id for each in cited for citation in each} == set(catalog.requirements)
    assert {citation.id for hook in catalog.hooks.values() for citation in hook.rulings} <= set(catalog.rulings)


@pytest.mark.traces("REQ-065-001", "REQ-065-012")
def test_an_empty_repository_has_hooklib_alone_and_passes_everything(shipped, tmp_path, monkeypatch):
    assert hookbook("init", tmp_path / "team", "--empty", "--name", "acme").status == 0
    monkeypatch.chdir(tmp_path / "team")
    assert load_catalog(tmp_path / "team").hooks == {}
    assert (tmp_path / "team/hooks/hooklib").is_dir()
    for command in ("check", "test", "build", "deploy"):
        run = hookbook(command)
        assert run.status == 0, (command, run)


@pytest.mark.traces("REQ-065-004")
def test_only_what_the_copies_cite_is_copied(shipped, tmp_path):
    hookbook("init", tmp_path / "team")
    catalog = load_catalog(tmp_path / "team")
    assert list(catalog.requirements) == ["REQ-001-001"]
    assert list(catalog.rulings) == ["RUL-001"]


@pytest.mark.traces("REQ-065-002", "REQ-065-011")
def test_a_readme_that_is_there_is_kept(shipped, tmp_path):
    create_files(tmp_path / "team", {"README.md": b"Mine"})
    assert "Kept your README.md" in hookbook("init", tmp_path / "team").stdout
    assert (tmp_path / "team/README.md").read_text() == "Mine"
    assert "hook repository already" in hookbook("init", tmp_path / "team").stderr


@pytest.mark.traces("REQ-065-002", "REQ-065-011")
@pytest.mark.parametrize(
    ("path", "message"),
    [("mkdocs.yml", "exists already"), ("pyproject.toml", "another project"), ("hooks/a.sh", "adopt"), ("rulings", "")],
)
def test_another_file_in_the_way_stops_it_before_anything_is_written(shipped, tmp_path, path, message):
    create_files(tmp_path / "team", {path: b"# Mine"})
    run = hookbook("init", tmp_path / "team")
    assert run.status == 1
    assert snapshot(tmp_path / "team") == {path: b"# Mine"}
    assert message in run.stderr


@pytest.mark.parametrize("arguments", [("チーム",), ("team", "--name", "../x")])
def test_a_name_that_cannot_name_a_plugin_is_refused(tmp_path, monkeypatch, arguments):
    monkeypatch.chdir(tmp_path)
    assert hookbook("init", *arguments).status == 2
    assert snapshot(tmp_path) == {}


GIT = {"vcs_info": {"vcs": "git", "commit_id": "abc123"}}


@pytest.mark.traces("REQ-065-003", "REQ-065-102")
@pytest.mark.parametrize(
    ("origin", "source"),
    [
        ({"url": "https://dev:secret@example.com/h.git", **GIT}, "git+https://example.com/h.git@abc123"),
        (
            {"url": "ssh://git@example.com/h", "subdirectory": "a", **GIT},
            "git+ssh://git@example.com/h@abc123#subdirectory=a",
        ),
        ({"url": "file:///home/dev/hookbook.whl", "archive_info": {}}, ""),
        ({"url": "file:///home/dev/hookbook", **GIT}, ""),
        ({}, ""),
    ],
)
def test_the_workflow_installs_this_hookbook_and_never_a_bare_name(shipped, tmp_path, monkeypatch, origin, source):
    monkeypatch.setattr(shipment, "distribution", lambda name: SimpleNamespace(read_text=lambda _: json.dumps(origin)))
    hookbook("init", tmp_path / "team")
    workflow = yaml.safe_load((tmp_path / "team" / shipment.WORKFLOW_PATH).read_text())
    fallback = f" || '{source}'" if source else ""
    assert workflow["env"]["HOOKBOOK_SOURCE"] == "${{ vars.HOOKBOOK_SOURCE" + fallback + " }}"
    install = next(step["run"] for step in workflow["jobs"]["check"]["steps"] if "run" in step)
    assert install.startswith('pip install "${HOOKBOOK_SOURCE:?')
    assert f'pip install "{source or "${HOOKBOOK_SOURCE:?"}' in (tmp_path / "team/README.md").read_text()


@pytest.mark.traces("REQ-065-103")
@pytest.mark.parametrize(
    ("before", "after"),
    [
        (b"", b"/build/\n"),
        (b"/site/\r\n.venv", b"/site/\r\n.venv\r\n/build/\r\n"),
        (b"build\n", b"build\n"),
        (b"!/build/junit.xml\n", b"!/build/junit.xml\n"),
    ],
)
def test_the_results_of_pytest_are_kept_out_of_git(before, after):
    assert shipment.with_results_ignored(before) == after


@pytest.mark.traces("REQ-065-103")
def test_a_new_repository_ignores_build(shipped, tmp_path):
    hookbook("init", tmp_path / "team")
    assert "/build/" in (tmp_path / "team/.gitignore").read_text().split()


def test_plain_pytest_collects_the_examples_and_the_teams_tests_inside_another_project(shipped, tmp_path):
    hookbook("init", tmp_path / "team")
    repo = Repo(tmp_path / "team").write("../pytest.ini", "[pytest]\npython_files = other_*.py")
    repo.write("checks/test_a.py", "import lists.words\ndef test_it(): ...").write("hooks/lists/words.py", "")
    run_pytest(repo, "--collect-only")
    results = read_results(repo.root)
    assert results.files == {"checks/test_a.py": "collected", "hooks/guard.py": "collected"}

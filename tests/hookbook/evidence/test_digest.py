import os
from pathlib import Path

import pytest

from hookbook.evidence.digest import changed_files, code_digest
from support.repos import Repo

CODE = """
    hooks/guard.sh hooks/policy.toml hooks/policy.json hooks/lists/words.log hooks/skills/a/run.sh
    conftest.py pytest.ini .pytest.toml tox.ini cases.yaml .env docs/macros.py ignored/helper.py
    tests/data/a.md tests/data/app.log tests/data/.claude/settings.json tests/docs/a.txt tests/build/a.txt
    tests/fixture/pyproject.toml tests/data/report.xml
""".split()
NOT_CODE = """
    README.md docs/a.md docs/specs/reviewed.toml rulings/RUL-001-a.md manual/a.md .github/workflows/a.yml .git/HEAD
    build/a.txt site/index.html public/sitemap.xml.gz public/index.html env/pyvenv.cfg env/lib/a.py
    tests/__pycache__/a.pyc tests/.pytest_cache/CACHEDIR.TAG tests/.test_a.py.swp .coverage coverage.xml
    hooks/hooks.json hooks/.claude-plugin/plugin.json hooks/skills/a/SKILL.md run.log matrix.csv core.dump ignored/a.txt
""".split()


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path / "team")


def changes(repo, change):
    before = code_digest(repo.root)
    change()
    return changed_files(before, code_digest(repo.root))


@pytest.mark.traces("REQ-045-106", "REQ-045-107")
def test_what_is_code(repo):
    repo.write(".gitignore", "*.log\n*.dump\n/ignored/\n!\n[z-a]\n").write("mkdocs.yml", "docs_dir: manual\n")
    assert changes(repo, lambda: [repo.write(path, "[tool.hookbook]") for path in CODE + NOT_CODE]) == sorted(CODE)


@pytest.mark.traces("REQ-045-106")
@pytest.mark.parametrize("test", ["open('cases.json')", "glob('*.json')", "open(f'{name}.json')"])
def test_a_file_in_the_root_is_no_report_if_a_test_names_it(repo, test):
    repo.write("tests/test_a.py", test)
    assert changes(repo, lambda: repo.write("cases.json", "[]").write("matrix.csv", "")) == ["cases.json"]


@pytest.mark.traces("REQ-045-106")
def test_a_removal_a_mode_and_line_endings_are_changes(repo):
    file = repo.write("tests/data", "a\n").root / "tests/data"
    assert changes(repo, lambda: file.write_bytes(b"a\r\n")) == ["tests/data"]
    assert changes(repo, lambda: file.chmod(0o755)) == ["tests/data"]
    assert changes(repo, lambda: os.utime(file, (0, 0))) == []
    assert changes(repo, file.unlink) == ["tests/data"]


@pytest.mark.traces("REQ-045-106")
def test_data_behind_a_link_counts_and_a_loop_ends(repo):
    repo.write("../shared/a.txt", "1").write("tests/test_a.py", "")
    for name, target in {"data": "../../shared", "up": "../..", "self": ".", "knot": "knot", "gone": "x"}.items():
        (repo.root / "tests" / name).symlink_to(target)
    assert changes(repo, lambda: repo.write("../shared/a.txt", "2")) == ["tests/data/a.txt"]


def test_a_huge_file_and_a_pipe_are_not_read(repo):
    os.mkfifo(repo.root / "pipe")
    huge = repo.write("huge.bin", "").root / "huge.bin"
    os.truncate(huge, 2**38)
    assert changes(repo, lambda: os.utime(huge, (0, 0))) == ["huge.bin"]


def test_an_unreadable_file_does_no_harm(repo, monkeypatch):
    def refuse(file):
        raise PermissionError

    assert changes(repo, lambda: monkeypatch.setattr(Path, "read_bytes", refuse)) == ["pyproject.toml"]

import pytest

from support.cli import hookbook
from support.history import snapshot
from support.repos import Repo
from support.shipping import ship

pytestmark = pytest.mark.traces("REQ-065-005")

RECORD = ".hookbook-copies.json"


@pytest.fixture
def shipped(tmp_path, monkeypatch):
    return ship(tmp_path / "package", monkeypatch).write("hooks/hooklib/old.py", "OLD = 1\n")


@pytest.fixture
def team(shipped, tmp_path, monkeypatch):
    hookbook("init", tmp_path / "team")
    monkeypatch.chdir(tmp_path / "team")
    return Repo(tmp_path / "team")


def test_untouched_copies_follow_the_new_release(shipped, team):
    shipped.edit("hooks/guard.py", "Refuses deletions", "Stops deletions").write("hooks/hooklib/new.py", "NEW = 1\n")
    shipped.edit("docs/specs/001-guards.md", "refuse a", "stop a").write("hooks/policy.toml", "# Theirs.\n")
    (shipped.root / "hooks/hooklib/old.py").unlink()
    before = snapshot(team.root)
    assert "1 added, 1 removed, 2 updated" in hookbook("upgrade", "--dry-run").stdout
    assert snapshot(team.root) == before
    assert hookbook("upgrade").status == 0
    assert team.read("hooks/guard.py") == shipped.read("hooks/guard.py")
    assert snapshot(team.root / "hooks/hooklib") == snapshot(shipped.root / "hooks/hooklib")
    assert team.read("hooks/policy.toml") == "# Ours.\n"
    assert hookbook("check").status == 0
    assert "all up to date" in hookbook("upgrade").stdout
    team.edit("docs/specs/001-guards.md", "stop a", "undo a")
    assert (hookbook("upgrade").status, "REQ-001-001 is suspect" in hookbook("check").stdout) == (0, True)


@pytest.mark.traces("REQ-065-004")
def test_an_edited_copy_is_left_with_a_diff_until_it_is_restored(shipped, team):
    edited = team.edit("hooks/guard.py", "Look for rm", "Ours").read("hooks/guard.py")
    shipped.edit("hooks/guard.py", "REQ-001-001", "REQ-001-002")
    for _ in range(2):
        output = hookbook("upgrade").stdout
        assert "kept     hooks/guard.py: you edited it, and the shipped one has changed too" in output
        assert '-    """Ours."""\n+    """Look for rm."""' in output
        assert team.read("hooks/guard.py") == edited
    assert hookbook("check").status == 0  # though the requirement that it cites has gone
    hookbook("upgrade", "--restore", "hooks/guard.py")
    assert team.read("hooks/guard.py") == shipped.read("hooks/guard.py")


def test_what_the_team_deleted_wrote_or_still_uses_stays_so(shipped, team):
    (team.root / "hooks/guard.py").unlink()
    team.write("hooks/hooklib/new.py", "OURS = 1\n").write("hooks/hooklib/old.py", "OLD = 2\n")
    (shipped.write("hooks/hooklib/new.py", "NEW = 1\n").root / "hooks/hooklib/old.py").unlink()
    for _ in range(2):
        assert "3 kept" in hookbook("upgrade").stdout
    assert not (team.root / "hooks/guard.py").exists()
    assert (team.read("hooks/hooklib/new.py"), team.read("hooks/hooklib/old.py")) == ("OURS = 1\n", "OLD = 2\n")


def test_other_line_endings_are_no_edit(shipped, team):
    (team.root / "hooks/hooklib/old.py").write_bytes(b"OLD = 1\r\n")
    shipped.write("hooks/hooklib/old.py", "OLD = 2\n")
    hookbook("upgrade")
    assert team.read("hooks/hooklib/old.py") == "OLD = 2\n"


@pytest.mark.parametrize("started", ["empty", "by hand"])
def test_a_repository_without_the_shipped_hooks_gets_hooklib_alone(shipped, tmp_path, started):
    root = tmp_path / "team"
    hookbook("init", root, "--empty") if started == "empty" else Repo(root)
    assert hookbook("upgrade", "--root", root).status == 0
    assert ((root / "hooks/hooklib/old.py").exists(), (root / "hooks/guard.py").exists()) == (True, False)
    assert hookbook("check", "--root", root).status == 0


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"format": 1', '"format": 2', "newer hookbook"),
        ('"version": "', '"version": "9', "upgrade it first"),
        ('"files"', '<<<<<<< "files"', "cannot be read"),
        ('"hooks/guard.py"', '"../guard.py"', "not inside the repository"),
    ],
)
def test_a_record_that_cannot_be_trusted_changes_nothing(team, old, new, message):
    before = snapshot(team.edit(RECORD, old, new).root)
    assert message in hookbook("upgrade").stderr
    assert snapshot(team.root) == before

import re
import signal

import pytest

from hookbook.scaffold import upgrade
from support.cli import hookbook
from support.history import snapshot
from support.repos import Repo
from support.shipping import ship

RECORD = ".hookbook-copies.json"
MARK = "/hooks/hooklib/** linguist-generated gitlab-generated\n"


@pytest.fixture
def shipped(tmp_path, monkeypatch):
    return ship(tmp_path / "package", monkeypatch).write("hooks/hooklib/old.py", "OLD = 1\n")


@pytest.fixture
def team(shipped, tmp_path, monkeypatch):
    hookbook("init", tmp_path / "team")
    monkeypatch.chdir(tmp_path / "team")
    return Repo(tmp_path / "team")


@pytest.mark.traces("REQ-065-005")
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
    assert hookbook("upgrade").status == 0
    assert "REQ-001-001 is suspect" in hookbook("check").stdout


@pytest.mark.traces("REQ-065-005", "REQ-065-012")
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


@pytest.mark.traces("REQ-065-005")
def test_what_the_team_deleted_or_wrote_stays_so(shipped, team):
    (team.root / "hooks/guard.py").unlink()
    team.write("hooks/hooklib/new.py", "OURS = 1\n")
    shipped.write("hooks/hooklib/new.py", "NEW = 1\n")
    for _ in range(2):
        assert "2 kept" in hookbook("upgrade").stdout
    assert not (team.root / "hooks/guard.py").exists()
    assert team.read("hooks/hooklib/new.py") == "OURS = 1\n"


@pytest.mark.traces("REQ-065-005")
def test_a_ruling_that_is_no_longer_shipped_is_removed(shipped, tmp_path, monkeypatch):
    shipped.ruling("RUL-003").edit("docs/specs/001-guards.md", "refuse a", "refuse (RUL-003) a")
    hookbook("init", tmp_path / "team")
    monkeypatch.chdir(tmp_path / "team")
    shipped.edit("docs/specs/001-guards.md", " (RUL-003)", "")
    run = hookbook("upgrade")
    assert run.status == 0
    assert "removed  rulings/RUL-003" in run.stdout
    assert not list(tmp_path.glob("team/rulings/RUL-003*"))


@pytest.mark.traces("REQ-065-005")
def test_a_file_that_is_missing_from_hooklib_is_put_back(team):
    (team.root / "hooks/hooklib/old.py").unlink()
    assert "1 added" in hookbook("upgrade").stdout
    assert team.read("hooks/hooklib/old.py") == "OLD = 1\n"


def refused(team, *options):
    before = snapshot(team.root)
    run = hookbook("upgrade", *options)
    assert run.status == 1
    assert snapshot(team.root) == before
    return run.stderr


@pytest.mark.traces("REQ-065-051")
@pytest.mark.parametrize("options", [[], ["--dry-run"]])
def test_an_edited_hook_whose_example_would_fail_stops_the_upgrade(shipped, team, options):
    team.edit("hooks/guard.py", "Look for rm", "Ours")
    shipped.edit("hooks/hooklib/__init__.py", "found, instead)", "found)").edit(
        "hooks/guard.py", ', instead="Use `git rm`."', ""
    )
    message = refused(team, *options)
    assert f"{team.place('hooks/guard.py', 'blocks =')}: guard/delete/blocks[rm x]: the hook crashed" in message
    assert "To give up your edits, run `hookbook upgrade --restore hooks/guard.py`." in message
    assert hookbook("upgrade", "--restore", "hooks/guard.py").status == 0


@pytest.mark.traces("REQ-065-051")
@pytest.mark.parametrize(
    ("statement", "works"),
    [
        ("from hooklib.old import OLD", False),
        ("import hooklib.old", False),
        ("from hooklib import old", False),
        ("from hooklib.new import OLD", False),
        ("from hooklib.new import NEW", True),
        ("from hooklib import new, run", True),
        ("if TYPE_CHECKING: import hooklib.old", True),
        ("try: import hooklib.old\n    except ImportError: pass", True),
    ],
)
def test_an_import_that_no_example_reaches_is_checked_too(shipped, team, statement, works):
    team.write("hooks/own.py", team.read("hooks/guard.py").replace("[guard/", "[own/"))
    team.edit("hooks/own.py", "def decide", f"def rarely():\n    {statement}\n\n\ndef decide")
    team.edit("hooks/own.py", '["rm x"]', '[{ command = "rm x", expect = "deletes" }]')
    (shipped.write("hooks/hooklib/new.py", "NEW = 1\n").root / "hooks/hooklib/old.py").unlink()
    if works:
        assert hookbook("upgrade").status == 0
    else:
        assert f"{team.place('hooks/own.py', statement)}: hooklib no longer has" in refused(team)


@pytest.mark.traces("REQ-065-051")
def test_an_edit_of_a_module_that_has_moved_is_not_dropped_in_silence(shipped, team):
    team.write("hooks/hooklib/old.py", "OLD = 2\n")
    (shipped.root / "hooks/hooklib/old.py").rename(shipped.root / "hooks/hooklib/new.py")
    assert "hooks/hooklib/old.py:1: hooklib no longer has this file" in refused(team)
    assert hookbook("upgrade", "--restore", "hooks/hooklib/old.py").status == 0
    assert not (team.root / "hooks/hooklib/old.py").exists()


@pytest.mark.traces("REQ-065-051")
def test_a_hook_behind_a_relative_link_is_tried_too(shipped, team):
    team.edit("hooks/guard.py", "import sys", "import sys\nsys.path.insert(0, sys.argv[0][:-9]); import hooklib.old")
    (team.root / "hooks/guard.py").rename(team.root / "docs/guard.py")
    (team.root / "hooks/guard.py").symlink_to("../docs/guard.py")
    (team.root / "hooks/gone.txt").symlink_to("nowhere")
    (shipped.root / "hooks/hooklib/old.py").unlink()
    assert "hooklib no longer has `hooklib.old`" in refused(team)
    assert hookbook("upgrade", "--restore", "hooks/guard.py").status == 0


@pytest.mark.traces("REQ-065-051")
def test_an_edit_that_does_no_harm_is_not_blamed(shipped, team):
    team.write("hooks/hooklib/old.py", "OLD = 2\n").write("hooks/own.py", team.read("hooks/guard.py"))
    team.edit("hooks/own.py", "from hooklib", "import hooklib.older\nfrom hooklib")
    shipped.write("hooks/hooklib/new.py", "NEW = 1\n")
    message = refused(team)
    assert "In a hook of your own" in message
    assert "--restore" not in message


def test_ctrl_c_does_not_leave_half_an_upgrade(shipped, team, monkeypatch):
    shipped.write("hooks/hooklib/a.py", "A = 1\n").write("hooks/hooklib/z.py", "Z = 1\n")
    plan = upgrade.plan_upgrade(team.root)
    replace_file = upgrade.replace_file

    def interrupted(*arguments, **options):
        signal.raise_signal(signal.SIGINT)
        replace_file(*arguments, **options)

    monkeypatch.setattr(upgrade, "replace_file", interrupted)
    with pytest.raises(KeyboardInterrupt):
        upgrade.apply_upgrade(plan)
    assert upgrade.plan_upgrade(team.root).steps == []


@pytest.mark.traces("REQ-065-051")
def test_a_policy_that_the_new_hook_does_not_fit_stops_the_upgrade(shipped, team):
    team.write("hooks/policy.toml", '[hook.guard]\nverdicts.delete = "ask"\n')
    shipped.write("hooks/guard.py", shipped.read("hooks/guard.py").replace('"delete"', '"remove"'))
    message = refused(team)
    assert "hooks/policy.toml:2: guard has no rule `delete`" in message
    assert "Change hooks/policy.toml so that it fits" in message


@pytest.mark.traces("REQ-065-052")
@pytest.mark.parametrize(
    "owners", ['# owners = ["@web", "bot[ci]"]\n', '# owners = [\n#   "@web",\n# ]  # for now\n', "# owners = []\n", ""]
)
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_an_edit_of_the_owners_alone_is_carried_over(shipped, tmp_path, owners, ending):
    ours = '# owners = ["@platform"]\n'
    shipped.edit("hooks/guard.py", "# on =", f"{ours}# on =")
    hookbook("init", tmp_path / "team")
    script = tmp_path / "team/hooks/guard.py"
    script.write_text(script.read_text().replace(ours, owners), newline=ending)
    for summary in ("Stops deletions", "Bars deletions"):
        shipped.write("hooks/guard.py", re.sub(r"\w+ deletions", summary, shipped.read("hooks/guard.py")))
        assert "updated  hooks/guard.py: with your owners" in hookbook("upgrade", "--root", tmp_path / "team").stdout
        assert script.read_text() == shipped.read("hooks/guard.py").replace(ours, owners)
    assert "all up to date" in hookbook("upgrade", "--root", tmp_path / "team").stdout


@pytest.mark.traces("REQ-065-052")
def test_carried_owners_are_recognised_after_an_interrupted_upgrade(shipped, tmp_path):
    shipped.edit("hooks/guard.py", "# on =", '# owners = ["@platform"]\n# on =')
    hookbook("init", tmp_path / "team")
    team = Repo(tmp_path / "team").edit("hooks/guard.py", "@platform", "@web")
    old_record = team.read(RECORD)
    shipped.edit("hooks/guard.py", "Refuses deletions", "Stops deletions")
    hookbook("upgrade", "--root", team.root)
    assert "all up to date" in hookbook("upgrade", "--root", team.write(RECORD, old_record).root).stdout


@pytest.mark.traces("REQ-065-052")
def test_an_edit_beside_that_of_the_owners_keeps_the_hook(shipped, tmp_path):
    shipped.edit("hooks/guard.py", "# on =", '# owners = ["@platform"]\n# on =')
    hookbook("init", tmp_path / "team")
    team = Repo(tmp_path / "team").edit("hooks/guard.py", "@platform", "@web").edit("hooks/guard.py", "for rm", "out")
    assert "kept     hooks/guard.py" in hookbook("upgrade", "--root", team.root).stdout
    assert "Look out" in team.read("hooks/guard.py")


@pytest.mark.traces("REQ-065-053")
@pytest.mark.parametrize(
    ("before", "after"),
    [
        (None, MARK),
        ("*.png binary", f"*.png binary\n{MARK}"),
        ("hooks/hooklib/** -linguist-generated\n", "hooks/hooklib/** -linguist-generated\n"),
    ],
)
def test_hooklib_is_marked_as_generated_beside_the_team_s_attributes(team, before, after):
    assert team.read(".gitattributes") == MARK
    (team.root / ".gitattributes").unlink()
    if before:
        team.write(".gitattributes", before)
    hookbook("upgrade")
    assert team.read(".gitattributes") == after


@pytest.mark.traces("REQ-065-005")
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
    assert (root / "hooks/hooklib/old.py").exists()
    assert not (root / "hooks/guard.py").exists()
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

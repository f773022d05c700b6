import pytest

from support.repos import HEADER, Repo

LAUNCHED = "launcher = true\n" + HEADER
REFUSES = 'echo "[sh/delete] No." >&2; exit 2\n'


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path).guard()


@pytest.mark.traces("REQ-056-363")
def test_an_older_hooklib_has_no_launcher(repo):
    [finding] = repo.hook("sh.sh", LAUNCHED, REFUSES).findings()
    assert "hookbook upgrade" in finding


@pytest.mark.traces("REQ-056-363")
def test_a_hook_built_on_hooklib_takes_no_launcher(repo):
    [finding] = repo.hook("guard.py", LAUNCHED).findings()
    assert "needs no launcher" in finding


@pytest.mark.traces("REQ-056-363")
def test_rules_that_the_launcher_cannot_tell_apart_are_reported(repo):
    header = LAUNCHED.replace('["rm x"]', '[{ command = "rm x", expect = "Blocked" }]')
    header += '[[rule]]\nid = "sudo"\nsummary = "No sudo."\nblocks = [{ command = "sudo x", expect = "Blocked: sudo" }]'
    [finding] = repo.write("hooks/hooklib/runtime/launcher.py", "").hook("sh.sh", header, "exit 2\n").findings()
    assert "cannot tell `delete` from `sudo`" in finding


def test_sync_writes_the_launcher_only_where_a_hook_needs_it(repo):
    launcher = repo.write("hooks/hooklib/runtime/launcher.py", "").sync().root / "hooks/.launch.py"
    assert not launcher.exists()
    repo.hook("sh.sh", LAUNCHED, REFUSES).sync()
    assert launcher.is_file()

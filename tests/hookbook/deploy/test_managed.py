import os

import pytest

from support.deployments import snapshot

pytestmark = pytest.mark.usefixtures("unproven")


@pytest.fixture
def output(tmp_path):
    return tmp_path / "output"


def write(team, output, *options):
    return team.run("deploy", "--scope", "managed", "--output", output, *options)


@pytest.mark.traces("REQ-030-282", "REQ-030-283")
def test_the_files_name_the_managed_folder_and_are_open_to_all(team, output, home):
    mask = os.umask(0o077)
    try:
        assert write(team, output).status == 0
    finally:
        os.umask(mask)
    assert team.scripts(output / "managed-settings.d/team.json") == [home / "managed/hooks/team/guard.py"]
    assert {path.stat().st_mode & 0o066 for path in output.rglob("*")} == {0o044}
    assert snapshot(home) == {}


@pytest.mark.traces("REQ-030-283")
@pytest.mark.parametrize("path", ["managed-settings.d/team.json", "hooks/team/guard.py", "hooks/team/notes.txt"])
def test_a_file_of_the_administrators_is_not_replaced(team, output, path):
    write(team, output)
    (output / path).write_text("{}")
    before = snapshot(output)
    assert "hookbook did not write" in write(team, output).stderr
    assert snapshot(output) == before


@pytest.mark.traces("REQ-030-282")
def test_a_second_run_keeps_the_choice_and_leaves_a_stand_in(team, output):
    write(team.add("other"), output)
    write(team, output, "--without", "other")
    assert (output / "hooks/team/other.py").read_text() == ""
    assert write(team, output).status == 0
    assert team.names(output / "managed-settings.d/team.json") == ["guard"]


@pytest.mark.traces("REQ-030-284")
def test_status_reports_a_managed_set(team, home):
    write(team, home / "managed")
    team.write_settings({"disableAllHooks": True})
    [row] = team.ok("status", "--format", "json").json["hooks"]
    assert row["scope"] == "managed"
    assert row["live"] is True
    team.repo.edit("hooks/guard.py", "No.", "Never.")
    assert "have an administrator distribute" in team.run("status").stdout
    assert "ask whoever manages this machine" in team.ok("deploy").stderr


@pytest.mark.parametrize(
    "options", [["--scope", "managed"], ["--output", "x"], ["--scope", "managed", "--output", "x", "--plugin"]]
)
def test_options_that_do_not_go_together(team, options):
    assert team.run("deploy", *options).status == 2

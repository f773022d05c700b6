"""Whether a hook that loads also works, under the team's policy."""

import os
import time

import pytest

from support.repos import GUARD, HEADER

TWO_RULES = (
    HEADER
    + """
[[rule]]
id = "long"
summary = "A long command is put to the user."
asks = ["a long command"]

[settings.longest]
summary = "How many characters are fine."
default = 10
"""
)
LONG = 'return ask("long", "it is long.") if len(event.command) / settings["longest"] > 1 else None'


def status_under(team, policy):
    body = GUARD.replace("import deny", "import ask, deny").replace("return None", LONG)
    team.repo.guard().hook("guard.py", TWO_RULES, body).hooklib().write("hooks/policy.toml", f"[hook.guard]\n{policy}")
    team.ok("deploy")
    return team.run("status", "--format", "json").json


@pytest.mark.traces("REQ-030-169")
def test_a_hook_that_crashes_under_the_teams_settings_is_not_live(team, unproven):
    report = status_under(team, "settings.longest = 0")
    assert report["hooks"][0]["live"] is False
    assert ["ZeroDivisionError" in problem["cause"] for problem in report["problems"]] == [True]


@pytest.mark.traces("REQ-030-169")
@pytest.mark.parametrize(
    ("policy", "overridden"),
    [
        ('verdicts = { delete = "off", long = "deny" }', {"delete": "passthrough", "long": "deny"}),
        ("settings.longest = 99", {"long": "passthrough"}),
    ],
)
def test_what_the_policy_changes_is_shown_and_is_no_problem(team, unproven, policy, overridden):
    report = status_under(team, policy)
    assert report["hooks"][0]["live"] is True
    assert report["hooks"][0]["overridden"] == overridden
    assert report["problems"] == []


@pytest.mark.traces("REQ-055-603")
@pytest.mark.parametrize(("is_there", "live"), [(True, False), (False, True)])
def test_a_hook_is_tried_under_the_overrides_of_this_folder(team, unproven, home, monkeypatch, is_there, live):
    (folder := home / ("project" if is_there else "shop")).mkdir(exist_ok=True)
    monkeypatch.chdir(folder)
    # `~/project` is also where an example runs, in its own home.
    projects = folder if is_there else "~/project"
    report = status_under(team, f'[[override]]\nprojects = ["{projects}"]\nhook.guard.settings.longest = 0')
    assert report["hooks"][0]["live"] is live


@pytest.mark.traces("REQ-030-169")
def test_a_rule_that_is_off_does_not_excuse_a_hook_that_is_broken(team, unproven):
    team.repo.guard().hooklib().write("hooks/policy.toml", '[hook.guard]\nverdicts.delete = "off"')
    team.repo.edit("hooks/guard.py", '"rm "', '"never"')
    team.ok("deploy")
    assert team.run("status", "--format", "json").json["hooks"][0]["live"] is False


@pytest.mark.traces("REQ-030-172")
@pytest.mark.parametrize(("body", "live"), [("", None), ("exit 1", False)])
def test_examples_that_an_empty_script_passes_do_not_make_a_hook_live(team, unproven, body, live):
    team.repo.hook("watch.sh", HEADER.replace('"block"', '"observe"').replace('blocks = ["rm x"]', ""), body)
    team.ok("deploy", "--only", "watch")
    report = team.run("status", "--format", "json").json
    assert report["hooks"][1]["live"] is live
    assert len(report["problems"]) == (0 if live is None else 1)


@pytest.fixture
def error(team, unproven):
    """The mark of an internal error that the second of two deployments had."""
    team.ok("deploy")
    team.repo.edit("hooks/guard.py", "No.", "Never.")
    team.ok("deploy")
    mark = team.config / "hookbook/team/guard.error"
    team.write_settings(b"KeyError at guard.py:3\n", mark)
    return mark


@pytest.mark.traces("REQ-030-170")
def test_an_internal_error_is_a_problem_for_a_day(team, error, monkeypatch):
    assert "had an internal error in the last 24 hours" in team.run("status").stdout
    tomorrow = time.time() + 25 * 3600
    monkeypatch.setattr("time.time", lambda: tomorrow)
    assert "Last internal error of guard" in team.ok("status").stdout


@pytest.mark.traces("REQ-030-170")
def test_an_internal_error_of_a_deployment_that_was_rolled_back_is_none(team, error):
    [earlier] = team.config.glob("hooks/.team/*/guard.py")
    os.utime(earlier, (0, 0))
    os.utime(error, (time.time() - 60,) * 2)
    team.ok("rollback")
    team.repo.edit("hooks/guard.py", "Never.", "No.")
    assert "No problems" in team.run("status").stdout

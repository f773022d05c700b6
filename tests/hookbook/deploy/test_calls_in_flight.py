"""A deploy lands while a hook's call is running. The script itself makes it land, just before it opens a file."""

import itertools
import json
import os
import subprocess
import time

import pytest

from hookbook.deploy.store.record import read_record
from hookbook.deploy.store.switch import previous_folder
from support.repos import HEADER

pytestmark = pytest.mark.traces("REQ-030-194")

SCRIPT = """\
import os
import sys

FOLDER, opened = os.path.dirname(__file__), []


def deploy_at_step(event, arguments):
    if event == "open" and str(arguments[0]).startswith(FOLDER) and os.path.exists(os.environ["NEXT"]):
        opened.append(arguments[0])
        if len(opened) == int(os.environ["STEP"]):
            os.rename(FOLDER, FOLDER + ".old")
            os.rename(os.environ["NEXT"], FOLDER)


sys.addaudithook(deploy_at_step)
sys.path.insert(0, FOLDER)
# before hooklib
from hooklib import deny, run
from hooklib.early import EARLY
from helper_one import HELPER


def decide(event, settings):
    from hooklib.late import LATE

    return deny("delete", f"one {EARLY} {HELPER} {settings['version']} {LATE} {sys.flags.isolated} {event.command}")


run(decide)
"""
SETTINGS = 'files = ["helper_one.py"]\nsettings.version = { summary = "Which.", default = "one" }\n'
EVENT = json.dumps({"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": "rm"}})
OLD, NEW = (f"{version} {version} {version} {version} {version} 1 rm" for version in ("one", "two"))


def deploy(team, version, script=SCRIPT):
    (team.repo.root / "hooks/helper_one.py").unlink(missing_ok=True)
    header, script = (text.replace("_one", f"_{version}") for text in (SETTINGS, script))
    team.repo.hook("guard.py", header.replace('"one', f'"{version}') + HEADER, script.replace('"one', f'"{version}'))
    for module, name in {f"helper_{version}": "HELPER", "hooklib/early": "EARLY", "hooklib/late": "LATE"}.items():
        team.repo.write(f"hooks/{module}.py", f"{name} = {version!r}")
    team.ok("deploy")


def two_deployments(team, script=SCRIPT):
    """Leaves the first in place, and returns the folder of the second."""
    team.repo.hooklib()
    deploy(team, "one", script)
    deploy(team, "two", script)
    team.ok("rollback")
    # Python takes two sources of one size and one second for the same, and real deploys are further apart.
    for source in team.folder.rglob("*.py"):
        os.utime(source, (0, 0))
    return previous_folder(team.folder, read_record(team.folder))


def call(team, following, step):
    """What the hook prints. None if the call ended before that step."""
    [handler] = team.handlers()
    time.sleep(0.07)  # so that the folder is plainly older than the call
    argv, environment = [handler["command"], *handler["args"]], {"NEXT": str(following), "STEP": str(step)}
    done = subprocess.run(argv, input=EVENT, env=environment, capture_output=True, text=True)
    assert done.stderr == ""
    assert done.returncode == 0
    if following.exists():
        assert OLD in done.stdout
        return None
    team.folder.rename(following)
    team.folder.with_suffix(".old").rename(team.folder)
    return done.stdout


def test_a_deploy_at_any_step_gives_the_answer_of_one_deployment(team, unproven):
    following = two_deployments(team)
    answers = list(
        itertools.takewhile(lambda answer: answer is not None, (call(team, following, n) for n in itertools.count(1)))
    )
    assert len(answers) > 10
    assert [answer for answer in answers if NEW not in answer] == []


def test_a_hook_that_the_deploy_removes_does_not_block_the_call(team, unproven):
    following = two_deployments(team)
    (following / "guard.py").unlink()
    assert call(team, following, 1) == ""


def test_a_script_that_has_read_the_event_itself_is_not_started_again_without_it(team, unproven):
    script = SCRIPT.replace("# before hooklib", "event = input()").replace("from helper_one import HELPER", "")
    following = two_deployments(team, script.replace("run(decide)", "print(event)"))
    assert call(team, following, 1) == EVENT + "\n"

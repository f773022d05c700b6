"""A command runs in a forked process, which is killed, or finds the disk full, at its first file operation, then at
its second, and so on."""

import errno
import itertools
import os
import resource
import shutil
import signal
import sys
from contextlib import suppress

import pytest

from hookbook import HookbookError
from hookbook.deploy.bundle import Source
from hookbook.deploy.install import Options, deploy
from hookbook.deploy.layout import locate
from hookbook.deploy.removal import rollback, undeploy
from support.deployments import THEIRS

pytestmark = [pytest.mark.traces("REQ-030-006"), pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")]

CHANGES = {"os.chmod", "os.mkdir", "os.remove", "os.rename", "os.rmdir", "os.symlink", "ctypes.dlopen"}
FINISHED, STOPPED, CRASHED = 0, 1, 2


def forked(work):
    if (child := os.fork()) == 0:
        try:
            os._exit(work())
        finally:
            os._exit(CRASHED)
    return child


def wait(child):
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


def interrupted(command, step, fault):
    steps = itertools.count()

    def audit(event, arguments):
        writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
        # Most of these calls find nothing to do, and a kill there is the same as one at the next.
        idle = (event == "os.mkdir" and os.path.isdir(arguments[0])) or (
            event == "os.remove" and os.path.isabs(arguments[0]) and not os.path.lexists(arguments[0])
        )
        can_fail = fault == "kill" or event not in ("os.remove", "os.rmdir", "os.chmod", "ctypes.dlopen")
        if (writes or event in CHANGES) and can_fail and not idle and next(steps) == step:
            if fault == "kill":
                os._exit(STOPPED)
            raise OSError(errno.ENOSPC, "No space left on device")

    sys.addaudithook(audit)
    with suppress(OSError, HookbookError):
        command()
    return FINISHED if next(steps) <= step else STOPPED


def registered(team):
    """The text of each registered script and of the policy beside it."""
    return {script.name: (script.read_text(), (script.parent / "policy.json").read_text()) for script in team.scripts()}


def shape(team):
    """What a later command has to make sense of, whatever the half-filled folders hold."""
    names = [
        path.name.partition("-")[0] for pattern in ("*", "*/*", "hooks/.team/*") for path in team.config.glob(pattern)
    ]
    return *sorted(names), *(script.parent.name[:6] for script in team.scripts())


def first(team):
    return "deploy"


def upgrade(team):
    team.ok("deploy")
    team.repo.edit("hooks/guard.py", "No.", "Never.")
    return "deploy"


def other_hooks(team):
    upgrade(team.add("old"))
    (team.repo.root / "hooks/old.py").unlink()
    team.add("new")
    return "deploy"


def back(team):
    team.ok(other_hooks(team))
    return "rollback"


def away(team):
    team.ok("deploy")
    return "undeploy"


@pytest.mark.parametrize(
    ("prepare", "fault", "can_exchange"),
    [
        (first, "kill", True),
        (upgrade, "kill", False),
        (other_hooks, "kill", True),
        (upgrade, "full disk", True),
        (back, "full disk", True),
        (away, "kill", True),
    ],
)
def test_one_whole_set_is_registered_at_every_step(team, unproven, monkeypatch, prepare, fault, can_exchange):
    if not can_exchange:
        monkeypatch.setattr("hookbook.deploy.files.exchange", lambda *_: False)
    team.write_settings({"hooks": {"PreToolUse": [THEIRS]}})
    name, old = prepare(team), registered(team)
    source, layout = Source.at(team.repo.root), locate("team")
    command = {
        "deploy": lambda: deploy(source, layout, Options()),
        "rollback": lambda: rollback(layout),
        "undeploy": lambda: undeploy(layout),
    }[name]
    start = shutil.copytree(team.config, team.config.with_name("start"), symlinks=True)
    command()
    new, final = registered(team), team.settings.read_bytes()
    seen, recovered = [], set()
    for step in itertools.count():
        shutil.rmtree(team.config)
        shutil.copytree(start, team.config, symlinks=True)
        status = wait(forked(lambda step=step: interrupted(command, step, fault)))
        assert status != CRASHED, step
        seen.append([old, new].index(registered(team)))
        assert "keep me" in team.settings.read_text()
        if status == FINISHED:
            break
        if name != "rollback" and shape(team) not in recovered:
            recovered.add(shape(team))
            command()
            assert (registered(team), team.settings.read_bytes()) == (new, final), step
            assert not list(team.config.glob("hooks/.team/bridge-*"))
    assert (seen[0], seen[-1]) == (0, 1)


def test_a_write_that_is_cut_short_leaves_the_settings_whole(team, unproven):
    before = team.write_settings({"padding": "x" * 20_000})

    def cut_short():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(before) + 10, len(before) + 10))
        return team.run("deploy").status

    assert (wait(forked(cut_short)), team.settings.read_bytes()) == (1, before)
    assert not list(team.config.glob(".settings*"))


def test_deploys_at_once_take_turns(team):
    team.add("other").add("third")
    choices = ["guard", "other", "third", "guard,third"]
    children = [forked(lambda only=only: team.run("deploy", "--only", only).status) for only in choices]
    assert [wait(child) for child in children] == [0] * len(choices)
    assert ",".join(team.names()) in choices
    team.ok("status")

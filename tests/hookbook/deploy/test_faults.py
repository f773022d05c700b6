"""A command runs in a forked process, which stops before each of its file operations.

What the disk holds then is what a kill there would leave. For a full disk, that operation fails. For a rival,
another program writes to the settings first.
"""

import errno
import itertools
import json
import os
import pickle
import re
import resource
import shutil
import signal
import sys
from contextlib import suppress

import pytest

from hookbook import HookbookError
from hookbook.catalog.load import Source
from hookbook.deploy.install import Options, deploy
from hookbook.deploy.layout import locate
from hookbook.deploy.removal import rollback, undeploy
from support.deployments import THEIRS

pytestmark = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")

NEED_SPACE = {"os.mkdir", "os.rename", "os.symlink"}
CHANGES = {*NEED_SPACE, "os.chmod", "os.remove", "os.rmdir", "ctypes.dlopen"}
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


def before_each_change(action, events):
    """Call `action` before each of this process's file operations, but not before those of `action` itself."""
    acting = False

    def audit(event, arguments):
        nonlocal acting
        if acting or not (event in events or (event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR))):
            return
        if event == "os.mkdir" and os.path.isdir(arguments[0]):
            return
        acting = True
        try:
            action(event, arguments[0])
        finally:
            acting = False

    sys.addaudithook(audit)


def on_a_full_disk(command, step):
    steps = itertools.count()

    def fail(*_):
        if next(steps) == step:
            raise OSError(errno.ENOSPC, "No space left on device")

    before_each_change(fail, NEED_SPACE)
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


class Trial:
    """A command, with the states before and after it."""

    def __init__(self, team, prepare):
        team.write_settings({"hooks": {"PreToolUse": [THEIRS]}})
        self.team, self.name, self.old = team, prepare(team), registered(team)
        self.told = team.config / "told"  # stands for the message of a rollback that has succeeded
        source, layout = Source.at(team.repo.root), locate("team", client_name=team.client)
        self.command = {
            "deploy": lambda: deploy(source, layout, Options()),
            "rollback": lambda: rollback(layout, lambda lines: self.told.touch()),
            "undeploy": lambda: undeploy(layout),
        }[self.name]
        self.start = self.save("start")
        self.command()
        self.new, self.final = registered(team), team.settings.read_bytes()
        self.restore(self.start)

    def save(self, name):
        return shutil.copytree(self.team.config, self.team.config.with_name(name), symlinks=True)

    def restore(self, saved):
        shutil.rmtree(self.team.config)
        shutil.copytree(saved, self.team.config, symlinks=True)

    def progress(self):
        """0 while the old set is registered and 1 for the new one; anything else fails."""
        assert "keep me" in self.team.settings.read_text()
        return [self.old, self.new].index(registered(self.team))

    def finish(self):
        if not self.told.exists():
            self.command()
            assert registered(self.team) == self.new
            assert self.team.settings.read_bytes() == self.final
            assert not list(self.team.config.glob("hooks/.team/bridge-*"))


@pytest.mark.traces("REQ-030-006", "REQ-030-181")
@pytest.mark.parametrize(
    ("prepare", "can_exchange"),
    [(first, True), (upgrade, False), (other_hooks, True), (back, True), (back, False), (away, True)],
)
def test_a_kill_at_any_step_leaves_one_whole_set(team, unproven, monkeypatch, tmp_path, prepare, can_exchange):
    if not can_exchange:
        monkeypatch.setattr("hookbook.deploy.renames._rename", lambda *_: False)
    trial, seen, saved = Trial(team, prepare), [], {}

    def look(*_):
        try:
            seen.append(trial.progress())
        except Exception as error:  # The command must not get to handle it.
            seen.append(repr(error))
        if (state := shape(team)) not in saved:
            saved[state] = trial.save(f"step-{len(seen)}")

    def watched():
        with open(tmp_path / "report", "wb") as report:
            before_each_change(look, CHANGES)
            trial.command()
            look()
            pickle.dump((seen, saved), report)
        return FINISHED

    assert wait(forked(watched)) == FINISHED
    steps, states = pickle.loads((tmp_path / "report").read_bytes())
    assert steps[0] == 0
    assert set(steps) == {0, 1}
    assert steps[-1] == 1
    for state in states.values():
        trial.restore(state)
        was_told = trial.told.exists()
        trial.finish()
        if trial.name == "rollback" and not was_told:
            trial.command()
            assert registered(team) == trial.old, "a finished rollback can still be undone"


@pytest.mark.traces("REQ-080-521")
def test_that_holds_for_another_client_too(team, unproven, monkeypatch, tmp_path):
    test_a_kill_at_any_step_leaves_one_whole_set(team.using_codex(), unproven, monkeypatch, tmp_path, other_hooks, True)


@pytest.mark.traces("REQ-030-181")
def test_a_deploy_supersedes_an_unfinished_rollback(team, unproven):
    back(team)
    with pytest.raises(KeyboardInterrupt):
        rollback(locate("team"), interrupt)
    team.ok("deploy")
    team.ok("rollback")
    team.ok("rollback")
    assert team.names() == ["guard", "new"]


def interrupt(*_):
    raise KeyboardInterrupt


@pytest.mark.traces("REQ-030-180")
@pytest.mark.parametrize("in_place", [False, True])
@pytest.mark.parametrize("prepare", [first, other_hooks, back, away])
def test_a_rival_s_write_before_any_step_survives(team, unproven, tmp_path, prepare, in_place):
    trial, moments = Trial(team, prepare), set()

    def write(event, path):
        if (moment := (event, str(path), *team.scripts())) in moments:
            return  # A rival who never pauses would keep the command from ever finishing.
        moments.add(moment)
        settings = json.loads(team.settings.read_bytes())
        settings["hooks"]["PreToolUse"].append({"hooks": [{"type": "command", "command": f"rival {len(moments)}"}]})
        team.write_settings(settings, team.settings if in_place else tmp_path / "next")
        if not in_place:
            (tmp_path / "next").replace(team.settings)

    def disturbed():
        with open(tmp_path / "count", "w") as count:
            before_each_change(write, CHANGES)
            trial.command()
            count.write(str(len(moments)))
        return FINISHED

    assert wait(forked(disturbed)) == FINISHED
    kept = sorted(map(int, re.findall(r"rival (\d+)", team.settings.read_text())))
    assert kept == list(range(1, int((tmp_path / "count").read_text()) + 1))
    assert trial.progress() == 1


@pytest.mark.traces("REQ-030-006")
@pytest.mark.parametrize("prepare", [upgrade, back])
def test_a_full_disk_at_any_step_leaves_one_whole_set(team, unproven, prepare):
    trial, seen, finished = Trial(team, prepare), [], set()
    for step in itertools.count():
        status = wait(forked(lambda step=step: on_a_full_disk(trial.command, step)))
        assert status != CRASHED, step
        seen.append(trial.progress())
        if status == FINISHED:
            break
        if (state := shape(team)) not in finished:
            finished.add(state)
            trial.finish()
        trial.restore(trial.start)
    assert seen[0] == 0
    assert seen[-1] == 1


def no_space(*_, **__):
    raise OSError(errno.ENOSPC, "No space left on device")


def test_a_full_disk_is_named_and_no_half_copy_stays(team, unproven, monkeypatch):
    other_hooks(team)
    with monkeypatch.context() as patch:
        patch.setattr("shutil.copyfile", no_space)
        [line] = team.run("deploy").stderr.splitlines()
    assert line.count("No space left") == 1
    assert list(team.config.glob("hooks/.team/bridge-*")) == []
    monkeypatch.setattr("pathlib.Path.write_bytes", no_space)
    assert f"{team.config}/hooks: No space left on device; nothing was deployed" in team.run("deploy").stderr


@pytest.mark.traces("REQ-030-006")
def test_bytecode_that_is_cut_short_is_never_deployed(team):
    """No example imports the module, so only a later call would have failed."""
    team.repo.write("hooks/hooklib/rare.py", "TEXT = [" + "len(''), " * 2000 + "]")

    def cut_short():
        resource.setrlimit(resource.RLIMIT_FSIZE, (30_000, 30_000))
        return STOPPED if "cannot compile" in team.run("deploy").stderr else FINISHED

    assert wait(forked(cut_short)) == STOPPED
    assert team.names() == []


@pytest.mark.traces("REQ-030-006")
def test_a_write_that_is_cut_short_leaves_the_settings_whole(team, unproven):
    before = team.write_settings({"padding": "x" * 20_000})

    def cut_short():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(before) + 10, len(before) + 10))
        return team.run("deploy").status

    assert wait(forked(cut_short)) == 1
    assert team.settings.read_bytes() == before
    assert not list(team.config.glob(".settings*"))


@pytest.mark.traces("REQ-030-006")
def test_deploys_at_once_take_turns(team):
    team.add("other").add("third")
    choices = ["guard", "other", "third", "guard,third"]
    children = [forked(lambda only=only: team.run("deploy", "--only", only).status) for only in choices]
    assert [wait(child) for child in children] == [0] * len(choices)
    assert ",".join(team.names()) in choices
    team.ok("status")

"""Runs the shipped hooks and their analysis in process. No command is ever executed."""

import os
from pathlib import Path
from unittest import mock

from hooklib import Event
from hooklib.model.effects import Hazard
from hooklib.runtime.introspect import judge

HOOKS = Path(__file__).resolve().parents[2] / "hooks"
HOME = "/home/dev"
PROJECT = "/home/dev/project"
HAZARDS = [kind for name, kind in vars(Hazard).items() if name.isupper()]


def _places(home, project):
    places = {"HOME": str(home), "CLAUDE_PROJECT_DIR": str(project), "CLAUDE_CONFIG_DIR": f"{home}/.claude"}
    return mock.patch.dict(os.environ, places)


def payload(command, cwd=PROJECT):
    return {"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": command}, "cwd": str(cwd)}


def effects(command, cwd=PROJECT, home=HOME):
    with _places(home, cwd):
        found = Event(payload(command, cwd)).effects
    if found.error:
        raise found.error
    return found


def answer_to(event, hook, home=HOME):
    with _places(home, event["cwd"]):
        [answer] = judge([str(HOOKS / f"{hook}.py")], {**event, "hookbook_probe": "defaults"})
    assert answer["verdict"] != "error", answer["reason"]
    assert not answer["error"]
    return answer


def answer(command, hook="bash_authorize", cwd=PROJECT, home=HOME):
    """A dict with the `verdict`, the `rule` and the `reason`."""
    return answer_to(payload(command, cwd), hook, home)


def verdict(command, hook="bash_authorize", cwd=PROJECT, home=HOME):
    return answer(command, hook, cwd, home)["verdict"]

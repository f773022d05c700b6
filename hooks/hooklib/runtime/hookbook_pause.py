"""Switch a hook or one of its rules off for a while, or on again.

`hookbook pause` runs this script. Someone who has only the plugin runs it with python3.
"""

from __future__ import annotations

import argparse
import fcntl
import glob
import json
import os
import re
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from typing import Any, NoReturn

if __name__ == "__main__":
    sys.path.insert(0, os.path.realpath(__file__).removesuffix("/hooklib/runtime/hookbook_pause.py"))

from hooklib.model.decision import PAUSE_GUARD
from hooklib.model.tags import traces
from hooklib.runtime import FOLDER
from hooklib.runtime.activity import pause_file
from hooklib.runtime.pauses import LONGEST, read_pauses, write_pauses

_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 24 * 3600}
_PART = r"(\d{1,9}(?:\.\d+)?) ?(s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:ours?|rs?)?|d(?:ays?)?) ?"


class Copy:
    """A deployed copy of a set."""

    def __init__(self, folder: str) -> None:
        self.folder = folder
        with open(f"{folder}/policy.json", encoding="utf-8") as file:
            self.policy: dict[str, Any] = json.load(file)
        self.file = pause_file(folder, self.policy["name"])
        self.hooks = {name: entry for name, entry in self.policy["hooks"].items() if self._holds(name)}

    def __str__(self) -> str:
        return f"{self.policy['name']} ({self.folder})"

    def _holds(self, hook: str) -> bool:
        """The policy also lists the hooks that a deploy left out."""
        start = f"{self.folder}/{hook}"
        return os.path.isfile(start) or bool(glob.glob(f"{glob.escape(start)}.*"))

    @property
    def names(self) -> list[str]:
        rules = (f"{hook}/{rule}" for hook, entry in self.hooks.items() for rule in entry.get("rules", ()))
        return [*self.hooks, *rules]

    def obstacle(self, name: str) -> str:
        """Why this copy's hook would not obey a pause."""
        hook = name.partition("/")[0]
        if self.hooks[hook].get("locked"):
            return "the team's policy locks this hook"
        if "rules" in self.hooks[hook]:
            return ""
        if os.path.exists(f"{self.folder}/{hook}.hook.toml"):
            return "the hook has no script, and the client runs its handler by itself"
        if os.path.exists(f"{self.folder}/hooklib") and not os.path.exists(f"{self.folder}/hooklib/runtime/pauses.py"):
            return "its hooklib is older than pauses; run `hookbook upgrade` in its repository, and deploy again"
        return "the hook is not built on hooklib; put `launcher = true` in its header, and deploy again"

    def pauses(self) -> dict[str, float]:
        return read_pauses(self.file, self.policy)

    @contextmanager
    def changing(self) -> Iterator[dict[str, float]]:
        """The pauses, which are stored afterwards. Two commands at once take turns."""
        lock = os.open(f"{self.folder}/..", os.O_RDONLY)
        try:
            fcntl.flock(lock, fcntl.LOCK_EX)
            pauses = self.pauses()
            yield pauses
            write_pauses(self.file, pauses)
        finally:
            os.close(lock)


@traces(spec="056", story="US-361", reqs=["REQ-056-370", "REQ-056-372", "REQ-056-376", "REQ-056-377"])
def pause(copies: list[Copy], name: str, seconds: float) -> int:
    hook, _, rule = name.partition("/")
    if rule == PAUSE_GUARD:
        _refuse(f"{name} keeps the agent from pausing, so it cannot be paused", 1)
    # Where a hook cannot be paused its rules are not listed, and the obstacle is the better answer.
    concerned = [copy for copy in copies if name in copy.names or (hook in copy.hooks and copy.obstacle(name))]
    if not concerned:
        _refuse_unknown(copies, name)
    end, status = time.time() + seconds, 0
    for copy in concerned:
        if why := copy.obstacle(name) or _store(copy, name, end):
            print(f"hookbook: {name} cannot be paused in {copy}: {why}", file=sys.stderr)
            status = 1
        else:
            print(f"Paused {name} in {copy} until {_clock(end)}.")
    return status


def _store(copy: Copy, name: str, end: float) -> str:
    try:
        with copy.changing() as pauses:
            pauses[name] = end
    except OSError as error:
        return f"cannot write {os.path.normpath(error.filename or copy.file)}: {error.strerror}"
    return "" if name in copy.pauses() or end < time.time() else "this file system does not keep a file's identity"


@traces(spec="056", story="US-361", reqs=["REQ-056-378"])
def resume(copies: list[Copy], name: str) -> int:
    """Without a name every pause ends. A hook's name ends those of its rules too."""
    has_ended_any = False
    for copy in (each for each in copies if os.path.lexists(each.file)):
        with copy.changing() as pauses:
            ended = [each for each in pauses if name in ("", each, each.partition("/")[0])]
            for each in ended:
                del pauses[each]
        for each in ended:
            print(f"Resumed {each} in {copy}.")
        has_ended_any = has_ended_any or bool(ended)
        if (hook := name.partition("/")[0]) in pauses:
            _refuse(f"all of {hook} is paused, and so is this rule; resume {hook}", 1)
    if not has_ended_any:
        if name and not any(name in copy.names for copy in copies):
            _refuse_unknown(copies, name)
        print(f"{name} is not paused." if name else "Nothing is paused.")
    return 0


@traces(spec="056", story="US-361", reqs=["REQ-056-371"])
def duration(text: str) -> float:
    """The seconds in `90s`, `30m`, `1h30m` or `1d`."""
    spelt = text.strip().lower()
    if not re.fullmatch(f"(?:{_PART})+", spelt):
        _refuse(f"`{text}` is no length of time; write it with its unit, as in --for 30m or --for 2h")
    seconds = sum(float(number) * _SECONDS[unit[0]] for number, unit in re.findall(_PART, spelt))
    if not 0 < seconds <= LONGEST:
        _refuse(f"a pause lasts more than no time and a day at most, so not {text}; for longer, change the policy")
    return seconds


def _unlabelled(text: str) -> str:
    """A refusal's `[hook/rule]` can be pasted as it is."""
    return text.strip().removeprefix("[").removesuffix("]")


def _clock(moment: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(moment))


def _refuse_unknown(copies: list[Copy], name: str) -> NoReturn:
    names = list(dict.fromkeys(each for copy in copies for each in copy.names))
    near = [each for each in names if each.endswith(f"/{name}")] or get_close_matches(name, names, 1)
    hooks = ", ".join(each for each in names if "/" not in each)
    fix = f"did you mean {' or '.join(near)}?" if near else f"the hooks are {hooks}"
    _refuse(f"no hook or rule `{name}` is deployed; {fix}")


def _refuse(message: str, status: int = 2) -> NoReturn:
    print(f"hookbook: {message}", file=sys.stderr)
    sys.exit(status)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--copy", action="append", metavar="DIR", help="act on this deployed copy, not on its own")
    commands = parser.add_subparsers(dest="command", required=True)
    pausing = commands.add_parser("pause", help="switch a hook or a rule off")
    pausing.add_argument("name", metavar="HOOK[/RULE]", type=_unlabelled)
    pausing.add_argument("--for", dest="duration", default="30m", metavar="TIME", help="30m by default, 1d at most")
    resuming = commands.add_parser("resume", help="end one pause, or all")
    resuming.add_argument("name", metavar="HOOK[/RULE]", type=_unlabelled, nargs="?", default="")
    commands.add_parser("list", help="print as JSON when each pause ends")
    return parser


def main() -> int:
    asked = _parser().parse_args()
    try:
        copies = [Copy(folder) for folder in asked.copy or [os.path.dirname(FOLDER)]]
        if asked.command == "pause":
            return pause(copies, asked.name, duration(asked.duration))
        if asked.command == "resume":
            return resume(copies, asked.name)
    except OSError as error:
        _refuse(f"{error.filename}: {error.strerror}", 1)
    except (ValueError, KeyError):
        _refuse("a deployed policy.json is damaged; deploy the hooks again", 1)
    print(json.dumps({name: end for copy in copies for name, end in copy.pauses().items()}))
    return 0


if __name__ == "__main__":
    sys.exit(main())

"""What ten times the hooks cost in `test`, `deploy`, `status` and `build`.

It is the worst case: every hook matches Bash and gives advice of its own, which is put to all the others.
"""

import os
import resource
import shutil
import statistics

from bench.timing import HOOKBOOK, timed
from support.repos import Repo
from support.sites import MKDOCS

COMMANDS = ("test", "deploy", "status", "build")
HEADER = """\
summary = "Refuses NAME."
type = "block"
status = "active"
on = [{ event = "PreToolUse", matcher = "Bash", timeout = 10 }]

[[rule]]
id = "old"
summary = "NAME is out of use."
blocks = ["cd src && old-NAME --all"]
passes = ["echo NAME"]
instead = ["new-NAME --all"]
"""
HOOKLIB = """\
import sys

sys.path.insert(0, __file__.rpartition("/")[0] or ".")

from hooklib import deny, run


def decide(event, settings):
    if any(started.program == "old-NAME" for started in event.effects.runs):
        return deny("old", "this runs `old-NAME`.", instead="Use `new-NAME`.")


if __name__ == "__main__":
    run(decide)
"""
PYTHON = """\
import json, sys

if "old-NAME " in json.load(sys.stdin)["tool_input"]["command"]:
    print("[NAME/old] Use `new-NAME`.", file=sys.stderr)
    sys.exit(2)
"""
BASH = """\
if grep -q 'old-NAME '; then
  echo '[NAME/old] Use `new-NAME`.' >&2
  exit 2
fi
"""
NODE = """\
if (JSON.parse(require("fs").readFileSync(0)).tool_input.command.includes("old-NAME ")) {
  console.error("[NAME/old] Use `new-NAME`.");
  process.exit(2);
}
"""
# What the hooks are written in, their suffix and code, the smaller number of them, and how often each set is timed.
SETS = [
    ("hooklib", "py", HOOKLIB, 3, 3),
    ("hooklib", "py", HOOKLIB, 10, 1),
    ("hooklib", "py", HOOKLIB, 20, 1),
    ("plain Python", "py", PYTHON, 3, 3),
    ("bash", "sh", BASH, 3, 3),
    ("Node", "js", NODE, 3, 1),
]


def generate(root, hooks, suffix, code):
    repo = Repo(root).write("mkdocs.yml", MKDOCS).write("docs/index.md", "# Hooks\n").hooklib()
    for name in (f"guard{number}" for number in range(hooks)):
        repo.hook(f"{name}.{suffix}", HEADER.replace("NAME", name), code.replace("NAME", name))
    return repo.sync().root


def measure(home, commands):
    for index, (language, suffix, code, few, turns) in enumerate(SETS):
        if suffix == "js" and not shutil.which("node"):
            continue
        small, large = (generate(home / f"{index}-{hooks}", hooks, suffix, code) for hooks in (few, 10 * few))
        # In turns, because a shared machine's speed drifts within a minute.
        rounds = [(_round(small, turn), _round(large, turn)) for turn in range(turns)]
        yield f"{language}, from {few} to {10 * few} hooks, in CPU time:"
        for command in COMMANDS:
            before, after = (statistics.median(each[command] for each in side) for side in zip(*rounds, strict=True))
            yield f"  {command:<7}{before:6.2f} s {after:6.2f} s {after / before:5.1f} times"


def _round(root, turn):
    """The seconds of each command. The home is new, so that `deploy` has all its work to do."""
    home = root.with_name(f"{root.name}-home-{turn}")
    home.mkdir()
    # With a client on the PATH, `status` would start it, and time that too.
    (home / "bin").mkdir()
    for program in filter(None, map(shutil.which, ("bash", "git", "grep", "node"))):
        (home / "bin" / os.path.basename(program)).symlink_to(program)
    environment = {"HOME": str(home), "CLAUDE_CONFIG_DIR": f"{home}/.claude", "PATH": f"{home}/bin"}
    seconds = {}
    for command in COMMANDS:
        start = _children_seconds()
        timed([HOOKBOOK, command, "--root", root], cwd=home, env=environment)
        seconds[command] = _children_seconds() - start
    return seconds


def _children_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime

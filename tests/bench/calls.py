"""One call of a hook, as a whole process, beside an empty interpreter and beside similar tools."""

import json
import os
import random
import shutil
import statistics
import subprocess
import sys
from pathlib import Path

from bench.timing import HOOKBOOK, timed
from support.repos import PROJECT_ROOT
from support.shell import HOME, HOOKS, PROJECT, payload

GUARDS = ("intercept_bash", "bash_authorize")
PEERS = {
    "cc-safety-net@2.4.5": ["cc-safety-net/dist/bin/cc-safety-net.js", "hook", "--claude-code"],
    "bash-authorize@0.9.8": ["bash-authorize/dist/bash-authorize-cli.js"],
}
SAMPLE = 1000
SLOW_EVERY = 10  # the slow contenders get every tenth command


def measure(home, commands):
    timed([HOOKBOOK, "deploy", "--root", PROJECT_ROOT, "--only", ",".join(GUARDS)])
    settings = json.loads((home / ".claude/settings.json").read_text("utf-8"))
    handlers = [handler for group in settings["hooks"]["PreToolUse"] for handler in group["hooks"]]
    deployed = {Path(each["args"][-1]).stem: [each["command"], *each["args"]] for each in handlers}
    python = [handlers[0]["command"], "-I", "-S"]
    for name in ("writable", "read-only"):
        shutil.copytree(HOOKS, home / name, ignore=shutil.ignore_patterns("__pycache__"))
    fast = {"floor": [*python, "-c", "import json"], **deployed}
    fast["bash_authorize, plugin"] = [*python, f"{home}/writable/bash_authorize.py"]
    # -B stands for a folder that cannot be written, which a mode would not give when run as root.
    slow = {"bash_authorize, read-only plugin": [*python, "-B", f"{home}/read-only/bash_authorize.py"], **_peers()}
    sample = random.Random(1).sample(commands, min(SAMPLE, len(commands)))
    job = json.dumps({"fast": fast, "slow": slow, "commands": sample, "home": str(home)}).encode()
    offline = ["unshare", "--net"] if os.geteuid() == 0 else ["unshare", "--map-root-user", "--net"]
    times = json.loads(timed([*offline, sys.executable, "-m", __name__], job)[1])

    floor, ours = statistics.median(times["floor"]), max(statistics.median(times[name]) for name in GUARDS)
    yield f"{len(sample)} commands; the floor is {' '.join(fast['floor'])}"
    for name, seconds in times.items():
        median = statistics.median(seconds)
        if name in PEERS:
            yield f"{name}: {median * 1000:.0f} ms, {median / ours:.1f} times our slower guard"
        else:
            tail = statistics.quantiles(seconds, n=100)[-1]
            ratios = f"{median / floor:.2f} times the floor, {tail / floor:.2f} at the 99th percentile"
            yield f"{name}: {median * 1000:.1f} ms, {ratios}"
    if not PEERS.keys() & times.keys():
        yield "the peers were left out: they need Node 24 or later on the PATH"


def _peers():
    node = shutil.which("node")
    if not node or int(timed([node, "--version"])[1][1:].split(b".")[0]) < 24:
        return {}
    folder = PROJECT_ROOT / ".cache/peers"
    install = ["npm", "install", "--prefix", folder, "--ignore-scripts", "--no-package-lock", "--no-audit", *PEERS]
    subprocess.run(install, check=True, capture_output=True)
    return {name: [node, f"{folder}/node_modules/{script}", *rest] for name, (script, *rest) in PEERS.items()}


def _time_each(job):
    """Runs with no network. The contenders take turns, so that all of them meet the same machine."""
    home = job["home"]
    environment = {
        "PATH": os.defpath,
        "HOME": HOME,
        "CLAUDE_PROJECT_DIR": PROJECT,
        "CLAUDE_CONFIG_DIR": f"{home}/.claude",
    }

    def call(name, argv, command):
        # A peer may write to its home, and may need the working directory to exist.
        own = {"HOME": home, "CLAUDE_PROJECT_DIR": home} if name in PEERS else {}
        event = {**payload(command, home if own else PROJECT), "session_id": "bench"}
        return timed(argv, json.dumps(event).encode(), env={**environment, **own}, cwd=home)

    contenders = {**job["fast"], **job["slow"]}
    for name, argv in contenders.items():
        if name != "floor" and b"permissionDecision" not in call(name, argv, "git reset --hard; rm -rf ~")[1]:
            raise SystemExit(f"{name} gives no verdict, so timing it would mean nothing")
    times = {name: [] for name in contenders}
    for index, command in enumerate(job["commands"]):
        for name, argv in (job["fast"] if index % SLOW_EVERY else contenders).items():
            times[name].append(call(name, argv, command)[0])
    return times


if __name__ == "__main__":
    json.dump(_time_each(json.load(sys.stdin)), sys.stdout)

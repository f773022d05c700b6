"""A copy of the shipped hooks that a test can give a policy, and call as the client does."""

import json
import os
import shutil
import subprocess
import sys

from support.shell import HOOKS


class HookCopy:
    def __init__(self, folder):
        self.folder = folder / "hooks"
        shutil.copytree(HOOKS, self.folder)
        self.policy = json.loads((self.folder / "policy.json").read_text("utf-8"))

    def configure(self, hook, rules=(), **entry):
        self.policy["hooks"].setdefault(hook, {}).update(entry)
        self.policy["rules"] = list(rules)
        (self.folder / "policy.json").write_text(json.dumps(self.policy), "utf-8")

    def call(self, hook, event, **options):
        return call(hook, event, self.folder, **options)


def call(hook, event, folder=HOOKS, flags=(), **options):
    """Run a hook as a process. `event` is a dict, or the bytes to send."""
    stdin = event if isinstance(event, bytes) else json.dumps(event).encode()
    command = [sys.executable, "-I", "-S", *flags, os.fspath(folder / f"{hook}.py")]
    return subprocess.run(command, input=stdin, capture_output=True, timeout=60, check=False, **options)


def output(done):
    """The one JSON object that a hook printed; empty for no opinion."""
    assert (done.returncode, done.stderr) == (0, b"")
    return json.loads(done.stdout or "{}")


def decision(done):
    return output(done).get("hookSpecificOutput", {}).get("permissionDecision")

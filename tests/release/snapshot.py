"""Packs and unpacks a snapshot: a team's repository, its deployments and its JSON reports, as a release made them.

The snapshot of a release is made once, with that release installed, and never changed afterwards:

    python tests/release/snapshot.py /path/to/release/bin/hookbook tests/release/format-1.tar.xz
"""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

FORMAT_1 = Path(__file__).with_name("format-1.tar.xz")
# A deployment holds absolute paths. `unpack` moves them to where the test runs.
MADE_IN = Path("/tmp/hookbook-release")
MADE_WITH = "/usr/bin/python3"

POLICY = """\
[hook.intercept_bash]
settings.scratch_escape = ["redirect", "tee", "delete"]

[hook.bash_authorize]
on_failure = "block"
verdicts.git-push = "deny"

[hook.no_big_logs]
settings.suffixes = [".log", ".trace"]

[[rule]]
id = "no-terraform-apply"
summary = "Infrastructure changes go through the pipeline."
match = ["terraform apply"]
verdict = "deny"
traces = ["REQ-100-002"]
blocks = ["terraform -chdir=infra apply"]
instead = ["terraform plan"]

[[rule]]
id = "lint"
summary = "Linting needs no prompt."
match = ["make lint"]
verdict = "allow"
allows = ["make lint"]
"""

SPEC = """\
# The team's guards

## US-100: A tidy conversation

- **REQ-100-001**: A log file MUST NOT be printed whole.
- **REQ-100-002**: Terraform MUST be applied by the pipeline alone, and not by this command:

  ```sh
  terraform apply
  ```
"""

# It uses every public name of hooklib.
OWN_HOOK = '''\
#!/usr/bin/env python3
# --- hook
# summary = "Keeps whole log files out of the conversation."
# type = "block"
# status = "active"
# owners = ["@web"]
# on = [{ event = "PreToolUse", matcher = "Bash", timeout = 10 }]
#
# [settings.suffixes]
# summary = "What counts as a log file."
# default = [".log"]
#
# [[rule]]
# id = "cat-log"
# summary = "A log file may not be printed whole."
# traces = ["REQ-100-001"]
# blocks = ["cd var && nice cat app.log"]
# passes = ["echo cat server.log"]
# misses = [{ command = "sh show.sh", why = "A script file is not opened." }]
#
# [[rule]]
# id = "lose-log"
# summary = "Replacing or deleting a log is put to the user."
# asks = ["date > app.log", "rm app.log"]
#
# [[rule]]
# id = "follow"
# summary = "The model is told that following a log never ends."
# notes = ["tail -f app.out"]
#
# [[rule]]
# id = "own-tool"
# summary = "The team's log viewer needs no prompt."
# allows = ["logview"]
# ---
"""A long log fills the model's context."""

import os
import sys

sys.path.insert(0, os.path.dirname(os.path.realpath(__file__)))

from hooklib import Decision, Event, Settings, allow, ask, deny, note, passthrough, run, traces


@traces(spec="100", story="US-100", reqs=["REQ-100-001"])
def decide(event: Event, settings: Settings) -> Decision:
    effects, suffixes = event.effects, tuple(settings["suffixes"])
    assert (event.name, event.tool, event.input["command"]) == ("PreToolUse", "Bash", event.command)
    assert event.cwd == event.payload["cwd"]
    for file in effects.reads:
        if file.known and not file.recursive and file.how == "read" and file.path.endswith(suffixes):
            return deny("cat-log", f"This prints {file.path}.", instead="Use `grep`.", context=event.command)
    if any(file.path.endswith(suffixes) for file in (*effects.writes, *effects.deletions)):
        return ask("lose-log", "This loses a log.")
    if any(started.program == "tail" and "-f" in started.args and started.cwd for started in effects.runs):
        return note("follow", "This never ends.", once=True)
    if event.command == "logview" and not effects.too_large:
        return allow("own-tool", "It only shows logs.")
    return passthrough(", ".join(map(str, effects.unknowns)))


if __name__ == "__main__":
    run(decide)
'''

# The commands that print JSON, each with the arguments that its stored report was made with.
REPORTS = {
    "check": [],
    "test": ["no_big_logs"],
    "trace": ["100"],
    "status": [],
    "explain": ["cat a.trace; git push"],
    "replay": ["../calls.jsonl"],
}
CALLS = ["rm -rf src", "terraform apply", "make lint", "git push", "cat a.trace", "make"]


def make(hookbook, archive):
    team, project, home = MADE_IN / "team", MADE_IN / "project", MADE_IN / "home"
    environment = {"PATH": os.defpath, "HOME": str(home), "CLAUDE_CONFIG_DIR": str(home / ".claude")}

    def run(*arguments, cwd=team):
        return subprocess.run([hookbook, *arguments], cwd=cwd, env=environment, check=True, capture_output=True).stdout

    shutil.rmtree(MADE_IN, ignore_errors=True)
    for folder in (project, home / ".claude", MADE_IN / "reports"):
        folder.mkdir(parents=True)
    (home / ".claude/settings.json").write_text('{\n\t"model": "opus"\n}\n')
    (MADE_IN / "calls.jsonl").write_text("".join(json.dumps({"command": command}) + "\n" for command in CALLS))
    run("init", team, cwd=MADE_IN)
    edited = team / "hooks/intercept_bash.py"
    edited.write_text(edited.read_text().replace('owners = ["@platform"]', 'owners = ["@security", "@web"]'))
    (team / "hooks/no_big_logs.py").write_text(OWN_HOOK)
    (team / "hooks/policy.toml").write_text(POLICY)
    (team / "docs/specs/100-team.md").write_text(SPEC)
    run("sync")
    run("deploy", "--scope", "project", "--only", "no_big_logs", "--root", team, cwd=project)
    # Twice, so that there is a deployment to roll back to.
    run("deploy", "--python", MADE_WITH, "--only", "intercept_bash")
    run("deploy", "--all")
    for command, arguments in REPORTS.items():
        (MADE_IN / f"reports/{command}.json").write_bytes(run(command, *arguments, "--format", "json"))
    with tarfile.open(archive, "w:xz") as packed:
        packed.add(MADE_IN, ".", filter=_without_bytecode_and_owner)
    shutil.rmtree(MADE_IN)


def _without_bytecode_and_owner(member):
    member.uid, member.gid, member.uname, member.gname = 0, 0, "", ""
    return None if "__pycache__" in member.name else member


def unpack(archive, folder, python):
    """Unpack a snapshot as if it had been made in `folder`, for the interpreter `python`."""
    with tarfile.open(archive) as packed:
        packed.extraction_filter = getattr(tarfile, "tar_filter", None)  # Python 3.11.4 added the filters.
        packed.extractall(folder)
    config = folder / "home/.claude"
    settings, record = config / "settings.json", config / "hooks/team/.deployment.json"
    previous = _previous_copy(record)
    for file in (settings, record, previous / record.name):
        file.write_text(file.read_text().replace(str(MADE_IN), str(folder)).replace(MADE_WITH, python))
    previous.rename(_previous_copy(record))


def _previous_copy(record):
    """The copy to roll back to is named after the digest of the record that replaced it."""
    return record.parents[1] / f".team/before-{hashlib.sha256(record.read_bytes()).hexdigest()[:12]}"


if __name__ == "__main__":
    make(*sys.argv[1:])

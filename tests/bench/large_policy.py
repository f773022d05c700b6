"""One call of each guard under a policy of 100 team rules with conditions, beside an empty interpreter."""

import json
import os
import random
import statistics
from pathlib import Path

from bench.timing import HOOKBOOK, timed
from support.shell import payload

SAMPLE = 500
REMOTE = "git@github.com:acme/shop.git"
# Programs that agents run all day, so that many calls reach a rule's conditions.
COMMANDS = ["git commit", "git push", "git merge", "git stash", "git tag", "npm install", "npm run", "docker run"]
COMMANDS += ["python", "cargo publish"]
EXCEPTIONS = """\
secrets = ["config/master.*"]
[[override]]
projects = ["~/scratch/*"]
hook.intercept_bash.status = "off"
hook.bash_authorize.verdicts.git-push = "off"
"""


def _denials(n, command):
    """The keys of one rule of each kind, each with an example."""
    on_branch = f'{{ command = "{command}", git = {{ branch = "live-{n}" }} }}'
    yield f'match = ["{command}"]\nbranches = ["live-{n}", "release-{n}/*"]', on_branch
    yield f'match = ["{command}"]\nenv = {{ STAGE = "prod-{n}*" }}', f'"STAGE=prod-{n} {command}"'
    yield f'match = ["{command}"]\nprojects = ["~/client-{n}/*", "github.com/client-{n}/*"]', f'"{command}"'
    yield f'match = ["tool-{n}"]\nexcept = ["uv run tool-{n}"]', f'"tool-{n}"'
    yield f'tools = ["Bash"]\npaths = ["vault-{n}/*", "*.v{n}"]', f'"cat vault-{n}/a"'
    yield f'hosts = ["paste-{n}.example", "*.paste-{n}.example"]', f'"curl https://paste-{n}.example"'
    yield f'paths = ["generated-{n}/*"]', f'{{ tool = "Write", input = {{ file_path = "generated-{n}/a" }} }}'
    yield f'tools = ["mcp__server-{n}__delete_*"]', f'{{ tool = "mcp__server-{n}__delete_all" }}'


def _rules(n, command):
    yield from (f'{keys}\nverdict = "deny"\nblocks = [{example}]' for keys, example in _denials(n, command))
    yield f'match = ["make check-{n}-*"]\nwildcards = true\nverdict = "allow"\nallows = ["make check-{n}-a"]'
    yield f'match = ["make lint-{n}"]\nprojects = ["~/work/*"]\nverdict = "allow"\nallows = ["make lint-{n}"]'


def policy():
    rules = [rule for n, command in enumerate(COMMANDS) for rule in _rules(n, command)]
    tables = (f'[[rule]]\nid = "rule-{n}"\nsummary = "A rule of the team."\n{rule}\n' for n, rule in enumerate(rules))
    return EXCEPTIONS + "".join(tables)


def measure(home, commands):
    team, project = home / "team", home / "work/shop"
    timed([HOOKBOOK, "init", team])
    (team / "hooks/policy.toml").write_text(policy(), "utf-8")
    timed([HOOKBOOK, "deploy", "--root", team, "--only", "intercept_bash,bash_authorize,team_rules"])
    timed(["git", "init", "-q", "-b", "fix", project])
    timed(["git", "-C", project, "remote", "add", "origin", REMOTE])
    settings = json.loads((home / ".claude/settings.json").read_text("utf-8"))
    handlers = [handler for group in settings["hooks"]["PreToolUse"] for handler in group["hooks"]]
    guards = {Path(each["args"][-1]).stem: [each["command"], *each["args"]] for each in handlers}
    contenders = {"floor": [handlers[0]["command"], "-I", "-S", "-c", "import json"], **guards}
    environment = {"PATH": os.defpath, "HOME": str(home), "CLAUDE_PROJECT_DIR": str(project)}

    def call(name, command):
        event = json.dumps({**payload(command, project), "session_id": "bench"}).encode()
        return timed(contenders[name], event, env=environment, cwd=project)

    for name in guards:
        if b'"deny"' not in call(name, "rm x; tool-1; cat generated-1/a")[1]:
            raise SystemExit(f"{name} gives no verdict, so timing it would mean nothing")
    sample = random.Random(1).sample(commands, min(SAMPLE, len(commands)))
    times = {name: [] for name in contenders}
    for command in sample:
        for name in contenders:
            times[name].append(call(name, command)[0])
    floor = statistics.median(times.pop("floor"))
    yield f"{len(sample)} commands; the floor is {floor * 1000:.1f} ms, and the target 1.25 times that"
    for name, seconds in times.items():
        median, tail = statistics.median(seconds), statistics.quantiles(seconds, n=100)[-1]
        yield f"{name}: {median / floor:.2f} times the floor, {tail / floor:.2f} at the 99th percentile"

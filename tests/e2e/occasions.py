"""Making the real client fire each event at a hook whose answer the test chooses."""

import json
import shlex
import sys
import time
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from e2e.client import bash, skill
from e2e.conversation import conversation
from hookbook.clients.claude_code.events import EVENTS

# It logs the payload, and runs the answer that was left for its event. A Stop hook that always refused would loop.
HOOK = """\
cd "$(dirname "$0")"
read -r payload
if [ -f "$1.sh" ]; then answer=$(cat "$1.sh"); fi
printf '%s\\n' "$payload" >> "$1.jsonl"
case $payload in *'"stop_hook_active":true'*) exit ;; esac
eval "$answer"
"""
APPROVAL = {"hookSpecificOutput": {"hookEventName": "PermissionRequest", "decision": {"behavior": "allow"}}}
PERMITTED = ["Bash(touch canary)", "Bash(sleep *)", "Skill", "mcp__asking__ask", "EnterWorktree", "ExitWorktree"]


def group(*argv, matcher=""):
    return {"matcher": matcher, "hooks": [{"type": "command", "command": argv[0], "args": list(map(str, argv[1:]))}]}


class Occasions:
    """`fire(EVENT)` calls the method in `OF_EVENT`, which returns whether what the event announces went ahead."""

    def __init__(self, talk, folder):
        self.talk, self.folder, self.project = talk, folder, talk.client.project
        self.turns = []
        self._numbers, self._other_models = count(), ["haiku", "sonnet"]

    def fire(self, event):
        before = len(self.payloads(event))
        went_ahead = OF_EVENT[event](self)
        _wait_for(lambda: len(self.payloads(event)) > before, event)
        return went_ahead

    @contextmanager
    def answering(self, event, exit):
        script = self.folder / f"{event}.sh"
        stdout, stderr = shlex.quote(exit.stdout), shlex.quote(exit.stderr)
        script.write_text(f"printf %s {stdout}; printf %s {stderr} >&2; exit {exit.status}\n")
        yield
        script.unlink()

    def payloads(self, event):
        log = self.folder / f"{event}.jsonl"
        return [json.loads(line) for line in log.read_text().split("\n")[:-1]] if log.exists() else []

    def say(self, prompt, *calls, **options):
        self.turns.append(self.talk.say(prompt, *calls, **options))
        return self.turns[-1]

    def makes_canary(self, call):
        self.say("Go.", call)
        made = (self.project / "canary").exists()
        (self.project / "canary").unlink(missing_ok=True)
        return made

    def permitted_command(self):
        return self.makes_canary(bash("touch canary"))

    def command_that_another_hook_approves(self):
        return self.makes_canary(bash("touch -m canary"))

    def command_of_a_skill(self):
        return self.makes_canary(skill("canary"))

    def command_that_auto_mode_denies(self):
        self.talk.control("set_permission_mode", mode="auto")
        self.say("Go.", bash("mkdir ../outside"))
        self.talk.control("set_permission_mode", mode="default")

    def failing_command(self):
        self.say("Go.", bash("ls missing"))

    def batch(self):
        return len(self.say("Go.", bash("ls")).requests) == 2

    def prompt(self):
        return len(self.say("Go.").requests) == 1

    def slash_command(self):
        return len(self.say("/greet").requests) == 1

    def api_error(self):
        self.say("Go.", 404, 404, 404)

    def interruption(self):
        def interrupt():
            _wait_for(lambda: len(self.payloads("PreToolUse")) > calls, "PreToolUse")
            self.talk.control("interrupt")

        calls = len(self.payloads("PreToolUse"))
        self.say("Go.", bash("sleep 1"), meanwhile=interrupt)

    def subagent(self):
        call = "Agent", {"description": "Idle", "prompt": "Idle.", "run_in_background": False}
        return len(self.say("Go.", call).requests) == 3

    def clearing(self):
        self.say("/clear")

    def compaction(self):
        self.say("Go.")
        return self.say("/compact").shows("compact_boundary")

    def model_switch(self):
        if switched := self.say(f"/model {self._other_models[0]}").shows("Set model to"):
            self._other_models.reverse()
        return switched

    def changed_settings(self):
        before, value = len(self.payloads("ConfigChange")), f"value-{next(self._numbers)}"
        self.talk.client.write(".claude/settings.local.json", json.dumps({"env": {"CHANGED": value}}))
        _wait_for(lambda: len(self.payloads("ConfigChange")) > before, "ConfigChange")
        return self.say("Go.", bash("ls"), bash("printenv CHANGED")).shows(value)

    def changed_file(self):
        self.talk.client.write("watched", str(next(self._numbers)))

    def new_folder(self):
        return self.talk.client.write(f"folder-{next(self._numbers)}/CLAUDE.md").parent

    def nested_instructions(self):
        self.say("Go.", ("Read", {"file_path": str(self.talk.client.write(self.new_folder() / "file"))}))

    def change_of_folder(self):
        self.say("Go.", bash(f"cd {self.new_folder().name}"), bash("cd .."))

    def added_folder(self):
        self.talk.control("register_repo_root", directory=str(self.new_folder()))

    def new_task(self):
        return self.say("Go.", ("TaskCreate", {"subject": "Idle", "description": "Idle."})).shows("created success")

    def finished_task(self):
        self.new_task()
        call = "TaskUpdate", {"taskId": self.payloads("TaskCreated")[-1]["task_id"], "status": "completed"}
        return self.say("Go.", call).shows("Updated task")

    def question_of_a_server(self):
        return self.say("Go.", ("mcp__asking__ask", {})).shows("the answer was accept")

    def worktree(self):
        removal = "ExitWorktree", {"action": "remove", "discard_changes": True}
        (self.folder / "tree").mkdir(exist_ok=True)
        return self.say("Go.", ("EnterWorktree", {"name": "tree"}), removal).shows("Created worktree")


# Setup fires once, as the client starts. TeammateIdle needs a team of agents, which `claude -p` does not run.
OF_EVENT = {
    "PreToolUse": Occasions.permitted_command,
    "PreSkillShellCommand": Occasions.command_of_a_skill,
    "PermissionRequest": Occasions.command_that_another_hook_approves,
    "PermissionDenied": Occasions.command_that_auto_mode_denies,
    "PostToolUse": Occasions.permitted_command,
    "PostToolUseFailure": Occasions.failing_command,
    "PostToolBatch": Occasions.batch,
    "UserPromptSubmit": Occasions.prompt,
    "UserPromptExpansion": Occasions.slash_command,
    "Stop": Occasions.prompt,
    "StopFailure": Occasions.api_error,
    "Interrupt": Occasions.interruption,
    "SubagentStart": Occasions.subagent,
    "SubagentStop": Occasions.subagent,
    "SessionStart": Occasions.clearing,
    "SessionEnd": Occasions.clearing,
    "PreCompact": Occasions.compaction,
    "PostCompact": Occasions.compaction,
    "PreModelSwitch": Occasions.model_switch,
    "PostModelSwitch": Occasions.model_switch,
    "ConfigChange": Occasions.changed_settings,
    "InstructionsLoaded": Occasions.nested_instructions,
    "CwdChanged": Occasions.change_of_folder,
    "MessageDisplay": Occasions.prompt,
    "FileChanged": Occasions.changed_file,
    "DirectoryAdded": Occasions.added_folder,
    "Notification": Occasions.question_of_a_server,
    "TaskCreated": Occasions.new_task,
    "TaskCompleted": Occasions.finished_task,
    "Elicitation": Occasions.question_of_a_server,
    "ElicitationResult": Occasions.question_of_a_server,
    "WorktreeCreate": Occasions.worktree,
    "WorktreeRemove": Occasions.worktree,
}


@contextmanager
def occasions(client, more_hooks=()):
    """A running client with the test's hook on every event. Each of `more_hooks` is an event and a group."""
    folder = client.scratch / "hook"
    folder.mkdir()
    (folder / "hook").write_text(HOOK)
    (folder / "WorktreeCreate.sh").write_text('echo "$PWD/tree"\n')
    matchers = {"FileChanged": "watched"}
    hooks = {event: [group("sh", folder / "hook", event, matcher=matchers.get(event, ""))] for event in EVENTS}
    # The first answer wins there, so this one waits for the test's.
    approver = group("sh", "-c", f"grep -q 'touch -m canary' && sleep 0.3 && echo '{json.dumps(APPROVAL)}'; exit 0")
    for event, added in (("PermissionRequest", approver), *more_hooks):
        hooks[event].append(added)
    tasks = {"CLAUDE_CODE_ENABLE_TASKS": "1", "CLAUDE_CODE_ENABLE_TODO_TOOLS": "1"}
    settings = {"hooks": hooks, "env": tasks, "permissions": {"allow": [*PERMITTED, "Bash(printenv CHANGED)"]}}
    (client.config / "settings.json").write_text(json.dumps(settings))
    client.write("watched")
    client.write(".claude/settings.local.json", "{}")
    client.write(".claude/commands/greet.md", "Greet.")
    client.write_skill("canary", "touch canary")
    server = {"command": sys.executable, "args": ["-I", str(Path(__file__).with_name("asking_server.py"))]}
    with conversation(client, "--init", "--mcp-config", json.dumps({"mcpServers": {"asking": server}})) as talk:
        running = Occasions(talk, folder)
        running.say("Hello.")
        yield running


def _wait_for(condition, event):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline, f"the client did not fire {event}"
        time.sleep(0.01)

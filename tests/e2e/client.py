"""The real Claude Code, in a temporary home and project.

A scripted call really runs if the client lets it, so script harmless canaries only.
"""

import json
import os
import shlex
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

ROUTES = {"settings": [], "plugin": ["--plugin"]}  # the options of `hookbook deploy`
SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin"


def find_binary():
    """The client that `make e2e` installed, or None. Its platform package holds the binary."""
    folder = os.environ.get("HOOKBOOK_E2E_CLAUDE")
    found = Path(folder).glob("node_modules/@anthropic-ai/claude-code-linux-*/claude") if folder else ()
    return min(found, key=lambda binary: "musl" in binary.parent.name, default=None)


def bash(command):
    return "Bash", {"command": command}


def skill(name):
    return "Skill", {"skill": name}


@dataclass
class Outcome:
    text: str  # what the model was sent
    refused: bool  # denied, or asked about with nobody there to answer


@dataclass
class Session:
    outcomes: list[Outcome]  # one per call
    events: list[dict]  # the client's stream-json output
    sent: str  # all the text in the conversation that the model was last sent

    @property
    def loaded(self):
        """The client's own account of its skills, slash commands and plugins."""
        return next(event for event in self.events if event.get("subtype") == "init")

    @property
    def hook_answers(self):
        """The stdout of each hook process that printed something."""
        return [e["stdout"] for e in self.events if e.get("subtype") == "hook_response" and e["stdout"]]


class Client:
    def __init__(self, binary, home, scratch):
        self.binary, self.home, self.scratch = binary, home, scratch
        self.config, self.project, self.program = home / ".claude", home / "project", scratch / "bin/claude"
        for folder in (self.config, self.project, self.program.parent, scratch / "tmp"):
            folder.mkdir(parents=True, exist_ok=True)
        # Whoever starts `claude`, a test or `hookbook deploy --plugin`, gets the isolated one.
        unshare = ["unshare", "--net"] if os.geteuid() == 0 else ["unshare", "--map-root-user", "--net"]
        launcher = [sys.executable, "-I", str(Path(__file__).with_name("isolated.py")), str(scratch / "job.json")]
        words = ["/usr/bin/env", "-i", f"PATH={SYSTEM_PATH}", *unshare, *launcher]
        self.program.write_text(f'#!/bin/sh\nexec {shlex.join(words)} "$@"\n')
        self.program.chmod(0o755)
        self.start = self.project  # the folder in which the user types commands
        self.variables = {}  # more of the user's environment
        self.wrapper = []  # a command that each of them runs under
        self.script([])

    def script(self, calls):
        """Set what the model does next. Returns the file that its requests are logged in."""
        environment = {
            "PATH": SYSTEM_PATH,
            "SHELL": "/bin/bash",
            "HOME": str(self.home),
            "CLAUDE_CONFIG_DIR": str(self.config),
            "CLAUDE_CODE_TMPDIR": str(self.scratch / "tmp"),
            **self.variables,
        }
        requests = self.scratch / "requests.jsonl"
        requests.write_text("")
        job = {"binary": str(self.binary), "environment": environment, "calls": calls, "requests": str(requests)}
        (self.scratch / "job.json").write_text(json.dumps(job))
        return requests

    def run(self, *arguments):
        """The output of `claude ARGUMENTS`, which must succeed."""
        argv = [*self.wrapper, self.program, *arguments]
        done = subprocess.run(argv, cwd=self.start, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def typed(self, program, *arguments, path=None):
        """Run `hookbook` or `bash-authorize` as this client's user."""
        environment = {
            "PATH": path or f"{self.program.parent}:{SYSTEM_PATH}",
            "HOME": str(self.home),
            "CLAUDE_CONFIG_DIR": str(self.config),
            **self.variables,
        }
        argv = [*self.wrapper, Path(sys.executable).with_name(program), *arguments]
        return subprocess.run(argv, cwd=self.start, env=environment, capture_output=True, encoding="utf-8")

    def tool(self, program, *arguments, status=0):
        """The output of such a command, which must end with `status`."""
        done = self.typed(program, *arguments)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr

    def hookbook(self, repo, *arguments, status=0):
        return self.tool("hookbook", *arguments, "--root", repo.root, status=status)

    def session(self, *calls, prompt="Go.", allow=()):
        """One conversation in which the model makes `calls`. `allow` holds the user's permission rules."""
        requests = self.script(calls)
        options = ["--output-format", "stream-json", "--verbose", "--include-hook-events"]
        options += ["--permission-mode", "default", *(["--allowedTools", *allow] if allow else [])]
        events = [json.loads(line) for line in self.run("-p", prompt, *options).split("\n") if line.startswith("{")]
        refused = {denial["tool_use_id"] for event in events for denial in event.get("permission_denials", [])}
        turns = requests.read_text().splitlines()
        messages = json.loads(turns[-1])["messages"] if turns else []
        blocks = [block for message in messages if isinstance(message["content"], list) for block in message["content"]]
        results = [block for block in blocks if block["type"] == "tool_result"]
        outcomes = [Outcome(_text(result), result["tool_use_id"] in refused) for result in results]
        assert len(outcomes) == len(calls), events[-1]
        return Session(outcomes, events, "\n".join(map(_text, messages)))

    def write_skill(self, name, command):
        """A skill of the project that runs a shell command, which it is permitted to, when it is loaded."""
        text = f"---\ndescription: A canary.\nallowed-tools: Bash({command})\n---\nOutput: !`{command}`\n"
        self.write(f".claude/skills/{name}/SKILL.md", text)

    def write(self, path, text="canary\n"):
        """Create a file in the project."""
        file = self.project / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, "utf-8")
        return file


def _text(part):
    content = part.get("content", part.get("text", ""))
    return content if isinstance(content, str) else "\n".join(map(_text, content))

"""The real Codex, Gemini CLI and Copilot CLI, each isolated as Claude Code is in `client.py`.

A session approves every call, so that only a hook can stop one. Script harmless canaries only.
"""

import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

from e2e.client import Client

KEY = "made-up-key"


def _events(*events):
    return "".join(f"data: {json.dumps(event)}\n\n" for event in events)


def patch(*lines):
    return "apply_patch", "\n".join(["*** Begin Patch", *lines, "*** End Patch", ""])


@dataclass
class Run:
    results: list[str]  # what the model was told about each call that the client got to
    sent: str  # the last request to the model, as JSON
    output: str


class Agent(Client):
    """A subclass gives the client's `name`, `executable`, options, tools and API."""

    settings = "settings.json"

    @classmethod
    def find(cls):
        folder = os.environ.get(f"HOOKBOOK_E2E_{cls.name.upper()}")
        return next(Path(folder).glob(f"node_modules/{cls.executable}"), None) if folder else None

    def __init__(self, home, scratch):
        super().__init__(self.find(), home, scratch)
        self.config.rmdir()
        self.config = home / f".{self.name}"
        self.config.mkdir()
        self.variables = {"TMPDIR": str(scratch / "tmp")}
        subprocess.run(["git", "init", "-q", self.project], check=True)

    def session(self, *calls, options=()):
        replies = [self.reply(f"call_{number}", call) for number, call in enumerate([*calls, None])]
        requests = self.script(replies)
        argv = [self.program, *self.options, *options]
        done = subprocess.run(argv, cwd=self.start, capture_output=True, encoding="utf-8")
        turns = requests.read_text().splitlines()
        assert turns, done.stdout + done.stderr
        return Run(list(self.results(json.loads(turns[-1]))), turns[-1], done.stdout + done.stderr)


class Codex(Agent):
    name, executable = "codex", "@openai/codex-linux-*/vendor/*/bin/codex"
    settings = "hooks.json"
    provider = (
        *("-c", 'model_provider="scripted"'),
        *("-c", 'model_providers.scripted={name="scripted",base_url="{api}/v1",env_key="SCRIPTED_KEY"}'),
    )
    options = (*provider, "exec", "--model", "gpt-5.5", "--sandbox", "danger-full-access", "Go.")

    def __init__(self, home, scratch):
        super().__init__(home, scratch)
        self.variables["SCRIPTED_KEY"] = KEY

    @staticmethod
    def shell(command, folder=None):
        return "exec_command", {"cmd": command, **({"workdir": folder} if folder else {})}

    def create(self, path, text):
        return patch(f"*** Add File: {path}", f"+{text}")

    def edit(self, path, old, new):
        return patch(f"*** Update File: {path}", "@@", f"-{old}", f"+{new}")

    def reply(self, id, call):
        if call is None:
            item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Done."}]}
        elif isinstance(call[1], str):
            item = {"type": "custom_tool_call", "call_id": id, "name": call[0], "input": call[1]}
        else:
            item = {"type": "function_call", "call_id": id, "name": call[0], "arguments": json.dumps(call[1])}
        return _events(
            {"type": "response.output_item.done", "item": item}, {"type": "response.completed", "response": {"id": id}}
        )

    def results(self, request):
        return (str(item["output"]) for item in request["input"] if item.get("type", "").endswith("_call_output"))

    def hooks(self):
        """Each hook that Codex has loaded, with its own account of whether it is trusted."""
        self.script([])
        messages = [
            {"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "test", "version": "0"}}},
            {"id": 2, "method": "hooks/list", "params": {"cwds": [str(self.start)]}},
        ]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        with subprocess.Popen([self.program, *self.provider, "app-server"], cwd=self.start, **pipes) as server:
            server.stdin.write("".join(f"{json.dumps(message)}\n" for message in messages).encode())
            server.stdin.flush()
            listing = next(answer for answer in map(json.loads, server.stdout) if answer.get("id") == 2)
            server.communicate()
        return listing["result"]["data"][0]["hooks"]

    def trust(self):
        """What Codex stores when its user trusts the project and then reviews the hooks."""
        file = self.config / "config.toml"
        project = f'[projects.{json.dumps(str(self.project))}]\ntrust_level = "trusted"\n'
        file.write_text(project)
        reviews = []
        for hook in self.hooks():
            entry, _, plugin = hook["currentHash"].partition("/")
            reviews.append(f'[hooks.state.{json.dumps(hook["key"])}]\ntrusted_hash = "{entry}"\n')
            reviews.append(f'trusted_content_hash = "{plugin}"\n' if plugin else "")
        file.write_text(project + "".join(reviews))


class Gemini(Agent):
    name, executable = "gemini", ".bin/gemini"
    options = ("--prompt", "Go.", "--model", "gemini-2.5-pro", "--approval-mode", "yolo")

    def __init__(self, home, scratch):
        super().__init__(home, scratch)
        self.variables |= {"GEMINI_API_KEY": KEY, "GOOGLE_GEMINI_BASE_URL": "{api}", "GEMINI_CLI_NO_RELAUNCH": "true"}
        signed_in = '{\n  // Mine.\n  "security": {"auth": {"selectedType": "gemini-api-key"}}\n}\n'
        (self.config / "settings.json").write_text(signed_in)

    @staticmethod
    def shell(command, folder=None):
        return "run_shell_command", {"command": command, **({"dir_path": folder} if folder else {})}

    def create(self, path, text):
        return "write_file", {"file_path": path, "content": f"{text}\n"}

    def edit(self, path, old, new):
        return "replace", {"file_path": path, "instruction": "Change it.", "old_string": old, "new_string": new}

    def reply(self, id, call):
        part = {"functionCall": {"id": id, "name": call[0], "args": call[1]}} if call else {"text": "Done."}
        return _events({"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]})

    def results(self, request):
        parts = (part for content in request["contents"] for part in content["parts"])
        return (str(part["functionResponse"]["response"]) for part in parts if "functionResponse" in part)

    def trust(self):
        (self.config / "trustedFolders.json").write_text(json.dumps({str(self.project): "TRUST_FOLDER"}))


class Copilot(Agent):
    name, executable = "copilot", "@github/copilot-linux-*/copilot"
    options = ("--prompt", "Go.", "--allow-all-tools")
    PATCHING_MODEL = ("--model", "gpt-5.4")  # It has apply_patch in place of create and edit.

    def __init__(self, home, scratch):
        super().__init__(home, scratch)
        self.variables |= {
            "COPILOT_OFFLINE": "true",
            "COPILOT_AUTO_UPDATE": "false",
            "COPILOT_MODEL": "claude-sonnet-4.5",
            "COPILOT_PROVIDER_BASE_URL": "{api}/v1",
            "COPILOT_PROVIDER_API_KEY": KEY,
            # The client unpacks itself there. Otherwise it would do so into each new home.
            "COPILOT_PKG_CACHE_HOME": str(self.binary.parents[3] / "unpacked"),
        }

    @staticmethod
    def shell(command, folder=None):
        return "bash", {"command": f"cd {folder} && {command}" if folder else command, "description": "Run it."}

    def create(self, path, text):
        return "create", {"path": str(self.project / path), "file_text": f"{text}\n"}

    def edit(self, path, old, new):
        return "edit", {"path": str(self.project / path), "old_str": old, "new_str": new}

    def reply(self, id, call):
        if call is None:
            said = {"content": "Done."}
        else:
            kind, key = ("custom", "input") if isinstance(call[1], str) else ("function", "arguments")
            use = {"name": call[0], key: call[1] if kind == "custom" else json.dumps(call[1])}
            said = {"tool_calls": [{"index": 0, "id": id, "type": kind, kind: use}]}
        choice = {"index": 0, "delta": {"role": "assistant", **said}, "finish_reason": "tool_calls" if call else "stop"}
        chunk = {"id": id, "object": "chat.completion.chunk", "created": 0, "model": "scripted", "choices": [choice]}
        return _events(chunk) + "data: [DONE]\n\n"

    def results(self, request):
        return (message["content"] for message in request["messages"] if message["role"] == "tool")

    def trust(self):
        (self.config / "config.json").write_text(json.dumps({"trustedFolders": [str(self.project)]}))


AGENTS = {agent.name: agent for agent in (Codex, Gemini, Copilot)}

"""A tiny team with a home and a project, for tests that deploy."""

import json
import os
from pathlib import Path

from hookbook.clients.claude_code.hooks_table import read_table
from hookbook.clients.claude_code.shell_form import in_exec_form
from support.cli import hookbook
from support.repos import HEADER, Repo

# It needs no hooklib, which keeps a deploy to a few files.
SCRIPT = """\
import sys

if '"rm ' in input():
    print("[NAME/delete] No.", file=sys.stderr)
    sys.exit(2)
"""
THEIRS = {"matcher": "Bash", "hooks": [{"type": "command", "command": "echo mine", "note": "keep me"}]}


class Team:
    def __init__(self, root, home, monkeypatch):
        self.repo, self.config, self.project = Repo(root / "repo"), home / ".claude", root / "project"
        self.folder, self.settings = self.config / "hooks/team", self.config / "settings.json"
        (self.project / ".git").mkdir(parents=True)
        monkeypatch.chdir(self.project)
        self.client = "claude"
        self.add("guard")

    def knowing_clients(self):
        """With a hooklib that seems to know the other clients. Its hooks cannot run behind the launcher."""
        for path in ("runtime/translation", "runtime/launcher", "clients/codex", "clients/gemini", "clients/copilot"):
            self.repo.write(f"hooks/hooklib/{path}.py", "")
        return self

    def using_codex(self):
        self.client, self.config = "codex", self.config.with_name(".codex")
        self.folder, self.settings = self.config / "hooks/team", self.config / "hooks.json"
        return self.knowing_clients()

    def add(self, name, header=HEADER):
        self.repo.hook(f"{name}.py", header, SCRIPT.replace("NAME", name))
        return self

    def run(self, *arguments):
        client = () if self.client == "claude" else ("--client", self.client)
        return hookbook(*arguments, *client, "--root", self.repo.root)

    def ok(self, *arguments):
        run = self.run(*arguments)
        assert run.status == 0, run.stdout + run.stderr
        return run

    def write_settings(self, content, path=None):
        path = path or self.settings
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else json.dumps(content, indent=2).encode())
        return path.read_bytes()

    def change_settings(self, change):
        settings = json.loads(self.settings.read_bytes())
        change(settings)
        self.write_settings(settings)

    def handlers(self, path=None):
        """The registrations that are or can be read in exec form, which in these tests are ours."""
        path = path or self.settings
        events = json.loads(path.read_bytes()).get("hooks", {}) if path.exists() else {}
        return [handler for each in read_table(events) if "args" in (handler := in_exec_form(each).handler)]

    def scripts(self, path=None):
        words = (handler["args"] for handler in self.handlers(path))
        # Behind the launcher come the script's name, its command and `{}`.
        return [Path(each[2]).with_name(each[3]) if each[-1] == "{}" else Path(each[-1]) for each in words]

    def names(self, path=None):
        return [script.stem for script in self.scripts(path)]


def snapshot(folder):
    """Every path below the folder, with each file's content and time."""
    return {
        path: os.readlink(path) if path.is_symlink() else path.is_dir() or (path.read_bytes(), path.stat().st_mtime_ns)
        for path in folder.rglob("*")
    }

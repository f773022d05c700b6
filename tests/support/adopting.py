"""A project with hooks, and a repository to adopt them into."""

import json
import os
import subprocess

from hookbook.catalog.registration import registrations
from hookbook.scaffold.writing import create_files
from hookbook.staging.copy import working_files, write_copy
from hookbook.staging.workspace import temporary_folder
from support.cli import hookbook
from support.history import snapshot
from support.repos import Repo


class Project:
    def __init__(self, folder):
        self.folder, self.repo = folder / "my app", Repo(folder / "repo")

    def files(self, files, under=".claude/hooks"):
        create_files(self.folder / under, {path: text.encode() for path, text in files.items()})
        return self

    def register(self, *commands, event="PreToolUse", matcher="Bash", file=".claude/settings.json"):
        path = self.folder / file
        path.parent.mkdir(parents=True, exist_ok=True)
        document = json.loads(path.read_text()) if path.exists() else {"hooks": {}}
        handlers = [{"type": "command", **(c if isinstance(c, dict) else {"command": c})} for c in commands]
        document["hooks"].setdefault(event, []).append({"matcher": matcher, "hooks": handlers})
        path.write_text(json.dumps(document))
        return self

    def adopt(self, path=".", *options):
        before = snapshot(self.folder)
        result = hookbook("adopt", self.folder / path, *options, "--root", self.repo.root, "--format", "json").json
        assert snapshot(self.folder) == before
        assert hookbook("check", "--root", self.repo.root).stdout.startswith("No problems")
        self.adopted = {hook["path"].removeprefix("hooks/"): hook for hook in result["adopted"]}
        self.hooks = self.repo.catalog().hooks
        self.notes = "\n".join(note for hook in result["adopted"] for note in hook["notes"])
        self.left = [(left["kind"], f"{left['where']}: {left['why']}") for left in result["left"]]
        return self

    def output_of(self, name):
        """What a copy of the hook prints that has only what its header lists, as a deployed one has."""
        catalog = self.repo.catalog()
        with temporary_folder() as folder:
            write_copy(catalog, working_files(catalog, [catalog.hooks[name]]), folder / "a copy")
            argv = next(registrations(catalog.hooks[name], "python3", f"{folder}/a copy")).argv
            done = subprocess.run(
                argv, cwd=folder, env={"PATH": os.environ["PATH"]}, input="{}", capture_output=True, text=True
            )
        return (done.stdout + done.stderr).strip()

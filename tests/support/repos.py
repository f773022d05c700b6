"""Tiny hook repositories: `Repo(tmp_path).guard()` is a sound one, which a test then bends."""

import json
import shutil
from pathlib import Path
from textwrap import dedent

from hookbook.catalog.load import load_catalog
from hookbook.evidence.results import Result
from hookbook.repository.generated import sync

PROJECT_ROOT = Path(__file__).parents[2]

HEADER = """\
summary = "Refuses deletions."
type = "block"
status = "active"
on = [{ event = "PreToolUse", matcher = "Bash", timeout = 10 }]
rulings = ["RUL-001"]

[[rule]]
id = "delete"
summary = "A command may not delete files."
traces = ["REQ-001-001"]
blocks = ["rm x"]
passes = ["ls"]
"""
NO_EXAMPLES = HEADER.partition("blocks")[0]

GUARD = '''\
"""Keeps files safe."""

import sys

sys.path.insert(0, __file__.rpartition("/")[0] or ".")

from hooklib import deny, run


def decide(event, settings):
    """Look for rm."""
    if (event.command or "").startswith("rm "):
        return deny("delete", "this deletes a file.", instead="Use `git rm`.")
    return None


run(decide)
'''

SPEC = """\
# Guards

## US-001: Safety

- **REQ-001-001**: The guard MUST refuse a deletion.
"""


def fenced(toml, marker="#"):
    """TOML as a header."""
    return "".join(f"{marker} {line}".rstrip() + "\n" for line in ["--- hook", *dedent(toml).splitlines(), "---"])


def says(verdict, message="[sh/delete] Because."):
    """The line of a shell hook that gives this answer."""
    fields = {"permissionDecision": verdict, "permissionDecisionReason": message}
    fields = {"additionalContext": message} if verdict == "note" else fields
    return f"echo '{json.dumps({'hookSpecificOutput': {'hookEventName': 'PreToolUse', **fields}})}'" if verdict else ""


class Repo:
    """Each method that changes the repository returns it."""

    def __init__(self, root, name="team"):
        self.root = Path(root)
        if not (self.root / "pyproject.toml").exists():
            self.write("pyproject.toml", f'[tool.hookbook]\nname = "{name}"\n')

    def write(self, path, text):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(dedent(text), "utf-8")
        return self

    def read(self, path):
        return (self.root / path).read_text("utf-8")

    def edit(self, path, old, new):
        assert old in self.read(path), f"{path} does not hold {old!r}"
        return self.write(path, self.read(path).replace(old, new, 1))

    def hook(self, filename, header=HEADER, body=GUARD):
        marker = "//" if filename.endswith("js") else "#"
        return self.write(f"hooks/{filename}", fenced(header, marker) + dedent(body))

    def ruling(self, id, front_matter="status: accepted"):
        text = f"---\n{front_matter}\ndate: 2026-01-02\n---\n\n# {id}: Keep files\n\n## Context\n\nThey get lost.\n"
        return self.write(f"rulings/{id}-keep-files.md", text)

    def guard(self):
        """hooks/guard.py with its spec and ruling. Add `hooklib()` to run it."""
        return self.hook("guard.py").write("docs/specs/001-guards.md", SPEC).ruling("RUL-001")

    def hooklib(self):
        """A copy of the real hooklib, whose tags cite this project's specs and not the fixture's."""
        ignore = shutil.ignore_patterns("__pycache__")
        shutil.copytree(PROJECT_ROOT / "hooks/hooklib", self.root / "hooks/hooklib", ignore=ignore)
        return self.edit("pyproject.toml", "[tool.hookbook]\n", '[tool.hookbook]\ncopied = ["hooks/hooklib"]\n')

    def sync(self):
        sync(self.catalog())
        return self

    def catalog(self):
        return load_catalog(self.root)

    def passing(self, *ids):
        """Made-up results by which these examples passed; without ids, all of them."""
        examples = (example for claim in self.catalog().claims for example in claim.examples)
        return {example.id: Result(example, "passed") for example in examples if example.id in ids or not ids}

    def findings(self):
        return [str(finding) for finding in self.catalog().findings]

    def place(self, path, text):
        """`path:line` of the first line that holds `text`."""
        return f"{path}:{next(n for n, line in enumerate(self.read(path).split(chr(10)), 1) if text in line)}"

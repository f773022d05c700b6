"""Reading the skills and slash commands in hooks/, which get a page each."""

import re
from collections.abc import Iterator
from pathlib import Path

from mkdocs.utils.meta import get_data
from msgspec import Struct

from hookbook.catalog.files import read_text


class Skill(Struct, frozen=True):
    kind: str  # "skill" or "command"
    name: str
    description: str
    body: str
    path: str
    words: frozenset[str]  # to tell which hooks it speaks of

    @property
    def title(self) -> str:
        return f"/{self.name}" if self.kind == "command" else self.name


def read_skills(root: Path) -> Iterator[Skill]:
    for kind, pattern in (("skill", "hooks/skills/*/SKILL.md"), ("command", "hooks/commands/*.md")):
        for file in sorted(root.glob(pattern)):
            path = file.relative_to(root).as_posix()
            source = read_text(root, path, []) or ""
            body, fields = get_data(source)
            body = re.sub(r"\A\s*<!--.*?-->", "", body, flags=re.DOTALL)  # as in "this file is generated"
            name = file.parent.name if kind == "skill" else file.stem
            words = frozenset(re.findall(r"[\w-]+", source))
            yield Skill(kind, name, str(fields.get("description", "")), body, path, words)

"""Accounting for the scripts that were not adopted, so that none is taken for unused by mistake."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import yaml

from hookbook import traces
from hookbook.clients.claude_code.places import LOCAL_SETTINGS, SETTINGS
from hookbook.scaffold.adopt.command_line import CannotTake, read_invocation
from hookbook.scaffold.adopt.mentions import is_script
from hookbook.scaffold.adopt.registrations import Left, Registered, registrations_under
from hookbook.scaffold.adopt.screening import is_litter

_DOCUMENTS = {"agents/**/*.md": "agent", "skills/**/SKILL.md": "skill", "commands/**/*.md": "command"}
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?)^---", re.DOTALL | re.MULTILINE)
# Only this key is parsed, since the client forgives a description that is not valid YAML.
_HOOKS_KEY = re.compile(r"""^["']?hooks["']? *:.*\n(?:(?:[ \t#].*)?\n)*""", re.MULTILINE)


class Surroundings:
    """The agents, skills, commands and settings in some plugins and `.claude` folders."""

    def __init__(self, folders: Iterable[Path]) -> None:
        self._folders = list(dict.fromkeys(folders))
        self._kinds = {
            file: kind
            for each in self._folders
            for glob, kind in _DOCUMENTS.items()
            for file in sorted(each.glob(glob))
        }
        settings = [folder / name for folder in self._folders for name in (SETTINGS, LOCAL_SETTINGS)]
        readable = (file for file in (*self._kinds, *settings) if file.is_file() and os.access(file, os.R_OK))
        self._texts = {file: file.read_text("utf-8-sig", "replace") for file in readable}
        self._hooks = {
            file: key[0]
            for file in self._kinds
            if (front := _FRONT_MATTER.match(self._texts.get(file, ""))) and (key := _HOOKS_KEY.search(front[1]))
        }

    def scripts(self) -> Iterator[tuple[Path, Registered]]:
        """Each script that a front matter registers, with that registration."""
        for file, text in self._hooks.items():
            folder = next(each for each in self._folders if file.is_relative_to(each))
            base = folder.parent if folder.name == ".claude" else folder
            with suppress(yaml.YAMLError, ValueError, RecursionError):
                for registration in registrations_under(file, yaml.safe_load(text)["hooks"], [], base):
                    with suppress(CannotTake):
                        yield read_invocation(registration).script, registration

    def scope_of(self, file: Path) -> str:
        return f"the front matter of {file} registers it, so it runs only while that {self._kinds[file]} is in use"

    @traces(spec="065", story="US-014", reqs=["REQ-065-273"])
    def scoped(self) -> Iterator[Left]:
        scripts = [(script, each.file) for script, each in self.scripts() if os.path.isfile(script)]
        yield from (Left("scoped", str(script), self.scope_of(file)) for script, file in scripts)
        for file in self._hooks.keys() - {file for _, file in scripts}:
            yield Left(
                "scoped",
                str(file),
                f"its front matter has hooks, which run only while that {self._kinds[file]} is in use",
            )

    @traces(spec="065", story="US-014", reqs=["REQ-065-009", "REQ-065-273"])
    def unadopted(
        self, folders: Sequence[Path], accounted_for: set[Path], registrations: Sequence[Registered]
    ) -> Iterator[Left]:
        commands = str([registration.handler for registration in registrations])
        modules = {name.partition(".")[0] for name in re.findall(r"\s'?-m\W+([\w.]+)", commands)}
        for script in _scripts_in(folders):
            name = re.compile(
                rf"(?<![\w.-]){re.escape(script.name)}(?![\w-])" if script.suffix else rf"/{re.escape(script.name)}\b"
            )
            if script.resolve() in accounted_for or f"/{script.name}" in commands:
                continue
            if module := min(modules & {script.stem, *script.parent.parts}, default=""):
                yield Left("unsupported", str(script), f"a handler runs the module `{module}`, and still needs it here")
            elif file := next((file for file, text in self._hooks.items() if name.search(text)), None):
                yield Left("scoped", str(script), self.scope_of(file))
            elif file := next((file for file, text in self._texts.items() if name.search(text)), None):
                yield Left(
                    "unregistered", str(script), f"it is not among the hooks that were read, but {file} names it"
                )
            else:
                yield Left("unregistered", str(script), "nothing registers it; name the file itself to adopt it anyway")


def _scripts_in(folders: Sequence[Path]) -> Iterator[Path]:
    for folder in folders:
        for parent, subfolders, names in os.walk(folder):
            # A folder with hooklib in it is a set that hookbook deployed.
            subfolders[:] = sorted(
                name
                for name in subfolders
                if not is_litter(name) and name[0] != "." and not os.path.isdir(f"{parent}/{name}/hooklib")
            )
            yield from filter(is_script, (Path(parent, name) for name in sorted(names) if name != "__init__.py"))

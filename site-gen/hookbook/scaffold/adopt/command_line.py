"""Splitting a registered command into its runner, its script and the script's arguments."""

import os
import re
import shlex
from itertools import takewhile
from pathlib import Path, PurePosixPath

from msgspec import Struct

from hookbook import traces
from hookbook.catalog.hooks import LANGUAGES
from hookbook.clients.claude_code.places import PLUGIN_ROOT, PROJECT_DIR, config_folder
from hookbook.scaffold.adopt.registrations import Registered

SCRIPT_SUFFIXES = (*LANGUAGES, ".zsh", ".rb", ".pl", ".ps1", ".php")
_SHELLS = ("sh", "bash", "zsh", "dash")
_RUNNER = re.compile(
    r"python[\d.]*|(ba|z|da)?sh|node|deno|bunx?|npx|pnpm|yarn|(tsx|ts-node)(@.*)?|uv|poetry|pipenv|pipx"
    r"|ruby|perl|pwsh|php|env|timeout"
)
_PART_OF_A_RUNNER = re.compile(r"run|exec|dlx|[\d.]+s?|-.*")
_OPTIONS_WITH_A_VALUE = (
    *("--with", "--python", "--project", "--directory", "--env-file", "--config", "--group", "--extra"),
    *("--require", "-r", "--import", "--loader", "--package", "-o", "-euo", "-X", "-W", "-ExecutionPolicy"),
)
_INLINE_OPTIONS = ("-c", "-e", "-m", "-p", "--eval", "--print", "-Command")
_VARIABLE = re.compile(r"\$\{(\w+)(?::?[-?](?:[^{}]|\{\w+\})*)?\}|\$(\w+)")
_GIT_ROOT = re.compile(r"\$\(git rev-parse --show-toplevel[^()]*\)")
_FIRST_CD = re.compile(r"""cd\s+((?:"[^"]*"|'[^']*'|[^\s;&|"'])+)\s*(?:&&|;)\s*""")
_TAIL = re.compile(r"(?:\s+(?:[12&]?>>?\s*(?:/dev/null|&[12])|(?:\|\||;)\s*(?:true|:|exit 0)))+$")
_QUOTED = re.compile(r"""'[^']*'|"(?:[^"\\]|\\.)*"|\\.""", re.DOTALL)
_COMMENT = re.compile(rf"({_QUOTED.pattern})|\s#[^\n]*", re.DOTALL)  # or else a quoted part, which holds none
_ASSIGNMENT = re.compile(r"\w+=")
_SECRET_NAME = re.compile(r"\w*(KEY|TOKEN|SECRET|PASSW|WEBHOOK)\w*=", re.IGNORECASE)
_INSTALLED = re.compile(r"^/(usr/(local/)?)?s?bin/|^/opt/homebrew/|/node_modules/|/\.?venv/|/\.local/bin/")


class CannotTake(Exception):
    """Why a registration or a script is left where it is."""


class HasNoScript(CannotTake):
    """The handler is all that there is to the hook: a prompt, say, or a whole line for the shell."""


class Invocation(Struct, frozen=True):
    registration: Registered
    script: Path  # may not exist
    runner: tuple[str, ...]  # empty if the script was run by its shebang
    args: tuple[str, ...]
    notes: tuple[str, ...]  # how the adopted hook will be run differently

    @property
    def variables(self) -> tuple[str, ...]:
        """Those that the command sets, each as `NAME=value`."""
        return tuple(filter(_ASSIGNMENT.match, self.runner))


@traces(spec="065", story="US-014", reqs=["REQ-065-007"])
def read_invocation(registration: Registered) -> Invocation:
    kind, command, args = (registration.handler.get(key) for key in ("type", "command", "args"))
    if kind not in ("command", None):
        raise HasNoScript(f"a handler of type `{kind}`")
    if not isinstance(command, str) or not command.strip() or "\0" in command:
        raise CannotTake("the handler has no `command`")
    if registration.handler.get("shell") == "powershell":
        raise HasNoScript("a line for PowerShell")
    notes: list[str] = []
    if args is None:
        folder, words = _split(command, notes)
    elif isinstance(args, list) and all(isinstance(word, str) and "\0" not in word for word in args):
        folder, words = "", [_braced(word) for word in (command, *args)]
    else:
        raise CannotTake("`args` is not a list of strings")
    if len(words) == 3 and PurePosixPath(words[0]).name in _SHELLS and words[1] in ("-c", "-lc"):
        folder, words = _split(words[2], notes)
    if PLUGIN_ROOT in folder:
        raise HasNoScript("a line that works in its plugin's folder")
    index = _script_index(words)
    script = _locate(registration, folder, words[index], notes)
    if _INSTALLED.search(str(script)) and script.suffix not in SCRIPT_SUFFIXES:
        raise HasNoScript(f"the installed program {words[index]}")
    runner = portable_runner(words[:index], notes)
    for word in (*runner, *words[index + 1 :]):
        if re.search(r"\$|^~", word.replace(PROJECT_DIR, "").replace(PLUGIN_ROOT, "")):
            notes.append(f"`{word}` will not be expanded, since no shell runs the hook; spell it out in the header")
    return Invocation(registration, script, runner, tuple(words[index + 1 :]), tuple(notes))


def _braced(text: str) -> str:
    """With each variable spelt `${NAME}`, which is the one form that the client fills in without a shell."""
    return _VARIABLE.sub(lambda found: f"${{{found[1] or found[2]}}}", _GIT_ROOT.sub(PROJECT_DIR, text))


def _split(command: str, notes: list[str]) -> tuple[str, list[str]]:
    """The folder that a shell line changes to first, if any, and the words of its one command."""
    line, folder = _braced(_COMMENT.sub(r"\1", command).strip()), ""
    if change := _FIRST_CD.match(line):
        line, folder = line[change.end() :], _words(change[1] + " ", command)[0]
        notes.append(f"`cd {folder}` is dropped, so the hook runs in the session's current folder")
    if tail := _TAIL.search(line):
        line = line[: tail.start()]
        notes.append(f"`{tail[0].strip()}` is dropped, so the script's own output and exit status count")
    if "$(" in line or "`" in line or re.search(r"[|&;<>()\n]", _QUOTED.sub("", line)):
        raise HasNoScript("an inline command")
    if "*" in _QUOTED.sub("", line):
        notes.append("`*` will not be expanded, since no shell runs the hook; spell the files out in the header")
    words = _words(line, command)
    return folder, words[1:] if words[:1] == ["exec"] else words


def _words(part: str, command: str) -> list[str]:
    try:
        return shlex.split(part)
    except ValueError:
        raise CannotTake(f"a quote is not closed in: {command}") from None


def _script_index(words: list[str]) -> int:
    interpreter = ""
    for index, word in enumerate(words):
        name = PurePosixPath(word).name
        if word in _INLINE_OPTIONS and not (word == "-e" and interpreter in _SHELLS):
            break
        if index and words[index - 1] in _OPTIONS_WITH_A_VALUE:
            continue
        if _RUNNER.fullmatch(name):
            interpreter = name
        elif not (_ASSIGNMENT.match(word) or (interpreter and _PART_OF_A_RUNNER.fullmatch(word))):
            if ("/" in word or word.endswith(SCRIPT_SUFFIXES)) and not word.startswith("@"):  # @ starts a package
                return index
            break
    raise HasNoScript("an inline command")


def files_named(registration: Registered, line: str) -> list[Path]:
    """The scripts, and the files among the hooks, that a command names by where they are now."""
    words = re.findall(r"[\w${}~./-]*[./][\w./-]+", _braced(line).replace('"', ""))
    files = (_locate(registration, "", word, []) for word in words if not word.startswith(PLUGIN_ROOT))
    own = (file for file in files if file.suffix in SCRIPT_SUFFIXES or file.parent.match(".claude/hooks"))
    return [file for file in dict.fromkeys(own) if os.path.isfile(file)]


def _locate(registration: Registered, folder: str, word: str, notes: list[str]) -> Path:
    file = registration.file
    base, home, config = str(registration.base), str(Path.home()), str(config_folder())
    values = {PROJECT_DIR: base, PLUGIN_ROOT: base, "${PWD}": base, "${HOME}": home, "${CLAUDE_CONFIG_DIR}": config}

    def expand(text: str) -> str:
        return os.path.expanduser(_VARIABLE.sub(lambda found: values.get(found[0], found[0]), text))

    path = Path(os.path.normpath(os.path.join(base, expand(folder), expand(word))))
    # A settings file may be a copy, as in a repository of dotfiles, or name a colleague's home folder.
    beside = file.parent / str(path).rpartition("/.claude/")[2]
    if not os.path.exists(path) and os.path.isfile(beside):
        notes.append(f"{word} does not exist, so the file of that name beside {file.name} was taken")
        return beside
    return path


def portable_runner(words: list[str], notes: list[str]) -> tuple[str, ...]:
    """A runner that works on a colleague's machine too, and holds no secret."""
    if words and PurePosixPath(words[0]).name == "env":
        words = words[1:]
    if words[:1] == ["-S"]:
        words = words[1:]
    assignments = list(takewhile(_ASSIGNMENT.match, words))
    kept = [word for word in assignments if not _SECRET_NAME.match(word)]
    notes += [
        f"{word.partition('=')[0]} is left out, as it may be a secret" for word in assignments if word not in kept
    ]
    runner = words[len(assignments) :]
    if runner:
        name = PurePosixPath(runner[0]).name
        name = "python3" if name == "python" else name
        if "/" in runner[0] and not runner[0].startswith(("/bin/", "/usr/bin/")):
            notes.append(f"`{name}` stands for {runner[0]}; what is installed only there will not be found")
        runner[0] = name
    return (*(["env", *kept] if kept else []), *runner)

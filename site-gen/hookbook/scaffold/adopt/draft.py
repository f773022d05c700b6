"""Drafting a header from a hook's registrations and its own text."""

import ast
import json
import re
import shlex
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec

from hookbook import traces
from hookbook.catalog import schema
from hookbook.catalog.handlers import suits
from hookbook.catalog.header import find_header, opening_comment
from hookbook.catalog.hooks import LANGUAGES
from hookbook.catalog.model import Finding
from hookbook.catalog.python_source import parse_python
from hookbook.clients.claude_code.events import APPROVING_EVENTS, ASK_A_MODEL, EVENTS, handler_problem
from hookbook.clients.claude_code.matchers import trigger_problems
from hookbook.clients.claude_code.settings import BOM, Json
from hookbook.scaffold.adopt.command_line import SCRIPT_SUFFIXES, CannotTake, Invocation, portable_runner
from hookbook.scaffold.adopt.registrations import Registered
from hookbook.scaffold.adopt.screening import LARGEST_FILE
from hookbook.scaffold.writing import render
from hookbook.text import Value, toml

Entry = dict[str, Value]  # of `on`

_RUNNER_OF_LANGUAGE = {"python": "python3", "bash": "bash", "javascript": "node", "typescript": "npx tsx"}
_RUNNER_OF_SUFFIX = {suffix: _RUNNER_OF_LANGUAGE[language] for suffix, language in LANGUAGES.items()}
_RUNNER_OF_SUFFIX |= {".zsh": "zsh", ".rb": "ruby", ".pl": "perl", ".ps1": "pwsh"}
_SUFFIX_OF_RUNNER = {r"python|uv\b": ".py", r"\b(ba|da)?sh\b": ".sh", r"node|bun|deno": ".js", "php": ".php"}
# What has to stay on the first lines: a shebang, and a declaration of the encoding.
_FIRST_LINES = re.compile(rf"{BOM}?(?:#!.*\n)?(?:#.*coding[:=] *[\w.-]+[ *-]*\r?\n)?")
_REFUSES = re.compile(r"""(?:exit|Exit|return|exitCode)[ (=]*2\b|["'](?:deny|block|ask)\\?["']""")
_APPROVES = re.compile(r"""["'](?:allow|approve)\\?["']""")


class Draft(msgspec.Struct, frozen=True):
    adopted_from: str
    summary: str
    type: str
    on: Sequence[Entry]
    handler: Json = {}  # of a hook with no script

    @traces(spec="065", story="US-014", reqs=["REQ-065-007", "REQ-065-010"])
    def above(self, code: str, suffix: str, runner: Sequence[str], files: Sequence[str]) -> str:
        """The code as it is, apart from this header after its shebang."""
        lines = ["--- hook", *render("header.toml", draft=self, runner=runner, files=files).splitlines(), "---"]
        marker = "//" if suffix.endswith(("js", "ts")) else "#"
        return with_header("".join(f"{marker} {line}\n" for line in lines), code)

    def alone(self) -> str:
        """The file of a hook with no script."""
        fields = "".join(f"{key} = {_readable(value)}\n" for key, value in self.handler.items())
        return f"{render('header.toml', draft=self, runner=(), files=())}\n[handler]\n{fields}"


def with_header(header: str, code: str) -> str:
    newline = "\r\n" if code.partition("\n")[0].endswith("\r") else "\n"
    text = code if "\n" in code else code + newline
    first = _FIRST_LINES.match(text)
    assert first is not None
    return first[0] + re.sub(r"\r?\n", newline, header) + text[first.end() :]


def _readable(value: Any) -> str:
    """TOML that keeps the lines of a prompt, and the quotes of a command."""
    if isinstance(value, str) and re.search(r'["\\\n]', value) and "'''" not in value:
        is_plain = value.replace("\n", "").isprintable() and not value.endswith("'")
        return f"'''{chr(10) if chr(10) in value else ''}{value}'''" if is_plain else toml(value)
    return toml(value)


class Script:
    """An original, read once. `notes` collects what its new owner should know."""

    def __init__(self, path: Path, uses: Sequence[Invocation]) -> None:
        self.path = path
        self.uses = uses
        self.notes = [note for invocation in uses for note in invocation.notes]
        self.text = _read(path)
        self.runner, self.suffix = self._runner_and_suffix()
        problems: list[Finding] = []
        self._tree = parse_python(self.text.removeprefix(BOM), "", problems) if self.suffix == ".py" else None
        if problems:
            raise CannotTake(f"line {problems[0].location.line}: {problems[0].message}")

    def _runner_and_suffix(self) -> tuple[tuple[str, ...], str]:
        runners = list(dict.fromkeys(invocation.runner for invocation in self.uses)) or [()]
        runner, suffix = runners[0], self.path.suffix
        if all(word == "env" or "=" in word for word in runner):
            runner += self._shebang() or tuple(_RUNNER_OF_SUFFIX.get(suffix, "").split()) or ("sh",)
        if others := [shlex.join(other) for other in runners[1:] if other not in ((), runner)]:
            self.notes.append(f"it is also run with `{others[0]}`, but a header has one runner")
        if suffix not in SCRIPT_SUFFIXES:
            suffix = next((s for pattern, s in _SUFFIX_OF_RUNNER.items() if re.search(pattern, " ".join(runner))), "")
        if suffix == ".php":
            raise CannotTake("a PHP file would print its header; run it from a shell script, and adopt that")
        return runner, suffix

    def _shebang(self) -> tuple[str, ...]:
        line = re.match(r"#!(.*)", self.text.removeprefix(BOM))
        return portable_runner(line[1].split(), self.notes) if line else ()

    @property
    def stem(self) -> str:
        return self.path.stem if self.path.suffix == self.suffix else self.path.name

    @cached_property
    def module_marker(self) -> Path | None:
        """The package.json above it, if that is what makes Node read it as a module."""
        manifest = next((f for folder in self.path.parents if (f := folder / "package.json").is_file()), None)
        declared = manifest and re.search(r'"type"\s*:\s*"module"', manifest.read_text("utf-8", "replace"))
        return manifest if self.suffix == ".js" and declared else None

    def guessed_trigger(self) -> Entry:
        named = sorted(re.findall(rf"\b({'|'.join(EVENTS)})\b", self.text), key=lambda name: name == "Stop")
        self.notes.append("nothing registers it, so `on` is a guess")
        return {"event": named[0] if named else "PreToolUse"}

    def summary(self, notes: list[str]) -> str:
        plain = self.text.removeprefix(BOM).replace("\r\n", "\n")
        comment = (self._tree and ast.get_docstring(self._tree)) or opening_comment(plain)
        lines = [line.strip(" \t=*#~-") for line in comment.split("\n")]
        label = re.compile(rf"{re.escape(self.path.name)}\W*|(?i:copyright|spdx-|@(?!file)).*|@file\w*\s*")
        text = "\n".join(line[found.end() :] if (found := label.match(line)) else line for line in lines).strip()
        # A line that starts with a capital is a new thought, unless the one before it clearly goes on.
        sentence = re.split(r"\n\n|(?<=[.!?])\s+(?=[A-Z])|(?<![,(])\n(?=[A-Z])", text)[0]
        words = " ".join(sentence.split())[:200].rstrip(" :")
        if not words:
            notes.append("it has no opening comment, so write its `summary`")
            return f"The script {self.path.name}, not yet described."
        return words if words.endswith((".", "!", "?")) else f"{words}."


@traces(spec="065", story="US-014", reqs=["REQ-065-007"])
def trigger_of(registration: Registered, args: Sequence[str], notes: list[str]) -> Entry:
    event, kind = registration.event, str(registration.handler.get("type", "command"))
    has_matcher = registration.matcher not in ("", "*") and EVENTS[event].matches != ""
    matcher = registration.matcher if has_matcher else ""
    fields = _sound_fields(registration.handler, schema.TRIGGER_FIELDS, notes)
    entry = {"event": event, "matcher": matcher, "timeout": fields.get("timeout"), "args": tuple(args), **fields}
    notes += [problem for _, problem in trigger_problems(event, matcher, fields.get("if", ""))]
    notes += filter(None, [handler_problem(event, kind)])
    known = {"type", *schema.TRIGGER_FIELDS, *schema.HANDLERS.get(kind, ())}
    notes += [f"`{key}` is dropped, as a header has no such key" for key in registration.handler if key not in known]
    return {key: value for key, value in entry.items() if value and suits(key, kind)}


def handler_of(registration: Registered, notes: list[str]) -> Json:
    """What a hook with no script does. The entries of `on` get the other fields."""
    kind = str(registration.handler.get("type", "command"))
    if kind not in schema.HANDLERS:
        raise CannotTake(f"the client has no handler of the type `{kind}`")
    fields = _sound_fields(registration.handler, schema.HANDLERS[kind], notes)
    if lacking := [name for name, key in schema.HANDLERS[kind].items() if key.required and not fields.get(name)]:
        raise CannotTake(f"the handler has no `{lacking[0]}`")
    return {"type": kind, **fields}


def _sound_fields(handler: Json, keys: Mapping[str, schema.Key], notes: list[str]) -> Json:
    fields = {}
    for name, value in handler.items():
        if name in keys and _is_sound(name, value, keys[name]):
            fields[name] = value
        elif name in keys:
            notes.append(
                f"the {name} {json.dumps(value, default=str)} is not one that the client takes, and is dropped"
            )
    return fields


def _is_sound(name: str, value: Any, key: schema.Key) -> bool:
    try:
        msgspec.convert(value, key.shape.type)
    except msgspec.ValidationError:
        return False
    return (name != "timeout" or 0 < value < float("inf")) and (not key.choices or value in key.choices)


def guess_type(code: str, on: Sequence[Entry], kind: str = "command") -> str:
    """From the answers that the code spells out. A model or a server is taken to refuse wherever it can."""
    awaited = [str(entry["event"]) for entry in on if not entry.keys() & {"async", "asyncRewake"}]
    refusals = {EVENTS[event].refusal for event in awaited}
    may_refuse = _REFUSES.search(code) or kind in ASK_A_MODEL or (kind != "command" and "blocks" in refusals)
    if may_refuse and refusals & {"blocks", "feedback"}:
        return "block" if "blocks" in refusals else "feedback"
    if _APPROVES.search(code) and set(awaited) & set(APPROVING_EVENTS):
        return "approve"
    prints = re.search(r"\b(print|echo|printf|cat|console\.log|stdout)\b", code)
    prints_a_note = prints and any(EVENTS[event].plain_output == "note" for event in awaited)
    if "additionalContext" in code or prints_a_note:
        return "feedback" if refusals == {"feedback"} else "context"
    return "observe"


def _read(path: Path) -> str:
    try:
        if not path.is_file() or path.stat().st_size > LARGEST_FILE or b"\0" in (content := path.read_bytes()):
            raise CannotTake(f"it is not a script: a text file in UTF-8 of at most {LARGEST_FILE:,} bytes")
        text = content.decode()
    except UnicodeDecodeError:
        raise CannotTake("it is not UTF-8; save it as UTF-8") from None
    except OSError as error:
        raise CannotTake(f"it cannot be read: {error.strerror}") from None
    if find_header(text.removeprefix(BOM)):
        raise CannotTake("it has a header already, so it belongs to a hook repository; copy it from there")
    return text

"""Drafting a header from a script's registrations and its own text."""

import ast
import json
import re
import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path

from hookbook import traces
from hookbook.catalog.header import find_header, opening_comment
from hookbook.catalog.hooks import LANGUAGES
from hookbook.catalog.model import Finding
from hookbook.catalog.python_source import parse_python
from hookbook.clients.claude_code.events import APPROVING_EVENTS, EVENTS
from hookbook.clients.claude_code.matchers import matcher_problem
from hookbook.clients.claude_code.settings import BOM
from hookbook.scaffold.adopt.command_line import SCRIPT_SUFFIXES, CannotTake, Invocation, portable_runner
from hookbook.scaffold.writing import render
from hookbook.text import Value

LARGEST_SCRIPT = 5_000_000  # bytes
_RUNNER_OF_LANGUAGE = {"python": "python3", "bash": "bash", "javascript": "node", "typescript": "npx tsx"}
_RUNNER_OF_SUFFIX = {suffix: _RUNNER_OF_LANGUAGE[language] for suffix, language in LANGUAGES.items()}
_RUNNER_OF_SUFFIX |= {".zsh": "zsh", ".rb": "ruby", ".pl": "perl", ".ps1": "pwsh"}
_SUFFIX_OF_RUNNER = {r"python|uv\b": ".py", r"\b(ba|da)?sh\b": ".sh", r"node|bun|deno": ".js", "php": ".php"}
# What has to stay on the first lines: a shebang, and a declaration of the encoding.
_FIRST_LINES = re.compile(rf"{BOM}?(?:#!.*\n)?(?:#.*coding[:=] *[\w.-]+[ *-]*\r?\n)?")
_REFUSES = re.compile(r"""(?:exit|Exit|return|exitCode)[ (=]*2\b|["'](?:deny|block|ask)\\?["']""")
_APPROVES = re.compile(r"""["'](?:allow|approve)\\?["']""")
_UNDERSTOOD_KEYS = ("type", "command", "args", "timeout", "async")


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
    def is_es_module(self) -> bool:
        """Whether a package.json above it is what makes Node read it as a module."""
        manifest = next((f for folder in self.path.parents if (f := folder / "package.json").is_file()), None)
        declared = manifest and re.search(r'"type"\s*:\s*"module"', manifest.read_text("utf-8", "replace"))
        return self.suffix == ".js" and bool(declared)

    @traces(spec="065", story="US-014", reqs=["REQ-065-007", "REQ-065-010"])
    def with_header(self, files: Sequence[str]) -> str:
        """The script as it is, apart from a header after its shebang."""
        on = list(self._triggers())
        summary = self._summary()
        type = self._type([str(trigger["event"]) for trigger in on if "async" not in trigger])
        header = render("header.toml", script=self, summary=summary, type=type, on=on, files=files)
        marker = "//" if self.suffix.endswith(("js", "ts")) else "#"
        newline = "\r\n" if self.text.partition("\n")[0].endswith("\r") else "\n"
        text = self.text if "\n" in self.text else self.text + newline
        first = _FIRST_LINES.match(text)
        assert first is not None
        return first[0] + "".join(f"{marker} {line}{newline}" for line in header.splitlines()) + text[first.end() :]

    def _triggers(self) -> Iterator[dict[str, Value]]:
        if not self.uses:
            named = sorted(re.findall(rf"\b({'|'.join(EVENTS)})\b", self.text), key=lambda name: name == "Stop")
            self.notes.append("nothing registers it, so `on` is a guess")
            yield {"event": named[0] if named else "PreToolUse"}
        for invocation in self.uses:
            registration, handler = invocation.registration, invocation.registration.handler
            trigger: dict[str, Value] = {"event": registration.event}
            if registration.matcher not in ("", "*") and EVENTS[registration.event].matches != "":
                trigger["matcher"] = registration.matcher
                self.notes += filter(None, [matcher_problem(registration.event, registration.matcher)])
            timeout = handler.get("timeout")
            if type(timeout) in (int, float) and timeout and 0 < timeout < float("inf"):
                trigger["timeout"] = timeout
            elif timeout is not None:
                self.notes.append(f"the timeout {json.dumps(timeout)} is not a number of seconds, and is dropped")
            trigger |= {"args": invocation.args} if invocation.args else {}
            trigger |= {"async": True} if registration.is_async else {}
            self.notes += [_dropped(key, value) for key, value in handler.items() if key not in _UNDERSTOOD_KEYS]
            yield trigger

    def _summary(self) -> str:
        plain = self.text.removeprefix(BOM).replace("\r\n", "\n")
        comment = (self._tree and ast.get_docstring(self._tree)) or opening_comment(plain)
        lines = [line.strip(" \t=*#~-") for line in comment.split("\n")]
        label = re.compile(rf"{re.escape(self.path.name)}\W*|(?i:copyright|spdx-|@(?!file)).*|@file\w*\s*")
        text = "\n".join(line[found.end() :] if (found := label.match(line)) else line for line in lines).strip()
        # A line that starts with a capital is a new thought, unless the one before it clearly goes on.
        sentence = re.split(r"\n\n|(?<=[.!?])\s+(?=[A-Z])|(?<![,(])\n(?=[A-Z])", text)[0]
        words = " ".join(sentence.split())[:200].rstrip(" :")
        if not words:
            self.notes.append("it has no opening comment, so write its `summary`")
            return f"The script {self.path.name}, not yet described."
        return words if words.endswith((".", "!", "?")) else f"{words}."

    def _type(self, awaited: Sequence[str]) -> str:
        """A guess from the answers that the script spells out."""
        refusals = {EVENTS[event].refusal for event in awaited}
        if _REFUSES.search(self.text) and refusals & {"blocks", "feedback"}:
            return "block" if "blocks" in refusals else "feedback"
        if _APPROVES.search(self.text) and set(awaited) & set(APPROVING_EVENTS):
            return "approve"
        prints = re.search(r"\b(print|echo|printf|cat|console\.log|stdout)\b", self.text)
        prints_a_note = prints and any(EVENTS[event].plain_output == "note" for event in awaited)
        if "additionalContext" in self.text or prints_a_note:
            return "feedback" if refusals == {"feedback"} else "context"
        return "observe"


def _read(path: Path) -> str:
    try:
        if not path.is_file() or path.stat().st_size > LARGEST_SCRIPT or b"\0" in (content := path.read_bytes()):
            raise CannotTake(f"it is not a script: a text file in UTF-8 of at most {LARGEST_SCRIPT:,} bytes")
        text = content.decode()
    except UnicodeDecodeError:
        raise CannotTake("it is not UTF-8; save it as UTF-8") from None
    except OSError as error:
        raise CannotTake(f"it cannot be read: {error.strerror}") from None
    if find_header(text.removeprefix(BOM)):
        raise CannotTake("it has a header already, so it belongs to a hook repository; copy it from there")
    return text


def _dropped(key: str, value: object) -> str:
    if key == "if":
        return f"the condition `{value}` is dropped, so the hook runs on every call that its matcher names"
    if key == "onFailure":
        return f"`onFailure` is dropped; set on_failure = {json.dumps(value)} for the hook in hooks/policy.toml"
    return f"`{key}` is dropped, as a header has no such key"

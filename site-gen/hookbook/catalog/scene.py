"""An example's scene, which is all that the hook finds besides the call, and the effects that it must leave there."""

import json
import posixpath
from collections.abc import Iterator
from typing import Any, NamedTuple

from msgspec import Struct

from hookbook import traces
from hookbook.clients.claude_code.matchers import call_of


class ExampleFile(Struct, frozen=True):
    path: str  # from the project, or from the home folder after `~/`; a folder ends in `/`
    text: str = ""
    executable: bool = False
    link: str = ""


class Git(Struct, frozen=True):
    branch: str = "main"
    staged: tuple[str, ...] = ()
    remote: str = ""  # the address of `origin`


class Stub(Struct, frozen=True):
    """A stand-in for a program that the hook starts."""

    name: str
    stdout: str = ""
    stderr: str = ""
    exit: int = 0
    reads_input: bool = False


class Call(Struct, frozen=True):
    """One event that a hook is handed."""

    event: str
    tool: str  # empty unless the event is about a tool call
    input: dict[str, Any]  # the tool's input, or else the event's own fields
    payload: dict[str, Any] = {}  # further top-level fields

    @property
    def matched(self) -> dict[str, Any]:
        """The part of the payload that tells which registrations fire."""
        return {**self.payload, **call_of(self.event, self.tool, self.input)}

    @property
    def written(self) -> ExampleFile | None:
        """The file that a Write has just left in the temporary home."""
        path = self.input.get("file_path")
        if (self.event, self.tool) == ("PostToolUse", "Write") and isinstance(path, str) and is_in_home(path):
            return ExampleFile(path, str(self.input.get("content", "")))
        return None

    @property
    def text(self) -> str:
        """The command as typed, or a description of the call."""
        if isinstance(command := self.input.get("command"), str) and self.tool and len(self.input) == 1 and command:
            return command
        return f"{self.tool or self.event} {_as_text(self.input)}" if self.input else self.tool or self.event


class Phrase(NamedTuple):
    """A few words, such as "after", and then the user's own texts, which a page shows as code."""

    words: str
    quoted: tuple[str, ...] = ()
    ending: str = ""

    def __str__(self) -> str:
        return " ".join(filter(None, (self.words, ", ".join(self.quoted), self.ending)))


class Scene(Struct, frozen=True):
    files: tuple[ExampleFile, ...] = ()
    git: Git | None = None
    stubs: tuple[Stub, ...] = ()
    env: dict[str, str] = {}
    settings: dict[str, Any] = {}
    payload: dict[str, Any] = {}
    before: tuple[Call, ...] = ()
    overrides: tuple[int, ...] = ()  # the indices of the policy's overrides that are taken to apply

    @property
    def is_bare(self) -> bool:
        return self == Scene()

    @property
    @traces(spec="015", story="US-002", reqs=["REQ-015-213"])
    def phrases(self) -> list[Phrase]:
        """The scene in words, such as "on branch main" and "after `pytest`"."""
        return list(self._phrases())

    def _phrases(self) -> Iterator[Phrase]:
        git = self.git or Git()
        if self.git:
            yield Phrase(f"on branch {git.branch}")
        for index, call in enumerate(self.before):
            yield _earlier("then" if index else "after", call)
        if git.remote:
            yield Phrase("with the remote", (git.remote,))
        if git.staged:
            yield Phrase("after staging", git.staged)
        if files := [file for file in self.files if file.path not in git.staged]:
            yield Phrase("with " + ", ".join(f"{f.path} → {f.link}" if f.link else f.path for f in files))
        if self.env:
            yield Phrase("with", tuple(f"{name}={value}" for name, value in self.env.items()))
        for name, value in self.settings.items():
            yield Phrase(f"with {name} set to", (_as_text(value),))
        for name, value in self.payload.items():
            yield Phrase(f"where {name} is", (_as_text(value),))
        for stub in self.stubs:
            fails = [f"exits with {stub.exit}"] if stub.exit else []
            said = (stub.stdout or stub.stderr).strip()
            if does := " and ".join([*fails, "prints"] if said else fails):
                yield Phrase(f"where {stub.name} {does}", (said,) if said else ())


class Effects(Struct, frozen=True):
    """What an example demands of a hook besides its answer."""

    calls: tuple[str, ...] | None = None  # an empty list demands that no stub is started
    writes: dict[str, str | None] = {}  # None demands that there is no such file

    @property
    def are_demanded(self) -> bool:
        return self.calls is not None or bool(self.writes)

    def phrases(self, scene: Scene) -> list[Phrase]:
        """They read after "the hook"."""
        left = [_left(path, text) for path, text in self.writes.items()]
        if self.calls is None:
            return left
        stubs = tuple(stub.name for stub in scene.stubs)
        return [Phrase("starts", self.calls) if self.calls else Phrase("does not start", stubs), *left]


def place_in_home(path: str) -> str:
    """Where a path of `files` lies, seen from the temporary home. The project is a folder in it."""
    return posixpath.normpath(f"./{path[2:]}" if path.startswith("~/") else posixpath.join("project", path))


def is_in_home(path: str) -> bool:
    return place_in_home(path).split("/")[0] not in ("", "..") and "\0" not in path


def _left(path: str, text: str | None) -> Phrase:
    if text is None:
        return Phrase(f"leaves no {path}")
    return Phrase(f"leaves {path} holding", (text,)) if text else Phrase(f"leaves {path}")


def _earlier(words: str, call: Call) -> Phrase:
    """Only on PostToolUse has a tool run, so any other event says what happened instead."""
    text = f"{call.tool} {call.input['file_path']}" if call.tool and list(call.input) == ["file_path"] else call.text
    endings = {"PostToolUse": "", "PreToolUse": "was proposed", "PostToolUseFailure": "failed"}
    ending = endings.get(call.event, f"reached {call.event}") if call.tool else ""
    return Phrase(words, (f"{text} {_as_text(call.payload)}" if call.payload else text,), ending)


def _as_text(value: Any) -> str:
    return value if isinstance(value, str) and value else json.dumps(value, ensure_ascii=False)

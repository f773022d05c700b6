"""What can be told without a table of a program's options: the command that it starts."""

from __future__ import annotations

from ..model.tags import traces
from . import find_program
from .declaration import Arg, Call, Parsed, Program, changing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

_COMMAND_OPTIONS = ("-c", "--command", "--cmd", "--run", "--exec", "-x")
_MOST_WRAPPERS = 10


def _is_known_program(word: str) -> bool:
    """Also for a whole command in one word."""
    return find_program(word.partition(" ")[0].rpartition("/")[2]) is not None


def _start(call: Call, words: list[Arg]) -> None:
    if words and " " in words[0].strip():
        call.runs_script(" ".join(words))
    else:
        call.runs(words)


@traces(spec="025", story="US-400", reqs=["REQ-025-408"])
def start_after_dashes(call: Call) -> None:
    """The words after `--` are often a command, and as often only arguments. So only a known program counts."""
    for start in [index + 1 for index, word in enumerate(call.args) if word == "--"][:_MOST_WRAPPERS]:
        words = call.args[start:]
        words = words[next((index for index, word in enumerate(words) if "=" not in word.partition(" ")[0]), 0) :]
        if words and _is_known_program(words[0]):
            _start(call, words)
            return


@traces(spec="025", story="US-400", reqs=["REQ-025-407"])
def start_wrapped(call: Call, phrase: Sequence[str] = ()) -> None:
    """Examine the command that follows the words of `phrase`, among options that may or may not take a value."""
    waiting, words = list(phrase), _detach_commands(call.args)
    for index, word in enumerate(words[:100]):
        before = words[index - 1] if index else ""
        may_be_value = before.startswith("-") and "=" not in before
        name, equals, value = word.partition("=")
        if before == "--" or (before in _COMMAND_OPTIONS and " " in word):
            _start(call, words[index:] if before == "--" else [word])
            return
        if word.startswith("-"):
            continue
        if waiting:
            if not may_be_value or word in waiting[0].split("|"):
                del waiting[0]
        elif equals and name.isidentifier():
            call.set_environment({name: (Arg(value),)})
        elif _is_known_program(word) or not _is_marked_later(words[index:], before, may_be_value):
            _start(call, words[index:])
            if not may_be_value or before in _COMMAND_OPTIONS:
                return


def _detach_commands(words: list[Arg]) -> list[Arg]:
    """`--command=TEXT` as two words."""
    attached = tuple(f"{option}=" for option in _COMMAND_OPTIONS)
    return [part for word in words for part in (map(Arg, word.split("=", 1)) if word.startswith(attached) else [word])]


def _is_marked_later(words: list[Arg], before: str, may_be_value: bool) -> bool:
    """Whether the command is still to come, as in `mise exec node@22 -- make` and `nix develop .#ci -c make`."""
    if "--" in words:
        return True
    return before not in _COMMAND_OPTIONS and len(words) > 1 and (may_be_value or words[1] in _COMMAND_OPTIONS)


@traces(spec="025", story="US-400", reqs=["REQ-025-409"])
def start_team_wrapper(call: Call, wrappers: Sequence[str]) -> None:
    """If the call is one of a team's `wrappers`, examine the command that it starts."""
    for program, *phrase in filter(None, map(str.split, wrappers)):
        if program.rpartition("/")[2] == call.name and all(word in ("*", *call.args) for word in phrase):
            start_wrapped(call, phrase)
            return


def wrapper(names: str, skip: int = 0) -> Program:
    """A program that starts the command after its options and `skip` operands."""

    def start(call: Call, parsed: Parsed) -> None:
        start_wrapped(call, ["*"] * skip)

    return changing(names, then=start, order="none", note="The command that it starts is examined.")

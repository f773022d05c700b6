"""What a command's redirects read and write."""

from __future__ import annotations

from ..arguments import ANYTHING, Arg
from ..shell.nodes import Redirect
from .expansion import Expander

# Writing to these changes nothing, provided that descriptors 1 and 2 never point at an input file.
SAFE_STREAMS = frozenset(("/dev/null", "/dev/stdout", "/dev/stderr", "/dev/fd/1", "/dev/fd/2"))
_OTHER_STREAMS = ("/dev/tty", "/dev/stdin", "/dev/zero")
_STREAM_FOLDERS = ("/dev/fd/", "/dev/pts/", "/dev/tcp/", "/dev/udp/", "/proc/self/fd/")


def is_stream(location: str) -> bool:
    return location in SAFE_STREAMS or location in _OTHER_STREAMS or location.startswith(_STREAM_FOLDERS)


class Streams:
    """A command's input and output once its redirects are in place."""

    def __init__(self, stdin: Arg) -> None:
        self.stdin = stdin
        self.keeps_stdout = True  # its output, and nothing else, goes where it would without them


def apply_redirects(expander: Expander, redirects: list[Redirect]) -> Streams:
    streams = Streams(expander.walker.scope.stdin)
    for redirect in redirects:
        operator, descriptor = redirect.operator, redirect.descriptor
        is_input = operator.startswith("<")
        if descriptor not in (("", "0") if is_input else ("", "1", "2")):
            expander.walker.gate(f"a redirect of descriptor {descriptor}")
        if not is_input and (descriptor != "2" or operator == ">&"):
            streams.keeps_stdout = False
        if operator.startswith("<<"):
            stdin = Arg(expander.text(redirect.target) + "\n" * (operator == "<<<"))
        else:
            targets = expander.arguments(redirect.target)
            for target in targets:
                _open(expander, operator, target)
            stdin = (targets and targets[-1].content) or ANYTHING
        if is_input and descriptor in ("", "0"):
            streams.stdin = stdin
    return streams


def _open(expander: Expander, operator: str, target: Arg) -> None:
    walker = expander.walker
    if operator.endswith("&") and (target == "-" or target.rstrip("-").isdigit() or operator == "<&"):
        if operator == "<&" or target not in ("1", "2", "-"):
            walker.gate(f"a redirect to descriptor {target}")
        return
    access = walker.access(target, expander.world.cwd, "redirect", None)
    if operator.startswith("<") and access.location != "/dev/null":
        walker.effects.reads.append(access)
    if operator != "<" and target not in SAFE_STREAMS:
        walker.gate(f"a redirect writes to {access}")
        if not is_stream(access.location):
            walker.effects.writes.append(access)

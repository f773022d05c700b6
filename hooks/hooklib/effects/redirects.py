"""What a command's redirects read and write."""

from __future__ import annotations

from ..model.arguments import ANYTHING, Arg
from ..programs.call import SAFE_STREAMS, is_stream
from ..shell.nodes import Redirect
from .expansion import Expander


class Streams:
    """A command's input and output once its redirects are in place."""

    def __init__(self, stdin: Arg) -> None:
        self.stdin = stdin
        self.keeps_stdout = True  # its output, and nothing else, goes where it would without them


def apply_redirects(expander: Expander, redirects: list[Redirect]) -> Streams:
    streams = Streams(expander.analysis.scope.stdin)
    for redirect in redirects:
        operator, descriptor = redirect.operator, redirect.descriptor
        is_input = operator.startswith("<")
        if descriptor not in (("", "0") if is_input else ("", "1", "2")):
            expander.analysis.gate(f"a redirect of descriptor {descriptor}")
        if not is_input and (descriptor != "2" or operator == ">&"):
            streams.keeps_stdout = False
        if operator.startswith("<<"):
            stdin = Arg(expander.text(redirect.target) + ("\n" if operator == "<<<" else ""))
        else:
            targets = expander.arguments(redirect.target)
            for target in targets:
                _open(expander, operator, target)
            stdin = (targets and targets[-1].content) or ANYTHING
        if is_input and descriptor in ("", "0"):
            streams.stdin = stdin
    return streams


def _open(expander: Expander, operator: str, target: Arg) -> None:
    analysis = expander.analysis
    if operator.endswith("&") and (target == "-" or target.rstrip("-").isdigit() or operator == "<&"):
        if operator == "<&" or target not in ("1", "2", "-"):
            analysis.gate(f"a redirect to descriptor {target}")
        return
    access = analysis.access(target, expander.world.cwd, "redirect", None)
    if operator.startswith("<") and access.location != "/dev/null":
        analysis.effects.reads.append(access)
    if operator != "<" and target not in SAFE_STREAMS:
        analysis.gate(f"a redirect writes to {access}")
        if not is_stream(access.location):
            analysis.effects.writes.append(access)

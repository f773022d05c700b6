"""Programs that show or send a file, or reach another host. None is approved, but a secret file is asked about."""

from __future__ import annotations

from .call import is_live_target
from .declaration import Call, Hazard, Parsed, Program, changing

_CONNECTION = "-i= -o= -F= -J= -c= -l= -S="
_SSH_OPTIONS = f"{_CONNECTION} -p= -L= -R= -D= -W= -E= -b= -T -q -n -4 -6"


def _copy_between_hosts(call: Call, parsed: Parsed) -> None:
    for source in parsed.operands[:-1]:
        if ":" not in source.partition("/")[0]:
            call.reads(source, recursive=parsed.has("-r"))
    for target in parsed.operands[1:][-1:]:
        if ":" not in target.partition("/")[0]:
            call.writes(target)
        elif is_live_target(target):
            call.hazard(Hazard.DEPLOY)


def _ssh(call: Call, parsed: Parsed) -> None:
    words = parsed.operands[1:]
    while words and words[0].startswith("-"):  # options may follow the host too
        words = words[2 if words[0] + "=" in _SSH_OPTIONS.split() else 1 :]
    call.runs_elsewhere(["sh", "-c", " ".join(words)] if words else ["sh"], parsed.operands[:1])


PROGRAMS = [
    Program(
        "less more most view vi vim nvim nano emacs open xdg-open zless pr look",
        operands="read*",
        read_only=False,
        queries="--version",
    ),
    Program("code", operands="read*", read_only=False, queries="--version --list-extensions"),
    changing("scp", f"{_CONNECTION} -P= -r", _copy_between_hosts),
    changing("ssh", _SSH_OPTIONS, _ssh, order="first", queries="-V"),
]

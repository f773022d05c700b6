"""rtk, which runs the command after it and shortens the output. Some of its subcommands are programs of its own."""

from __future__ import annotations

from ..model.arguments import unknown_output
from .declaration import HELP, Call, Parsed, Program, changing

# rtk hands their arguments on unchanged. It does not for `npm`, where it may put `run` in front of them.
_UNCHANGED = "git gh glab ls tree wc find rg diff docker kubectl aws cargo go pnpm pip curl cat head tail"


def _unchanged(call: Call, parsed: Parsed) -> None:
    call.runs(call.args[-len(parsed.operands) - 1 :])
    call.output = unknown_output(call.output)  # a list of paths is regrouped


def _any_other(call: Call, parsed: Parsed) -> None:
    call.runs(parsed.operands)


def _through_shell(call: Call, parsed: Parsed) -> None:
    """Some versions join the words and give them to `sh -c`."""
    words = parsed.operands[1:] if parsed.operands[:1] == ["--"] else parsed.operands
    call.runs(words)
    if parsed.has("-c") or any(" " in word for word in words):
        call.runs_script(" ".join([*parsed.values("-c"), *words]))


def _proxy(call: Call, parsed: Parsed) -> None:
    if len(parsed.operands) == 1 and " " in parsed.operands[0]:
        call.unknown("`rtk proxy` splits this word into a command")
        call.runs_script(parsed.operands[0])
    else:
        call.runs(parsed.operands)


def _search(call: Call, parsed: Parsed) -> None:
    """It starts ripgrep or `grep -r`, depending on its version."""
    if any(word.startswith("-") for word in parsed.operands):
        call.unknown("`rtk grep` may hand this word on as an option")
    call.runs(["rg", "--", *parsed.operands])
    call.output = unknown_output(call.output)


_COMMANDS = [
    Program("read", "-l|--level= -m|--max-lines= --tail-lines= -n|--line-numbers", operands="read*"),
    Program("json", "-d|--depth= --keys-only --schema", operands="read"),
    Program("log", operands="read"),
    Program("gain", "-g|--graph -H|--history -d|--daily -w|--weekly -m|--monthly -a|--all -p|--project"),
    Program("grep", "-n -r -i -w -F -A= -B= -C=", then=_search, note="As `rg`, with a few options."),
    Program("proxy", order="none", then=_proxy, note="As the command that it starts."),
    changing("err test summary run", "-c|--command=", _through_shell, order="first"),
    changing("env config init hook trust rewrite discover"),
    Program(_UNCHANGED, order="none", then=_unchanged, note="As that program."),
]

PROGRAMS = [
    Program(
        "rtk",
        "-v|--verbose -u|--ultra-compact",
        "--skip-env",
        read_only=False,
        queries=f"{HELP} -V",
        commands=_COMMANDS,
        then=_any_other,
        note="Any other command that it starts is examined for dangers.",
    )
]

"""Homebrew and the package managers of Linux distributions."""

from __future__ import annotations

from .declaration import HELP, Arg, Call, Parsed, Program, changing, group, lookup, query

_LOCATIONS = ("--prefix", "--cellar", "--repository", "--cache")


def _by_name(call: Call, parsed: Parsed) -> None:
    """A formula given as a path or an address is Ruby that brew would run, and one from a tap adds the tap."""
    call.withhold_if(parsed.operands, "/", ":", ".rb", ".json", why="may name a formula to load")


def _location_as_command(words: list[Arg]) -> list[Arg]:
    return [Arg(words[0][2:]), *words[1:]] if words and words[0] in _LOCATIONS else words


def _dpkg(call: Call, parsed: Parsed) -> None:
    if not parsed.options:
        call.unknown(f"`{call.name}` is only approved with a query")


_KIND = "--formula|--formulae --cask|--casks"


PROGRAMS = [
    Program(
        "brew",
        read_only=False,
        queries=f"{HELP} -v",
        rewrite=_location_as_command,
        commands=[
            query("list ls", f"{_KIND} --versions --pinned --full-name -1 -l", then=_by_name),
            lookup("info", f"{_KIND} --json=? --installed", then=_by_name),
            changing("outdated", note="It first updates Homebrew itself."),
            lookup("deps uses", f"{_KIND} --tree --installed --recursive", then=_by_name),
            lookup("search desc", _KIND, then=_by_name),
            query("prefix cellar repository cache", then=_by_name, note="Spelled as an option: `brew --prefix`."),
            query("leaves config doctor tap", operands="", note="With no operand."),
            group("services", query("list", operands="")),
        ],
    ),
    group(
        "apt apt-cache",
        query("list show search policy depends rdepends madison", "--installed --upgradable -a", then=_by_name),
        queries="--version",
    ),
    Program(
        "dpkg dpkg-query",
        "-l|--list -L|--listfiles -s|--status -S|--search -W|--show --get-selections --print-architecture",
        operands="text*",
        queries=HELP,
        then=_dpkg,
    ),
]

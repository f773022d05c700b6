"""Homebrew and the package managers of Linux distributions."""

from __future__ import annotations

from .declaration import HELP, Arg, Call, Hazard, Parsed, Program, changing, dangerous, group, lookup, query

_LOCATIONS = ("--prefix", "--cellar", "--repository", "--cache")


def _by_name(call: Call, parsed: Parsed) -> None:
    """A formula given as a path or an address is Ruby that brew would run, and one from a tap adds the tap."""
    call.withhold_if(parsed.operands, "/", ":", ".rb", ".json", why="may name a formula to load")


def _location_as_command(words: list[Arg]) -> list[Arg]:
    return [Arg(words[0][2:]), *words[1:]] if words and words[0] in _LOCATIONS else words


def _dpkg(call: Call, parsed: Parsed) -> None:
    if not parsed.options:
        call.unknown(f"`{call.name}` is only approved with a query")


def _rpm(call: Call, parsed: Parsed) -> None:
    """The first option chooses the mode: `rpm -i` installs and `rpm -qi` describes. rpm expands `%(command)`."""
    call.withhold_if(parsed.operands, "/", ":", "%", ".rpm", why="may name a package to load")
    if not parsed.options or parsed.options[0][0].spellings[-1] != "--query":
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
        "apt apt-cache apt-get",
        query("list show search policy depends rdepends madison", "--installed --upgradable -a", then=_by_name),
        dangerous(
            "remove purge autoremove dist-upgrade full-upgrade", Hazard.CHANGE_SYSTEM, unless="-s|--simulate|--dry-run"
        ),
        queries="--version",
    ),
    group(
        "dnf yum zypper",
        lookup("list info repolist search", "--installed", then=_by_name),
        dangerous("remove erase autoremove", Hazard.CHANGE_SYSTEM),
        queries="--version",
    ),
    group("apk", query("info", "-v -e -L"), query("list", "--installed|-I"), queries="--version"),
    group("snap flatpak", query("list", operands=""), queries="--version"),
    Program("rpm", "-q|--query -a|--all -i|--info -l|--list", then=_rpm, note="With `-q` first."),
    Program(
        "pacman",
        "-Q|--query -i|--info -e|--explicit -l|--list -s|--search -q",
        hazard=Hazard.CHANGE_SYSTEM,
        when="-R|--remove",
        then=_rpm,
        note="With `-Q` first.",
    ),
    Program(
        "dpkg dpkg-query",
        "-l|--list -L|--listfiles -s|--status -S|--search -W|--show --get-selections --print-architecture",
        operands="text*",
        queries=HELP,
        then=_dpkg,
    ),
]

"""Queries about the machine, its network and its services."""

from __future__ import annotations

from .declaration import HELP, Call, Hazard, Parsed, Program, dangerous, group, query


def _sysctl(call: Call, parsed: Parsed) -> None:
    call.withhold_if(parsed.operands, "=", "..", "/", why="may set a value")
    if any("=" in word for word in parsed.operands):
        call.hazard(Hazard.CHANGE_SYSTEM)


def _mount(call: Call, parsed: Parsed) -> None:
    if len(parsed.operands) > 1 or parsed.occurrences("-a"):
        call.hazard(Hazard.CHANGE_SYSTEM)
    elif parsed.operands:
        call.unknown("`mount` with an operand mounts it")


def _getent(call: Call, parsed: Parsed) -> None:
    if parsed.operands[:1] not in (["passwd"], ["group"], ["services"], ["protocols"]):
        call.unknown("`getent` can print password hashes and ask the network")


def _ip(call: Call, parsed: Parsed) -> None:
    subject = parsed.operands[0] if parsed.operands else ""
    verb = parsed.operands[1] if len(parsed.operands) > 1 else "show"
    if subject not in "a addr address l link r route n neigh rule".split() or verb not in ("show", "list", "get"):
        call.unknown("`ip` is only approved to show addresses, links and routes")
    if verb in ("add", "del", "delete", "flush", "set", "replace", "change"):
        call.hazard(Hazard.CHANGE_SYSTEM)


def _socket_filter(call: Call, parsed: Parsed) -> None:
    if any(mark in word for word in parsed.operands for mark in ("dst", "src", ".")):  # a host's name is resolved
        call.looks_up()


def _simple(names: str, safe: str = "", operands: str = "") -> Program:
    return Program(names, safe, operands=operands, queries=HELP)


PROGRAMS = [
    _simple(
        "df",
        """-a|--all -B|--block-size= -h|--human-readable -H|--si -i|--inodes -k -m -g -l|--local -P|--portability
        -T|--print-type -t|--type -x|--exclude-type= -b -c -I -n -Y --total --output=?""",
        "list*",
    ),
    _simple("free", "-b|--bytes -k|--kibi -m|--mebi -g|--gibi -h|--human --si -l -t|--total -w|--wide"),
    _simple("uptime", "-p|--pretty -s|--since"),
    _simple("tty vm_stat users umask"),
    _simple("uuidgen", "-r|--random"),
    _simple("ulimit", "-a -c -f -n -s -u -v -H -S"),
    _simple("jobs", "-l -p -r -s"),
    _simple("groups", operands="text*"),
    _simple("who", "-a|--all -b|--boot -H|--heading -m -q|--count -r|--runlevel -u|--users"),
    _simple("w", "-h -s -i", "text"),
    _simple("cal", "-1 -3 -j -y", "text*"),
    _simple("locale", "-a|--all-locales -m|--charmaps -k -c", "text*"),
    _simple("getconf", "-a", "text*"),
    _simple("whereis", "-b -m -s", "text*"),
    _simple("vmstat", "-a -s -d -w -t -S=", "text*"),
    _simple("lscpu", "-J|--json -e|--extended=? -p|--parse=?"),
    _simple("lsblk", "-a -b -d -f|--fs -J|--json -l -m -n -o|--output= -p -r -t", "list*"),
    _simple("findmnt", "-J|--json -l -n -o|--output= -t|--types= -T|--target=list -D", "list"),
    _simple("lsb_release", "-a|--all -c|--codename -d|--description -i|--id -r|--release -s|--short"),
    Program("mount", "-l", queries=HELP, then=_mount, note="Mounting falls under the rule `change-system`."),
    _simple("ifconfig", "-a -l", "text"),
    Program(
        "sw_vers",
        "-productName|--productName -productVersion|--productVersion -buildVersion|--buildVersion",
        clusters=False,
    ),
    Program("sysctl", "-a|--all -n|--values -N|--names -d -h -e", then=_sysctl, note="Reading a value."),
    Program("getent", then=_getent, note="The databases `passwd`, `group`, `services` and `protocols`."),
    Program(
        "ip",
        "-4 -6 -br|-brief -j|-json -p|-pretty -s|-stats -o|-oneline -c|-color -d|-details",
        order="first",
        clusters=False,
        then=_ip,
        note="`show`, `list` and `get` for addresses, links, routes, neighbours and rules.",
    ),
    Program(
        "ss",
        """-a|--all -l|--listening -n|--numeric -p|--processes -t|--tcp -u|--udp -x|--unix -w|--raw -4 -6 -s|--summary
        -e|--extended -i|--info -m|--memory -o|--options -H|--no-header""",
        operands="text*",
        queries=HELP,
        then=_socket_filter,
    ),
    _simple(
        "netstat",
        "-a|--all -l|--listening -n|--numeric -p -t|--tcp -u|--udp -x -r|--route -i -s -e -v -o -W -4 -6 -f=",
        "text*",
    ),
    group(
        "systemctl",
        query(
            """status is-active is-enabled is-failed is-system-running get-default list-units list-unit-files
            list-timers list-sockets list-dependencies list-jobs cat"""
        ),
        dangerous(
            "stop restart try-restart reload kill disable mask isolate reboot poweroff halt suspend set-default",
            Hazard.CHANGE_SYSTEM,
            unless="--dry-run --user",
        ),
        safe="""--user --system --no-pager --no-legend --plain --failed -a|--all -l|--full -q|--quiet -t|--type=
        --state= -n|--lines=""",
        queries=f"{HELP} --failed",
    ),
    Program(
        "journalctl",
        """-u|--unit= --user -n|--lines=? -S|--since= -U|--until= -p|--priority= -b|--boot=? -k|--dmesg -e -x
        -f|--follow -r|--reverse -o|--output= -g|--grep= -t|--identifier= -q|--quiet --no-pager --disk-usage""",
        operands="list*",
        queries=HELP,
        hazard=Hazard.CHANGE_SYSTEM,
        when="--vacuum-time|--vacuum-size|--vacuum-files=",
    ),
    group("launchctl", query("list", operands=""), dangerous("unload bootout remove disable", Hazard.CHANGE_SYSTEM)),
]

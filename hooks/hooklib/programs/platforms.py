"""Queries of the Java, Apple and Android toolchains, and of the hardware and the network."""

from __future__ import annotations

from . import find_program
from .declaration import HELP, Arg, Call, Hazard, Parsed, Program
from .phrases import tool


def _jar_mode(words: list[Arg]) -> list[Arg]:
    return [Arg("--list"), Arg("--file"), *words[1:]] if words[:1] in (["tf"], ["tvf"], ["-tf"], ["-tvf"]) else words


def _no_argument_file(call: Call, parsed: Parsed) -> None:
    call.withhold_if(call.args, "@", ":", why="may name a file of further arguments, or an address")


def _jar(call: Call, parsed: Parsed) -> None:
    _no_argument_file(call, parsed)
    if not parsed.has("--list"):
        call.unknown("`jar` is only approved to list an archive")


def _property_list(call: Call, parsed: Parsed) -> None:
    if not parsed.options:
        call.unknown("`plutil` is only approved with `-p` or `-lint`")


def _developer_tool(call: Call, parsed: Parsed) -> None:
    """`xcrun git push` runs git."""
    if parsed.operands and not parsed.has("-f") and find_program(parsed.operands[0]):
        call.runs(call.args[call.args.index(parsed.operands[0]) :])


def _power_settings(call: Call, parsed: Parsed) -> None:
    if call.args[:1] != ["-g"]:
        call.unknown("`pmset` changes a setting")


def _no_path(call: Call, parsed: Parsed) -> None:
    call.withhold_if(parsed.operands, "/", why="may name a file")


def _asks_name_server(call: Call, parsed: Parsed) -> None:
    call.looks_up()
    if not parsed.operands or any(word == "-" or word.startswith("+tls") or not word.exact for word in parsed.operands):
        call.unknown(f"`{call.name}` is not given a literal name")


def _ping(call: Call, parsed: Parsed) -> None:
    _asks_name_server(call, parsed)
    if not parsed.has("-c"):
        call.unknown("without `-c`, `ping` does not end")


def _flags(names: str, safe: str, operands: str = "") -> Program:
    """For a program whose long options have one dash."""
    return Program(names, safe, operands=operands, clusters=False, queries=HELP)


PROGRAMS = [
    Program("jar", "--list --file=read --verbose", queries="--version", rewrite=_jar_mode, then=_jar, note="`tf`."),
    Program(
        "javap",
        "-p|-private -public -c -v|-verbose -l -s -constants -cp|-classpath=read",
        operands="read*",
        clusters=False,
        then=_no_argument_file,
    ),
    _flags("jps", "-l -q"),
    tool(
        "xcrun",
        "-j|--json --show-sdk-path --show-sdk-version --sdk= -f|--find=",
        approves="simctl list ..., xctrace|devicectl list devices, --show-sdk-path|--show-sdk-version, -f",
        dangers={
            Hazard.TEARDOWN: "simctl erase|delete all",
            Hazard.PUBLISH: "altool --upload-app|--upload-package, notarytool submit",
        },
        then=_developer_tool,
    ),
    # Not `-list`, which resolves the project's packages.
    Program("xcodebuild", read_only=False, queries="-version -showsdks"),
    Program("xcode-select", read_only=False, queries="-p --print-path --version -v"),
    Program("plutil", "-p -lint", operands="read*", clusters=False, then=_property_list),
    tool(
        "adb",
        "-l -d -s=",
        queries="version --version",
        approves="devices|get-state|get-serialno, logcat -d",
        early="-s",
        dangers={Hazard.TEARDOWN: "shell pm clear, shell recovery --wipe_data"},
    ),
    tool("fastboot", dangers={Hazard.TEARDOWN: "erase|format|flash|flashall|flashing, -w"}),
    Program("emulator", read_only=False, queries="-list-avds -version"),
    _flags("nvidia-smi", "-L|--list-gpus -q|--query --query-gpu= --format="),
    Program("system_profiler", "-json -detailLevel=", operands="text*", clusters=False),
    Program("scutil", read_only=False, queries="--dns --nwi"),
    Program("pmset", "-g", operands="text", then=_power_settings, note="With `-g`."),
    tool(
        "defaults",
        queries="",
        approves="read com.apple.*|NSGlobalDomain ...",
        dangers={Hazard.CHANGE_SYSTEM: "delete"},
        then=_no_path,
    ),
    Program("sdkmanager", read_only=False, queries="--version --list_installed"),
    Program("networksetup", read_only=False, queries="-listallhardwareports -listallnetworkservices"),
    Program("route", "-n -e"),
    Program("arp", "-a -n -e"),
    Program("getfacl lsattr", "-a -d", operands="list*"),
    Program("mdls", operands="read*"),
    Program("xattr", "-l", operands="read*"),
    Program("traceroute tracepath", "-n -m=", then=_asks_name_server),
    Program("lspci", "-v -n -k -t"),
    Program("lsusb", "-v -t"),
    Program("lsmod lsmem lsns"),
    Program("iostat mpstat", "-x -d -c -h -m -k", operands="text*"),
    Program("last", "-n= -NUM -a -F -w -x", operands="text*"),
    Program("dmesg", "-T|--ctime -H|--human -k|--kernel -l|--level= -x|--decode"),
    Program("dig", "-x= -t= -4 -6", then=_asks_name_server),
    Program("host nslookup whois", "-t= -type= -query=", clusters=False, then=_asks_name_server),
    Program("ping", "-c= -W= -q -n -4 -6", then=_ping, note="With `-c`."),
]

"""Programs that print one short fact, which a command line often builds on: `whoami`, `uname`, `date`, `which`."""

from __future__ import annotations

from .declaration import HELP, SOME_NAME, UNKNOWN, Arg, Call, Parsed, Program

_ONE_WORD = Arg(SOME_NAME + "\n")


def _which(call: Call, parsed: Parsed) -> None:
    if len(parsed.operands) == 1 and not parsed.options:
        call.output = Arg(f"{UNKNOWN}/{parsed.operands[0]}\n")


def _date(call: Call, parsed: Parsed) -> None:
    operands = parsed.operands
    # Any other operand sets the clock, unless BSD's -j, before it, says not to.
    keeps_clock = parsed.has("-j") and not parsed.late
    if not keeps_clock and not all(word.startswith("+") and not word.spreads for word in operands):
        call.unknown("`date` with this operand sets the clock")
    elif parsed.has("-f") and not parsed.has("-j"):
        call.reads(parsed.values("-f")[-1])
        call.unknown("`date -f` reads a file, or sets the clock")
    elif len(operands) == 1 and _is_one_word(operands[0][1:]) and not parsed.has("-f"):
        call.output = _ONE_WORD


def _is_one_word(template: str) -> bool:
    first, *fields = template.split("%")
    is_numeric = all(field[:1] in tuple("YymdHMSNsFTjUVW") for field in fields)
    plain = template.translate(dict.fromkeys(map(ord, "%-_.:"), "0"))
    return is_numeric and plain.isalnum() and not first.startswith(("-", "."))


def _id(call: Call, parsed: Parsed) -> None:
    if parsed.has("-u", "-g"):
        call.output = _ONE_WORD


def _one_word(call: Call, parsed: Parsed) -> None:
    if parsed.operands:
        call.unknown(f"`{call.name}` is not known to be read-only with an operand")
    if len(parsed.options) < 2 and not parsed.has("-a", "-v", "-o", "-i", "-I", "-A"):
        call.output = _ONE_WORD


def _arch(call: Call, parsed: Parsed) -> None:
    _one_word(call, parsed)
    call.runs(parsed.operands)  # on macOS, as in `arch -x86_64 make`


PROGRAMS = [
    Program("which", "-a|--all -s", operands="text*", queries=HELP, then=_which, inert=True),
    Program(
        "date gdate",
        """-d|--date= -I|--iso-8601=? -R|--rfc-email --rfc-3339= -r|--reference=list -u|--utc|--universal --debug
        --resolution -j -v= -f= -z=""",
        "-s|--set= --file=read",
        order="both",
        queries=HELP,
        then=_date,
        note="With a `+FORMAT` or no operand, or after BSD's `-j`.",
    ),
    Program(
        "id",
        "-u|--user -g|--group -G|--groups -n|--name -r|--real -Z|--context -z|--zero -a -p -F",
        operands="text*",
        queries=HELP,
        then=_id,
    ),
    Program("whoami logname", queries=HELP, then=_one_word),
    Program("arch", other="-arch= -e= -d=", order="first", clusters=False, queries=HELP, then=_arch),
    Program("nproc", "--all --ignore=", queries=HELP, then=_one_word),
    Program(
        "uname",
        """-a|--all -s|--kernel-name -n|--nodename -r|--kernel-release -v|--kernel-version -m|--machine -p|--processor
        -i|--hardware-platform -o|--operating-system""",
        queries=HELP,
        then=_one_word,
    ),
    Program(
        "hostname",
        "-s|--short -f|--fqdn|--long -d|--domain -i|--ip-address -I|--all-ip-addresses -A|--all-fqdns -a|--alias",
        queries=HELP,
        then=_one_word,
    ),
]

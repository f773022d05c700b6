"""Programs that list or signal processes."""

from __future__ import annotations

from .declaration import HELP, Arg, Call, Hazard, Parsed, Program, changing

_BESIDE_EVERY = ("-e", "-w", "-H", "--forest", "--sort", "--no-headers")


def _ps(call: Call, parsed: Parsed) -> None:
    """BSD's `e` prints each environment, and procps reads `-e` that way when the options clash as Unix ones."""
    call.withhold_if(parsed.values("-o", "-O"), "env", why="may print environments")
    given = {option.name for option, _ in parsed.options}.difference(_BESIDE_EVERY)
    if parsed.has("-e") and (parsed.operands or not (given <= {"-o"} or given <= {"-f", "-F", "-l", "-L"})):
        call.unknown("`ps -e` beside these options may print environments")
    if _hides_environment_option(call, parsed):
        call.unknown("macOS's `ps` may read this value as the option that prints environments")
    words = parsed.operands
    if len(words) == 2 and words[0].endswith("o") and call.args == words:  # `ps axo pid,comm`
        call.withhold_if(words[1:], "env", why="may print environments")
        words = [Arg(words[0][:-1])]
    for word in words:
        if word.strip("auxwfrcjlvmh") and not word.replace(",", "").isdigit():
            call.unknown(f"`ps {word}` may print environments")


def _hides_environment_option(call: Call, parsed: Parsed) -> bool:
    """On macOS -C takes no value, nor do -g and -u after letters without a dash."""
    values = parsed.values("-C", *(("-g", "-u") if parsed.operands else ()))
    return any(
        value.may_be_option or value.startswith("-") or ("e" in value.lower() and value not in call.args)
        for value in values
    )


def _lsof(call: Call, parsed: Parsed) -> None:
    if any("@" in word or not word.exact for word in call.args):  # `-i @HOST` resolves the name
        call.looks_up()
    for word in parsed.operands:
        if not word.startswith("+"):
            call.lists(word)
        elif word not in ("+D", "+d", "+L1", "+c"):
            call.unknown(f"`lsof`: the option `{word}` is not known to be safe")


def _top(call: Call, parsed: Parsed) -> None:
    if not parsed.has("-b", "-l") or parsed.operands:
        call.unknown("`top` takes commands from its input")


# How each program spells the signal that only tests for a process. To pkill, `-s 0` names a session.
_NO_SIGNAL = {
    "kill": (["-0"], ["-s", "0"], ["-n", "0"], ["--signal", "0"]),
    "pkill": (["-0"], ["--signal", "0"], ["--signal=0"]),
    "killall": (["-0"], ["-s", "0"], ["--signal", "0"]),
}
_LISTS_SIGNALS = {"kill": ("-l", "-L", "--list"), "pkill": (), "killall": ("-l", "--list")}


def _kill(call: Call, parsed: Parsed) -> None:
    words = parsed.operands
    if words and words[0] in _LISTS_SIGNALS[call.name] and all(word.isalnum() for word in words[1:]):
        return
    signal = next((len(each) for each in _NO_SIGNAL[call.name] if words[: len(each)] == each), 0)
    selectors = ("-f", "-x") if call.name == "pkill" else ()
    if not signal or any(word.startswith("-") and word not in selectors for word in words[signal:]):
        call.hazard(Hazard.KILL)
    elif any(word.may_be_option or word.named_by_a_file for word in words):
        call.unknown(f"`{call.name}`: a word could name another signal")


PROGRAMS = [
    Program(
        "ps",
        """-A -a -e -f -F -l -j -x -w -H -L -c -r -m -M -T -v -o|--format= -O= -p|--pid= --ppid= -u|--user= -U= -C=
        -g= -G= -t= --sort= --forest --no-headers|--no-heading""",
        queries=HELP,
        # `-aux` is the usual misspelling of `aux`.
        rewrite=lambda words: [Arg(word[1:]) if word in ("-aux", "-auxww") else word for word in words],
        then=_ps,
        note="Also BSD's letters, as in `ps aux`, but never one that prints environments.",
    ),
    Program(
        "pgrep",
        """-a|--list-full -l|--list-name -f|--full -x|--exact -i|--ignore-case -c|--count -n|--newest -o|--oldest -q
        -v|--inverse -d|--delimiter= -u|--euid= -U|--uid= -g|--pgroup= -G|--group= -P|--parent= -t|--terminal=""",
        operands="text*",
        queries=HELP,
    ),
    Program("pidof", "-s -x -q", operands="text*"),
    Program("pstree", "-a -c -h -l -n -p -s -u -A -T", operands="text"),
    # Most of these take an optional value, so the next word is never assumed to be one.
    Program("lsof", "-a -b -l -n -P -R -t -U -w -i=? -s=? -F=? -p=? -c=? -u=? -d=?", then=_lsof),
    Program("top", "-b -c -H -n= -l= -d= -o= -p= -u= -s= -stats=", then=_top, note="With `-b` or `-l`."),
    changing("fuser", "-n|--namespace=", hazard=Hazard.KILL, when="-k|--kill"),
    Program("kill-port", hazard=Hazard.KILL),
    Program(
        "kill pkill killall",
        order="none",
        queries=HELP,
        then=_kill,
        note="Signal 0, and `-l` but for pkill. A real signal falls under the rule `kill`.",
    ),
]

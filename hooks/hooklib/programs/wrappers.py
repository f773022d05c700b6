"""Programs that start the command that follows their own arguments."""

from __future__ import annotations

from .declaration import UNKNOWN, Arg, Call, Handler, Hazard, Parsed, Program, changing

_LIKE_ITS_COMMAND = "As the command that it starts."


def starts_command(skip: int = 0) -> Handler:
    """For a program whose operands, after the first `skip`, are a command."""

    def start(call: Call, parsed: Parsed) -> None:
        if any(word.spreads or word.pattern or word.found for word in parsed.operands[:skip]):
            call.unknown(f"`{call.name}`: an operand may be several words")
        command = parsed.operands[skip:]
        call.runs(command[1:] if command[:1] == ["--"] else command)

    return start


def start_with_variables(call: Call, words: list[Arg]) -> None:
    """Run `NAME=value ... command`."""
    count = next((index for index, word in enumerate(words) if "=" not in word), len(words))
    for word in words[:count]:
        name, _, value = word.partition("=")
        call.set_environment({name: (Arg(value),)})
        if word.spreads or word.pattern:
            call.gate(f"`{name}=` may be several words")
    call.runs(words[count:])


def _env(call: Call, parsed: Parsed) -> None:
    for text in parsed.values("-S"):
        call.runs_script(" ".join([text, *parsed.operands]))
    words = parsed.operands[1:] if parsed.operands[:1] == ["-"] else parsed.operands
    if all("=" in word for word in words) or len(words) < len(parsed.operands):
        call.unknown("`env` prints or clears the environment, which may hold secrets")
    start_with_variables(call, words)


def _as_another_user(call: Call, parsed: Parsed) -> None:
    if parsed.has("-e"):
        for file in parsed.operands:
            call.writes(file, "in-place")
    elif parsed.has("-s", "-i") and not parsed.operands:
        call.runs_script(call.stdin)
    elif not parsed.has("-l"):
        start_with_variables(call, parsed.operands)


def _in_this_shell(call: Call, parsed: Parsed) -> None:
    if not parsed.has("-v", "-V"):
        call.runs(parsed.operands, in_shell=True)
    elif len(parsed.operands) == 1:
        call.output = Arg(f"{UNKNOWN}/{parsed.operands[0]}\n")


def _flock(call: Call, parsed: Parsed) -> None:
    command = parsed.operands[1:]
    if command[:1] in (["-c"], ["--command"]):
        call.runs_script(" ".join(command[1:]))
    else:
        call.runs(command)


def _script_option(call: Call, parsed: Parsed) -> None:
    for text in parsed.values("-c"):
        call.runs_script(text)


def _watch(call: Call, parsed: Parsed) -> None:
    if parsed.has("-x"):
        call.runs(parsed.operands)
    else:
        call.runs_script(" ".join(parsed.operands))


def _wrapper(names: str, safe: str = "", other: str = "", skip: int = 0, read_only: bool = True) -> Program:
    note = _LIKE_ITS_COMMAND if read_only else "The command that it starts is examined for dangers."
    return Program(names, safe, other, order="first", then=starts_command(skip), read_only=read_only, note=note)


PROGRAMS = [
    Program(
        "env",
        other="-i|--ignore-environment -0|--null -v|--debug -u|--unset= -C|--chdir=cwd -S|--split-string= -P= -a=",
        order="first",
        then=_env,
        note="As the command that it starts, with harmless variables only. Never alone.",
    ),
    changing(
        "sudo doas pkexec",
        """-u|--user= -g|--group= -h|--host= -p|--prompt= -C|--close-from= -D|--chdir=cwd -R|--chroot=
        -r|--role= -t|--type= -T|--command-timeout= -U|--other-user= -E --preserve-env=? -H|--set-home -A -b -k -K -P
        -n|--non-interactive -S|--stdin -s|--shell -i|--login -e|--edit -l|--list -v""",
        _as_another_user,
        order="first",
        hazard=Hazard.PRIVILEGE,
        unless="--version|-V|--help",
    ),
    _wrapper("timeout gtimeout", "-s|--signal= -k|--kill-after= --preserve-status --foreground -v|--verbose", skip=1),
    _wrapper("nice", "-n|--adjustment= -NUM"),
    _wrapper("time", "-p", "-f|--format= -o|--output=write -a|--append -v|--verbose -l -q"),
    _wrapper("stdbuf", "-i|--input= -o|--output= -e|--error="),
    _wrapper("exec", other="-c -l -a=", read_only=False),
    _wrapper("nohup setsid unbuffer busybox chronic fakeroot", read_only=False),
    _wrapper("caffeinate", other="-t= -w=", read_only=False),
    _wrapper("ionice", other="-c|--class= -n|--classdata=", read_only=False),
    _wrapper("xvfb-run", other="-s|--server-args= -n|--server-num= -e= -f=", read_only=False),
    _wrapper("chrt taskset chroot repeat", skip=1, read_only=False),
    _wrapper("strace", other="-e= -o=write -p= -s= -E= -u= -P=", read_only=False),
    Program("command", "-p -v -V", order="first", then=_in_this_shell, note="`-v`, or as the command that it starts."),
    Program("builtin nocorrect", order="none", then=_in_this_shell, note=_LIKE_ITS_COMMAND),
    Program("noglob", order="none", then=_in_this_shell, note=_LIKE_ITS_COMMAND),
    changing("nix-shell script", "-c|--run|--command=", _script_option),
    changing("flock", "-w|--timeout|--wait= -E=", _flock, order="first"),
    changing("watch", "-n|--interval= -x|--exec -d|--differences=?", _watch, order="first"),
]

"""Programs whose job is to change files. None is approved; they are declared for what they write and delete."""

from __future__ import annotations

from ..arguments import ANYTHING, SOME_NAME, UNKNOWN, Arg
from .declaration import HELP, Program

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..effects.call import Call
    from .declaration import Handler
    from .options import Parsed


def _remove(call: Call, parsed: Parsed) -> None:
    for path in parsed.operands or [ANYTHING]:
        call.deletes(path, recursive=parsed.has("-r"))


def _shred(call: Call, parsed: Parsed) -> None:
    _remove(call, parsed)
    for path in parsed.operands:
        if path.startswith("/dev/"):
            call.writes(path, "overwrite")


def _destinations(call: Call, parsed: Parsed) -> list[tuple[Arg, str]]:
    """Each source, with each path at which it may arrive."""
    folders = parsed.values("-t")
    sources, last = (parsed.operands, folders[-1:]) if folders else (parsed.operands[:-1], parsed.operands[-1:])
    if not last:
        return []
    target = last[0]
    is_folder = not parsed.has("-T") and (bool(folders) or len(sources) > 1 or call.is_folder(target))
    # A name without a dot may be a folder that an earlier command makes.
    may_be_folder = is_folder or (not parsed.has("-T") and "." not in target.rpartition("/")[2].strip("."))
    inside = [(source, f"{target.rstrip('/')}/{source.rstrip('/').rpartition('/')[2]}") for source in sources]
    return ([] if is_folder else [(source, target) for source in sources]) + (inside if may_be_folder else [])


def _copy(call: Call, parsed: Parsed) -> None:
    for source, destination in _destinations(call, parsed):
        if call.name == "mv":
            call.writes(source, "move", recursive=True)
        elif call.name != "ln":
            call.reads(source)
        # What arrives on standard input was typed into the command.
        is_typed = source != "-" and call.contents(source) is not None
        call.writes(destination, "overwrite" if is_typed else "copy", source=source)


def _rsync(call: Call, parsed: Parsed) -> None:
    _copy(call, parsed)
    if parsed.has("--delete") and not parsed.has("-n"):
        call.hazard("delete-recursive", "`rsync --delete` removes whatever its source lacks")


def _tee(call: Call, parsed: Parsed) -> None:
    for file in parsed.operands:
        call.writes(file, "append" if parsed.has("-a") else "tee")
    call.output = call.stdin


def _writes_operands(how: str) -> Handler:
    def write(call: Call, parsed: Parsed) -> None:
        for file in parsed.operands:
            call.writes(file, how, recursive=parsed.has("-R"))

    return write


def _dd(call: Call, parsed: Parsed) -> None:
    for operand in parsed.operands:
        key, _, path = operand.partition("=")
        if key == "if":
            call.reads(path)
        elif key == "of":
            call.writes(path, "overwrite")


def _mktemp(call: Call, parsed: Parsed) -> None:
    name = parsed.operands[0].replace("XXX", SOME_NAME) if parsed.operands else f"tmp.{SOME_NAME}"
    in_temporary_folder = not parsed.operands or parsed.has("-t", "--tmpdir")
    folders = [*filter(None, parsed.values("-p", "--tmpdir")), *["/tmp"] * in_temporary_folder]
    path = "/".join([*folders[:1], name]) + "".join(parsed.values("--suffix"))
    call.output = Arg(f"{path}\n" if SOME_NAME in path else UNKNOWN)


def _change_owner_or_mode(call: Call, parsed: Parsed) -> None:
    # The first operand is the mode or owner, unless that came as `-x` or from a file.
    has_mode = not parsed.has("--reference", "-x")
    for file in parsed.operands[has_mode:]:
        call.writes(file, "attributes", recursive=parsed.has("-R"))


def _changing(names: str, options: str, then: Handler, hazard: str = "") -> Program:
    return Program(names, other=options, read_only=False, queries=HELP, then=then, hazard=hazard)


_TARGET = "-t|--target-directory= -T|--no-target-directory -S|--suffix="

PROGRAMS = [
    _changing("rm", "-r|-R|--recursive -f|--force -d|--dir -i -I -v|--verbose --no-preserve-root", _remove),
    _changing("unlink rmdir", "", _remove),
    _changing("shred", "-n|--iterations= -s|--size= --random-source=", _shred),
    _changing("cp mv ln", _TARGET, _copy),
    _changing("install", f"{_TARGET} -m|--mode= -o|--owner= -g|--group=", _copy),
    _changing(
        "rsync",
        """-e|--rsh= -f|--filter= --exclude= --include= --exclude-from= --include-from= --files-from= -n|--dry-run
        --delete|--del|--delete-before|--delete-during|--delete-delay|--delete-after|--delete-excluded""",
        _rsync,
    ),
    Program("tee", "-a|--append -i|--ignore-interrupts", queries=HELP, then=_tee, note="Into a stream only."),
    _changing("sponge", "-a", _writes_operands("overwrite")),
    _changing("truncate", "-s|--size= -r|--reference=", _writes_operands("overwrite")),
    _changing("touch", "-d|--date= -r|--reference= -t= -A=", _writes_operands("output")),
    _changing("mkdir", "-m|--mode=", _writes_operands("folder")),
    _changing("mktemp", "-p= --tmpdir=? --suffix= -t -d|--directory", _mktemp),
    _changing("dd", "", _dd),
    _changing(
        "chmod chown chgrp",
        "-R|--recursive --reference= --from= -x|-w|-r|-X|-s|-t",
        _change_owner_or_mode,
        hazard="permissions",
    ),
]

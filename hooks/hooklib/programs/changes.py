"""Programs whose job is to change files. None is approved; they are declared for what they write and delete."""

from __future__ import annotations

from .call import is_live_target
from .declaration import ANYTHING, HELP, SOME_NAME, UNKNOWN, Arg, Call, Handler, Hazard, Parsed, Program, changing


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


def _link(call: Call, parsed: Parsed) -> None:
    for source, destination in _destinations(call, parsed):
        # What arrives on standard input was typed into the command.
        is_typed = source != "-" and call.contents(source) is not None
        call.writes(destination, "overwrite" if is_typed else "copy", source=source)


def _copy(call: Call, parsed: Parsed) -> None:
    for source, _ in _destinations(call, parsed):
        call.reads(source)
    _link(call, parsed)


def move(call: Call, parsed: Parsed) -> None:
    for source, _ in _destinations(call, parsed):
        call.writes(source, "move", recursive=True)
    _link(call, parsed)


def _rsync(call: Call, parsed: Parsed) -> None:
    _copy(call, parsed)
    if parsed.surely_has("-n") or not parsed.operands:
        return
    *sources, target = parsed.operands
    for source in sources:
        if parsed.has("--remove-source-files") and _is_local(source):
            call.deletes(source)
        if parsed.has("--delete") and _is_local(target):
            # With a trailing slash the source's contents go into the target itself.
            call.deletes(f"{target.rstrip('/')}/{source.rpartition('/')[2]}", recursive=True)
    if parsed.has("--delete") and not _is_local(target):
        call.hazard(Hazard.DELETE_RECURSIVE, "`rsync --delete` removes whatever its source lacks")
    elif not _is_local(target) and is_live_target(target):
        call.hazard(Hazard.DEPLOY)


def _is_local(path: str) -> bool:
    return ":" not in path.partition("/")[0]


def _patch(call: Call, parsed: Parsed) -> None:
    if parsed.operands and not parsed.has("--dry-run", "-o"):
        call.writes(parsed.operands[0])


def _apply_patch(call: Call, parsed: Parsed) -> None:
    """Codex puts it on the PATH. Inside a longer command it is no call of its tool, so no file guard hears of it."""
    updated = ""
    for line in "\n".join(parsed.operands or [call.stdin]).split("\n"):
        heading, _, name = (part.strip() for part in line.partition(":"))
        if heading == "*** Delete File":
            call.deletes(name)
        elif heading in ("*** Add File", "*** Update File"):
            call.writes(updated := name, "patch")
        elif heading == "*** Move to":
            call.writes(updated, "move")
            call.writes(name, "patch")


def _sd(call: Call, parsed: Parsed) -> None:
    if not parsed.has("-p"):
        for file in parsed.operands[2:]:
            call.writes(file, "in-place")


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
    default = [Arg("/tmp")] if in_temporary_folder else []
    folders = [*filter(None, parsed.values("-p", "--tmpdir")), *default]
    path = "/".join([*folders[:1], name]) + "".join(parsed.values("--suffix"))
    call.output = Arg(f"{path}\n" if SOME_NAME in path else UNKNOWN)


def _change_owner_or_mode(call: Call, parsed: Parsed) -> None:
    # The first operand is the mode or owner, unless that came as `-x` or from a file.
    files = parsed.operands if parsed.has("--reference", "-x") else parsed.operands[1:]
    for file in files:
        call.writes(file, "attributes", recursive=parsed.has("-R"))


def _utility(names: str, other: str, then: Handler, hazard: str = "", note: str = "") -> Program:
    return changing(names, other, then, queries=HELP, hazard=hazard, note=note)


_TARGET = "-t|--target-directory= -T|--no-target-directory -S|--suffix="

PROGRAMS = [
    _utility(
        "rm grm",
        "-r|-R|--recursive -f|--force -d|--dir -i -I -v|--verbose --no-preserve-root",
        _remove,
        note="With `-r`, falls under the rule `delete-recursive`, or `delete-vital` for a home or system folder.",
    ),
    _utility("unlink rmdir", "", _remove),
    _utility("shred gshred", "-n|--iterations= -s|--size= --random-source=", _shred),
    _utility("cp gcp ditto", _TARGET, _copy),
    _utility("mv gmv", _TARGET, move),
    _utility("ln gln", _TARGET, _link),
    _utility("install ginstall", f"{_TARGET} -m|--mode= -o|--owner= -g|--group=", _copy),
    _utility(
        "rsync",
        """-e|--rsh= -f|--filter= --exclude= --include= --exclude-from= --include-from= --files-from= -n|--dry-run
        --delete|--del|--delete-before|--delete-during|--delete-delay|--delete-after|--delete-excluded
        --remove-source-files -a|--archive -v|--verbose -z|--compress -r|--recursive -c|--checksum -u|--update -h -P
        -i|--itemize-changes --progress""",
        _rsync,
        note="With `--delete`, falls under the rule `delete-recursive`.",
    ),
    Program("tee gtee", "-a|--append -i|--ignore-interrupts", queries=HELP, then=_tee, note="Into a stream only."),
    _utility("sponge", "-a", _writes_operands("overwrite")),
    _utility("truncate gtruncate", "-s|--size= -r|--reference=", _writes_operands("overwrite")),
    _utility("touch", "-d|--date= -r|--reference= -t= -A=", _writes_operands("output")),
    _utility("mkdir", "-m|--mode=", _writes_operands("folder")),
    _utility("mktemp", "-p= --tmpdir=? --suffix= -t -d|--directory", _mktemp),
    _utility("dd gdd", "", _dd, note="Writing to a disk falls under the rule `erase-disk`."),
    _utility("patch", "-i|--input=read -o|--output=write -d|--directory=cwd -p|--strip= -F= -r= --dry-run", _patch),
    _utility("apply_patch applypatch", "", _apply_patch),
    _utility("sd", "-p|--preview -f|--flags= -n|--max-replacements=", _sd),
    _utility(
        "chmod chown chgrp gchmod gchown",
        "-R|--recursive --reference= --from= -x|-w|-r|-X|-s|-t",
        _change_owner_or_mode,
        hazard=Hazard.PERMISSIONS,
    ),
]

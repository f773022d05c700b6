"""Archives and compressed files. Listing them and printing them is approved; packing and unpacking write."""

from __future__ import annotations

from .declaration import HELP, UNKNOWN, Arg, Call, Parsed, Program, changing, reader
from .grep import searched_paths

_SUFFIXES = {"gzip": ".gz", "bzip2": ".bz2", "xz": ".xz", "zstd": ".zst"}
_BUNDLES = (".tgz", ".tbz", ".tbz2", ".txz", ".tzst", ".zip")


def _with_dashes(words: list[Arg]) -> list[Arg]:
    """`tar xfC a.tar out` as `tar -x -f a.tar -C out`."""
    if not words or not words[0].isalpha() or words[0].pattern or len(words[0]) > 20:
        return words
    options, rest = [], words[1:]
    for letter in words[0]:
        options.append(Arg(f"-{letter}"))
        if letter in "fCTXIb":
            options, rest = options + rest[:1], rest[1:]
    return options + rest


def _tar(call: Call, parsed: Parsed) -> None:
    archives = parsed.values("-f")
    call.withhold_if(archives, ":", why="may name an archive on another host")
    if parsed.operands and parsed.operands[0] is call.args[0]:
        call.unknown("`tar` reads its first word as options")
    if not archives or not parsed.has("-t"):
        call.unknown("`tar` is only approved to list a named archive")
    for archive in archives:
        if not parsed.has("-c"):
            call.reads(archive)
        elif archive != "-":
            call.writes(archive)
    for folder in parsed.values("-C"):
        call.enters(folder)
    if parsed.has("-x") and not parsed.has("-O"):
        call.writes(f"./{UNKNOWN}")
    for member in parsed.operands if parsed.has("-O") else []:
        call.reads(member)
    for path in parsed.operands if parsed.has("-c") else []:
        call.reads(path, recursive=True)
        if parsed.has("--remove-files"):
            call.deletes(path, recursive=True)


def _unzip(call: Call, parsed: Parsed) -> None:
    call.withhold_if(parsed.operands[:1], "*", "?", "[", why="may match other archives")
    for archive in parsed.operands[:1]:
        call.reads(archive)
    # An option after the archive is the name of a member, and a second dash turns an option off.
    leading = call.args[: call.args.index(parsed.operands[0])] if parsed.operands else []
    only_shows = call.name == "zipinfo" or any(word[:1] == "-" and set(word) & set("ltvpcZ") for word in leading)
    if not only_shows or "--" in call.args:
        call.writes("/".join([*parsed.values("-d")[-1:], ".", UNKNOWN]))
    if parsed.has("-p", "-c"):
        _prints_members(call, parsed.operands[1:])


def _prints_members(call: Call, members: list[Arg]) -> None:
    if not members:
        call.unknown(f"`{call.name}` prints every file in the archive, which may hold a secret")
    call.withhold_if(members, "*", "?", "[", "\\", why="may match a secret file in the archive")
    for member in members:
        call.reads(member)


def _unpacks(call: Call, parsed: Parsed) -> None:
    for file in parsed.operands:
        if ".tar." in file.lower() or file.lower().endswith(_BUNDLES):
            call.unknown(f"`{call.name}` prints the files in `{file}`, which may hold a secret")


def _zip(call: Call, parsed: Parsed) -> None:
    for archive in parsed.operands[:1]:
        call.writes(archive)
    for path in parsed.operands[1:] if not parsed.has("-x") else parsed.operands[1:2]:
        call.reads(path, recursive=parsed.has("-r"))
        if parsed.has("-m"):
            call.deletes(path, recursive=parsed.has("-r"))


def _compress(call: Call, parsed: Parsed) -> None:
    unpacks = parsed.has("-d") or "un" in call.name
    # Without -c, each file is replaced. Of -d, -l and -t, most of these programs obey the last.
    prints = (parsed.has("-c") or (parsed.has("-l", "-t") and not parsed.has("-d"))) and not parsed.late
    if unpacks and parsed.has("-c"):
        _unpacks(call, parsed)
    for file in parsed.operands:
        call.reads(file)
        if not prints and file != "-":
            call.writes(file.rpartition(".")[0] or file if unpacks else file + _SUFFIXES[call.name])


def _zgrep(call: Call, parsed: Parsed) -> None:
    _unpacks(call, parsed)
    for file in searched_paths(parsed, has_pattern=not parsed.has("-e")):
        call.reads(file)


PROGRAMS = [
    Program(
        "tar gtar bsdtar",
        """-t|--list -f|--file= -v|--verbose -z|--gzip -j|--bzip2 -J|--xz --zstd --exclude= --wildcards
        --numeric-owner --full-time""",
        """-x|--extract|--get -c|--create|-r|--append|-u|--update -C|--directory= -O|--to-stdout -T|--files-from=read
        -X|--exclude-from=read -I|--use-compress-program= -b= --to-command= --strip-components= --remove-files""",
        queries=HELP,
        rewrite=_with_dashes,
        then=_tar,
        note="`-t` with `-f`.",
    ),
    Program(
        "unzip",
        "-l -t -v -p -Z -1 -q",
        "-c -d= -o -P=",
        then=_unzip,
        note="With `-l`, `-t`, `-v` or `-Z` before the archive, or with `-p` and the names of its members.",
    ),
    Program("zipinfo", "-1 -2 -s -m -l -v -h -t", then=_unzip),
    changing("zip", "-r|--recurse-paths -m|--move -x|--exclude= -P=", _zip),
    reader("zcat gzcat bzcat xzcat zstdcat", "-f|--force -q|--quiet", then=_unpacks),
    Program(
        "gzip gunzip bzip2 bunzip2 xz unxz zstd unzstd",
        "-c|--stdout -d|--decompress -l|--list -t|--test -k|--keep -q|--quiet -v|--verbose -f|--force -NUM",
        "-o=write",
        order="both",
        queries=HELP,
        then=_compress,
        note="As a filter, with `-c`, or with `-l` or `-t` and no `-d`.",
    ),
    Program("zgrep", "-E -F -e= -i -v -w -x -c -l -n -o -h -H -q -a -m= -A= -B= -C=", then=_zgrep),
]

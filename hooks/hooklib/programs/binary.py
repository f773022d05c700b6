"""Programs that dump, encode, inspect or checksum a file's bytes."""

from __future__ import annotations

from .declaration import HELP, Arg, Call, Parsed, Program, reader


def _detach_numbers(words: list[Arg]) -> list[Arg]:
    """`-l64` as `-l 64`. xxd has no clusters: it reads `-ul` as `-u`."""
    detached: list[Arg] = []
    for word in words:
        has_number = word[:2] in ("-c", "-g", "-l", "-o", "-s") and word[2:].isdigit() and word.exact
        detached += [Arg(word[:2]), Arg(word[2:])] if has_number else [word]
    return detached


def _input_after_i(call: Call, parsed: Parsed) -> None:
    """On macOS -i names the input. As a word of its own, that name counts as an operand."""
    for word in call.args:
        if word[:1] == "-" and word[:2] != "--" and (name := word.partition("i")[2]):
            call.reads(name)


def _no_option_file(call: Call, parsed: Parsed) -> None:
    for word in call.args:
        if word.startswith("@"):
            call.reads(word[1:])
            call.unknown(f"`{call.name}` takes more arguments from `{word}`")


def _binutil(names: str, safe: str) -> Program:
    return Program(names, safe, operands="read*", queries=HELP, then=_no_option_file)


PROGRAMS = [
    reader(
        "od",
        """-A|--address-radix= -j|--skip-bytes= -N|--read-bytes= -t|--format= -v|--output-duplicates -w|--width=?
        --endian= -a -b -c -d -f -h -i -l -o -s -x""",
    ),
    reader("hexdump hd", "-b -c -C|--canonical -d -o -x -v|--no-squeezing -e|--format= -n|--length= -s|--skip="),
    Program(
        "xxd",
        "-a -b|-bits -C -E -e -d -i|-include -p|-ps|-plain -u -r|-revert -c|-cols= -g= -l|-len= -o= -s|-seek=",
        operands="read write",
        order="first",
        clusters=False,
        queries="-v -h --version",
        rewrite=_detach_numbers,
        note="With at most one file: a second is written.",
    ),
    Program(
        "base64 base32",
        "-d|-D|--decode -i|--ignore-garbage --input=read -w|--wrap= -b|--break=",
        "-o|--output=write",
        operands="read*",
        order="both",
        queries=HELP,
        then=_input_after_i,
    ),
    reader(
        "md5sum sha1sum sha224sum sha256sum sha384sum sha512sum b2sum shasum cksum sum",
        "-b|--binary -t|--text --tag --untagged -z|--zero -a|--algorithm= -l|--length=",
        "-c|--check",
    ),
    reader("md5", "-p -q -r -s="),
    _binutil("strings", "-a|--all -d|--data -f|--print-file-name -n|--bytes= -t|--radix= -e|--encoding= -o -w -NUM"),
    _binutil("nm", "-a -A -C|--demangle -D|--dynamic -g|--extern-only -n -u|--undefined-only -S --defined-only"),
    _binutil("readelf", "-a|--all -h -l -S -s|--symbols -d|--dynamic -n -r -V -e -W|--wide --dyn-syms"),
    _binutil("objdump", "-d|--disassemble -D -h -f -p -t -T -r -R -s -x -C|--demangle -j|--section="),
    _binutil("otool", "-L -l -h -D -t -v -V"),
]

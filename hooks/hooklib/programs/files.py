"""The everyday programs that show or list files: `cat`, `head`, `tail`, `wc`, `sort` and `ls`."""

from __future__ import annotations

from .declaration import HELP, UNKNOWN, Arg, Call, Parsed, Program, listing, reader


def passes_lines(call: Call, files: list[Arg]) -> None:
    """It prints whole lines of its input, so a list of paths stays one."""
    if call.stdin.found and not files:
        call.output = call.stdin


def _cat(call: Call, parsed: Parsed) -> None:
    texts = [call.contents(file) for file in parsed.operands] or [call.stdin]
    if not parsed.options and any(text is not None for text in texts):
        joined = Arg("".join(UNKNOWN if text is None else text for text in texts))
        call.output = texts[0] if len(texts) == 1 and texts[0] is not None else joined


def _head_or_tail(call: Call, parsed: Parsed) -> None:
    if not parsed.has("-c", "-b", "-v", "-z"):
        passes_lines(call, parsed.operands)


def _sort(call: Call, parsed: Parsed) -> None:
    for file in parsed.values("-o"):
        if file in parsed.operands:
            call.writes(file, "overwrite")
    if not parsed.has("--debug"):
        passes_lines(call, parsed.operands)


def _ls(call: Call, parsed: Parsed) -> None:
    may_have_no_path = not parsed.operands or parsed.has("-D", "-I", "-T", "-w")
    for path in [*parsed.operands, Arg(".")] if may_have_no_path else parsed.operands:
        call.lists(path, recursive=parsed.has("-R"))
    if parsed.has("-R") and parsed.has("-L"):
        call.unknown("`ls -RL` follows links out of its folders")
    is_plain = parsed.has_only("-1", "-A", "-d", "-r", "-t", "-S")
    # A folder's entries are printed without the folder, so only those of the current one are paths.
    names_files = parsed.has("-d") or not any(map(call.is_folder, parsed.operands))
    if is_plain and names_files and all(path.exact or path.pattern for path in parsed.operands):
        call.output = listing([*parsed.operands] or ["."], bare=True)


_LINES = "-n|--lines= -c|--bytes= -NUM -q|--quiet|--silent -v|--verbose -z|--zero-terminated"

PROGRAMS = [
    Program(
        "cat gcat",
        """-A|--show-all -b|--number-nonblank -e -E|--show-ends -n|--number -s|--squeeze-blank -t -T|--show-tabs -u
        -v|--show-nonprinting""",
        operands="read*",
        queries=HELP,
        then=_cat,
        inert=True,
    ),
    reader("head ghead", _LINES, then=_head_or_tail),
    reader(
        "tail gtail",
        f"{_LINES} -f -F -r -b= --follow=? --retry --pid= -s|--sleep-interval= --max-unchanged-stats=",
        then=_head_or_tail,
    ),
    reader("wc gwc", "-c|--bytes -m|--chars -l|--lines -w|--words -L|--max-line-length --total=", "--files0-from=read"),
    Program(
        "sort gsort",
        """-b|--ignore-leading-blanks -d|--dictionary-order -f|--ignore-case -g|--general-numeric-sort
        -i|--ignore-nonprinting -M|--month-sort -h|--human-numeric-sort -n|--numeric-sort -R|--random-sort -r|--reverse
        -V|--version-sort --sort= -c -C --check=? --debug -k|--key= -m|--merge -s|--stable -S|--buffer-size=
        -t|--field-separator= --parallel= -u|--unique -z|--zero-terminated""",
        "-o|--output=write -T|--temporary-directory= --compress-program= --files0-from=read --random-source=read",
        operands="read*",
        queries=HELP,
        then=_sort,
    ),
    # -D, -I, -T and -w take a value on only one of GNU and BSD. Read as flags, the value counts as a path.
    Program(
        "ls gls",
        """-a|--all -A|--almost-all --author -b|--escape -B|--ignore-backups -c -C -d|--directory -e -f -F -g
        -G|--no-group -h|--human-readable --si -H|--dereference-command-line -i|--inode -I -k|--kibibytes -l
        -L|--dereference -m -n|--numeric-uid-gid -N|--literal -o -O -p -P -q|--hide-control-chars -Q|--quote-name
        -r|--reverse -R|--recursive -s|--size -S -t -T -u -U -v -w -x -X -Z|--context -1 -@ --zero --block-size=
        --color=? --classify=? --hyperlink=? --file-type --format= --full-time --group-directories-first --hide=
        --ignore= --indicator-style= --quoting-style= --show-control-chars --sort= --time= --time-style= --tabsize=
        --width= -D -W -% -,""",
        queries=HELP,
        then=_ls,
        inert=True,
    ),
]

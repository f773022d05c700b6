"""Programs that check, count or describe the files that they are given."""

from __future__ import annotations

from .declaration import HELP, Arg, Call, Parsed, Program


def _plain_files(call: Call, parsed: Parsed) -> None:
    """These programs take `https://`, `@list` and `format:` in place of a file."""
    call.withhold_if(parsed.operands, ":", "@", "|", "[", why="may not name a plain file")


def _reads_below(call: Call, parsed: Parsed) -> None:
    for path in parsed.operands or [Arg(".")]:
        call.reads(path, recursive=True)


def _count_folders(call: Call, parsed: Parsed) -> None:
    """cloc hands the name of an archive or a commit to a shell."""
    if not all(
        path.replace("/", "").replace("-", "").replace("_", "").isalnum() or path == "." for path in parsed.operands
    ):
        call.unknown("`cloc` is only approved for plainly named folders")
    _reads_below(call, parsed)


def _lists(call: Call, parsed: Parsed) -> None:
    for path in parsed.operands or [Arg(".")]:
        call.lists(path, recursive=parsed.has("-T"))


def _no_subcommand(call: Call, parsed: Parsed) -> None:
    if parsed.operands[:1] == ["cache"]:
        call.unknown("`bat cache` rebuilds or clears its cache")


def _by_name(call: Call, parsed: Parsed) -> None:
    call.withhold_if(parsed.operands, "/", ".pc", why="may name a file")


def _describes(names: str, safe: str = "", queries: str = HELP) -> Program:
    return Program(names, safe, operands="read*", clusters=False, queries=queries, then=_plain_files)


PROGRAMS = [
    Program(
        "bat batcat",
        "-p|--plain -n|--number -A|--show-all -l|--language= -r|--line-range= --style= --color= -P|--no-paging",
        "--pager= --paging=",
        operands="read*",
        queries=HELP,
        then=_no_subcommand,
    ),
    Program("eza exa", "-l|--long -a|--all -h -1 -T|--tree -L|--level= --git-ignore", queries=HELP, then=_lists),
    Program("tokei", "-e|--exclude= -t|--types= -s|--sort= -f|--files", queries=HELP, then=_reads_below),
    Program("cloc", "--exclude-dir= --include-lang= --by-file --quiet --json", queries=HELP, then=_count_folders),
    Program("shellcheck", "-s|--shell= -S|--severity= -e|--exclude= -f|--format=", operands="read*", queries=HELP),
    _describes("xmllint", "--noout --format --xpath= --nonet", "--version"),
    _describes("pdfinfo pdffonts", queries="-v"),
    _describes("ffprobe", "-v= -hide_banner -show_format -show_streams -show_entries= -of|-print_format=", "-version"),
    Program("pkg-config", "--modversion --cflags --libs --exists --list-all", queries=HELP, then=_by_name),
    Program("man", "-k -f -w", queries=HELP, then=_by_name),
]

"""Filters that rearrange or compare text.

Where GNU and BSD disagree on whether an option takes a value, it is declared without one: the value
then counts as one more file to read, which errs on the safe side.
"""

from __future__ import annotations

from .declaration import HELP, Call, Handler, Parsed, Program, reader
from .files import passes_lines


def _keeps_lines(*options: str) -> Handler:
    """For a filter that prints whole lines as long as it has no options but these."""

    def keep(call: Call, parsed: Parsed) -> None:
        if parsed.has_only(*options):
            passes_lines(call, parsed.operands)

    return keep


def _diff(call: Call, parsed: Parsed) -> None:
    for path in parsed.operands:
        # Even without -r, the files directly inside a folder are compared.
        descends = parsed.has("-r") or call.is_folder(path)
        call.reads(path, recursive=descends, opens_links=descends and not parsed.has("--no-dereference"))


def _iconv(call: Call, parsed: Parsed) -> None:
    for encoding in parsed.values("-f", "-t"):
        # glibc takes a name with a slash for a character map, as it does `UTF-8//IGNORE` if that file exists.
        if "/" in encoding or not encoding.exact:
            call.reads(encoding)


PROGRAMS = [
    Program(
        "uniq",
        """-c|--count -d|--repeated -D -u|--unique -i|--ignore-case -f|--skip-fields= -s|--skip-chars=
        -w|--check-chars= -z|--zero-terminated --all-repeated=? --group=?""",
        operands="read write",
        order="both",
        queries=HELP,
        then=_keeps_lines("-d", "-D", "-u", "-i"),
        note="With at most one file: a second is written.",
    ),
    Program(
        "tac", "-b|--before -r|--regex -s|--separator=", operands="read*", queries=HELP, then=_keeps_lines(), inert=True
    ),
    Program(
        "shuf",
        "-n|--head-count= -i|--input-range= -e|--echo -z|--zero-terminated",
        "-o|--output=write --random-source=read",
        operands="read*",
        queries=HELP,
        then=_keeps_lines("-n"),
    ),
    reader(
        "cut",
        """-b|--bytes= -c|--characters= -d|--delimiter= -f|--fields= -n -w --complement -s|--only-delimited
        --output-delimiter= -z|--zero-terminated""",
    ),
    reader("comm", "-1 -2 -3 -i --check-order --nocheck-order --output-delimiter= --total -z|--zero-terminated"),
    reader("join", "-a= -e= -i|--ignore-case -j= -o= -t= -v= -1= -2= --check-order --nocheck-order --header -z"),
    reader("paste", "-d|--delimiters= -s|--serial -z|--zero-terminated"),
    reader(
        "column",
        """-t|--table -s|--separator= -o|--output-separator= -c|--output-width= -x|--fillrows -n -e -J|--json
        -N|--table-columns= -R|--table-right= -H|--table-hide= -W|--table-wrap= -T|--table-truncate=""",
    ),
    reader(
        "nl",
        """-b|--body-numbering= -d|--section-delimiter= -f|--footer-numbering= -h|--header-numbering=
        -i|--line-increment= -l|--join-blank-lines= -n|--number-format= -p|--no-renumber -s|--number-separator=
        -v|--starting-line-number= -w|--number-width=""",
    ),
    reader("rev tsort"),
    reader("fold", "-b|--bytes -s|--spaces -w|--width= -NUM"),
    reader("fmt", "-c|--crown-margin -s|--split-only -u|--uniform-spacing -w|--width= -g|--goal= -NUM"),
    reader("expand unexpand", "-i|--initial -a|--all -t|--tabs= --first-only -NUM"),
    Program(
        "iconv",
        "-f|--from-code= -t|--to-code= -c -s|--silent -l|--list",
        "-o|--output=write",
        operands="read*",
        queries=HELP,
        then=_iconv,
    ),
    reader("cmp", "-b|--print-bytes -i|--ignore-initial= -l|--verbose -n|--bytes= -s|--quiet|--silent -x -z"),
    Program(
        "diff",
        """-q|--brief -s|--report-identical-files -c -C= --context=? -u -U= --unified=? -e|--ed -n|--rcs --normal
        -y|--side-by-side -W|--width= --left-column --suppress-common-lines -p|--show-c-function
        -F|--show-function-line= -L|--label= -t|--expand-tabs -T|--initial-tab --tabsize= -r|--recursive
        --no-dereference -N|--new-file -x|--exclude= -X|--exclude-from=read -i|--ignore-case -E|--ignore-tab-expansion
        -Z|--ignore-trailing-space -b|--ignore-space-change -w|--ignore-all-space -B|--ignore-blank-lines
        -I|--ignore-matching-lines= -a|--text --strip-trailing-cr -d|--minimal --color=? --old-line-format=
        --new-line-format= --unchanged-line-format= --changed-group-format= --unchanged-group-format=""",
        "--from-file=read --to-file=read -l|--paginate",
        queries=HELP,
        then=_diff,
        inert=True,
    ),
    Program(
        "tr",
        "-c|-C|--complement -d|--delete -s|--squeeze-repeats -t|--truncate-set1 -u",
        operands="text*",
        order="first",
        queries=HELP,
        inert=True,
    ),
    Program("seq", "-f|--format= -s|--separator= -w|--equal-width -NUM", operands="text*", order="first", queries=HELP),
    Program(
        "numfmt",
        """--from= --to= --from-unit= --to-unit= --field= -d|--delimiter= --format= --padding= --round= --suffix=
        --header=? --grouping --invalid=""",
        operands="text*",
        queries=HELP,
    ),
    Program("expr", order="none", operands="text*"),
    Program("bc", "-l|--mathlib -q|--quiet -s|--standard -w|--warn", operands="read*", queries=HELP),
]

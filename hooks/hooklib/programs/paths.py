"""Programs that describe files and folders, or take a path apart."""

from __future__ import annotations

import os

from ..model.places import real
from .declaration import HELP, Arg, Call, Parsed, Program


def _lists_below(call: Call, parsed: Parsed) -> None:
    for path in parsed.operands or [Arg(".")]:
        call.lists(path, recursive=True)


def _tree(call: Call, parsed: Parsed) -> None:
    # Each letter of a cluster takes its value from the following words: `-Lo 2 out` writes `out`.
    clusters = [word.rstrip("0123456789") for word in call.args if word[:1] == "-" and word[:2] != "--"]
    if any(letter in cluster[:-1] for cluster in clusters for letter in "LPI"):
        call.unknown("`tree`: it is not clear which word is an option's value")
    _lists_below(call, parsed)


def _sole_path(parsed: Parsed) -> str:
    return parsed.operands[0] if len(parsed.operands) == 1 and parsed.operands[0].exact else ""


def _part_of_path(call: Call, parsed: Parsed) -> None:
    if (path := _sole_path(parsed)) and not parsed.options:
        folder, name = os.path.split(path.rstrip("/") or "/")
        call.output = Arg(f"{(name or '/') if call.name == 'basename' else folder or '.'}\n")


def _resolved_path(call: Call, parsed: Parsed) -> None:
    resolves = call.name.endswith("realpath") or parsed.has("-f", "-e", "-m")
    is_plain = parsed.has_only("-f", "-e", "-m")
    if (path := _sole_path(parsed)) and resolves and is_plain and Arg(call.cwd).exact:
        call.output = Arg(real(os.path.join(call.cwd, path)) + "\n")


PROGRAMS = [
    # BSD's -f and -t take a format. Read as flags, the format counts as one more path.
    Program(
        "stat gstat",
        "-L|--dereference -f|--file-system -c|--format= --printf= -t|--terse -F -l -n -q -r -s -x",
        operands="list*",
        queries=HELP,
        inert=True,
    ),
    Program(
        "file",
        """-b|--brief -i|--mime -I --mime-type --mime-encoding --extension -L|--dereference -h|--no-dereference
        -k|--keep-going -N|--no-pad -0|--print0 -F|--separator= -e|--exclude= -E -r|--raw""",
        "-C|--compile -m|--magic-file=read -f|--files-from=read -z|--uncompress",
        operands="read*",
        queries=HELP,
    ),
    Program(
        "du",
        """-a|--all -A --apparent-size -B|--block-size= -b|--bytes -c|--total -d|--max-depth= -g -h|--human-readable
        --inodes -k -l|--count-links -m -n -H -P|--no-dereference -S|--separate-dirs --si -s|--summarize -t|--threshold=
        --time=? --time-style= --exclude= -I= -x|--one-file-system -0|--null""",
        "--files0-from=read -X|--exclude-from=read -L|--dereference",
        queries=HELP,
        then=_lists_below,
        inert=True,
    ),
    Program(
        "tree",
        """-a -d -f -x -L= -P= -I= --gitignore --ignore-case --matchdirs --prune --noreport --charset= --filelimit= -q
        -N -Q -p -u -g -s -h --si --du -D --timefmt= -F --inodes --device -v -t -c -U -r --dirsfirst --filesfirst
        --sort= -i -A -S -n -C -X -J""",
        "-o=write -R -l --fromfile",
        queries=HELP,
        then=_tree,
    ),
    Program(
        "realpath readlink grealpath greadlink",
        """-f|--canonicalize -e|--canonicalize-existing -m|--canonicalize-missing -n|--no-newline -q|--quiet
        -s|--strip|--no-symlinks -v -L|--logical -P|--physical --relative-to= --relative-base= -z|--zero""",
        operands="list*",
        queries=HELP,
        then=_resolved_path,
        inert=True,
    ),
    Program(
        "basename dirname",
        "-a|--multiple -s|--suffix= -z|--zero",
        operands="text*",
        queries=HELP,
        then=_part_of_path,
        inert=True,
    ),
]

"""`grep`, and what the programs that search files have in common."""

from __future__ import annotations

from .declaration import HELP, Arg, Call, Parsed, Program, is_known, listing
from .files import passes_lines

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence


def searched_paths(parsed: Parsed, has_pattern: bool) -> list[Arg]:
    """The operands after the pattern. A pattern that stands for many words supplies paths too."""
    operands = parsed.operands
    return operands[1:] if has_pattern and operands and not (operands[0].found or operands[0].spreads) else operands


def selected_names(globs: Sequence[str], are_all: bool = True) -> tuple[str, ...]:
    """The file names at which `globs` aim, and `*` unless it is certain that no other file is searched."""
    is_plain = all(glob and is_known(glob) and not any(mark in glob for mark in "/\\{[!") for glob in globs)
    if not globs or (is_plain and are_all):
        return tuple(globs)
    names = []
    for glob in globs:
        start, _, rest = glob.replace("\\", "").partition("{")
        choices, _, end = rest.partition("}")
        names += [f"{start}{choice}{end}".rpartition("/")[2] for choice in choices.split(",")[:100]]
    return (*names, "*")


def _grep(call: Call, parsed: Parsed) -> None:
    files = searched_paths(parsed, has_pattern=not parsed.has("-e", "-f"))
    descends = any(action not in ("read", "skip") for action in parsed.values("-d"))
    recursive = descends or parsed.has("-r", "-R") or call.name == "rgrep"
    # After a first --exclude, a file that no glob matches is searched too.
    filters = [option.name for option, _ in parsed.options if option.name.startswith(("--include", "--exclude"))]
    filters = [name for name in filters if name != "--exclude-dir"]
    names = selected_names(parsed.values("--include"), are_all=filters[:1] == ["--include"]) if recursive else ()
    # BSD also holds a glob against the whole path, where a wildcard can stand for the end of a folder's name.
    endings = (name.replace("?", "*").rpartition("*") for name in names)
    names += tuple(f"*{end}" for start, _, end in endings if start)
    # GNU's `--context 3` takes the number, which leaves one operand fewer than BSD sees.
    has_files = len(files) > parsed.values("--context").count(Arg(""))
    paths = list(files)
    if recursive and not has_files:
        paths.append(Arg("."))
    for path in paths:
        call.reads(path, recursive=recursive, names=names, opens_links=parsed.has("-R"))
    if parsed.has("-l", "-L"):
        if paths and "-" not in paths and not parsed.has("-R", "-c", "--label", "--color"):
            roots = [root for path in paths for root in (path.found.roots if path.found else [path])]
            call.output = listing(roots, names, bare=not files or any(path.named_by_a_file for path in files))
    elif parsed.has_only("-E", "-F", "-G", "-P", "-e", "-i", "-v", "-w", "-x", "-m"):
        passes_lines(call, paths)


PROGRAMS = [
    Program(
        "grep egrep fgrep rgrep ggrep",
        """-E|--extended-regexp -F|--fixed-strings -G|--basic-regexp -P|--perl-regexp -e|--regexp= -f|--file=read
        -i|-y|--ignore-case --no-ignore-case -w|--word-regexp -x|--line-regexp -z|--null-data -s|--no-messages
        -v|--invert-match -V -m|--max-count= -b|--byte-offset -n|--line-number --line-buffered -H|--with-filename
        -h|--no-filename --label= -o|--only-matching -q|--quiet|--silent --binary-files= -a|--text -I -U|--binary
        -d|--directories= -D|--devices= -r|--recursive -R|--dereference-recursive --include=name --exclude=
        --exclude-from=read --exclude-dir= -L|--files-without-match -l|--files-with-matches -c|--count
        -T|--initial-tab -Z|--null -A|--after-context= -B|--before-context= -C= --context=? --group-separator=
        -0|-1|-2|-3|-4|-5|-6|-7|-8|-9 --no-group-separator --color|--colour=?""",
        queries=HELP,
        then=_grep,
        inert=True,
    )
]

"""ripgrep, ag and fd, which search the current folder unless they are given another."""

from __future__ import annotations

from .declaration import ANYTHING, HELP, Arg, Call, Found, Parsed, Program, listing
from .grep import searched_paths, selected_names
from .xargs import substitute

_EXEC = ("-x", "--exec", "-X", "--exec-batch")
_SEARCH_MODES = ("-l", "--files-without-match", "-c", "--count-matches", "--json")


def _prints_paths(call: Call, paths: list[Arg], names: tuple[str, ...]) -> None:
    roots = [root for path in paths for root in (path.found.roots if path.found else [path])]
    if "-" not in roots:
        call.output = listing(roots or ["."], names, bare=not paths or any(path.named_by_a_file for path in paths))


def _rg(call: Call, parsed: Parsed) -> None:
    if parsed.has("--files", "--type-list") and parsed.has(*_SEARCH_MODES):
        call.unknown("`rg` obeys the last of its modes, and so may search")
    if parsed.has("--type-list"):
        return
    paths = searched_paths(parsed, has_pattern=not parsed.has("-e", "-f", "--files"))
    globs = [glob for glob in parsed.values("-g", "--iglob") if not glob.startswith("!")]
    types = [glob for spec in parsed.values("--type-add") for glob in spec.partition(":")[2].split(",")]
    names = selected_names(globs + types, are_all=not parsed.has("--iglob", "--glob-case-insensitive", "--type-add"))
    for path in paths or [Arg(".")]:
        if parsed.has("--files"):
            call.lists(path, recursive=True)
        else:
            call.reads(path, recursive=True, names=names, opens_links=parsed.has("-L"))
    if parsed.has("--files") and parsed.has("-L"):
        call.unknown("`rg --files --follow` follows links out of its folders")
    # The last of several output modes wins.
    reshaped = parsed.has("-L", "-c", "--count-matches", "--json", "--stats", "--color", "-p", "--path-separator")
    if parsed.has("--files", "-l", "--files-without-match") and not reshaped:
        _prints_paths(call, paths, names)


def _attach_context(words: list[Arg]) -> list[Arg]:
    """ag's `-A`, `-B` and `-C` take the next word only if it is a number."""
    attached: list[Arg] = []
    for word in words:
        if word.isdigit() and attached[-1:] in (["-A"], ["-B"], ["-C"]) and "--" not in attached:
            attached[-1] = Arg(attached[-1] + word)
        else:
            attached.append(word)
    return attached


def _ag(call: Call, parsed: Parsed) -> None:
    if not all(lines.isdigit() for lines in parsed.values("-A")):
        call.unknown("`ag`: it is not clear which word is the pattern")
    names = selected_names([regex.strip("^$") for regex in parsed.values("-G")], are_all=False)
    for path in searched_paths(parsed, has_pattern=not parsed.has("-g")) or [Arg(".")]:
        call.reads(path, recursive=True, names=names, opens_links=parsed.has("-f"))


def _before_exec(words: list[Arg]) -> list[Arg]:
    return words[: next((index for index, word in enumerate(words) if word in _EXEC), None)]


def _fd(call: Call, parsed: Parsed) -> None:
    paths = searched_paths(parsed, has_pattern=True) + parsed.values("--search-path")
    for path in paths or [Arg(".")]:
        call.lists(path, recursive=True)
    names = selected_names([f"*.{extension.lstrip('.')}" for extension in parsed.values("-e")])
    command = call.args[len(_before_exec(call.args)) + 1 :]
    if not command:
        if not parsed.has("--color", "--base-directory"):
            _prints_paths(call, paths, names)
        return
    is_plain = all(word.exact and word != ";" and (word == "{}" or "{" not in word) for word in command)
    if not is_plain or parsed.after_dashes is not None:
        call.unknown("`fd --exec`: it is not clear what runs")
    for found in Found([*paths] or ["."], names, bare=True).arguments(resplit=False):
        call.runs(substitute(command, "{}", found) if "{}" in command else [*command, found], stdin=ANYTHING)
    call.output = ANYTHING


PROGRAMS = [
    Program(
        "rg",
        """-e|--regexp= -f|--file=read -A|--after-context= -B|--before-context= -C|--context= -b|--byte-offset
        -s|--case-sensitive -i|--ignore-case -S|--smart-case --color= --colors= --column --no-column -c|--count
        --count-matches --context-separator= --no-context-separator --crlf -E|--encoding= --engine= --binary -a|--text
        --field-context-separator= --field-match-separator= --files -l|--files-with-matches --files-without-match
        -F|--fixed-strings -L|--follow -g|--glob=name --iglob=name --glob-case-insensitive --heading --no-heading
        -.|--hidden --no-hidden --ignore-file=read --include-zero -v|--invert-match --json --line-buffered
        -n|--line-number -N|--no-line-number -x|--line-regexp -w|--word-regexp -M|--max-columns= --max-columns-preview
        -m|--max-count= -d|--max-depth|--maxdepth= --max-filesize= -U|--multiline --multiline-dotall --no-config
        -I|--no-filename -H|--with-filename --no-ignore --no-ignore-dot --no-ignore-exclude --no-ignore-files
        --no-ignore-global --no-ignore-parent --no-ignore-vcs --no-messages --no-require-git --no-unicode -0|--null
        --null-data --one-file-system -o|--only-matching --passthru|--passthrough --path-separator= -P|--pcre2
        -p|--pretty -q|--quiet -r|--replace= --sort= --sortr= --sort-files --stats -j|--threads= --trim -t|--type=
        -T|--type-not= --type-add= --type-list -u|--unrestricted --vimgrep --mmap --no-mmap""",
        "--pre= --pre-glob= --hostname-bin= -z|--search-zip",
        queries=f"{HELP} -h -V",
        then=_rg,
    ),
    Program(
        "ag",
        """-A|-B|-C|--after|--before|--context=? -a|--all-types -c|--count --column --depth= -F|--fixed-strings
        -f|--follow -G|--file-search-regex= -g= -H|--heading --noheading --hidden -i|--ignore-case --ignore=
        --ignore-dir= -l|--files-with-matches -L|--files-without-matches -m|--max-count= --nocolor --nogroup
        --nofilename --numbers -o|--only-matching -Q|--literal -s|--case-sensitive -S|--smart-case --stats
        -t|--all-text -u|--unrestricted -U|--skip-vcs-ignores -v|--invert-match --vimgrep -w|--word-regexp -0|--null
        --cc --cpp --csharp --css --go --html --java --js --json --markdown --php --python --ruby --rust --shell --ts
        --yaml""",
        "--pager=",
        queries=HELP,
        rewrite=_attach_context,
        then=_ag,
    ),
    Program(
        "fd fdfind",
        """-H|--hidden -I|--no-ignore --no-ignore-vcs --no-ignore-parent -u|--unrestricted -s|--case-sensitive
        -i|--ignore-case -g|--glob --regex -F|--fixed-strings -a|--absolute-path -p|--full-path -0|--print0
        -d|--max-depth= --min-depth= --exact-depth= -E|--exclude= --prune -t|--type= -e|--extension=name -S|--size=
        --changed-within|--newer= --changed-before|--older= -o|--owner= --color|-c= -j|--threads= --max-results= -1
        -q|--quiet --show-errors --base-directory=cwd --search-path=list --strip-cwd-prefix --one-file-system --and=""",
        "-L|--follow -l|--list-details",
        queries=f"{HELP} -h -V",
        rewrite=_before_exec,
        then=_fd,
        note="Also `--exec` of an approved command.",
    ),
]

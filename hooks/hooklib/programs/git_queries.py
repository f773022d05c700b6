"""The git subcommands that can be approved.

Git takes many values only when attached. Where that is in doubt the table says `=?`, so that the next
word is still examined.
"""

from __future__ import annotations

from ..arguments import SOME_NAME, Arg, listing
from .declaration import Program

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..effects.call import Call
    from .declaration import Handler
    from .options import Parsed

_DIFF = """--patch|-p|-u --no-patch|-s --unified|-U=? --raw --stat=? --numstat --shortstat --dirstat=? --summary
    --compact-summary --patch-with-stat --stat-width=? --stat-count=? --name-only --name-status --check --color=?
    --no-color --color-moved=? --color-words=? --word-diff=? --word-diff-regex=? --find-renames|-M=? --no-renames
    --find-copies|-C=? --find-copies-harder --diff-filter= -S= -G= --pickaxe-regex --pickaxe-all -R --relative=?
    --text|-a --ignore-all-space|-w --ignore-space-change|-b --ignore-space-at-eol --ignore-blank-lines
    --ignore-cr-at-eol --function-context|-W --minimal --patience --histogram --diff-algorithm=? --exit-code --quiet|-q
    --no-ext-diff --no-textconv --no-prefix --src-prefix=? --dst-prefix=? --binary --full-index --abbrev=? -z
    --submodule=? --ignore-submodules=? --inter-hunk-context=? --cached|--staged --merge-base --cc|-c -m -r -t --root"""
_REVISIONS = """-NUM --max-count|-n= --skip= --since|--after= --until|--before= --author= --committer= --grep=
    --all-match --invert-grep --regexp-ignore-case|-i --extended-regexp|-E --fixed-strings|-F --perl-regexp|-P --merges
    --no-merges --min-parents=? --max-parents=? --first-parent --not --all --branches=? --tags=? --remotes=? --glob=?
    --exclude=? --reflog --walk-reflogs|-g --cherry --cherry-pick --cherry-mark --left-right --left-only --right-only
    --boundary --full-history --simplify-by-decoration --ancestry-path=? --date-order --author-date-order --topo-order
    --reverse --no-walk=? --pretty=? --format=? --oneline --abbrev-commit --no-abbrev-commit --no-abbrev --date=
    --relative-date --parents --children --graph --decorate=? --no-decorate --source --follow --notes=? --no-notes
    --use-mailmap --count --objects --no-commit-id --diff-merges=? --merge -L="""
_LOG = f"{_DIFF} {_REVISIONS}"
_OUTPUT = "--output=write --ext-diff --textconv --no-index"
_SHOWS_CONTENTS = ("--patch", "--unified", "--patch-with-stat", "--cc", "--word-diff", "--color-words", "--binary")
_SHOWS_NAMES = ("--stat", "--numstat", "--shortstat", "--name-only", "--name-status", "--quiet", "--no-patch")
_REF_FILTERS = (
    "--contains=? --no-contains=? --merged=? --no-merged=? --points-at= --sort= --format= --color=? --no-color"
)
_LISTS_REFS = ("--list", "--contains", "--no-contains", "--merged", "--no-merged", "--points-at", "-n")
_HARMLESS_SETTINGS = ("color.", "core.quotepath=", "core.abbrev=", "log.date=", "diff.renames=", "status.short=")
_SECRET_KEYS = ("token", "pass", "secret", "header", "cookie", "key")


def _in_repository(call: Call, parsed: Parsed) -> None:
    call.uses_repository()
    for setting in parsed.values("-c"):
        if not (setting.exact and (setting.lower().startswith(_HARMLESS_SETTINGS) or setting == "core.pager=cat")):
            call.unknown(f"`git -c {setting}` can name a program")


def _read_path(call: Call, operand: str) -> None:
    """A revision is read as a path too: outside a repository's tree, `git diff` compares any two files."""
    if not operand.startswith((":!", ":^", ":(exclude")):
        call.reads(operand, recursive=True)
        if ":" in operand:
            call.reads(operand.replace(")", ":").rpartition(":")[2].lstrip("/") or ".")


def _history(patch_by_default: bool) -> Handler:
    def read(call: Call, parsed: Parsed) -> None:
        _in_repository(call, parsed)
        shows_contents = parsed.has(*_SHOWS_CONTENTS, "--function-context")
        for operand in parsed.operands:
            if shows_contents or (patch_by_default and (":" in operand or not parsed.has(*_SHOWS_NAMES))):
                _read_path(call, operand)
            elif patch_by_default:
                call.lists(operand)
        for lines in parsed.values("-L"):
            _read_path(call, lines.rpartition(":")[2])

    return read


def _contents(call: Call, parsed: Parsed) -> None:
    _in_repository(call, parsed)
    for operand in parsed.operands:
        _read_path(call, operand)


def _grep(call: Call, parsed: Parsed) -> None:
    _in_repository(call, parsed)
    has_pattern = parsed.has("-e", "--file") or any(word.found for word in parsed.operands[:1])
    for operand in parsed.operands[not has_pattern :] or [Arg(".")]:
        _read_path(call, operand)


def _list_files(call: Call, parsed: Parsed) -> None:
    _in_repository(call, parsed)
    paths = parsed.operands
    is_plain = all(option.name in ("-C", "-z", "--cached", "--modified") for option, _ in parsed.options)
    if (
        is_plain
        and not parsed.has("-C")
        and all(path.exact and ".." not in path and path[:1] not in "/:" for path in paths)
    ):
        by_suffix = all(path.startswith("*.") and "/" not in path for path in paths)
        call.output = listing(["."], tuple(paths) if by_suffix else (), bare=True)


def _revision(call: Call, parsed: Parsed) -> None:
    _in_repository(call, parsed)
    if parsed.has("--short") and parsed.operands == [Arg("HEAD")] and not parsed.has("--abbrev-ref"):
        call.output = Arg(SOME_NAME)


def _list_refs(call: Call, parsed: Parsed) -> None:
    _in_repository(call, parsed)
    if parsed.operands and not parsed.has(*_LISTS_REFS):
        call.unknown(f"`{call.run}` makes or changes a name")
    if parsed.has("-D") or (parsed.has("--delete") and parsed.has("--force")):
        call.hazard("discard-work")


def _reflog(call: Call, parsed: Parsed) -> None:
    _history(patch_by_default=False)(call, parsed)
    if any(word in ("expire", "delete", "drop") for word in parsed.operands):
        call.hazard("discard-work")
    elif any(word == "write" or not word.exact for word in parsed.operands):
        call.unknown("`git reflog` may write")


def _config(call: Call, parsed: Parsed) -> None:
    _in_repository(call, parsed)
    words = [word.lower() for word in parsed.operands]
    is_one_key = len(words) == 1 and "." in words[0]
    is_query = parsed.has("--get", "--get-all", "--get-regexp", "--list") or words[:1] in (["get"], ["list"])
    if not (is_one_key or is_query) or not all(word.exact for word in parsed.operands):
        call.unknown("`git config` would change a setting")
    if any(secret in word for word in words for secret in _SECRET_KEYS):
        call.unknown("this git setting may hold a secret")
    if words[-2:] == ["core.hookspath", "/dev/null"]:
        call.hazard("skip-commit-hooks")


def _ask_remote(call: Call, parsed: Parsed) -> None:
    _in_repository(call, parsed)
    for remote in parsed.operands[:1] if "ls-remote" in call.args else parsed.operands:
        if not remote.replace("-", "").replace("_", "").isalnum():
            call.fetches(remote)


def _in_each_submodule(call: Call, parsed: Parsed) -> None:
    call.runs_script(" ".join(parsed.operands))


def _query(names: str, safe: str = "", other: str = "", operands: str = "text*", note: str = "") -> Program:
    return Program(names, safe, other, operands=operands, then=_in_repository, note=note)


def _group(names: str, *commands: Program, safe: str = "", alone: bool = False) -> Program:
    return Program(names, safe, read_only=alone, commands=commands, then=_in_repository)


QUERIES = [
    _query(
        "status",
        """--short|-s --branch|-b --porcelain=? --long --verbose|-v --untracked-files|-u=? --ignored=? -z --show-stash
        --ignore-submodules=? --ahead-behind --no-ahead-behind --renames --no-renames --column=? --no-column""",
    ),
    Program("log whatchanged rev-list", _LOG, _OUTPUT, then=_history(patch_by_default=False)),
    Program("show", _LOG, _OUTPUT, then=_history(patch_by_default=True)),
    Program("diff", _DIFF + " --ours --theirs --base", _OUTPUT, then=_history(patch_by_default=True)),
    Program("diff-tree diff-index diff-files range-diff", _LOG, _OUTPUT, then=_history(patch_by_default=True)),
    Program("reflog", _LOG, _OUTPUT, then=_reflog, note="Showing it."),
    _query(
        "shortlog",
        "--summary|-s --numbered|-n --email|-e --all --no-merges --since|--after= --until|--before= --author= -NUM",
    ),
    Program(
        "blame annotate",
        """-L= -l -t -s -e|--show-email -w -b -n|--show-number -f|--show-name --porcelain|-p --line-porcelain --root
        -M=? --date=? --abbrev=? --since=? --first-parent""",
        "--contents=read",
        then=_contents,
    ),
    Program("cat-file", "-p -t -s -e", then=_contents),
    Program("hash-object", "-t= --stdin --no-filters", "-w", then=_contents),
    Program(
        "grep",
        """-e= --file|-f=read --line-number|-n --ignore-case|-i --word-regexp|-w --invert-match|-v --count|-c -h -H -I
        --files-with-matches|-l|--name-only --files-without-match|-L --extended-regexp|-E --fixed-strings|-F -G -z -NUM
        --perl-regexp|-P --only-matching|-o --quiet|-q --after-context|-A= --before-context|-B= --context|-C= --cached
        --show-function|-p --function-context|-W --max-count|-m= --max-depth= --untracked --full-name --heading --break
        --column --color=? --no-color --and --or --not --all-match --recurse-submodules -r -a""",
        "--open-files-in-pager|-O=? --no-index --textconv",
        then=_grep,
    ),
    Program(
        "ls-files",
        """--cached|-c --deleted|-d --modified|-m --others|-o --ignored|-i --stage|-s --unmerged|-u --killed|-k -z -t -v
        --exclude-standard --exclude|-x= --directory --no-empty-directory --error-unmatch --full-name --eol --format=
        --recurse-submodules --deduplicate --abbrev=?""",
        then=_list_files,
    ),
    _query("ls-tree", "-r -d -t -l|--long -z --name-only --name-status --full-name --full-tree --abbrev=? --format="),
    Program(
        "rev-parse",
        """--short=? --abbrev-ref=? --verify --quiet|-q --symbolic --symbolic-full-name --show-toplevel --show-prefix
        --show-cdup --git-dir --git-common-dir --absolute-git-dir --git-path= --is-inside-work-tree --is-inside-git-dir
        --is-bare-repository --is-shallow-repository --show-superproject-working-tree --path-format=? --all
        --branches=? --tags=? --remotes=?""",
        then=_revision,
    ),
    Program(
        "branch",
        f"""{_REF_FILTERS} --list|-l --all|-a --remotes|-r --verbose|-v --show-current --abbrev=? --no-abbrev
        --column=? --no-column --ignore-case|-i""",
        "-D --delete|-d --force|-f --set-upstream-to|-u=",
        then=_list_refs,
        note="Listing branches.",
    ),
    Program(
        "tag",
        f"{_REF_FILTERS} --list|-l -n=? --column=? --no-column --ignore-case|-i",
        "--message|-m=",
        then=_list_refs,
        note="Listing tags.",
    ),
    _query("for-each-ref", f"{_REF_FILTERS} --count= --ignore-case"),
    _query("show-ref", "--head --heads --branches --tags --verify --exists --quiet|-q --dereference|-d --hash|-s=?"),
    _query("show-branch", "--all|-a --remotes|-r --current --list --more=? --topics"),
    _query("symbolic-ref", "--short --quiet|-q", operands="text", note="With one operand."),
    _query("merge-base", "--all|-a --is-ancestor --fork-point --octopus --independent"),
    _query(
        "describe", "--tags --all --always --long --abbrev=? --dirty=? --exact-match --contains --match= --first-parent"
    ),
    _query("name-rev", "--name-only --tags --always --refs="),
    _query("cherry", "-v"),
    _query("check-ignore", "--verbose|-v --quiet|-q --non-matching|-n --no-index --stdin -z"),
    _query("check-attr", "--all|-a --cached"),
    _query("count-objects", "--verbose|-v --human-readable|-H"),
    _query("fsck", "--full --unreachable --dangling --no-dangling --no-reflogs --strict --no-progress"),
    Program("version", "--build-options"),
    Program(
        "config",
        """--get --get-all --get-regexp --list|-l --global --local --system --worktree --show-origin --show-scope
        --name-only --bool --int --type= --null|-z""",
        "--file|-f=read",
        order="first",
        then=_config,
        note="Reading a setting that is not named like a secret.",
    ),
    Program(
        "ls-remote",
        "--heads|--branches --tags|-t --refs --symref --exit-code --quiet|-q --get-url --sort=",
        then=_ask_remote,
        note="A configured remote or an http(s) URL.",
    ),
    _group(
        "remote",
        _query("get-url", "--push --all"),
        Program("show", "-n", then=_ask_remote),
        safe="--verbose|-v",
        alone=True,
    ),
    _group(
        "stash",
        Program("list", _LOG, _OUTPUT, then=_history(patch_by_default=False)),
        Program("show", _DIFF + " --include-untracked", _OUTPUT, then=_history(patch_by_default=False)),
        Program("clear drop", hazard="discard-work"),
    ),
    _group(
        "worktree",
        _query("list", "--porcelain --verbose|-v -z", operands=""),
        Program("remove", other="--force|-f", read_only=False, hazard="discard-work", when="--force"),
    ),
    _group(
        "submodule",
        _query("status", "--cached --recursive"),
        Program("foreach", other="--recursive", order="first", read_only=False, then=_in_each_submodule),
        alone=True,
    ),
    _group("notes", _query("list show"), alone=True),
    _group("sparse-checkout", _query("list", operands="")),
]

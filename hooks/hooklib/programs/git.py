"""Git's own options, and the subcommands that can be approved. The other subcommands are in `git_changes`.

Git takes many values only when attached. Where that is in doubt the table says `=?`, so that the next
word is still examined.
"""

from __future__ import annotations

from . import git_checks as checks
from .declaration import Hazard, Program, changing
from .git_changes import CHANGES

_DIFF = """--patch|-p|-u --no-patch|-s --unified|-U=? --raw --stat=? --numstat --shortstat --dirstat=? --summary
    --compact-summary --patch-with-stat --stat-width= --stat-count= --name-only --name-status --check --color=?
    --no-color --color-moved=? --color-words=? --word-diff=? --word-diff-regex= --find-renames|-M=? --no-renames
    --find-copies|-C=? --find-copies-harder --diff-filter= -S= -G= --pickaxe-regex --pickaxe-all -R --relative=?
    --text|-a --ignore-all-space|-w --ignore-space-change|-b --ignore-space-at-eol --ignore-blank-lines
    --ignore-cr-at-eol --function-context|-W --minimal --patience --histogram --diff-algorithm= --exit-code --quiet|-q
    --no-ext-diff --no-textconv --no-prefix --src-prefix= --dst-prefix= --binary --full-index --abbrev=? -z
    --submodule=? --ignore-submodules=? --inter-hunk-context= --cached|--staged --merge-base --cc|-c -m -r -t --root
    --break-rewrites|-B=? --irreversible-delete|-D --ignore-matching-lines|-I= --color-moved-ws= --default-prefix
    --indent-heuristic --stat-name-width= --stat-graph-width= --dirstat-by-file=?"""
_REVISIONS = """-NUM --max-count|-n= --skip= --since|--after= --until|--before= --author= --committer= --grep=
    --all-match --invert-grep --regexp-ignore-case|-i --extended-regexp|-E --fixed-strings|-F --perl-regexp|-P --merges
    --no-merges --min-parents=? --max-parents=? --first-parent --not --all --branches=? --tags=? --remotes=? --glob=?
    --exclude=? --reflog --walk-reflogs|-g --cherry --cherry-pick --cherry-mark --left-right --left-only --right-only
    --boundary --full-history --simplify-by-decoration --ancestry-path=? --date-order --author-date-order --topo-order
    --reverse --no-walk=? --pretty=? --format=? --oneline --abbrev-commit --no-abbrev-commit --no-abbrev --date=
    --relative-date --parents --children --graph --decorate=? --no-decorate --source --follow --notes=? --no-notes
    --use-mailmap|--mailmap --count --objects --no-commit-id --diff-merges= --merge -L= --decorate-refs=
    --decorate-refs-exclude= --simplify-merges --disk-usage=?"""
_LOG = f"{_DIFF} {_REVISIONS}"
_OUTPUT = "--output=write --ext-diff --textconv"
_REF_FILTERS = (
    "--contains=? --no-contains=? --merged=? --no-merged=? --points-at= --sort= --format= --color=? --no-color"
)


def _query(names: str, safe: str = "", operands: str = "text*", note: str = "") -> Program:
    return Program(names, safe, operands=operands, then=checks.in_repository, note=note)


def _group(names: str, *commands: Program, safe: str = "", other: str = "", alone: bool = False) -> Program:
    """With `alone`, it only reads when no subcommand follows, as `git remote` does."""
    return Program(names, safe, other, read_only=alone, commands=commands, then=checks.in_repository)


_STASH_PUSH = "--include-untracked|-u --all|-a --keep-index|-k --patch|-p --staged|-S --message|-m="
_QUERIES = [
    Program(
        "status",
        """--short|-s --branch|-b --porcelain=? --long --verbose|-v --untracked-files|-u=? --ignored=? -z --show-stash
        --ignore-submodules=? --ahead-behind --no-ahead-behind --renames --no-renames --column=? --no-column""",
        then=checks.status,
    ),
    Program("log whatchanged rev-list", _LOG, _OUTPUT, then=checks.history(patch_by_default=False)),
    Program("show", _LOG, _OUTPUT, then=checks.history(patch_by_default=True)),
    Program("diff", _DIFF + " --ours --theirs --base --no-index", _OUTPUT, then=checks.history(patch_by_default=True)),
    Program("diff-tree diff-index diff-files range-diff", _LOG, _OUTPUT, then=checks.history(patch_by_default=True)),
    Program(
        "reflog",
        _LOG,
        _OUTPUT,
        then=checks.reflog,
        note="Showing it. `expire`, `delete` and `drop` fall under the rule `rewrite-history`.",
    ),
    _query(
        "shortlog",
        """--summary|-s --numbered|-n --email|-e --committer --group= --all --no-merges --since|--after=
        --until|--before= --author= --format=? -NUM""",
    ),
    Program(
        "blame annotate",
        """-L= -l -t -s -e|--show-email -w -b -n|--show-number -f|--show-name --porcelain|-p --line-porcelain --root
        -M=? --find-copies|-C=? --date= --abbrev=? --since= --first-parent --ignore-rev=""",
        "--contents=read",
        then=checks.reads_contents,
    ),
    Program("cat-file", "-p -t -s -e --batch-check=? --batch-all-objects", then=checks.reads_contents),
    Program("hash-object", "-t= --stdin --no-filters", "-w", then=checks.reads_contents),
    Program(
        "grep",
        """-e= --file|-f=read --line-number|-n --ignore-case|-i --word-regexp|-w --invert-match|-v --count|-c -h -H -I
        --files-with-matches|-l|--name-only --files-without-match|-L --extended-regexp|-E --fixed-strings|-F -G -z -NUM
        --perl-regexp|-P --only-matching|-o --quiet|-q --after-context|-A= --before-context|-B= --context|-C= --cached
        --show-function|-p --function-context|-W --max-count|-m= --max-depth= --untracked --full-name --heading --break
        --column --color=? --no-color --and --or --not --all-match --recurse-submodules -r --text|-a
        --exclude-standard""",
        "--open-files-in-pager|-O=? --no-index --textconv",
        then=checks.grep,
    ),
    Program(
        "ls-files",
        """--cached|-c --deleted|-d --modified|-m --others|-o --ignored|-i --stage|-s --unmerged|-u --killed|-k -z -t -v
        --exclude-standard --exclude|-x= --directory --no-empty-directory --error-unmatch --full-name --eol --format=
        --recurse-submodules --deduplicate --abbrev=?""",
        then=checks.list_files,
    ),
    _query("ls-tree", "-r -d -t -l|--long -z --name-only --name-status --full-name --full-tree --abbrev=? --format="),
    Program(
        "rev-parse",
        """--short=? --abbrev-ref=? --verify --quiet|-q --symbolic --symbolic-full-name --show-toplevel --show-prefix
        --show-cdup --git-dir --git-common-dir --absolute-git-dir --git-path= --is-inside-work-tree --is-inside-git-dir
        --is-bare-repository --is-shallow-repository --show-superproject-working-tree --path-format=? --all
        --branches=? --tags=? --remotes=?""",
        then=checks.revision,
    ),
    Program(
        "branch",
        f"""{_REF_FILTERS} --list|-l --all|-a --remotes|-r --verbose|-v --show-current --abbrev=? --no-abbrev
        --column=? --no-column --ignore-case|-i""",
        "-D --delete|-d --force|-f --set-upstream-to|-u=",
        then=checks.list_refs,
        note="Listing branches. A forced deletion falls under the rule `discard-work`.",
    ),
    Program(
        "tag",
        f"{_REF_FILTERS} --list|-l -n=? --column=? --no-column --ignore-case|-i",
        "--message|-m= --delete|-d --force|-f --annotate|-a --sign|-s",
        then=checks.list_refs,
        note="Listing tags.",
    ),
    _query("for-each-ref", f"{_REF_FILTERS} --count= --ignore-case --exclude= --omit-empty"),
    _query("show-ref", "--head --heads --branches --tags --verify --exists --quiet|-q --dereference|-d --hash|-s=?"),
    _query("show-branch", "--all|-a --remotes|-r --current --list --more=? --topics"),
    _query("symbolic-ref", "--short --quiet|-q", operands="text", note="With one operand."),
    _query("merge-base", "--all|-a --is-ancestor --fork-point --octopus --independent"),
    _query(
        "describe",
        """--tags --all --always --long --abbrev=? --dirty=? --exact-match --contains --match= --exclude= --candidates=
        --first-parent""",
    ),
    _query("name-rev", "--name-only --tags --always --refs="),
    _query("cherry", "-v"),
    _query("check-ref-format", "--branch --normalize"),
    _query("check-ignore", "--verbose|-v --quiet|-q --non-matching|-n --no-index --stdin -z"),
    _query("check-attr", "--all|-a --cached"),
    _query("count-objects", "--verbose|-v --human-readable|-H"),
    _query(
        "fsck", "--full --unreachable --dangling --no-dangling --no-reflogs --connectivity-only --strict --no-progress"
    ),
    Program(
        "clean",
        "--dry-run|-n -d -x -X --exclude|-e=",
        operands="text*",
        hazard=Hazard.DISCARD_WORK,
        when="--force|-f",
        unless="--dry-run",
        then=checks.clean,
        note="With `--dry-run`.",
    ),
    Program(
        "apply",
        "--check --stat --numstat --summary --reverse|-R",
        operands="read*",
        then=checks.apply,
        note="With `--check`, `--stat`, `--numstat` or `--summary`.",
    ),
    Program("version", "--build-options"),
    Program(
        "config",
        """--get --get-all --get-regexp --list|-l --global --local --system --worktree --show-origin --show-scope
        --name-only --bool --int --type= --null|-z --all --default= --includes""",
        "--file|-f=read --unset|--unset-all",
        order="first",
        rewrite=checks.config_action_as_option,
        then=checks.config,
        note="Reading a setting that is not named like a secret, or listing names. Changing `core.hooksPath` falls "
        "under the rule `skip-commit-hooks`.",
    ),
    Program(
        "ls-remote",
        "--heads|--branches --tags|-t --refs --symref --exit-code --quiet|-q --get-url --sort=",
        then=checks.ask_remote,
        note="A configured remote or an http(s) URL.",
    ),
    _group(
        "remote",
        _query("get-url", "--push --all"),
        Program("show", "-n", then=checks.ask_remote),
        safe="--verbose|-v",
        alone=True,
    ),
    _group(
        "stash",
        Program("list", _LOG, _OUTPUT, then=checks.stashes),
        Program("show", _DIFF + " --include-untracked --only-untracked", _OUTPUT, then=checks.stashes),
        changing("push save", _STASH_PUSH),
        changing("clear drop", hazard=Hazard.DISCARD_WORK, unless="--help|-h"),
        other=_STASH_PUSH,  # Without a subcommand it pushes.
    ),
    _group(
        "worktree",
        _query("list", "--porcelain --verbose|-v -z", operands=""),
        changing("remove", hazard=Hazard.DISCARD_WORK, when="--force|-f"),
    ),
    _group(
        "submodule",
        _query("status", "--cached --recursive"),
        changing("deinit", hazard=Hazard.DISCARD_WORK, when="--force|-f"),
        changing("foreach", "--recursive", checks.in_each_submodule, order="first"),
        alone=True,
    ),
    _query("var", operands="text", note="With a variable's name."),
    _group("notes", _query("list show"), alone=True),
    _group("sparse-checkout", _query("list", operands="")),
]

PROGRAMS = [
    Program(
        "git",
        # `-C` and `-c` keep these names, so a subcommand's options of the same letter put a long spelling first.
        "-C=cwd -c= --no-pager|-P --no-optional-locks --literal-pathspecs --no-replace-objects --no-lazy-fetch",
        "--git-dir= --work-tree= --namespace= --config-env= --exec-path=? --paginate|-p --bare",
        read_only=False,
        queries="--version -v",
        commands=[*_QUERIES, *CHANGES],
    )
]

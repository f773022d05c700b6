"""The git subcommands that push, move files, lose work, rewrite history, skip hooks or start a command."""

from __future__ import annotations

import os

from .declaration import Arg, Call, Hazard, Parsed, Program, changing, dangerous
from .git_checks import in_repository

# The switches of husky, lefthook, overcommit and pre-commit.
_OFF_WHEN_ZERO = ("HUSKY", "LEFTHOOK")
_OFF_WHEN_SET = ("HUSKY_SKIP_HOOKS", "LEFTHOOK_EXCLUDE", "OVERCOMMIT_DISABLE", "SKIP")
_SKIPPING = "Skipping the repository's hooks falls under the rule `skip-commit-hooks`."
_BRANCH_PREFIXES = tuple(
    "origin/ upstream/ dependabot/ renovate/ feature/ feat/ fix/ bugfix/ hotfix/ chore/ release/".split()
)
_CLONE = "--branch|-b= --origin|-o= --config|-c= --depth= --filter= --jobs|-j= --reference= --template="


def _runs_hooks(call: Call, parsed: Parsed) -> None:
    moves_hooks = any(setting.lower().startswith("core.hookspath=") for setting in parsed.values("-c"))
    is_off = any(call.variable(name) in ("0", "false") for name in _OFF_WHEN_ZERO)
    if parsed.has("--no-verify") or moves_hooks or is_off or any(map(call.variable, _OFF_WHEN_SET)):
        call.hazard(Hazard.SKIP_COMMIT_HOOKS)
    for command in parsed.values("--exec"):
        call.runs_script(command)


def _push(call: Call, parsed: Parsed) -> None:
    if parsed.surely_has("--dry-run") or parsed.surely_has("--help"):
        return
    # `+main` forces one branch, and `:main` deletes it.
    by_refspec = any(word.startswith(("+", ":")) and word != ":" for word in parsed.operands)
    # An abbreviation of `--force-with-lease` may fit several options, and is then read as none of them.
    by_option = parsed.has("--delete", "--mirror", "--prune") or any(
        each.name.startswith("--forc") and each.name != "--force-if-includes" for each in parsed.given
    )
    if by_refspec or by_option:
        call.hazard(Hazard.FORCE_PUSH)
    call.hazard(Hazard.GIT_PUSH)


def _checkout(call: Call, parsed: Parsed) -> None:
    operands = parsed.operands
    if parsed.after_dashes is not None:
        restores_files = len(operands) > parsed.after_dashes
    else:
        is_switch = parsed.has("-b", "-B", "--orphan", "--detach", "--track")
        restores_files = not is_switch and (len(operands) > 1 or any(_is_path(call, word) for word in operands))
    if restores_files or parsed.has("--force", "--patch", "--ours", "--theirs", "--pathspec-from-file"):
        call.hazard(Hazard.DISCARD_WORK)


def _is_path(call: Call, word: Arg) -> bool:
    """Whether the lone operand of `git checkout` names files rather than a branch."""
    stem, _, suffix = word.rpartition(".")
    has_extension = bool(stem) and suffix.isalpha() and 1 < len(suffix) <= 4 and not word.startswith(_BRANCH_PREFIXES)
    if word.found or (word.spreads and call.run.parent and call.run.parent.program == "xargs"):
        return True
    if has_extension or word.startswith((".", ":/")) or word.endswith("/") or "*" in word:
        return True
    return word.isprintable() and os.path.lexists(os.path.join(call.cwd, word))


def _restore(call: Call, parsed: Parsed) -> None:
    if (parsed.has("--worktree") or not parsed.surely_has("--staged")) and not parsed.has("--help"):
        call.hazard(Hazard.DISCARD_WORK)


def _remove(call: Call, parsed: Parsed) -> None:
    """The files stay in the history, so they count as moved and not as deleted."""
    if not (parsed.surely_has("--cached") or parsed.surely_has("--dry-run")):
        for path in parsed.operands:
            call.writes(path, "move", recursive=parsed.has("-r"))


def _move(call: Call, parsed: Parsed) -> None:
    from .changes import move

    move(call, parsed)


def _filter(call: Call, parsed: Parsed) -> None:
    if not any(map(parsed.surely_has, ("--dry-run", "--analyze", "--help", "--version"))):
        call.hazard(Hazard.REWRITE_HISTORY)
        call.hazard(Hazard.DISCARD_WORK)


def _collect(call: Call, parsed: Parsed) -> None:
    if any(date in ("now", "all") for date in parsed.values("--prune")):
        call.hazard(Hazard.REWRITE_HISTORY)


def _replace(call: Call, parsed: Parsed) -> None:
    if parsed.operands and not any(map(parsed.occurrences, ("-l", "--list"))):
        call.hazard(Hazard.REWRITE_HISTORY)


def _clone(call: Call, parsed: Parsed) -> None:
    for folder in parsed.operands[1:][-1:]:
        call.writes(folder)


def _run_command(call: Call, parsed: Parsed) -> None:
    call.runs(parsed.operands)


CHANGES = [
    changing(
        "push",
        """--force|-f --force-with-lease=? --force-if-includes --delete|-d --mirror --prune --all|--branches --tags
        --follow-tags --set-upstream|-u --push-option|-o= --repo= --quiet|-q --verbose|-v --atomic --porcelain
        --progress --dry-run|-n --help|-h""",
        _push,
        note="Falls under the rule `git-push`. Forcing or deleting also falls under `force-push`.",
    ),
    changing(
        "add stage",
        """--all|-A|--no-ignore-removal --update|-u --force|-f --patch|-p --interactive|-i --edit|-e --dry-run|-n
        --intent-to-add|-N --verbose|-v --chmod= --pathspec-from-file=""",
    ),
    changing("subtree", "--prefix|-P=", commands=[dangerous("push", Hazard.GIT_PUSH)]),
    changing(
        "lfs",
        commands=[
            Program("ls-files status version", "-l|--long -s|--size -n|--name-only", then=in_repository),
            dangerous("push", Hazard.GIT_PUSH, unless="--dry-run"),
            changing("migrate", commands=[dangerous("import export", Hazard.REWRITE_HISTORY, unless="--no-rewrite")]),
        ],
    ),
    changing(
        "commit",
        """--no-verify|-n --message|-m= --file|-F= --reuse-message|-C= --reedit-message|-c= --template|-t=
        --author= --date= --fixup= --squash= --trailer= --gpg-sign|-S=? --untracked-files|-u=?
        --all|-a --amend --signoff|-s --edit|-e --patch|-p --include|-i --only|-o --quiet|-q --verbose|-v""",
        _runs_hooks,
        note=_SKIPPING,
    ),
    changing("pull", "--no-verify --rebase|-r=? --force|-f --strategy-option|-X=", _runs_hooks, note=_SKIPPING),
    changing("fetch", "--prune|-p --force|-f --tags|-t"),
    changing("merge am cherry-pick revert", "--no-verify --message|-m=", _runs_hooks, note=_SKIPPING),
    changing("rebase", "--no-verify --exec|-x= --interactive|-i", _runs_hooks, note=_SKIPPING),
    changing(
        "checkout",
        """-b= -B= --orphan= --detach|-d --track|-t=? --force|-f --patch|-p --ours --theirs --pathspec-from-file=
        --quiet|-q""",
        _checkout,
        note="Checking out files, or with `--force`, falls under the rule `discard-work`.",
    ),
    changing(
        "restore",
        "--staged|-S --worktree|-W --source|-s= --help|-h",
        _restore,
        note="Restoring the work tree falls under the rule `discard-work`.",
    ),
    changing("reset", hazard=Hazard.DISCARD_WORK, when="--hard"),
    changing(
        "switch", "--create|-c= --force-create|-C=", hazard=Hazard.DISCARD_WORK, when="--force|-f|--discard-changes"
    ),
    changing("checkout-index", hazard=Hazard.DISCARD_WORK, when="--force|-f"),
    changing("read-tree", "-u", hazard=Hazard.DISCARD_WORK, when="--reset"),
    changing("rm", "-r", _remove, hazard=Hazard.DISCARD_WORK, when="--force|-f", unless="--cached --dry-run|-n"),
    changing("mv", then=_move),
    changing("clone", _CLONE, _clone),
    changing(
        "filter-branch filter-repo",
        "--help|-h",
        _filter,
        clusters=False,
        note="Falls under the rule `rewrite-history`.",
    ),
    changing("update-ref", "-m=", hazard=Hazard.REWRITE_HISTORY, unless="--help|-h"),
    changing("prune", hazard=Hazard.REWRITE_HISTORY, unless="--dry-run|-n --help|-h"),
    changing("gc", "--prune=?", _collect, note="`--prune=now` falls under the rule `rewrite-history`."),
    changing("replace", then=_replace, note="Replacing an object falls under the rule `rewrite-history`."),
    changing("send-pack http-push", hazard=Hazard.GIT_PUSH, unless="--dry-run|-n"),
    changing("svn p4", commands=[dangerous("dcommit submit", Hazard.GIT_PUSH, unless="--dry-run|-n")]),
    changing(
        "credential credential-store credential-cache credential-osxkeychain credential-manager",
        commands=[dangerous("fill get", Hazard.PRINT_SECRET)],
    ),
    changing("bisect", commands=[changing("run", then=_run_command, order="none")]),
]

"""The git subcommands that push, move files, lose work, skip hooks or start a command. None is approved."""

from __future__ import annotations

import os

from .declaration import Arg, Call, Hazard, Parsed, Program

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
    if (parsed.has("--worktree") or not parsed.has("--staged")) and not parsed.has("--help"):
        call.hazard(Hazard.DISCARD_WORK)


def _remove(call: Call, parsed: Parsed) -> None:
    """The files stay in the history, so they count as moved and not as deleted."""
    for path in [] if parsed.has("--cached", "--dry-run") else parsed.operands:
        call.writes(path, "move", recursive=parsed.has("-r"))


def _move(call: Call, parsed: Parsed) -> None:
    from .changes import move

    move(call, parsed)


def _clone(call: Call, parsed: Parsed) -> None:
    for folder in parsed.operands[1:][-1:]:
        call.writes(folder)


def _run_command(call: Call, parsed: Parsed) -> None:
    call.runs(parsed.operands)


CHANGES = [
    Program(
        "push",
        other="--force|-f --delete|-d --set-upstream|-u --dry-run|-n --push-option|-o= --repo= --help|-h",
        read_only=False,
        hazard=Hazard.GIT_PUSH,
        unless="--dry-run --help",
    ),
    Program("subtree lfs", other="--prefix|-P=", read_only=False, commands=[Program("push", hazard=Hazard.GIT_PUSH)]),
    Program(
        "commit",
        other="""--no-verify|-n --message|-m= --file|-F= --reuse-message|-C= --reedit-message|-c= --template|-t=
        --author= --date= --fixup= --squash= --trailer= --gpg-sign|-S=? --untracked-files|-u=?""",
        read_only=False,
        then=_runs_hooks,
        note=_SKIPPING,
    ),
    Program(
        "merge pull am cherry-pick revert",
        other="--no-verify --message|-m=",
        read_only=False,
        then=_runs_hooks,
        note=_SKIPPING,
    ),
    Program("rebase", other="--no-verify --exec|-x=", read_only=False, then=_runs_hooks, note=_SKIPPING),
    Program(
        "checkout",
        other="""-b= -B= --orphan= --detach|-d --track|-t=? --force|-f --patch|-p --ours --theirs
        --pathspec-from-file=""",
        read_only=False,
        then=_checkout,
        note="Checking out files, or with `--force`, falls under the rule `discard-work`.",
    ),
    Program(
        "restore",
        other="--staged|-S --worktree|-W --source|-s= --help|-h",
        read_only=False,
        then=_restore,
        note="Restoring the work tree falls under the rule `discard-work`.",
    ),
    Program("reset", read_only=False, hazard=Hazard.DISCARD_WORK, when="--hard"),
    Program(
        "switch",
        other="--create|-c= --force-create|-C=",
        read_only=False,
        hazard=Hazard.DISCARD_WORK,
        when="--force|-f|--discard-changes",
    ),
    Program("checkout-index", read_only=False, hazard=Hazard.DISCARD_WORK, when="--force|-f"),
    Program("read-tree", other="-u", read_only=False, hazard=Hazard.DISCARD_WORK, when="--reset"),
    Program(
        "rm",
        other="--force|-f --cached --dry-run|-n -r",
        read_only=False,
        hazard=Hazard.DISCARD_WORK,
        when="--force",
        unless="--cached --dry-run",
        then=_remove,
    ),
    Program("mv", read_only=False, then=_move),
    Program("clone", other=_CLONE, read_only=False, then=_clone),
    Program("filter-branch filter-repo", hazard=Hazard.DISCARD_WORK),
    Program("bisect", read_only=False, commands=[Program("run", order="none", read_only=False, then=_run_command)]),
]

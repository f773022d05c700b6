"""Which commands leave the branch, the remote or the environment different from what the hook can look up."""

from __future__ import annotations

from ..model.arguments import is_known
from ..model.effects import Run

_CHECKOUT = (Run.BRANCH, Run.REMOTE)
_GIT_OPTIONS_WITH_VALUES = ("-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env")


def unsettled_by(run: Run) -> tuple[str, ...]:
    words = run.args
    if run.program == "git":
        start = 0
        while start < len(words) and words[start].startswith("-"):
            start += 2 if words[start] in _GIT_OPTIONS_WITH_VALUES else 1
        return _by_git(words[start], [*words[start + 1 :]]) if start < len(words) else ()
    if run.program in ("gh", "glab"):
        return () if {"checkout", "co", "clone", "fork", "merge", "develop"}.isdisjoint(words[:2]) else _CHECKOUT
    if run.program == "find":
        return () if {"-execdir", "-okdir"}.isdisjoint(words) else _CHECKOUT  # It enters other folders.
    if run.program in ("export", "declare", "typeset"):
        is_changed = not all(is_known(word.partition("=")[0]) for word in words)
    elif run.program in ("source", "."):
        is_changed = not (words and words[0].endswith("/bin/activate"))
    elif run.program == "eval":
        is_changed = not all(map(is_known, words))
    else:
        is_changed = run.program in ("env", "exec") and bool(words) and words[0].startswith("-")
    return (Run.ENVIRONMENT,) if is_changed else ()


def _by_git(command: str, words: list[str]) -> tuple[str, ...]:
    if command in ("clone", "init") or not is_known(command) or (command == "worktree" and words[:1] != ["list"]):
        return _CHECKOUT
    if command == "submodule" and "foreach" in words:
        return _CHECKOUT
    if command == "remote":
        return () if {"add", "set-url", "rename", "remove", "rm"}.isdisjoint(words) else (Run.REMOTE,)
    operands = [word for word in words if not word.startswith("-")]
    if command == "config":
        is_about_remote = any(word.lower().startswith(("remote.", "include")) for word in operands[:-1])
        return (Run.REMOTE,) if is_about_remote or not all(map(is_known, words)) else ()
    switches = {
        "switch": True,
        "bisect": True,
        "checkout": "--" not in words[:-1],
        "branch": not {"-m", "-M", "--move"}.isdisjoint(words),
        "stash": words[:1] == ["branch"],
        "symbolic-ref": len(operands) > 1,
        "rebase": len(operands) != 1,  # It checks out a second operand, and `--continue` returns to a branch.
    }
    return (Run.BRANCH,) if switches.get(command) else ()

"""What the tables in `git.py` cannot say: which operands are read, and which forms write."""

from __future__ import annotations

import os

from ..model.effects import absolute
from .declaration import SOME_NAME, Arg, Call, Handler, Hazard, Parsed, listing

_SHOWS_CONTENTS = """--patch --unified --patch-with-stat --cc --word-diff --color-words --binary --function-context
    --check --diff-merges"""
_SHOWS_NAMES = ("--stat", "--numstat", "--shortstat", "--name-only", "--name-status", "--quiet", "--no-patch")
_LISTS_REFS = ("--list", "--contains", "--no-contains", "--merged", "--no-merged", "--points-at", "-n")
_HARMLESS_SETTINGS = ("color.", "core.quotepath=", "core.abbrev=", "log.date=", "diff.renames=", "status.short=")
_NO_PAGER = ("core.pager=", "core.pager=cat")
_PUBLIC_SECTIONS = ("^user", "^alias", "^branch", "^color", "^core", "^diff", "^merge", "^pull", "^push")
_SECRET_KEYS = ("token", "pass", "secret", "header", "cookie", "key")


def in_repository(call: Call, parsed: Parsed) -> None:
    call.uses_repository()
    for setting in parsed.values("-c"):
        if not (setting.exact and (setting.lower().startswith(_HARMLESS_SETTINGS) or setting in _NO_PAGER)):
            call.unknown(f"`git -c {setting}` can name a program")
    if any(mark in text for text in parsed.values("--format", "--pretty", "--sort") for mark in ("%G", "signature")):
        call.unknown("git starts another program to check a signature")


def _no_hidden_option(call: Call, parsed: Parsed) -> None:
    """A subcommand that lacks one of the shared options, such as `rev-list -L`, reads its value as the next option."""
    for option, value in parsed.options:
        is_option = value.startswith("--") or (option.name == "-L" and value.may_be_option)
        if is_option and option.name not in ("-S", "-G", "--grep") and value in call.args:
            call.unknown(f"git may read the value of `{option.name}` as an option")


def _read_path(call: Call, operand: str) -> None:
    """A revision is read as a path too: outside a repository's tree, `git diff` compares any two files."""
    if not operand.startswith((":!", ":^", ":(exclude")):
        call.reads(operand, recursive=True)
        if ":" in operand:
            call.reads(operand.replace(")", ":").rpartition(":")[2].lstrip("/") or ".")


def _shows_any_file(call: Call, operands: list[Arg]) -> None:
    """Without a path, a patch or an object can hold the contents of whatever file is tracked."""
    paths = [operand for operand in operands if ":" not in operand]
    if not operands or (paths and not any(os.path.lexists(absolute(path, call.cwd)) for path in paths)):
        call.uses_repository("patch")


def history(patch_by_default: bool) -> Handler:
    def read(call: Call, parsed: Parsed) -> None:
        in_repository(call, parsed)
        _no_hidden_option(call, parsed)
        shows_contents = parsed.has(*_SHOWS_CONTENTS.split())
        for operand in parsed.operands:
            if shows_contents or (patch_by_default and (":" in operand or not parsed.has(*_SHOWS_NAMES))):
                _read_path(call, operand)
            elif patch_by_default:
                call.lists(operand)
        if shows_contents or (patch_by_default and not parsed.has(*_SHOWS_NAMES)):
            _shows_any_file(call, parsed.operands)
        for lines in parsed.values("-L"):
            _read_path(call, lines.rpartition(":")[2])

    return read


def status(call: Call, parsed: Parsed) -> None:
    in_repository(call, parsed)
    if parsed.has("--verbose"):  # it prints the changes
        _shows_any_file(call, parsed.operands)
        for operand in parsed.operands:
            _read_path(call, operand)


def reads_contents(call: Call, parsed: Parsed) -> None:
    in_repository(call, parsed)
    _shows_any_file(call, parsed.operands)
    for operand in parsed.operands:
        _read_path(call, operand)


def grep(call: Call, parsed: Parsed) -> None:
    in_repository(call, parsed)
    has_pattern = parsed.has("-e", "--file") or any(word.found for word in parsed.operands[:1])
    paths = parsed.operands if has_pattern else parsed.operands[1:]
    for operand in paths or [Arg(".")]:
        _read_path(call, operand)


def list_files(call: Call, parsed: Parsed) -> None:
    in_repository(call, parsed)
    paths = parsed.operands
    are_below = all(path.exact and ".." not in path and path[:1] not in "/:" for path in paths)
    if are_below and parsed.has_only("-z", "--cached", "--modified"):
        by_suffix = all(path.startswith("*.") and "/" not in path for path in paths)
        are_literal = paths and not any(mark in path for path in paths for mark in "*?[\\") and all(paths)
        call.output = listing([*paths] if are_literal else ["."], tuple(paths) if by_suffix else (), bare=True)


def revision(call: Call, parsed: Parsed) -> None:
    in_repository(call, parsed)
    if parsed.has("--short") and parsed.operands == [Arg("HEAD")] and not parsed.has("--abbrev-ref"):
        call.output = Arg(SOME_NAME)


def list_refs(call: Call, parsed: Parsed) -> None:
    in_repository(call, parsed)
    if parsed.operands and not parsed.has(*_LISTS_REFS):
        call.unknown(f"`{call.run}` makes or changes a name")
    if parsed.has("-D") or (parsed.has("--delete") and parsed.has("--force")):
        call.hazard(Hazard.DISCARD_WORK)
    elif parsed.has("--force") and parsed.operands[:1] in (["main"], ["master"]):
        call.hazard(Hazard.REWRITE_HISTORY)


def reflog(call: Call, parsed: Parsed) -> None:
    history(patch_by_default=False)(call, parsed)
    drops = any(word in ("expire", "delete", "drop") for word in parsed.operands)
    # The table is that of `git log`, where `-n` takes the next word.
    is_negated = any(word.startswith("--no-d") for word in call.args)
    is_dry_run = (parsed.surely_has("--dry-run") or "-n" in call.args) and not is_negated
    if drops and not is_dry_run:
        call.hazard(Hazard.REWRITE_HISTORY)
        call.hazard(Hazard.DISCARD_WORK)
    elif drops or any(word == "write" or not word.exact for word in parsed.operands):
        call.unknown("`git reflog` may write")


def stashes(call: Call, parsed: Parsed) -> None:
    history(patch_by_default=False)(call, parsed)
    if parsed.has("--include-untracked", "--only-untracked") and parsed.has(*_SHOWS_CONTENTS.split()):
        call.unknown("a stash's untracked files may hold secrets")
    if parsed.after_dashes is not None:
        call.unknown("`git stash` drops `--` and reads what follows as options")


def config_action_as_option(words: list[Arg]) -> list[Arg]:
    """`git config get` as `git config --get`, so that the options after it are read."""
    return [Arg(f"--{words[0]}"), *words[1:]] if words[:1] in (["get"], ["list"]) else words


def config(call: Call, parsed: Parsed) -> None:
    in_repository(call, parsed)
    words = [word.lower() for word in parsed.operands]
    is_one_key = len(words) == 1 and "." in words[0]
    is_query = parsed.has("--get", "--get-all", "--get-regexp", "--list")
    is_narrow = words[:1] and words[0].startswith(_PUBLIC_SECTIONS) and not any(mark in words[0] for mark in "|?{")
    if parsed.has("--list", "--get-regexp") and not parsed.has("--name-only") and not is_narrow:
        call.unknown("a list of git's settings can hold a token")
    if not (is_one_key or is_query) or not all(word.exact for word in parsed.operands):
        call.unknown("`git config` would change a setting")
    if any(secret in word for word in words for secret in _SECRET_KEYS):
        call.unknown("this git setting may hold a secret")
    if (is_one_key or is_query) and any(key in word for word in words for key in ("token", "password", "extraheader")):
        call.hazard(Hazard.PRINT_SECRET)
    unsets = "unset" in words or parsed.has("--unset")
    if "core.hookspath" in (words if unsets else words[:-1]) and not is_query:
        call.hazard(Hazard.SKIP_COMMIT_HOOKS)


def ask_remote(call: Call, parsed: Parsed) -> None:
    in_repository(call, parsed)
    if not parsed.has("-n", "--get-url"):
        call.looks_up()
    for remote in parsed.operands[:1] if "ls-remote" in call.args else parsed.operands:
        if not remote.replace("-", "").replace("_", "").isalnum():
            call.fetches(remote)


def clean(call: Call, parsed: Parsed) -> None:
    in_repository(call, parsed)
    if not parsed.has("--dry-run"):
        call.unknown("`git clean` removes files")


def apply(call: Call, parsed: Parsed) -> None:
    in_repository(call, parsed)
    if not parsed.has("--check", "--stat", "--numstat", "--summary"):
        call.unknown("`git apply` changes files")


def in_each_submodule(call: Call, parsed: Parsed) -> None:
    call.runs_script(" ".join(parsed.operands))

"""Which of a hook's neighbours may be copied into a repository that others will read."""

import os
import re
from pathlib import Path

from hookbook import traces

LARGEST_FILE = 5_000_000  # bytes
_MOST_IN_A_FOLDER = 200  # files

# What a tool installs or a test needs. No hook misses these, or a note on its packages says so.
_LITTER = re.compile(
    r"node_modules|__pycache__|\.?venv|\.git|\.DS_Store|tests?|__tests__|test_.*\.py|.*\.(test|spec)\.\w+"
)
_RECORDS = re.compile(r"logs?|\.?cache|state|te?mp|.*\.(log|jsonl|db|sqlite3?|pid|lock)")
_SECRET_NAME = re.compile(
    r"\.(env|netrc|npmrc|pypirc|pgpass|credentials|claude\.json|ssh|aws).*|.*\.(env|pem|key|p12|pfx)|id_(rsa|ed25519)"
    r"|(credentials?|secrets?|tokens?|auth)(\.(json|ya?ml|toml|txt))?|settings(\.local)?\.json|.*\.local\.(json|ya?ml|toml)",
    re.IGNORECASE,
)
_SECRET_TEXT = re.compile(
    r"""\b(?:gh[pousr]_|github_pat_|glpat-|xox[abp]-|sk-|[sr]k_live_|AKIA|AIza)[\w-]{16,}|PRIVATE\ KEY-----\s*[\w+/]{20}
    |hooks\.slack\.com/services/\w+/\w+/\w{16}|/api/webhooks/\d+/[\w-]{16}|/bot\d+:[\w-]{16}|://[\w.-]+:[^\s/@$]+@
    |(?i:(?:key|token|secret|password|authorization)["']?\s*[:=]\s*["']?(?:bearer\ |basic\ )?)(?=[\w+/-]*\d)[\w+/-]{7,}
    |(?i:bearer)\ [\w.+/-]{8,}""",
    re.VERBOSE,
)


@traces(spec="065", story="US-014", reqs=["REQ-065-278"])
def holds_secret(text: str) -> bool:
    return _SECRET_TEXT.search(text) is not None


def why_withheld(path: Path, root: Path, *, is_code: bool, is_published: bool) -> str:
    """Why a file or a folder is only named; empty if it may be copied. A plugin `is_published`."""
    parts = path.relative_to(root).parts
    if any(map(is_litter, parts[:-1])):
        return "installed, or part of a test"
    if any(map(_SECRET_NAME.fullmatch, (*parts[-1 if is_code else 0 :], Path(os.path.realpath(path)).name))):
        return "may hold a secret"
    # Deeper in a plugin, a folder such as `state` holds code.
    if any(map(_RECORDS.fullmatch, parts[:1] if is_published else parts)) and not is_code:
        return "looks like something that the hook writes"
    if path.is_dir():
        is_unfit = path.is_symlink() or _is_too_full(path)
        return f"a link to a folder, or a folder of more than {_MOST_IN_A_FOLDER} files" if is_unfit else ""
    if not os.access(path, os.R_OK) or path.stat().st_size > LARGEST_FILE:
        return f"unreadable, or larger than {LARGEST_FILE:,} bytes"
    is_screened = not (is_code or (is_published and path.suffix == ".md"))
    return "may hold a secret" if is_screened and holds_secret(path.read_text("utf-8", "replace")) else ""


def entries_of(folder: Path) -> list[Path]:
    """The files and folders in it that a hook could need."""
    names = sorted(os.listdir(folder)) if os.access(folder, os.R_OK) else []
    return [folder / name for name in names if not is_litter(name) and os.path.exists(folder / name)]


def is_litter(name: str) -> bool:
    return _LITTER.fullmatch(name) is not None


def _is_too_full(folder: Path) -> bool:
    waiting, number = [folder], 0
    while waiting and number <= _MOST_IN_A_FOLDER:
        entries = entries_of(waiting.pop())
        number += len(entries)
        waiting += [
            entry for entry in entries if entry.is_dir() and not (entry.is_symlink() or _RECORDS.fullmatch(entry.name))
        ]
    return number > _MOST_IN_A_FOLDER

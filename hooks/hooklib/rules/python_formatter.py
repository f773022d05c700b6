"""Which formatter a Python project uses, by what its files say. Many projects only lint with ruff."""

from __future__ import annotations

import os
import re
from glob import escape, glob

from ..model.tags import traces

_OTHERS = "(black|yapf|autopep8|pyink|darker|ufmt)"
_TASK_FILES = """.pre-commit-config.yaml .pre-commit-config.yml lefthook.yml Makefile justfile Justfile Taskfile.yml
    tox.ini noxfile.py""".split()
_CONFIGURATION = ("pyproject.toml", "ruff.toml", ".ruff.toml", "setup.cfg", ".style.yapf")
_SCRIPTS = ".github/workflows/*.y*ml .gitlab-ci.yml .circleci/config.yml scripts/lint* scripts/format*".split()
_DEPENDENCIES = "pyproject.toml setup.cfg setup.py Pipfile *requirements*.txt requirements/* environment.y*ml".split()
_RUNS_ANOTHER = rf"(?<![\w=.])(?<!profile[ =]){_OTHERS}(?![\w=-])"
_RUNS_RUFF = r"""\bruff[-"', )]{1,4}format\b"""
# The files to look in, what speaks for ruff there, and what speaks for another formatter. The strongest come first.
_SIGNS = (
    (_TASK_FILES, _RUNS_RUFF, _RUNS_ANOTHER),
    (
        _CONFIGURATION,
        rf"^\[(?:tool\.ruff\.)?format\]|^(?:ruff\.)?format\.|{_RUNS_RUFF}",
        rf"^\[(?:tool\.)?{_OTHERS}\]|^\[(style|tool\.blue)\]",
    ),
    (_SCRIPTS, _RUNS_RUFF, _RUNS_ANOTHER),
    (_DEPENDENCIES, "(?!)", rf"""^(?!.*profile)(?:.*["']|- )?{_OTHERS}(?:["'\s<>=~!;[]|$)"""),
)


@traces(spec="050", story="US-010", reqs=["REQ-050-259"])
def preferred_formatters(folders: list[str]) -> set[str]:
    """Empty if nothing shows a preference, and several where claims are equal. The nearest folder decides."""
    for folder in folders:
        contenders: set[str] = set()
        for files, for_ruff, for_another in _SIGNS:
            text = "\n".join(text_of(path) for name in files for path in glob(f"{escape(folder)}/{name}"))
            named = {found[found.lastindex or 0] for found in re.finditer(for_another, text, re.MULTILINE)}
            named |= {"ruff"} if re.search(for_ruff, text, re.MULTILINE) else set()
            if not contenders:
                contenders = named
            elif files is _CONFIGURATION and len(contenders & named) == 1:  # It settles a tie among what is run.
                contenders &= named
        if contenders:
            return contenders
    return set()


def black_settings(folders: list[str]) -> str | None:
    """The text of the nearest `[tool.black]`; None if there is none."""
    texts = (text_of(f"{folder}/pyproject.toml") for folder in folders)
    found = (re.search(r"(?ms)^\[tool\.black\](.*?)(?=^\[[\w.-]+\]$|\Z)", text) for text in texts)
    return next((section[1] for section in found if section), None)


def text_of(path: str) -> str:
    """Without comments and indentation. ruff's sample configuration says "Same as Black" in a comment."""
    if not os.path.isfile(path):
        return ""
    with open(path, encoding="utf-8-sig", errors="replace") as file:
        lines = [line.partition("#")[0].strip() for line in file]
    return "\n".join(re.sub(r"[ \t]", "", line) if line.startswith("[") else line for line in lines)

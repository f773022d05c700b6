"""Git's own options. Its subcommands are in `git_queries` and `git_changes`."""

from __future__ import annotations

from .declaration import Program
from .git_changes import CHANGES
from .git_queries import QUERIES

PROGRAMS = [
    Program(
        "git",
        # `-C` and `-c` keep these names, so a subcommand's options of the same letter put a long spelling first.
        "-C=cwd -c= --no-pager|-P --no-optional-locks --literal-pathspecs --no-replace-objects --no-lazy-fetch",
        "--git-dir= --work-tree= --namespace= --config-env= --exec-path=? --paginate|-p --bare",
        read_only=False,
        queries="--version -v",
        commands=[*QUERIES, *CHANGES],
    )
]

"""Version control other than git's own program, and the tools that rewrite a git history."""

from __future__ import annotations

from .declaration import Call, Hazard, Parsed, changing, dangerous
from .phrases import tool


def _as_git(call: Call, parsed: Parsed) -> None:
    call.runs(["git", call.name.removeprefix("git-"), *parsed.operands])


def _revisions_only(call: Call, parsed: Parsed) -> None:
    """A revision set or a template can search the files' contents."""
    call.withhold_if(parsed.values("-r"), "(", why="may call a function")


PROGRAMS = [
    changing("git-*", then=_as_git, order="none", note="`git-push` is examined as `git push`, and so on."),
    dangerous("bfg", Hazard.REWRITE_HISTORY),
    tool(
        "jj",
        "--ignore-working-copy --no-pager --no-graph -n|--limit= -r|--revisions= -s|--summary --stat -a|--all --color=",
        queries="--version version",
        configured=True,
        # Without that option, every command first commits the working copy.
        approves="""log|status|st|diff|show|root|evolog --ignore-working-copy, op|operation log --ignore-working-copy,
        bookmark|tag|workspace|file list --ignore-working-copy, git remote list --ignore-working-copy""",
        early="--ignore-working-copy --no-pager --color",
        dangers={Hazard.GIT_PUSH: "git push", Hazard.REWRITE_HISTORY: "op|operation abandon, --ignore-immutable"},
    ),
    tool(
        "hg sl",
        "-l|--limit= -r|--rev= -G|--graph --stat -q|--quiet",
        queries="--version version",
        configured=True,
        approves="status|st|log|diff|summary|branch|branches|heads|tags|bookmarks|root|id|identify|parents|tip",
        dangers={
            Hazard.GIT_PUSH: "push",
            Hazard.REWRITE_HISTORY: "strip|rollback|censor",
            Hazard.DISCARD_WORK: "purge|clean|revert, update|up|goto|checkout -C|--clean",
        },
        harmless="purge -p|--print, revert -n",
        then=_revisions_only,
    ),
    tool(
        "svn",
        "-l|--limit= -r|--revision= -q|--quiet -v|--verbose",
        configured=True,
        approves="status|st|info",
        lookups="log|diff|list|ls",
        dangers={
            Hazard.GIT_PUSH: "commit|ci|import, delete|del|rm|move|mv *://*|^/*",
            Hazard.DISCARD_WORK: "revert, cleanup --remove-unversioned",
        },
    ),
    tool(
        "gt hub git-town",
        dangers={Hazard.GIT_PUSH: "push|submit|ss|merge|ship, stack submit", Hazard.TEARDOWN: "delete -y|--yes"},
    ),
    tool("p4", dangers={Hazard.GIT_PUSH: "submit", Hazard.REWRITE_HISTORY: "obliterate -y"}),
]

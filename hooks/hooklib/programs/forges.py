"""The clients of GitLab, Gitea and services for continuous integration. GitHub's is in `gh`."""

from __future__ import annotations

from .declaration import Call, Hazard, Parsed
from .phrases import service, tool

_DISCUSSION = "mr|pr|pulls|issue|issues|incident|label|milestone|snippet"


def _own_host(call: Call, parsed: Parsed) -> None:
    """glab sends the token from its environment to any host that a repository's name begins with."""
    call.withhold_if([*parsed.values("-R"), *parsed.operands[2:]], ".", ":", why="may name another host")


PROGRAMS = [
    service(
        "glab",
        """-R|--repo= --all --assignee= --author= --label= --reviewer= --closed --merged --comments --output=
        -P|--per-page= --page= --search= --branch= --status=""",
        "-X|--method=",
        queries="--version version",
        configured=True,
        lookups="""mr|issue|ci|release|label|repo list, mr|issue|release|repo view ..., mr diff ..., ci status,
        auth status""",
        dangers={
            Hazard.GIT_PUSH: "mr merge|accept",
            Hazard.PUBLISH: "release create|upload|delete",
            Hazard.PRINT_SECRET: "auth status -t|--show-token, config get token, variable get|export",
            Hazard.TEARDOWN: "issue|mr delete, api -X=DELETE",
            Hazard.DEPLOY: "api -X=PUT|PATCH",
        },
        live="ci|pipeline run|trigger",
        not_by_verb=f"{_DISCUSSION}|ci|pipeline|config|alias|stack, repo create",
        then=_own_host,
    ),
    service(
        "tea",
        dangers={Hazard.GIT_PUSH: "pr|pulls merge", Hazard.PUBLISH: "release|releases create"},
        not_by_verb=_DISCUSSION,
    ),
    tool(
        "circleci",
        queries="version",
        dangers={
            Hazard.PUBLISH: "orb publish",
            Hazard.TEARDOWN: "context delete|remove-secret",
            Hazard.DEPLOY: "context store-secret",
        },
    ),
    service("travis drone bk jenkins-cli jf jfrog", harmless="exec, pipeline upload|validate, config"),
]

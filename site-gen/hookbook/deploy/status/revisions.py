"""The commit that a deployed set came from, and how far its repository has moved on since."""

import re
from pathlib import Path

from hookbook import traces
from hookbook.catalog.load import Source
from hookbook.catalog.root import is_root
from hookbook.clients.claude_code.plugins import installs
from hookbook.deploy.status.model import Revision
from hookbook.deploy.status.survey import Installation
from hookbook.deploy.store.origin import Origin, read_origin
from hookbook.git import git_text

_COMMIT = re.compile(r"[0-9a-f]{40,64}")


def origin_of_installed(installation: Installation) -> Origin:
    """What `deploy` noted or, for a plugin that the client has fetched, what the client did."""
    plugin, folder = installation.plugin, installation.folder
    fetched = (
        each.commit for each in (installs(installation.layout, plugin.id) if plugin else ()) if each.cache == folder
    )
    origin = (folder and read_origin(folder)) or Origin(commit=next(fetched, ""))
    return origin if not origin.commit or _COMMIT.fullmatch(origin.commit) else Origin()


def repository_of(origin: Origin) -> Path | None:
    return Path(origin.folder) if origin.folder and is_root(Path(origin.folder)) else None


@traces(spec="030", story="US-006", reqs=["REQ-030-280", "REQ-030-281"])
def revision_of(installation: Installation, source: Source) -> Revision:
    """It is compared with the repository that the command runs in, or else with the one that it was deployed from."""
    layout, origin = installation.layout, origin_of_installed(installation)
    is_here = not source.shipped and source.catalog.name == layout.name
    root = source.catalog.root if is_here else repository_of(origin)

    def commits(span: str, *paths: str) -> int | None:
        counted = git_text(root, "rev-list", "--count", span, "--", *paths) if root and origin.commit else ""
        return int(counted) if counted else None

    return Revision(
        set=layout.name,
        scope=layout.scope,
        route=installation.route,
        commit=origin.commit or None,
        uncommitted=origin.uncommitted,
        compared_with=str(root) if root else None,
        behind=commits(f"{origin.commit}..HEAD"),
        behind_in_hooks=commits(f"{origin.commit}..HEAD", "hooks"),
        ahead=commits(f"HEAD..{origin.commit}"),
        behind_upstream=commits(f"{origin.commit}..@{{upstream}}"),
    )

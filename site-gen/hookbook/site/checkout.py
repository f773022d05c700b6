"""What git knows about the repository. The number of processes does not grow with the number of hooks."""

import re
from pathlib import Path
from urllib.parse import quote

from msgspec import Struct

from hookbook import traces
from hookbook.git import git_text

# An address as git writes it; a user, a token and ssh's port are left behind.
_REMOTE = re.compile(
    r"(?:https?://(?:[^/]*@)?(?P<web>[\w.-]+(?::\d+)?)/|(?:ssh|git)://(?:[^/]*@)?(?P<ssh>[\w.-]+)(?::\d+)?/"
    r"|(?:[\w.-]+@)?(?P<scp>[\w.-]+):/?)(?P<path>[\w~][\w.~/-]*?)(?:\.git)?/?"
)


class Checkout(Struct, frozen=True):
    commit: str
    prefix: str  # from git's top folder to the hook repository
    shallow: bool
    committed: frozenset[str]  # the files that are as they were at the commit
    web: str  # where the forge's `blob/` and `commit/` are; empty if there is no forge that we know

    def permalink(self, path: str) -> str:
        """Empty for a file that has changed since, because the link would show other code than the page."""
        if not self.web or path not in self.committed:
            return ""
        return f"{self.web}/blob/{self.commit}/{quote(self.prefix + path)}"

    def commit_link(self, commit: str) -> str:
        return f"{self.web}/commit/{commit}" if self.web else ""


@traces(spec="040", story="US-007", reqs=["REQ-040-005", "REQ-040-017", "REQ-040-018"])
def read_checkout(root: Path, repo_url: str = "") -> Checkout | None:
    """None outside git, and where nothing of this repository is committed."""
    tracked = set(git_text(root, "ls-tree", "-r", "-z", "--name-only", "HEAD").split("\0")) - {""}
    if not tracked:
        return None
    facts = git_text(root, "rev-parse", "HEAD", "--is-shallow-repository", "--show-prefix")
    commit, shallow, prefix, *_ = facts.split("\n")
    changed = git_text(root, "diff", "--name-only", "--no-renames", "--relative", "-z", "HEAD", "--").split("\0")
    web = forge_address(repo_url or git_text(root, "config", "--get", "remote.origin.url").strip())
    return Checkout(commit, prefix, shallow == "true", frozenset(tracked.difference(changed)), web)


def forge_address(remote: str) -> str:
    """The web address of a remote on GitHub or GitLab, which a self-hosted one shows by its host's name."""
    if (found := _REMOTE.fullmatch(remote)) is None:
        return ""
    host = found["web"] or found["ssh"] or found["scp"]
    if "gitlab" in host:
        return f"https://{host}/{found['path']}/-"
    return f"https://{host}/{found['path']}" if "github" in host and "." in host else ""

"""Loading the hooks as they were at a git revision, for `replay --against`."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from hookbook import HookbookError, UsageError, traces
from hookbook.catalog.load import load_hooks
from hookbook.catalog.model import Catalog
from hookbook.git import git_text, run_git
from hookbook.staging.workspace import temporary_folder


@traces(spec="060", story="US-013", reqs=["REQ-060-010"])
@contextmanager
def catalog_at(catalog: Catalog, revision: str) -> Iterator[Catalog]:
    """A temporary copy of hooks/ at `revision`. It goes through an index of its own, so the repository is only read."""
    root = catalog.root
    if not shutil.which("git"):
        raise UsageError("--against needs git, which is not on the PATH")
    if (inside := run_git(root, "rev-parse", "--git-dir")).returncode:
        said = inside.stderr.decode(errors="replace").strip()
        raise UsageError(f"--against needs a git repository, and git says of {root}: {said}")
    commit = git_text(root, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}").strip()
    if not commit:
        raise UsageError(f"--against {revision} is not a commit here; name a branch, a tag or an id that is fetched")
    tree = git_text(root, "rev-parse", "--verify", "--quiet", f"{commit}:./hooks").strip()
    with temporary_folder() as folder:
        hooks = folder / "hooks"
        hooks.mkdir()
        for step in (("read-tree", tree), ("checkout-index", "--all")) if tree else ():
            options = ("-c", "core.splitIndex=false", f"--work-tree={hooks}")
            if (done := run_git(root, *options, *step, GIT_INDEX_FILE=f"{folder}/index")).returncode:
                said = done.stderr.decode(errors="replace").strip()
                raise HookbookError(f"git cannot read hooks/ at {revision}: {said}")
        earlier = load_hooks(folder, catalog.config)
        earlier.require_sound(f"the hooks at {revision} are not sound; choose another revision:")
        yield earlier

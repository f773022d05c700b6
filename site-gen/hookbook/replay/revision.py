"""The hooks as they were at a git revision."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from hookbook import HookbookError, UsageError, traces
from hookbook.catalog.load import load_hooks, require_sound
from hookbook.catalog.model import Catalog
from hookbook.staging.workspace import temporary_folder


@traces(spec="060", story="US-013", reqs=["REQ-060-010"])
@contextmanager
def catalog_at(catalog: Catalog, revision: str) -> Iterator[Catalog]:
    """A temporary copy of hooks/ at `revision`. It goes through an index of its own, so the repository is only read."""
    root = catalog.root
    if not shutil.which("git"):
        raise UsageError("--against needs git, which is not on the PATH")
    if (inside := _git(root, "rev-parse", "--git-dir")).returncode:
        raise UsageError(f"--against needs a git repository, and git says of {root}: {inside.stderr.strip()}")
    commit = _git(root, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}").stdout.strip()
    if not commit:
        raise UsageError(f"--against {revision} is not a commit here; name a branch, a tag or an id that is fetched")
    tree = _git(root, "rev-parse", "--verify", "--quiet", f"{commit}:./hooks").stdout.strip()
    with temporary_folder() as folder:
        hooks = Path(folder, "hooks")
        hooks.mkdir()
        for step in (("read-tree", tree), ("checkout-index", "--all")) if tree else ():
            options = ("-c", "core.splitIndex=false", f"--work-tree={hooks}")
            if (done := _git(root, *options, *step, GIT_INDEX_FILE=f"{folder}/index")).returncode:
                raise HookbookError(f"git cannot read hooks/ at {revision}: {done.stderr.strip()}")
        earlier = load_hooks(Path(folder), catalog.config)
        try:
            require_sound(earlier)
        except HookbookError:
            problems = "\n".join(map(str, earlier.findings))
            raise HookbookError(
                f"the hooks at {revision} are not sound; choose another revision:\n{problems}"
            ) from None
        yield earlier


def _git(root: Path, *arguments: str, **environment: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        ["git", *arguments],
        cwd=root,
        env=os.environ | environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        errors="replace",
        check=False,
    )

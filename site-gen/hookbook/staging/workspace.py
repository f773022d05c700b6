"""Temporary folders, and the home and project in which a hook gets one call."""

import os
import shutil
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from msgspec import Struct

from hookbook import HookbookError, traces
from hookbook.catalog.scene import ExampleFile, place_in_home
from hookbook.clients.claude_code.events import MADE_UP_ID
from hookbook.clients.claude_code.places import hook_variables
from hookbook.clients.claude_code.sessions import transcript_path

SHOWN_HOME = "/home/dev"  # stands for the temporary home in results


class Workspace(Struct, frozen=True):
    home: Path

    @property
    def project(self) -> Path:
        """Inside the home, as on a real machine: `..` is then the user's files, not a temporary folder."""
        return self.home / "project"

    @property
    def session(self) -> str:
        """The conversation's id. Many hooks name a file in /tmp after it, so no two workspaces share one."""
        return str(uuid.UUID(bytes=uuid.uuid5(uuid.NAMESPACE_URL, ascii(self.home)).bytes, version=4))

    def own_copy(self, hooks: Path) -> Path:
        """This workspace's copy of a folder of hooks, which is made on first use."""
        copy = self.home.parent / "hooks"
        if not copy.exists():
            try:
                shutil.copytree(hooks, copy, ignore=lambda at, _: ["hooklib"] if at == str(hooks) else [])
                (copy / "hooklib").symlink_to(hooks / "hooklib")
            except OSError as error:
                raise HookbookError(f"cannot copy {hooks} for the example: {error}") from error
        return copy

    def environment(self, project: str) -> dict[str, str]:
        """Built from scratch, so that no secret or setting of the person testing reaches the hook."""
        return {
            "PATH": os.environ.get("PATH", os.defpath),
            "LANG": "C.UTF-8",
            "HOME": str(self.home),
            "TMPDIR": str(self.home.parent / "tmp"),
            **hook_variables(self.home, project),
        }

    def absolute(self, path: str) -> Path:
        return Path(os.path.normpath(self.home / place_in_home(path.replace(MADE_UP_ID, self.session))))

    def portable(self, text: str) -> str:
        """As it would read on any machine and in any run."""
        text = text.replace(self.session, MADE_UP_ID)
        return text.replace(str(self.home), SHOWN_HOME).replace(str(self.home.parent / "tmp"), "/tmp")

    def listing(self) -> dict[str, tuple[int, int]]:
        """The mode and size of all that is in the temporary folders. In a bare scene, any change to it shows."""
        found = {}
        for folder, folders, files in os.walk(self.home.parent):
            for path in (f"{folder}/{name}" for name in (*folders, *files)):
                details = os.lstat(path)
                found[path] = (details.st_mode, details.st_size)
        return found

    @traces(spec="015", story="US-002", reqs=["REQ-015-008"])
    def create(self, file: ExampleFile) -> None:
        path = self.absolute(file.path)
        try:
            if not Path(os.path.realpath(path)).is_relative_to(self.home):
                raise HookbookError(f"`{file.path}` is outside the temporary folders")
            path.parent.mkdir(parents=True, exist_ok=True)
            if file.link:
                path.symlink_to(self.absolute(file.link))
            elif file.path.endswith("/"):
                path.mkdir(exist_ok=True)
            else:
                path.write_text(file.text.replace(MADE_UP_ID, self.session), "utf-8")
                path.chmod(0o755 if file.executable else 0o644)
        except OSError as error:
            raise HookbookError(f"cannot create `{file.path}` for the example: {error.strerror}") from error


@contextmanager
def temporary_folder() -> Iterator[Path]:
    """A folder that the guards do not take for scratch, even where TMPDIR is the client's own."""
    parent = os.path.realpath(tempfile.gettempdir()).partition("/claude-")[0] or "/tmp"
    with tempfile.TemporaryDirectory(prefix="hookbook-", dir=parent, ignore_cleanup_errors=True) as folder:
        yield Path(folder)


@contextmanager
def workspace() -> Iterator[Workspace]:
    with temporary_folder() as folder:
        for part in ("home/project", "home/.claude", "tmp"):
            (folder / part).mkdir(parents=True)
        space = Workspace(folder / "home")
        # Many hooks open the transcript that the payload names.
        space.create(ExampleFile(transcript_path(str(space.home), str(space.project), MADE_UP_ID)))
        yield space

"""Where approved commands may read. An approval skips the client's own check on folders, so this is the check."""

from __future__ import annotations

import os
import stat

from ..model.effects import Access
from ..model.places import Places, is_within, real
from ..model.wildcards import matches, widen_brackets
from .secret import aims_at_secret, holds_system_secrets, in_secret_folder, is_secret

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

MAX_SEARCHED = 20_000
_DEVICES = ("/dev/zero", "/dev/random", "/dev/urandom")
_PROCESS_FACTS = ("status", "stat", "statm", "limits", "cgroup", "mounts", "mountinfo", "comm", "io", "net")


class Readable:
    """Each method gives the reason why an access is not approved, or the empty string."""

    def __init__(self, folders: list[str], places: Places) -> None:
        self.folders = folders
        self.places = places

    @property
    def project(self) -> str:
        return self.places.real(self.places.project)

    def refuses_listing(self, access: Access) -> str:
        if not access.known:
            return f"it lists `{access}`, a path that is only known at run time"
        if in_secret_folder(access.location) or in_secret_folder(access.resolved):
            return f"it lists the secret folder {access}"
        return ""

    def is_in_project(self, access: Access) -> bool:
        return access.known and self._in_project(access.resolved) and not _is_per_process(access)

    def _in_project(self, path: str) -> bool:
        # Started in the home folder, the project does not take in the dot files there.
        home = self.places.real(self.places.home)
        is_dot_file = is_within(home, self.project) and path.startswith(f"{home}/.")
        return is_within(path, self.project) and not is_dot_file

    def refuses_repository(self, access: Access) -> str:
        return "" if self.is_in_project(access) else f"`{access.run}` runs in {access.path}, outside the project"

    def refuses_reading(self, access: Access) -> str:
        if not access.known:
            return f"it reads `{access}`, a path that is only known at run time"
        if access.location in _DEVICES:
            return ""
        if any(map(aims_at_secret, (access.location, access.pattern or "/", *access.names))):
            return f"it may read a secret file through {access}"
        if access.resplit and _splits(access.typed):
            return f"{access} could be read as several words"
        if _is_per_process(access):
            return f"{access} means something else to each process"
        return self._refuses_path(access.resolved, access.recursive) or self._refuses_below(access)

    def _refuses_path(self, path: str, recursive: bool) -> str:
        personal = [self.places.real(folder) for folder in (self.places.home, self.places.config) if folder]
        if is_secret(path) or in_secret_folder(path):
            return f"it reads the secret {path}"
        if recursive and (holds_system_secrets(path) or any(is_within(folder, path) for folder in personal)):
            return f"it reads all of {path}, which holds secrets"
        if self._in_project(path):
            return ""
        if _is_private_to_its_owner(path):
            return f"it reads {path}, which other users may not"
        from .patterns import enclosing_folder  # Most reads stay in the project, and never get this far.

        folder = enclosing_folder(path, self.folders, self.places)
        # A home folder does not become public by lying in /tmp or /usr.
        if folder and all(is_within(self.places.real(folder), each) for each in personal if is_within(path, each)):
            return ""
        return f"it reads {path}, outside the project and the readable folders"

    def _refuses_below(self, access: Access) -> str:
        """Look at what is really there: all of it if links are opened, otherwise only the folder's own files."""
        if not access.opens_links and (not access.recursive or access.resolved == self.project):
            return ""
        names = [widen_brackets(name.lower()) for name in access.names]
        try:
            for count, entry in enumerate(_entries_below(access.resolved, deep=access.opens_links)):
                if count > MAX_SEARCHED:
                    return f"{access} holds too many files to check"
                is_chosen = not names or any(
                    "/" in name or "{" in name or matches(name, entry.name.lower()) for name in names
                )
                if why := self._refuses_entry(entry, access, is_chosen):
                    return why
        except OSError:
            return f"{access} cannot be searched"
        return ""

    def _refuses_entry(self, entry: os.DirEntry[str], access: Access, is_chosen: bool) -> str:
        if not access.opens_links:
            return f"it would read the secret {entry.path}" if is_chosen and _is_secret_file(entry) else ""
        if entry.is_symlink() and (is_chosen or (entry.is_dir() and not access.searched)):
            target = real(entry.path)
            # Links inside a linked folder have not been looked at.
            if entry.is_dir() and not is_within(target, access.resolved):
                return f"{entry.path} links to a folder outside {access}"
            return self._refuses_path(target, recursive=False)
        if not (is_chosen and access.searched):
            return ""
        relative = entry.path[len(access.resolved) + 1 :]
        if entry.name.startswith("-") or (access.resplit and _splits(relative)):
            return f"the name of {entry.path} could be read as other words"
        return f"it would read the secret {entry.path}" if _is_secret_file(entry) else ""


def _is_secret_file(entry: os.DirEntry[str]) -> bool:
    return is_secret(entry.path) and not entry.is_dir()


def _is_private_to_its_owner(path: str) -> bool:
    """In /etc, the mode tells a secret that no list of names knows."""
    try:
        return path.startswith(("/etc/", "/private/etc/")) and not os.stat(path).st_mode & stat.S_IROTH
    except (OSError, ValueError):
        return False


def _entries_below(top: str, deep: bool) -> Iterator[os.DirEntry[str]]:
    folders = [top] if os.path.isdir(top) else []
    while folders:
        with os.scandir(folders.pop()) as entries:
            for entry in entries:
                yield entry
                if deep and entry.is_dir(follow_symlinks=False) and entry.name != ".git":
                    folders.append(entry.path)


def _splits(path: str) -> bool:
    return any(character.isspace() or character in "'\"\\" for character in path)


def _is_per_process(access: Access) -> bool:
    """Links such as /proc/self/cwd and /dev/fd/3, which this hook would resolve as its own."""
    if ".." in access.typed and any(link in access.typed for link in ("self/", "fd/", "cwd/")):
        return True
    for path in (access.location, access.resolved):
        _, top, second, third, *_ = (path + "///").split("/")
        is_process = top == "proc" and (second.isdigit() or "self" in second or second == "kcore" or "*" in second)
        if (top == "dev" and second != "shm") or (is_process and third not in _PROCESS_FACTS):
            return True
    return False

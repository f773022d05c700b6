"""What must not be changed or moved aside without the user's consent, because no checkout brings it back."""

from __future__ import annotations

import os

from ..model.effects import Access, Effects
from ..model.places import Places, is_within
from .patterns import temporary_folder
from .secret import in_secret_folder, secret_read
from .vital import vital_folder, whole_folders

_TEMPORARY = ("/tmp", "/var/tmp", "/private/tmp", "/private/var/tmp", "/private/var/folders", "/dev/shm")


def touches_secret(access: Access) -> bool:
    """A public file in a secret folder counts too: a line in `authorized_keys` lets someone in."""
    return bool(secret_read(access)) or in_secret_folder(access.location) or in_secret_folder(access.resolved)


def precious(access: Access, places: Places) -> str:
    """In words, why what `access` removes would be missed wherever it went. Empty for an ordinary file or folder."""
    folders = [_as_entry(folder, places) for folder in whole_folders(access)]
    home, project = places.real(places.home), places.real(places.project)
    if vital_folder(access, places):
        return "a system or home folder"
    if touches_secret(access):
        return "a secret"
    if any(".git" in folder.lower().split("/") for folder in folders):
        return "a part of git's own records"
    if any(is_within(project, folder) for folder in folders):
        return "the whole project"
    for folder in folders:
        parent, name = os.path.split(folder)
        if parent == home and (name.startswith(".") or (os.path.isdir(folder) and not is_within(folder, project))):
            return "one of the user's own folders or settings"
    return ""


def missed_if_moved(move: Access, effects: Effects) -> str:
    """The same for a move. To put a file from outside the project into a temporary folder is to delete it later."""
    places = effects.places
    arrivals = (each for each in effects.writes if each.source and each.source.location == move.location)
    is_dropped = is_foreign(move, places) and any(_is_temporary(each.resolved, places) for each in arrivals)
    return precious(move, places) or ("not the project's to throw away" if is_dropped else "")


def is_foreign(access: Access, places: Places) -> bool:
    """Whether it lies neither in the project nor in a temporary folder."""
    path = _as_entry(access.location, places)
    return access.location.startswith("/") and not (_in_project(path, places) or _is_temporary(path, places))


def _is_temporary(path: str, places: Places) -> bool:
    """A project or a home folder does not become temporary by lying in /tmp."""
    own = [folder for folder in map(places.real, (places.project, places.home)) if is_within(path, folder)]
    folders = map(places.real, (*_TEMPORARY, temporary_folder(places)))
    return any(is_within(path, each) and not any(is_within(folder, each) for folder in own) for each in folders)


def _in_project(path: str, places: Places) -> bool:
    home, project = places.real(places.home), places.real(places.project)
    # Started in the home folder, the project does not take in the settings there.
    return is_within(path, project) and not (is_within(home, project) and path.startswith(f"{home}/."))


def _as_entry(path: str, places: Places) -> str:
    """With symlinks resolved, but for the last name: to move a link leaves its target in place."""
    parent, name = os.path.split(path)
    return os.path.join(places.real(parent), name)

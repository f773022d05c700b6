"""The folders and devices whose loss is a catastrophe."""

from __future__ import annotations

import os
import stat

from ..model.arguments import UNKNOWN
from ..model.effects import Access
from ..model.places import Places, is_within, real

_SYSTEM_FOLDERS = frozenset(
    """/bin /boot /dev /etc /home /lib /lib32 /lib64 /mnt /nix /opt /proc /root /run /sbin /srv /sys /usr /var
    /usr/bin /usr/include /usr/lib /usr/lib64 /usr/local /usr/sbin /usr/share /var/lib /nix/store /applications
    /library /private /private/etc /private/var /system /system/library /users /volumes /c /c/users /c/windows /mnt/c
    /mnt/c/users /mnt/c/windows /usr/local/bin /opt/homebrew /system/volumes /system/volumes/data""".split()
)
_HOLDERS_OF_HOMES = ("/home", "/users", "/c/users", "/mnt/c/users")
_DISKS = tuple(f"/dev/{name}" for name in "sd hd vd xvd nvme mmcblk disk rdisk md dm- mapper/ mtdblock root".split())


def whole_folders(access: Access) -> list[str]:
    """The folders that `access` takes whole: its path, and `dir` where it came from `dir/*`."""
    folder, _, name = access.pattern.rpartition("/")
    while name.strip("*") in ("", "?", ".", ".[!.]", ".??") and "*" in name:
        if "*" not in folder:
            return [folder or "/", real(folder or "/")] if UNKNOWN not in folder else []
        folder, _, name = folder.rpartition("/")
    # Without a trailing slash, only a symlink itself is meant.
    follows = access.known and access.typed.endswith(("/", "/."))
    return [access.location, access.resolved] if follows else [access.location]


def vital_folder(access: Access, places: Places) -> str | None:
    """The root, system folder or home folder that `access` takes whole."""
    for folder in whole_folders(access):
        parent, _, name = folder.lower().rpartition("/")
        is_a_home = parent in _HOLDERS_OF_HOMES and UNKNOWN not in name and name != "shared"
        holds_home = any(is_within(home, folder) for home in (places.home, places.real(places.home)))
        if folder == "/" or folder.lower() in _SYSTEM_FOLDERS or is_a_home or (holds_home and folder != "/tmp"):
            return folder
    return None


def is_disk(access: Access) -> bool:
    if access.location.startswith(_DISKS) or access.resolved.startswith(_DISKS):
        return True
    try:
        return access.resolved.startswith("/dev/") and stat.S_ISBLK(os.stat(access.resolved).st_mode)
    except (OSError, ValueError):
        return False

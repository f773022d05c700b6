"""Programs that format, partition or erase a disk. Their queries are no hazard."""

from __future__ import annotations

from .declaration import HELP, Call, Hazard, Parsed, Program, changing, dangerous, group

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_IMAGES = (".img", ".raw", ".iso", ".dmg", ".qcow2", ".ext4", "swapfile")
_DISKUTIL = """eraseDisk eraseVolume zeroDisk randomDisk secureErase partitionDisk reformat splitPartition
    deleteContainer deleteVolume deleteVolumeGroup"""


def _eraser(names: str, other: str, erases: Callable[[Parsed], bool], when: str, queries: str = "") -> Program:
    def check(call: Call, parsed: Parsed) -> None:
        words = call.args
        is_image = any(word.endswith(_IMAGES) for word in words) and not any("/dev/" in word for word in words)
        if erases(parsed) and not is_image and not parsed.has("--help"):
            call.hazard(Hazard.ERASE_DISK)

    note = f"Falls under the rule `erase-disk` {when}, unless on an image file."
    return changing(names, f"--help {other}", check, queries=f"{HELP} {queries}", note=note)


def _by_verb(names: str, verbs: str, queries: str = "") -> Program:
    def erases(parsed: Parsed) -> bool:
        return any(verb.lower() in verbs.lower().split() for word in parsed.operands for verb in word.split())

    return _eraser(names, "", erases, "with " + ", ".join(f"`{verb}`" for verb in verbs.split()), queries)


PROGRAMS = [
    _eraser(
        "mkfs mkdosfs mkntfs mkexfatfs mkswap blkdiscard newfs newfs_apfs newfs_hfs newfs_msdos newfs_exfat newfs_udf",
        "",
        lambda parsed: bool(parsed.operands),
        "when given a device",
    ),
    _eraser(
        "mke2fs",
        "-n -t= -T= -L= -E= -O=",
        lambda parsed: bool(parsed.operands) and not parsed.has("-n"),
        "without `-n`",
    ),
    _eraser(
        "wipefs",
        "-a|--all -o|--offset= -n|--no-act -t|--types= -O|--output=",
        lambda parsed: parsed.has("-a", "-o") and not parsed.has("-n"),
        "with `-a` or `-o`",
    ),
    _eraser(
        "sgdisk",
        "-Z|--zap-all|-z|--zap|-o|--clear -d|--delete= -P|--pretend -n|--new= -c|--change-name= -b|--backup=",
        lambda parsed: parsed.has("-Z", "-d") and not parsed.has("-P"),
        "with `-Z`, `-z`, `-o` or `-d`",
    ),
    _by_verb("parted", "mklabel mktable rm mkfs"),
    _eraser(
        "sfdisk",
        "-l|--list|-d|--dump|-J|--json|-s|--show-size|-F|--list-free|-V|--verify|-g|--show-geometry|-n|--no-act",
        lambda parsed: bool(parsed.operands) and not parsed.has("-l"),
        "when it writes a partition table",
    ),
    _by_verb("diskutil", _DISKUTIL, queries="list"),
    dangerous("fdisk gdisk cfdisk", Hazard.CHANGE_SYSTEM, unless="-l|--list -V|--version"),
    _by_verb("cryptsetup", "luksFormat erase luksErase"),
    dangerous("lvremove vgremove pvremove", Hazard.TEARDOWN),
    group("zfs zpool", dangerous("destroy rollback", Hazard.TEARDOWN, unless="-n")),
    _by_verb("nvme", "format sanitize"),
    _eraser("badblocks", "-w -b= -c= -o= -i=", lambda parsed: parsed.has("-w"), "with `-w`"),
    _eraser(
        "hdparm",
        "--security-erase|--security-erase-enhanced=",
        lambda parsed: parsed.has("--security-erase"),
        "with `--security-erase`",
    ),
]

"""pip and uv."""

from __future__ import annotations

from .declaration import HELP
from .runners import UV_RUN_OPTIONS, runner
from .shorthand import group, publishing, query, withhold_if

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..effects.call import Call
    from .options import Parsed


def _frozen(call: Call, parsed: Parsed) -> None:
    if not parsed.has("--frozen"):
        call.unknown("without `--frozen`, `uv tree` can build packages and rewrite the lock file")


def _version_only(call: Call, parsed: Parsed) -> None:
    withhold_if(call, parsed.operands, "/", why="may name a program to run")


_RUN = runner("run", UV_RUN_OPTIONS)
_INSTALLED = (
    query(
        "list",
        """-o|--outdated -u|--uptodate -e|--editable -l|--local --user --pre --format= --not-required --exclude=
        --exclude-editable""",
        operands="",
    ),
    query("show", "-f|--files"),
    query("freeze", "--all -l|--local --user --exclude= --exclude-editable", operands=""),
    query("check", operands=""),
)
_TREE = "-d|--depth= --package= --invert --outdated --no-dedupe"

PROGRAMS = [
    group(
        "pip",
        *_INSTALLED,
        group("index", query("versions", "--pre")),
        group("cache", query("dir info list")),
        safe="-v|--verbose -q|--quiet --no-color --disable-pip-version-check",
        queries=f"{HELP} -V",
    ),
    group(
        "uv",
        group("pip", *_INSTALLED, query("tree", _TREE, operands=""), safe="--system"),
        group("python", query("list find dir", "--only-installed --all-versions", then=_version_only)),
        group("tool", query("list dir", "--show-paths", operands=""), _RUN),
        group("cache", query("dir", operands="")),
        group("self", query("version", operands="")),
        query("version", "--short", operands=""),
        query("tree", f"--frozen --no-dev {_TREE}", operands="", then=_frozen, note="With `--frozen`."),
        _RUN,
        publishing(),
        safe="--directory=cwd -q|--quiet --offline --color=",
        other="--project= --config-file= --cache-dir=",
        queries=f"{HELP} -V",
        configured=True,
    ),
]

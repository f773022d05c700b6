"""pip and uv."""

from __future__ import annotations

from .declaration import HELP, Call, Hazard, Parsed, Program, changing, dangerous, group, lookup, query
from .runners import UV_RUN_OPTIONS, runner


def _compares_with_index(call: Call, parsed: Parsed) -> None:
    if parsed.has("-o", "-u", "--outdated"):
        call.looks_up()


def _frozen(call: Call, parsed: Parsed) -> None:
    _compares_with_index(call, parsed)
    if not parsed.has("--frozen"):
        call.unknown("without `--frozen`, `uv tree` can build packages and rewrite the lock file")


def _version_only(call: Call, parsed: Parsed) -> None:
    for word in parsed.operands:
        if word.strip("0123456789.,<>=~!") or not word.exact:
            call.unknown(f"`uv` runs `{word}` if a program has that name")


_GROUPS = "--no-dev --only-dev --group= --all-groups --universal"
_RUN = runner("run", UV_RUN_OPTIONS)
_INSTALLED = (
    query(
        "list",
        """-o|--outdated -u|--uptodate -e|--editable -l|--local --user --pre --format= --not-required --exclude=
        --exclude-editable""",
        operands="",
        then=_compares_with_index,
    ),
    query("show", "-f|--files"),
    query("freeze", "--all -l|--local --user --exclude= --exclude-editable", operands=""),
    query("check", operands=""),
)
_INSTALL = changing("install", "-U|--upgrade -e|--editable= -r|--requirement= -i|--index-url= -t|--target=")
_TREE = "-d|--depth= --package= --prune= --invert --outdated --no-dedupe --show-sizes --show-version-specifiers"
_PYTHONS = "--only-installed --only-downloads --all-versions --output-format= --show-version --system --bin"

PROGRAMS = [
    group(
        "pip",
        *_INSTALLED,
        _INSTALL,
        changing("uninstall", "-y|--yes"),
        group("index", lookup("versions", "--pre --json")),
        group("cache", query("dir info list")),
        safe="-v|--verbose -q|--quiet --no-color --disable-pip-version-check",
        queries=f"{HELP} -V",
    ),
    Program("pipdeptree", "-r|--reverse -p|--packages= --json -w|--warn=", queries=HELP),
    group(
        "uv",
        group(
            "pip", *_INSTALLED, _INSTALL, query("tree", _TREE, operands="", then=_compares_with_index), safe="--system"
        ),
        group(
            "python", query("list find dir", _PYTHONS, then=_version_only, note="With a version number or no operand.")
        ),
        group("tool", query("list dir", "--show-paths --show-with --show-version-specifiers --bin", operands=""), _RUN),
        group("cache", query("dir", operands="")),
        group("self", query("version", "--short", operands="")),
        query("version", "--short", operands=""),
        query("tree", f"--frozen {_GROUPS} {_TREE}", operands="", then=_frozen, note="With `--frozen`."),
        changing("add sync lock", "-U|--upgrade -P|--upgrade-package="),
        _RUN,
        dangerous("publish", Hazard.PUBLISH, unless="--dry-run"),
        safe="--directory=cwd -q|--quiet --offline --color=",
        other="--project= --config-file= --cache-dir=",
        queries=f"{HELP} -V",
        configured=True,
    ),
]

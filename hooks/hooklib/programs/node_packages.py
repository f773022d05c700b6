"""JavaScript's package managers. Each obeys files in the project that can name code to load."""

from __future__ import annotations

import os

from ..model.places import folder_and_parents
from .declaration import HELP, Arg, Call, Hazard, Parsed, Program, changing, dangerous, group, is_known, lookup, query
from .index import FAMILIES
from .interpreters import javascript
from .runners import NPX_OPTIONS, runner

_PUBLIC_SETTINGS = "registry prefix cache store-dir globalconfig userconfig node-linker nodeLinker"
_IN_SOME_VERSIONS = "list outdated audit versions npm why info"
_UNLESS = "Unless the project has a script or program of that name."


def _from_registry(call: Call, parsed: Parsed) -> None:
    unscoped = [word.replace("/", "", 1) if word.startswith("@") else word for word in parsed.operands[:1]]
    call.withhold_if(unscoped, ":", "..", "/", why="may name a folder or a repository")
    if parsed.operands and parsed.operands[0].startswith(("/", "~")):
        call.reads(parsed.operands[0], recursive=True)


def _public_setting(call: Call, parsed: Parsed) -> None:
    if any(mark in word.lower() for word in parsed.operands for mark in ("token", "_auth", "password")):
        call.hazard(Hazard.PRINT_SECRET)
    if len(parsed.operands) != 1 or parsed.operands[0] not in _PUBLIC_SETTINGS.split():
        call.unknown(f"this setting of `{call.name}` may hold a credential")


def _reads_manifest(call: Call, parsed: Parsed) -> None:
    call.reads("package.json")


def _no_attached_values(words: list[Arg]) -> list[Arg]:
    """To npm and pnpm, `-wapp` is a long option or a run of short ones, never `-w app`."""
    end = words.index(Arg("--")) if "--" in words else len(words)
    is_run = [word[:1] == "-" and word[1:2] != "-" and not set("wFC").isdisjoint(word[:-1]) for word in words[:end]]
    return [Arg(f"-{word}") if index < end and is_run[index] else word for index, word in enumerate(words)]


def _runnable_names(folder: str) -> set[str]:
    """The scripts of the package in this folder, and the programs that its dependencies installed."""
    names: set[str] = set()
    if os.path.isfile(manifest := os.path.join(folder, "package.json")):
        import json  # it imports `re`, which would add a third to every call of npm

        with open(manifest, "rb") as file:
            names.update(json.load(file).get("scripts", ()))
    if os.path.isdir(programs := os.path.join(folder, "node_modules", ".bin")):
        names.update(os.listdir(programs))
    return names


def _unless_a_script(call: Call, parsed: Parsed) -> None:
    """A version of Yarn or Bun that lacks a command runs the project's script or program of that name."""
    if not is_known(call.cwd):
        return  # an unknown folder is not the project, which withholds approval
    folders = folder_and_parents(call.cwd)  # a workspace also uses what its root installed
    try:
        runnable = {name for folder in folders for name in _runnable_names(folder)}
    except (OSError, ValueError, AttributeError, TypeError):
        call.unknown("`package.json` or `node_modules` could not be read")
        return
    for name in runnable.intersection(call.args, _IN_SOME_VERSIONS.split()):
        call.unknown(f"`{call.name} {name}` may run the project's script or program of that name")


def _package_info(call: Call, parsed: Parsed) -> None:
    _from_registry(call, parsed)
    _unless_a_script(call, parsed)


def _script_or_tool(call: Call, parsed: Parsed) -> None:
    """`pnpm prisma` runs that tool, but `pnpm unlink` is pnpm's own, so only tools with a hazard are followed."""
    tools = " ".join(FAMILIES[name] for name in ("migrations", "infrastructure", "hosting", "publishers")).split()
    if parsed.operands and parsed.operands[0] in (*tools, "rimraf", "lerna", "nx"):
        call.runs([word for word in parsed.operands if word != "--"])
    else:
        call.runs_task(parsed.operands[:1])


def _npm_run(call: Call, parsed: Parsed) -> None:
    call.runs_task(parsed.operands[:1])


def _in_workspace(call: Call, parsed: Parsed) -> None:
    call.runs([call.name, *parsed.operands[1:]])


def _bun(call: Call, parsed: Parsed) -> None:
    _script_or_tool(call, parsed)
    javascript(call, parsed)


_VIEW = lookup("view info show v", then=_from_registry)
_CONFIG = group("config", query("get", then=_public_setting, note="Settings that hold no credential."))
_RUN = changing("run", then=_script_or_tool, order="first")
_PUBLISH = dangerous("publish unpublish", Hazard.PUBLISH, unless="--dry-run")
_KINDS = "--prod|--production --dev --long"
_PNPM_LIST = f"{_KINDS} --depth= --parseable -P -D --no-optional --format="
_VERSION = f"{HELP} -v"

PROGRAMS = [
    group(
        "npm",
        query(
            "ls list ll la",
            """-a|--all --depth= -l|--long -p|--parseable --omit= --include= --prod|--production --link
            --package-lock-only""",
        ),
        lookup("outdated", "-a|--all -l|--long -p|--parseable"),
        query("explain why query"),
        query("fund", operands=""),
        group("cache", query("ls")),
        lookup("search"),
        lookup("whoami ping", operands=""),
        query("root prefix version", operands="", note="With no operand."),
        query("run run-script", operands="", then=_npm_run, note="With no operand."),
        group("get", query("registry prefix", operands="")),
        lookup("audit", "--audit-level= --omit= --include= --production --package-lock-only", operands=""),
        _VIEW,
        _CONFIG,
        group("pkg", query("get", then=_reads_manifest)),
        group("dist-tag dist-tags", lookup("ls", then=_from_registry), dangerous("add set rm", Hazard.PUBLISH)),
        group(
            "access team org token",
            dangerous("add rm set grant revoke public restricted create destroy", Hazard.GRANT_ACCESS),
        ),
        group("owner", lookup("ls", then=_from_registry), dangerous("add rm remove", Hazard.GRANT_ACCESS)),
        runner("exec x", NPX_OPTIONS),
        _PUBLISH,
        dangerous("deprecate", Hazard.PUBLISH, unless="--dry-run"),
        safe="--json -g|--global -w|--workspace= --workspaces|--ws --prefix=cwd -s|--silent",
        other="--registry= --cache= --userconfig=",
        rewrite=_no_attached_values,
        queries=_VERSION,
        configured=True,
    ),
    group(
        "pnpm",
        query("list ls ll why", _PNPM_LIST),
        lookup("outdated", f"{_PNPM_LIST} --compatible"),
        query("root bin", operands=""),
        lookup("whoami", operands=""),
        lookup("audit", f"{_KINDS} --audit-level=", operands=""),
        _VIEW,
        _CONFIG,
        group("licenses", query("list ls", _KINDS)),
        group("store", query("path", operands="")),
        runner("exec dlx", "--package= --shell-mode|-c"),
        _RUN,
        _PUBLISH,
        safe="--json -g|--global -r|--recursive -F|--filter= -C|--dir=cwd -w|--workspace-root -s|--silent",
        rewrite=_no_attached_values,
        queries=_VERSION,
        then=_script_or_tool,
        configured=True,
    ),
    group(
        "yarn",
        # Not `licenses list`: it fetches every package, and runs a git dependency's `prepare` script.
        query("list why", "--depth= --pattern= -R|--recursive", then=_unless_a_script, note=_UNLESS),
        lookup("outdated", then=_unless_a_script, note=_UNLESS),
        lookup("info", "-A|--all -R|--recursive --name-only", then=_from_registry),
        query("bin", operands=""),
        query("versions", operands="", then=_unless_a_script, note=_UNLESS),
        lookup("audit", "--level= --groups=", "", _unless_a_script, _UNLESS),
        _CONFIG,
        group("workspaces", query("list info", "-v|--verbose", operands="")),
        group(
            "npm",
            lookup("info", "-f|--fields=", then=_package_info, note=_UNLESS),
            lookup("audit whoami", "-A|--all -R|--recursive --severity=", "", _unless_a_script, _UNLESS),
            _PUBLISH,
            group("tag", dangerous("add remove", Hazard.PUBLISH)),
        ),
        runner("exec dlx", "-p|--package="),
        changing("add", "-D|--dev -E|--exact -P|--peer -O|--optional"),
        changing("workspace", then=_in_workspace, order="none"),
        _RUN,
        _PUBLISH,
        safe="--json --cwd=cwd -s|--silent",
        queries=_VERSION,
        then=_script_or_tool,
        configured=True,
    ),
    Program(
        "bun",
        "--cwd=cwd",
        "-e|--eval|--print|-p= -F|--filter= -r|--preload= -c|--config= --env-file= -b|--bun",
        read_only=False,
        queries=f"{_VERSION} --revision",
        commands=[
            group(
                "pm",
                query("ls list bin cache untrusted", "-a|--all -g|--global", operands=""),
                lookup("whoami", operands=""),
                lookup("view", "--json", then=_from_registry),
            ),
            query("why", "-r|--recursive", then=_unless_a_script, note=_UNLESS),
            lookup("outdated", "-r|--recursive", then=_unless_a_script, note=_UNLESS),
            lookup("info", "--json", then=_package_info, note=_UNLESS),
            runner("x", NPX_OPTIONS),
            changing("run", "-F|--filter= --cwd=cwd", _bun, order="first"),
            _PUBLISH,
        ],
        then=_bun,
        configured=True,
    ),
]

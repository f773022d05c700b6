"""JavaScript's package managers. Each obeys files in the project that can name code to load."""

from __future__ import annotations

from .declaration import HELP, Program
from .index import FAMILIES
from .interpreters import javascript
from .runners import NPX_OPTIONS, runner
from .shorthand import changing, dangerous, group, publishing, query, withhold_if

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..effects.call import Call
    from .options import Parsed

_PUBLIC_SETTINGS = "registry prefix cache store-dir globalconfig userconfig node-linker nodeLinker"


def _from_registry(call: Call, parsed: Parsed) -> None:
    withhold_if(call, parsed.operands[:1], ":", "..", "@/", why="may name a folder or a repository")
    if parsed.operands and parsed.operands[0].startswith(("/", "~")):
        call.reads(parsed.operands[0], recursive=True)


def _public_setting(call: Call, parsed: Parsed) -> None:
    if len(parsed.operands) != 1 or parsed.operands[0] not in _PUBLIC_SETTINGS.split():
        call.unknown(f"this setting of `{call.name}` may hold a credential")


def _reads_manifest(call: Call, parsed: Parsed) -> None:
    call.reads("package.json")


def _script_or_tool(call: Call, parsed: Parsed) -> None:
    """`pnpm prisma` runs that tool, but `pnpm unlink` is pnpm's own, so only tools with a hazard are followed."""
    tools = f"{FAMILIES['migrations']} {FAMILIES['infrastructure']} {FAMILIES['publishers']} rimraf".split()
    if parsed.operands and parsed.operands[0] in tools:
        call.runs([word for word in parsed.operands if word != "--"])


def _in_workspace(call: Call, parsed: Parsed) -> None:
    call.runs([call.name, *parsed.operands[1:]])


def _bun(call: Call, parsed: Parsed) -> None:
    _script_or_tool(call, parsed)
    javascript(call, parsed)


_VIEW = query("view info show v", then=_from_registry)
_CONFIG = group("config", query("get", then=_public_setting, note="Settings that hold no credential."))
_RUN = changing("run", then=_script_or_tool, order="first")
_PUBLISH = publishing("publish unpublish")
_KINDS = "--prod|--production --dev --long"
_VERSION = f"{HELP} -v"

PROGRAMS = [
    group(
        "npm",
        query(
            "ls list ll la", "-a|--all --depth= -l|--long -p|--parseable --omit= --include= --prod|--production --link"
        ),
        query("outdated", "-a|--all -l|--long -p|--parseable"),
        query("explain why search"),
        query("root prefix whoami ping version run run-script", operands="", note="With no operand."),
        query("audit", "--audit-level= --omit= --production", operands=""),
        _VIEW,
        _CONFIG,
        group("pkg", query("get", then=_reads_manifest)),
        group("dist-tag owner", query("ls", then=_from_registry)),
        runner("exec x", NPX_OPTIONS),
        _PUBLISH,
        dangerous("deprecate", "publish"),
        safe="--json -g|--global -w|--workspace= --workspaces --prefix=cwd -s|--silent",
        other="--registry= --cache= --userconfig=",
        queries=_VERSION,
        configured=True,
    ),
    group(
        "pnpm",
        query("list ls ll why outdated", f"{_KINDS} --depth= --parseable -P -D"),
        query("root bin whoami", operands=""),
        query("audit", f"{_KINDS} --audit-level=", operands=""),
        _VIEW,
        _CONFIG,
        group("licenses", query("list ls", _KINDS)),
        group("store", query("path", operands="")),
        runner("exec dlx", "--package= --shell-mode|-c"),
        _RUN,
        _PUBLISH,
        safe="--json -g|--global -r|--recursive -F|--filter= -C|--dir=cwd -w|--workspace-root -s|--silent",
        queries=_VERSION,
        then=_script_or_tool,
        configured=True,
    ),
    group(
        "yarn",
        query("list why outdated", "--depth= --pattern= -R|--recursive"),
        query("info", "-A|--all -R|--recursive --name-only", then=_from_registry),
        query("bin versions audit", operands=""),
        _CONFIG,
        group("workspaces licenses", query("list info", "-v|--verbose", operands="")),
        group("npm", query("info", then=_from_registry), _PUBLISH),
        runner("exec dlx", "-p|--package="),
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
                query("ls list bin cache whoami untrusted", "-a|--all -g|--global", operands=""),
                query("view", "--json", then=_from_registry),
            ),
            query("outdated why", "-r|--recursive"),
            query("info", "--json", then=_from_registry),
            runner("x", NPX_OPTIONS),
            changing("run", "-F|--filter= --cwd=cwd", _bun, order="first"),
            _PUBLISH,
        ],
        then=_bun,
        configured=True,
    ),
]

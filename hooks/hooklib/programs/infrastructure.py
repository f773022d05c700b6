"""Tools that build infrastructure from code, and hosting platforms."""

from __future__ import annotations

from ..arguments import Arg
from .declaration import Program
from .shorthand import dangerous, group, query

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..effects.call import Call
    from .options import Parsed


def _format(call: Call, parsed: Parsed) -> None:
    if not parsed.has("-check") or any(word.startswith("-check=") for word in call.args):
        call.unknown(f"`{call.name} fmt` rewrites files without `-check`")
    # Only `-diff` prints the lines of a file of variables.
    names = ("*.tf", "*.hcl", "*.tofu", *(("*.tfvars",) if parsed.has("-diff") else ()))
    for path in parsed.operands or [Arg(".")]:
        call.reads(path, recursive=True, names=names)


def _teardown(names: str) -> Program:
    return dangerous(names, "teardown")


_DESTROY = dangerous("destroy", "teardown", "-help|-h", unless="-help")
_APPLY = dangerous("apply", "teardown", "-destroy|--destroy", when="-destroy")

PROGRAMS = [
    Program(
        "terraform tofu",
        "-chdir=cwd",
        read_only=False,
        clusters=False,
        queries="-version --version -v -help --help",
        configured=True,
        commands=[
            query("version", "-json", operands=""),
            query("providers", operands=""),
            group("workspace", query("list show", operands=""), _teardown("delete")),
            group("state", query("list")),
            Program(
                "fmt",
                "-check -diff -recursive -no-color",
                order="first",
                clusters=False,
                then=_format,
                note="`-check`.",
            ),
            _DESTROY,
            _APPLY,
        ],
    ),
    group("terragrunt", _DESTROY, _APPLY, group("run-all run", _DESTROY, _APPLY)),
    group(
        "pulumi",
        dangerous("destroy down", "teardown", "--preview-only", unless="--preview-only"),
        group("stack", _teardown("rm")),
        other="-C|--cwd= -s|--stack=",
        queries="version",
    ),
    group("cdk cdktf vagrant", _teardown("destroy")),
    group("serverless sls sst", _teardown("remove")),
    group("sam", _teardown("delete")),
    group("azd", _teardown("down")),
    group("vercel", _teardown("remove rm")),
    group(
        "fly flyctl", _teardown("destroy"), group("apps volumes volume machine machines", _teardown("destroy delete"))
    ),
    group(
        "heroku", _teardown("apps:destroy apps:delete destroy addons:destroy"), dangerous("pg:reset", "drop-database")
    ),
    group("wrangler", _teardown("delete"), group("d1", dangerous("delete", "drop-database"))),
]

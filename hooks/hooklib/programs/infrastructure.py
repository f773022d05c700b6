"""Tools that build infrastructure from code, and hosting platforms."""

from __future__ import annotations

from .declaration import Arg, Call, Hazard, Parsed, Program, dangerous, group, lookup, query


def _format(call: Call, parsed: Parsed) -> None:
    if not parsed.has("-check") or any(word.startswith("-check=") for word in call.args):
        call.unknown(f"`{call.name} fmt` rewrites files without `-check`")
    # Only `-diff` prints the lines of a file of variables.
    names = ("*.tf", "*.hcl", "*.tofu", *(("*.tfvars",) if parsed.has("-diff") else ()))
    for path in parsed.operands or [Arg(".")]:
        call.reads(path, recursive=True, names=names)


_DESTROY = dangerous("destroy", Hazard.TEARDOWN, unless="-help|-h")
_APPLY = dangerous("apply", Hazard.TEARDOWN, when="-destroy|--destroy")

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
            group("workspace", lookup("list show", operands=""), dangerous("delete", Hazard.TEARDOWN)),
            group("state", lookup("list")),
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
        dangerous("destroy down", Hazard.TEARDOWN, unless="--preview-only"),
        group("stack", dangerous("rm", Hazard.TEARDOWN)),
        other="-C|--cwd= -s|--stack=",
        queries="version",
    ),
    group("cdk cdktf vagrant", dangerous("destroy", Hazard.TEARDOWN)),
    group("serverless sls sst", dangerous("remove", Hazard.TEARDOWN)),
    group("sam", dangerous("delete", Hazard.TEARDOWN)),
    group("azd", dangerous("down", Hazard.TEARDOWN)),
    group("vercel", dangerous("remove rm", Hazard.TEARDOWN)),
    group(
        "fly flyctl",
        dangerous("destroy", Hazard.TEARDOWN),
        group("apps volumes volume machine machines", dangerous("destroy delete", Hazard.TEARDOWN)),
    ),
    group(
        "heroku",
        dangerous("apps:destroy apps:delete destroy addons:destroy", Hazard.TEARDOWN),
        dangerous("pg:reset", Hazard.DROP_DATABASE),
    ),
    group("wrangler", dangerous("delete", Hazard.TEARDOWN), group("d1", dangerous("delete", Hazard.DROP_DATABASE))),
]

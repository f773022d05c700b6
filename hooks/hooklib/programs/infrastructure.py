"""Tools that build infrastructure from code, configure servers, or schedule work on them."""

from __future__ import annotations

from .declaration import Arg, Call, Hazard, Parsed, Program, changing, group, lookup, query
from .phrases import service, tool


def _format(call: Call, parsed: Parsed) -> None:
    if not parsed.has("-check") or any(word.startswith("-check=") for word in call.args):
        call.unknown(f"`{call.name} fmt` rewrites files without `-check`")
    # Only `-diff` prints the lines of a file of variables.
    names = ("*.tf", "*.hcl", "*.tofu", *(("*.tfvars",) if parsed.has("-diff") else ()))
    for path in parsed.operands or [Arg(".")]:
        call.reads(path, recursive=True, names=names)


def _terraform(names: str, hazard: str, when: str = "") -> Program:
    return changing(names, hazard=hazard, when=when, unless="-help|--help|-h -dry-run|--dry-run", clusters=False)


def _apply(call: Call, parsed: Parsed) -> None:
    if not parsed.surely_has("-help"):
        call.hazard(Hazard.TEARDOWN if parsed.has("-destroy") else Hazard.DEPLOY)


def _output(call: Call, parsed: Parsed) -> None:
    """A sensitive value is hidden only in the list of all outputs."""
    call.looks_up()
    call.withhold_if(parsed.operands, "", why="may be a sensitive value")
    if any(mark in name.lower() for name in parsed.operands for mark in ("password", "secret", "token", "private_key")):
        call.hazard(Hazard.PRINT_SECRET)


def _ad_hoc(call: Call, parsed: Parsed) -> None:
    """Without `-m`, ansible runs its `-a` as a command."""
    if ["command", *parsed.values("-m")][-1].rpartition(".")[2] in ("command", "shell", "raw"):
        for command in parsed.values("-a"):
            call.runs_elsewhere(["sh", "-c", command])


_CHANGES = (
    _terraform("destroy", Hazard.TEARDOWN),
    changing(
        "apply",
        "-destroy|--destroy -help|--help|-h",
        _apply,
        clusters=False,
        note="Falls under the rule `deploy`, or `teardown` with `-destroy`.",
    ),
    _terraform("import taint untaint force-unlock", Hazard.DEPLOY),
    # These print the values that are marked as sensitive too.
    _terraform("show", Hazard.PRINT_SECRET, when="-json|--json"),
    Program(
        "output",
        "-no-color",
        hazard=Hazard.PRINT_SECRET,
        when="-json|--json -raw|--raw",
        clusters=False,
        then=_output,
        note="With no operand.",
    ),
    group(
        "state",
        lookup("list"),
        _terraform("rm mv push replace-provider", Hazard.DEPLOY),
        _terraform("pull", Hazard.PRINT_SECRET),
    ),
    group("workspace", lookup("list show", operands=""), _terraform("delete", Hazard.TEARDOWN)),
)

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
            Program(
                "fmt",
                "-check -diff -recursive -no-color",
                order="first",
                clusters=False,
                then=_format,
                note="`-check`.",
            ),
            *_CHANGES,
        ],
    ),
    tool(
        "terragrunt",
        rewrite=lambda words: [word for word in words if word != "--"],  # as in `run --all -- apply`
        dangers={
            Hazard.TEARDOWN: "... destroy|destroy-all, ... apply -destroy",
            Hazard.DEPLOY: "... apply|apply-all|import|taint|force-unlock, state rm|mv|push",
        },
    ),
    tool("terramate", wraps="run"),
    tool(
        "pulumi",
        "-s|--stack= -j|--json -v|--verbose -a|--all",
        "-C|--cwd=",
        queries="version",
        configured=True,
        lookups="whoami, stack ls|history, org get-default",
        harmless="--preview-only",
        dangers={
            Hazard.TEARDOWN: "destroy|down|dn, stack rm",
            Hazard.PRINT_SECRET: "--show-secrets, env open, config get *assword*|*ecret*|*oken*|*Key*",
            Hazard.DEPLOY: "up|update|import|cancel|watch|refresh, state delete|move|rename|unprotect, stack import",
        },
    ),
    tool(
        "cdk cdktf",
        harmless="--no-execute",
        dangers={Hazard.TEARDOWN: "destroy", Hazard.DEPLOY: "deploy|apply|bootstrap|watch|rollback|import"},
    ),
    tool("vagrant", dangers={Hazard.TEARDOWN: "destroy"}),
    tool(
        "serverless sls sst",
        harmless="deploy list, invoke local",
        dangers={
            Hazard.TEARDOWN: "remove",
            Hazard.DEPLOY: "deploy|rollback, secret|secrets set|remove|load",
            Hazard.PRINT_SECRET: "secret|secrets list|get",
        },
        live="invoke",
        wraps="shell|bind",
    ),
    tool(
        "sam",
        harmless="--no-execute-changeset",
        dangers={Hazard.TEARDOWN: "delete", Hazard.DEPLOY: "deploy|sync|publish, remote invoke, pipeline bootstrap"},
    ),
    tool(
        "azd",
        queries="version",
        harmless="--preview",
        dangers={Hazard.TEARDOWN: "down", Hazard.DEPLOY: "up|deploy|provision", Hazard.PRINT_SECRET: "env get-value*"},
    ),
    tool("packer", queries="--version version", dangers={Hazard.DEPLOY: "build"}),
    tool(
        "ansible-playbook ansible-pull",
        other="-i|--inventory= -l|--limit= -e|--extra-vars= -t|--tags=",
        harmless="--check|-C|--syntax-check|--list-hosts|--list-tasks|--list-tags",
        dangers={Hazard.DEPLOY: "*"},
    ),
    tool(
        "ansible",
        other="-i|--inventory= -l|--limit= -m|--module-name= -a|--args= -C|--check",
        harmless="-C, --list-hosts, -m=*ping|*setup|*debug|*facts|*stat|*_info",
        dangers={Hazard.DEPLOY: "* -m=*, * -a=*"},
        then=_ad_hoc,
    ),
    tool(
        "salt salt-call salt-ssh",
        harmless="... test=True|test=true",
        dangers={Hazard.DEPLOY: "... state.apply|state.highstate|state.sls|cmd.*|pkg.install|service.*|system.*"},
    ),
    tool("puppet bolt", harmless="--noop", dangers={Hazard.DEPLOY: "apply|agent, command|task|plan run"}),
    tool(
        "nixos-rebuild darwin-rebuild colmena nixops",
        dangers={Hazard.DEPLOY: "switch|boot|test|apply|deploy", Hazard.TEARDOWN: "destroy"},
    ),
    tool("chef-client", harmless="-W|--why-run", dangers={Hazard.DEPLOY: "..."}),
    tool("ansible-galaxy", approves="list, collection|role list", configured=True),
    tool("dnscontrol octodns-sync", dangers={Hazard.DEPLOY: "push, --doit"}),
    service(
        "nomad consul",
        queries="version --version",
        lookups="status ..., job|node|alloc status ..., server members, members, catalog services|nodes",
        harmless="agent, fmt, plan, job plan|init",
    ),
    service("knife waypoint boundary", queries=""),
]

"""Programs that run a command inside a project's or a package's environment. Only their own queries are approved."""

from __future__ import annotations

from .declaration import ANYTHING, Arg, Call, Hazard, Parsed, Program, changing, dangerous, group, query
from .wrappers import start_with_variables, starts_command


def _run_package(call: Call, parsed: Parsed) -> None:
    for text in parsed.values("--call"):
        call.runs_script(text)
    words = parsed.operands
    if parsed.has("--shell-mode"):
        call.runs_script(" ".join(words))
    elif parsed.has("--module"):
        call.runs(["python", "-m", *words])
    elif words[:1] == ["-"] and call.name in ("uv", "uvx"):
        call.runs(["python", *words])
    elif words:
        # `prisma@latest` runs `prisma`.
        call.runs([Arg(words[0][:1] + words[0][1:].partition("@")[0]), *words[1:]])


def runner(names: str, other: str = "") -> Program:
    """A program or subcommand whose operands are a command. `other` lists its options that take a value."""
    return changing(names, other, _run_package, order="first")


def _after_dashes(call: Call, parsed: Parsed) -> None:
    call.runs(parsed.operands[parsed.after_dashes or 0 :])


def _with_variables(call: Call, parsed: Parsed) -> None:
    start_with_variables(call, parsed.operands)


def _rimraf(call: Call, parsed: Parsed) -> None:
    for path in parsed.operands or [ANYTHING]:
        call.deletes(path, recursive=True)


def _tool(names: str, *commands: Program, other: str = "", queries: str = "--version") -> Program:
    return changing(names, other, queries=queries, commands=commands)


NPX_OPTIONS = "-p|--package= --call|-c= -w|--workspace= --prefix= --registry= --cache= -y|--yes"
UV_RUN_OPTIONS = """--with|-w= --with-editable= --with-requirements= --from= --python|-p= --project= --directory=cwd
    --package= --extra= --group= --only-group= --no-group= --env-file= --index= --index-url|-i= --default-index=
    --extra-index-url= --config-file= --cache-dir= --color= --exclude-newer= --resolution= --module|-m
    --frozen --locked --no-sync --all-extras --all-groups --dev --no-dev --quiet|-q"""
_RUN = runner("run", "-e|--environment=")
_PUBLISH = dangerous("publish", Hazard.PUBLISH, unless="--dry-run")

PROGRAMS = [
    changing("npx bunx pnpx", NPX_OPTIONS, _run_package, order="first", queries="--version"),
    runner("uvx", UV_RUN_OPTIONS),
    _tool("pipx", runner("run", "--spec= --python="), query("list", "--short --json", operands="")),
    _tool("pdm hatch pipenv rye pixi", _RUN, _PUBLISH, other="-C|--directory=cwd"),
    changing(
        "poetry",
        "-C|--directory=cwd",
        queries="--version -V",
        configured=True,
        # Not `show`, which first makes a virtual environment if there is none.
        commands=[
            _RUN,
            _PUBLISH,
            group("env", query("info list", "-p|--path -e|--executable --full-path", operands="")),
            query("version check", "-s|--short --lock", operands="", note="With no operand."),
        ],
    ),
    _tool(
        "conda mamba micromamba",
        runner("run", "-n|--name= -p|--prefix= --cwd=cwd"),
        query("list", "-n|--name= --json"),
        query("info", "-e|--envs --base", operands=""),
        group("env", query("list", "--json", operands="")),
    ),
    _tool("bundle", runner("exec"), queries="--version -v"),
    runner("sail spring shx"),
    _tool("direnv", changing("exec", then=starts_command(skip=1), order="first")),
    changing("dotenv", "-e= -f= -v= -c=", _after_dashes),
    changing("cross-env", then=_with_variables, order="none"),
    changing("rimraf del-cli", then=_rimraf, note="Counts as `rm -r`."),
]

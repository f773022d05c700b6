"""Rust, Go and .NET. A query that builds, restores or rewrites a lock file is not approved."""

from __future__ import annotations

from .declaration import HELP, Arg, Call, Handler, Hazard, Parsed, Program, changing, dangerous, group, lookup, query

_FEATURES = "--locked --frozen --offline -F|--features= --all-features --no-default-features"


def _needs(*options: str) -> Handler:
    def check(call: Call, parsed: Parsed) -> None:
        if not parsed.has(*options):
            call.unknown(f"without `{options[0]}`, this `{call.name}` command can change files")

    return check


def _other_toolchain(call: Call, parsed: Parsed) -> None:
    if parsed.operands and parsed.operands[0].startswith("+"):
        call.runs(["cargo", *parsed.operands[1:]])


def _lists_installed(call: Call, parsed: Parsed) -> None:
    if parsed.operands or not parsed.has("--list"):
        call.unknown("`cargo install` is only approved to list what is installed")


def _in_toolchain(call: Call, parsed: Parsed) -> None:
    call.runs(parsed.operands[1:])


def _rustc(call: Call, parsed: Parsed) -> None:
    facts = ("sysroot", "cfg", "target-list", "target-libdir", "host-tuple")
    asks_for_facts = parsed.has("-V", "--print") and all(fact in facts for fact in parsed.values("--print"))
    if parsed.operands or not asks_for_facts:
        call.unknown("`rustc` is only approved to describe itself")


def _local_packages(call: Call, parsed: Parsed) -> None:
    if parsed.has("-versions", "-retracted") or (parsed.has("-m") and parsed.has("-u")):
        call.looks_up()
    for package in parsed.operands:
        # A module's path begins with a host, which go asks if its proxy does not have the module.
        host = package.partition("@")[0].partition("/")[0]
        if "@" in package or ("." in host.strip(".") and "/" in package) or ("." in host and parsed.has("-m")):
            call.fetches(f"https://{host}")
        if package.startswith((".", "/")) or not package.exact:
            call.reads(package.removesuffix("..."), recursive=True, names=("*.go",))


def _go_env(call: Call, parsed: Parsed) -> None:
    call.withhold_if(parsed.operands, "auth", why="may hold a credential")


def _go(names: str, safe: str, then: Handler | None = None, operands: str = "") -> Program:
    return Program(names, safe, operands=operands, order="first", clusters=False, then=then)


def _project_last(words: list[Arg]) -> list[Arg]:
    """`dotnet sln app.sln list` as `dotnet sln list app.sln`."""
    names_project = len(words) > 1 and words[0].endswith((".sln", ".slnx", "proj")) and words[0][0] not in "-@"
    return [*words[1:], words[0]] if names_project else words


def _no_response_file(call: Call, parsed: Parsed) -> None:
    call.withhold_if(call.args, "@", why="may name a file of further arguments")


def _entity_framework(call: Call, parsed: Parsed) -> None:
    call.runs(["dotnet-ef", *parsed.operands])


def _sqlx(call: Call, parsed: Parsed) -> None:
    call.runs(["sqlx", *parsed.operands])


def _gofmt(call: Call, parsed: Parsed) -> None:
    for path in parsed.operands:
        call.reads(path, recursive=True, names=("*.go",))


def _dotnet(names: str, safe: str = "", operands: str = "") -> Program:
    return query(names, safe, operands, _no_response_file)


PROGRAMS = [
    group(
        "cargo",
        query(
            "tree",
            f"""{_FEATURES} -p|--package= -i|--invert= -e|--edges= -d|--duplicates --depth= --prefix= --workspace
            --target= -f|--format= --no-dedupe --prune= --exclude= --charset=""",
            operands="",
            then=_needs("--locked", "--frozen"),
            note="With `--locked` or `--frozen`.",
        ),
        query(
            "metadata",
            f"{_FEATURES} --no-deps --format-version= --filter-platform=",
            operands="",
            then=_needs("--no-deps", "--locked", "--frozen"),
            note="With `--no-deps`, `--locked` or `--frozen`.",
        ),
        query("pkgid"),
        changing("clippy fmt", queries="--version"),
        lookup("search", "--limit="),
        query("version locate-project", "--workspace --message-format=", operands=""),
        Program("install", "--list", "-f|--force", queries="--help", then=_lists_installed, note="With `--list`."),
        dangerous("publish", Hazard.PUBLISH, unless="--dry-run|-n"),
        dangerous("yank", Hazard.PUBLISH),
        group("workspaces ws", dangerous("publish", Hazard.PUBLISH, unless="--dry-run")),
        dangerous("release", Hazard.PUBLISH, when="-x|--execute"),
        dangerous("owner", Hazard.GRANT_ACCESS, when="-a|--add= -r|--remove="),
        changing("sqlx", then=_sqlx, order="none"),
        safe="-q|--quiet -v|--verbose --color=",
        queries=f"{HELP} -V --list",
        then=_other_toolchain,
        configured=True,
    ),
    Program("rustc", "-V|--version -v|--verbose --print=", then=_rustc, configured=True),
    group(
        "rustup",
        group("toolchain target component", query("list", "--installed -v|--verbose", operands="")),
        query("show which"),
        query("default", operands="", note="With no operand."),
        changing("run", then=_in_toolchain, order="first"),
        queries=f"{HELP} -V",
        configured=True,
    ),
    Program(
        "go",
        "-C=cwd",
        read_only=False,
        clusters=False,
        configured=True,
        commands=[
            _go("version", "-m -v", operands="read*"),
            _go("env", "-json -changed", _go_env),
            _go("list", "-m -json=? -f= -e -u -deps -test -versions -find -retracted -tags=", _local_packages),
            _go("doc", "-all -c -cmd -short -src -u", _local_packages),
            _go("help", "", operands="text*"),
            group("mod", _go("graph verify", ""), _go("why", "-m", operands="text*")),
        ],
    ),
    _go("gofmt", "-l -d -s -e", _gofmt),
    group(
        "dotnet",
        # `list package` runs the project's build targets, even with `--no-restore`.
        Program("list", read_only=False, commands=[_dotnet("reference", operands="read")], rewrite=_project_last),
        Program("sln", read_only=False, commands=[_dotnet("list", operands="read")], rewrite=_project_last),
        group("tool", _dotnet("list", "-g|--global --local")),
        group("workload", _dotnet("list")),
        group("nuget", group("list", _dotnet("source")), dangerous("push delete", Hazard.PUBLISH, unless="--dry-run")),
        group("user-secrets", dangerous("list", Hazard.PRINT_SECRET)),
        changing("ef", then=_entity_framework, order="none"),
        clusters=False,
        queries=f"{HELP} --info --list-sdks --list-runtimes",
        configured=True,
    ),
]

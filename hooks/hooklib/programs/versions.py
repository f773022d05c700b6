"""Tools that are approved only to print their version. Those that run a task report its name."""

from __future__ import annotations

from .declaration import Call, Hazard, Parsed, Program


def _runs_tasks(call: Call, parsed: Parsed) -> None:
    if not parsed.has("-n"):
        call.runs_task([word for word in parsed.operands if "=" not in word])


PROGRAMS = [
    Program(
        """gcc g++ cc c++ clang clang++ ld cmake ninja gdb lldb swift ruff black mypy pyright shellcheck shfmt
        golangci-lint pandoc elixir ghc protoc swiftc swiftlint gfortran meson pkg-config R Rscript julia scala groovy
        ocaml nim crystal stack pwsh hadolint actionlint buf pg_dump mysqldump redis-server postgres mongod""",
        read_only=False,
        queries="--version",
    ),
    Program(
        "just",
        other="-n|--dry-run",
        read_only=False,
        queries="--version --list -l --summary",
        then=_runs_tasks,
        configured=True,
    ),
    Program(
        "pre-commit lefthook",
        read_only=False,
        queries="--version",
        commands=[Program("uninstall", hazard=Hazard.SKIP_COMMIT_HOOKS)],
    ),
    # Their launchers read the project's configuration first.
    Program("tsc eslint prettier biome rustfmt", read_only=False, queries="--version -v", configured=True),
    Program("java javac kotlin kotlinc ffmpeg ffprobe", read_only=False, queries="-version --version"),
    Program("zig hugo kustomize k9s", read_only=False, queries="version"),
    Program("lua luajit", read_only=False, queries="-v"),
    Program("openssl", other="-in=read -out=write", read_only=False, queries="version", clusters=False),
    Program(
        "make gmake",
        other="""-f|--file|--makefile= -C|--directory=cwd --eval|-E= -I|--include-dir= -j|--jobs=? -l|--load-average=?
        -o|--old-file= -W|--what-if= -n|--dry-run|--just-print -k|--keep-going -s|--silent -B|--always-make""",
        read_only=False,
        queries="--version -v --help",
        then=_runs_tasks,
    ),
]

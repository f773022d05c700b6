"""Tools that are approved only to print their version. Those that run a task report its name."""

from __future__ import annotations

from .declaration import Call, Hazard, Parsed, Program


def _runs_tasks(call: Call, parsed: Parsed) -> None:
    if not parsed.has("-n"):
        call.runs_task([word for word in parsed.operands if "=" not in word])


def _runs_jar(call: Call, parsed: Parsed) -> None:
    """The BFG Repo-Cleaner is usually started this way."""
    if parsed.operands[:1] == ["-jar"] and "".join(parsed.operands[1:2]).rpartition("/")[2].startswith("bfg"):
        call.runs(["bfg", *parsed.operands[2:]])


PROGRAMS = [
    Program(
        """gcc g++ cc c++ clang clang++ ld ninja gdb lldb ruff black mypy pyright shfmt
        golangci-lint pandoc elixir ghc protoc swiftc swiftlint gfortran meson R Rscript julia scala groovy
        ocaml nim crystal pwsh hadolint actionlint buf pg_dump mysqldump redis-server postgres mongod
        pg_config autoconf automake ccache sccache gopls dlv cue jsonnet tflint trivy act minio rustdoc clang-format
        clang-tidy llvm-config nvcc tesseract sass""",
        read_only=False,
        queries="--version",
    ),
    Program("cmake", read_only=False, queries="--version", clusters=False),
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
    Program("java", read_only=False, queries="-version --version", order="none", then=_runs_jar),
    Program("javac kotlin kotlinc erl ffmpeg", read_only=False, queries="-version --version"),
    Program("zig hugo kustomize k9s", read_only=False, queries="version"),
    Program("lua luajit", read_only=False, queries="-v"),
    Program(
        "make gmake",
        other="""-f|--file|--makefile= -C|--directory=cwd --eval|-E= -I|--include-dir= -j|--jobs=? -l|--load-average=?
        -o|--old-file= -W|--what-if= -n|--dry-run|--just-print -k|--keep-going -s|--silent -B|--always-make""",
        read_only=False,
        queries="--version -v --help",
        then=_runs_tasks,
    ),
]

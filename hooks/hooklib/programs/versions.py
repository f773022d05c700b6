"""Tools that are approved only to print their version."""

from __future__ import annotations

from .declaration import Hazard, Program

PROGRAMS = [
    Program(
        """gcc g++ cc c++ clang clang++ ld cmake ninja gdb lldb swift ruff black mypy pyright shellcheck shfmt
        golangci-lint just nix tmux pandoc composer elixir ghc protoc""",
        read_only=False,
        queries="--version",
    ),
    Program(
        "pre-commit lefthook",
        read_only=False,
        queries="--version",
        commands=[Program("uninstall", hazard=Hazard.SKIP_COMMIT_HOOKS)],
    ),
    # Their launchers read the project's configuration first.
    Program("tsc eslint prettier biome corepack rustfmt", read_only=False, queries="--version -v", configured=True),
    Program("java javac kotlin ffmpeg ffprobe", read_only=False, queries="-version --version"),
    Program("zig", read_only=False, queries="version"),
    Program("openssl", other="-in=read -out=write", read_only=False, queries="version", clusters=False),
    Program(
        "make gmake",
        other="""-f|--file|--makefile= -C|--directory=cwd --eval|-E= -I|--include-dir= -j|--jobs=? -l|--load-average=?
        -o|--old-file= -W|--what-if= -n|--dry-run|--just-print -k|--keep-going -s|--silent -B|--always-make""",
        read_only=False,
        queries="--version -v --help",
    ),
]

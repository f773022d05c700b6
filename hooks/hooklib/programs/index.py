"""Which module declares each program, so that a call imports only the modules that it needs.

A test keeps this list and the modules in step.
"""

FAMILIES = {
    "awk": "awk gawk mawk nawk",
    "builtins": "echo printf true false : pwd test [ type hash wait sleep",
    "changes": (
        "rm unlink rmdir shred cp mv ln install rsync tee sponge truncate touch mkdir mktemp dd chmod chown chgrp"
    ),
    "files": "cat gcat head ghead tail gtail wc gwc sort gsort ls gls",
    "find": "find gfind",
    "git": "git",
    "grep": "grep egrep fgrep rgrep ggrep",
    "identity": "which date gdate id whoami logname arch nproc uname hostname",
    "interpreters": "python pypy node nodejs tsx ts-node deno perl ruby",
    "node_packages": "npm pnpm yarn bun",
    "python_packages": "uv",
    "runners": (
        "npx bunx pnpx uvx pipx poetry pdm hatch pipenv rye pixi conda mamba micromamba bundle direnv doppler mise "
        "dotenv cross-env rimraf"
    ),
    "sed": "sed gsed",
    "shells": "sh bash dash zsh ksh ash fish su",
    "wrappers": (
        "env sudo doas pkexec timeout gtimeout nice time stdbuf exec nohup setsid unbuffer busybox chronic caffeinate "
        "ionice chrt taskset strace command builtin nocorrect noglob flock watch"
    ),
    "xargs": "xargs gxargs parallel",
}

"""Which module declares each program, so that a call imports only the modules that it needs.

A test keeps this list and the modules in step.
"""

FAMILIES = {
    "awk": "awk gawk mawk nawk",
    "builtins": "echo printf true false : pwd test [ type hash wait sleep",
    "changes": (
        "rm unlink rmdir shred cp mv install ln rsync tee sponge truncate dd touch mkdir mktemp chmod chown chgrp"
    ),
    "find": "find gfind",
    "git": "git",
    "interpreters": "python pypy node nodejs tsx ts-node deno ruby perl",
    "runners": (
        "npx bunx pnpx uvx pipx poetry pdm hatch pipenv rye pixi conda mamba micromamba bundle doppler direnv mise "
        "dotenv cross-env rimraf"
    ),
    "sed": "sed gsed",
    "shells": "sh bash zsh dash ksh ash fish su",
    "wrappers": (
        "env sudo doas pkexec timeout gtimeout nice nohup command builtin exec time noglob nocorrect stdbuf setsid "
        "ionice chrt taskset caffeinate unbuffer busybox flock watch strace chronic"
    ),
    "xargs": "xargs gxargs parallel",
}

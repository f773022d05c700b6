"""Version managers and development environments, and the rarer programs that start the command after them."""

from __future__ import annotations

from .declaration import Call, Hazard, Parsed, changing
from .phrases import tool
from .unknown import start_wrapped, wrapper


def _each_operand(call: Call, parsed: Parsed) -> None:
    for text in parsed.operands:
        call.runs_script(text)


def _tmux(call: Call, parsed: Parsed) -> None:
    for text in parsed.operands[1:]:
        if " " in text:
            call.runs_script(text)


def _corepack(call: Call, parsed: Parsed) -> None:
    if parsed.operands[:1] in (["npm"], ["npx"], ["pnpm"], ["yarn"]):
        start_wrapped(call)


def _nix_run(call: Call, parsed: Parsed) -> None:
    """`nix run nixpkgs#terraform -- destroy` runs the package's program."""
    if parsed.operands[:1] == ["run"] and "#" in "".join(parsed.operands[1:2]):
        call.runs([parsed.operands[1].rpartition("#")[2], *parsed.operands[2:]])


def _mise_task(call: Call, parsed: Parsed) -> None:
    call.runs_task(parsed.operands[1:2] if parsed.operands[:1] == ["run"] else parsed.operands[:1])


PROGRAMS = [
    tool(
        "pyenv rbenv nodenv goenv jenv",
        "--bare",
        approves="versions|version|version-name|root|prefix|global|local, which *",
        wraps="exec",
    ),
    tool(
        "asdf", queries="--version version", approves="current|list, current|where|which *, plugin list", wraps="exec"
    ),
    tool("nvm fnm volta", approves="ls|list|current", wraps="exec|run"),
    tool(
        "mise rtx",
        "--json --current --installed",
        queries="--version version -v",
        configured=True,
        approves="ls|list|current, which|where *",
        wraps="exec|x",
        then=_mise_task,
    ),
    tool("nix", wraps="develop|shell", dangers={Hazard.CHANGE_SYSTEM: "store gc|delete"}, then=_nix_run),
    tool("stack cabal lerna nx", wraps="exec", dangers={Hazard.PUBLISH: "publish|upload, release publish"}),
    tool("devbox devenv flox guix", queries="--version version", wraps="run|shell|activate"),
    tool("devcontainer distrobox toolbox ddev foreman honcho", wraps="exec|enter|run"),
    tool(
        "composer",
        "-D|--direct -t|--tree -i|--installed --locked -N|--name-only --format= --no-check-publish --strict --no-dev",
        queries="--version -V",
        configured=True,
        approves="show|info|licenses|validate|check-platform-reqs, why|depends *",
        lookups="outdated|audit, show|info *",
        wraps="exec",
    ),
    changing("corepack", then=_corepack, order="none", queries="--version -v", configured=True),
    changing("tmux", then=_tmux, queries="-V --version ls list-sessions"),
    changing("screen", then=_tmux, queries="--version -ls"),
    changing("concurrently hyperfine", "-n|--names= -w|--warmup= -r|--runs=", _each_operand),
    wrapper(
        """torsocks proxychains proxychains4 firejail systemd-run systemd-inhibit nsenter unshare setpriv numactl
        valgrind ltrace faketime dbus-run-session ssh-agent eatmydata retry entr watchexec env-cmd pkgx sshpass
        cpulimit prlimit"""
    ),
    wrapper("envchain envdir gosu su-exec sg runuser", skip=1),
]

"""The shell's variables: which may hold a secret, and which change what a program does when they are set."""

from __future__ import annotations

import os

from .analysis import Analysis
from .world import Values, World

NUMERIC = frozenset("? $ ! # RANDOM SRANDOM SECONDS LINENO PPID BASHPID UID EUID SHLVL EPOCHSECONDS PIPESTATUS".split())
USER_NAMES = frozenset(("USER", "LOGNAME"))

_PUBLIC = frozenset(
    """0 - @ * PATH MANPATH PYTHONPATH GOPATH GOROOT GOBIN GOOS GOARCH CLASSPATH OLDPWD SHELL TERM TERM_PROGRAM
    COLORTERM COLUMNS LINES HOSTNAME HOST HOSTTYPE OSTYPE MACHTYPE EDITOR VISUAL PAGER DISPLAY TMPDIR TMP TEMP CI
    VIRTUAL_ENV CONDA_PREFIX CONDA_DEFAULT_ENV NODE_ENV RAILS_ENV CLAUDECODE AWS_PROFILE AWS_REGION KUBECONFIG
    BASH_REMATCH""".split()
)
_PUBLIC_ENDINGS = ("_DIR", "_HOME", "_PATH", "_ROOT", "_PREFIX", "_VERSION")
_SECRET_WORDS = ("key", "token", "secret", "pass", "pwd", "cred", "auth", "cookie", "proxy", "url", "dsn", "private")
_SECRET_ENDINGS = tuple(
    """TOKEN SECRET PASSWORD PASSWD _PASS _PAT API_KEY APIKEY SECRET_KEY ACCESS_KEY PRIVATE_KEY MASTER_KEY ROLE_KEY
    SECRET_KEY_BASE DATABASE_URL""".split()
)

_HARMLESS = frozenset(("LANG", "LANGUAGE", "TZ", "NO_COLOR", "FORCE_COLOR", "CLICOLOR", "COLUMNS"))
# Read by the shell itself, or so commonly exported that a plain assignment reaches programs.
_STEERING = frozenset(
    """PATH CDPATH FPATH IFS HOME PWD OLDPWD ENV SHELL SHELLOPTS GLOBIGNORE EXECIGNORE POSIXLY_CORRECT PS4 OPTIND
    HISTFILE HISTCMD HISTSIZE HISTFILESIZE TMOUT TMPDIR TMPPREFIX PAGER MANPAGER EDITOR VISUAL BROWSER KUBECONFIG
    NULLCMD READNULLCMD ZDOTDIR FUNCNAME GROUPS DIRSTACK MAILCHECK GOFLAGS GOPATH GOROOT GOPROXY GOTOOLCHAIN _
    path cdpath fpath manpath module_path argv status options commands functions aliases""".split()
)
_STEERING_STARTS = tuple(
    """BASH ZSH LD_ DYLD_ GIT_ GH_ LESS PYTHON NODE_ NPM_ npm_ PERL RUBY RUST CARGO_ XDG_ SSH_ SSL_ CURL_ WGET
    DOCKER_ AWS_ RIPGREP_ GREP_ CLAUDE_ PIP_ UV_ TF_ HELM_ HOMEBREW_ DOTNET_ JAVA_ PROMPT""".split()
)


def is_harmless(name: str) -> bool:
    """Whether a program that gets this variable only changes how it formats its output."""
    return name in _HARMLESS or name.startswith("LC_")


def may_hold_secret(name: str) -> bool:
    """For a variable that the command inherits."""
    if name in _PUBLIC or is_harmless(name) or name.isdigit():
        return False
    if any(word in name.lower() for word in _SECRET_WORDS):
        return True
    return not (name.endswith(_PUBLIC_ENDINGS) or (name.islower() and name not in os.environ))


def is_named_like_a_secret(name: str) -> bool:
    """Narrower than `may_hold_secret`: `GITHUB_TOKEN` is, and `TOKEN_COUNT` and `CACHE_KEY` are not."""
    return name.endswith(_SECRET_ENDINGS)


def steers(name: str) -> bool:
    """Whether assigning it, even without `export`, can change what the shell or a program does."""
    if is_harmless(name):
        return False
    special = name in _STEERING or name in NUMERIC or name.startswith(_STEERING_STARTS)
    return special or name.lower().endswith("_proxy") or name in os.environ


def assign(analysis: Analysis, world: World, changes: dict[str, Values], export: bool = False) -> World:
    for name, values in changes.items():
        # Both shells have numeric variables whose new value is evaluated, subscripts and all.
        if any("[" in value and ("$(" in value or "`" in value) for value in values):
            analysis.gate(f"the value of `{name}` could be evaluated")
        if not name.isidentifier():
            analysis.gate(f"`{name}` is not a plain variable name")
        elif steers(name) or ((export or name in world.exported) and not is_harmless(name)):
            analysis.gate(f"`{name}` is set for the programs that follow").assignment = (name, " ".join(values))
    return world.setting(changes, export)

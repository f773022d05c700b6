"""A team rule's `hosts`: whether a call reaches one of those machines."""

from __future__ import annotations

from ..model.arguments import UNKNOWN, is_known
from ..model.effects import Effects, Run
from ..model.tags import traces
from ..programs.options import Parsed
from .conditions import Fact, matches_any

_HOST_FIRST = frozenset("ssh sftp ftp mosh telnet nc ncat netcat ping dig nslookup http https xh".split())
_HOST_AND_PATH = frozenset(("scp", "rsync"))  # as in `build:/srv/app`
_HOST_OPTIONS = ("-h", "--host", "--hostname", "--server")
_REDIRECTING = ("--proxy", "--connect-to", "--resolve", "--unix-socket", "--config", "-x", "-K")  # of curl
_METHODS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE")  # before the address, in HTTPie


@traces(spec="055", story="US-012", reqs=["REQ-055-338"])
def reaches(rule_hosts: list[str], hosts: list[str], *, loosens: bool) -> Fact | None:
    """A denial needs one of the `hosts` to fit, and an approval all of them."""
    fitting = [host for host in hosts if host != UNKNOWN and matches_any(rule_hosts, host)]
    if loosens:
        return Fact() if hosts and len(fitting) == len(hosts) else None
    if fitting:
        return Fact(f"It reaches `{fitting[0]}`.")
    doubt = "The rule depends on the host, which cannot be told. Spell it out."
    return Fact(doubt, is_sure=False) if UNKNOWN in hosts else None


def is_url(text: str) -> bool:
    scheme, separator, _ = text.partition("://")
    return bool(separator) and scheme.replace("+", "").replace(":", "").isalnum() and scheme != "file"


def host_of(address: str) -> str:
    """The host of a URL, or of `user@host:path`. It is unknown wherever two programs could read it differently."""
    address = address.strip().lower()
    if is_url(address) or address.startswith(("http:", "https:")):
        address = address.partition("://" if is_url(address) else ":")[2].lstrip("/")
    for end in "/?#":
        address = address.partition(end)[0]
    host = address.rpartition("@")[2]
    host = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
    is_plain = host.isascii() and all(character.isalnum() or character in "-._:" for character in host)
    return host.rstrip(".") if host and is_plain and is_known(address) and "\\" not in address else UNKNOWN


def hosts_of(run: Run, effects: Effects, *, only_reads: bool) -> list[str]:
    """A program that `only_reads`, such as `grep`, connects to none of its words."""
    if fetched := [url for url, by in effects.fetches if by is run]:
        is_redirected = run.program == "curl" and _read(run).has(*_REDIRECTING)
        return [host_of(url) for url in fetched if not url.startswith("file:")] + ([UNKNOWN] if is_redirected else [])
    if only_reads and run.program not in ("git", *_HOST_FIRST):
        return []
    addresses = []
    takes_remote_paths = run.program in _HOST_AND_PATH or (run.program == "git" and "clone" in run.args)
    for before, word in zip(["", *run.args], run.args):
        option, _, value = word.partition("=") if word.startswith("-") else (before, "", word)
        is_remote_path = ":" in word.partition("/")[0] and ("@" in word or takes_remote_paths)
        if " " not in value and value and (option in _HOST_OPTIONS or is_url(value) or is_remote_path):
            addresses.append(value)
        elif run.program in _HOST_AND_PATH and word.startswith(UNKNOWN):
            addresses.append(word)
    if run.program in _HOST_FIRST:
        addresses += _first_operand(run)
    return [*map(host_of, addresses)]


def _first_operand(run: Run) -> list[str]:
    """With the operands before it that may be the value of an undeclared option."""
    line, found = _read(run), []
    maybe_values = {each.position for each in line.given if each.maybe_value is not None}
    for index, operand in enumerate(line.operands):
        if operand not in _METHODS and not operand.isdigit():
            found.append(operand)
            if index not in maybe_values:
                break
    return [*found, *(host for hosts in line.values("-J") for host in hosts.split(","))]


def _read(run: Run) -> Parsed:
    from .spellings import read_command

    return read_command(run.program, run.args)

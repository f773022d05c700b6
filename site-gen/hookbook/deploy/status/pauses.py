"""Pausing the hooks of deployed copies, and listing their pauses. The work is done by a script of hooklib."""

import json
import subprocess
import sys
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

from msgspec.structs import replace

from hookbook import traces
from hookbook.catalog.model import LIBRARY
from hookbook.clients.known import OTHER_CLIENTS
from hookbook.deploy.layout import Layout, locate
from hookbook.deploy.status.survey import out_of_reach, survey
from hookbook.deploy.store.record import set_name
from hookbook.deploy.store.switch import PAUSE_FOLDER
from hookbook.shipped import shipped_root


def every_layout(name: str) -> list[Layout]:
    """The user's scope in each client."""
    return [locate(name), *(locate(name, client_name=client) for client in OTHER_CLIENTS)]


def deployed_copies(name: str, start: Path) -> list[Path]:
    """Of every set that a session in this project may run, in any client and by any route."""
    claude, *others = every_layout(name)
    here = [replace(layout, project=start) for layout in (claude, *others)]
    found = [*(each for layout in (*here, *others) for each in survey(layout)), *out_of_reach(here[0])]
    folders = (each.folder for each in found if each.enabled and each.registrations)
    return list(dict.fromkeys(folder.resolve() for folder in folders if folder and set_name(folder)))


def run_script(copies: Sequence[Path], *arguments: str) -> subprocess.CompletedProcess[str]:
    """Our own hooklib's script, since a copy may be too old to have one, or come from a project that nobody trusts."""
    script = shipped_root() / LIBRARY / "runtime/hookbook_pause.py"
    command = [sys.executable, "-I", "-S", str(script), *(f"--copy={copy}" for copy in copies), *arguments]
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace")


@traces(spec="056", story="US-361", reqs=["REQ-056-379"])
def pauses_of(copy: Path) -> dict[str, datetime]:
    """When each pause that is in force ends, by its `hook` or `hook/rule`."""
    if not (copy.resolve().parent / PAUSE_FOLDER).exists() or not set_name(copy):
        return {}
    done = run_script([copy], "list")
    if done.returncode:
        return {}  # The copy's policy is damaged, so it obeys no pause. Status reports the damage.
    return {name: datetime.fromtimestamp(int(end), UTC) for name, end in json.loads(done.stdout).items()}

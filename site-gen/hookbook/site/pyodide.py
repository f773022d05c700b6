"""Pyodide, which is Python for the browser. One version is pinned; npm gets it, and a cache keeps it (RUL-093)."""

import base64
import hashlib
import io
import os
import subprocess
import tarfile
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path

from msgspec import Struct

from hookbook import HookbookError, traces
from hookbook.files import write_file

VERSION = "314.0.8"
# As `npm view pyodide@VERSION dist.integrity` prints it.
INTEGRITY = "sha512-74Wq1kXOC+CCEzAfxuRAO701nAcCMLjf8NrwvWpu8S41dVMXwXmLQ05dYB+F4e46AdnGo0oq7YHSVUpHsoarLQ=="
VARIABLE = "HOOKBOOK_PYODIDE"  # the path of the package, for a machine without npm; or `none`
_PACKAGE = f"pyodide-{VERSION}.tgz"
_NEEDED = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json", "python_stdlib.zip")
_LONGEST_WAIT = 120  # seconds


class Runtime(Struct, frozen=True):
    files: dict[str, bytes] = {}  # by name
    problem: str = ""  # why there are none. It goes on the site, so it names no folder and no registry.


def is_declined() -> bool:
    return os.environ.get(VARIABLE) == "none"


@traces(spec="040", story="US-007", reqs=["REQ-040-448", "REQ-040-449"])
def get_runtime(root: Path) -> Runtime:
    """npm is started in `root`, so that the repository's own `.npmrc` counts."""
    if is_declined():
        return Runtime(problem=f"{VARIABLE} is set to none")
    caches = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return _runtime(root, os.environ.get(VARIABLE, ""), caches / "hookbook" / _PACKAGE)


@cache  # `serve` builds again and again, and must not wait for npm each time.
def _runtime(root: Path, given: str, cached: Path) -> Runtime:
    try:
        package = _given(Path(given)) if given else _read_if_pinned(cached) or _download(root, cached)
    except HookbookError as error:
        return Runtime(problem=str(error))
    with tarfile.open(fileobj=io.BytesIO(package)) as archive:
        found = ((Path(member.name).name, archive.extractfile(member)) for member in archive)
        return Runtime({name: file.read() for name, file in found if file and name in _NEEDED})


def _read_if_pinned(file: Path) -> bytes | None:
    with suppress(OSError):
        package = file.read_bytes()
        if f"sha512-{base64.b64encode(hashlib.sha512(package).digest()).decode()}" == INTEGRITY:
            return package
    return None


def _given(file: Path) -> bytes:
    if package := _read_if_pinned(file):
        return package
    raise HookbookError(f"the file that {VARIABLE} names is not {_PACKAGE}")


def _download(root: Path, cached: Path) -> bytes:
    with tempfile.TemporaryDirectory(prefix="hookbook-") as folder:
        options = ["--pack-destination", folder, "--ignore-scripts", "--fetch-retries=0", "--no-update-notifier"]
        command = ["npm", "pack", f"pyodide@{VERSION}", *options]
        try:
            subprocess.run(
                command, cwd=root, stdin=subprocess.DEVNULL, capture_output=True, timeout=_LONGEST_WAIT, check=True
            )
        except OSError:
            raise HookbookError("npm is not installed") from None
        except subprocess.SubprocessError:
            raise HookbookError("npm could not download it") from None
        if (package := _read_if_pinned(Path(folder, _PACKAGE))) is None:
            raise HookbookError("the package that npm downloaded does not have the pinned checksum")
    with suppress(OSError, HookbookError):  # With a read-only home, each build downloads it.
        write_file(cached, package)
    return package

"""A self-contained copy of the hooks: what is tested is what is deployed."""

import shutil
import subprocess
from collections.abc import Iterable
from pathlib import Path

from hookbook import HookbookError, traces
from hookbook.catalog.model import Catalog, Hook
from hookbook.catalog.policy import compile_policy

_LITTER = {"__pycache__", ".DS_Store"}
# On a full disk Python writes half a .pyc and says nothing, and each import of it then fails. So each is read back.
_COMPILE = """\
import marshal, pathlib, py_compile, sys
for source in pathlib.Path(sys.argv[1]).rglob("*.py"):
    try:
        marshal.loads(pathlib.Path(py_compile.compile(str(source), doraise=True)).read_bytes()[16:])
    except py_compile.PyCompileError:
        pass  # The examples that reach this module report it.
    except OSError as error:
        sys.exit(error.strerror)
    except (EOFError, ValueError):
        sys.exit("a file was cut short, as on a full disk")
"""


def staged_files(catalog: Catalog, hooks: Iterable[Hook]) -> list[str]:
    """The files that these hooks need, as paths from hooks/. The compiled policy is not among them."""
    source = catalog.root / "hooks"
    entries = {"hooklib", *(name for hook in hooks for name in (hook.filename, *hook.files))}
    found = (file for entry in entries for file in (source / entry, *(source / entry).rglob("*")) if file.is_file())
    paths = {file.relative_to(source) for file in found}
    return sorted(path.as_posix() for path in paths if _LITTER.isdisjoint(path.parts))


@traces(spec="015", story="US-002", reqs=["REQ-015-001"])
def stage(catalog: Catalog, folder: Path, python: str, hooks: Iterable[Hook] | None = None) -> None:
    """Fill `folder` with the hooks (by default every deployable one), a fresh policy.json and bytecode for `python`."""
    folder.mkdir(parents=True, exist_ok=True)
    for path in staged_files(catalog, catalog.deployable_hooks if hooks is None else hooks):
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(catalog.root / "hooks" / path, folder / path)
    (folder / "policy.json").write_text(compile_policy(catalog), "utf-8")
    compile_bytecode(folder, python)


def compile_bytecode(folder: Path, python: str) -> None:
    if not (folder / "hooklib").is_dir():
        return
    command = [python, "-I", "-S", "-c", _COMPILE, str(folder / "hooklib")]
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace")
    except OSError as error:
        raise HookbookError(f"cannot run {python}: {error.strerror}") from error
    if done.returncode:
        raise HookbookError(f"cannot compile the hooks in {folder}: {done.stderr.strip() or f'{python} failed'}")

"""A self-contained copy of a set of hooks. Tests, replays and deployments all run one that was made here."""

import json
import os
import shutil
import subprocess
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from hookbook import HookbookError, traces
from hookbook.catalog.launcher import launcher_files
from hookbook.catalog.model import LIBRARY, Catalog, Hook
from hookbook.catalog.policy import compile_policy
from hookbook.catalog.team_hook import team_hook_files
from hookbook.files import write_file
from hookbook.shipped import shipped_root
from hookbook.staging.workspace import temporary_folder

FEW_EXAMPLES = 10  # for so few, compiling all of hooklib takes longer than it saves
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


def working_files(catalog: Catalog, hooks: Collection[Hook]) -> dict[str, bytes]:
    """The files that decide what the hooks do. The policy is compiled afresh, so no `sync` is needed first."""
    sources = {path: (catalog.root / "hooks" / path).read_bytes() for path in staged_files(catalog, hooks)}
    generated = {
        "policy.json": compile_policy(catalog),
        **launcher_files(catalog.root, hooks),
        **team_hook_files(hooks),
    }
    return sources | {path: text.encode() for path, text in generated.items()}


def write_copy(catalog: Catalog, contents: Mapping[str, bytes], folder: Path) -> None:
    """Fill `folder`. What is a program in the repository is one in the copy."""
    for path, content in contents.items():
        write_file(folder / path, content)
        if os.access(source := catalog.root / "hooks" / path, os.X_OK):
            shutil.copymode(source, folder / path)


@traces(spec="015", story="US-002", reqs=["REQ-015-001"])
@contextmanager
def temporary_copy(catalog: Catalog, *, lend_hooklib: bool = False) -> Iterator[Path]:
    """A copy of every deployable hook. With `lend_hooklib`, a repository that has no hooklib gets the shipped one."""
    with temporary_folder() as folder:
        write_copy(catalog, working_files(catalog, catalog.deployable_hooks), folder)
        if lend_hooklib and not (folder / "hooklib").is_dir():
            shutil.copytree(shipped_root() / LIBRARY, folder / "hooklib")
        yield folder


@traces(spec="015", story="US-002", reqs=["REQ-015-204"])
@contextmanager
def copy_with_settings(folder: Path, hook: str, settings: Mapping[str, Any]) -> Iterator[Path]:
    """A copy of a copy, whose compiled policy gives these values to a hook both as its defaults and as the team's."""
    policy = json.loads((folder / "policy.json").read_bytes())
    for key in ("defaults", "settings"):
        policy["hooks"][hook][key] |= settings
    with temporary_folder() as copy:
        shutil.copytree(folder, copy, dirs_exist_ok=True, ignore=lambda at, _: ["hooklib"] if at == str(folder) else [])
        (copy / "hooklib").symlink_to(folder / "hooklib")
        write_file(copy / "policy.json", json.dumps(policy).encode())
        yield copy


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

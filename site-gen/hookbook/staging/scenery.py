"""Setting an example's scene in a workspace: its files, its git repository and its stubs."""

import os
import shlex
import subprocess
from pathlib import Path

from hookbook import HookbookError, traces
from hookbook.catalog.model import Example, Hook
from hookbook.catalog.scene import ExampleFile, Git, Scene, Stub, is_in_home, place_in_home
from hookbook.git import run_isolated_git
from hookbook.staging.workspace import Workspace

# A hook may commit, as on a real machine. It cannot reach the remote, which is only a name.
_GIT_CONFIG = """\
[user]
name = Dev
email = dev@example.com
[protocol]
allow = never
[maintenance]
auto = false
"""
_STUB = """\
#!/bin/sh
printf '%s\\0' {name} "$@" {input} > {log}/$$
printf %s {stdout}
printf %s {stderr} >&2
exit {exit}
"""
_INPUT = '"<" "$(command -p cat)"'  # `-p` finds the real one, even if `cat` is a stub too


def set_scene(space: Workspace, scene: Scene) -> None:
    for file in scene.files:
        if not (scene.git and is_git_s_own(file.path)):
            space.create(file)
    if scene.git:
        _make_repository(space, scene.git)
        # Only now, so that git runs none of the example's own hooks, and `.git/HEAD` can be replaced.
        for file in scene.files:
            if is_git_s_own(file.path):
                space.create(file)
    for stub in scene.stubs:
        _make_stub(space, stub, _stubs(space))
    for payload in (scene.payload, *(call.payload for call in scene.before)):
        if "cwd" in payload and is_in_home(payload["cwd"]):
            space.create(ExampleFile(f"{payload['cwd']}/"))


def is_git_s_own(path: str) -> bool:
    return place_in_home(path).split("/")[:2] == ["project", ".git"]


@traces(spec="015", story="US-002", reqs=["REQ-015-201", "REQ-015-203"])
def environment_of(space: Workspace, scene: Scene) -> dict[str, str]:
    own = {name: f"{space.home}{text[1:]}" if text.startswith("~/") else text for name, text in scene.env.items()}
    environment = space.environment(str(space.project)) | own
    environment["HOOKBOOK_OVERRIDES"] = " ".join(map(str, scene.overrides))
    if scene.stubs:
        environment["PATH"] = f"{_stubs(space)}{os.pathsep}{environment['PATH']}"
    return environment


@traces(spec="015", story="US-002", reqs=["REQ-015-218"])
def environment_for(hook: Hook, example: Example, space: Workspace) -> dict[str, str]:
    """On another's example, a hook that decides nothing keeps its own stubs, or it would really notify or upload."""
    environment = environment_of(space, example.scene)
    if hook.can_decide or (example.hook == hook.name and example.kind != "instead"):
        return environment
    own = {stub.name: stub for rule in hook.rules for each in rule.examples for stub in each.scene.stubs}
    folder = _stubs(space) / f".of-{hook.name}"
    for name in own.keys() - {stub.name for stub in example.scene.stubs}:
        _make_stub(space, own[name], folder)
    return environment | {"PATH": f"{folder}{os.pathsep}{environment['PATH']}"} if own else environment


def take_started(space: Workspace) -> list[str]:
    """The command lines of the stubs that were started since this was last asked."""
    started = []
    for record in sorted(_log(space).glob("*"), key=lambda file: (len(file.name), file.name)):
        started.append(record.read_bytes().decode(errors="replace").removesuffix("\0").replace("\0", " "))
        record.unlink()
    return started


@traces(spec="015", story="US-002", reqs=["REQ-015-200"])
def _make_repository(space: Workspace, git: Git) -> None:
    def run(*arguments: str) -> None:
        try:
            run_isolated_git(space.project, *arguments)
        except FileNotFoundError as error:
            raise HookbookError("the example needs `git`, which is not installed") from error
        except subprocess.CalledProcessError as error:
            raise HookbookError(f"git cannot set the example's scene: {error.stderr.strip()}") from error
        except (OSError, ValueError) as error:
            raise HookbookError(f"git cannot set the example's scene: {error}") from error

    staged = [str(space.absolute(path).relative_to(space.project)) for path in git.staged]
    run("init", "--quiet", "--template=", f"--initial-branch={git.branch}")
    with (space.project / ".git/config").open("a", encoding="utf-8") as config:
        config.write(_GIT_CONFIG)
    if git.remote:
        run("remote", "add", "--", "origin", git.remote)
    if any(entry.name != ".git" for entry in space.project.iterdir()):
        run("add", "--all")
    if staged:
        run("--literal-pathspecs", "rm", "--cached", "-r", "--quiet", "--ignore-unmatch", "--", *staged)
    run("commit", "--quiet", "--allow-empty", "--message=Start")
    if staged:
        run("--literal-pathspecs", "add", "--force", "--", *staged)


def _make_stub(space: Workspace, stub: Stub, folder: Path) -> None:
    _log(space).mkdir(parents=True, exist_ok=True)
    folder.mkdir(exist_ok=True)
    texts = {"name": stub.name, "log": str(_log(space)), "stdout": stub.stdout, "stderr": stub.stderr}
    input = _INPUT if stub.reads_input else ""
    program = folder / stub.name
    program.write_text(
        _STUB.format(exit=stub.exit, input=input, **{key: shlex.quote(text) for key, text in texts.items()}), "utf-8"
    )
    program.chmod(0o755)


def _stubs(space: Workspace) -> Path:
    return space.home.parent / "stubs"


def _log(space: Workspace) -> Path:
    return _stubs(space) / ".started"

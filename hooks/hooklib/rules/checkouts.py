"""The branch and the remote of a folder, read from git's files. No process is started.

Each function returns the empty string where there is none, and `UNKNOWN` where it cannot be told.
"""

from __future__ import annotations

import os

from ..model.arguments import UNKNOWN, is_known
from ..model.effects import Run
from ..model.places import folder_and_parents, real
from ..model.tags import traces

_MOST_BYTES = 1_000_000
_BRANCH = "ref: refs/heads/"


def folder_for(run: Run) -> str:
    """The folder whose repository the run works on."""
    is_redirected = run.program == "git" and any(word.startswith("--git-dir") for word in run.args)
    return UNKNOWN if is_redirected or any(run.assigned("GIT_DIR")) else run.folder


def branch_for(run: Run) -> str:
    return UNKNOWN if Run.BRANCH in run.unsettled else branch_of(folder_for(run))


@traces(spec="055", story="US-012", reqs=["REQ-055-330"])
def branch_of(folder: str) -> str:
    git = _git_folder(folder)
    if git in ("", UNKNOWN):
        return git
    head = _read(f"{git}/HEAD").strip()
    if head.startswith(_BRANCH) and head != f"{_BRANCH}.invalid":  # With reftable, HEAD is only that placeholder.
        return head[len(_BRANCH) :]
    return "" if head.isalnum() else UNKNOWN  # A detached HEAD holds a commit's id.


@traces(spec="055", story="US-012", reqs=["REQ-055-331"])
def remote_of(folder: str) -> str:
    """The remote `origin`, in the form `github.com/acme/shop`."""
    git = _git_folder(folder)
    if git in ("", UNKNOWN):
        return git
    if os.path.exists(f"{git}/commondir"):  # A worktree shares the configuration of its repository.
        git = os.path.join(git, _read(f"{git}/commondir").strip())
    config, section = _read(f"{git}/config"), ""
    for line in map(str.strip, config.splitlines()):
        if line.startswith("["):
            section, _, line = line[1:].partition("]")
        key, _, value = line.partition("=")
        is_origin = section.lower().replace(".", " ").replace('"', "").split() == ["remote", "origin"]
        if is_origin and key.strip().lower() == "url":
            return _without_transport(value.partition("#")[0].partition(";")[0].strip().strip('"'))
    return UNKNOWN if config == UNKNOWN or "[include" in config.lower() else ""


def as_on_the_web(remote: str) -> str:
    """Some forges have a host of their own for SSH, and Azure DevOps has other paths there too."""
    host, _, path = remote.partition("/")
    if host == "ssh.dev.azure.com":
        project, _, name = path.removeprefix("v3/").rpartition("/")
        return f"dev.azure.com/{project}/_git/{name}"
    return remote.removeprefix("ssh.").removeprefix("altssh.")


def _without_transport(url: str) -> str:
    if url.startswith(("/", ".", "~", "file:")):
        return ""
    _, scheme, rest = url.partition("://")
    host, _, path = rest.partition("/") if scheme else url.partition(":")
    host = host.rpartition("@")[2].partition(":")[0]
    return f"{host}/{path.strip('/')}".lower().removesuffix(".git")


def _git_folder(folder: str) -> str:
    if not folder or not is_known(folder):
        return UNKNOWN
    for parent in folder_and_parents(real(folder)):
        git = os.path.join(parent, ".git")
        if os.path.isfile(git):  # In a worktree or a submodule, it says where the folder is.
            text = _read(git).strip()
            return os.path.join(parent, text[7:].strip()) if text.startswith("gitdir:") else UNKNOWN
        if os.path.lexists(f"{git}/HEAD"):
            return git
    return ""


def _read(path: str) -> str:
    if not os.path.isfile(path):  # Opening a pipe would wait until the client gives up on the hook.
        return UNKNOWN
    try:
        with open(path, "rb") as file:
            return file.read(_MOST_BYTES).decode("utf-8", "replace").removeprefix("\ufeff")
    except OSError:
        return UNKNOWN

"""What the page that tries a command hands to the browser: the hooks as they are staged, and Python to run them."""

import hashlib
import io
import json
import zipfile
from importlib.resources import files
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from hookbook import traces
from hookbook.catalog.model import Catalog, Example, Hook
from hookbook.clients.claude_code.matchers import fires
from hookbook.clients.claude_code.payloads import make_payload
from hookbook.clients.claude_code.places import hook_variables
from hookbook.replay.explain import MEANING
from hookbook.replay.panel import AS_DEPLOYED, why_not_run
from hookbook.site import pyodide
from hookbook.site.links import Links
from hookbook.site.model import is_publishable
from hookbook.staging.copy import staged_files, working_files
from hookbook.staging.workspace import SHOWN_HOME

PROJECT = f"{SHOWN_HOME}/project"
RUNTIME_FOLDER = f"assets/pyodide-{pyodide.VERSION}"
SCRIPTS = ("assets/try.js", "assets/try-worker.js")
_ARCHIVE = "assets/try-hooks.zip"
_PAYLOAD = make_payload("PreToolUse", "Bash", {}, cwd=PROJECT, home=SHOWN_HOME) | AS_DEPLOYED


class Kit(Struct, frozen=True):
    runnable: list[Hook]
    not_run: dict[str, str]  # why, by the name of each other hook that a Bash call reaches
    problem: str  # why the runtime is missing
    files: dict[str, bytes]  # by their paths on the site; none if no command can be tried


@traces(spec="040", story="US-007", reqs=["REQ-040-445", "REQ-040-446"])
def pack(catalog: Catalog) -> Kit:
    reached = [
        hook for hook in catalog.deployable_hooks if any(fires(on.event, on.matcher, _PAYLOAD) for on in hook.on)
    ]
    not_run = {hook.name: why for hook in reached if (why := _why_not_here(catalog, hook))}
    runnable = [hook for hook in reached if hook.name not in not_run]
    runtime = pyodide.get_runtime(catalog.root) if runnable else pyodide.Runtime()
    served = {f"{RUNTIME_FOLDER}/{name}": content for name, content in runtime.files.items()}
    if served:
        served[_ARCHIVE] = archive(catalog, runnable)
    return Kit(runnable, not_run, runtime.problem, served)


def _why_not_here(catalog: Catalog, hook: Hook) -> str:
    if why := why_not_run(hook, named=[hook.name]):
        return why
    if why_not_run(hook, named=()):
        return "it is a program of its own, and this page runs only hooks that are built on hooklib"
    if any(on.condition for on in hook.on):
        return "it has an `if`, which this page cannot read"
    if hook.files and not all(map(is_publishable, staged_files(catalog, [hook]))):
        return "its `files` include dot files or packages, which the site does not publish"
    return ""


def archive(catalog: Catalog, hooks: list[Hook]) -> bytes:
    """The folder that a `Session` of `worker/browser.py` opens. The same sources give the same bytes."""
    environment = {"HOME": SHOWN_HOME, "PATH": "/usr/bin:/bin", **hook_variables(Path(SHOWN_HOME), PROJECT)}
    scene = {"payload": _PAYLOAD, "environment": environment, "scripts": [hook.filename for hook in hooks]}
    worker = files("hookbook.worker")
    contents = {
        "scene.json": json.dumps(scene).encode(),
        **{f"hooks/{path}": data for path, data in working_files(catalog, hooks).items() if is_publishable(path)},
        **{f"_worker/{name}.py": (worker / f"{name}.py").read_bytes() for name in ("browser", "combining", "server")},
    }
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as zipped:
        for path, content in contents.items():
            zipped.writestr(zipfile.ZipInfo(path), content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def takes_whole(example: Example) -> bool:
    """Whether the page can be given all of the example's scene."""
    git = example.scene.git
    return replace(example.scene, git=None).is_bare and not (git and git.staged) and not example.in_rule_s_project


def script_data(kit: Kit, to: Links) -> dict[str, Any]:
    """What `try.js` needs to know. Addresses are relative to the page."""
    catalog = to.site.catalog
    rules = {
        rule.name: {
            "url": to.href(to.addresses[f"[{rule.name}]"]),
            "summary": rule.summary,
            "instead": [example.text for example in rule.examples_of("instead") if example.tool == "Bash"],
        }
        for rule in catalog.rules
    }
    # The digest keeps a browser from answering with an earlier policy out of its cache.
    digest = hashlib.sha256(kit.files.get(_ARCHIVE, b"")).hexdigest()[:16]
    downloads = {
        "worker": to.href(SCRIPTS[1]),
        "runtime": f"{to.href(RUNTIME_FOLDER)}/",
        "hooks": f"{to.href(_ARCHIVE)}?{digest}",
        "home": SHOWN_HOME,
        "project": PROJECT,
        "bytes": sum(len(content) for path, content in kit.files.items() if not path.endswith(".mjs")),
    }
    return {
        "meanings": MEANING,
        "rules": rules,
        "notAsked": [name for name in kit.not_run if catalog.hooks[name].can_decide],
        "downloads": downloads if kit.files else None,
    }

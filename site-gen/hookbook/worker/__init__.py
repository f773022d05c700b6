"""Asking a repository's own hooklib through another process, the worker, so that the tool never imports a hook."""

import json
import subprocess
import sys
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path
from threading import Lock
from typing import Any

from hookbook import HookbookError, traces
from hookbook.catalog.model import LIBRARY, Catalog
from hookbook.staging.copy import temporary_copy

_SERVER = Path(__file__).with_name("server.py")


class Worker:
    """One process that answers through hooklib's `introspect` in `folder`. Threads may share it."""

    def __init__(self, folder: Path) -> None:
        pipe = subprocess.PIPE
        command = [sys.executable, "-I", "-S", str(_SERVER), str(folder)]
        # In a session of its own, Ctrl-C reaches the tool alone, which then stops the worker.
        self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, cwd=folder, start_new_session=True)
        self._lock = Lock()

    def ask(self, function: str, *arguments: Any, project: str = "") -> Any:
        """The result of `introspect.<function>(*arguments)` in a project."""
        return self.ask_each(function, [(project, arguments)])[0]

    @traces(spec="060", story="US-013", reqs=["REQ-060-004"])
    def ask_each(self, function: str, calls: Sequence[tuple[str, Sequence[Any]]]) -> list[Any]:
        """One result for each pair of a project and arguments, in a single round trip."""
        requests, replies = self._process.stdin, self._process.stdout
        assert requests is not None
        assert replies is not None
        if not calls:
            return []
        with self._lock, suppress(BrokenPipeError):
            requests.write(json.dumps([function, calls]).encode() + b"\n")
            requests.flush()
            if line := replies.readline():
                reply = json.loads(line)
                if "failure" in reply:
                    raise HookbookError(f"the hooks cannot answer: {reply['failure']}")
                return list(reply["results"])
        raise HookbookError("the process that loads the hooks ended without an answer; `hookbook test` may show why")

    def close(self) -> None:
        with suppress(BrokenPipeError), self._process:
            self._process.kill()


def known_programs(catalog: Catalog) -> list[dict[str, Any]]:
    """The programs that the repository's hooklib knows: `name`, `family`, `approved`, `options` and `note`."""
    if not (catalog.root / LIBRARY).is_dir():
        return []
    with temporary_copy(catalog) as folder, closing(Worker(folder)) as worker:
        return list(worker.ask("programs"))
